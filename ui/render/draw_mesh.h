#pragma once

#include "core/geometry/vertex_split.h"
#include "core/normals/live_normals.h"
#include "ui/render/arrow_anchors.h"
#include "ui/render/view_settings.h"

#include <bitset>

namespace normalscope {

/// The optional, expensive draw data that the view settings require.
struct DrawRequirements {
    ArrowKind arrowKind = ArrowKind::None;
    bool needsWireframe = false;
    bool needsSpecialEdges = false;
    bool needsDeviation = false;
    bool needsComparison = false;  ///< For the split view
    bool needsLodMeshes = false;
    std::optional<Weighting> liveNormalWeighting{};
    bool needsUvSeams = false;
    bool needsAllTangents = false;  ///< Otherwise only normal maps need them
    using MapSet = std::bitset<Material::kTextureMembers.size()>;
    MapSet neededMaps{};
    Path environment{};  ///< Empty unless shading is PBR
    Path matcap{};
    /// Takes the place of the original scene in the split view and the heat map. In the same coordinates.
    std::shared_ptr<const Scene> otherVersion{};
    std::shared_ptr<const Scene> attachment{};  ///< Is drawn with the scene, and animated in step

    static MapSet findNeededMaps(const ViewSettings& viewSettings);
    static DrawRequirements fromViewSettings(const ViewSettings& viewSettings);
    bool operator==(const DrawRequirements&) const = default;
};

/// GPU vertex and index arrays, with one value of each attribute per vertex.
struct DrawArrays {
    VertexSplit vertexSplit;
    Buffer<Index> triangleIndices;
    Buffer<vec3> positions;
    /// Empty for points without normals, and for a large flat-shaded mesh, whose normals the shader derives.
    Buffer<vec3> normals;
    Buffer<vec4> tangents;
    Buffer<vec4> colors;
    std::vector<Buffer<vec2>> uvSets;
    /// A position delta and a normal delta per morph target and vertex.
    Buffer<vec3> morphDeltas;
    /// (joint index, weight) pairs per vertex.
    Buffer<vec2> jointWeights;
    /// The angle between the current and the original normal, per vertex.
    Buffer<float> deviationAngles;
};

/// A simplified index buffer over the same vertices, drawn during camera motion.
struct LodMesh {
    Buffer<Index> triangleIndices;
    std::vector<std::size_t> submeshEndOffsets;  ///< End offsets in `triangleIndices`
};

/// Each edge is identified by its start corner.
struct FeatureEdges {
    Array<Index> hard;
    Array<Index> boundary;
    Array<Index> nonManifold;
};

/// The draw data of one mesh. Optional members are empty unless `DrawRequirements` requests them.
struct DrawMesh {
    Mesh sourceMesh;
    Mesh mesh;           ///< `sourceMesh` with missing normals generated, and the tangents that are needed
    Mesh referenceMesh;  ///< The original mesh with the current winding, for the heat map
    Bounds bounds;
    DrawArrays arrays;
    Buffer<Index> wireframeIndices;
    std::shared_ptr<const ArrowAnchors> vertexAnchors;
    std::shared_ptr<const CsrArray> vertexCorners;
    std::shared_ptr<const ArrowAnchors> faceAnchors;
    std::shared_ptr<const FeatureEdges> specialEdges;
    std::shared_ptr<const Array<Index>> uvSeams;  ///< Start corners
    std::shared_ptr<const LiveNormals> liveNormals;
    std::shared_ptr<const LodMesh> lodMesh;

    /// Synchronizes with `currentMesh` and `requirements`, rebuilding only stale data. `originalMesh` has the
    /// faces as loaded and the heat map's reference normals; `lodRatio` is the maximum fraction of triangles
    /// that the LOD mesh retains.
    void update(const Scene& scene, const Mesh& currentMesh, const Mesh& originalMesh,
                const DrawRequirements& requirements, double lodRatio, Task& task);

    /// Returns the angle between `normalsA` and `normalsB` for each GPU vertex.
    [[nodiscard]] Buffer<float> computeDeviationAngles(const IndexedAttribute<vec3>& normalsA,
                                                       const IndexedAttribute<vec3>& normalsB) const;

private:
    void buildArrays();

    bool hasGeneratedTangents_ = false;
};

}  // namespace normalscope
