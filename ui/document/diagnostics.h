#pragma once

#include "core/diagnose/normal_maps.h"
#include "ui/document/draw_scene_builder.h"
#include "ui/document/finding_scope.h"
#include "ui/render/back_faces.h"

namespace normalscope {

/// Checks the document's scene in the background, and holds the findings and what the user ignores.
class Diagnostics : public QObject {
    Q_OBJECT

public:
    Diagnostics(const Document& document, const DrawSceneBuilder& drawSceneBuilder);

    /// The findings that are not ignored. Null until the check of the current scene completes.
    [[nodiscard]] const std::shared_ptr<const std::vector<SplitFinding>>& getFindings() const {
        return findings_;
    }
    /// Returns the parts of `getFindings()` that lie in `scope`.
    [[nodiscard]] std::vector<Finding> getFindingsInScope(const FindingScope& scope) const {
        return findings_ ? selectFindings(*findings_, scope) : std::vector<Finding>();
    }
    /// The error message of the last check, or an empty string if it did not fail.
    [[nodiscard]] const QString& getCheckError() const { return checkError_; }

    /// The marks of the last completed check, which remain while the edited scene is checked.
    [[nodiscard]] const FaceMarks& getFaceMarks() const { return faceMarks_; }
    [[nodiscard]] const FaceMarks& getOriginalFaceMarks() const { return originalFaceMarks_; }

    [[nodiscard]] const std::vector<Finding>& getHighlightedFindings() const { return highlightedFindings_; }
    void setHighlightedFindings(std::vector<Finding> findings);

    /// Retained across edits, until a model is opened.
    [[nodiscard]] const std::vector<FindingScope>& getIgnoredScopes() const { return ignoredScopes_; }
    void setIgnored(const FindingScope& scope, bool isIgnored);

Q_SIGNALS:
    void findingsChanged();
    void faceMarksChanged();
    void highlightChanged();

private:
    void invalidateFindings();
    void startCheck();
    void applyIgnoredScopes();

    const Document& document_;
    std::shared_ptr<const Scene> checkedScene_;
    std::shared_ptr<const std::vector<SplitFinding>> allFindings_;  ///< Includes the ignored ones
    std::shared_ptr<const std::vector<SplitFinding>> findings_;
    QString checkError_;
    FaceMarks faceMarks_;
    FaceMarks originalFaceMarks_;
    std::vector<Finding> highlightedFindings_;
    std::vector<FindingScope> ignoredScopes_;
    std::shared_ptr<NormalMapCache> normalMapCache_;
    Worker worker_;
};

}  // namespace normalscope
