#include "core/base/parallel.h"
#include "core/base/task.h"
#include "core/formats/common/export_plan.h"
#include "core/formats/fbx/fbx_layout.h"
#include "core/formats/fbx/fbx_materials.h"
#include "core/formats/fbx/fbx_mesh_patcher.h"

namespace normalscope {
namespace {

/// Returns the mesh to write for each geometry, or `kInvalidIndex` if none of its meshes is edited.
std::vector<Index> selectEditedMeshes(const FbxLayout& layout, const Scene& original, const Scene& edited,
                                      ExportReport& report) {
    std::vector<Index> meshes(layout.geometries.size(), kInvalidIndex);
    for (Index m = 0; m < edited.meshes.size(); ++m) {
        Index& selected = meshes[layout.meshGeometries[m]];
        if (selected == kInvalidIndex && isEdited(original.meshes[m], edited.meshes[m])) selected = m;
    }
    for (Index m = 0; m < edited.meshes.size(); ++m) {
        Index& selected = meshes[layout.meshGeometries[m]];
        if (selected == kInvalidIndex) continue;
        const Mesh& mesh = edited.meshes[m];
        const Mesh& written = edited.meshes[selected];
        if (mesh.getFaceCount() == 0) {
            report.lostFeatures.push_back(
                std::format("normals of {}, which has no polygons", quoteText(mesh.name)));
            report.losesEdits = true;
            selected = kInvalidIndex;
        } else if (m != selected && countIndicesIf(mesh.getCornerCount(), [&](Index c) {
                                        return mesh.cornerVertices[c] != written.cornerVertices[c] ||
                                               !isBitwiseEqual(mesh.normals.at(c), written.normals.at(c));
                                    }) > 0) {
            report.warnings.push_back(
                std::format("the instances of mesh {} share one geometry, so all take the edit of the first",
                            quoteText(mesh.name)));
            report.losesEdits |= isEdited(original.meshes[m], mesh);
        }
    }
    return meshes;
}

}  // namespace

void FbxLayout::patch(const Model& model, const Scene& edited, ExportPlan& plan, Task& task) const {
    FbxEditor editor(document);
    const std::vector<Index> meshes = selectEditedMeshes(*this, model.scene, edited, plan.report);
    std::atomic<std::size_t> smoothingCount = 0;
    forEachJob(geometries.size(), [&](std::size_t g) {
        task.throwIfCancelled();
        if (meshes[g] != kInvalidIndex)
            smoothingCount += patchFbxMesh(editor, geometries[g], model.scene.meshes[meshes[g]],
                                           edited.meshes[meshes[g]], task);
    });
    if (smoothingCount > 0)
        plan.report.changes.push_back(std::format("smoothing groups of {}: matched to the hard edges",
                                                  formatCount(smoothingCount, "mesh", "meshes")));

    std::vector<Material> writtenMaterials;
    for (const auto [object, original, material] :
         std::views::zip(materials, model.scene.materials, edited.materials))
        writtenMaterials.push_back(
            original == material ? original : patchFbxMaterial(editor, *object, original, material));
    plan.inventory.setMaterials(std::move(writtenMaterials));
    plan.inventory.counts[SceneInventory::Textures] = model.scene.images.size();
    textures.exportImages(editor, model, edited, plan);

    if (!editor.hasChanges()) return plan.setContent(model.bytes);
    plan.report.addEncodingChange(model.bytes, document.bytes);
    plan.setContent(editor.writeFile());
}

}  // namespace normalscope
