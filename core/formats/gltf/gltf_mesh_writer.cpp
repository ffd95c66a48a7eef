#include "core/formats/gltf/gltf_mesh_writer.h"

#include "core/formats/gltf/gltf_materials.h"
#include "core/formats/gltf/gltf_meshes.h"
#include "core/geometry/face_normals.h"
#include "core/geometry/triangulate.h"
#include "core/geometry/vertex_split.h"
#include "core/normals/recompute.h"

namespace normalscope {
namespace {

/// glTF requires unit-length normals, on either all or none of the vertices of a primitive.
Mesh sanitizeNormals(Mesh mesh, ExportReport& report, Task& task) {
    if (mesh.normals.empty()) return mesh;
    const IndexedAttribute<vec3> originalNormals = mesh.normals;
    constexpr float kUnitLengthTolerance = 0.005F;
    const auto isUnitLength = [&](Index i) {
        return std::abs(glm::length(originalNormals.values[i]) - 1) < kUnitLengthTolerance;
    };
    if (const std::size_t invalidCount =
            originalNormals.values.size() - countIndicesIf(originalNormals.values.size(), isUnitLength);
        invalidCount > 0) {
        const bool hasZeroNormals = !std::ranges::all_of(
            originalNormals.values, [](const vec3& normal) { return isValidDirection(normal); });
        report.changes.push_back(std::format("{} of mesh {} normalized to unit length{}, as glTF requires",
                                             formatCount(invalidCount, "normal"), quoteText(mesh.name),
                                             hasZeroNormals ? ", or recomputed if zero" : ""));
        mesh.normals.values = generateArray(originalNormals.values.size(), [&](Index i) {
            return isUnitLength(i) ? originalNormals.values[i]
                                   : normalizeOrDefault(originalNormals.values[i], kFallbackNormal);
        });
        mesh.normals.indices = generateArray(mesh.getCornerCount(), [&](Index c) {
            return isValidDirection(originalNormals.at(c)) ? originalNormals.indices[c] : kInvalidIndex;
        });
    }

    return fillMissingNormals(mesh, task);
}

/// Includes every UV set that a material texture references, even if `mesh` lacks it.
std::size_t countRequiredUvSets(const Scene& scene, const Mesh& mesh) {
    std::size_t uvSetCount = mesh.uvSets.size();
    for (const Submesh& submesh : mesh.submeshes) {
        const Material& material = scene.getMaterial(submesh.material);
        for (const auto member : Material::kTextureMembers) {
            const Texture& texture = material.*member;
            if (texture.hasImage()) uvSetCount = std::max<std::size_t>(uvSetCount, texture.uvSet + 1);
        }
    }
    return uvSetCount;
}

template <class Vector>
Buffer<Vector> zeroNonFiniteValues(const Buffer<Vector>& values, const char* name, const Mesh& mesh,
                                   ExportReport& report) {
    const auto isInvalid = [&](Index i) { return !std::isfinite(computeSquaredLength(values[i])); };
    if (countIndicesIf(values.size(), isInvalid) == 0) return values;
    report.changes.push_back(
        std::format("{} of mesh {}: values that are not finite set to zero, as glTF requires", name,
                    quoteText(mesh.name)));
    return generateArray(values.size(), [&](Index i) { return isInvalid(i) ? Vector(0) : values[i]; });
}

}  // namespace

Index writeGltfMesh(const Scene& scene, const Mesh& sourceMesh, GltfBuilder& builder,
                    std::size_t& duplicatedVertexCount, ExportReport& report, Task& task) {
    if (!sourceMesh.hasPrimitives()) return kInvalidIndex;
    const Mesh mesh = sanitizeNormals(sourceMesh, report, task);
    const VertexSplit split = splitVertices(mesh, getAllSplitKeys(mesh));
    duplicatedVertexCount += split.duplicatedVertices.size();
    const auto addAttribute = [&](Json& attributeMap, const std::string& name, const AccessorData& elements) {
        if (elements.elementCount > 0) {
            attributeMap[name] = builder.setAccessor(kInvalidIndex, elements,
                                                     GltfBuilder::BufferUsage::Vertices, name == "POSITION");
        }
    };

    Json attributes;
    addAttribute(attributes, "POSITION", AccessorData::fromBuffer(split.appendDuplicates(mesh.positions)));
    addAttribute(attributes, "NORMAL", AccessorData::fromBuffer(split.toPerVertexNormals(mesh.normals)));
    addAttribute(attributes, "TANGENT",
                 AccessorData::fromBuffer(split.toPerVertex(mesh.tangents, vec4(1, 0, 0, 1))));
    for (std::size_t setIndex = 0; setIndex < countRequiredUvSets(scene, mesh); ++setIndex) {
        const Buffer<vec2> uvs =
            setIndex < mesh.uvSets.size()
                ? zeroNonFiniteValues(split.toPerVertex(mesh.uvSets[setIndex]), "UVs", mesh, report)
                : makeFilledArray(split.size(), vec2(0));
        addAttribute(attributes, std::format("TEXCOORD_{}", setIndex), AccessorData::fromBuffer(flipV(uvs)));
    }
    const Buffer<vec4> colors =
        zeroNonFiniteValues(split.toPerVertex(mesh.colors, vec4(1)), "vertex colors", mesh, report);
    addAttribute(attributes, "COLOR_0",
                 AccessorData::fromBuffer(Buffer<vec4>(generateArray(colors.size(), [&](Index v) {
                     return vec4(toLinear(colors[v]), std::clamp(colors[v].a, 0.0F, 1.0F));
                 }))));
    for (std::size_t setIndex = 0; setIndex < mesh.jointInfluences.size(); ++setIndex) {
        addAttribute(attributes, std::format("JOINTS_{}", setIndex),
                     AccessorData::fromBuffer(split.appendDuplicates(mesh.jointInfluences[setIndex].joints),
                                              ComponentType::Uint16, 4));
        addAttribute(
            attributes, std::format("WEIGHTS_{}", setIndex),
            AccessorData::fromBuffer(split.appendDuplicates(mesh.jointInfluences[setIndex].weights)));
    }

    Json json{{"name", mesh.name}};
    Json targets;
    for (const MorphTarget& morphTarget : mesh.morphTargets) {
        Json target;
        addAttribute(target, "POSITION",
                     AccessorData::fromBuffer(morphTarget.positions.empty()
                                                  ? makeFilledArray(split.size(), vec3(0))
                                                  : split.appendDuplicates(morphTarget.positions)));
        addAttribute(target, "NORMAL",
                     AccessorData::fromBuffer(zeroNonFiniteValues(
                         split.toPerVertex(IndexedAttribute<vec3>{morphTarget.normals, mesh.normals.indices}),
                         "morph normals", mesh, report)));
        targets.push_back(target);
        json["extras"]["targetNames"].push_back(morphTarget.name);
    }

    const auto addPrimitive = [&](const Buffer<Index>& indices, PrimitiveMode mode, Index materialIndex) {
        if (indices.empty()) return;
        Json primitive{{"attributes", attributes},
                       {"indices", builder.setIndices(kInvalidIndex, indices,
                                                      GltfBuilder::BufferUsage::Indices, split.size())}};
        if (mode != PrimitiveMode::Triangles) primitive["mode"] = mode;
        if (materialIndex != kInvalidIndex) primitive["material"] = materialIndex;
        if (!targets.is_null()) primitive["targets"] = targets;
        appendArrayItem(json, "primitives", std::move(primitive));
    };
    const Buffer<Index> triangles = computeTriangleIndices(mesh, split.cornerVertices);
    for (std::size_t p = 0; p < mesh.submeshes.size(); ++p) {
        const std::size_t firstIndex = 3UZ * mesh.getFirstTriangle(mesh.submeshes[p].firstFace);
        while (p + 1 < mesh.submeshes.size() && mesh.submeshes[p + 1].material == mesh.submeshes[p].material)
            ++p;
        addPrimitive(
            triangles.getSlice(firstIndex, 3UZ * mesh.getFirstTriangle(mesh.getSubmeshEnd(p)) - firstIndex),
            PrimitiveMode::Triangles, mesh.submeshes[p].material);
    }
    addPrimitive(mesh.lines, PrimitiveMode::Lines, mesh.submeshes[0].material);
    addPrimitive(mesh.points, PrimitiveMode::Points, mesh.submeshes[0].material);
    return appendArrayItem(builder.getJson(), "meshes", std::move(json));
}

}  // namespace normalscope
