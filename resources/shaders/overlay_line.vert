// Expands one instance to a line or an arrow in screen space: a triangle strip of four shaft vertices and three
// arrowhead vertices.

layout(location = 0) in vec3 startPosition;
layout(location = 1) in vec3 endPosition;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 widthAndHeadLength;

uniform mat4 projectionMatrix;
uniform vec2 halfViewportSize;  // In logical pixels
uniform float depthBias;        // Toward the camera; prevents z-fighting with the surface
uniform float opacityScale;

out vec4 vertexColor;

// x: 0 at the shaft start, 1 at the shaft end, 2 at the tip. y: the sign of the lateral offset.
const vec2 kStripVertices[7] =
    vec2[](vec2(0, -1), vec2(0, 1), vec2(1, -1), vec2(1, 1), vec2(1, -1), vec2(1, 1), vec2(2, 0));

void main() {
    vec4 clipStart = projectionMatrix * vec4(startPosition, 1.0);
    vec4 clipEnd = projectionMatrix * vec4(endPosition, 1.0);
    float startDistance = clipStart.z + clipStart.w;
    float endDistance = clipEnd.z + clipEnd.w;
    // Clip against the near plane, behind which the perspective division is invalid.
    if (startDistance < 0.0 && endDistance > 0.0) {
        clipStart = mix(clipStart, clipEnd, startDistance / (startDistance - endDistance));
    }
    if (endDistance < 0.0 && startDistance > 0.0) {
        clipEnd = mix(clipEnd, clipStart, endDistance / (endDistance - startDistance));
    }
    vec3 ndcStart = clipStart.xyz / clipStart.w;
    vec3 ndcEnd = clipEnd.xyz / clipEnd.w;

    vec2 pixelDelta = (ndcEnd.xy - ndcStart.xy) * halfViewportSize;
    float pixelLength = length(pixelDelta);
    vec2 direction = pixelLength > 1e-3 ? pixelDelta / pixelLength : vec2(1.0, 0.0);
    float headLength = min(widthAndHeadLength.y, 0.5 * pixelLength);
    float capScale = pixelLength > 1e-3 ? 0.0 : 1.0;  // Draws a zero-length line as a dot
    vec2 stripVertex = kStripVertices[gl_VertexID];
    vec3 ndcPosition = stripVertex.x == 0.0   ? ndcStart
                       : stripVertex.x == 2.0 ? ndcEnd
                                              : mix(ndcEnd, ndcStart, headLength / max(pixelLength, 1e-3));
    vec2 offset = gl_VertexID < 4
                      ? 0.5 * widthAndHeadLength.x * vec2(capScale * (2.0 * stripVertex.x - 1.0), stripVertex.y)
                      : vec2(0.0, 0.42 * headLength * stripVertex.y);
    ndcPosition.xy += (direction * offset.x + vec2(-direction.y, direction.x) * offset.y) / halfViewportSize;

    gl_Position = max(startDistance, endDistance) > 0.0 ? vec4(ndcPosition.xy, ndcPosition.z - depthBias, 1.0)
                                                        : vec4(2.0, 2.0, 2.0, 1.0);
    vertexColor = vec4(color.rgb, color.a * opacityScale);
}
