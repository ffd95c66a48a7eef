#pragma once

#include "core/diagnose/finding.h"
#include "core/io/model.h"

namespace normalscope {

class HeadlessRenderer;

/// One self-contained HTML page with a section for each checked model. Sections may be added in parallel.
class HtmlReport {
public:
    explicit HtmlReport(std::size_t sectionCount);

    void addModel(std::size_t sectionIndex, const Model& model, const std::vector<Finding>& findings,
                  Task& task);
    /// Shows both models and the deviation between them, above `summaryLines`.
    void addComparison(std::size_t sectionIndex, const Model& first, const Model& second,
                       std::span<const std::string> summaryLines, Task& task);
    void addFailure(std::size_t sectionIndex, const Path& path, const std::string& errorMessage);
    void write(const Path& path) const;

private:
    std::vector<std::string> sections_;
    std::shared_ptr<HeadlessRenderer> renderer_;
};

}  // namespace normalscope
