#include "core/diagnose/normal_defects.h"

#include "core/base/parallel.h"
#include "core/normals/fans.h"
#include "core/normals/weights.h"

namespace normalscope {
namespace {

/// A smooth normal on a thin rim can point behind one of its faces, and custom normals can deviate widely. A
/// normal is therefore inverted only if it is nearly opposite to the average of all faces that use it at a
/// point.
void classifyCornerGroup(const Surface& surface, const FaceMask& flippedFaces, std::span<const Index> corners,
                         Array<NormalDefect>& defects) {
    constexpr double kInvertedCosineThreshold = -0.75;
    constexpr double kMinCoherence = 0.3;
    dvec3 sum(0);
    double totalWeight = 0;
    bool areAllFlipped = true;
    for (const Index c : corners) {
        const double weight = computeCornerWeight(surface, c, Weighting::Angle);
        const bool isFlipped = flippedFaces[surface.topology->getCornerFace(c)] != 0;
        sum += dvec3(surface.getCornerFaceNormal(c).unitNormal) * (isFlipped ? -weight : weight);
        totalWeight += weight;
        areAllFlipped &= isFlipped || weight == 0;
    }
    if (glm::length(sum) <= kMinCoherence * totalWeight) return;
    const double cosine =
        glm::dot(glm::normalize(sum), glm::normalize(dvec3(surface.mesh.normals.at(corners[0]))));
    if (cosine >= (areAllFlipped ? 0 : kInvertedCosineThreshold)) return;
    // A wrong length is an error even where the direction does not matter, so it takes precedence.
    for (const Index c : corners) {
        if (areAllFlipped || defects[c] == NormalDefect::None)
            defects[c] = areAllFlipped ? NormalDefect::FlippedWithFace : NormalDefect::Inverted;
    }
}

bool isSeam(const Surface& surface, Index corner, Index oppositeCorner) {
    const Mesh& mesh = surface.mesh;
    const Index face = surface.topology->getCornerFace(corner);
    const Index otherFace = surface.topology->getCornerFace(oppositeCorner);
    if (!mesh.smoothingGroups.empty() && mesh.smoothingGroups[face] != mesh.smoothingGroups[otherFace])
        return false;
    if (!mesh.smoothingMasks.empty() && !mesh.isSmoothByGroups(corner, oppositeCorner)) return false;
    return mesh.findSubmesh(face).material != mesh.findSubmesh(otherFace).material ||
           std::ranges::any_of(surface.topology->getEndpointCornerPairs(corner, oppositeCorner),
                               [&](const auto& cornerPair) {
                                   return std::ranges::any_of(mesh.uvSets, [&](const auto& uvs) {
                                       return uvs.at(cornerPair.first) != uvs.at(cornerPair.second);
                                   });
                               });
}

bool isFlatShaded(const Surface& surface, Index corner) {
    const Index face = surface.topology->getCornerFace(corner);
    for (Index c = surface.mesh.getFirstCorner(face); c < surface.mesh.getFirstCorner(face + 1); ++c) {
        if (computeSquaredLength(surface.mesh.normals.at(c) - surface.mesh.normals.at(corner)) >
            kEqualNormalSquaredChord) {
            return false;
        }
    }
    return true;
}

}  // namespace

NormalDefect classifyNormalLength(const vec3& normal) {
    // Allows for normals quantized to 8 bits or to two decimal places.
    constexpr double kTolerance = 0.01;
    if (!isValidDirection(normal)) return NormalDefect::Invalid;
    return std::abs(glm::length(dvec3(normal)) - 1) > kTolerance ? NormalDefect::NonUnit : NormalDefect::None;
}

Array<NormalDefect> findNormalDefects(const Surface& surface, const FaceMask& flippedFaces) {
    const IndexedAttribute<vec3>& normals = surface.mesh.normals;
    if (normals.empty()) return {};
    const Topology& topology = *surface.topology;
    const Array<NormalDefect> valueDefects = generateArray(
        normals.values.size(), [&](Index i) { return classifyNormalLength(normals.values[i]); });
    // Degenerate faces are invisible, so their normals are not reported.
    Array<NormalDefect> defects = generateArray(surface.mesh.getCornerCount(), [&](Index c) {
        const NormalDefect defect =
            normals.hasValue(c) ? valueDefects[normals.indices[c]] : NormalDefect::None;
        return defect != NormalDefect::None && surface.getCornerFaceNormal(c).isDegenerate()
                   ? NormalDefect::None
                   : defect;
    });

    Array<Index> candidatePoints =
        collectValues<Index>(surface.mesh.getCornerCount(), [&](Index c, std::vector<Index>& out) {
            const float alignment = glm::dot(normals.at(c), surface.getCornerFaceNormal(c).unitNormal);
            if ((flippedFaces[topology.getCornerFace(c)] != 0 ? -alignment : alignment) < 0)
                out.push_back(topology.getCornerPoint(c));
        });
    if (!candidatePoints.empty()) {
        Array<std::uint8_t> isCandidate(topology.getPointCount(), 0);
        for (const Index point : candidatePoints) isCandidate[point] = 1;
        candidatePoints =
            findIndicesIf(isCandidate.size(), [&](Index point) { return isCandidate[point] != 0; });
    }
    forEachIndex(candidatePoints.size(), [&](Index s) {
        std::vector<Index> corners;
        for (const Index c : topology.getPointCorners(candidatePoints[s])) {
            if (!isValidDirection(normals.at(c))) continue;
            // A flipped, flat-shaded face's normal is classified separately, even if an adjacent face has an
            // equal one.
            if (surface.mesh.hasFacetNormals() ||
                (flippedFaces[topology.getCornerFace(c)] != 0 && isFlatShaded(surface, c))) {
                classifyCornerGroup(surface, flippedFaces, {&c, 1}, defects);
            } else {
                corners.push_back(c);
            }
        }
        std::ranges::stable_sort(corners, {}, [&](Index c) {
            return std::tuple(normals.at(c).x, normals.at(c).y, normals.at(c).z);
        });
        for (auto first = corners.begin(); first != corners.end();) {
            const auto last = std::find_if(first, corners.end(),
                                           [&](Index c) { return normals.at(c) != normals.at(*first); });
            classifyCornerGroup(surface, flippedFaces, {first, last}, defects);
            first = last;
        }
    });
    return defects;
}

bool isHardEdge(const Surface& surface, const EdgeAdjacency& edges, Index corner) {
    const IndexedAttribute<vec3>& normals = surface.mesh.normals;
    return std::ranges::any_of(
        surface.topology->getEndpointCornerPairs(corner, edges.oppositeCorners[corner]),
        [&](const auto& cornerPair) {
            return normals.indices[cornerPair.first] != normals.indices[cornerPair.second] &&
                   computeSquaredLength(normals.at(cornerPair.first) - normals.at(cornerPair.second)) >
                       kEqualNormalSquaredChord;
        });
}

SmoothnessAnalysis analyzeSmoothness(const Surface& surface, const EdgeAdjacency& edges,
                                     const Array<NormalDefect>& defects) {
    // Dihedral angles are represented as squared chords between unit face normals.
    constexpr float kMinVisibleSquaredChord = 4 * kEqualNormalSquaredChord;
    constexpr float kMaxShallowSquaredChord = 0.51F;  // 42°
    const Topology& topology = *surface.topology;
    const auto getDihedralSquaredChord = [&](Index c) {
        return computeSquaredLength(surface.getCornerFaceNormal(c).unitNormal -
                                    surface.getCornerFaceNormal(edges.oppositeCorners[c]).unitNormal);
    };
    const auto getHistogramBin = [&](Index c) {
        return 1 + static_cast<std::size_t>(19 * std::sqrt(getDihedralSquaredChord(c)));
    };
    struct EdgeStatistics {
        float maxSmoothSquaredChord = 0;
        bool hasShallowHardEdge = false;
        std::vector<Index> hardSeamEdges;
        /// Counts of smooth edges (x) and of hard edges outside seams (y), in 3° bins of dihedral angle.
        std::array<glm::u64vec2, 20> histogram{};

        EdgeStatistics& operator+=(const EdgeStatistics& other) {
            maxSmoothSquaredChord = std::max(maxSmoothSquaredChord, other.maxSmoothSquaredChord);
            hasShallowHardEdge |= other.hasShallowHardEdge;
            std::ranges::transform(histogram, other.histogram, histogram.begin(), std::plus());
            hardSeamEdges.append_range(other.hardSeamEdges);
            return *this;
        }
    };
    const auto statistics =
        reduceParallel<EdgeStatistics>(defects.size(), [&](EdgeStatistics& total, Index c) {
            const Index other = edges.oppositeCorners[c];
            if (other >= c || topology.getCornerPoint(c) == topology.getCornerPoint(other) ||
                surface.getCornerFaceNormal(c).isDegenerate() ||
                surface.getCornerFaceNormal(other).isDegenerate()) {
                return;
            }
            const bool isHard = isHardEdge(surface, edges, c);
            if (!isHard)
                total.maxSmoothSquaredChord =
                    std::max(total.maxSmoothSquaredChord, getDihedralSquaredChord(c));
            if (getDihedralSquaredChord(c) > kMaxShallowSquaredChord) return;
            if (!isHard) {
                ++total.histogram.at(getHistogramBin(c)).x;
                return;
            }
            total.hasShallowHardEdge |= getDihedralSquaredChord(c) > kMinVisibleSquaredChord;
            const bool hasValidNormals =
                std::ranges::all_of(topology.getEndpointCornerPairs(c, other), [&](const auto& cornerPair) {
                    return defects[cornerPair.first] == NormalDefect::None &&
                           defects[cornerPair.second] == NormalDefect::None &&
                           surface.mesh.normals.hasValue(cornerPair.first) &&
                           surface.mesh.normals.hasValue(cornerPair.second);
                });
            if (!hasValidNormals || (isFlatShaded(surface, c) && isFlatShaded(surface, other))) return;
            // Averaging each side alone cannot split normals by much more than the fold between them.
            const bool isSplitByDesign =
                std::ranges::any_of(topology.getEndpointCornerPairs(c, other), [&](const auto& cornerPair) {
                    return computeSquaredLength(surface.mesh.normals.at(cornerPair.first) -
                                                surface.mesh.normals.at(cornerPair.second)) >
                           kMaxShallowSquaredChord + 2 * getDihedralSquaredChord(c);
                });
            if (!isSplitByDesign && isSeam(surface, c, other)) {
                total.hardSeamEdges.push_back(c);
            } else {
                ++total.histogram.at(getHistogramBin(c)).y;
            }
        });

    // A hard edge is intentional if edges with similar angles are often hard, as with a crease angle.
    const auto isSeamCrack = [&](Index c) {
        const glm::u64vec2 similarEdgeCounts = statistics.histogram.at(getHistogramBin(c) - 1) +
                                               statistics.histogram.at(getHistogramBin(c)) +
                                               statistics.histogram.at(getHistogramBin(c) + 1);
        return getDihedralSquaredChord(c) <= 1.1F * statistics.maxSmoothSquaredChord &&
               10 * similarEdgeCounts.y <= similarEdgeCounts.x;
    };
    SmoothnessAnalysis smoothness{
        {}, statistics.hasShallowHardEdge && statistics.maxSmoothSquaredChord <= kMinVisibleSquaredChord};
    std::ranges::copy_if(statistics.hardSeamEdges, std::back_inserter(smoothness.seamCracks), isSeamCrack);
    return smoothness;
}

Array<Index> findStaleTangents(const Mesh& mesh) {
    constexpr double kToleranceDegrees = 2;
    return findIndicesIf(mesh.tangents.empty() ? 0 : mesh.getCornerCount(), [&](Index c) {
        if (!mesh.tangents.hasValue(c) || !isValidDirection(mesh.normals.at(c))) return false;
        const vec3 tangent = mesh.tangents.at(c);
        return !isValidDirection(tangent) ||
               std::abs(computeAngleDegrees(tangent, mesh.normals.at(c)) - 90) > kToleranceDegrees;
    });
}

}  // namespace normalscope
