#include "core/formats/gltf/gltf_aliasing.h"

#include <map>

namespace normalscope {
namespace {

/// The bytes of one accessor in its buffer view. They are doubles because unused accessors are not validated.
struct AccessorRange {
    Index accessor;
    double begin, end, elementSize, stride;

    /// Requires `other.begin >= begin`.
    [[nodiscard]] bool overlaps(const AccessorRange& other) const {
        const double phase = std::fmod(other.begin - begin, stride);
        return stride != other.stride || phase < elementSize || phase + other.elementSize > stride;
    }
};

AccessorRange getAccessorRange(const Json& accessor, Index index, const Json& view) {
    static const std::map<std::string, int> componentCounts{
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}};
    const auto entry = componentCounts.find(getString(accessor, "type"));
    const double componentType = getNumber(accessor, "componentType", 0);
    const double elementSize =
        (entry == componentCounts.end() ? 16 : entry->second) * (componentType <= 5121   ? 1
                                                                 : componentType <= 5123 ? 2
                                                                                         : 4);
    const double stride = std::max(getNumber(view, "byteStride", 0), elementSize);
    const double begin = getNumber(accessor, "byteOffset", 0);
    return {index, begin, begin + (getNumber(accessor, "count", 1) - 1) * stride + elementSize, elementSize,
            stride};
}

}  // namespace

std::vector<bool> findAliasedAccessors(const Json& root) {
    const Json& accessors = getArray(root, "accessors");
    const Json& views = getArray(root, "bufferViews");
    const auto isViewIndex = [&](const Json& value) {
        return value.is_number() && value >= 0 && value < views.size();
    };
    std::vector<std::size_t> referenceCounts(views.size(), 0);
    forEachMember(root, [&](const std::string& key, const Json& value) {
        if (key == "bufferView" && isViewIndex(value)) ++referenceCounts[value.get<Index>()];
        return true;
    });
    std::vector<std::vector<AccessorRange>> viewRanges(views.size());
    for (Index a = 0; a < accessors.size(); ++a) {
        if (const Json& view = getMember(accessors[a], "bufferView"); isViewIndex(view))
            viewRanges[view.get<Index>()].push_back(
                getAccessorRange(accessors[a], a, views[view.get<Index>()]));
    }
    std::vector<bool> isAliased(accessors.size(), false);
    for (std::size_t v = 0; v < views.size(); ++v) {
        std::ranges::sort(viewRanges[v], {}, &AccessorRange::begin);
        // A view that holds anything but accessors, or has more interleaved ones than fit a vertex, is not
        // analyzed.
        constexpr std::size_t kMaxInterleavedCount = 64;
        bool isViewAliased = referenceCounts[v] != viewRanges[v].size();
        std::vector<AccessorRange> openRanges;
        for (const AccessorRange& range : viewRanges[v]) {
            std::erase_if(openRanges, [&](const AccessorRange& open) { return open.end <= range.begin; });
            isViewAliased |= openRanges.size() > kMaxInterleavedCount;
            if (isViewAliased) break;
            for (const AccessorRange& open : openRanges) {
                if (open.overlaps(range)) isAliased[open.accessor] = isAliased[range.accessor] = true;
            }
            openRanges.push_back(range);
        }
        for (const AccessorRange& range : viewRanges[v])
            isAliased[range.accessor] = isAliased[range.accessor] || isViewAliased;
    }
    return isAliased;
}

}  // namespace normalscope
