#pragma once

#include "ui/controls/form.h"
#include "ui/docks/findings_tree.h"

namespace normalscope {

/// Shows the findings, and provides the commands that navigate to, repair and ignore them.
class FindingsDock : public Form {
    Q_OBJECT

public:
    explicit FindingsDock(Workspace& workspace);

private:
    /// Whether a command applies to the selected row, or to all findings in that row's mesh.
    enum class CommandTarget : std::uint8_t { Row, Mesh };

    void addCommandButtons();
    void showContextMenu(const QPoint& position);
    [[nodiscard]] std::vector<Command> makeFindingCommands(CommandTarget target);
    [[nodiscard]] Command makeRestoreCommand();
    /// Returns nullopt if the selected row is ignored, or has no such `target`.
    [[nodiscard]] std::optional<FindingScope> getSelectedScope(CommandTarget target) const;

    void handleSelectionChange();
    void stepElement(int direction);
    [[nodiscard]] QString formatSummary() const;
    [[nodiscard]] QString formatExplanation() const;

    Workspace& workspace_;
    FindingsTree* tree_;
    std::optional<std::size_t> elementIndex_;  ///< In the first highlighted finding
};

}  // namespace normalscope
