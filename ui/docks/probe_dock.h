#pragma once

#include "ui/controls/form.h"
#include "ui/document/workspace.h"

class QTreeWidget;

namespace normalscope {

/// Displays the attributes and adjacent faces of the picked vertex.
class ProbeDock : public Form {
    Q_OBJECT

public:
    explicit ProbeDock(Workspace& workspace);

private:
    void showProbeResult(QLabel* summaryLabel, QTreeWidget* faceList) const;

    Workspace& workspace_;
};

}  // namespace normalscope
