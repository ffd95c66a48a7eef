#pragma once

#include "ui/render/render_request.h"

namespace normalscope {

/// A line or an arrow in view space, drawn as one instance.
struct OverlayLine {
    vec3 start;
    vec3 end;
    vec4 color;
    float width;       ///< In logical pixels
    float headLength;  ///< In logical pixels
};

struct OverlayVertex {
    vec3 position;
    vec4 color;
};

/// The geometry drawn over the surfaces.
struct OverlayGeometry {
    Array<OverlayLine> gridLines;
    Array<OverlayLine> lines;
    Array<OverlayLine> xrayLines;       ///< Also drawn, at reduced opacity, where occluded
    Array<OverlayVertex> fillVertices;  ///< A triangle list
    bool isDecimated = false;           ///< Some arrows in the view frustum were omitted
};

/// Builds view-space lines for one draw instance from object-space positions.
class LineBuilder {
public:
    LineBuilder(const RenderRequest& request, const DrawInstance& drawInstance);

    [[nodiscard]] const Mesh& getMesh() const { return mesh_; }
    [[nodiscard]] vec3 toViewSpace(const vec3& position) const {
        return modelViewMatrix_ * vec4(position, 1);
    }
    /// Returns the view-space size of a logical pixel at `viewPosition`.
    [[nodiscard]] float getPixelSize(const vec3& viewPosition) const {
        return pixelSizeCoefficients_.x - pixelSizeCoefficients_.y * viewPosition.z;
    }
    [[nodiscard]] bool isOnScreen(const vec3& viewPosition) const;
    /// Returns a dot if `normal` is zero or not finite. `scale` multiplies the length and the width.
    [[nodiscard]] OverlayLine makeArrow(const vec3& position, const vec3& normal, const vec3& color,
                                        float scale = 1) const;
    /// Returns the arrows of the tangent and the bitangent at `corner`, which must have a tangent.
    [[nodiscard]] std::array<OverlayLine, 2> makeTangentArrows(Index corner, float scale = 1) const;
    [[nodiscard]] OverlayLine makeFaceArrow(Index face, const vec3& color, float scale = 1) const;
    /// Returns the line along the edge that starts at `corner`.
    [[nodiscard]] OverlayLine makeEdgeLine(Index corner, const vec3& color, float width) const;

private:
    const Mesh& mesh_;
    mat4 modelViewMatrix_;
    dmat3 normalMatrix_;
    vec2 pixelSizeCoefficients_;
    vec2 halfViewportSize_;
    float arrowLength_;
};

[[nodiscard]] OverlayGeometry buildOverlay(const RenderRequest& request,
                                           std::span<const DrawInstance> drawInstances,
                                           const OverlayState& overlayState);

// The stages of `buildOverlay`.

void addArrows(const RenderRequest& request, std::span<const DrawInstance> drawInstances,
               OverlayGeometry& overlay);
void addAnnotations(const RenderRequest& request, std::span<const DrawInstance> drawInstances,
                    const OverlayState& overlayState, OverlayGeometry& overlay);

}  // namespace normalscope
