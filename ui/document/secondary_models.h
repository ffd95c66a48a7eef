#pragma once

#include "ui/document/document.h"
#include "ui/document/view.h"

namespace normalscope {

/// Loads the other version and the attachment into the view, and removes them when another model opens.
class SecondaryModelLoader : public QObject {
public:
    SecondaryModelLoader(Document& document, View& view);

    void load(View::Role role, const Path& path);
    [[nodiscard]] std::span<Worker> getWorkers() { return workers_; }

private:
    Document& document_;
    View& view_;
    std::array<Worker, 2> workers_;  ///< By role
};

}  // namespace normalscope
