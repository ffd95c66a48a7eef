#include "core/scene/reverse.h"

#include "core/base/parallel.h"

namespace normalscope {

Mesh reverseFaces(Mesh mesh, const FaceMask& faceMask) {
    if (std::ranges::none_of(faceMask, std::identity())) return mesh;
    const auto reverseCornerValues = [&]<class T>(const Buffer<T>& cornerValues,
                                                  Index fixedCount = 0) -> Buffer<T> {
        Array<T> result = copyToArray(cornerValues);
        forEachIndex(result.empty() ? 0 : mesh.getFaceCount(), [&](Index face) {
            if (faceMask[face] != 0) {
                std::reverse(result.data() + mesh.getFirstCorner(face),
                             result.data() + mesh.getFirstCorner(face + 1) - fixedCount);
            }
        });
        return result;
    };

    const Buffer<Index> reversedCornerVertices = reverseCornerValues(mesh.cornerVertices);
    mesh.forEachAttribute([&](auto& attribute) {
        if (!attribute.empty()) {
            attribute.indices = attribute.indices.sharesStorage(mesh.cornerVertices)
                                    ? reversedCornerVertices
                                    : reverseCornerValues(attribute.indices);
        }
    });
    mesh.cornerVertices = reversedCornerVertices;
    // The edge from the last corner to the first is the same edge after reversal.
    mesh.smoothingMasks = reverseCornerValues(mesh.smoothingMasks, 1);
    mesh.edgeOverrides = reverseCornerValues(mesh.edgeOverrides, 1);
    mesh.lockedNormals = reverseCornerValues(mesh.lockedNormals);
    mesh.reversedFaces = generateArray(mesh.getFaceCount(), [&](Index face) {
        return static_cast<std::uint8_t>(mesh.isFaceReversed(face) != (faceMask[face] != 0));
    });
    return mesh;
}

}  // namespace normalscope
