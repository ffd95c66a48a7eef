#include "ui/window/menus.h"

#include "ui/docks/flip_command.h"
#include "ui/document/edits.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QMenuBar>
#include <QMessageBox>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace normalscope {
namespace {

QString tr(const char* text) {
    return QObject::tr(text);
}

void showShortcutsDialog(QWidget* window, const ActionRegistry& actions) {
    QString rows;
    for (const auto& [shortcut, description] :
         {std::pair("Drag, or arrow keys", "Orbit"),
          {"Right drag, or Shift+drag", "Pan"},
          {"Wheel, or + and -", "Zoom to the cursor, and through the surface unless Ctrl is held"},
          {"Click", "Select and probe; with Shift, add to the selection"},
          {"Double click", "Set the orbit pivot"},
          {"Ctrl+drag", "Rotate the active light"},
          {"Ctrl+Shift+drag", "Rotate the environment"},
          {"Click or drag, with elements", "Select; Shift adds and Ctrl removes"},
          {"Double click, with elements", "Select a shell, an edge loop or a panel"},
          {"Alt+drag, or middle drag", "Orbit while selecting elements"}}) {
        rows += QString("<tr><td><b>%1</b>&nbsp;&nbsp;</td><td colspan='2'>%2</td></tr>")
                    .arg(tr(shortcut), tr(description));
    }
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Shortcuts"));
    auto* textBrowser = new QTextBrowser;
    textBrowser->setAccessibleName(tr("Shortcuts"));
    textBrowser->setHtml("<table cellspacing='3'>" + rows + actions.formatShortcutRows().join("") +
                         "</table>");
    auto* buttonBox = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttonBox, &QDialogButtonBox::rejected, dialog, &QDialog::close);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(textBrowser);
    layout->addWidget(buttonBox);
    dialog->resize(860, 560);
    dialog->show();
}

void addShadingControls(QMenu* menu, QToolBar* toolbar, ActionRegistry& actions,
                        const Binding<ShadingMode>& shading) {
    const std::array<Caption, getEnumNames(ShadingMode{}).size()> captions{{
        {tr("Flat"), tr("Shade each face with its face normal")},
        {tr("Gouraud"), tr("Per-vertex lighting with interpolated colors")},
        {tr("Phong"), tr("Per-pixel lighting with interpolated normals")},
        {tr("Normals as color"), tr("Map the normal's XYZ components to RGB")},
        {tr("Face orientation"), tr("Show front and back faces in different colors")},
        {tr("Deviation"), tr("Show the angle from the other version's normals, the stored ones, or before "
                             "any edit a default recompute")},
        {tr("Zebra"), tr("Show reflection lines, which reveal normal discontinuities")},
        {tr("Matcap"), tr("Matcap shading, for evaluating surface smoothness")},
        {tr("PBR"), tr("Physically based shading under an environment, as in a game engine")},
        {tr("Tangent handedness"), tr("Show where the tangent frame is mirrored")},
    }};
    auto* comboBox = new QComboBox;
    applyCaption(comboBox, {tr("Shading"), tr("Shading mode (keys 1 to 9, and 0)")});
    for (int i = 0; const Caption& caption : captions) {
        comboBox->addItem(caption.label);
        comboBox->setItemData(i, caption.toolTip, Qt::ToolTipRole);
        actions.addOption(menu, caption, shading, static_cast<ShadingMode>(i),
                          QKeySequence(Qt::Key_0 + (i + 1) % 10));
        ++i;
    }
    toolbar->addWidget(comboBox);
    QObject::connect(comboBox, &QComboBox::activated, comboBox, shading.castTo<int>().set);
    actions.addRefreshCallback([=] { comboBox->setCurrentIndex(shading.castTo<int>().get()); });
}

void addBackFaceOptions(QMenu* menu, ActionRegistry& actions, const Binding<BackFaceMode>& mode) {
    const std::array<Caption, getEnumNames(BackFaceMode{}).size()> captions{{
        {tr("&Automatic"), tr("Cull back faces where the format does, and tint those of flipped faces")},
        {tr("&Cull back faces"), tr("Cull the back faces of single-sided materials")},
        {tr("&Tint back faces"), tr("Tint the back faces of single-sided, opaque materials")},
        {tr("&Show back faces"), tr("Shade back faces like front faces")},
    }};
    for (int i = 0; const Caption& caption : captions)
        actions.addOption(menu, caption, mode, static_cast<BackFaceMode>(i++));
}

}  // namespace

void addEditMenu(QMainWindow* window, QToolBar* toolbar, ActionRegistry& actions, Workspace& workspace) {
    QMenu* menu = window->menuBar()->addMenu(tr("&Edit"));
    Document& document = workspace.document;
    Selection& selection = workspace.selection;
    const auto isOpen = [&] { return document.isOpen(); };
    const auto hasSelection = [&] { return !selection.isEmpty(); };
    QAction* undoAction = actions.addCommand(
        menu,
        {{tr("&Undo"), tr("Undo the last edit")},
         [&] { document.undo(); },
         [&] { return document.isEditing() || !document.getHistory().getUndoLabel().isEmpty(); },
         "undo"},
        {QKeySequence::Undo});
    QAction* redoAction = actions.addCommand(menu,
                                             {{tr("&Redo"), tr("Redo the last undone edit")},
                                              [&] { document.redo(); },
                                              [&] { return !document.getHistory().getRedoLabel().isEmpty(); },
                                              "redo"},
                                             {QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    actions.addRefreshCallback([=, &document] {
        undoAction->setText(tr("&Undo %1").arg(document.getHistory().getUndoLabel().toLower()).trimmed());
        redoAction->setText(tr("&Redo %1").arg(document.getHistory().getRedoLabel().toLower()).trimmed());
    });
    toolbar->addActions({undoAction, redoAction});
    toolbar->addSeparator();

    menu->addSeparator();
    const auto recomputeAllNormals = [&] {
        document.submitEdit(edits::makeRecomputeEdit(document, workspace.normalSettings.getRequest(), {}));
        document.endUndoStep();
    };
    actions.addCommand(
        menu,
        {{tr("Re&compute all normals"), tr("Recompute all normals with the Normals dock's settings")},
         recomputeAllNormals,
         isOpen,
         "recompute"},
        {QKeySequence("Ctrl+R")});
    actions.addCommand(menu,
                       {{tr("Re&pair errors"), tr("Repair all errors that are neither ignored nor hidden")},
                        [&] { workspace.repairController.repairErrors(); },
                        isOpen,
                        "repair"},
                       {QKeySequence("Ctrl+Shift+R")});
    actions.addCommand(menu, makeFlipCommand(workspace, FlipScope::Face, tr("Flip &face")));
    actions.addCommand(menu, makeFlipCommand(workspace, FlipScope::Shell, tr("Flip s&hell")));
    actions.addCommand(menu, makeFlipCommand(workspace, FlipScope::Mesh, tr("Flip &mesh")));

    menu->addSeparator();
    const auto clearSelection = [&] {
        selection.applyPick(std::nullopt);
        workspace.elementEditor.clearSelection();
        workspace.diagnostics.setHighlightedFindings({});
    };
    actions.addCommand(
        menu, {{tr("&Deselect"), tr("Clear the selection and the highlight")}, clearSelection, isOpen},
        {Qt::Key_Escape});
    actions.addCommand(
        menu,
        {{tr("Hid&e selection"), tr("Hide the selection")}, [&] { selection.hideSelected(); }, hasSelection},
        {Qt::Key_H});
    const auto hasPickedFace = [&] {
        return selection.getPick() && selection.getPick()->face != kInvalidIndex;
    };
    const auto hidePicked = [&](bool hidesMaterial) {
        const PickResult pick = *selection.getPick();
        const Mesh& mesh = document.getScene()->meshes[pick.mesh];
        selection.applyPick(std::nullopt);
        hidesMaterial ? selection.setMaterialHidden(mesh.findSubmesh(pick.face).material, true)
                      : selection.setSubmeshHidden(pick.mesh, mesh.findSubmeshIndex(pick.face), true);
    };
    actions.addCommand(menu,
                       {{tr("Hide su&bmesh"), tr("Hide the submesh of the picked face")},
                        [=] { hidePicked(false); },
                        hasPickedFace},
                       {Qt::Key_J});
    actions.addCommand(menu,
                       {{tr("Hide ma&terial"), tr("Hide everything with the material of the picked face")},
                        [=] { hidePicked(true); },
                        hasPickedFace},
                       {QKeySequence("Shift+J")});
    actions.addCommand(menu,
                       {{tr("&Isolate selection"), tr("Show only the selection")},
                        [&] { selection.isolateSelected(); },
                        hasSelection,
                        "isolate"},
                       {Qt::Key_I});
    actions.addCommand(
        menu, {{tr("Show &all"), tr("Show every node")}, [&] { selection.showAll(); }, isOpen, "eye"},
        {QKeySequence("Shift+H")});
}

void addViewMenu(QMainWindow* window, QToolBar* toolbar, ActionRegistry& actions, Workspace& workspace) {
    QMenu* menu = window->menuBar()->addMenu(tr("&View"));
    View& view = workspace.view;
    const Binding<ViewSettings> settings = view.makeSettingsBinding();
    addShadingControls(menu->addMenu(tr("&Shading")), toolbar, actions, settings[&ViewSettings::shadingMode]);

    const Binding<ArrowKind> arrowKind = settings[&ViewSettings::arrowStyle][&ArrowStyle::kind];
    const auto makeArrowToggleBinding = [=](ArrowKind kind) {
        return Binding<bool>{[=] { return arrowKind.get() == kind; },
                             [=](bool isChecked) { arrowKind.set(isChecked ? kind : ArrowKind::None); }};
    };
    menu->addSeparator();
    toolbar->addActions({
        actions.addToggle(menu, {tr("&Vertex normals"), tr("Draw vertex normals as arrows")},
                          makeArrowToggleBinding(ArrowKind::Vertex), Qt::Key_N, "vertex-arrows"),
        actions.addToggle(menu, {tr("&Face normals"), tr("Draw face normals as arrows")},
                          makeArrowToggleBinding(ArrowKind::Face), QKeySequence("Shift+N"), "face-arrows"),
        actions.addToggle(menu, {tr("&Wireframe"), tr("Draw the wireframe overlay")},
                          settings[&ViewSettings::showWireframe], Qt::Key_W, "wireframe"),
        actions.addToggle(menu,
                          {tr("Hard and open &edges"), tr("Highlight hard, open and non-manifold edges")},
                          settings[&ViewSettings::showSpecialEdges], Qt::Key_E, "edges"),
        actions.addToggle(menu,
                          {tr("&Before and after"),
                           tr("Show the stored normals, or the other version, beside the current ones")},
                          settings[&ViewSettings::showSplitView], Qt::Key_B, "split"),
        actions.addToggle(menu, {tr("&Grid"), tr("Draw the ground grid")}, settings[&ViewSettings::showGrid],
                          Qt::Key_G, "grid"),
        actions.addToggle(menu, {tr("Section &plane"), tr("Hide one side of a plane that you can drag")},
                          settings[&ViewSettings::section][&SectionPlane::isEnabled], Qt::Key_K, "section"),
    });
    toolbar->addSeparator();
    menu->addSeparator();
    actions.addToggle(menu, {tr("Tangent fra&mes"), tr("Draw tangents and bitangents as arrows")},
                      makeArrowToggleBinding(ArrowKind::Tangent), QKeySequence("Shift+T"));
    actions.addToggle(menu, {tr("&UV seams"), tr("Highlight the edges at which the UVs are split")},
                      settings[&ViewSettings::showUvSeams], Qt::Key_U);
    actions.addToggle(menu, {tr("&Textures"), tr("Show textures")}, settings[&ViewSettings::showTextures],
                      Qt::Key_T);
    actions.addToggle(menu, {tr("&Normal maps"), tr("Apply normal maps")},
                      settings[&ViewSettings::showNormalMaps], Qt::Key_M);
    actions.addToggle(menu, {tr("Vertex &colors"), tr("Show vertex colors")},
                      settings[&ViewSettings::showVertexColors]);
    addBackFaceOptions(menu->addMenu(tr("B&ack faces")), actions, settings[&ViewSettings::backFaceMode]);
    menu->addSeparator();
    actions.addToggle(menu, {tr("&Light theme"), tr("Switch between the dark and the light theme")},
                      settings[&ViewSettings::useLightBackground]);
}

void addCameraMenu(QMainWindow* window, QToolBar* toolbar, ActionRegistry& actions, Workspace& workspace,
                   CameraController& cameraController, FlyController& flyController) {
    QMenu* menu = window->menuBar()->addMenu(tr("&Camera"));
    View& view = workspace.view;
    const Binding<Camera> camera{[&] { return view.getCamera(); },
                                 [&](const Camera& newCamera) { view.setCamera(newCamera); }};
    toolbar->addAction(actions.addCommand(
        menu,
        {.caption = {tr("&Frame selection"),
                     tr("Frame the selection, or all visible nodes if nothing is selected")},
         .callback = [&] { cameraController.frameSelection(); },
         .iconId = "fit"},
        {Qt::Key_F, Qt::Key_Home}));
    using enum StandardView;
    for (const auto& [standardView, label, digit] : {std::tuple(Front, "Fr&ont", 1),
                                                     {Back, "&Back", 5},
                                                     {Right, "&Right", 2},
                                                     {Left, "&Left", 6},
                                                     {Top, "&Top", 3},
                                                     {Bottom, "Botto&m", 7},
                                                     {Iso, "&Isometric", 4}}) {
        actions.addCommand(
            menu,
            {{tr(label) + tr(" view"), tr("Frame the model from this direction")},
             [&cameraController, standardView] { cameraController.setStandardView(standardView); }},
            {QKeySequence(QString("Ctrl+%1").arg(digit))});
    }
    menu->addSeparator();
    toolbar->addAction(actions.addToggle(
        menu, {tr("Fly"), tr("Move with W, A, S, D, Q and E, faster with Shift, and turn with a drag")},
        {[&] { return flyController.isActive(); },
         [&](bool shouldFly) { flyController.setActive(shouldFly); }},
        QKeySequence("Shift+F"), "fly"));
    menu->addSeparator();
    toolbar->addAction(actions.addToggle(menu, {tr("&Orthographic"), tr("Use an orthographic projection")},
                                         camera[&Camera::isOrthographic], Qt::Key_O, "orthographic"));
    // The projection also changes without these actions, as when a finding is framed.
    QObject::connect(
        &view, &View::cameraMoved, &actions, [&, lastProjection = std::pair(false, false)]() mutable {
            const std::pair projection(view.getCamera().isOrthographic, view.getCamera().isFlying);
            if (std::exchange(lastProjection, projection) != projection) actions.refreshActions();
        });
    const Binding<UpAxis> upAxis{[&] { return view.getCamera().upAxis; },
                                 [&](UpAxis axis) { cameraController.setUpAxis(axis); }};
    actions.addOption(menu, {tr("&Y up"), tr("Use Y as the up axis")}, upAxis, UpAxis::Y, Qt::Key_Y);
    actions.addOption(menu, {tr("&Z up"), tr("Use Z as the up axis")}, upAxis, UpAxis::Z, Qt::Key_Z);
}

void addAnimationMenu(QMainWindow* window, ActionRegistry& actions, Workspace& workspace) {
    QMenu* menu = window->menuBar()->addMenu(tr("&Animation"));
    Playback& playback = workspace.playback;
    const auto hasAnimation = [&] { return !workspace.document.getScene()->clips.empty(); };
    actions.addCommand(menu,
                       {{tr("&Play or pause"), tr("Play or pause")},
                        [&] { playback.setPlaying(!playback.isPlaying()); },
                        hasAnimation,
                        "play"},
                       {Qt::Key_Space});
    actions.addCommand(menu,
                       {{tr("P&revious frame"), tr("Step back one frame")},
                        [&] { playback.stepFrames(-1); },
                        hasAnimation,
                        "previous"},
                       {Qt::Key_Comma});
    actions.addCommand(menu,
                       {{tr("&Next frame"), tr("Step forward one frame")},
                        [&] { playback.stepFrames(1); },
                        hasAnimation,
                        "next"},
                       {Qt::Key_Period});
}

void addHelpMenu(QMainWindow* window, ActionRegistry& actions) {
    QMenu* menu = window->menuBar()->addMenu(tr("&Help"));
    const auto showAboutDialog = [=] {
        QMessageBox::about(
            window, tr("About Normalscope"),
            tr("<h3>Normalscope %1</h3>Inspect, recompute and repair the normals of 3D models.")
                .arg(NORMALSCOPE_VERSION));
    };
    actions.addCommand(menu,
                       {{tr("&Shortcuts"), tr("List the shortcuts")},
                        [=, &actions] { showShortcutsDialog(window, actions); }},
                       {Qt::Key_F1});
    actions.addCommand(menu, {{tr("&About"), tr("Show the version")}, showAboutDialog});
}

}  // namespace normalscope
