#include "core/diagnose/compare.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/diagnose/match_corners.h"
#include "core/geometry/measure.h"
#include "core/geometry/merge.h"
#include "core/geometry/triangulate.h"
#include "core/normals/recompute.h"
#include "core/normals/weights.h"
#include "core/scene/inventory.h"
#include "core/scene/pose.h"
#include "core/scene/reverse.h"
#include "core/scene/units.h"

#include <format>
#include <set>

namespace normalscope {
namespace {

double convertSquaredChordToDegrees(double squaredChord) {
    return squaredChord == 0 ? 0
                             : glm::degrees(2 * computeAngle(std::sqrt(squaredChord),
                                                             std::sqrt(std::max(0.0, 4 - squaredChord))));
}

IndexedAttribute<vec3> getUnitNormals(const Mesh& mesh) {
    const Buffer<vec3>& values = mesh.normals.values;
    return {generateArray(values.size(), [&](Index i) { return normalizeOrDefault(values[i], vec3(0)); }),
            mesh.normals.indices};
}

struct DifferenceTotals {
    NormalDifference normals;
    double degreesSum = 0;
    std::size_t unmatchedCount = 0;
    std::size_t reversedFaceCount = 0;
    std::size_t changedUvCount = 0;
    std::size_t changedColorCount = 0;

    DifferenceTotals& operator+=(const DifferenceTotals& other) {
        normals += other.normals;
        *this = {normals,
                 degreesSum + other.degreesSum,
                 unmatchedCount + other.unmatchedCount,
                 reversedFaceCount + other.reversedFaceCount,
                 changedUvCount + other.changedUvCount,
                 changedColorCount + other.changedColorCount};
        return *this;
    }
};

DifferenceTotals compareCorners(const Mesh& a, const Mesh& b, const CornerMatch& match) {
    constexpr float kUvTolerance = 1e-4F;
    constexpr float kColorTolerance = 0.01F;
    const IndexedAttribute<vec3> normalsA = getUnitNormals(a);
    const IndexedAttribute<vec3> normalsB = getUnitNormals(b);
    DifferenceTotals total =
        reduceParallel<DifferenceTotals>(b.getCornerCount(), [&](DifferenceTotals& partial, Index c) {
            const Index matchedCorner = match.corners[c];
            if (matchedCorner == kInvalidIndex) {
                ++partial.unmatchedCount;
                return;
            }
            partial.degreesSum += convertSquaredChordToDegrees(
                partial.normals.addNormalPair(normalsA.at(matchedCorner), normalsB.at(c)));
            if (!a.uvSets.empty() && !b.uvSets.empty()) {
                partial.changedUvCount +=
                    glm::distance(a.uvSets[0].at(matchedCorner), b.uvSets[0].at(c)) > kUvTolerance ? 1 : 0;
            }
            partial.changedColorCount +=
                glm::distance(a.colors.at(matchedCorner, vec4(1)), b.colors.at(c, vec4(1))) > kColorTolerance
                    ? 1
                    : 0;
        });
    total.reversedFaceCount = match.reversedFaceCount;
    return total;
}

/// A polygon is triangulated as an export would do it if the other scene has only triangles.
Scene prepareForComparison(Scene scene, const Scene& other, Task& task) {
    scene = fillAllMissingNormals(std::move(scene), task);
    if (std::ranges::all_of(other.meshes, &Mesh::isTriangleMesh))
        forEachJob(scene.meshes.size(),
                   [&](std::size_t m) { scene.meshes.set(m, convertToTriangles(scene.meshes[m])); });
    return scene;
}

/// Compares the normals of each morph target at weight 1, for meshes with equal morph target counts.
DifferenceTotals compareMorphTargets(const Scene& a, const Scene& b, Task& task) {
    DifferenceTotals total;
    for (std::size_t m = 0; m < a.meshes.size() && a.meshes.size() == b.meshes.size(); ++m) {
        const std::size_t morphTargetCount = a.meshes[m].morphTargets.size();
        if (morphTargetCount == 0 || morphTargetCount != b.meshes[m].morphTargets.size()) continue;
        const CornerMatch match = matchCorners(a.meshes[m], b.meshes[m], task);
        for (std::size_t morphTargetIndex = a.meshes[m].isKeyframed ? 1 : 0;
             morphTargetIndex < morphTargetCount; ++morphTargetIndex) {
            MeshInstance pose;
            pose.morphWeights.resize(morphTargetCount);
            pose.morphWeights[morphTargetIndex] = 1;
            const DifferenceTotals posedTotals =
                compareCorners(deformMesh(a.meshes[m], pose), deformMesh(b.meshes[m], pose), match);
            total += {posedTotals.normals, posedTotals.degreesSum};
        }
    }
    return total;
}

void comparePointClouds(const Mesh& a, const Mesh& b, DifferenceTotals& total) {
    if (a.getVertexCount() != b.getVertexCount() || !a.isPointCloud() || !b.isPointCloud()) return;
    const double tolerance = kRelativePositionTolerance * computeBounds(a.positions).getDiagonalLength();
    for (const Index v : a.points) {
        const auto getUnitNormal = [&](const Mesh& mesh) {
            return mesh.normals.values.size() == mesh.getVertexCount()
                       ? normalizeOrDefault(mesh.normals.values[v], {})
                       : vec3(0);
        };
        total.unmatchedCount +=
            glm::distance(a.origin + dvec3(a.positions[v]), b.origin + dvec3(b.positions[v])) > tolerance ? 1
                                                                                                          : 0;
        total.degreesSum +=
            convertSquaredChordToDegrees(total.normals.addNormalPair(getUnitNormal(a), getUnitNormal(b)));
    }
}

std::set<std::string_view> collectImageContents(const Scene& scene) {
    std::set<std::string_view> contents;
    for (const Image& image : scene.images) contents.insert(asStringView(image.bytes));
    return contents;
}

bool areClipsEqual(const Clip& a, const Clip& b) {
    const auto areClose = [](float x, float y) {
        return std::abs(x - y) <= 1e-5F * std::max(1.0F, std::abs(x));
    };
    return std::ranges::equal(a.channels, b.channels,
                              [&](const AnimationChannel& p, const AnimationChannel& q) {
                                  return p.interpolation == q.interpolation &&
                                         std::ranges::equal(p.values, q.values, areClose);
                              }) &&
           areClose(static_cast<float>(a.duration), static_cast<float>(b.duration));
}

/// Compares UV sets and transforms, between materials with the same index.
bool areMappingsEqual(const Material& a, const Material& b) {
    return std::ranges::all_of(Material::kTextureMembers, [&](auto member) {
        const Texture& x = a.*member;
        const Texture& y = b.*member;
        return !x.hasImage() || !y.hasImage() ||
               (x.uvSet == y.uvSet && glm::distance(vec4(x.offset, x.scale), vec4(y.offset, y.scale)) +
                                              std::abs(x.rotation - y.rotation) <
                                          1e-5F);
    });
}

void compareContents(const Scene& a, const Scene& b, std::vector<std::string>& differences) {
    const SceneInventory first = computeInventory(a);
    const SceneInventory second = computeInventory(b);
    for (std::size_t i = 0; i < SceneInventory::ItemCount; ++i) {
        const auto item = static_cast<SceneInventory::Item>(i);
        // Normals and transforms are compared by their effect.
        if (first.counts[item] == second.counts[item] || item == SceneInventory::Normals ||
            item == SceneInventory::Hierarchy)
            continue;
        differences.push_back(
            item < SceneInventory::Polygons
                ? std::format("{}: {} vs. {}", getItemName(item), first.counts[item], second.counts[item])
                : std::format("{}: only in the {} model", getItemName(item),
                              first.counts[item] > 0 ? "first" : "second"));
    }
    if (a.materials.size() == b.materials.size()) {
        std::vector<std::string> settings = listMaterialDifferences(a.materials, b.materials);
        if (!std::ranges::equal(a.materials, b.materials, areMappingsEqual))
            settings.emplace_back("UV set or transform of a texture");
        if (!settings.empty())
            differences.push_back(std::format("material settings ({})", joinStrings(settings, ", ")));
    }
    if (a.images.size() == b.images.size() && collectImageContents(a) != collectImageContents(b))
        differences.emplace_back("texture images");
    if (a.clips.size() == b.clips.size() && !std::ranges::equal(a.clips, b.clips, areClipsEqual))
        differences.emplace_back("animation keys");
}

}  // namespace

float NormalDifference::addNormalPair(const vec3& a, const vec3& b) {
    const float squaredChord = (a == vec3(0)) != (b == vec3(0)) ? 4 : computeSquaredLength(a - b);
    *this += {1, squaredChord > kUnchangedSquaredChord ? 1U : 0U, squaredChord};
    return squaredChord;
}

NormalDifference& NormalDifference::operator+=(const NormalDifference& other) {
    return *this = {comparedCount + other.comparedCount, changedCount + other.changedCount,
                    std::max(maxSquaredChord, other.maxSquaredChord)};
}

double NormalDifference::getMaxDegrees() const {
    return convertSquaredChordToDegrees(maxSquaredChord);
}

NormalDifference compareEditedNormals(const Mesh& before, const Mesh& after) {
    if (before.normals.empty() || after.normals.empty()) return {};
    const IndexedAttribute<vec3> oldNormals = getUnitNormals(before);
    const IndexedAttribute<vec3> newNormals =
        after.normalSource == NormalSource::Computed ? after.normals : getUnitNormals(after);
    if (after.isPointCloud()) {
        return reduceParallel<NormalDifference>(std::min(oldNormals.values.size(), newNormals.values.size()),
                                                [&](NormalDifference& total, Index v) {
                                                    total.addNormalPair(oldNormals.values[v],
                                                                        newNormals.values[v]);
                                                });
    }
    return reduceParallel<NormalDifference>(after.getFaceCount(), [&](NormalDifference& total, Index face) {
        for (Index c = after.getFirstCorner(face), end = after.getFirstCorner(face + 1); c < end; ++c) {
            const Index originalCorner = after.isFaceReversed(face) ? getReversedCorner(after, face, c) : c;
            if (oldNormals.indices[originalCorner] != kInvalidIndex)
                total.addNormalPair(oldNormals.values[oldNormals.indices[originalCorner]], newNormals.at(c));
        }
    });
}

SceneComparison compareScenes(const Scene& a, const Scene& b, Task& task) {
    task.beginStage("Comparing");
    const Scene completedA = prepareForComparison(a, b, task);
    const Scene completedB = prepareForComparison(b, a, task);
    const Scene bakedA = bakeScene(completedA);
    const Scene bakedB = bakeScene(completedB, {}, computeUnitConversion(b, a));
    const Mesh joinedA = mergeMeshes(bakedA.meshes);
    const Mesh joinedB = mergeMeshes(bakedB.meshes);
    DifferenceTotals total = compareCorners(joinedA, joinedB, matchCorners(joinedA, joinedB, task));
    total += compareMorphTargets(completedA, completedB, task);
    for (std::size_t m = 0; m < std::min(bakedA.meshes.size(), bakedB.meshes.size()); ++m) {
        comparePointClouds(bakedA.meshes[m], bakedB.meshes[m], total);
    }

    SceneComparison result{total.normals,
                           total.normals.comparedCount > 0
                               ? total.degreesSum / static_cast<double>(total.normals.comparedCount)
                               : 0,
                           {}};
    if (total.unmatchedCount > 0)
        result.otherDifferences.push_back("positions of " + formatCount(total.unmatchedCount, "corner"));
    if (total.reversedFaceCount > 0)
        result.otherDifferences.push_back("winding of " + formatCount(total.reversedFaceCount, "face"));
    if (total.changedUvCount > 0)
        result.otherDifferences.push_back("UVs of " + formatCount(total.changedUvCount, "corner"));
    if (total.changedColorCount > 0)
        result.otherDifferences.push_back("colors of " + formatCount(total.changedColorCount, "corner"));
    compareContents(a, b, result.otherDifferences);
    return result;
}

}  // namespace normalscope
