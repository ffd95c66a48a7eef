#include "ui/render/gl/overlay_pass.h"

#include "ui/render/gl/slices.h"

namespace normalscope {

void OverlayPass::draw(const RenderRequest& request, OverlayGeometry overlay, const Task& task) {
    constexpr std::size_t kLinesPerSlice = 6000;
    constexpr std::size_t kVerticesPerSlice = 90'000;
    const auto drawLineSlices = [&](const Buffer<OverlayLine>& lines, GLenum depthFunction) {
        forEachSlice(lines, kLinesPerSlice, [&](const Buffer<OverlayLine>& slice) {
            task.throwIfCancelled();
            drawLines(request, slice, depthFunction);
        });
    };
    const Buffer<OverlayLine> xrayLines = std::move(overlay.xrayLines);
    drawLineSlices(std::move(overlay.gridLines), GL_LEQUAL);
    forEachSlice(Buffer(std::move(overlay.fillVertices)), kVerticesPerSlice,
                 [&](const Buffer<OverlayVertex>& slice) {
                     task.throwIfCancelled();
                     drawFills(request, slice);
                 });
    drawLineSlices(std::move(overlay.lines), GL_LEQUAL);
    drawLineSlices(xrayLines, GL_GREATER);
    drawLineSlices(xrayLines, GL_LEQUAL);
}

void OverlayPass::bindPipeline(ShaderProgram& program, const RenderRequest& request, GLenum depthFunction) {
    constexpr GLuint kAttributeCount = 8;
    program.bind();
    program.setUniform("projectionMatrix", mat4(request.getProjectionMatrix()));
    program.setUniform("opacityScale", depthFunction == GL_GREATER ? 0.4F : 1.0F);
    for (GLuint location = 0; location < kAttributeCount; ++location)
        resourceCache_.bindAttribute(location, {}, 0);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDisable(GL_CLIP_DISTANCE0);
    glDisable(GL_CULL_FACE);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDepthMask(GL_FALSE);
    glDepthFunc(depthFunction);
}

void OverlayPass::drawLines(const RenderRequest& request, const Buffer<OverlayLine>& lines,
                            GLenum depthFunction) {
    constexpr int kVerticesPerLine = 7;
    ShaderProgram& program = lineProgram_
                                 ? *lineProgram_
                                 : lineProgram_.emplace("", ShaderProgram::SourceFiles{"overlay_line.vert"},
                                                        ShaderProgram::SourceFiles{"overlay.frag"});
    bindPipeline(program, request, depthFunction);
    // The depth bias equals the view-space size of two pixels at the camera target.
    const double depth = request.camera.distance;
    const double pixelSize =
        2 * request.camera.getFrustumHalfHeight(depth) * request.devicePixelRatio / request.size.y;
    const auto computeNdcDepth = [&](double z) {
        const dvec4 clipPosition = request.getProjectionMatrix() * dvec4(0, 0, -z, 1);
        return clipPosition.z / clipPosition.w;
    };
    program.setUniform("depthBias",
                       static_cast<float>(computeNdcDepth(depth + 2 * pixelSize) - computeNdcDepth(depth)));
    program.setUniform("halfViewportSize", vec2(request.size) / (2 * request.devicePixelRatio));
    const Bytes bytes = asBytes(lines);
    resourceCache_.bindAttribute(0, bytes, 3, sizeof(OverlayLine), offsetof(OverlayLine, start), 1);
    resourceCache_.bindAttribute(1, bytes, 3, sizeof(OverlayLine), offsetof(OverlayLine, end), 1);
    resourceCache_.bindAttribute(2, bytes, 4, sizeof(OverlayLine), offsetof(OverlayLine, color), 1);
    resourceCache_.bindAttribute(3, bytes, 2, sizeof(OverlayLine), offsetof(OverlayLine, width), 1);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, kVerticesPerLine, static_cast<int>(lines.size()));
}

void OverlayPass::drawFills(const RenderRequest& request, const Buffer<OverlayVertex>& vertices) {
    bindPipeline(fillProgram_ ? *fillProgram_
                              : fillProgram_.emplace("", ShaderProgram::SourceFiles{"overlay_fill.vert"},
                                                     ShaderProgram::SourceFiles{"overlay.frag"}),
                 request, GL_LEQUAL);
    resourceCache_.bindAttribute(0, asBytes(vertices), 3, sizeof(OverlayVertex),
                                 offsetof(OverlayVertex, position));
    resourceCache_.bindAttribute(1, asBytes(vertices), 4, sizeof(OverlayVertex),
                                 offsetof(OverlayVertex, color));
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(0, -64);
    glDrawArrays(GL_TRIANGLES, 0, static_cast<int>(vertices.size()));
}

}  // namespace normalscope
