#include "ui/docks/transfer_dock.h"

#include "core/scene/units.h"
#include "ui/controls/dialogs.h"
#include "ui/document/text.h"

#include <QComboBox>

namespace normalscope {

TransferDock::TransferDock(Workspace& workspace) {
    TransferController& controller = workspace.transferController;
    const Binding<TransferSettings> settings{
        [&] { return controller.getSettings(); },
        [&](const TransferSettings& value) { controller.setSettings(value); }};
    const auto isSource = [&](TransferSource source) {
        return [&controller, source] { return controller.getSettings().source == source; };
    };
    const auto canTransfer = [&] { return controller.canTransfer(); };

    bindEnabled(
        addComboBox({tr("Source"), tr("Where the normals come from. A shape is fitted around the target.")},
                    {tr("None"), tr("Sphere"), tr("Ellipsoid"), tr("Convex hull"), tr("Direction"),
                     tr("Another mesh"), tr("Another file")},
                    settings[&TransferSettings::source].castTo<int>()),
        [&] { return workspace.document.isOpen(); });
    const auto getMeshNames = [&] {
        QStringList names;
        if (controller.getSettings().source != TransferSource::Mesh) return names;
        for (const std::string& name : getMeshDisplayNames(*workspace.document.getScene()))
            names << toDisplayString(name);
        return names;
    };
    bindVisible(addComboBox({tr("Source mesh"), tr("The mesh to take normals from")}, getMeshNames,
                            settings[&TransferSettings::mesh].castTo<int>()),
                isSource(TransferSource::Mesh));
    bindVisible(addVectorField({tr("Along"), tr("The world-space direction of all normals")},
                               settings[&TransferSettings::direction]),
                isSource(TransferSource::Direction));
    bindVisible(addVectorField({tr("Offset"),
                                tr("Moves the center of the shape. A lower one turns the normals upward.")},
                               settings[&TransferSettings::centerOffset]),
                [=] { return isSource(TransferSource::Sphere)() || isSource(TransferSource::Ellipsoid)(); });
    const auto chooseFile = [=, this, &workspace] {
        const Path path =
            promptForModelPath(this, tr("Choose the source"), workspace.document.getModel()->getDirectory());
        if (!path.empty()) settings[&TransferSettings::path].set(path);
    };
    bindVisible(
        addButtons({{.caption = {tr("Choose the source…"), tr("Choose the model to take normals from")},
                     .callback = chooseFile,
                     .iconId = "open"}}),
        isSource(TransferSource::File));
    addNote([=] {
        return settings.get().source == TransferSource::File
                   ? toDisplayString(settings.get().path.filename().string())
                   : QString();
    });
    bindVisible(
        addComboBox(
            {tr("Source scale"), tr("Multiplies the source's coordinates, for a file in another unit")},
            {"× 0.001", "× 0.01", "× 0.1", "× 1", "× 10", "× 100", "× 1000"},
            {[=] { return qRound(std::log10(settings.get().sourceScale)) + 3; },
             [=](int index) { settings[&TransferSettings::sourceScale].set(std::pow(10, index - 3)); }}),
        isSource(TransferSource::File));
    addNote([&] { return controller.getWarning(); });
    bindEnabled(addSlider({tr("Blend"), tr("0% keeps the normals, and 100% replaces them")}, {0, 100, 0, "%"},
                          settings[&TransferSettings::blendPercent]),
                canTransfer);
    bindEnabled(
        addSlider(
            {tr("Max distance"),
             tr("Vertices farther from the source keep their normals. In percent of the model's diagonal.")},
            {0, 100, 1, "%"}, settings[&TransferSettings::maxDistancePercent]),
        canTransfer);
    addNote([&] {
        const std::optional<double> unit = workspace.document.getScene()->metersPerUnit;
        return std::isinf(controller.getMaxDistance())
                   ? QString()
                   : tr("Up to %1 %2 from the source.")
                         .arg(controller.getMaxDistance(), 0, 'g', 5)
                         .arg(toDisplayString(unit ? describeUnit(*unit) : "units"));
    });
    addCheckBox({tr("Show the source"), tr("Draw the source as a ghost")},
                settings[&TransferSettings::showsGhost]);
    addButtons({{{tr("Transfer"), tr("Give the target the normals of the source")},
                 [&] { controller.startTransfer(); },
                 canTransfer}});
    addNote([&] {
        return workspace.elementEditor.hasSelection() ? tr("Target: the selected elements.")
               : workspace.selection.isEmpty()        ? tr("Target: all visible meshes.")
                                                      : tr("Target: the selected meshes.");
    });

    connect(&controller, &TransferController::changed, this, &Form::refresh);
    connect(&workspace.elementEditor, &ElementEditor::selectionChanged, this, &Form::refresh);
    connect(&workspace.selection, &Selection::changed, this, &Form::refresh);
    refresh();
}

}  // namespace normalscope
