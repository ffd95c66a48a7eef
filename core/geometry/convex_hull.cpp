#include "core/geometry/convex_hull.h"

#include "core/base/parallel.h"
#include "core/base/text.h"

#include <libqhull_r/libqhull_r.h>

namespace normalscope {

Mesh computeConvexHull(std::span<const dvec3> positions) {
    if (positions.size() < 4)
        throwError(ErrorCode::InvalidArgument, "a convex hull needs at least 4 vertices, got {}",
                   positions.size());
    Mesh hull;
    hull.origin = positions[0];
    Array<dvec3> coordinates =
        generateArray(positions.size(), [&](Index i) { return positions[i] - hull.origin; });
    hull.positions = generateArray(coordinates.size(), [&](Index i) { return vec3(coordinates[i]); });

    const std::unique_ptr<qhT, void (*)(qhT*)> state(new qhT, [](qhT* qh) {
        int blockCount = 0;
        int byteCount = 0;
        qh_freeqhull(qh, 0);
        qh_memfreeshort(qh, &blockCount, &byteCount);
        delete qh;
    });
    qh_zero(state.get(), stderr);
    // QJ perturbs the input, which gives only triangles, also for coplanar positions. Pp mutes warnings.
    std::string command = "qhull QJ Pp";
    if (const int status = qh_new_qhull(state.get(), 3, static_cast<int>(coordinates.size()),
                                        &coordinates[0].x, 0, command.data(), nullptr, stderr);
        status != 0)
        throwError("cannot compute the convex hull: Qhull status {}", status);
    Array<Index> corners;
    for (const facetT* facet = state->facet_list; facet->next != nullptr; facet = facet->next) {
        const std::span<const setelemT> vertices(&facet->vertices->e[0], 3);
        for (const int i : facet->toporient != 0 ? std::array{1, 0, 2} : std::array{0, 1, 2})
            corners.push_back(
                static_cast<Index>(qh_pointid(state.get(), static_cast<vertexT*>(vertices[i].p)->point)));
    }
    hull.cornerVertices = std::move(corners);
    return hull;
}

}  // namespace normalscope
