#include "ui/window/main_window.h"

#include "ui/controls/dialogs.h"
#include "ui/docks/edit_dock.h"
#include "ui/docks/files_dock.h"
#include "ui/docks/findings_dock.h"
#include "ui/docks/lighting_dock.h"
#include "ui/docks/material_dock.h"
#include "ui/docks/mesh_tree_dock.h"
#include "ui/docks/normals_dock.h"
#include "ui/docks/probe_dock.h"
#include "ui/docks/timeline_dock.h"
#include "ui/docks/transfer_dock.h"
#include "ui/document/text.h"
#include "ui/render/colors.h"
#include "ui/viewport/overlays.h"
#include "ui/viewport/welcome.h"
#include "ui/window/element_menus.h"
#include "ui/window/file_controller.h"
#include "ui/window/menus.h"
#include "ui/window/reloader.h"
#include "ui/window/status_bar.h"
#include "ui/window/theme.h"
#include "ui/window/view_preferences.h"

#include <QCloseEvent>
#include <QCoreApplication>
#include <QDockWidget>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QTimer>

namespace normalscope {
namespace {

constexpr int kSettingsVersion = 1;
constexpr int kLeftDockDigitCount = 41;  ///< The default width, in digits of the font

}  // namespace

MainWindow::MainWindow(Workspace& workspace)
    : workspace_(workspace),
      viewport_(new Viewport(workspace)),
      fileController_(new FileController(this, workspace)),
      actionRegistry_(new ActionRegistry(this)) {
    Document& document = workspace.document;
    restoreViewPreferences(workspace.view);
    auto syncTheme = [&, appliedIsLightTheme = std::optional<bool>()]() mutable {
        const bool isLightTheme = workspace.view.getSettings().useLightBackground;
        if (std::exchange(appliedIsLightTheme, isLightTheme) == isLightTheme) return;
        applyTheme(isLightTheme);
        // Switch the arrow color only if it is the other theme's default; a custom color is kept.
        const Binding<vec3> arrowColor =
            workspace.view.makeSettingsBinding()[&ViewSettings::arrowStyle][&ArrowStyle::color];
        if (arrowColor.get() == (isLightTheme ? ArrowStyle().color : colors::kBlue))
            arrowColor.set(isLightTheme ? colors::kBlue : ArrowStyle().color);
    };
    syncTheme();
    connect(&workspace.view, &View::settingsChanged, this, syncTheme);

    setWindowIcon(QIcon(":/icons/normalscope.svg"));
    setAcceptDrops(true);
    setCentralWidget(viewport_);
    setStatusBar(new StatusBar(workspace));
    addOverlays(workspace, viewport_, makeWelcomePanel(fileController_->makeWelcomeCommands()));
    addDocks();
    addMenus();
    new AutoReloader(this, document);
    restoreSettings();
    viewport_->setFocus();

    const auto makeErrorHandler = [this](const QString& summary) {
        return [=, this](const QString& errorMessage) { showErrorDialog(this, summary, errorMessage); };
    };
    connect(
        &document, &Document::failed, this,
        [this](const QString& summary, const QString& errorMessage) {
            showErrorDialog(this, summary, errorMessage);
        },
        Qt::QueuedConnection);
    connect(&workspace.drawSceneBuilder.getWorker(), &Worker::failed, this,
            makeErrorHandler(tr("Cannot render the model")));
    connect(viewport_, &Viewport::failed, this, makeErrorHandler(tr("Cannot render the model")),
            Qt::QueuedConnection);
    connect(&document, &Document::opened, this, &MainWindow::updateDockVisibility);
    connect(&document, &Document::opened, this, [&, defaultMode = ShadingMode::Phong](bool isReload) mutable {
        const ShadingMode mode = workspace.view.getSettings().shadingMode;
        const bool keepsDeviation = workspace.fileList.findOpenIndex().has_value();
        if (!isReload && ((mode == ShadingMode::Deviation && !keepsDeviation) || mode == defaultMode))
            workspace.view.setSetting(&ViewSettings::shadingMode,
                                      getDefaultShadingMode(*document.getScene()));
        defaultMode = getDefaultShadingMode(*document.getScene());
    });
    connect(&workspace.drawSceneBuilder, &DrawSceneBuilder::changed, this, [&](bool isFirstBuild) {
        const std::vector<std::string> warnings = workspace.drawSceneBuilder.getDrawScene()->listWarnings();
        if (isFirstBuild && !warnings.empty())
            statusBar()->showMessage(tr("Warning: %1").arg(toDisplayString(warnings[0])));
    });
    connect(&workspace.elementEditor, &ElementEditor::selectionChanged, this,
            [this, wasActive = false]() mutable {
                const bool isActive = workspace_.elementEditor.getElementType().has_value();
                if (std::exchange(wasActive, isActive) || !isActive) return;
                findDock("edit")->raise();
                // The probe's highlight would look like a selected face.
                workspace_.selection.applyPick(std::nullopt);
            });
    connect(&document, &Document::sceneChanged, this, &MainWindow::updateWindowTitle);
    connect(&document, &Document::exported, this, &MainWindow::updateWindowTitle);
    updateWindowTitle();

    // Deliver a completed load now, so that the draw scene builds while the window is being shown.
    for (Worker* worker : document.getWorkers()) QCoreApplication::sendPostedEvents(worker, QEvent::MetaCall);
}

QDockWidget* MainWindow::findDock(const char* name) const {
    return findChild<QDockWidget*>(name);
}

void MainWindow::addDocks() {
    const auto createDock = [this](const char* name, const QString& title, QWidget* content) {
        auto* dockWidget = new QDockWidget(title, this);
        dockWidget->setObjectName(name);
        dockWidget->setWidget(content);
        // The signals come before the layout has changed.
        for (const auto signal : {&QDockWidget::topLevelChanged, &QDockWidget::visibilityChanged})
            connect(dockWidget, signal, this, &MainWindow::updateDockTitles, Qt::QueuedConnection);
    };
    createDock("meshes", tr("Meshes"), new MeshTreeDock(workspace_));
    createDock("findings", tr("Findings"), new FindingsDock(workspace_));
    createDock("edit", tr("Edit"), new EditDock(workspace_));
    createDock("transfer", tr("Transfer"), new TransferDock(workspace_));
    createDock("probe", tr("Probe"), new ProbeDock(workspace_));
    createDock("normals", tr("Normals"), new NormalsDock(workspace_));
    createDock("lighting", tr("Lighting"), new LightingDock(workspace_));
    createDock("material", tr("Material"), new MaterialDock(workspace_));
    createDock("timeline", tr("Timeline"), new TimelineDock(workspace_));
    auto* filesDock = new FilesDock(workspace_);
    createDock("files", tr("Files"), filesDock);
    connect(filesDock, &FilesDock::openRequested, fileController_, &FileController::openModel);
    connect(&workspace_.fileList, &FileList::listed, findDock("files"), &QWidget::show);
    setDockOptions(dockOptions() | GroupedDragging);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
}

void MainWindow::addMenus() {
    QToolBar* toolbar = addToolBar(tr("Toolbar"));
    toolbar->setObjectName("toolbar");
    toolbar->setMovable(false);
    toolbar->setIconSize({22, 22});
    fileController_->addMenu(toolbar, *actionRegistry_, *viewport_);
    addEditMenu(this, toolbar, *actionRegistry_, workspace_);
    auto* cameraController = new CameraController(workspace_, viewport_);
    addElementMenus(this, toolbar, *actionRegistry_, workspace_, *new ToolOverlay(workspace_, viewport_));
    addViewMenu(this, toolbar, *actionRegistry_, workspace_);
    addCameraMenu(this, toolbar, *actionRegistry_, workspace_, *cameraController,
                  *new FlyController(workspace_, viewport_));
    addAnimationMenu(this, *actionRegistry_, workspace_);
    QMenu* menu = menuBar()->addMenu(tr("&Window"));
    for (QDockWidget* dockWidget : findChildren<QDockWidget*>())
        menu->addAction(dockWidget->toggleViewAction());
    menu->addAction(toolbar->toggleViewAction());
    menu->addSeparator();
    actionRegistry_->addCommand(
        menu, {{tr("&Reset layout"), tr("Restore the default dock layout")}, [this] { resetLayout(); }});
    menu->addSeparator();
    for (const auto& [label, key, direction] :
         {std::tuple("&Previous file", Qt::Key_PageUp, -1), {"&Next file", Qt::Key_PageDown, 1}}) {
        actionRegistry_->addCommand(menu,
                                    {{tr(label), tr("Step through the files of the directory")},
                                     [this, direction] { findChild<FilesDock*>()->stepFile(direction); },
                                     [this] { return !workspace_.fileList.getEntries().empty(); }},
                                    {key});
    }
    addHelpMenu(this, *actionRegistry_);

    connect(&workspace_.document, &Document::sceneChanged, actionRegistry_, &ActionRegistry::refreshActions);
    connect(&workspace_.view, &View::settingsChanged, actionRegistry_, &ActionRegistry::refreshActions);
    for (const Worker* worker : workspace_.document.getWorkers()) {
        for (const auto signal : {&Worker::started, &Worker::finished})
            connect(worker, signal, actionRegistry_, &ActionRegistry::refreshActions);
    }
    connect(&workspace_.drawSceneBuilder, &DrawSceneBuilder::changed, actionRegistry_,
            &ActionRegistry::refreshActions);
    connect(&workspace_.selection, &Selection::changed, actionRegistry_, &ActionRegistry::refreshActions);
    actionRegistry_->refreshActions();
}

void MainWindow::resetLayout() {
    const auto placeDock = [this](Qt::DockWidgetArea area, const char* name) {
        removeDockWidget(findDock(name));
        addDockWidget(area, findDock(name));
        findDock(name)->setFloating(false);
        findDock(name)->show();
    };
    for (const char* name : {"meshes", "findings", "edit", "transfer"})
        placeDock(Qt::LeftDockWidgetArea, name);
    for (const char* name : {"edit", "transfer"}) tabifyDockWidget(findDock("findings"), findDock(name));
    findDock("findings")->raise();
    for (const char* name : {"normals", "lighting", "material", "probe"}) {
        placeDock(Qt::RightDockWidgetArea, name);
        if (findDock(name) != findDock("normals")) tabifyDockWidget(findDock("normals"), findDock(name));
    }
    placeDock(Qt::BottomDockWidgetArea, "timeline");
    placeDock(Qt::BottomDockWidgetArea, "files");
    splitDockWidget(findDock("timeline"), findDock("files"), Qt::Vertical);
    findDock("normals")->raise();
    findChild<QToolBar*>()->show();
    const int digitWidth = fontMetrics().horizontalAdvance('0');
    resizeDocks({findDock("meshes"), findDock("normals")},
                {kLeftDockDigitCount * digitWidth, 39 * digitWidth}, Qt::Horizontal);
    resizeDocks({findDock("meshes"), findDock("findings")}, {3 * height() / 10, 7 * height() / 10},
                Qt::Vertical);
    updateDockVisibility();
}

void MainWindow::updateDockTitles() {
    // A tab already names its dock, and can be dragged.
    for (QDockWidget* dock : findChildren<QDockWidget*>()) {
        const bool hasTab = !dock->isFloating() &&
                            std::ranges::any_of(tabifiedDockWidgets(dock),
                                                [](const QDockWidget* other) { return !other->isHidden(); });
        QWidget* titleBar = dock->titleBarWidget();
        if (hasTab == (titleBar != nullptr)) continue;
        dock->setTitleBarWidget(hasTab ? new QWidget : nullptr);
        delete titleBar;
    }
}

void MainWindow::restoreSettings() {
    const QSettings settings;
    if (!restoreGeometry(settings.value("window/geometry").toByteArray())) {
        // The decoration size is not known yet, so maximize the window if it might not fit on the screen.
        constexpr QSize kPreferredWindowSize(1440, 900);
        constexpr QSize kDecorationSize(20, 60);
        resize(kPreferredWindowSize.boundedTo(screen()->availableSize() - kDecorationSize));
        if (size() != kPreferredWindowSize) setWindowState(Qt::WindowMaximized);
    }
    resetLayout();
    const QByteArray layout = settings.value("window/layout").toByteArray();
    // A stored layout positions only the docks that its release had.
    if (restoreState(layout, kSettingsVersion) &&
        !settings.value("window/docks").toStringList().contains("transfer")) {
        for (const char* name : {"edit", "transfer"}) tabifyDockWidget(findDock("findings"), findDock(name));
        findDock("findings")->raise();
        splitDockWidget(findDock("timeline"), findDock("files"), Qt::Vertical);
        // Its Findings dock was also narrower. Widths are known once the window is shown.
        QTimer::singleShot(0, this, [this] {
            const int minWidth = kLeftDockDigitCount * fontMetrics().horizontalAdvance('0');
            if (findDock("findings")->width() < minWidth)
                resizeDocks({findDock("findings")}, {minWidth}, Qt::Horizontal);
        });
    }
    updateDockVisibility();
}

void MainWindow::updateDockVisibility() {
    findDock("files")->setVisible(!workspace_.fileList.getEntries().empty());
    findDock("timeline")->setVisible(!workspace_.document.getScene()->clips.empty());
}

void MainWindow::updateWindowTitle() {
    const Document& document = workspace_.document;
    const QString fileName =
        toDisplayString(document.getModel()->path.filename().string()).replace("[*]", "[*][*]");
    setWindowTitle(document.isOpen() ? fileName + "[*] — Normalscope" : "Normalscope[*]");
    setWindowModified(document.hasUnsavedEdits());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const bool mayStopBatch =
        !workspace_.fileList.getBatchWorker().isBusy() ||
        showQuestionDialog(this, tr("The checked files are being processed."),
                           tr("Some of them have not been written yet."), {tr("&Quit")}) == 0;
    event->setAccepted(mayStopBatch && fileController_->confirmDiscardEdits([this] { close(); }));
    if (!event->isAccepted()) return;
    QSettings settings;
    settings.setValue("version", kSettingsVersion);
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/layout", saveState(kSettingsVersion));
    QStringList dockNames;
    for (const QDockWidget* dock : findChildren<QDockWidget*>()) dockNames << dock->objectName();
    settings.setValue("window/docks", dockNames);
    saveViewPreferences(workspace_.view);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // Deferred, so that a modal prompt does not block the drag source application.
    QTimer::singleShot(0, this, [this, path = toPath(event->mimeData()->urls().value(0).toLocalFile())] {
        fileController_->openModel(path);
    });
    event->acceptProposedAction();
}

}  // namespace normalscope
