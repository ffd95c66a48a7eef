#include "ui/docks/findings_dock.h"

#include "ui/document/text.h"

#include <QLabel>
#include <QMenu>

namespace normalscope {

FindingsDock::FindingsDock(Workspace& workspace) : workspace_(workspace), tree_(new FindingsTree(workspace)) {
    const auto canStep = [this] {
        return workspace_.diagnostics.getFindings() && !workspace_.diagnostics.getFindings()->empty();
    };
    addNote([this] { return formatSummary(); })->setForegroundRole(QPalette::WindowText);
    addButtons({{{tr("Repair errors"), tr("Repair all errors that are neither ignored nor hidden")},
                 [this] { workspace_.repairController.repairErrors(); },
                 [this] { return workspace_.repairController.hasRepairableErrors(); },
                 "repair"},
                {{tr("Previous"), tr("Frame the previous element")}, [this] { stepElement(-1); }, canStep},
                {{tr("Next"), tr("Frame the next element")}, [this] { stepElement(1); }, canStep}});
    addWidget(tree_);
    addNote([this] { return formatExplanation(); });
    addCommandButtons();

    tree_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(tree_, &QWidget::customContextMenuRequested, this, &FindingsDock::showContextMenu);
    connect(tree_, &QTreeWidget::itemSelectionChanged, this, &FindingsDock::handleSelectionChange);
    connect(&workspace.repairController, &RepairController::stateChanged, this, &Form::refresh);
    connect(&workspace.diagnostics, &Diagnostics::findingsChanged, this, [this] {
        tree_->populate();
        refresh();
    });
    connect(&workspace.diagnostics, &Diagnostics::highlightChanged, this, [this] {
        if (workspace_.diagnostics.getHighlightedFindings().empty() && getSelectedScope(CommandTarget::Row))
            tree_->clearSelection();
    });
    tree_->populate();
    refresh();
}

void FindingsDock::addCommandButtons() {
    RepairController* repairs = &workspace_.repairController;
    for (const CommandTarget target : {CommandTarget::Row, CommandTarget::Mesh}) {
        bindVisible(addButtons(makeFindingCommands(target)),
                    [=, this] { return getSelectedScope(target) && !repairs->isPreviewActive(); });
    }
    const Command restoreCommand = makeRestoreCommand();
    bindVisible(addButtons({restoreCommand}), restoreCommand.isEnabled);
    bindVisible(addButtons({{{tr("Apply repair"), tr("Commit the previewed repair as one undo step")},
                             [=] { repairs->commitPreview(); },
                             [=] { return repairs->canCommitPreview(); },
                             "repair"},
                            {{tr("Cancel repair"), tr("Discard the previewed repair")},
                             [=] { repairs->cancelPreview(); }}}),
                [=] { return repairs->isPreviewActive(); });
}

std::vector<Command> FindingsDock::makeFindingCommands(CommandTarget target) {
    const bool isMesh = target == CommandTarget::Mesh;
    const Caption repairCaption =
        isMesh
            ? Caption{tr("Repair mesh…"), tr("Preview the repair of this mesh, except for ambiguous shells")}
            : Caption{tr("Repair…"), tr("Preview the repair of the selected row")};
    const Caption ignoreCaption = isMesh ? Caption{tr("Ignore mesh"), tr("Ignore all findings in this mesh")}
                                         : Caption{tr("Ignore"), tr("Ignore the selected row")};
    return {{repairCaption,
             [=, this] {
                 if (const auto scope = getSelectedScope(target))
                     workspace_.repairController.startPreview(*scope);
             },
             [=, this] {
                 const auto scope = getSelectedScope(target);
                 return scope && workspace_.repairController.canRepair(*scope);
             }},
            {ignoreCaption,
             [=, this] {
                 if (const auto scope = getSelectedScope(target))
                     workspace_.diagnostics.setIgnored(*scope, true);
             },
             [=, this] { return getSelectedScope(target).has_value(); }}};
}

Command FindingsDock::makeRestoreCommand() {
    return {{tr("Stop ignoring"), tr("Restore the findings of the selected row")},
            [this] {
                if (const auto row = tree_->getSelectedRow())
                    workspace_.diagnostics.setIgnored(row->scope, false);
            },
            [this] { return tree_->getSelectedRow().value_or(FindingsTree::Row()).isIgnored; }};
}

void FindingsDock::showContextMenu(const QPoint& position) {
    const std::optional<FindingsTree::Row> row = tree_->getSelectedRow();
    if (!row) return;
    std::vector<Command> commands =
        row->isIgnored ? std::vector{makeRestoreCommand()} : makeFindingCommands(CommandTarget::Row);
    if (getSelectedScope(CommandTarget::Mesh))
        commands.append_range(makeFindingCommands(CommandTarget::Mesh));
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const Command& command : commands)
        menu->addAction(command.caption.label, this, command.callback)->setEnabled(command.isEnabled());
    menu->popup(tree_->viewport()->mapToGlobal(position));
}

std::optional<FindingScope> FindingsDock::getSelectedScope(CommandTarget target) const {
    const std::optional<FindingsTree::Row> row = tree_->getSelectedRow();
    if (!row || row->isIgnored) return std::nullopt;
    if (target == CommandTarget::Row) return row->scope;
    return row->scope.mesh ? std::optional(FindingScope{.mesh = row->scope.mesh}) : std::nullopt;
}

void FindingsDock::handleSelectionChange() {
    elementIndex_.reset();
    const std::optional<FindingScope> scope = getSelectedScope(CommandTarget::Row);
    const std::vector<Finding> findings =
        scope ? workspace_.diagnostics.getFindingsInScope(*scope) : std::vector<Finding>();
    workspace_.diagnostics.setHighlightedFindings(findings);
    if (!findings.empty())
        Q_EMIT workspace_.view.focusRequested(
            *std::ranges::max_element(findings, {}, &Finding::visibleFraction));
    refresh();
}

void FindingsDock::stepElement(int direction) {
    const std::vector<Finding>& findings = workspace_.diagnostics.getHighlightedFindings();
    const auto getElementCount = [&] {
        return findings.size() == 1 && getSelectedScope(CommandTarget::Mesh)
                   ? std::ssize(findings[0].elements)
                   : 0;
    };
    std::ptrdiff_t nextIndex = (elementIndex_ ? static_cast<std::ptrdiff_t>(*elementIndex_) : -1) + direction;
    if (nextIndex < 0 || nextIndex >= getElementCount()) {
        tree_->selectAdjacentFinding(direction);
        if (getElementCount() == 0) return;
        nextIndex = direction > 0 ? 0 : getElementCount() - 1;
    }
    elementIndex_ = nextIndex;
    Finding element = findings[0];
    element.elements = element.elements.getSlice(*elementIndex_, 1);
    Q_EMIT workspace_.view.focusRequested(element);
    refresh();
}

QString FindingsDock::formatSummary() const {
    const Diagnostics& diagnostics = workspace_.diagnostics;
    if (!workspace_.document.isOpen()) return tr("Open a model to check it.");
    if (!diagnostics.getCheckError().isEmpty())
        return tr("The check failed: %1").arg(diagnostics.getCheckError());
    if (!diagnostics.getFindings()) return tr("Checking…");
    const auto countElements = [&](Severity severity) {
        std::size_t count = 0;
        for (const auto& [finding, shells] : *diagnostics.getFindings())
            count += finding.severity == severity ? finding.count : 0;
        return count;
    };
    const std::size_t errorCount = countElements(Severity::Error);
    const std::size_t warningCount = countElements(Severity::Warning);
    return (errorCount == 0 ? tr("No errors") : toDisplayString(formatCount(errorCount, "error"))) +
           (warningCount == 0 ? QString() : ", " + toDisplayString(formatCount(warningCount, "warning")));
}

QString FindingsDock::formatExplanation() const {
    if (workspace_.repairController.isPreviewActive())
        return tr("Preview: the model is unchanged until you apply the repair.");
    const std::vector<Finding>& findings = workspace_.diagnostics.getHighlightedFindings();
    if (findings.empty()) return {};
    const std::vector<bool> hiddenMeshes = workspace_.selection.getHiddenMeshes();
    if (std::ranges::all_of(findings,
                            [&](const Finding& finding) -> bool { return hiddenMeshes[finding.mesh]; }))
        return tr("Hidden meshes are not repaired.");
    return (elementIndex_ ? tr("Element %1 of %2. ").arg(*elementIndex_ + 1).arg(findings[0].elements.size())
                          : QString()) +
           toDisplayString(findings[0].detail.empty() ? "" : findings[0].detail + ". ") +
           getExplanation(findings[0].kind);
}

}  // namespace normalscope
