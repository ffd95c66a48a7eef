#pragma once

#include "core/edit/element_selection.h"
#include "core/edit/normal_field.h"

namespace normalscope {

struct TransferOptions {
    double blend = 1;  ///< The fraction of the angle from the present normal to the source's
    /// In world units. A vertex that is farther from the source keeps its normals.
    double maxDistance = std::numeric_limits<double>::infinity();
};

struct TransferResult {
    Scene scene;
    std::size_t vertexCount = 0;         ///< Selected vertices, where coincident ones count once
    std::size_t skippedVertexCount = 0;  ///< Those beyond `maxDistance`
};

/// Returns a selection of all faces of `meshes`, each through the first of its `nodes`, which may be empty
/// for all. Unlike other selections, it has an entry without elements for a point cloud, which
/// `transferNormals` takes as all of its points.
[[nodiscard]] ElementSelection selectWholeMeshes(const Scene& scene, const MeshSelection& meshes,
                                                 const std::vector<bool>& nodes = {});

/// Returns the world-space positions of the selected vertices.
[[nodiscard]] std::vector<dvec3> getSelectedPositions(const Scene& scene, const ElementSelection& selection,
                                                      const EditContext& context);

/// Gives the selection the normals of `field`, and locks them.
[[nodiscard]] TransferResult transferNormals(const Scene& scene, const ElementSelection& selection,
                                             const NormalField& field, const TransferOptions& options,
                                             const EditContext& context);

[[nodiscard]] std::string describeSkippedVertices(const TransferResult& result);

/// Returns a warning if `source` is apart from `target` or of a very different size.
/// Otherwise returns an empty string.
[[nodiscard]] std::string describeMisalignment(const Scene& target, const Scene& source,
                                               const dmat4& sourceToTarget);

}  // namespace normalscope
