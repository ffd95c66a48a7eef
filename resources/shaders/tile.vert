// Emits one square point primitive per SampleRasterizer tile.

layout(location = 0) in vec2 tileCenter;

flat out int tileIndex;

void main() {
    gl_Position = vec4(tileCenter, 0.0, 1.0);
    tileIndex = gl_VertexID;
}
