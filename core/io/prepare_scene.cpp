#include "core/io/prepare_scene.h"

#include "core/base/text.h"
#include "core/edit/bake_texture_mappings.h"
#include "core/normals/recompute.h"
#include "core/scene/units.h"

namespace normalscope {
namespace {

void addDisplayedNormals(Scene& scene, ExportReport& report, Task& task) {
    MeshSelection selection;
    for (const Mesh& mesh : scene.meshes)
        selection.push_back(mesh.normals.empty() && !mesh.isFlatByDefault && mesh.getFaceCount() > 0);
    const auto meshCount = static_cast<std::size_t>(std::ranges::count(selection, true));
    if (meshCount == 0) return;
    scene = recomputeNormals(scene, {.meshes = selection, .seamScope = SeamScope::None}, task);
    report.changes.push_back(
        std::format("normals of {}: added as displayed", formatCount(meshCount, "mesh", "meshes")));
}

void bakePose(Scene& scene, const SceneInventory& inventory, ExportPlan& plan) {
    if (inventory.counts[SceneInventory::Hierarchy] > 0)
        plan.report.changes.emplace_back("transforms applied to positions, normals and winding");
    const AnimationTime& time = plan.getOptions().animationTime;
    if (time.clip != kInvalidIndex)
        plan.report.changes.push_back(
            std::format("posed at frame {:.0f} of {}", time.frame, quoteText(scene.clips[time.clip].name)));
    scene = bakeScene(scene, time);
}

void reportCoordinateSystem(const Scene& scene, const FormatDescriptor& format, ExportReport& report) {
    const std::string description = describeCoordinateSystem(scene);
    if (!description.empty() && !format.capabilities.units) {
        report.preservedFeatures.push_back(
            std::format("coordinates ({}; not declared in {})", description, format.name));
    } else if (!scene.declaresUpAxis && format.upAxis && scene.upAxis != format.upAxis) {
        report.preservedFeatures.push_back(
            std::format("coordinate axes ({} viewers assume {} up; --up declares the model's)", format.name,
                        getEnumName(*format.upAxis)));
    }
}

}  // namespace

Scene prepareScene(Scene scene, ExportPlan& plan, Task& task) {
    using enum SceneInventory::Item;
    const FormatCapabilities& capabilities = plan.getFormat().capabilities;
    const SceneInventory inventory = computeInventory(scene);
    // Other formats leave a mesh without normals to the viewer.
    const auto isImplicitlyFlat = [](const Mesh& mesh) {
        return mesh.isFlatByDefault && mesh.normals.empty() && mesh.getFaceCount() > 0;
    };
    if (capabilities.vertexAttributes && std::ranges::any_of(scene.meshes, isImplicitlyFlat)) {
        for (std::size_t m = 0; m < scene.meshes.size(); ++m) {
            if (isImplicitlyFlat(scene.meshes[m]))
                scene.meshes.set(m, fillMissingNormals(scene.meshes[m], task));
        }
        plan.report.changes.emplace_back("flat normals added, which the source implies");
    }
    if (!capabilities.vertexAttributes && inventory.counts[Normals] == 0 &&
        !std::ranges::all_of(scene.meshes, &Mesh::isFlatByDefault))
        plan.report.changes.emplace_back("normals: one for each facet, instead of those displayed");
    // Without normals, the hard edges of smoothing groups would be lost.
    if (capabilities.requiresNormals ||
        (capabilities.vertexAttributes && inventory.counts[SmoothingGroups] > 0))
        addDisplayedNormals(scene, plan.report, task);
    const bool isStatic =
        inventory.counts[Clips] + inventory.counts[Skins] + inventory.counts[MorphTargets] == 0;
    if (!capabilities.hierarchy || (!capabilities.animation && !isStatic)) bakePose(scene, inventory, plan);
    if (capabilities.materials && !capabilities.textureTransforms &&
        bakeTextureMappings(scene, capabilities.multipleUvSets))
        plan.report.changes.emplace_back("UVs: taken from each texture's UV set, with its transform applied");
    reportCoordinateSystem(scene, plan.getFormat(), plan.report);
    return scene;
}

}  // namespace normalscope
