#include "core/image/uv_raster.h"

namespace normalscope {

bool appendTexelTriangles(const std::array<vec2, 3>& uvs, Index id, const WrapModes& wrapModes,
                          const glm::ivec2& size, std::vector<TexelTriangle>& triangles) {
    constexpr float kMaxExtent = 3;
    constexpr float kMaxCoordinate = 1e5;
    std::array<vec2, 3> points = uvs;
    for (vec2& point : points) {
        point.y = 1 - point.y;
        if (!glm::all(glm::lessThan(glm::abs(point), vec2(kMaxCoordinate)))) return false;
    }
    const vec2 min = glm::min(points[0], glm::min(points[1], points[2]));
    const vec2 max = glm::max(points[0], glm::max(points[1], points[2]));
    if (glm::any(glm::greaterThan(max - min, vec2(kMaxExtent)))) return false;
    glm::ivec2 first = glm::floor(min);
    glm::ivec2 last = glm::max(first, glm::ivec2(glm::ceil(max)) - 1);
    for (int axis = 0; axis < 2; ++axis) {
        if (wrapModes.at(axis) == WrapMode::ClampToEdge) first[axis] = last[axis] = 0;
    }
    for (glm::ivec2 tile = first; tile.y <= last.y; ++tile.y) {
        for (tile.x = first.x; tile.x <= last.x; ++tile.x) {
            for (vec2& point : triangles.emplace_back(points, id).points) {
                point -= tile;
                for (int axis = 0; axis < 2; ++axis) {
                    if (wrapModes.at(axis) == WrapMode::MirroredRepeat && tile[axis] % 2 != 0)
                        point[axis] = 1 - point[axis];
                }
                point *= size;
            }
        }
    }
    return true;
}

}  // namespace normalscope
