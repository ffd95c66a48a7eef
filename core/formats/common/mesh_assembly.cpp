#include "core/formats/common/mesh_assembly.h"

#include "core/base/parallel.h"

#include <ranges>
#include <set>

namespace normalscope {

void setPositions(Mesh& mesh, std::span<const dvec3> positions) {
    constexpr double kMaxDistanceToSizeRatio = 32;
    const auto bounds =
        reduceParallel<Bounds>(positions.size(), [&](Bounds& box, Index v) { box.addPoint(positions[v]); });
    const double diagonalLength = bounds.getDiagonalLength();
    mesh.origin = dvec3(0);
    if (std::isnormal(diagonalLength) &&
        glm::length(bounds.getCenter()) > kMaxDistanceToSizeRatio * diagonalLength) {
        // The origin is a multiple of a power of two, so adding it back is exact.
        const double gridStep = std::ldexp(1.0, std::ilogb(diagonalLength));
        mesh.origin = glm::round(bounds.getCenter() / gridStep) * gridStep;
    }
    mesh.positions =
        generateArray(positions.size(), [&](Index v) { return vec3(positions[v] - mesh.origin); });
}

void setFaceOffsets(Mesh& mesh, Array<Index> offsets) {
    const bool hasOnlyTriangles = offsets.empty() || offsets.back() == 3 * (offsets.size() - 1);
    mesh.faceOffsets = hasOnlyTriangles ? Buffer<Index>() : std::move(offsets);
}

void groupFacesByMaterial(Mesh& mesh, std::span<const Index> faceMaterials) {
    Array<Index> faces =
        findIndicesIf(faceMaterials.size(), [&](Index face) { return mesh.getFaceSize(face) >= 3; });
    const auto findSubmeshes = [&] {
        std::vector<Submesh> submeshes;
        for (Index i = 0; i < faces.size(); ++i) {
            if (i == 0 || faceMaterials[faces[i]] != submeshes.back().material)
                submeshes.push_back({i, faceMaterials[faces[i]]});
        }
        return submeshes.empty() ? std::vector<Submesh>(1) : submeshes;
    };
    mesh.submeshes = findSubmeshes();
    const bool isInterleaved =
        std::set(std::from_range, mesh.submeshes | std::views::transform(&Submesh::material)).size() <
        mesh.submeshes.size();
    if (!isInterleaved && faces.size() == faceMaterials.size()) {
        if (mesh.getCornerCount() == 3 * faces.size()) mesh.faceOffsets = {};
        return;
    }

    if (isInterleaved) {
        // Sorting runs of faces is cheaper than sorting faces.
        Array<Index> runs = makeIota(mesh.submeshes.size());
        std::ranges::stable_sort(runs, {}, [&](Index run) { return mesh.submeshes[run].material; });
        Array<Index> sortedFaces;
        sortedFaces.reserve(faces.size());
        for (const Index run : runs)
            sortedFaces.insert(
                sortedFaces.end(), faces.begin() + mesh.submeshes[run].firstFace,
                run + 1 < runs.size() ? faces.begin() + mesh.submeshes[run + 1].firstFace : faces.end());
        faces = std::move(sortedFaces);
    }
    mesh.submeshes = findSubmeshes();
    Array<Index> offsets = generateArray(
        faces.size() + 1, [&](Index i) { return i < faces.size() ? mesh.getFaceSize(faces[i]) : 0; });
    Array<Index> corners(convertCountsToOffsets(offsets));
    forEachIndex(faces.size(), [&](Index i) {
        std::iota(corners.data() + offsets[i], corners.data() + offsets[i + 1],
                  mesh.getFirstCorner(faces[i]));
    });
    const Buffer<Index> storedVertices =
        std::exchange(mesh.cornerVertices, gatherValues(mesh.cornerVertices, corners));
    mesh.forEachAttribute([&](auto& attribute) {
        if (!attribute.empty())
            attribute.indices = attribute.indices.sharesStorage(storedVertices)
                                    ? mesh.cornerVertices
                                    : gatherValues(attribute.indices, corners);
        if (corners.empty()) attribute = {};
    });
    if (!mesh.smoothingMasks.empty()) mesh.smoothingMasks = gatherValues(mesh.smoothingMasks, corners);
    setFaceOffsets(mesh, std::move(offsets));
    mesh.sourceFaceIndices = std::move(faces);
}

void addPointsIfNoPrimitives(Mesh& mesh) {
    if (mesh.getCornerCount() == 0 && mesh.lines.empty() && mesh.points.empty()) {
        mesh.points = makeIota(mesh.getVertexCount());
    }
}

Buffer<vec4> normalizeColorRange(Array<vec4> colors) {
    constexpr float kMaxUnitRangeValue = 1.5F;
    if (std::ranges::any_of(colors,
                            [](const vec4& c) { return std::max({c.r, c.g, c.b}) > kMaxUnitRangeValue; })) {
        for (vec4& c : colors) c = vec4(vec3(c) / 255.0F, c.a > 1 ? c.a / 255 : c.a);
    }
    return colors;
}

}  // namespace normalscope
