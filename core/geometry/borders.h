#pragma once

#include "core/geometry/surface.h"
#include "core/scene/pose.h"

namespace normalscope {

/// Returns the start corners of the edges that have one face.
[[nodiscard]] Array<Index> findBorderCorners(const Surface& surface);

/// An open edge of a mesh instance.
struct BorderEdge {
    Index instance;
    Index mesh;
    std::array<Index, 2> corners;  ///< At its start and at its end
    vec3 faceNormal;               ///< In world space
};

/// Two open edges that run along each other in opposite directions.
struct Seam {
    /// An endpoint of one of the edges, and where it lies on the other.
    struct Contact {
        std::uint8_t side;  ///< Index into `edges`
        std::uint8_t end;   ///< Index into `BorderEdge::corners`
        float fraction;     ///< Along the other edge; exactly 0 or 1 at one of its endpoints

        [[nodiscard]] bool isTJunction() const { return fraction != 0 && fraction != 1; }
    };

    std::array<Index, 2> edges;
    std::array<Contact, 2> contacts;  ///< The ends of the shared stretch

    [[nodiscard]] bool hasTJunction() const { return contacts[0].isTJunction() || contacts[1].isTJunction(); }
};

/// A mesh with open edges. Both members are empty for a mesh that takes no part.
struct BorderedSurface {
    const Surface* surface = nullptr;
    Array<Index> corners{};  ///< See `findBorderCorners`
};

struct BorderOptions {
    bool isPerMesh = false;   ///< Whether only edges of one instance may meet
    double weldDistance = 0;  ///< In world units. Rounding errors are always tolerated.
};

/// The open edges of a scene in its rest pose, and those among them that meet and stay together in animation.
struct Borders {
    std::vector<MeshInstance> instances;
    std::vector<Index> instanceCounts;  ///< By mesh
    Array<BorderEdge> edges;
    Array<Seam> seams;

    /// `surfaces` parallels the meshes of `scene`.
    Borders(const Scene& scene, std::span<const BorderedSurface> surfaces, const BorderOptions& options,
            Task& task);

    /// Whether the normals at `seam` also serve instances that have other neighbors.
    [[nodiscard]] bool isSharedByInstances(const Seam& seam) const {
        const BorderEdge& a = edges[seam.edges[0]];
        const BorderEdge& b = edges[seam.edges[1]];
        return a.instance != b.instance && instanceCounts[a.mesh] + instanceCounts[b.mesh] > 2;
    }
};

}  // namespace normalscope
