#include "core/diagnose/visibility.h"

#include "core/base/parallel.h"
#include "core/orientation/patch_rays.h"

#include <numeric>
#include <ranges>

namespace normalscope {
namespace {

/// The visible area of ordinary surfaces (x) and of enclosures and grounds (y).
using VisibleArea = dvec2;

bool isDirectionKind(FindingKind kind) {
    return kind == FindingKind::InvertedNormal || kind == FindingKind::MisalignedNormals;
}

/// Returns the faces whose rendering `finding` affects, in ascending order.
Array<Index> findAffectedFaces(const Scene& scene, const Surface& surface, const Finding& finding) {
    const Mesh& mesh = surface.mesh;
    Array<Index> faces = finding.elementKind == ElementKind::WholeMesh
                             ? makeIota(mesh.getFaceCount())
                             : generateArray(finding.elements.size(), [&](Index i) {
                                   return finding.elementKind == ElementKind::Face
                                              ? finding.elements[i]
                                              : surface.topology->getCornerFace(finding.elements[i]);
                               });
    faces.erase(std::ranges::unique(faces).begin(), faces.end());
    std::erase_if(faces, [&](Index face) {
        const Material& material = scene.getMaterial(mesh.findSubmesh(face).material);
        if (isDirectionKind(finding.kind)) return material.isUnlit;
        if (!isWindingKind(finding.kind) || !material.isDoubleSided) return false;
        // A renderer negates the normal on the back of a double-sided face, which is right if the normal
        // follows the winding.
        const auto followsWinding = [&](Index c) {
            return !mesh.normals.hasValue(c) ||
                   glm::dot(mesh.normals.at(c), surface.faceNormals[face].unitNormal) > 0;
        };
        return material.isUnlit ||
               std::ranges::all_of(std::views::iota(mesh.getFirstCorner(face), mesh.getFirstCorner(face + 1)),
                                   followsWinding);
    });
    return faces;
}

class VisibilitySampler {
public:
    VisibilitySampler(const SceneStructure& structure, const SceneOrientation& orientation)
        : structure_(structure), orientation_(orientation) {
        // Nothing hides the outside of a lone solid, so plain areas serve.
        const std::vector<Patch>& patches = orientation.patchSet.patches;
        if (patches.size() == 1 && patches[0].volumeSign != 0 && structure.instances.size() == 1) return;
        world_ = &structure.getWorldSurface();
        totalArea_ = world_->sumAreas(makeIota(world_->getTriangleFaces().size()));
        isOpaque_ = makeOpacityFilter(*world_, orientation.patchSet);
    }

    [[nodiscard]] VisibleArea measureFaces(Index meshIndex, std::span<const Index> faces,
                                           std::size_t sampleCount) const {
        const Surface& surface = structure_.meshes[meshIndex]->surface;
        if (world_ == nullptr) {
            return {
                reduceParallel<double>(
                    faces.size(), [&](double& sum, Index i) { sum += surface.faceNormals[faces[i]].area; }),
                0};
        }
        std::vector<Index> triangles;
        for (const Index offset : world_->getInstanceOffsets(meshIndex)) {
            for (const Index face : faces) {
                for (Index t = surface.mesh.getFirstTriangle(face);
                     t < surface.mesh.getFirstTriangle(face + 1); ++t)
                    triangles.push_back(offset + t);
            }
        }
        // A large surface needs many samples, even in a scene with many meshes.
        constexpr double kSamplesPerScene = 8192;
        const double area = world_->sumAreas(triangles);
        if (area > 0)
            sampleCount =
                std::max(sampleCount, static_cast<std::size_t>(kSamplesPerScene * area / totalArea_));
        VisibleArea counts(0);
        for (const SurfaceSample& sample : world_->sampleTriangles(triangles, sampleCount, meshIndex))
            counts += countViews(sample);
        return counts * (area / static_cast<double>(sampleCount));
    }

private:
    [[nodiscard]] VisibleArea countViews(const SurfaceSample& sample) const {
        const Index face = world_->getTriangleFaces()[sample.triangle];
        const Region* region = orientation_.patchSet.findRegion(face);
        const Patch patch = region != nullptr ? orientation_.patchSet.patches[region->patch] : Patch();
        const Classification classification =
            region != nullptr ? orientation_.classifications[region->patch] : Classification::Correct;
        const auto isSeen = [&](bool isStoredFront, bool facesAir) {
            const std::optional<RayHit> hit =
                world_->castRay(sample, isStoredFront, patch.isTranslucent ? nullptr : isOpaque_);
            if (!hit) return true;
            const Index hitFace = world_->getTriangleFaces()[hit->triangle];
            const Region* hitRegion = orientation_.patchSet.findRegion(hitFace);
            if (hitRegion == nullptr || hit->isFront == (orientation_.flippedFaces[hitFace] != 0))
                return false;

            return isSeenThrough(orientation_.classifications[hitRegion->patch]) ||
                   (facesAir && hit->distance > kMinRoomSize);
        };
        const bool isStoredFront = orientation_.flippedFaces[face] == 0;
        double count =
            isSeen(isStoredFront, region != nullptr && orientation_.facesAir[region->patch]) ? 1 : 0;
        if (patch.isDoubleSided && isSeen(!isStoredFront, false)) ++count;
        return classification == Classification::Enclosure || patch.isGround ? VisibleArea(0, count)
                                                                             : VisibleArea(count, 0);
    }

    const SceneStructure& structure_;
    const SceneOrientation& orientation_;
    const WorldSurface* world_ = nullptr;
    double totalArea_ = 0;
    RayCaster::Filter isOpaque_;
};

void measureVisibleFractions(const SceneStructure& structure, const SceneOrientation& orientation,
                             std::span<Finding> findings, Task& task) {
    const VisibilitySampler sampler(structure, orientation);
    // The sample count of a finding must not depend on the other findings, or `check` and `fix` could rank it
    // differently.
    constexpr std::size_t kMaxKindCount = 2;
    const auto shareBudget = [](std::size_t consumerCount) {
        constexpr std::size_t kRayBudget = 1 << 15;
        return std::clamp<std::size_t>(kRayBudget / consumerCount, 2, 2048);
    };
    std::vector<VisibleArea> meshAreas(structure.meshes.size(), VisibleArea(0));
    forEachJob(meshAreas.size(), [&](std::size_t m) {
        task.throwIfCancelled();
        if (structure.meshes[m])
            meshAreas[m] = sampler.measureFaces(static_cast<Index>(m),
                                                makeIota(structure.scene.meshes[m].getFaceCount()),
                                                shareBudget(meshAreas.size()));
    });
    const VisibleArea total = std::accumulate(meshAreas.begin(), meshAreas.end(), VisibleArea(0));
    const VisibleArea weights(1, total.x > 0 && total.y > total.x ? total.x / total.y : 1);
    forEachJob(findings.size(), [&](std::size_t i) {
        task.throwIfCancelled();
        Finding& finding = findings[i];
        const Mesh& mesh = structure.scene.meshes[finding.mesh];
        if (!structure.meshes[finding.mesh]) {
            finding.visibleFraction = mesh.points.empty() ? 0
                                      : finding.elements.empty()
                                          ? 1
                                          : static_cast<double>(finding.elements.size()) /
                                                static_cast<double>(mesh.getVertexCount());
        } else if (glm::dot(total, weights) > 0) {
            const Array<Index> faces =
                findAffectedFaces(structure.scene, structure.meshes[finding.mesh]->surface, finding);
            const VisibleArea area =
                faces.size() == mesh.getFaceCount()
                    ? meshAreas[finding.mesh]
                    : sampler.measureFaces(finding.mesh, faces,
                                           shareBudget(kMaxKindCount * meshAreas.size()));
            finding.visibleFraction = std::min(glm::dot(area, weights) / glm::dot(total, weights), 1.0);
        }
    });
}

}  // namespace

void rankByVisibility(const SceneStructure& structure, const SceneOrientation& orientation,
                      std::span<Finding> findings, Task& task) {
    if (findings.empty()) return;
    measureVisibleFractions(structure, orientation, findings, task);
    constexpr double kMinErrorFraction = 0.001;
    // A slicer reads the winding of every face of a solid, visible or not.
    const auto isMinor = [&](const Finding& finding) {
        const bool dependsOnVisibility = isDirectionKind(finding.kind) ||
                                         (isWindingKind(finding.kind) && !structure.scene.describesSolids);
        return finding.severity == Severity::Error && dependsOnVisibility &&
               finding.visibleFraction < kMinErrorFraction;
    };
    double minorFraction = 0;
    for (const Finding& finding : findings) minorFraction += isMinor(finding) ? finding.visibleFraction : 0;
    for (Finding& finding : findings) {
        // Many small defects add up to a visible one.
        if (isMinor(finding) && (finding.visibleFraction == 0 || minorFraction < 2 * kMinErrorFraction))
            finding.severity = Severity::Warning;
    }
}

}  // namespace normalscope
