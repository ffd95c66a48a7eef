layout(location = 0) in vec3 viewPosition;
layout(location = 1) in vec4 color;

uniform mat4 projectionMatrix;
uniform float opacityScale;

out vec4 vertexColor;

void main() {
    gl_Position = projectionMatrix * vec4(viewPosition, 1.0);
    vertexColor = vec4(color.rgb, color.a * opacityScale);
}
