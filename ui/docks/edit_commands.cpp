#include "ui/docks/edit_commands.h"

#include "core/diagnose/finding_selection.h"
#include "core/edit/direction_operations.h"
#include "core/edit/filter_operations.h"
#include "core/edit/shading_operations.h"

namespace normalscope {

SelectCommands::SelectCommands(Workspace& workspace) {
    using Inputs = const ElementEditor::QueryInputs&;
    ElementEditor& editor = workspace.elementEditor;
    const std::function<bool()> isOpen = [&] { return workspace.document.isOpen(); };
    const std::function<bool()> hasSelection = [&] { return editor.hasSelection(); };
    const auto makeCommand = [&](const char* label, const char* toolTip,
                                 const std::function<bool()>& isEnabled, auto query) {
        const auto submitQuery = [&editor, query] {
            editor.submitQuery(
                [query, settings = editor.getSettings()](Inputs inputs) { return query(inputs, settings); });
        };
        return Command{{QObject::tr(label), QObject::tr(toolTip)}, submitQuery, isEnabled};
    };
    const auto makeDerivingCommand = [&](const char* label, const char* toolTip, auto query) {
        return makeCommand(label, toolTip, hasSelection, [query](Inputs inputs, const EditSettings&) {
            return (inputs.queries.*query)(inputs.selection);
        });
    };

    all = makeCommand(
        "All", "Select all elements of the visible meshes", isOpen,
        [](Inputs inputs, const EditSettings&) { return inputs.queries.selectAll(inputs.selection.type); });
    none = {{QObject::tr("None"), QObject::tr("Deselect all elements")},
            [&] { editor.clearSelection(); },
            hasSelection};
    invert = makeDerivingCommand("Invert", "Select the elements that are not selected",
                                 &SelectionQueries::invertSelection);
    grow = makeDerivingCommand("Grow", "Add the adjacent elements", &SelectionQueries::growSelection);
    shrink =
        makeDerivingCommand("Shrink", "Remove the outermost elements", &SelectionQueries::shrinkSelection);
    connected = makeDerivingCommand("Connected", "Extend the selection to whole shells",
                                    &SelectionQueries::selectConnected);
    material = makeDerivingCommand("Material", "Select everything with the same material",
                                   &SelectionQueries::selectSameMaterial);
    loop = makeDerivingCommand("Edge loop", "Extend the selected edges to loops",
                               &SelectionQueries::selectEdgeLoops);
    outline = makeDerivingCommand("Outline", "Select the edges around the selected faces",
                                  &SelectionQueries::selectOutline);
    coplanar =
        makeCommand("Coplanar", "Add the adjacent faces within the coplanar angle", hasSelection,
                    [](Inputs inputs, const EditSettings& settings) {
                        return inputs.queries.selectCoplanar(inputs.selection, settings.coplanarDegrees);
                    });
    sharp = makeCommand("Sharp edges", "Select the edges that fold by the sharp angle or more", isOpen,
                        [](Inputs inputs, const EditSettings& settings) {
                            return inputs.queries.selectSharpEdges(settings.sharpDegrees);
                        });
    hard = makeCommand("Hard edges", "Select the edges across which the normals are split", isOpen,
                       [](Inputs inputs, const EditSettings&) { return inputs.queries.selectHardEdges(); });
    locked = makeCommand("Locked", "Select locked normals or, in edge mode, hand-set edges", isOpen,
                         [](Inputs inputs, const EditSettings&) {
                             return inputs.queries.selectLocked(inputs.selection.type);
                         });
    const auto selectFinding = [&] {
        editor.submitQuery([findings = workspace.diagnostics.getHighlightedFindings()](Inputs inputs) {
            return selectFindingElements(inputs.scene, inputs.instances, findings, inputs.context);
        });
        workspace.diagnostics.setHighlightedFindings({});
    };
    finding = {{QObject::tr("Finding"), QObject::tr("Select the elements of the highlighted finding")},
               selectFinding,
               [&] { return !workspace.diagnostics.getHighlightedFindings().empty(); }};
}

NormalCommands::NormalCommands(Workspace& workspace) {
    using namespace std::placeholders;
    ElementEditor& editor = workspace.elementEditor;
    const auto makeCommand = [&](const char* label, const char* toolTip, std::function<void()> callback) {
        return Command{{QObject::tr(label), QObject::tr(toolTip)}, std::move(callback), [&editor] {
                           return editor.hasSelection();
                       }};
    };
    // `makeOperation` reads the parameters when the command runs.
    const auto makeOperationCommand = [&](const char* label, const char* undoLabel, const char* toolTip,
                                          auto makeOperation) {
        return makeCommand(label, toolTip,
                           [=, &editor] { editor.submitOperation(QObject::tr(undoLabel), makeOperation()); });
    };
    const auto makeEdgeOperation = [&](EdgeOverride state) {
        return [state, &workspace] {
            return std::bind(setEdgeState, _1, _2, state, workspace.normalSettings.getRequest().weighting,
                             _3);
        };
    };

    harden = makeOperationCommand("Harden", "Harden edges", "Split the normals across the selected edges",
                                  makeEdgeOperation(EdgeOverride::Hard));
    soften = makeOperationCommand("Soften", "Soften edges", "Join the normals across the selected edges",
                                  makeEdgeOperation(EdgeOverride::Soft));
    recompute = makeOperationCommand(
        "Recompute selection", "Recompute selection",
        "Recompute the selected normals with the Normals dock's settings",
        [&] { return std::bind(recomputeSelection, _1, _2, workspace.normalSettings.getRequest(), _3); });
    setFromFaces = makeOperationCommand("Set from faces", "Set from faces",
                                        "Shade the selected faces flat; bevels take up the curvature",
                                        [] { return normalscope::setFromFaces; });
    average = makeOperationCommand("Average", "Average normals",
                                   "Merge the selected normals at each position, also across meshes",
                                   [] { return averageNormals; });
    flipNormals = makeOperationCommand("Flip normals", "Flip normals",
                                       "Negate the selected normals, and keep the winding",
                                       [] { return negateNormals; });
    flipFaces = makeOperationCommand("Flip faces", "Flip faces",
                                     "Reverse the winding and the normals of the selected faces",
                                     [] { return flipSelectedFaces; });
    lock = makeOperationCommand("Lock", "Lock normals", "Keep the selected normals through a recompute",
                                [] { return std::bind(setLocked, _1, _2, true, _3); });
    unlock = makeOperationCommand("Unlock", "Unlock normals",
                                  "Let a recompute change the selected normals and edges",
                                  [] { return std::bind(setLocked, _1, _2, false, _3); });
    restore = makeOperationCommand(
        "Restore selection", "Restore selection", "Restore the file's normals and winding in the selection",
        [&]() -> ElementEditor::Operation {
            return [original = workspace.document.getOriginalScene()](
                       const Scene& scene, const ElementSelection& selection, const EditContext& context) {
                return restoreSelection(scene, selection, *original, context);
            };
        });
    smooth = makeCommand("Smooth", "Blend the selected normals with their neighbors",
                         [&] { editor.submitSmooth(true); });
    copy = makeCommand("Copy", "Copy the mean of the selected normals to the direction",
                       [&] { editor.copyDirection(); });
    paste = makeCommand("Paste", "Give the selected normals the direction",
                        [&] { editor.submitDirection(true); });
    aim = makeCommand("Aim", "Point the selected normals toward the position, or away from it",
                      [&] { editor.submitAim(true); });
}

}  // namespace normalscope
