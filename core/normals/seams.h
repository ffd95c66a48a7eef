#pragma once

#include "core/geometry/borders.h"
#include "core/normals/normal_settings.h"

#include <functional>

namespace normalscope {

/// The corners of a mesh that share a normal at one point of a seam.
struct SeamFan {
    Index mesh;
    Index corner;           ///< The first of them
    vec3 normal;            ///< The normal that closes the seam, in the mesh's own space
    Index group;            ///< Equal for the fans that share that normal in world space
    bool isFixed = false;   ///< Whether the normal is a given one instead of an average
    mat3 normalToWorld{1};  ///< Scaled to keep the length of `normal`
};

/// Gives the fans on both sides of seams one normal.
class SeamJoiner {
public:
    /// `surfaces` hold the present normals.
    SeamJoiner(const Borders& borders, std::span<const BorderedSurface> surfaces);

    /// Averages the normals of both sides.
    void joinSeam(const Seam& seam);
    /// Gives side `side` the normals that the other side has in `neighbor`.
    void matchNeighbor(const Seam& seam, int side, const Mesh& neighbor);
    /// Gives side `side` the normals that it has in `mesh`.
    void keepNormals(const Seam& seam, int side, const Mesh& mesh);

    [[nodiscard]] std::vector<SeamFan> computeFans(Weighting weighting);

private:
    struct Junction {
        Index fan;
        std::array<Index, 2> edgeFans;
        float fraction;
        vec3 faceNormal;
    };

    Index findFan(const BorderEdge& edge, int end);

    const Borders& borders_;
    std::span<const BorderedSurface> surfaces_;
    std::vector<Index> firstInstances_;     ///< By mesh
    std::vector<Array<Index>> cornerFans_;  ///< By mesh, allocated on first use
    std::vector<SeamFan> fans_;
    std::vector<std::pair<Index, Index>> joinedFans_;
    std::vector<std::pair<Index, vec3>> fixedNormals_;  ///< In the space of the fan's mesh
    std::vector<Junction> junctions_;
};

/// Calls `visit` with each corner of `surface` that shares the point and the normal of `corner`.
void forEachFanCorner(const Surface& surface, Index corner, const std::function<void(Index)>& visit);

/// Whether the normals of the meshes of `scene` are equal on both sides of `seam`, up to rounding and to
/// `toleranceSquaredChord`. Returns nothing if any is invalid.
[[nodiscard]] std::optional<bool> isSeamContinuous(const Scene& scene, const Borders& borders,
                                                   const Seam& seam, float toleranceSquaredChord = 0);

}  // namespace normalscope
