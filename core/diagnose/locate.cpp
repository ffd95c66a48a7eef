#include "core/diagnose/locate.h"

#include "core/geometry/face_normals.h"
#include "core/geometry/measure.h"

namespace normalscope {

FindingLocation locateFinding(const Scene& scene, const MeshInstance& instance, const Finding& finding) {
    constexpr std::size_t kMaxMeasuredElementCount = 20'000;
    constexpr std::size_t kMaxSampleCount = 8;
    Mesh mesh = scene.meshes[finding.mesh];
    mesh.positions = deformPositions(mesh, instance);
    const Bounds meshBounds = computeBounds(mesh.positions);
    const bool isWholeMesh = finding.elements.empty();
    const std::size_t elementCount = isWholeMesh ? mesh.getFaceCount() : finding.elements.size();
    if (elementCount == 0) return {meshBounds.getTransformed(instance.matrix)};
    const dmat3 outwardMatrix =
        computeNormalMatrix(instance.matrix) * (isWindingKind(finding.kind) ? -1.0 : 1.0);

    Bounds elementBounds;
    std::vector<FindingSample> samples;
    dvec3 directionSum(0);
    for (std::size_t i = 0; i < elementCount; i += elementCount / kMaxMeasuredElementCount + 1) {
        if (!isWholeMesh && finding.elementKind == ElementKind::Vertex) {
            const vec3& position = mesh.positions[finding.elements[i]];
            elementBounds.addPoint(position);
            samples.push_back({transformPoint(instance.matrix, position), dvec3(0), kInvalidIndex});
            continue;
        }
        const Index face = isWholeMesh ? static_cast<Index>(i)
                           : finding.elementKind == ElementKind::Face
                               ? finding.elements[i]
                               : mesh.findCornerFace(finding.elements[i]);
        for (Index c = mesh.getFirstCorner(face); c < mesh.getFirstCorner(face + 1); ++c) {
            elementBounds.addPoint(mesh.getCornerPosition(c));
        }
        const dvec3 direction = outwardMatrix * dvec3(computeFaceNormal(mesh, face).unitNormal);
        const double length = glm::length(direction);
        samples.push_back({transformPoint(instance.matrix, computeFaceCenter(mesh, face)),
                           length > 0 ? direction / length : dvec3(0), face});
        directionSum += samples.back().outwardDirection;
    }
    // The margin includes a few adjacent faces, but the result never greatly exceeds the mesh bounds.
    const double margin =
        std::min(std::max(elementBounds.getDiagonalLength(), meshBounds.getDiagonalLength() / 200),
                 (meshBounds.getDiagonalLength() - elementBounds.getDiagonalLength()) / 10);
    FindingLocation location{
        Bounds{elementBounds.min - margin, elementBounds.max + margin}.getTransformed(instance.matrix)};
    if (4 * glm::length(directionSum) > static_cast<double>(samples.size()))
        location.outwardDirection = directionSum;
    const std::size_t sampleCount = std::min(samples.size(), kMaxSampleCount);
    for (std::size_t i = 0; i < sampleCount; ++i)
        location.samples.push_back(samples[(2 * i + 1) * samples.size() / (2 * sampleCount)]);
    return location;
}

}  // namespace normalscope
