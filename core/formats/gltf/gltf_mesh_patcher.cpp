#include "core/formats/gltf/gltf_mesh_patcher.h"

#include "core/edit/unchanged_normals.h"
#include "core/formats/common/export_plan.h"
#include "core/formats/gltf/gltf_draco_encoder.h"
#include "core/formats/gltf/gltf_index_extensions.h"
#include "core/formats/gltf/gltf_meshes.h"
#include "core/geometry/vertex_split.h"

#include <ranges>

namespace normalscope {
namespace {

using VertexSet = GltfMeshLayout::VertexSet;

/// Returns the reference count of each accessor, over core glTF and the supported extensions.
std::vector<std::size_t> countAccessorReferences(const Json& root) {
    std::vector<std::size_t> referenceCounts(getArray(root, "accessors").size());
    const auto addReference = [&](const Json& index) {
        if (index.is_number() && index >= 0 && index < referenceCounts.size())
            ++referenceCounts[index.get<Index>()];
    };
    for (const Json& mesh : getArray(root, "meshes")) {
        for (const Json& primitive : getArray(mesh, "primitives")) {
            addReference(getMember(primitive, "indices"));
            std::ranges::for_each(getMember(primitive, "attributes"), addReference);
            for (const Json& target : getArray(primitive, "targets"))
                std::ranges::for_each(target, addReference);
        }
    }
    for (const Json& node : getArray(root, "nodes")) {
        std::ranges::for_each(getMember(getExtensionObject(node, "EXT_mesh_gpu_instancing"), "attributes"),
                              addReference);
    }
    for (const Json& skin : getArray(root, "skins")) addReference(getMember(skin, "inverseBindMatrices"));
    for (const Json& animation : getArray(root, "animations")) {
        for (const Json& sampler : getArray(animation, "samplers")) {
            std::ranges::for_each(std::array{getMember(sampler, "input"), getMember(sampler, "output")},
                                  addReference);
        }
    }
    return referenceCounts;
}

/// New per-vertex values, after vertex splitting, for one attribute of a mesh or morph target.
struct AttributeUpdate {
    Index morphTargetIndex;
    const char* name;
    AccessorData values;
    bool requiresExistingAttribute;
};

std::vector<AttributeUpdate> collectAttributeUpdates(const Mesh& originalMesh, const Mesh& editedMesh,
                                                     const VertexSplit& split) {
    std::vector<AttributeUpdate> updates;
    const bool isRecomputed = editedMesh.hasNewNormals();
    if (!editedMesh.normals.empty()) {
        updates.push_back(
            {kInvalidIndex, "NORMAL",
             AccessorData::fromBuffer(split.toPerVertexNormals(editedMesh.normals, originalMesh.normals)),
             !isRecomputed});
    }
    if (!editedMesh.tangents.values.sharesStorage(originalMesh.tangents.values)) {
        updates.push_back({kInvalidIndex, "TANGENT",
                           AccessorData::fromBuffer(split.toPerVertex(editedMesh.tangents, vec4(1, 0, 0, 1))),
                           true});
    }
    for (Index t = 0; t < editedMesh.morphTargets.size(); ++t) {
        const MorphTarget& morphTarget = editedMesh.morphTargets[t];
        const auto addMorphTargetUpdate = [&](const char* name, Buffer<vec3> MorphTarget::* field,
                                              const Buffer<Index>& index, bool requiresExistingAttribute) {
            if ((morphTarget.*field).empty() ||
                (morphTarget.*field).sharesStorage(originalMesh.morphTargets[t].*field))
                return;
            updates.push_back({t, name,
                               AccessorData::fromBuffer(
                                   split.toPerVertex(IndexedAttribute<vec3>{morphTarget.*field, index})),
                               requiresExistingAttribute});
        };
        addMorphTargetUpdate("NORMAL", &MorphTarget::normals, editedMesh.normals.indices, !isRecomputed);
        addMorphTargetUpdate("TANGENT", &MorphTarget::tangents, editedMesh.tangents.indices, true);
    }
    return updates;
}

AccessorData gatherElements(AccessorData elements, const Array<Index>& elementIndices) {
    const std::size_t elementSize = elements.getElementSize();
    Array<char> bytes(elementIndices.size() * elementSize);
    const auto copyElements = [&](auto size) {
        forEachIndex(elementIndices.size(), [&, size](std::size_t i) {
            std::memcpy(&bytes[i * size], elements.at(elementIndices[i]), size);
        });
    };
    // A copy of constant size is inlined.
    if (elementSize == sizeof(vec2))
        copyElements(std::integral_constant<std::size_t, sizeof(vec2)>());
    else if (elementSize == sizeof(vec3))
        copyElements(std::integral_constant<std::size_t, sizeof(vec3)>());
    else
        copyElements(elementSize);
    elements.bytes = std::move(bytes);
    elements.elementCount = elementIndices.size();
    elements.stride = elementSize;
    return elements;
}

/// Returns `values` as normalized 16-bit integers, for an attribute that was quantized.
AccessorData quantizeDirections(const AccessorData& values) {
    const Buffer<float> components = values.toFloats(values.componentCount);
    const Buffer<std::int16_t> integers = generateArray(components.size(), [&](Index i) {
        return static_cast<std::int16_t>(
            std::lround(std::fmin(std::fmax(components[i], -1.0F), 1.0F) * INT16_MAX));
    });
    return {asBytes(integers),    values.elementCount,   values.componentCount * sizeof(std::int16_t),
            ComponentType::Int16, values.componentCount, true};
}

bool isVertexSetUnchanged(const VertexSet& vertexSet, const Mesh& before, const Mesh& after) {
    return !after.isPointCloud() &&
           std::ranges::all_of(vertexSet.primitives, [&](const GltfMeshLayout::Primitive& primitive) {
               const Index end = primitive.firstCorner + primitive.cornerCount;
               // A recompute rebuilds tangents only because it may have changed the normals.
               return hasSameNormals(before, after, primitive.firstCorner, end) &&
                      !hasAddedTangents(before, after, primitive.firstCorner, end) &&
                      (after.normalSource == NormalSource::Computed ||
                       std::ranges::all_of(std::views::iota(primitive.firstCorner, end), [&](Index c) {
                           return isBitwiseEqual(before.tangents.at(c), after.tangents.at(c));
                       }));
           });
}

/// The part of a mesh's patch that does not depend on the other meshes.
struct PreparedMesh {
    VertexSplit split;
    std::vector<AttributeUpdate> updates;
};

class MeshPatcher {
public:
    MeshPatcher(const GltfLayout& layout, const Model& model, GltfBuilder& builder)
        : layout_(layout),
          builder_(builder),
          accessors_(layout.document, model.bytes.size()),
          accessorReferenceCounts_(countAccessorReferences(layout.document.json)) {}

    void patchMesh(std::size_t meshIndex, const Mesh& originalMesh, const Mesh& editedMesh,
                   PreparedMesh prepared) {
        auto& [split, updates] = prepared;
        Json mesh = std::move(builder_.getJson()["meshes"][meshIndex]);
        for (const VertexSet& vertexSet : layout_.meshes[meshIndex].vertexSets) {
            if (vertexSet.vertexCount == 0 || isVertexSetUnchanged(vertexSet, originalMesh, editedMesh))
                continue;
            for (AttributeUpdate& update : updates) {
                if (update.morphTargetIndex != kInvalidIndex) continue;
                // An attribute is added where the edit gave the corners values.
                const GltfMeshLayout::Primitive& primitive = vertexSet.primitives[0];
                if (primitive.cornerCount > 0)
                    update.requiresExistingAttribute =
                        !(update.name == std::string_view("TANGENT")
                              ? editedMesh.tangents.hasValue(primitive.firstCorner)
                              : editedMesh.normals.hasValue(primitive.firstCorner));
            }
            if (patchVertexSet(mesh["primitives"], vertexSet, split, updates, originalMesh))
                extensions_.removeInvalidated(mesh);
            recompressDraco(mesh["primitives"], layout_.document.json["meshes"][meshIndex]["primitives"],
                            vertexSet, editedMesh);
        }
        builder_.getJson()["meshes"][meshIndex] = std::move(mesh);
    }

    void finish(ExportReport& report) {
        report.addVertexSplit(duplicatedVertexCount_);
        if (hasConvertedToTriangleList_)
            report.changes.emplace_back("triangle strips and fans converted to triangle lists");
        if (hasRecompressedDraco_)
            report.changes.emplace_back(
                "edited primitives compressed again by Draco, with the same positions");
        if (hasDecompressedDraco_) {
            report.changes.emplace_back("some edited Draco primitives written uncompressed");
            undeclareIfUnused(builder_.getJson(), kDracoExtension);
        }
        extensions_.finish(report);
    }

private:
    /// Returns `originalAccessor` if its reference count equals `releasedReferenceCount`. Otherwise releases
    /// those references and returns `kInvalidIndex`, which requests a new accessor.
    Index acquireAccessor(const Json& originalAccessor, std::size_t releasedReferenceCount) {
        if (originalAccessor.is_null()) return kInvalidIndex;
        std::size_t& referenceCount = accessorReferenceCounts_[validateArrayIndex(
            layout_.document.json, "accessors", originalAccessor)];
        if (referenceCount == releasedReferenceCount) return originalAccessor.get<Index>();
        referenceCount -= releasedReferenceCount;
        return kInvalidIndex;
    }

    /// Returns whether any indices changed.
    bool patchVertexSet(Json& primitives, const VertexSet& vertexSet, const VertexSplit& split,
                        const std::vector<AttributeUpdate>& updates, const Mesh& originalMesh) {
        // Duplicates are sorted by source vertex, so those of this vertex set are contiguous.
        const auto countDuplicatesBefore = [&](Index vertex) {
            return static_cast<Index>(std::ranges::lower_bound(split.duplicatedVertices, vertex) -
                                      split.duplicatedVertices.begin());
        };
        const Index firstDuplicate =
            static_cast<Index>(split.originalVertexCount) + countDuplicatesBefore(vertexSet.firstVertex);
        const Index outputVertexCount = vertexSet.vertexCount +
                                        countDuplicatesBefore(vertexSet.firstVertex + vertexSet.vertexCount) -
                                        countDuplicatesBefore(vertexSet.firstVertex);
        const Array<Index> splitVertexIndices = generateArray(outputVertexCount, [&](Index v) {
            return v < vertexSet.vertexCount ? vertexSet.firstVertex + v
                                             : firstDuplicate + v - vertexSet.vertexCount;
        });
        const Array<Index> sourceVertexIndices = generateArray(outputVertexCount, [&](Index v) {
            return split.getOriginalVertex(splitVertexIndices[v]) - vertexSet.firstVertex;
        });

        duplicatedVertexCount_ += outputVertexCount - vertexSet.vertexCount;
        const Json& firstPrimitive = primitives[vertexSet.primitives[0].primitiveIndex];
        const bool isCompressed =
            std::ranges::any_of(vertexSet.primitives, [&](const GltfMeshLayout::Primitive& p) {
                return !getExtensionObject(primitives[p.primitiveIndex], kDracoExtension).is_null();
            });
        for (const auto& primitive : vertexSet.primitives)
            decompressPrimitive(primitives[primitive.primitiveIndex]);
        const auto rewriteAttributes = [&](Json attributeMap, Index morphTargetIndex) {
            std::set<std::string> writtenAttributes;
            for (const AttributeUpdate& update : updates) {
                if (update.morphTargetIndex != morphTargetIndex ||
                    (update.requiresExistingAttribute && !attributeMap.contains(update.name))) {
                    continue;
                }
                const Json& sourceAccessor = getMember(attributeMap, update.name);
                const bool isQuantized =
                    morphTargetIndex == kInvalidIndex && !sourceAccessor.is_null() &&
                    getMember(getArrayItem(layout_.document.json, "accessors", sourceAccessor),
                              "normalized") == true;
                const Index accessor = acquireAccessor(sourceAccessor, vertexSet.primitives.size());
                AccessorData values = outputVertexCount == split.size()
                                          ? update.values
                                          : gatherElements(update.values, splitVertexIndices);
                if (isQuantized) values = quantizeDirections(values);
                // The Draco encoder does not see overwritten data.
                if (accessor == kInvalidIndex || isCompressed ||
                    !builder_.tryOverwriteAccessor(accessor, values)) {
                    attributeMap[update.name] =
                        builder_.setAccessor(accessor, values, GltfBuilder::BufferUsage::Vertices);
                }
                writtenAttributes.insert(update.name);
            }
            if (outputVertexCount == vertexSet.vertexCount &&
                !(isCompressed && morphTargetIndex == kInvalidIndex))
                return attributeMap;
            for (const auto& [name, accessor] : attributeMap.items()) {
                if (writtenAttributes.contains(name)) continue;
                const AccessorData& sourceData = accessors_.readAccessor(accessor);
                if (sourceData.elementCount < vertexSet.vertexCount) {
                    throwError("attribute {}: element count {} is less than vertex count {}", quoteText(name),
                               sourceData.elementCount, vertexSet.vertexCount);
                }
                accessor = builder_.setAccessor(acquireAccessor(accessor, vertexSet.primitives.size()),
                                                gatherElements(sourceData, sourceVertexIndices),
                                                GltfBuilder::BufferUsage::Vertices, name == "POSITION");
            }
            return attributeMap;
        };
        const Json attributes = rewriteAttributes(firstPrimitive["attributes"], kInvalidIndex);
        Json targets = getMember(firstPrimitive, "targets");
        for (Index t = 0; t < targets.size(); ++t) targets[t] = rewriteAttributes(targets[t], t);

        bool hasChangedIndices = false;
        for (const auto& primitiveRange : vertexSet.primitives) {
            Json& primitive = primitives[primitiveRange.primitiveIndex];
            primitive["attributes"] = attributes;
            if (!targets.is_null()) primitive["targets"] = targets;
            const Buffer<Index> cornerVertices =
                split.cornerVertices.getSlice(primitiveRange.firstCorner, primitiveRange.cornerCount);
            const bool areIndicesUnchanged = std::ranges::equal(
                cornerVertices,
                originalMesh.cornerVertices.getSlice(primitiveRange.firstCorner, primitiveRange.cornerCount));
            if (primitiveRange.cornerCount > 0 && (isCompressed || !areIndicesUnchanged)) {
                const Buffer<Index> indices =
                    outputVertexCount == split.size()
                        ? cornerVertices
                        : generateArray(cornerVertices.size(), [&](Index c) {
                              return cornerVertices[c] < split.originalVertexCount
                                         ? cornerVertices[c] - vertexSet.firstVertex
                                         : cornerVertices[c] - firstDuplicate + vertexSet.vertexCount;
                          });
                writeIndices(primitive, indices, outputVertexCount);
                if (!areIndicesUnchanged) extensions_.patchPrimitive(primitive, indices, sourceVertexIndices);
                hasChangedIndices |= !areIndicesUnchanged;
            } else if (outputVertexCount > vertexSet.vertexCount && !primitive.contains("indices")) {
                primitive["indices"] =
                    builder_.setIndices(kInvalidIndex, makeIota(vertexSet.vertexCount),
                                        GltfBuilder::BufferUsage::Indices, outputVertexCount);
            }
        }
        return hasChangedIndices;
    }

    void recompressDraco(Json& primitives, const Json& sourcePrimitives, const VertexSet& vertexSet,
                         const Mesh& editedMesh) {
        const GltfDocument& source = layout_.document;
        for (const auto& range : vertexSet.primitives) {
            const Json& sourcePrimitive = sourcePrimitives[range.primitiveIndex];
            const Json& extension = getExtensionObject(sourcePrimitive, kDracoExtension);
            if (extension.is_null()) continue;
            Json& primitive = primitives[range.primitiveIndex];
            // A file that also stores the plain data keeps only that.
            const auto hasPlainData = [&](const Json& accessor) {
                return getArrayItem(source.json, "accessors", accessor).contains("bufferView");
            };
            if (vertexSet.primitives.size() == 1 &&
                !hasPlainData(sourcePrimitive["attributes"]["POSITION"]) &&
                !hasPlainData(sourcePrimitive["indices"])) {
                compressDracoPrimitive(builder_, primitive, extension,
                                       source.bufferViews[extension["bufferView"].get<Index>()],
                                       editedMesh.normalSource == NormalSource::Computed);
            }
            (getExtensionObject(primitive, kDracoExtension).is_null() ? hasDecompressedDraco_
                                                                      : hasRecompressedDraco_) = true;
        }
    }

    void decompressPrimitive(Json& primitive) {
        if (getExtensionObject(primitive, kDracoExtension).is_null()) return;
        accessors_.decodeDraco(primitive);
        builder_.releaseBufferViews(getExtensionObject(primitive, kDracoExtension));
        removeExtension(primitive, kDracoExtension);
    }

    void writeIndices(Json& primitive, const Buffer<Index>& indices, std::size_t vertexCount) {
        const Json originalAccessor = getMember(primitive, "indices");
        const auto minComponentType = originalAccessor.is_null()
                                          ? ComponentType::Uint16
                                          : getArrayItem(layout_.document.json, "accessors", originalAccessor)
                                                .value("componentType", ComponentType::Uint32);
        primitive["indices"] =
            builder_.setIndices(acquireAccessor(originalAccessor, 1), indices,
                                GltfBuilder::BufferUsage::TriangleIndices, vertexCount, minComponentType);
        if (getPrimitiveMode(primitive) == PrimitiveMode::Triangles) return;
        primitive["mode"] = PrimitiveMode::Triangles;
        hasConvertedToTriangleList_ = true;
    }

    const GltfLayout& layout_;
    GltfBuilder& builder_;
    AccessorReader accessors_;
    std::vector<std::size_t> accessorReferenceCounts_;
    IndexExtensionPatcher extensions_{builder_, accessors_};
    std::size_t duplicatedVertexCount_ = 0;
    bool hasRecompressedDraco_ = false;
    bool hasDecompressedDraco_ = false;
    bool hasConvertedToTriangleList_ = false;
};

}  // namespace

void patchGltfMeshes(const GltfLayout& layout, const Model& model, const Scene& editedScene,
                     GltfBuilder& builder, ExportReport& report) {
    MeshPatcher patcher(layout, model, builder);
    const SharedVector<Mesh>& before = model.scene.meshes;
    const SharedVector<Mesh>& after = editedScene.meshes;
    const Array<Index> editedMeshes =
        findIndicesIf(after.size(), [&](Index m) { return isEdited(before[m], after[m]); });
    std::vector<PreparedMesh> preparedMeshes(editedMeshes.size());
    forEachJob(editedMeshes.size(), [&](std::size_t i) {
        const Index m = editedMeshes[i];
        auto& [split, updates] = preparedMeshes[i];
        split = splitVertices(after[m], getNormalSplitKeys(after[m]));
        updates = collectAttributeUpdates(before[m], after[m], split);
    });
    for (std::size_t i = 0; i < editedMeshes.size(); ++i) {
        const Index m = editedMeshes[i];
        patcher.patchMesh(m, before[m], after[m], std::move(preparedMeshes[i]));
    }
    patcher.finish(report);
}

}  // namespace normalscope
