#include "ui/docks/edit_dock.h"

#include "ui/docks/edit_commands.h"

#include <QComboBox>

#include <ranges>

namespace normalscope {

namespace {

QStringList getLabels(std::span<const Caption> captions) {
    return captions | std::views::transform(&Caption::label) | std::ranges::to<QStringList>();
}

/// Returns a binding that calls `callback` after each change.
template <class T>
Binding<T> callAfterChange(const Binding<T>& binding, const std::function<void()>& callback) {
    return {binding.get, [=](const T& value) {
                binding.set(value);
                callback();
            }};
}

}  // namespace

std::array<Caption, 4> getSelectionModeCaptions() {
    return {{{QObject::tr("Nodes"), QObject::tr("Select and probe whole nodes")},
             {QObject::tr("Vertices"), QObject::tr("Select vertices to edit their normals")},
             {QObject::tr("Edges"), QObject::tr("Select edges to edit their normals")},
             {QObject::tr("Faces"), QObject::tr("Select faces to edit their normals")}}};
}

Binding<int> makeSelectionModeBinding(ElementEditor& editor) {
    return {[&] { return editor.getElementType() ? static_cast<int>(*editor.getElementType()) + 1 : 0; },
            [&](int index) {
                editor.setElementType(index == 0 ? std::nullopt
                                                 : std::optional(static_cast<ElementType>(index - 1)));
            }};
}

Caption getOcclusionCaption() {
    return {QObject::tr("Through the model"),
            QObject::tr("Let the box and the brushes select occluded elements")};
}

Caption getMirrorCaption() {
    return {QObject::tr("Mirror on X"), QObject::tr("Also select and edit the mirror image of each element")};
}

std::array<Caption, 5> getToolCaptions() {
    return {{{QObject::tr("Box select"), QObject::tr("Click an element, or drag a rectangle")},
             {QObject::tr("Brush select"), QObject::tr("Drag over the elements to select")},
             {QObject::tr("Smooth brush"), QObject::tr("Drag over the normals to smooth")},
             {QObject::tr("Rotate"),
              QObject::tr("Drag a ring to rotate the selected normals; Ctrl snaps to 15°")},
             {QObject::tr("Aim at cursor"), QObject::tr("Click or drag to aim the selected normals")}}};
}

EditDock::EditDock(Workspace& workspace) : workspace_(workspace) {
    ElementEditor& editor = workspace.elementEditor;
    const Binding<EditSettings> settings = editor.makeSettingsBinding();
    const auto isOpen = [&] { return workspace.document.isOpen(); };
    bindEnabled(addComboBox({tr("Select"), tr("What a click in the viewport selects")},
                            getLabels(getSelectionModeCaptions()), makeSelectionModeBinding(editor)),
                isOpen);
    bindEnabled(addComboBox({tr("Tool"), tr("What a drag in the viewport does")},
                            getLabels(getToolCaptions()), settings[&EditSettings::tool].castTo<int>()),
                isOpen);
    bindVisible(addSlider({tr("Radius"), tr("The radius of the brush, in pixels")}, {4, 200},
                          settings[&EditSettings::brushRadius]),
                [&] {
                    return editor.getSettings().tool == EditTool::Brush ||
                           editor.getSettings().tool == EditTool::SmoothBrush;
                });
    addCheckBox(getOcclusionCaption(), settings[&EditSettings::selectsOccluded]);
    addCheckBox(getMirrorCaption(), settings[&EditSettings::isMirrored]);
    addOperationControls();
    addSelectionControls();
    connect(&editor, &ElementEditor::selectionChanged, this, &Form::refresh);
    connect(&editor, &ElementEditor::settingsChanged, this, &Form::refresh);
    connect(&workspace.diagnostics, &Diagnostics::highlightChanged, this, &Form::refresh);
    refresh();
}

void EditDock::addOperationControls() {
    ElementEditor& editor = workspace_.elementEditor;
    const Binding<EditSettings> settings = editor.makeSettingsBinding();
    const NormalCommands commands(workspace_);
    addHeading(tr("Normals"));
    addButtons({commands.harden, commands.soften, commands.average});
    addButtons({commands.setFromFaces, commands.smooth});
    addSlider(
        {tr("Iterations"), tr("How far Smooth spreads")}, {0, 100},
        callAfterChange(settings[&EditSettings::smoothIterationCount], [&] { editor.submitSmooth(false); }));
    addVectorField(
        {tr("Direction"), tr("A world-space direction for the selected normals")},
        callAfterChange(settings[&EditSettings::direction], [&] { editor.submitDirection(false); }));
    addButtons({commands.copy, commands.paste, commands.aim});
    addVectorField({tr("Position"), tr("The world-space position that Aim points to")},
                   callAfterChange(settings[&EditSettings::aimPosition], [&] { editor.submitAim(false); }));
    addCheckBox({tr("Aim away from the position"), tr("Point away from the position instead of toward it")},
                callAfterChange(settings[&EditSettings::aimsAway], [&] { editor.submitAim(false); }));
    addButtons({commands.flipNormals, commands.flipFaces});
    addButtons({commands.lock, commands.unlock});
    addButtons({commands.recompute});
    addButtons({commands.restore});
}

void EditDock::addSelectionControls() {
    const Binding<EditSettings> settings = workspace_.elementEditor.makeSettingsBinding();
    const SelectCommands commands(workspace_);
    addHeading(tr("Selection"));
    addButtons({commands.all, commands.none, commands.invert});
    addButtons({commands.grow, commands.shrink, commands.outline});
    addButtons({commands.connected, commands.loop});
    addButtons({commands.material, commands.finding, commands.locked});
    addButtons({commands.sharp, commands.hard});
    addSlider({tr("Sharp angle"), tr("The minimum dihedral angle of a sharp edge")}, {0, 180, 0, "°"},
              callAfterChange(settings[&EditSettings::sharpDegrees], commands.sharp.callback));
    addButtons({commands.coplanar});
    addSlider({tr("Coplanar angle"), tr("The greatest angle from the face that Coplanar starts at")},
              {0, 90, 1, "°"}, settings[&EditSettings::coplanarDegrees]);
}

}  // namespace normalscope
