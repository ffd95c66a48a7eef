#include "core/diagnose/viewpoint.h"

#include <numbers>

namespace normalscope {
namespace {

/// Returns `preferredDirection`, then a Fibonacci lattice on the sphere by ascending angle from it.
std::vector<dvec3> makeCandidateDirections(const dvec3& preferredDirection) {
    constexpr int kLatticeSize = 32;
    const dvec3 tangent = computePerpendicular(preferredDirection);
    const dmat3 basis(tangent, glm::cross(preferredDirection, tangent), preferredDirection);
    std::vector<dvec3> directions{preferredDirection};
    for (int i = 0; i < kLatticeSize; ++i) {
        const double z = 1 - (2.0 * i + 1) / kLatticeSize;
        const double angle = 2 * std::numbers::pi * std::numbers::phi * i;
        directions.push_back(basis *
                             dvec3(std::sqrt(1 - z * z) * dvec2(std::cos(angle), std::sin(angle)), z));
    }
    return directions;
}

/// Returns whether `eye` sees the outward side of `sample`, at more than a grazing angle.
bool isFacingEye(const FindingSample& sample, const dvec3& eye) {
    constexpr double kMinCosine = 0.25;
    return sample.outwardDirection == dvec3(0) ||
           glm::dot(sample.outwardDirection, glm::normalize(eye - sample.position)) > kMinCosine;
}

class ViewpointSearch {
public:
    ViewpointSearch(const Finding& finding, const FindingLocation& location, const ViewpointQuery& query,
                    const Task& task)
        : finding_(finding),
          location_(location),
          query_(query),
          task_(task),
          directions_(makeCandidateDirections(query.preferredDirection)) {}

    [[nodiscard]] Viewpoint makeOverview(const dvec3& direction) const {
        return {location_.bounds.getCenter(), direction, query_.computeFitDistance(direction)};
    }

    /// Returns the overview that shows the most samples, or the first that shows a third of them.
    std::optional<Viewpoint> findOverview() {
        std::optional<Viewpoint> best;
        std::ptrdiff_t bestCount = 0;
        for (const dvec3& direction : directions_) {
            if (3 * bestCount >= std::ssize(location_.samples) || 2 * rayCount_ >= query_.maxRayCount) break;
            const Viewpoint viewpoint = makeOverview(direction);
            const dvec3 eye = viewpoint.getEyePosition();
            const auto visibleCount =
                std::ranges::count_if(location_.samples, [&](const FindingSample& sample) {
                    return isFacingEye(sample, eye) && !findOccluder(sample, eye);
                });
            if (visibleCount <= bestCount) continue;
            best = viewpoint;
            bestCount = visibleCount;
        }
        return best;
    }

    /// Returns the most distant unoccluded view of the first sample that has one.
    std::optional<Viewpoint> findCloseUp() {
        std::optional<Viewpoint> best;
        for (const FindingSample& sample : location_.samples) {
            for (const dvec3& direction : directions_) {
                if (rayCount_ >= query_.maxRayCount) return best;
                const std::optional<Viewpoint> viewpoint = advancePastOccluders(sample, direction);
                if (viewpoint && (!best || viewpoint->distance > best->distance)) best = viewpoint;
            }
            if (best) break;
        }
        return best;
    }

private:
    /// Returns the position of the surface that hides `sample` from `eye`, unless it is part of the finding.
    std::optional<dvec3> findOccluder(const FindingSample& sample, const dvec3& eye) {
        constexpr double kRelativeTolerance = 1e-4;
        task_.throwIfCancelled();
        ++rayCount_;
        const std::optional<PickResult> hit = query_.castRay({eye, glm::normalize(sample.position - eye)});
        if (!hit || glm::distance(eye, hit->position) >=
                        (1 - kRelativeTolerance) * glm::distance(eye, sample.position))
            return std::nullopt;
        const bool isPartOfFinding =
            hit->mesh == finding_.mesh && (hit->face == sample.face || finding_.elements.empty() ||
                                           (finding_.elementKind == ElementKind::Face &&
                                            std::ranges::contains(finding_.elements, hit->face)));
        return isPartOfFinding ? std::nullopt : std::optional(hit->position);
    }

    std::optional<Viewpoint> advancePastOccluders(const FindingSample& sample, const dvec3& direction) {
        constexpr int kMaxOccluderCount = 6;
        constexpr double kClearanceFactor = 0.9;
        Viewpoint viewpoint{sample.position, direction, query_.computeFitDistance(direction)};
        // A closer view would show nothing but the surface around the sample.
        const double minDistance = viewpoint.distance / 20;
        if (!isFacingEye(sample, viewpoint.getEyePosition())) return std::nullopt;
        for (int i = 0; i <= kMaxOccluderCount && viewpoint.distance >= minDistance; ++i) {
            const std::optional<dvec3> occluder = findOccluder(sample, viewpoint.getEyePosition());
            if (!occluder) return viewpoint;
            viewpoint.distance = kClearanceFactor * glm::distance(*occluder, sample.position);
        }
        return std::nullopt;
    }

    const Finding& finding_;
    const FindingLocation& location_;
    const ViewpointQuery& query_;
    const Task& task_;
    std::vector<dvec3> directions_;
    std::size_t rayCount_ = 0;
};

}  // namespace

Viewpoint findUnoccludedViewpoint(const Finding& finding, const FindingLocation& location,
                                  const ViewpointQuery& query, const Task& task) {
    ViewpointSearch search(finding, location, query, task);
    return search.findOverview()
        .or_else([&] { return search.findCloseUp(); })
        .value_or(search.makeOverview(query.preferredDirection));
}

}  // namespace normalscope
