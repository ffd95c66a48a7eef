#pragma once

#include "core/scene/material.h"

#include <optional>

namespace normalscope {

/// A triangle in the texel coordinates of an image: from its top left corner, with texel centers at
/// half-integers.
struct TexelTriangle {
    std::array<vec2, 3> points;
    Index id;
};

/// Appends the triangle with the transformed `uvs`, once for each repetition of an image of `size` that it
/// touches. Returns false, and appends nothing, if it touches more than a few or is not finite.
bool appendTexelTriangles(const std::array<vec2, 3>& uvs, Index id, const WrapModes& wrapModes,
                          const glm::ivec2& size, std::vector<TexelTriangle>& triangles);

/// Calls `visit(x, y, barycentrics)` for each texel in [`begin`, `end`) whose center is in `triangle` or, if
/// it is too small to contain one, for the texel at its centroid.
void rasterizeTriangle(const TexelTriangle& triangle, const glm::ivec2& begin, const glm::ivec2& end,
                       auto visit) {
    const auto& [a, b, c] = triangle.points;
    const auto cross = [](const dvec2& u, const dvec2& v) { return u.x * v.y - u.y * v.x; };
    const double area = cross(b - a, c - a);
    if (std::abs(area) < 2) {
        const glm::ivec2 texel = glm::floor((a + b + c) / 3.0F);
        if (glm::all(glm::greaterThanEqual(texel, begin)) && glm::all(glm::lessThan(texel, end)))
            visit(texel.x, texel.y, vec3(1.0F / 3));
        if (area == 0) return;
    }
    const glm::ivec2 min = glm::max(glm::ivec2(glm::ceil(glm::min(a, glm::min(b, c)) - 0.5F)), begin);
    const glm::ivec2 max = glm::min(glm::ivec2(glm::floor(glm::max(a, glm::max(b, c)) - 0.5F)), end - 1);
    const dvec3 step = dvec3(b.y - c.y, c.y - a.y, a.y - b.y) / area;
    for (int y = min.y; y <= max.y; ++y) {
        const dvec2 p(min.x + 0.5, y + 0.5);
        const dvec3 start = dvec3(cross(dvec2(b) - p, dvec2(c) - p), cross(dvec2(c) - p, dvec2(a) - p),
                                  cross(dvec2(a) - p, dvec2(b) - p)) /
                            area;
        // Each barycentric coordinate bounds the span on one side.
        double first = 0;
        double last = max.x - min.x;
        for (int i = 0; i < 3; ++i) {
            constexpr double kTolerance = 1e-6;
            if (step[i] > 0)
                first = std::max(first, (-kTolerance - start[i]) / step[i]);
            else if (step[i] < 0)
                last = std::min(last, (-kTolerance - start[i]) / step[i]);
            else if (start[i] < -kTolerance)
                last = -1;
        }
        if (first > last) continue;
        for (auto i = static_cast<int>(std::ceil(first)); i <= last; ++i)
            visit(min.x + i, y, vec3(start + step * static_cast<double>(i)));
    }
}

}  // namespace normalscope
