#include "ui/docks/probe_dock.h"

#include "ui/docks/flip_command.h"
#include "ui/document/text.h"

#include <QHeaderView>
#include <QLabel>
#include <QTreeWidget>

namespace normalscope {
namespace {

QString formatVector(const dvec3& v, char format, int precision) {
    return QString("%1  %2  %3")
        .arg(v.x + 0.0, 0, format, precision)
        .arg(v.y + 0.0, 0, format, precision)
        .arg(v.z + 0.0, 0, format, precision);
}

QString formatProbeSummary(const ProbeResult& probeResult, const Mesh& mesh) {
    const auto formatNormal = [](const std::optional<vec3>& n) {
        return n ? formatVector(*n, 'f', 4) : QObject::tr("none");
    };
    const auto formatRow = [](const QString& name, const QString& value) {
        return QString("<tr><td>%1&nbsp;&nbsp;</td><td>%2</td></tr>")
            .arg(name, value.toHtmlEscaped().replace("  ", "&nbsp; "));
    };
    QString rowsHtml =
        formatRow(QObject::tr("Mesh"), mesh.name.empty() ? QString::number(probeResult.pick.mesh)
                                                         : toDisplayString(mesh.name).left(60)) +
        formatRow(QObject::tr("Vertex"), QString::number(mesh.getSourceVertexIndex(probeResult.pick.vertex)));
    if (probeResult.pick.face != kInvalidIndex) {
        rowsHtml +=
            formatRow(QObject::tr("Face"), QString::number(mesh.getSourceFaceIndex(probeResult.pick.face)));
    }
    rowsHtml += formatRow(QObject::tr("Position"),
                          formatVector(probeResult.position, 'g', mesh.origin == dvec3(0) ? 6 : 11)) +
                formatRow(QObject::tr("Stored"), formatNormal(probeResult.storedNormal)) +
                formatRow(QObject::tr("Current"), formatNormal(probeResult.currentNormal));
    if (probeResult.storedNormal && probeResult.currentNormal &&
        isValidDirection(*probeResult.storedNormal)) {
        rowsHtml += formatRow(
            QObject::tr("Angle"),
            QString::number(computeAngleDegrees(*probeResult.storedNormal, *probeResult.currentNormal), 'f',
                            2) +
                "°");
    }
    if (const std::optional<vec4>& tangent = probeResult.tangent) {
        rowsHtml += formatRow(QObject::tr("Tangent"), formatVector(vec3(*tangent), 'f', 4)) +
                    formatRow(QObject::tr("Handedness"), (tangent->w < 0 ? "−1" : "+1") +
                                                             (mesh.tangents.hasValue(probeResult.pick.corner)
                                                                  ? QString()
                                                                  : QObject::tr(", generated")));
    }
    return "<table>" + rowsHtml + "</table>";
}

}  // namespace

ProbeDock::ProbeDock(Workspace& workspace) : workspace_(workspace) {
    const auto hasProbeResult = [this] { return workspace_.probe.getResult().has_value(); };
    addNote(
        [=] { return hasProbeResult() ? QString() : tr("Click the model to inspect the nearest vertex."); });
    QLabel* summaryLabel = makePlainLabel();
    summaryLabel->setTextFormat(Qt::RichText);
    summaryLabel->setTextInteractionFlags(Qt::TextSelectableByMouse);
    applyCaption(summaryLabel, {tr("Probe result"),
                                tr("Indices are zero-based, in file order. Vectors are in object space.")});
    addWidget(summaryLabel);
    auto* faceList = new QTreeWidget;
    applyCaption(
        faceList,
        {tr("Adjacent faces"),
         tr("The faces averaged at this vertex with the Normals dock's settings, drawn as green arrows")});
    faceList->setHeaderLabels({tr("Face"), tr("Weight"), tr("Normal")});
    faceList->setRootIsDecorated(false);
    faceList->setSizeAdjustPolicy(AdjustToContents);
    faceList->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    faceList->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    addButtons({makeFlipCommand(workspace, FlipScope::Face, tr("Flip face")),
                makeFlipCommand(workspace, FlipScope::Shell, tr("Flip shell"))});
    addWidget(faceList);
    bindVisible(summaryLabel, hasProbeResult);
    bindVisible(faceList, hasProbeResult);
    addRefreshCallback([=, this] { showProbeResult(summaryLabel, faceList); });
    connect(&workspace.probe, &Probe::resultChanged, this, &Form::refresh);
    connect(&workspace.selection, &Selection::changed, this, &Form::refresh);
    refresh();
}

void ProbeDock::showProbeResult(QLabel* summaryLabel, QTreeWidget* faceList) const {
    constexpr int kMaxListedFaces = 200;
    const std::optional<ProbeResult>& probeResult = workspace_.probe.getResult();
    if (!probeResult) return;
    const Mesh& mesh = workspace_.document.getScene()->meshes[probeResult->pick.mesh];
    summaryLabel->setText(formatProbeSummary(*probeResult, mesh));
    faceList->clear();
    for (const FaceContribution& contribution : probeResult->contributions) {
        if (faceList->topLevelItemCount() == kMaxListedFaces) break;
        new QTreeWidgetItem(faceList, {QString::number(mesh.getSourceFaceIndex(contribution.face)),
                                       QString::number(100 * contribution.weight, 'f', 1) + "%",
                                       formatVector(contribution.normal, 'f', 2)});
    }
}

}  // namespace normalscope
