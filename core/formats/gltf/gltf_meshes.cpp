#include "core/formats/gltf/gltf_meshes.h"

#include "core/base/limits.h"
#include "core/formats/gltf/gltf_materials.h"

namespace normalscope {
namespace {

template <class T>
Buffer<T> concatenateBuffers(const std::vector<Buffer<T>>& buffers) {
    if (buffers.size() == 1) return buffers[0];
    std::vector<std::size_t> offsets(buffers.size());
    std::ranges::transform(buffers, offsets.begin(), &Buffer<T>::size);
    Array<T> combined(convertCountsToOffsets(offsets));
    forEachJob(buffers.size(),
               [&](std::size_t i) { std::ranges::copy(buffers[i], combined.data() + offsets[i]); });
    return combined;
}

/// Converts strips, loops and fans to line or triangle lists, and drops incomplete trailing primitives.
Buffer<Index> convertToListTopology(const Buffer<Index>& indices, PrimitiveMode mode) {
    using enum PrimitiveMode;
    if (mode == Points) return indices;
    if (mode == Lines) return indices.getSlice(0, indices.size() / 2 * 2);
    if (mode == Triangles) return indices.getSlice(0, indices.size() / 3 * 3);
    Array<Index> listIndices;
    for (std::size_t i = 1; mode < Triangles && i < indices.size() + (mode == LineLoop ? 1 : 0); ++i) {
        listIndices.insert(listIndices.end(), {indices[i - 1], indices[i % indices.size()]});
    }
    for (std::size_t i = 2; mode > Triangles && i < indices.size(); ++i) {
        const std::array triangle =
            mode == TriangleFan ? std::array{indices[i - 1], indices[i], indices[0]}
                                : std::array{indices[i - 2], indices[i - 1 + i % 2], indices[i - i % 2]};
        // Degenerate triangles only join two strips.
        if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[0] != triangle[2])
            listIndices.append_range(triangle);
    }
    return listIndices;
}

class MeshReader {
public:
    MeshReader(const Json& root, const Json& json, AccessorReader& accessors, GltfMeshLayout& layout)
        : root_(root),
          json_(json),
          primitives_(getArray(json, "primitives")),
          accessors_(accessors),
          vertexSets_(layout.vertexSets) {}

    Mesh readMesh() {
        mesh_.name = getString(json_, "name");
        mesh_.isFlatByDefault = true;
        readTopology();
        if (vertexSets_.empty()) return mesh_;
        mesh_.positions = readVertexValues<vec3>("POSITION");
        mesh_.normals = readIndexedAttribute<vec3>("NORMAL");
        mesh_.tangents = readIndexedAttribute<vec4>("TANGENT");
        mesh_.colors = readIndexedAttribute<vec4>("COLOR_0");
        mesh_.colors.values = generateArray(mesh_.colors.values.size(), [&](Index v) {
            return vec4(toSrgb(mesh_.colors.values[v]), mesh_.colors.values[v].a);
        });
        for (IndexedAttribute<vec2> uvs;
             !(uvs = readIndexedAttribute<vec2>(std::format("TEXCOORD_{}", mesh_.uvSets.size()))).empty();) {
            mesh_.uvSets.push_back({flipV(uvs.values), uvs.indices});
        }
        readInfluences();
        readMorphTargets();
        return std::move(mesh_);
    }

private:
    using VertexSet = GltfMeshLayout::VertexSet;

    [[nodiscard]] const Json& getFirstPrimitive(const VertexSet& vertexSet) const {
        return primitives_[vertexSet.primitives[0].primitiveIndex];
    }

    VertexSet& findOrAddVertexSet(const Json& primitive,
                                  std::map<std::string, std::size_t>& vertexSetIndices) {
        const std::string key = primitives_.size() == 1 ? ""
                                                        : getMember(primitive, "attributes").dump() +
                                                              getMember(primitive, "targets").dump();
        const auto [entry, isNew] = vertexSetIndices.try_emplace(key, vertexSets_.size());
        if (isNew) {
            const Index firstVertex =
                vertexSets_.empty() ? 0 : vertexSets_.back().firstVertex + vertexSets_.back().vertexCount;
            const std::size_t vertexCount =
                accessors_.readAccessor(primitive["attributes"]["POSITION"]).elementCount;
            limits::checkLimit(firstVertex + vertexCount, limits::kMaxElementCount, "vertex", "vertices");
            vertexSets_.push_back({firstVertex, static_cast<Index>(vertexCount), {}});
        }
        return vertexSets_[entry->second];
    }

    void readTopology() {
        std::array<std::vector<Buffer<Index>>, 3> indexBuffersByTopology;  // Point, line and triangle indices
        std::map<std::string, std::size_t> vertexSetIndices;
        std::vector<Submesh> submeshes;
        std::size_t cornerCount = 0;
        for (Index p = 0; p < primitives_.size(); ++p) {
            const Json& primitive = primitives_[p];
            if (!getMember(primitive, "attributes").contains("POSITION")) continue;
            accessors_.decodeDraco(primitive);
            VertexSet& vertexSet = findOrAddVertexSet(primitive, vertexSetIndices);
            const PrimitiveMode mode = getPrimitiveMode(primitive);
            Buffer<Index> vertexIndices = primitive.contains("indices")
                                              ? accessors_.readAccessor(primitive["indices"]).toIndices()
                                              : makeIota(vertexSet.vertexCount);
            accessors_.consumeBudget(vertexIndices.size());
            if (countIndicesIf(vertexIndices.size(),
                               [&](Index i) { return vertexIndices[i] >= vertexSet.vertexCount; }) > 0) {
                throwError("primitive {}: vertex index {} is out of range (vertex count {})", p,
                           std::ranges::max(vertexIndices), vertexSet.vertexCount);
            }
            vertexIndices = convertToListTopology(vertexIndices, mode);
            if (vertexSet.firstVertex > 0) {
                vertexIndices = generateArray(
                    vertexIndices.size(), [&](Index i) { return vertexSet.firstVertex + vertexIndices[i]; });
            }

            const bool hasFaces = mode >= PrimitiveMode::Triangles;
            indexBuffersByTopology[hasFaces                        ? 2
                                   : mode == PrimitiveMode::Points ? 0
                                                                   : 1]
                .push_back(vertexIndices);
            vertexSet.primitives.push_back({p, static_cast<Index>(cornerCount),
                                            hasFaces ? static_cast<Index>(vertexIndices.size()) : 0});
            const Index materialIndex = primitive.contains("material")
                                            ? validateArrayIndex(root_, "materials", primitive["material"])
                                            : kInvalidIndex;
            if (hasFaces && !vertexIndices.empty())
                submeshes.push_back({static_cast<Index>(cornerCount / 3), materialIndex});
            if (p == 0) mesh_.submeshes[0].material = materialIndex;
            limits::checkLimit(cornerCount += vertexSet.primitives.back().cornerCount,
                               limits::kMaxElementCount, "corner");
        }
        mesh_.points = concatenateBuffers(indexBuffersByTopology[0]);
        mesh_.lines = concatenateBuffers(indexBuffersByTopology[1]);
        mesh_.cornerVertices = concatenateBuffers(indexBuffersByTopology[2]);
        if (!submeshes.empty()) mesh_.submeshes = std::move(submeshes);
    }

    [[nodiscard]] const Json& findAccessorIndex(const VertexSet& vertexSet, const std::string& name,
                                                Index morphTargetIndex) const {
        const Json& primitive = getFirstPrimitive(vertexSet);
        if (morphTargetIndex == kInvalidIndex)
            return getMember(getMember(primitive, "attributes"), name.c_str());
        const Json& targets = getArray(primitive, "targets");
        return getMember(morphTargetIndex < targets.size() ? targets[morphTargetIndex] : targets,
                         name.c_str());
    }

    /// Reads attribute `name` for all vertices, zero-filled for primitives that lack it. Returns an empty
    /// buffer if all do.
    template <class Vector>
    Buffer<Vector> readVertexValues(const std::string& name, Index morphTargetIndex = kInvalidIndex) {
        if (std::ranges::all_of(vertexSets_, [&](const VertexSet& vertexSet) {
                return findAccessorIndex(vertexSet, name, morphTargetIndex).is_null();
            })) {
            return {};
        }
        std::vector<Buffer<Vector>> buffers;
        for (const VertexSet& vertexSet : vertexSets_) {
            const Json& accessor = findAccessorIndex(vertexSet, name, morphTargetIndex);
            if (accessor.is_null()) {
                accessors_.consumeBudget(vertexSet.vertexCount * sizeof(Vector));
                buffers.emplace_back(makeFilledArray(vertexSet.vertexCount, Vector(0)));
                continue;
            }
            const AccessorData& elements = accessors_.readAccessor(accessor);
            if (elements.elementCount != vertexSet.vertexCount) {
                throwError("attribute {}: element count {} differs from vertex count {}", name,
                           elements.elementCount, vertexSet.vertexCount);
            }
            if (elements.componentCount < std::min<std::size_t>(Vector::length(), 3)) {
                throwError("attribute {}: component count {} is too small", name, elements.componentCount);
            }
            buffers.push_back(elements.toVectors<Vector>());
        }
        return concatenateBuffers(buffers);
    }

    template <class Vector>
    IndexedAttribute<Vector> readIndexedAttribute(const std::string& name) {
        IndexedAttribute<Vector> result = mesh_.makePerVertexAttribute(readVertexValues<Vector>(name));
        const auto isAttributeMissing = [&](const VertexSet& vertexSet) {
            return findAccessorIndex(vertexSet, name, kInvalidIndex).is_null();
        };
        if (result.empty() || std::ranges::none_of(vertexSets_, isAttributeMissing)) return result;
        Array<Index> cornerIndices = copyToArray(mesh_.cornerVertices);
        for (const VertexSet& vertexSet : vertexSets_) {
            for (const auto& primitive : vertexSet.primitives) {
                if (isAttributeMissing(vertexSet)) {
                    std::fill_n(cornerIndices.data() + primitive.firstCorner, primitive.cornerCount,
                                kInvalidIndex);
                }
            }
        }
        result.indices = std::move(cornerIndices);
        return result;
    }

    void readInfluences() {
        while (true) {
            const Buffer<vec4> joints =
                readVertexValues<vec4>(std::format("JOINTS_{}", mesh_.jointInfluences.size()));
            const Buffer<vec4> weights =
                readVertexValues<vec4>(std::format("WEIGHTS_{}", mesh_.jointInfluences.size()));
            if (joints.empty() || weights.empty()) return;
            const auto toJointIndices = [&](Index v) {
                return glm::u16vec4(isFinite(joints[v] + joints[v].w) ? glm::clamp(joints[v], 0.0F, 65535.0F)
                                                                      : vec4(0));
            };
            mesh_.jointInfluences.push_back({generateArray(joints.size(), toJointIndices), weights});
        }
    }

    void readMorphTargets() {
        std::size_t morphTargetCount = 0;
        for (const VertexSet& vertexSet : vertexSets_)
            morphTargetCount =
                std::max(morphTargetCount, getArray(getFirstPrimitive(vertexSet), "targets").size());
        const Json& targetNames = getMember(getMember(json_, "extras"), "targetNames");
        for (Index t = 0; t < morphTargetCount; ++t) {
            const bool hasName =
                targetNames.is_array() && t < targetNames.size() && targetNames[t].is_string();
            mesh_.morphTargets.push_back(
                {hasName ? targetNames[t].get<std::string>() : std::string(),
                 readVertexValues<vec3>("POSITION", t),
                 mesh_.normals.empty() ? Buffer<vec3>() : readVertexValues<vec3>("NORMAL", t),
                 mesh_.tangents.empty() ? Buffer<vec3>() : readVertexValues<vec3>("TANGENT", t)});
        }
    }

    const Json& root_;
    const Json& json_;
    const Json& primitives_;
    AccessorReader& accessors_;
    std::vector<VertexSet>& vertexSets_;
    Mesh mesh_;
};

/// Where only a variant of a material has a normal map, the tangents follow its UV set.
void adoptVariantUvSets(const Json& root, const Json& primitive, std::vector<Material>& materials) {
    if (!primitive.contains("material")) return;
    Texture& normalMap = materials[validateArrayIndex(root, "materials", primitive["material"])].normalMap;
    for (const Json& mapping :
         getArray(getExtensionObject(primitive, "KHR_materials_variants"), "mappings")) {
        const Texture& variantMap =
            materials[validateArrayIndex(root, "materials", getMember(mapping, "material"))].normalMap;
        if (!normalMap.hasImage() && variantMap.hasImage()) normalMap.uvSet = variantMap.uvSet;
    }
}

void addCustomAttributes(const Json& primitive, Model& model) {
    for (const auto& [name, accessor] : getMember(primitive, "attributes").items()) {
        if (name.starts_with('_') || (name.starts_with("COLOR_") && name != "COLOR_0"))
            model.addExtraFeature("attribute " + toPrintable(name));
    }
}

}  // namespace

PrimitiveMode getPrimitiveMode(const Json& primitive) {
    const std::size_t mode = getSize(primitive, "mode", static_cast<std::size_t>(PrimitiveMode::Triangles));
    if (mode > static_cast<std::size_t>(PrimitiveMode::TriangleFan))
        throwError("invalid primitive mode {}", mode);
    return static_cast<PrimitiveMode>(mode);
}

void readGltfMeshes(const AccessorReader& accessors, GltfLayout& layout, Model& model, Task& task) {
    const Json& root = layout.document.json;
    const Json& meshes = getArray(root, "meshes");
    task.beginStage("Reading", meshes.size());
    model.scene.meshes.resize(meshes.size());
    layout.meshes.resize(meshes.size());
    // The error of the first invalid mesh is reported, whichever thread finds one first.
    std::vector<std::exception_ptr> exceptions(meshes.size());
    forEachJob(meshes.size(), [&](std::size_t m) {
        task.throwIfCancelled();
        try {
            AccessorReader meshAccessors = accessors;
            model.scene.meshes.set(m,
                                   MeshReader(root, meshes[m], meshAccessors, layout.meshes[m]).readMesh());
        } catch (...) {
            exceptions[m] = std::current_exception();
        }
        task.advance();
    });
    for (std::size_t m = 0; m < meshes.size(); ++m) {
        try {
            if (exceptions[m]) std::rethrow_exception(exceptions[m]);
            for (const Json& primitive : getArray(meshes[m], "primitives")) {
                adoptVariantUvSets(root, primitive, model.scene.materials);
                addCustomAttributes(primitive, model);
            }
        } catch (const Error& error) {
            // All meshes share the limit on decoded data.
            if (error.code == ErrorCode::LimitExceeded) throw;
            throwError(error.code, "mesh {}: {}", m, error.what());
        }
    }
}

}  // namespace normalscope
