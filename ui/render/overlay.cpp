#include "ui/render/overlay.h"

#include "core/geometry/face_normals.h"
#include "core/normals/tangents.h"
#include "ui/render/colors.h"

namespace normalscope {

LineBuilder::LineBuilder(const RenderRequest& request, const DrawInstance& drawInstance)
    : mesh_(drawInstance.getPosedMesh()),
      modelViewMatrix_(drawInstance.modelViewMatrix),
      normalMatrix_(computeNormalMatrix(drawInstance.modelViewMatrix)),
      halfViewportSize_(vec2(request.size) / (2 * request.devicePixelRatio)) {
    const Camera& camera = request.camera;
    pixelSizeCoefficients_ = dvec2(camera.getFrustumHalfHeight(0),
                                   camera.getFrustumHalfHeight(1) - camera.getFrustumHalfHeight(0)) /
                             double{halfViewportSize_.y};
    // Approximately the mean edge length, clamped to 14 to 40 pixels and to a tenth of the scene diagonal.
    const double pixelSize = camera.getFrustumHalfHeight(camera.distance) / halfViewportSize_.y;
    const double sceneDiagonal = request.drawScene->bounds.getDiagonalLength();
    const double meanEdgeLength =
        0.7 * sceneDiagonal / std::sqrt(static_cast<double>(request.drawScene->triangleCount + 1));
    const double defaultLength =
        std::min(std::clamp(meanEdgeLength, 14 * pixelSize, 40 * pixelSize), sceneDiagonal / 10);
    arrowLength_ = request.viewSettings.arrowStyle.lengthScale * static_cast<float>(defaultLength);
}

bool LineBuilder::isOnScreen(const vec3& viewPosition) const {
    const vec2 halfExtent = halfViewportSize_ * getPixelSize(viewPosition) + arrowLength_;
    return std::abs(viewPosition.x) <= halfExtent.x && std::abs(viewPosition.y) <= halfExtent.y;
}

OverlayLine LineBuilder::makeArrow(const vec3& position, const vec3& normal, const vec3& color,
                                   float scale) const {
    const vec3 start = toViewSpace(position);
    if (!isValidDirection(normal)) return {start, start, vec4(color, 1), 7, 0};
    return {start, start + normalizeOrDefault(normalMatrix_ * dvec3(normal), {}) * arrowLength_ * scale,
            vec4(color, 1), 1.1F * scale, 5 * scale};
}

std::array<OverlayLine, 2> LineBuilder::makeTangentArrows(Index corner, float scale) const {
    const vec4 tangent = mesh_.tangents.at(corner);
    const auto makeLine = [&](const vec3& direction, const vec3& color) {
        OverlayLine line = makeArrow(mesh_.getCornerPosition(corner), direction, color, scale);
        // These transform like positions, and not like normals.
        line.end =
            line.start + normalizeOrDefault(mat3(modelViewMatrix_) * direction, {}) * arrowLength_ * scale;
        return line;
    };
    return {makeLine(tangent, colors::kTangent),
            makeLine(computeBitangent(mesh_.normals.at(corner), tangent), colors::kBitangent)};
}

OverlayLine LineBuilder::makeFaceArrow(Index face, const vec3& color, float scale) const {
    return makeArrow(computeFaceCenter(mesh_, face), computeFaceNormal(mesh_, face).unitNormal, color, scale);
}

OverlayLine LineBuilder::makeEdgeLine(Index corner, const vec3& color, float width) const {
    const Index face = mesh_.findCornerFace(corner);
    const Index nextCorner =
        corner + 1 == mesh_.getFirstCorner(face + 1) ? mesh_.getFirstCorner(face) : corner + 1;
    return {toViewSpace(mesh_.getCornerPosition(corner)), toViewSpace(mesh_.getCornerPosition(nextCorner)),
            vec4(color, 1), width, 0};
}

namespace {

void addGhost(const RenderRequest& request, const Mesh& ghost, OverlayGeometry& overlay) {
    const dmat4 viewMatrix = request.camera.getViewMatrix();
    const auto getViewPosition = [&](Index c) {
        return vec3(transformPoint(viewMatrix, ghost.origin + dvec3(ghost.getCornerPosition(c))));
    };
    for (Index c = 0; c < ghost.getCornerCount(); ++c) {
        overlay.fillVertices.push_back({getViewPosition(c), vec4(colors::kPurple, 0.08F)});
        if (!request.isDraft)
            overlay.lines.push_back({getViewPosition(c), getViewPosition(c - c % 3 + (c + 1) % 3),
                                     vec4(colors::kPurple, 0.12F), 1, 0});
    }
}

/// Removes the lines on the hidden side of the section plane, and outlines the plane.
void applySection(const RenderRequest& request, OverlayGeometry& overlay) {
    const vec4 plane = request.getViewSpaceSectionPlane();
    for (Array<OverlayLine>* lines : {&overlay.lines, &overlay.xrayLines})
        std::erase_if(*lines,
                      [&](const OverlayLine& line) { return glm::dot(plane, vec4(line.start, 1)) < 0; });
    const Bounds& bounds = request.drawScene->bounds;
    const int axis = request.viewSettings.section.axis;
    const auto getCorner = [&](int i) {
        dvec3 fractions(request.viewSettings.section.position);
        fractions[(axis + 1) % 3] = i == 1 || i == 2 ? 1 : 0;
        fractions[(axis + 2) % 3] = i == 2 || i == 3 ? 1 : 0;
        return vec3(
            transformPoint(request.camera.getViewMatrix(), glm::mix(bounds.min, bounds.max, fractions)));
    };
    for (int i = 0; i < 4 && !bounds.empty(); ++i)
        overlay.xrayLines.push_back(
            {getCorner(i), getCorner(i + 1), vec4(colors::kAxes.at(axis), 1), 1.5F, 0});
}

void addGrid(const RenderRequest& request, OverlayGeometry& overlay) {
    const Bounds& bounds = request.drawScene->bounds;
    if (bounds.getDiagonalLength() == 0) return;
    const double gridRadius = 0.8 * bounds.getDiagonalLength();
    const double powerOfTen = std::pow(10, std::floor(std::log10(gridRadius / 3)));
    const double cellSize = gridRadius / powerOfTen > 15  ? 2 * powerOfTen
                            : gridRadius / powerOfTen > 6 ? powerOfTen
                                                          : powerOfTen / 2;
    const int upAxisIndex = request.camera.upAxis == UpAxis::Y ? 1 : 2;
    dvec3 center = glm::round(bounds.getCenter() / cellSize) * cellSize;
    center[upAxisIndex] = bounds.min[upAxisIndex] - gridRadius / 500;

    const dmat4 viewMatrix = request.camera.getViewMatrix();
    const auto halfLineCount = static_cast<int>(gridRadius / cellSize);
    for (const auto& [lineAxis, offsetAxis] : {std::pair(0, 3 - upAxisIndex), {3 - upAxisIndex, 0}}) {
        for (int line = -halfLineCount; line <= halfLineCount; ++line) {
            // One segment per cell, so that opacity decreases with distance from the center.
            for (int cell = -halfLineCount; cell < halfLineCount; ++cell) {
                dvec3 start = center;
                start[offsetAxis] += line * cellSize;
                start[lineAxis] += cell * cellSize;
                dvec3 end = start;
                end[lineAxis] += cellSize;
                const double opacity = 1 - std::hypot(line, cell + 0.5) / halfLineCount;
                const bool isAxis = std::abs(start[offsetAxis]) < cellSize / 2;
                const vec4 color = isAxis ? vec4(colors::kAxes.at(lineAxis), 0.8 * opacity)
                                          : vec4(vec3(0.55F), 0.45 * opacity);
                if (opacity > 0) {
                    overlay.gridLines.push_back(
                        {transformPoint(viewMatrix, start), transformPoint(viewMatrix, end), color, 1, 0});
                }
            }
        }
    }
}

}  // namespace

OverlayGeometry buildOverlay(const RenderRequest& request, std::span<const DrawInstance> drawInstances,
                             const OverlayState& overlayState) {
    OverlayGeometry overlay;
    if (request.viewSettings.showGrid) addGrid(request, overlay);
    if (request.viewSettings.arrowStyle.kind != ArrowKind::None) addArrows(request, drawInstances, overlay);
    addAnnotations(request, drawInstances, overlayState, overlay);
    if (request.viewSettings.section.isEnabled) applySection(request, overlay);
    if (overlayState.ghost) addGhost(request, *overlayState.ghost, overlay);
    return overlay;
}

}  // namespace normalscope
