#include "core/geometry/point_tree.h"

#include <nanoflann.hpp>

namespace normalscope {

struct KdTree::Impl {
    struct PointCloudAdaptor {
        Buffer<vec3> points;

        // NOLINTBEGIN(readability-identifier-naming): names required by nanoflann
        [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
        [[nodiscard]] float kdtree_get_pt(std::size_t i, std::size_t axis) const {
            return (&points[i].x)[axis];
        }
        template <class Box>
        bool kdtree_get_bbox(Box& /*box*/) const {
            return false;
        }
        // NOLINTEND(readability-identifier-naming)
    };
    static constexpr std::size_t kLeafSize = 16;

    explicit Impl(Buffer<vec3> points) : adaptor{std::move(points)}, index(3, adaptor, {kLeafSize}) {}

    PointCloudAdaptor adaptor;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, PointCloudAdaptor>,
                                        PointCloudAdaptor, 3, Index>
        index;
};

KdTree::KdTree(Buffer<vec3> points) : impl_(std::make_shared<Impl>(std::move(points))) {}

std::size_t KdTree::findNearestNeighbors(const vec3& queryPosition, std::span<Index> neighborIndices,
                                         std::span<float> squaredDistances) const {
    return impl_->index.knnSearch(&queryPosition.x, neighborIndices.size(), neighborIndices.data(),
                                  squaredDistances.data());
}

}  // namespace normalscope
