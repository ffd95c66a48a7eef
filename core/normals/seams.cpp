#include "core/normals/seams.h"

#include "core/base/disjoint_sets.h"
#include "core/base/parallel.h"
#include "core/normals/fans.h"
#include "core/normals/weights.h"

namespace normalscope {
namespace {

dmat4 computeCornerMatrix(const Mesh& mesh, const MeshInstance& instance, Index corner) {
    return computeVertexMatrix(mesh, instance, mesh.cornerVertices[corner]);
}

vec3 toWorldNormal(const dmat4& matrix, const vec3& normal) {
    return normalizeOrDefault(computeNormalMatrix(matrix) * dvec3(normal), {});
}

vec3 toLocalNormal(const dmat4& matrix, const dvec3& normal, const vec3& fallback) {
    return normalizeOrDefault(normal * dmat3(matrix), fallback);
}

/// Returns the world-space normal of `mesh` at `fraction` along `edge`, or zero.
vec3 interpolateNormal(const Borders& borders, const Mesh& mesh, const BorderEdge& edge, float fraction) {
    const auto getNormal = [&](int end) {
        return toWorldNormal(computeCornerMatrix(mesh, borders.instances[edge.instance], edge.corners[end]),
                             mesh.normals.at(edge.corners[end]));
    };
    return fraction == 0 || fraction == 1
               ? getNormal(static_cast<int>(fraction))
               : normalizeOrDefault(glm::mix(getNormal(0), getNormal(1), fraction), {});
}

/// Calls `visit(end, fraction)` for each endpoint of side `side` that is on the other edge.
void forEachEndpoint(const Seam& seam, int side, auto visit) {
    for (const Seam::Contact& contact : seam.contacts) {
        if (contact.side == side)
            visit(contact.end, contact.fraction);
        else if (!contact.isTJunction())
            visit(static_cast<int>(contact.fraction), contact.end);
    }
}

bool shareNormal(const Mesh& mesh, Index a, Index b) {
    return mesh.normals.indices[a] == mesh.normals.indices[b] ||
           computeSquaredLength(mesh.normals.at(a) - mesh.normals.at(b)) <=
               (mesh.normalSource == NormalSource::Computed ? 0 : kEqualNormalSquaredChord);
}

}  // namespace

void forEachFanCorner(const Surface& surface, Index corner, const std::function<void(Index)>& visit) {
    for (const Index c : surface.topology->getPointCorners(surface.topology->getCornerPoint(corner))) {
        if (shareNormal(surface.mesh, c, corner)) visit(c);
    }
}

std::optional<bool> isSeamContinuous(const Scene& scene, const Borders& borders, const Seam& seam,
                                     float toleranceSquaredChord) {
    bool isContinuous = true;
    for (const Seam::Contact& contact : seam.contacts) {
        const auto getNormal = [&](int side, float fraction) {
            const BorderEdge& edge = borders.edges[seam.edges[side]];
            return interpolateNormal(borders, scene.meshes[edge.mesh], edge, fraction);
        };
        const vec3 a = getNormal(contact.side, contact.end);
        const vec3 b = getNormal(1 - contact.side, contact.fraction);
        if (a == vec3(0) || b == vec3(0)) return std::nullopt;
        // Interpolation only approximates the surface, and meshes may be quantized separately.
        isContinuous &= computeSquaredLength(a - b) <=
                        toleranceSquaredChord + (contact.isTJunction() ? 16 : 4) * kEqualNormalSquaredChord;
    }
    return isContinuous;
}

SeamJoiner::SeamJoiner(const Borders& borders, std::span<const BorderedSurface> surfaces)
    : borders_(borders),
      surfaces_(surfaces),
      firstInstances_(surfaces.size(), kInvalidIndex),
      cornerFans_(surfaces.size()) {
    for (Index i = 0; i < borders.instances.size(); ++i)
        firstInstances_[borders.instances[i].mesh] = std::min(firstInstances_[borders.instances[i].mesh], i);
}

Index SeamJoiner::findFan(const BorderEdge& edge, int end) {
    const Surface& surface = *surfaces_[edge.mesh].surface;
    Array<Index>& cornerFans = cornerFans_[edge.mesh];
    if (cornerFans.empty()) cornerFans.assign(surface.mesh.getCornerCount(), kInvalidIndex);
    const Index corner = edge.corners[end];
    if (cornerFans[corner] == kInvalidIndex) {
        forEachFanCorner(surface, corner, [&](Index c) { cornerFans[c] = static_cast<Index>(fans_.size()); });
        fans_.push_back({edge.mesh, corner, surface.mesh.normals.at(corner), 0});
    }
    return cornerFans[corner];
}

void SeamJoiner::joinSeam(const Seam& seam) {
    for (const Seam::Contact& contact : seam.contacts) {
        const BorderEdge& other = borders_.edges[seam.edges[1 - contact.side]];
        if (other.instance != firstInstances_[other.mesh]) return;
        const Index fan = findFan(borders_.edges[seam.edges[contact.side]], contact.end);
        if (contact.isTJunction())
            junctions_.push_back(
                {fan, {findFan(other, 0), findFan(other, 1)}, contact.fraction, other.faceNormal});
        else
            joinedFans_.emplace_back(fan, findFan(other, static_cast<int>(contact.fraction)));
    }
}

void SeamJoiner::matchNeighbor(const Seam& seam, int side, const Mesh& neighbor) {
    const BorderEdge& edge = borders_.edges[seam.edges[side]];
    forEachEndpoint(seam, side, [&](int end, float fraction) {
        const dmat4 matrix = computeCornerMatrix(surfaces_[edge.mesh].surface->mesh,
                                                 borders_.instances[edge.instance], edge.corners[end]);
        fixedNormals_.emplace_back(
            findFan(edge, end),
            toLocalNormal(
                matrix, interpolateNormal(borders_, neighbor, borders_.edges[seam.edges[1 - side]], fraction),
                {}));
    });
}

void SeamJoiner::keepNormals(const Seam& seam, int side, const Mesh& mesh) {
    const BorderEdge& edge = borders_.edges[seam.edges[side]];
    for (const int end : {0, 1})
        fixedNormals_.emplace_back(findFan(edge, end), mesh.normals.at(edge.corners[end]));
}

std::vector<SeamFan> SeamJoiner::computeFans(Weighting weighting) {
    const auto getMatrix = [&](const SeamFan& fan) {
        return computeCornerMatrix(surfaces_[fan.mesh].surface->mesh,
                                   borders_.instances[firstInstances_[fan.mesh]], fan.corner);
    };
    // A fan counts by the length of its weighted sum, so that joined fans average as one would.
    const Array<dvec3> contributions = generateArray(fans_.size(), [&](Index f) {
        const Surface& surface = *surfaces_[fans_[f].mesh].surface;
        dvec3 sum(0);
        forEachFanCorner(surface, fans_[f].corner, [&](Index c) {
            const FaceNormal face = surface.getCornerFaceNormal(c);
            sum += dvec3(face.unitNormal) * computeCornerWeight(surface, c, face, weighting);
        });
        const dmat4 matrix = getMatrix(fans_[f]);
        const double areaExponent = weighting == Weighting::Area || weighting == Weighting::AreaAngle ? 1
                                    : weighting == Weighting::Max                                     ? -1
                                                                                                      : 0;
        const double scale =
            areaExponent == 0 ? 1 : std::pow(std::abs(glm::determinant(dmat3(matrix))), areaExponent * 2 / 3);
        return dvec3(toWorldNormal(matrix, fans_[f].normal)) * glm::length(sum) * scale;
    });
    DisjointSets groups(fans_.size());
    for (const auto& [a, b] : joinedFans_) groups.mergeSets(a, b);
    Array<dvec3> normals(fans_.size(), dvec3(0));
    for (Index f = 0; f < fans_.size(); ++f) normals[fans_[f].group = groups.findRoot(f)] += contributions[f];
    const auto getNormal = [&](Index fan) -> dvec3& { return normals[fans_[fan].group]; };

    // A vertex on an edge averages with that edge's face, and matches the shading along it if its ends are
    // settled.
    std::vector<bool> isJunction(fans_.size());
    for (const Junction& junction : junctions_) {
        if (!isJunction[fans_[junction.fan].group])
            getNormal(junction.fan) += dvec3(junction.faceNormal) * glm::length(getNormal(junction.fan));
        isJunction[fans_[junction.fan].group] = true;
    }
    for (dvec3& normal : normals) normal = normalizeOrDefault(normal, {});
    for (const auto& [fan, normal] : fixedNormals_) {
        if (!isValidDirection(normal)) continue;
        getNormal(fan) = toWorldNormal(getMatrix(fans_[fan]), normal);
        fans_[fan].isFixed = fans_[fans_[fan].group].isFixed = true;
    }
    for (const auto& [fan, edgeFans, fraction, faceNormal] : junctions_) {
        if (!fans_[fans_[fan].group].isFixed &&
            std::ranges::none_of(edgeFans, [&](Index f) -> bool { return isJunction[fans_[f].group]; }))
            getNormal(fan) = glm::mix(getNormal(edgeFans[0]), getNormal(edgeFans[1]), double{fraction});
    }
    forEachIndex(fans_.size(), [&](Index f) {
        SeamFan& fan = fans_[f];
        const dmat4 matrix = getMatrix(fan);
        fan.normal = toLocalNormal(matrix, getNormal(f), fan.normal);
        const dmat3 normalMatrix = computeNormalMatrix(matrix);
        if (const dvec3 world = normalMatrix * dvec3(fan.normal); isValidDirection(world))
            fan.normalToWorld = normalMatrix / glm::length(world);
    });
    return std::move(fans_);
}

}  // namespace normalscope
