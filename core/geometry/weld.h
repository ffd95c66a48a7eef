#pragma once

#include "core/base/buffer.h"
#include "core/base/math.h"

namespace normalscope {

/// Maps vertices to welded points. Points are numbered in order of their first vertex.
struct WeldMap {
    Buffer<Index> vertexPoints;
    Buffer<Index> pointVertices;  ///< First vertex of each point

    [[nodiscard]] std::size_t getPointCount() const { return pointVertices.size(); }
};

/// Welds vertices with exactly equal positions into one point; -0 equals +0.
[[nodiscard]] WeldMap weldVertices(std::span<const vec3> positions);

/// Like `weldVertices`, for triangles stored `stride` bytes apart, each as nine unaligned floats.
[[nodiscard]] WeldMap weldTriangles(const char* triangleData, std::size_t stride, std::size_t triangleCount);

}  // namespace normalscope
