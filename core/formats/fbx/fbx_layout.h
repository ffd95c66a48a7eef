#pragma once

#include "core/formats/common/source_model.h"
#include "core/formats/fbx/fbx_deformers.h"
#include "core/formats/fbx/fbx_textures.h"

namespace normalscope {

/// The objects of an FBX file that the meshes and materials of its scene come from.
struct FbxLayout final : Model::Patcher {
    struct Geometry {
        const FbxObject* object;
        FbxDeformers deformers{};
        std::vector<const FbxRecord*> uvLayers{};  ///< By UV set
    };

    FbxLayout(Model& model, Task& task)
        : document(model.bytes, task), graph(document), textures(graph, model) {}

    FbxDocument document;
    FbxGraph graph;
    FbxTextures textures;
    std::vector<Geometry> geometries;
    /// By mesh. Instances with different materials are separate meshes of one geometry.
    std::vector<Index> meshGeometries;
    std::vector<const FbxObject*> materials;

    [[nodiscard]] FeatureDigests digestExtraFeatures(const Model& model) const override;
    void patch(const Model& model, const Scene& edited, ExportPlan& plan, Task& task) const override;
};

}  // namespace normalscope
