#pragma once

#include "core/base/names.h"
#include "core/base/shared_vector.h"
#include "core/scene/clip.h"
#include "core/scene/material.h"
#include "core/scene/mesh.h"

#include <glm/ext/quaternion_double.hpp>

#include <optional>

namespace normalscope {

struct Node {
    std::string name;
    Index parent = kInvalidIndex;
    Index mesh = kInvalidIndex;
    Index skin = kInvalidIndex;

    dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    dvec3 scale{1};
    /// Overrides translation, rotation and scale in a node that is not animated. May contain shear.
    std::optional<dmat4> matrix{};
    std::vector<float> morphWeights{};

    [[nodiscard]] dmat4 computeLocalMatrix() const;
};

struct Skin {
    std::vector<Index> joints;  ///< Node indices
    std::vector<dmat4> inverseBindMatrices;
};

enum class UpAxis : std::uint8_t { Y, Z };

constexpr auto getEnumNames(UpAxis /*tag*/) {
    return makeNameList("y", "z");
}

/// The complete contents of a model. Copies share their meshes, nodes and large arrays.
struct Scene {
    SharedVector<Mesh> meshes;
    SharedVector<Node> nodes;  ///< Parents precede their children
    std::vector<Material> materials;
    std::vector<Image> images;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    UpAxis upAxis = UpAxis::Y;  ///< The format's usual one, unless `declaresUpAxis`
    bool declaresUpAxis = false;
    std::optional<double> metersPerUnit;  ///< Absent if the file declares no unit
    /// Whether the format specifies that back faces are culled unless the material is double-sided.
    bool cullsBackFaces = false;
    /// Whether the format describes solids, in which winding separates inside from outside even where it is
    /// not visible.
    bool describesSolids = false;

    /// Adds `mesh` and a root node that references it.
    void addMeshNode(Mesh mesh);
    /// Adds a default material and assigns it to the submeshes that have no material.
    Material& addDefaultMaterial();
    /// Calls `addDefaultMaterial` if only some submeshes have a material, which few formats can express.
    void completeMaterials();

    /// Returns the material at `index`, or the default material for `kInvalidIndex`.
    [[nodiscard]] const Material& getMaterial(Index index) const;
};

/// Returns whether an edit changed the normals, tangents or winding of a mesh.
[[nodiscard]] bool isEdited(const Mesh& before, const Mesh& after);
[[nodiscard]] bool isAnyMeshEdited(const Scene& before, const Scene& after);
/// Returns whether an edit changed anything that a file stores: a mesh, a material or an image.
[[nodiscard]] bool isContentEdited(const Scene& before, const Scene& after);
/// Like `isContentEdited`, but also counts locks and edge overrides.
[[nodiscard]] bool isEdited(const Scene& before, const Scene& after);

/// Whether image `index` of `before` has other content in `after`.
[[nodiscard]] inline bool isImageReplaced(const Scene& before, const Scene& after, std::size_t index) {
    return !before.images[index].bytes.sharesStorage(after.images[index].bytes);
}

/// Returns the name of each mesh; for an unnamed one, that of its first named node, or else "Mesh N".
[[nodiscard]] std::vector<std::string> getMeshDisplayNames(const Scene& scene);

/// Returns the local-to-world matrix of each node.
[[nodiscard]] std::vector<dmat4> computeWorldMatrices(const SharedVector<Node>& nodes);

/// The meshes that an edit applies to: one flag per mesh, or empty to select all.
using MeshSelection = std::vector<bool>;

[[nodiscard]] inline bool isMeshSelected(const MeshSelection& selection, std::size_t meshIndex) {
    return selection.empty() || selection[meshIndex];
}

}  // namespace normalscope
