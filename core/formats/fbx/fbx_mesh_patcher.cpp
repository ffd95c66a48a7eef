#include "core/formats/fbx/fbx_mesh_patcher.h"

#include "core/base/parallel.h"
#include "core/formats/fbx/fbx_shape_patcher.h"
#include "core/formats/fbx/fbx_smoothing.h"
#include "core/formats/fbx/fbx_winding.h"
#include "core/geometry/surface.h"
#include "core/geometry/weld.h"
#include "core/normals/tangents.h"
#include "core/scene/reverse.h"

#include <set>

namespace normalscope {
namespace {

class FbxMeshPatcher : FbxCornerMap {
public:
    FbxMeshPatcher(FbxEditor& editor, const FbxLayout::Geometry& geometry, const Mesh& original,
                   const Mesh& edited, Task& task)
        : FbxCornerMap(*geometry.object->record, edited),
          editor_(editor),
          geometry_(*geometry.object->record),
          uvLayers_(geometry.uvLayers),
          original_(original),
          edited_(edited),
          task_(task),
          originalNormals_(reverseFaces(original, edited.reversedFaces).normals) {
        isNormalChanged_ = generateArray(edited.getCornerCount(), [&](Index c) -> std::uint8_t {
            return !isBitwiseEqual(originalNormals_.at(c), edited.normals.at(c));
        });
    }

    bool patch(const FbxDeformers& deformers) {
        bool hasNewSmoothing = false;
        const std::array<std::function<void()>, 4> jobs{
            [&] {
                patchNormals();
                addTangentLayers();
            },
            [&] { patchTangents(); },
            [&] {
                hasNewSmoothing =
                    patchFbxSmoothing(editor_, geometry_, originalNormals_, edited_, *this, task_);
            },
            [&] {
                forEachJob(deformers.shapes.size(), [&](std::size_t i) {
                    const Buffer<vec3>& deltas = edited_.morphTargets[i].normals;
                    if (!deltas.empty() && !deltas.sharesStorage(original_.morphTargets[i].normals))
                        patchFbxShapeNormals(editor_, deformers.shapes[i], edited_, deltas);
                });
            }};
        forEachJob(jobs.size(), [&](std::size_t i) { jobs[i](); });
        if (hasNewSmoothing) markRewritten(geometry_[kFbxSmoothing.layerName]);
        writeReversedFaces(editor_, rewrittenLayers_);
        return hasNewSmoothing;
    }

private:
    /// A layer's vectors at the output corners.
    struct Directions {
        FbxLayerIndexing indexing;
        Buffer<Index> valueIndices;  ///< Into the stored values; empty if there are none
        Array<dvec3> values;
    };

    [[nodiscard]] bool isChanged(Index outputCorner) const {
        return meshCorners[outputCorner] != kInvalidIndex && isNormalChanged_[meshCorners[outputCorner]] != 0;
    }

    void markRewritten(const FbxRecord& layer) {
        const std::scoped_lock lock(mutex_);
        rewrittenLayers_.insert(&layer);
    }

    [[nodiscard]] Directions readDirections(const FbxRecord& layer, const FbxLayerKind& kind) const {
        Directions directions{{layer, kind}, {}, {}};
        const Buffer<dvec3> values = readFbxVectors<dvec3>(layer[kind.valuesName]);
        const Buffer<Index> indices = directions.indexing.mapCorners(polygons, values.size());
        if (!indices.empty())
            directions.valueIndices = hasReversedFaces ? gatherValues(indices, storedCorners) : indices;
        directions.values = generateArray(storedCorners.size(), [&](Index c) {
            return indices.empty() || directions.valueIndices[c] == kInvalidIndex
                       ? dvec3(0)
                       : values[directions.valueIndices[c]];
        });
        return directions;
    }

    /// Returns an output corner for each element of `mapping`, or nothing if the corners of an element
    /// disagree.
    [[nodiscard]] Array<Index> findElementCorners(FbxMapping mapping, const Array<dvec3>& values) const {
        if (mapping != FbxMapping::Vertex && mapping != FbxMapping::Face) return {};
        const Buffer<Index> elements = getFbxCornerElements(polygons, mapping);
        Array<Index> corners(
            mapping == FbxMapping::Vertex ? edited_.getVertexCount() : polygons.getFaceCount(),
            kInvalidIndex);
        for (Index c = 0; c < values.size(); ++c) {
            Index& corner = corners[elements[storedCorners[c]]];
            if (meshCorners[c] == kInvalidIndex && corner != kInvalidIndex) continue;
            if (corner != kInvalidIndex && meshCorners[corner] != kInvalidIndex &&
                values[corner] != values[c])
                return {};
            corner = c;
        }
        // A vertex that no polygon uses still needs a value.
        std::ranges::replace(corners, kInvalidIndex, Index{0});
        return corners;
    }

    /// Keeps the mapping where it can hold the values, and the reference mode always.
    void writeDirections(const FbxRecord& layer, const FbxLayerKind& kind, const Directions& directions) {
        markRewritten(layer);
        Array<Index> corners = findElementCorners(directions.indexing.mapping, directions.values);
        if (corners.empty()) {
            corners = makeIota(directions.values.size());
            editor_.setChildValues(layer, "MappingInformationType", {"ByPolygonVertex"});
        }
        if (directions.indexing.indices.empty()) {
            editor_.setChildValues(layer, "ReferenceInformationType", {"Direct"});
        } else {
            const WeldMap distinct = weldVertices(
                generateArray(corners.size(), [&](Index i) { return vec3(directions.values[corners[i]]); }));
            editor_.setChildArray(layer, kind.indicesName,
                                  Array<double>(std::from_range, distinct.vertexPoints));
            corners = gatherValues(corners, distinct.pointVertices);
        }
        editor_.setChildArray(layer, kind.valuesName,
                              flattenVectors(gatherValues(directions.values, corners)));

        const auto weights = readFbxArray<double>(layer[kind.weightsName]);
        const Array<double> newWeights = generateArray(weights.empty() ? 0 : corners.size(), [&](Index i) {
            const Index index =
                directions.valueIndices.empty() ? kInvalidIndex : directions.valueIndices[corners[i]];
            return index < weights.size() ? weights[index] : 1;
        });
        if (!std::ranges::equal(weights, newWeights))
            editor_.setChildArray(layer, kind.weightsName, newWeights);
    }

    void patchNormals() {
        if (!std::ranges::contains(isNormalChanged_, 1)) return;
        const std::vector<const FbxRecord*> layers = findFbxLayers(geometry_, kFbxNormals);
        if (layers.empty()) return addLayer(kFbxNormals, [&](Index c) { return edited_.normals.at(c); });
        for (const FbxRecord* layer : layers) {
            Directions normals = readDirections(*layer, kFbxNormals);
            forEachIndex(normals.values.size(), [&](Index c) {
                if (isChanged(c)) normals.values[c] = edited_.normals.at(meshCorners[c]);
            });
            writeDirections(*layer, kFbxNormals, normals);
        }
    }

    /// `getValue` takes a corner of `edited_`.
    void addLayer(const FbxLayerKind& kind, const std::function<vec3(Index)>& getValue,
                  const std::string& layerName = "") {
        const auto makeRecord = [&](const char* name, const FbxNewValue& value,
                                    std::vector<FbxNewRecord> children = {}) {
            return FbxNewRecord{name, editor_.encodeValues({value}), std::move(children)};
        };
        const Array<dvec3> values = generateArray(meshCorners.size(), [&](Index c) {
            return meshCorners[c] == kInvalidIndex ? dvec3(0, 0, 1) : dvec3(getValue(meshCorners[c]));
        });
        editor_.appendRecord(
            geometry_,
            makeRecord(
                kind.layerName, 0,
                {makeRecord("Version", 101),
                 makeRecord("Name", layerName),
                 makeRecord("MappingInformationType", "ByPolygonVertex"),
                 makeRecord("ReferenceInformationType", "Direct"),
                 {kind.valuesName, editor_.encodeArray(flattenVectors(values), geometry_.depth + 2, {})}}),
            "Layer");
        FbxNewRecord entry{"LayerElement"};
        entry.children = {makeRecord("Type", kind.layerName), makeRecord("TypedIndex", 0)};
        if (geometry_["Layer"])
            editor_.appendRecord(geometry_["Layer"], std::move(entry), "LayerElement");
        else
            editor_.appendRecord(geometry_,
                                 makeRecord("Layer", 0, {makeRecord("Version", 100), std::move(entry)}));
    }

    /// Each tangent layer belongs to the UV set of its name, or else of its index.
    [[nodiscard]] IndexedAttribute<vec2> findTangentUvs(const FbxRecord& tangentLayer) const {
        const std::string_view name = tangentLayer["Name"].label;
        auto layer = std::ranges::find_if(
            uvLayers_, [&](const FbxRecord* uvs) { return !name.empty() && (*uvs)["Name"].label == name; });
        if (layer == uvLayers_.end())
            layer = std::ranges::find(uvLayers_, tangentLayer.getValue().integer,
                                      [](const FbxRecord* uvs) { return uvs->getValue().integer; });
        return layer == uvLayers_.end() ? IndexedAttribute<vec2>{}
                                        : edited_.uvSets[layer - uvLayers_.begin()];
    }

    void addTangentLayers() {
        if (edited_.tangents.empty() || !findFbxLayers(geometry_, kFbxTangents).empty()) return;
        const std::string name(uvLayers_.empty() ? "" : (*uvLayers_[0])["Name"].label);
        addLayer(kFbxTangents, [&](Index c) { return edited_.tangents.at(c); }, name);
        if (findFbxLayers(geometry_, kFbxBinormals).empty())
            addLayer(
                kFbxBinormals,
                [&](Index c) { return computeBitangent(edited_.normals.at(c), edited_.tangents.at(c)); },
                name);
    }

    void patchTangents() {
        const std::vector<const FbxRecord*> tangentLayers = findFbxLayers(geometry_, kFbxTangents);
        const std::vector<const FbxRecord*> binormalLayers = findFbxLayers(geometry_, kFbxBinormals);
        const bool hasNewTangents = !edited_.tangents.values.sharesStorage(original_.tangents.values);
        if (tangentLayers.empty() || !(hasNewTangents || std::ranges::contains(isNormalChanged_, 1))) return;
        const IndexedAttribute<vec4> originalTangents =
            reverseFaces(original_, edited_.reversedFaces).tangents;
        const Surface surface(edited_, task_);
        forEachJob(tangentLayers.size(), [&](std::size_t i) {
            const FbxRecord missingLayer;
            const FbxRecord& binormalLayer = i < binormalLayers.size() ? *binormalLayers[i] : missingLayer;
            Directions tangents = readDirections(*tangentLayers[i], kFbxTangents);
            Directions binormals = readDirections(binormalLayer, kFbxBinormals);
            if (tangents.valueIndices.empty()) return;
            const IndexedAttribute<vec2> uvs = findTangentUvs(*tangentLayers[i]);
            const IndexedAttribute<vec4> rebuilt = computeTangents(surface, uvs);
            forEachIndex(meshCorners.size(), [&](Index c) {
                const Index corner = meshCorners[c];
                if (corner == kInvalidIndex) return;
                // The mesh holds the first layer's tangents, which a repair may change alone.
                const bool isRepaired = i == 0 && !isChanged(c) &&
                                        edited_.normalSource != NormalSource::Computed &&
                                        edited_.tangents.at(corner) != originalTangents.at(corner);
                if (!isRepaired && !isChanged(c) && edited_.normalSource != NormalSource::Computed) return;
                const dvec3 normal = normalizeOrDefault(edited_.normals.at(corner), {});
                dvec4 tangent = (isRepaired ? edited_.tangents : rebuilt).at(corner);
                // Without UVs, the stored frame follows the normal.
                if (const dvec3& stored = tangents.values[c]; !uvs.hasValue(corner)) {
                    tangent = {normalizeOrDefault(stored - normal * glm::dot(normal, stored), tangent),
                               glm::dot(glm::cross(normal, stored), binormals.values[c]) < 0 ? -1 : 1};
                }
                tangents.values[c] = tangent;
                binormals.values[c] = computeBitangent(normal, tangent);
            });
            writeDirections(*tangentLayers[i], kFbxTangents, tangents);
            if (!binormals.valueIndices.empty()) writeDirections(binormalLayer, kFbxBinormals, binormals);
        });
    }

    FbxEditor& editor_;
    const FbxRecord& geometry_;
    std::span<const FbxRecord* const> uvLayers_;
    const Mesh& original_;
    const Mesh& edited_;
    Task& task_;

    IndexedAttribute<vec3> originalNormals_;  ///< By corner of `edited_`
    Array<std::uint8_t> isNormalChanged_;     ///< By corner of `edited_`
    std::mutex mutex_;
    std::set<const FbxRecord*> rewrittenLayers_;
};

}  // namespace

bool patchFbxMesh(FbxEditor& editor, const FbxLayout::Geometry& geometry, const Mesh& original,
                  const Mesh& edited, Task& task) {
    return FbxMeshPatcher(editor, geometry, original, edited, task).patch(geometry.deformers);
}

}  // namespace normalscope
