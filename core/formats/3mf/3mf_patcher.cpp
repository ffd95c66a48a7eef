#include "core/base/task.h"
#include "core/formats/3mf/3mf_layout.h"
#include "core/formats/3mf/3mf_meshes.h"
#include "core/formats/3mf/3mf_paint.h"
#include "core/formats/3mf/zip_archive.h"
#include "core/formats/common/export_plan.h"
#include "core/formats/common/output.h"

namespace normalscope {
namespace {

/// Swaps the first and the third corner of `triangle`. Returns false if its paint could not follow.
bool reverseTriangle(const XmlPart& part, pugi::xml_node triangle, std::vector<Splice>& splices) {
    const auto setValue = [&](pugi::xml_attribute attribute, std::string_view value) {
        splices.push_back(
            makeSplice(asStringView(part.getText()), part.getSourceText(attribute), std::string(value)));
    };
    const auto swapValues = [&](pugi::xml_attribute a, pugi::xml_attribute b) {
        if (!a || !b) return;
        setValue(a, part.getSourceText(b));
        setValue(b, part.getSourceText(a));
    };
    swapValues(triangle.attribute("v1"), triangle.attribute("v3"));
    swapValues(triangle.attribute("d1"), triangle.attribute("d3"));
    if (hasCornerProperties(triangle)) swapValues(triangle.attribute("p1"), triangle.attribute("p3"));
    bool isPaintValid = true;
    for (const pugi::xml_attribute attribute : triangle.attributes()) {
        if (!isPaintAttribute(attribute.name()) || *attribute.value() == '\0') continue;
        const std::optional<std::string> paint = reversePaint(attribute.value());
        if (paint) setValue(attribute, *paint);
        isPaintValid &= paint.has_value();
    }
    return isPaintValid;
}

}  // namespace

void ThreeMfLayout::patch(const Model& model, const Scene& edited, ExportPlan& plan, Task& task) const {
    plan.inventory.removeItems({SceneInventory::Normals});
    std::map<Index, std::vector<std::size_t>> meshesByEntry;
    for (std::size_t m = 0; m < edited.meshes.size(); ++m) {
        if (std::ranges::contains(edited.meshes[m].reversedFaces, 1))
            meshesByEntry[meshObjects[m].entry].push_back(m);
    }
    if (meshesByEntry.empty()) return plan.setContent(model.bytes);

    ZipArchive archive(model.bytes);
    std::map<Index, Bytes> contents;
    std::size_t invalidPaintCount = 0;
    for (const auto& [entry, meshIndices] : meshesByEntry) {
        task.throwIfCancelled();
        const Bytes source = archive.readEntry(entry);
        const XmlPart part({}, source);
        const std::vector<pugi::xml_node> objects =
            findChildren(findChild(part.getRoot(), "resources"), "object");
        std::vector<Splice> splices;
        for (const std::size_t m : meshIndices) {
            const Mesh& mesh = edited.meshes[m];
            const std::vector<pugi::xml_node> triangles = findTriangleElements(objects[meshObjects[m].index]);
            for (Index face = 0; face < mesh.getFaceCount(); ++face) {
                if (mesh.isFaceReversed(face) &&
                    !reverseTriangle(part, triangles[mesh.getSourceFaceIndex(face)], splices))
                    ++invalidPaintCount;
            }
        }
        // XML without a declaration defaults to UTF-8.
        const std::string_view text = asStringView(part.getText());
        if (!source.sharesStorage(part.getText()) && text.starts_with("<?xml"))
            splices.push_back({0, text.find("?>") + 2, ""});
        plan.report.addEncodingChange(source, part.getText());
        contents[entry] = applySplices(text, std::move(splices));
    }
    if (invalidPaintCount > 0)
        plan.report.warnings.push_back(
            std::format("the paint of {} has an unknown encoding, so it is mirrored within each",
                        formatCount(invalidPaintCount, "reversed triangle")));
    plan.setContent(std::move(archive).replaceEntries(contents));
}

}  // namespace normalscope
