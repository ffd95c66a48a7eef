#include "core/geometry/triangulate.h"

#include "core/base/parallel.h"
#include "core/geometry/face_normals.h"

#include <array>
#include <deque>
#include <optional>

namespace normalscope {
namespace {

double computeOrientation(const dvec2& a, const dvec2& b, const dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Ear clipping. Only non-convex corners can lie inside an ear; they are stored in a k-d tree to avoid
/// quadratic time on large polygons (100,000 corners).
class EarClipper {
public:
    explicit EarClipper(std::vector<dvec2> polygon) : points_(std::move(polygon)), links_(points_.size()) {
        const auto cornerCount = static_cast<Index>(points_.size());
        for (Index i = 0; i < cornerCount; ++i)
            links_[i] = {(i + cornerCount - 1) % cornerCount, (i + 1) % cornerCount};
        for (Index i = 0; i < cornerCount; ++i) {
            if (computeCornerOrientation(i) <= 0) reflexCorners_.push_back(i);
        }
        nodeBounds_.resize(reflexCorners_.size());
        buildTree(0, reflexCorners_.size());
    }

    void clipEars(Index firstCorner, Index* out) {
        std::deque<Index> queue(points_.size());
        std::ranges::iota(queue, Index{0});
        Index fallbackCorner = 0;
        for (std::size_t remainingCount = points_.size(); remainingCount >= 3; --remainingCount) {
            // A self-intersecting polygon may have no ear; clip an arbitrary corner in that case.
            const Index ear = findNextEar(queue).value_or(fallbackCorner);
            const auto [previous, next] = links_[ear];
            for (const Index corner : {previous, ear, next}) *out++ = firstCorner + corner;
            links_[previous].next = fallbackCorner = next;
            links_[next].previous = previous;
            links_[ear].next = kInvalidIndex;
            // Deferring the adjacent corner keeps the ears small, and therefore the tree queries fast.
            if (!queue.empty() && queue.front() == next) queue.pop_front();
            queue.insert(queue.end(), {previous, next});
        }
    }

private:
    struct Link {
        Index previous, next;
    };
    struct Box {
        dvec2 min, max;
    };
    using Triangle = std::array<dvec2, 3>;

    [[nodiscard]] bool isClipped(Index i) const { return links_[i].next == kInvalidIndex; }
    [[nodiscard]] double computeCornerOrientation(Index i) const {
        return computeOrientation(points_[links_[i].previous], points_[i], points_[links_[i].next]);
    }

    std::optional<Index> findNextEar(std::deque<Index>& queue) const {
        while (!queue.empty()) {
            const Index i = queue.front();
            queue.pop_front();
            if (isClipped(i)) continue;
            const Triangle ear{points_[links_[i].previous], points_[i], points_[links_[i].next]};
            if (ear[1] == ear[0] || ear[1] == ear[2] || ear[0] == ear[2]) return i;
            if (computeCornerOrientation(i) > 0 && !containsReflexCorner(ear, 0, reflexCorners_.size()))
                return i;
        }
        return std::nullopt;
    }

    void buildTree(std::size_t begin, std::size_t end) {
        if (begin == end) return;
        Box box{points_[reflexCorners_[begin]], points_[reflexCorners_[begin]]};
        for (std::size_t i = begin; i < end; ++i) {
            box = {glm::min(box.min, points_[reflexCorners_[i]]),
                   glm::max(box.max, points_[reflexCorners_[i]])};
        }
        const int axis = box.max.x - box.min.x > box.max.y - box.min.y ? 0 : 1;
        const std::size_t middle = std::midpoint(begin, end - 1);
        std::nth_element(reflexCorners_.data() + begin, reflexCorners_.data() + middle,
                         reflexCorners_.data() + end,
                         [&](Index a, Index b) { return points_[a][axis] < points_[b][axis]; });
        nodeBounds_[middle] = box;
        buildTree(begin, middle);
        buildTree(middle + 1, end);
    }

    static bool isDisjoint(const Triangle& t, const Box& box) {
        if (glm::any(glm::lessThan(box.max, glm::min(t[0], glm::min(t[1], t[2])))) ||
            glm::any(glm::greaterThan(box.min, glm::max(t[0], glm::max(t[1], t[2]))))) {
            return true;
        }
        for (int i = 0; i < 3; ++i) {
            const dvec2& a = t[i];
            const dvec2& b = t[(i + 1) % 3];
            if (computeOrientation(
                    a, b, {b.y > a.y ? box.min.x : box.max.x, b.x > a.x ? box.max.y : box.min.y}) < 0) {
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] bool containsReflexCorner(const Triangle& ear, std::size_t begin, std::size_t end) const {
        if (begin == end) return false;
        const std::size_t middle = std::midpoint(begin, end - 1);
        if (isDisjoint(ear, nodeBounds_[middle])) return false;
        const Index i = reflexCorners_[middle];
        const dvec2& p = points_[i];
        if (!isClipped(i) && computeCornerOrientation(i) <= 0 && !std::ranges::contains(ear, p) &&
            !isDisjoint(ear, {p, p})) {
            return true;
        }
        return containsReflexCorner(ear, begin, middle) || containsReflexCorner(ear, middle + 1, end);
    }

    std::vector<dvec2> points_;
    std::vector<Link> links_;
    std::vector<Index> reflexCorners_;
    std::vector<Box> nodeBounds_;
};

void writeTriangleFan(Index firstCorner, Index cornerCount, Index apex, Index* out) {
    for (Index i = 1; i + 1 < cornerCount; ++i) {
        for (const Index step : {Index{0}, i, i + 1}) *out++ = firstCorner + (apex + step) % cornerCount;
    }
}

/// Selects the diagonal from corner 0 unless it produces two triangles with opposing normals.
Index selectQuadApex(const Mesh& mesh, Index firstCorner) {
    const auto getCornerOffset = [&](Index i) {
        return dvec3(mesh.getCornerPosition(firstCorner + i)) - dvec3(mesh.getCornerPosition(firstCorner));
    };
    return glm::dot(glm::cross(getCornerOffset(1), getCornerOffset(2)),
                    glm::cross(getCornerOffset(2), getCornerOffset(3))) > 0
               ? 0
               : 1;
}

}  // namespace

void triangulateFace(const Mesh& mesh, Index face, Index* out) {
    const Index firstCorner = mesh.getFirstCorner(face);
    const Index cornerCount = mesh.getFaceSize(face);
    if (cornerCount <= 4)
        return writeTriangleFan(firstCorner, cornerCount,
                                cornerCount == 4 ? selectQuadApex(mesh, firstCorner) : 0, out);

    // Projecting along the dominant axis, unlike a rotation, keeps collinear corners exactly collinear.
    const vec3 normal = computeFaceNormal(mesh, face).unitNormal;
    const vec3 absNormal = glm::abs(normal);
    const int dominantAxis = absNormal.x > std::max(absNormal.y, absNormal.z)
                                 ? 0
                                 : 1 + static_cast<int>(absNormal.z > absNormal.y);
    const double handedness = normal[dominantAxis] < 0 ? -1 : 1;
    std::vector<dvec2> polygon(cornerCount);
    for (Index i = 0; i < cornerCount; ++i) {
        const vec3& p = mesh.getCornerPosition(firstCorner + i);
        polygon[i] = {p[(dominantAxis + 1) % 3] * handedness, p[(dominantAxis + 2) % 3]};
    }
    EarClipper(std::move(polygon)).clipEars(firstCorner, out);
}

Array<Index> triangulateMesh(const Mesh& mesh) {
    if (mesh.isTriangleMesh()) return makeIota(mesh.getCornerCount());
    Array<Index> corners(3 * mesh.getTriangleCount());
    forEachIndex(mesh.getFaceCount(), [&](Index face) {
        triangulateFace(mesh, face, corners.data() + 3UZ * mesh.getFirstTriangle(face));
    });
    return corners;
}

Buffer<Index> computeTriangleIndices(const Mesh& mesh, const Buffer<Index>& cornerIndices) {
    if (mesh.isTriangleMesh()) return cornerIndices;
    return gatherValues(cornerIndices, triangulateMesh(mesh));
}

Mesh convertToTriangles(const Mesh& mesh) {
    if (mesh.isTriangleMesh()) return mesh;
    const Buffer<Index> corners = computeTriangleIndices(mesh, makeIota(mesh.getCornerCount()));
    Mesh result = mesh;
    result.cornerVertices = gatherValues(mesh.cornerVertices, corners);
    result.forEachAttribute([&](auto& attribute) {
        if (!attribute.empty()) attribute.indices = gatherValues(attribute.indices, corners);
    });
    for (Submesh& submesh : result.submeshes) submesh.firstFace = mesh.getFirstTriangle(submesh.firstFace);
    result.edgeOverrides = {};
    result.lockedNormals = {};
    result.faceOffsets = result.smoothingGroups = result.smoothingMasks = result.sourceFaceIndices = {};
    result.reversedFaces = {};
    return result;
}

}  // namespace normalscope
