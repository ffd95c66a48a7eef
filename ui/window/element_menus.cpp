#include "ui/window/element_menus.h"

#include "ui/docks/edit_commands.h"
#include "ui/docks/edit_dock.h"

#include <QMainWindow>
#include <QMenuBar>
#include <QToolBar>

namespace normalscope {

void addElementMenus(QMainWindow* window, QToolBar* toolbar, ActionRegistry& actions, Workspace& workspace,
                     ToolOverlay& toolOverlay) {
    const auto addSection = [&](QMenu* menu, std::initializer_list<std::pair<Command, const char*>> entries) {
        menu->addSeparator();
        for (const auto& [command, shortcut] : entries)
            actions.addCommand(menu, command, {QKeySequence(shortcut)});
    };
    const Binding<EditSettings> settings = workspace.elementEditor.makeSettingsBinding();

    QMenu* selectMenu = window->menuBar()->addMenu(QObject::tr("&Select"));
    const std::array modeIcons{"select-nodes", "select-vertices", "select-edges", "select-faces"};
    for (int i = 0; const Caption& caption : getSelectionModeCaptions()) {
        toolbar->addAction(actions.addOption(selectMenu, caption,
                                             makeSelectionModeBinding(workspace.elementEditor), i,
                                             QKeySequence(QString("Alt+%1").arg(i)), modeIcons.at(i)));
        ++i;
    }
    toolbar->addSeparator();
    selectMenu->addSeparator();
    actions.addToggle(selectMenu, getOcclusionCaption(), settings[&EditSettings::selectsOccluded],
                      QKeySequence("Alt+Z"));
    actions.addToggle(selectMenu, getMirrorCaption(), settings[&EditSettings::isMirrored],
                      QKeySequence("Alt+X"));
    const SelectCommands select(workspace);
    addSection(selectMenu, {{select.all, "Ctrl+A"},
                            {select.none, ""},
                            {select.invert, "Ctrl+I"},
                            {select.grow, "]"},
                            {select.shrink, "["}});
    addSection(selectMenu, {{select.connected, "L"},
                            {select.coplanar, "P"},
                            {select.material, ""},
                            {select.loop, "Shift+L"},
                            {select.outline, ""}});
    addSection(selectMenu,
               {{select.sharp, ""}, {select.hard, ""}, {select.locked, ""}, {select.finding, ""}});

    QMenu* normalsMenu = window->menuBar()->addMenu(QObject::tr("&Normals"));
    QMenu* toolMenu = normalsMenu->addMenu(QObject::tr("&Tool"));
    const std::array toolShortcuts{"X", "C", "Shift+C", "R", "Shift+R"};
    for (int i = 0; const Caption& caption : getToolCaptions()) {
        actions.addOption(toolMenu, caption, settings[&EditSettings::tool].castTo<int>(), i,
                          QKeySequence(toolShortcuts.at(i)));
        ++i;
    }
    const NormalCommands normals(workspace);
    addSection(normalsMenu, {{normals.harden, "Ctrl+H"},
                             {normals.soften, "Ctrl+Shift+H"},
                             {normals.setFromFaces, "Ctrl+F"},
                             {normals.average, "Ctrl+M"},
                             {normals.smooth, ""},
                             {normals.recompute, ""}});
    addSection(normalsMenu, {{normals.copy, "Ctrl+C"},
                             {normals.paste, "Ctrl+V"},
                             {normals.aim, ""},
                             {normals.flipNormals, ""},
                             {normals.flipFaces, ""}});
    addSection(normalsMenu,
               {{normals.lock, "Ctrl+L"}, {normals.unlock, "Ctrl+Shift+L"}, {normals.restore, ""}});

    auto* contextMenu = new QMenu(window);
    contextMenu->addMenu(selectMenu);
    contextMenu->addActions(normalsMenu->actions());
    QObject::connect(&toolOverlay, &ToolOverlay::contextMenuRequested, contextMenu,
                     [contextMenu](const QPoint& position) { contextMenu->popup(position); });
    for (const auto signal : {&ElementEditor::selectionChanged, &ElementEditor::settingsChanged})
        QObject::connect(&workspace.elementEditor, signal, &actions, &ActionRegistry::refreshActions);
    QObject::connect(&workspace.diagnostics, &Diagnostics::highlightChanged, &actions,
                     &ActionRegistry::refreshActions);
}

}  // namespace normalscope
