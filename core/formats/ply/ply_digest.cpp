#include "core/formats/ply/ply_layout.h"

namespace normalscope {

FeatureDigests PlyLayout::digestExtraFeatures(const Model& model) const {
    FeatureDigests digests;
    const Mesh& mesh = model.scene.meshes[0];
    for (const PlyElement& element : elements) {
        const bool isUnknownElement =
            std::ranges::contains(model.extraFeatures, "element " + quoteText(element.name));
        std::vector<std::string> features;
        for (const PlyProperty& property : element.properties) {
            const std::string feature =
                isUnknownElement ? "element " + quoteText(element.name) : describeProperty(element, property);
            features.push_back(std::ranges::contains(model.extraFeatures, feature) ? feature : "");
        }
        if (std::ranges::all_of(features, &std::string::empty)) continue;
        // Vertices are identified by position, because a hard edge duplicates them. Lists are unordered,
        // because they follow a reversed face.
        std::vector<Array<std::size_t>> hashes(features.size());
        PlyCursor cursor = makeCursor(element.blocks[0].offset);
        for (std::size_t record = 0; record < element.recordCount; ++record) {
            const std::size_t key =
                &element == findElement("vertex")
                    ? std::hash<std::string_view>()(asStringView(asBytes(mesh.positions.getSlice(record, 1))))
                    : record;
            for (std::size_t p = 0; p < features.size(); ++p) {
                const PlyProperty& property = element.properties[p];
                std::size_t sum = 0;
                for (Index count = property.lengthType ? cursor.readListLength(*property.lengthType) : 1;
                     count > 0; --count)
                    sum += std::hash<double>()(cursor.readValue(property.type));
                if (!features[p].empty()) hashes[p].push_back((2 * key + 1) * sum);
            }
            cursor.endRecord();
        }
        for (std::size_t p = 0; p < features.size(); ++p) {
            std::ranges::sort(hashes[p]);
            if (!features[p].empty())
                digests[features[p]] +=
                    std::accumulate(hashes[p].begin(), std::ranges::unique(hashes[p]).begin(), 0UZ);
        }
    }
    return digests;
}

}  // namespace normalscope
