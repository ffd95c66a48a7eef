#include "ui/viewport/overlays.h"

#include "core/base/text.h"
#include "core/edit/rebake.h"
#include "ui/controls/qt_color.h"
#include "ui/document/text.h"
#include "ui/render/colors.h"
#include "ui/viewport/axis_gizmo.h"
#include "ui/viewport/deviation_legend.h"
#include "ui/viewport/section_handle.h"
#include "ui/viewport/split_divider.h"

#include <QGridLayout>
#include <QLabel>

namespace normalscope {
namespace {

QString formatLegendEntry(const vec3& color, const QString& label) {
    return QString("<span style='color:%1'>■</span> %2").arg(toQColor(color).name(), label);
}

QString describeElementSelection(const ElementSelection& selection) {
    const std::size_t count = selection.getElementCount();
    const std::string text = selection.type == ElementType::Vertex
                                 ? formatCount(count, "vertex", "vertices")
                                 : formatCount(count, selection.type == ElementType::Edge ? "edge" : "face");
    return QObject::tr("%1 selected. Alt+drag orbits; right-click for commands.")
        .arg(QString::fromStdString(text));
}

QString formatInfoText(const Workspace& workspace, const FrameStatistics& statistics) {
    const ViewSettings& settings = workspace.view.getSettings();
    QStringList lines;
    if (settings.shadingMode == ShadingMode::Orientation) {
        lines << formatLegendEntry(colors::kSkyBlue, QObject::tr("front")) + " &nbsp;" +
                     formatLegendEntry(colors::kVermilion, QObject::tr("back"));
    }
    if (settings.shadingMode == ShadingMode::Handedness) {
        lines << formatLegendEntry(colors::kSkyBlue, QObject::tr("right-handed")) + " &nbsp;" +
                     formatLegendEntry(colors::kVermilion, QObject::tr("mirrored"));
    }
    if (settings.arrowStyle.kind == ArrowKind::Tangent)
        lines << formatLegendEntry(colors::kTangent, QObject::tr("tangent")) + " &nbsp;" +
                     formatLegendEntry(colors::kBitangent, QObject::tr("bitangent"));
    if (settings.showUvSeams) lines << formatLegendEntry(colors::kUvSeam, QObject::tr("UV seam"));
    if (settings.showSpecialEdges) {
        lines << formatLegendEntry(colors::kHardEdge, QObject::tr("hard")) + " &nbsp;" +
                     formatLegendEntry(colors::kBoundaryEdge, QObject::tr("open")) + " &nbsp;" +
                     formatLegendEntry(colors::kNonManifoldEdge, QObject::tr("non-manifold"));
    }
    if (workspace.view.getCamera().isFlying)
        lines << QObject::tr("Flying: W A S D move, Q E sink and rise, a drag turns, Esc ends.");
    if (const std::size_t hiddenCount = workspace.selection.getHiddenSubmeshes().size(); hiddenCount > 0)
        lines << QObject::tr("%1 hidden. Shift+H shows all.")
                     .arg(toDisplayString(formatCount(hiddenCount, "submesh", "submeshes")));
    if (statistics.isDecimated) lines << QObject::tr("Showing a subset of the normals. Zoom in for more.");
    if (workspace.elementEditor.getElementType())
        lines << formatLegendEntry(colors::kOrange,
                                   describeElementSelection(workspace.elementEditor.getSelection()));
    return lines.join("<br>");
}

QString getDeviationTitle(const Workspace& workspace) {
    if (workspace.view.getSettings().useLiveNormals &&
        std::ranges::any_of(workspace.document.getScene()->meshes, &Mesh::isDeformable)) {
        return QObject::tr("Recomputed vs. stored normals");
    }
    if (const auto& other = workspace.view.getSecondaryModel(View::Role::OtherVersion); other.scene)
        return QObject::tr("Current vs. %1").arg(other.name);
    if (!isAnyMeshEdited(*workspace.document.getOriginalScene(), *workspace.document.getScene()))
        return QObject::tr("Stored vs. a default recompute");
    return QObject::tr("Current vs. stored normals");
}

}  // namespace

void addOverlays(Workspace& workspace, Viewport* viewport, QWidget* welcomePanel) {
    auto* infoLabel = new QLabel;
    infoLabel->setObjectName("viewportNotes");
    infoLabel->setTextFormat(Qt::RichText);
    infoLabel->setAttribute(Qt::WA_TransparentForMouseEvents);
    auto* warningLabel =
        new QLabel(QObject::tr("⚠ The normal map was baked for the old normals.\nExport can re-encode it."));
    warningLabel->setObjectName("viewportNotes");
    warningLabel->setAttribute(Qt::WA_TransparentForMouseEvents);
    warningLabel->hide();
    QObject::connect(
        &workspace.document, &Document::sceneChanged, warningLabel, [=, &document = workspace.document] {
            warningLabel->setVisible(hasStaleNormalMaps(*document.getOriginalScene(), *document.getScene()));
        });
    auto* legend = new DeviationLegend;
    auto* gizmo = new AxisGizmo(workspace.view);
    auto* layout = new QGridLayout(viewport);
    layout->addWidget(welcomePanel, 0, 0, 2, 1, Qt::AlignCenter);
    layout->addWidget(gizmo, 0, 0, Qt::AlignTop | Qt::AlignRight);
    layout->addWidget(warningLabel, 0, 0, Qt::AlignTop | Qt::AlignLeft);
    layout->addWidget(legend, 0, 0, Qt::AlignBottom | Qt::AlignLeft);
    layout->addWidget(infoLabel, 1, 0, Qt::AlignBottom | Qt::AlignLeft);
    layout->setRowStretch(0, 1);
    layout->setSizeConstraint(QLayout::SetNoConstraint);
    new SplitDivider(workspace.view, viewport);
    auto* sectionHandle = new SectionHandle(workspace, viewport);

    const auto updateOverlays = [=, &workspace] {
        const ViewSettings& settings = workspace.view.getSettings();
        // Update per rendered frame, not per camera change; otherwise Qt composites the window twice as
        // often.
        gizmo->update();
        sectionHandle->updatePosition();
        gizmo->setVisible(workspace.document.isOpen());
        infoLabel->setText(formatInfoText(workspace, viewport->getFrameStatistics()));
        infoLabel->setVisible(!infoLabel->text().isEmpty() && workspace.document.isOpen());
        const DrawRequirements& built = workspace.drawSceneBuilder.getDrawScene()->requirements;
        legend->setVisible(settings.shadingMode == ShadingMode::Deviation && workspace.document.isOpen() &&
                           built.needsDeviation &&
                           built.otherVersion ==
                               workspace.view.getSecondaryModel(View::Role::OtherVersion).scene);
        if (legend->isVisible()) {
            legend->setStatistics(getDeviationTitle(workspace), settings.deviationRange,
                                  viewport->getFrameStatistics());
        }
    };
    updateOverlays();
    QObject::connect(viewport, &Viewport::framePresented, infoLabel, updateOverlays);
    QObject::connect(&workspace.document, &Document::opened, welcomePanel, &QWidget::hide);
}

}  // namespace normalscope
