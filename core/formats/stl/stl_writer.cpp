#include "core/formats/stl/stl_writer.h"

#include "core/base/text.h"
#include "core/formats/common/output.h"
#include "core/geometry/face_normals.h"
#include "core/geometry/measure.h"
#include "core/geometry/triangulate.h"

namespace normalscope {
namespace {

void writeFacets(const ByteSink& sink, Mesh mesh, bool useAscii) {
    mesh.cornerVertices = computeTriangleIndices(mesh, mesh.cornerVertices);
    mesh.faceOffsets = {};
    writeRecords(sink, mesh.getFaceCount(), [&](Index face, OutputBuffer& out) {
        const vec3 normal = computeFaceNormal(mesh, face).unitNormal;
        useAscii ? out << "facet normal " << normal << "\n  outer loop\n" : out.appendRaw(normal);
        for (Index c = 3 * face; c < 3 * face + 3; ++c) {
            if (useAscii) writePosition(out << "    vertex ", mesh, mesh.cornerVertices[c]);
            useAscii ? out << '\n' : out.appendRaw(vec3(mesh.origin + dvec3(mesh.getCornerPosition(c))));
        }
        useAscii ? out << "  endloop\nendfacet\n" : out.appendRaw(std::uint16_t{0});
    });
}

}  // namespace

SceneInventory writeStl(const Scene& scene, ExportPlan& plan, Task& /*task*/) {
    std::size_t triangleCount = 0;
    for (const Mesh& mesh : scene.meshes) triangleCount += mesh.getTriangleCount();
    if (triangleCount == 0)
        throwError(ErrorCode::Unsupported, "STL stores only triangles, and the model has none");
    const bool isFarFromOrigin = std::ranges::any_of(scene.meshes, needsDoublePrecision);
    if (isFarFromOrigin) {
        plan.report.changes.emplace_back(
            "written as ASCII, because binary STL's 32-bit floats lack precision this far from the origin");
    }

    plan.setContent([meshes = scene.meshes, triangleCount,
                     useAscii = plan.getOptions().useAscii || isFarFromOrigin](const ByteSink& sink) {
        OutputBuffer header;
        useAscii ? header << "solid model\n"
                 : (header << std::format("{:<80}", "Binary STL"))
                       .appendRaw(static_cast<std::uint32_t>(triangleCount));
        sink(header.getText());
        for (const Mesh& mesh : meshes) writeFacets(sink, mesh, useAscii);
        if (useAscii) sink("endsolid model\n");
    });
    SceneInventory inventory;
    inventory.counts[SceneInventory::Faces] = triangleCount;
    inventory.counts[SceneInventory::Meshes] = 1;
    return inventory;
}

}  // namespace normalscope
