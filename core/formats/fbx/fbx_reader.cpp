#include "core/formats/fbx/fbx_reader.h"

#include "core/base/parallel.h"
#include "core/base/task.h"
#include "core/formats/fbx/fbx_features.h"
#include "core/formats/fbx/fbx_layout.h"
#include "core/formats/fbx/fbx_materials.h"
#include "core/formats/fbx/fbx_meshes.h"
#include "core/formats/fbx/fbx_nodes.h"

namespace normalscope {
namespace {

/// Sets the unit and the up axis. Returns a new root node if the axis is one that `Scene` cannot declare.
Index readCoordinateSystem(const FbxProperties& settings, Scene& scene) {
    // Exporters compute the factor in single precision.
    const double centimetersPerUnit = settings.getNumber("UnitScaleFactor", 1);
    if (centimetersPerUnit > 1e-30 && centimetersPerUnit < 1e30)
        scene.metersPerUnit = std::stod(std::format("{:.7g}", centimetersPerUnit / 100));
    dvec3 up(0);
    up[static_cast<int>(std::clamp(settings.getNumber("UpAxis", 1), 0.0, 2.0))] =
        settings.getNumber("UpAxisSign", 1) < 0 ? -1 : 1;
    scene.declaresUpAxis = true;
    scene.upAxis = up.z > 0 ? UpAxis::Z : UpAxis::Y;
    if (up.y > 0 || up.z > 0) return kInvalidIndex;
    scene.nodes.append({.name = "Up axis", .rotation = glm::dquat(up, dvec3(0, 1, 0))});
    return 0;
}

class FbxSceneReader {
public:
    FbxSceneReader(Model& model, FbxLayout& layout, Task& task)
        : model_(model), scene_(model.scene), layout_(layout), task_(task) {}

    void read() {
        for (const FbxObject& object : layout_.graph.findObjects("Material")) {
            materialIndices_[&object] = static_cast<Index>(scene_.materials.size());
            layout_.materials.push_back(&object);
            scene_.materials.push_back(readFbxMaterial(object));
        }
        hasTextures_.resize(scene_.materials.size());
        for (const FbxObject& object : layout_.graph.findObjects("Geometry")) {
            if (object.subtype != "Mesh") continue;
            layout_.geometries.emplace_back(&object);
            for (const FbxRecord& layer : *object.record) {
                const std::string_view mapping = layer["MappingInformationType"].label;
                if (!mapping.empty() && mapping != "NoMappingInformation" &&
                    readFbxMapping(layer) == FbxMapping::None)
                    model_.addWarning(std::format("layer {} has the unknown mapping {} and is ignored",
                                                  quoteText(layer.name), quoteText(mapping)));
            }
        }

        const Index rootNode = readCoordinateSystem(layout_.graph.settings, scene_);
        std::vector<FbxMesh> meshes(layout_.geometries.size());
        std::optional<FbxNodeBuilder> nodes;
        forEachJob(meshes.size() + 1, [&](std::size_t g) {
            task_.throwIfCancelled();
            if (g == meshes.size()) return void(nodes.emplace(layout_.graph, scene_, rootNode, task_));
            FbxLayout::Geometry& geometry = layout_.geometries[g];
            meshes[g] = readFbxMesh(layout_.graph, *geometry.object);
            geometry.uvLayers = meshes[g].uvLayers;
            geometry.deformers = readFbxDeformers(layout_.graph, *geometry.object, meshes[g].mesh);
        });
        for (Index g = 0; g < meshes.size(); ++g) {
            if (meshes[g].mesh.hasPrimitives()) addInstances(g, meshes[g], *nodes);
        }
        nodes->addClips();
    }

private:
    void addInstances(Index geometryIndex, const FbxMesh& source, FbxNodeBuilder& nodes) {
        const FbxLayout::Geometry& geometry = layout_.geometries[geometryIndex];
        const std::vector<const FbxObject*> models =
            FbxObject::filterLinks(geometry.object->targets, "Model");
        if (models.empty()) addMesh(geometryIndex, source, *geometry.object, {});
        std::map<std::vector<const FbxObject*>, Index> meshesByMaterials;
        for (const FbxObject* model : models) {
            const auto [entry, isNew] = meshesByMaterials.try_emplace(
                model->findSources("Material"), static_cast<Index>(scene_.meshes.size()));
            if (isNew) addMesh(geometryIndex, source, *model, entry->first);
            nodes.addMeshInstance(*model, entry->second, geometry.deformers);
        }
    }

    void addMesh(Index geometryIndex, const FbxMesh& source, const FbxObject& model,
                 std::span<const FbxObject* const> materials) {
        layout_.graph.checkExpansionLimit(*model.record,
                                          source.mesh.submeshes.size() * sizeof(Submesh) +
                                              source.mesh.morphTargets.size() * sizeof(MorphTarget));
        layout_.meshGeometries.push_back(geometryIndex);
        Mesh& mesh = scene_.meshes.append(source.mesh);
        // 3ds Max and Maya leave geometries unnamed, or name them all alike.
        if (mesh.name.empty() || mesh.name == "Scene") mesh.name = model.name;

        const FbxLayerTextures layerTextures(model);
        for (Submesh& submesh : mesh.submeshes) {
            // A slot past the last material wraps around, as in 3ds Max.
            const Index slot = materials.empty() || submesh.material == kInvalidIndex
                                   ? 0
                                   : submesh.material % materials.size();
            submesh.material = materials.empty() ? kInvalidIndex : materialIndices_.at(materials[slot]);
            if (!materials.empty() && !hasTextures_[submesh.material])
                assignTextures(submesh.material,
                               layerTextures.findTextures(mesh.getSourceFaceIndex(submesh.firstFace)),
                               source);
        }
    }

    /// The first mesh to use a material resolves the names of its UV sets.
    void assignTextures(Index materialIndex, std::vector<FbxConnection> links, const FbxMesh& source) {
        hasTextures_[materialIndex] = true;

        links.append_range(layout_.materials[materialIndex]->sources);
        // Opacity can only come from the diffuse texture's alpha, so that texture goes first.
        std::ranges::stable_partition(
            links, [](const FbxConnection& link) { return !link.property.starts_with("Transparen"); });
        for (const auto& [object, property] : links) {
            if (object->kind.ends_with("Texture") &&
                !layout_.textures.assignTexture(scene_.materials[materialIndex], property, *object,
                                                source.uvLayers))
                model_.addExtraFeature(std::format("texture slot {}", quoteText(property)));
        }
    }

    Model& model_;
    Scene& scene_;
    FbxLayout& layout_;
    Task& task_;
    std::unordered_map<const FbxObject*, Index> materialIndices_;
    std::vector<bool> hasTextures_;
};

}  // namespace

void readFbx(Model& model, Task& task) {
    const auto layout = std::make_shared<FbxLayout>(model, task);
    FbxSceneReader(model, *layout, task).read();
    forEachFbxExtraFeature(layout->graph, [&](std::string_view feature, const FbxRecord&) {
        model.addExtraFeature(std::string(feature));
    });
    model.patcher = layout;
}

}  // namespace normalscope
