#include "app/html_report.h"

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/formats/common/export_plan.h"
#include "core/scene/units.h"
#include "ui/render/colors.h"
#include "ui/render/headless.h"
#include "ui/render/image_file.h"

#include <format>

namespace normalscope {
namespace {

constexpr glm::ivec2 kReportImageSize{640, 480};

constexpr const char* kHtmlHeader = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Normalscope report</title>
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 62em; margin: 2em auto; padding: 0 1em; }
h2 { overflow-wrap: anywhere; border-top: 1px solid #8886; padding-top: 1em; }
img { width: 49%; margin-right: 1%; border-radius: 6px; }
td, th { text-align: left; vertical-align: top; padding: .3em 1em .3em 0; }
td:first-child { white-space: nowrap; }
</style></head><body><h1>Normalscope report</h1>
)";

std::string escapeHtml(const std::string& text) {
    return QString::fromStdString(toPrintable(text)).toHtmlEscaped().toStdString();
}

std::string formatImage(const std::string& description, const QImage& image) {
    return std::format("<img alt=\"{0}\" title=\"{0}\" src=\"data:image/png;base64,{1}\">", description,
                       encodeImage(image, "png").toBase64().toStdString());
}

std::string formatFindingsTable(const Scene& scene, const std::vector<Finding>& findings) {
    if (findings.empty()) return "<p>No findings.</p>";
    std::string table = "<table><tr><th>Severity<th>Finding<th>Mesh<th>Visible share<th>Explanation\n";
    const std::vector<std::string> meshNames = getMeshDisplayNames(scene);
    for (const Finding& finding : findings) {
        const vec3 color = glm::round(colors::getFindingColor(finding) * 255.0F);
        table += std::format(
            "<tr><td><span style=\"color:rgb({} {} {})\">■</span> "
            "{}<td>{}<br><code>{}</code><td>{}<td>{}<td>{}\n",
            color.r, color.g, color.b, getEnumName(finding.severity), escapeHtml(describeFinding(finding)),
            getEnumName(finding.kind), escapeHtml(meshNames[finding.mesh]),
            describeVisibleFraction(finding.visibleFraction), escapeHtml(getExplanation(finding.kind)));
    }
    return table + "</table>";
}

}  // namespace

HtmlReport::HtmlReport(std::size_t sectionCount)
    : sections_(sectionCount), renderer_(sectionCount > 0 ? std::make_shared<HeadlessRenderer>() : nullptr) {}

void HtmlReport::addModel(std::size_t sectionIndex, const Model& model, const std::vector<Finding>& findings,
                          Task& task) {
    const auto scene = std::make_shared<const Scene>(model.scene);
    RenderRequest request{.viewSettings = {.arrowStyle = {.kind = ArrowKind::None},
                                           .showTextures = false,
                                           .showVertexColors = false,
                                           .showGrid = false},
                          .size = kReportImageSize};
    request.drawScene = buildDrawScene(scene, scene, {}, task);
    request.faceMarks = {*scene, findings};
    request.camera.upAxis = scene->upAxis;
    std::ranges::copy_if(findings, std::back_inserter(request.overlayState.highlightedFindings),
                         [](const Finding& finding) { return finding.severity != Severity::Note; });

    std::string& html = sections_[sectionIndex];
    html = std::format("<h2>{}</h2>\n", escapeHtml(model.path.string()));
    for (const char* viewName : {"From above", "From below and behind"}) {
        request.camera = request.computeFittedCamera(request.getAspectRatio());
        html += formatImage(viewName, renderer_->render(request));
        request.camera.orbit({180, -2 * request.camera.elevation});
    }
    html += formatFindingsTable(*scene, findings);
}

void HtmlReport::addComparison(std::size_t sectionIndex, const Model& first, const Model& second,
                               std::span<const std::string> summaryLines, Task& task) {
    const auto scene = std::make_shared<const Scene>(second.scene);
    RenderRequest request{.viewSettings = {.shadingMode = ShadingMode::Deviation,
                                           .arrowStyle = {.kind = ArrowKind::None},
                                           .showTextures = false,
                                           .showNormalMaps = false,
                                           .showVertexColors = false,
                                           .showGrid = false,
                                           .showSplitView = true},
                          .size = kReportImageSize};
    DrawRequirements requirements = DrawRequirements::fromViewSettings(request.viewSettings);
    requirements.otherVersion = std::make_shared<const Scene>(convertUnits(first.scene, *scene));
    request.drawScene = buildDrawScene(scene, scene, requirements, task);
    request.camera.upAxis = scene->upAxis;

    std::string& html = sections_[sectionIndex];
    html = std::format("<h2>{} and {}</h2>\n<ul>", escapeHtml(first.path.string()),
                       escapeHtml(second.path.string()));
    for (const std::string& line : summaryLines) html += "<li>" + escapeHtml(line) + "\n";
    html += "</ul>";
    const auto addImage = [&](const char* description, ShadingMode mode, float splitPosition) {
        request.viewSettings.shadingMode = mode;
        request.viewSettings.splitPosition = splitPosition;
        html += formatImage(description, renderer_->render(request));
    };
    request.camera = request.computeFittedCamera(request.getAspectRatio());
    html += "<h3>The first model and the second, without textures</h3>";
    addImage("The first model", ShadingMode::Phong, 1);
    addImage("The second model", ShadingMode::Phong, 0);
    html += std::format("<h3>Deviation, from violet at 0° to yellow at {}°</h3>",
                        request.viewSettings.deviationRange);
    addImage("From above", ShadingMode::Deviation, 0);
    request.camera.orbit({180, -2 * request.camera.elevation});
    request.camera = request.computeFittedCamera(request.getAspectRatio());
    addImage("From below and behind", ShadingMode::Deviation, 0);
}

void HtmlReport::addFailure(std::size_t sectionIndex, const Path& path, const std::string& errorMessage) {
    sections_[sectionIndex] = std::format("<h2>{}</h2>\n<p>Not checked: {}</p>", escapeHtml(path.string()),
                                          escapeHtml(errorMessage));
}

void HtmlReport::write(const Path& path) const {
    writeFile(path, std::format("{}{}\n</body></html>\n", kHtmlHeader, joinStrings(sections_, "\n")));
}

}  // namespace normalscope
