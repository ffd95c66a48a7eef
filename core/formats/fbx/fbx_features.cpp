#include "core/formats/fbx/fbx_features.h"

#include "core/formats/fbx/fbx_layout.h"

namespace normalscope {
namespace {

/// Looks up an object's subtype or kind, or a layer's record name.
std::string_view findFeatureName(std::string_view key) {
    static const std::unordered_map<std::string_view, std::string_view> names{
        {"Camera", "cameras"},
        {"Light", "lights"},
        {"Constraint", "constraints"},
        {"Character", "character definitions"},
        {"Nurb", "NURBS"},
        {"Nurbs", "NURBS"},
        {"NurbsCurve", "NURBS"},
        {"NurbsSurface", "NURBS"},
        {"TrimNurbsSurface", "NURBS"},
        {"Line", "curves"},
        {"LodGroup", "level-of-detail groups"},
        {"Cache", "geometry caches"},
        {"Audio", "audio"},
        {"LayeredTexture", "texture layers"},
        {"Implementation", "shader graphs"},
        {"SelectionSet", "selection sets"},
        {"DisplayLayer", "display layers"},
        {"PreviewDivisionLevels", "subdivision settings"},
        {"LayerElementEdgeCrease", "creases"},
        {"LayerElementVertexCrease", "creases"},
        {"LayerElementHole", "hidden polygons"},
        {"LayerElementPolygonGroup", "polygon groups"},
        {"LayerElementUserData", "user data layers"}};
    const auto entry = names.find(key);
    return entry == names.end() ? "" : entry->second;
}

}  // namespace

void forEachFbxExtraFeature(const FbxGraph& graph,
                            const std::function<void(std::string_view, const FbxRecord&)>& visit) {
    const auto visitNamed = [&](std::string_view key, const FbxRecord& record) {
        if (const std::string_view name = findFeatureName(key); !name.empty()) visit(name, record);
    };
    for (const FbxObject& object : graph.objects) {
        const FbxRecord& record = *object.record;
        if (object.kind.starts_with("Animation")) continue;
        visitNamed(findFeatureName(object.subtype).empty() ? object.kind : object.subtype,
                   object.properties.getList());
        if (object.kind == "Geometry") {
            if (object.findSources("Deformer", "Skin").size() > 1)
                visit("additional skins of a mesh", record["GeometryVersion"]);
            for (const FbxRecord& child : record) {
                visitNamed(child.name, child);
                if (child.name == "LayerElementColor" && &child != &record[child.name])
                    visit("additional color sets", child["Name"]);
                if (child.name == "LayerElementTangent" && &child != &record[child.name])
                    visit("additional tangent sets", child["Name"]);
            }
        }
        if (object.subtype == "Skin" &&
            (record["SkinningType"].label == "DualQuaternion" || record["SkinningType"].label == "Blend"))
            visit("dual-quaternion skinning", record["SkinningType"]);
        if (object.kind != "Model") continue;
        if (object.properties.getNumber("Visibility", 1) == 0)
            visit("visibility of hidden nodes", object.properties.getList().findByLabel("Visibility"));
        for (const FbxRecord& property : object.properties.getList()) {
            if (property.getValue(FbxProperties::getValueIndex(property) - 1).text.contains('U'))
                visit("user properties", property);
        }
    }
    for (const FbxRecord& take : graph.document.getRoot()["Takes"]) {
        if (take["Model"]) visit("animation takes of FBX 6", take);
    }
}

FeatureDigests FbxLayout::digestExtraFeatures(const Model& /*model*/) const {
    FeatureDigests digests;
    forEachFbxExtraFeature(graph, [&](std::string_view feature, const FbxRecord& record) {
        for (const FbxRecord& descendant : std::span(&record, record.subtreeSize))
            digests[std::string(feature)] += std::hash<std::string_view>()(descendant.values);
    });
    return digests;
}

}  // namespace normalscope
