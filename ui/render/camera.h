#pragma once

#include "core/geometry/pick.h"
#include "ui/render/view_settings.h"

namespace normalscope {

/// A turntable camera. Screen positions are normalized device coordinates (NDC): -1 to 1, with y up.
struct Camera {
    dvec3 target{0};
    double distance = 1;
    double azimuth = 35;  ///< In degrees, with the same convention as `Light::azimuth`
    double elevation = 25;
    bool isOrthographic = false;
    UpAxis upAxis = UpAxis::Y;
    bool isFlying = false;

    /// The vertical field of view is 30°, or 60° in flight, because an interior needs a wide view.
    [[nodiscard]] double getTanHalfFov() const { return std::tan(glm::radians(isFlying ? 30.0 : 15.0)); }

    /// Returns the rotation from the y-up, z-front coordinate system to world space.
    [[nodiscard]] dmat3 getUpAxisRotation() const;
    /// Returns the rotation from camera space to world space.
    [[nodiscard]] dmat3 getOrientation() const;
    [[nodiscard]] dmat4 getViewMatrix() const;
    /// The depth range encloses `sceneBounds` and the ground grid.
    [[nodiscard]] dmat4 getProjectionMatrix(double aspectRatio, const Bounds& sceneBounds) const;
    /// Returns half the height of the view frustum at view-space `depth`.
    [[nodiscard]] double getFrustumHalfHeight(double depth) const;
    [[nodiscard]] Ray computeRay(const dvec2& ndcPosition, double aspectRatio,
                                 const Bounds& sceneBounds) const;

    void setStandardView(StandardView standardView);
    /// Orbits so that the world-space `direction` points from `target` toward the eye.
    void setEyeDirection(const dvec3& direction);
    /// Orbits to view a surface with the world-space `normal` from its front side.
    void alignToNormal(const dvec3& normal);
    void fitBounds(const Bounds& bounds, double aspectRatio) {
        fitViewAlignedBounds(bounds.getTransformed(glm::transpose(getOrientation())), aspectRatio);
    }
    /// Like `fitBounds`, for a box aligned with the camera axes, which can give a tighter fit.
    void fitViewAlignedBounds(const Bounds& viewAlignedBounds, double aspectRatio);
    [[nodiscard]] dvec3 getEyePosition() const { return target + getOrientation()[2] * distance; }
    /// Moves `target` so that the eye is at `position`.
    void setEyePosition(const dvec3& position) { target += position - getEyePosition(); }
    void orbit(const dvec2& deltaDegrees);
    void pan(const dvec2& ndcDelta, double aspectRatio);
    /// Scales `distance` by `factor` (below 1 zooms in). The screen position of `pivot` is unchanged.
    void zoom(double factor, const dvec3& pivot);

    bool operator==(const Camera&) const = default;
};

}  // namespace normalscope
