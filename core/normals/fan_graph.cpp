#include "core/normals/fan_graph.h"

#include "core/base/parallel.h"

namespace normalscope {

FanGraph::FanGraph(const Surface& surface, const Fans& fans) : topology_(*surface.topology) {
    if (fans.size() > topology_.getPointCount()) fanCorners_ = groupByKey(fans.cornerFans, fans.size());
    positions = generateArray(fans.size(), [&](Index fan) {
        return getCorners(fan).empty() ? vec3(0) : surface.mesh.getCornerPosition(getCorners(fan)[0]);
    });

    // In a closed one-ring, the outgoing edges reach every neighbor. Other fans also need the incoming edges.
    const auto isClosedRing = [&](Index fan) {
        return fan < topology_.getPointCount() && topology_.hasClosedRing(fan) && !fans.isSplit(fan);
    };
    neighbors_.offsets = generateArray(size() + 1, [&](Index fan) {
        return fan == size() ? 0 : static_cast<Index>(getCorners(fan).size()) * (isClosedRing(fan) ? 1 : 2);
    });
    neighbors_.items.resize(convertCountsToOffsets(neighbors_.offsets));
    forEachIndex(size(), [&](Index fan) {
        Index* out = neighbors_.items.data() + neighbors_.offsets[fan];
        const bool isClosed = isClosedRing(fan);
        for (const Index c : getCorners(getLookaheadFan(fan, 8))) __builtin_prefetch(&fans.cornerFans[c]);
        for (const Index c : getCorners(fan)) {
            const CornerAdjacency corner = topology_.getCornerAdjacency(c);
            const bool isValidFace = isClosed || !surface.faceNormals[corner.face].isDegenerate();
            *out++ = isValidFace ? fans.cornerFans[corner.next] : fan;
            if (!isClosed) *out++ = isValidFace ? fans.cornerFans[corner.previous] : fan;
        }
    });
}

}  // namespace normalscope
