#include "ui/render/camera.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace normalscope {
namespace {

double computeDepthRadius(const Bounds& sceneBounds) {
    return sceneBounds.getDiagonalLength() > 0 ? 1.5 * sceneBounds.getDiagonalLength() : 1;
}

}  // namespace

dmat3 Camera::getUpAxisRotation() const {
    return upAxis == UpAxis::Y ? dmat3(1) : dmat3(1, 0, 0, 0, 0, 1, 0, -1, 0);
}

dmat3 Camera::getOrientation() const {
    const dvec3 backward = computeDirection(azimuth, elevation);
    const dvec3 right = computeDirection(azimuth + 90, 0);
    return getUpAxisRotation() * dmat3(right, glm::cross(backward, right), backward);
}

dmat4 Camera::getViewMatrix() const {
    return glm::translate(
        glm::translate(dmat4(1), dvec3(0, 0, -distance)) * dmat4(glm::transpose(getOrientation())), -target);
}

dmat4 Camera::getProjectionMatrix(double aspectRatio, const Bounds& sceneBounds) const {
    const double depth = -transformPoint(getViewMatrix(), sceneBounds.getCenter()).z;
    const double depthRadius = computeDepthRadius(sceneBounds);
    if (isOrthographic) {
        const double halfHeight = getFrustumHalfHeight(distance);
        return glm::ortho(-halfHeight * aspectRatio, halfHeight * aspectRatio, -halfHeight, halfHeight,
                          depth - depthRadius, depth + depthRadius);
    }
    const double nearPlane = std::max(depth - depthRadius, distance / 50);
    return glm::perspective(2 * std::atan(getTanHalfFov()), aspectRatio, nearPlane,
                            std::max(depth + depthRadius, 2 * nearPlane));
}

double Camera::getFrustumHalfHeight(double depth) const {
    return getTanHalfFov() * (isOrthographic ? distance : depth);
}

Ray Camera::computeRay(const dvec2& ndcPosition, double aspectRatio, const Bounds& sceneBounds) const {
    const dmat3 basis = getOrientation();
    const dvec3 focalPlanePoint =
        target + basis * dvec3(ndcPosition * dvec2(aspectRatio, 1) * getFrustumHalfHeight(distance), 0);
    if (isOrthographic) {
        return {focalPlanePoint + basis[2] * (glm::distance(focalPlanePoint, sceneBounds.getCenter()) +
                                              computeDepthRadius(sceneBounds)),
                -basis[2]};
    }
    const dvec3 eyePosition = target + basis[2] * distance;
    return {eyePosition, glm::normalize(focalPlanePoint - eyePosition)};
}

void Camera::setStandardView(StandardView standardView) {
    const dvec2 angles = std::array{dvec2(0, 0),   dvec2(90, 0),  dvec2(0, 90), dvec2(35, 25),
                                    dvec2(180, 0), dvec2(-90, 0), dvec2(90, 0), dvec2(0, -90)}
                             .at(static_cast<std::size_t>(standardView));
    azimuth = angles.x;
    elevation = angles.y;
}

void Camera::setEyeDirection(const dvec3& direction) {
    const dvec3 d = glm::transpose(getUpAxisRotation()) * direction;
    azimuth = glm::degrees(std::atan2(d.x, d.z));
    elevation = glm::degrees(std::atan2(d.y, std::hypot(d.x, d.z)));
}

void Camera::alignToNormal(const dvec3& normal) {
    if (!isValidDirection(normal)) return;
    setEyeDirection(normal);
    // Offset both angles, because an arrow parallel to the view direction projects to a point.
    azimuth += 25;
    elevation = 0.7 * elevation + 12;
}

void Camera::fitViewAlignedBounds(const Bounds& viewAlignedBounds, double aspectRatio) {
    constexpr double kMargin = 1.12;
    if (viewAlignedBounds.empty()) return;
    const dvec3 halfExtent = (viewAlignedBounds.max - viewAlignedBounds.min) / 2.0;
    target = getOrientation() * viewAlignedBounds.getCenter();
    distance = std::max(kMargin * std::max(halfExtent.x / aspectRatio, halfExtent.y) / getTanHalfFov() +
                            (isOrthographic ? 0 : halfExtent.z / 2),
                        1.2 * halfExtent.z);
    if (distance <= 0) distance = 1;
}

void Camera::orbit(const dvec2& deltaDegrees) {
    azimuth = std::remainder(azimuth + deltaDegrees.x, 360);
    elevation = std::clamp(elevation + deltaDegrees.y, -90.0, 90.0);
}

void Camera::pan(const dvec2& ndcDelta, double aspectRatio) {
    target -= getOrientation() * dvec3(ndcDelta * dvec2(aspectRatio, 1) * getFrustumHalfHeight(distance), 0);
}

void Camera::zoom(double factor, const dvec3& pivot) {
    target = pivot + (target - pivot) * factor;
    distance *= factor;
}

}  // namespace normalscope
