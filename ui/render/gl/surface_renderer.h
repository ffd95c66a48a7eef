#pragma once

#include "ui/render/gl/gpu_resource_cache.h"
#include "ui/render/gl/material_binding.h"
#include "ui/render/gl/shader_program.h"
#include "ui/render/render_request.h"
#include "ui/render/sample_rasterizer.h"

namespace normalscope {

/// Primitives of one draw instance with one material.
struct DrawBatch {
    const DrawInstance* drawInstance;
    const Material* material;
    GLenum primitiveType;
    Buffer<Index> indices{};
    GLenum cullFace = GL_NONE;
    std::optional<vec4> unlitColor{};
    BackFaceStyle backFaceStyle = BackFaceStyle::Shown;

    [[nodiscard]] DrawBatch copyWithIndices(Buffer<Index> newIndices) const {
        return {drawInstance, material,   primitiveType, std::move(newIndices),
                cullFace,     unlitColor, backFaceStyle};
    }
};

/// Issues the draw calls for surfaces, and sets the shader, uniforms and pipeline state of each.
class SurfaceRenderer {
public:
    explicit SurfaceRenderer(GpuResourceCache& resourceCache) : resourceCache_(resourceCache) {}

    /// `request` must outlive the subsequent draw calls.
    void beginFrame(const RenderRequest& request);
    [[nodiscard]] bool isTranslucent(const Material& material) const;
    void draw(const DrawBatch& batch);
    /// Shades the samples in `tiles`, which `SampleRasterizer` produced from the triangles of `batch`.
    void draw(const DrawBatch& batch, const SampleRasterizer::TileBatch& tiles, glm::ivec2 paddedSize);

private:
    /// Compile-time shader options. A software renderer executes every compiled feature, even if unused.
    struct ShaderVariant {
        int shadingMode;
        int lightCount;
        int mapMask, uvSlots;  ///< See `MapLayout`
        int materialModel;
        bool usesVisibilityBuffer, hasDeformation, usesFaceNormals, hasVertexColors, hasLocalLights,
            hasAlphaTest;
        bool isBlended;  ///< Only for PBR, which blends with a second output
        auto operator<=>(const ShaderVariant&) const = default;
    };

    [[nodiscard]] ShaderVariant selectVariant(const DrawBatch& batch, const MapLayout& mapLayout,
                                              bool usesVisibilityBuffer) const;
    ShaderProgram& bindProgram(const ShaderVariant& variant);
    ShaderProgram& prepareDrawCall(const DrawBatch& batch, bool usesVisibilityBuffer);
    void setFrameUniforms(ShaderProgram& program, const ShaderVariant& variant) const;

    void bindPose(ShaderProgram& program, const DrawInstance& drawInstance);
    void bindAttributes(const DrawBatch& batch, const MapLayout& mapLayout, const ShaderVariant& variant);
    void setPipelineState(const DrawBatch& batch, const ShaderVariant& variant) const;
    [[nodiscard]] vec2 getPolygonOffset() const;

    GpuResourceCache& resourceCache_;
    const RenderRequest* request_ = nullptr;
    ShadingMode shadingMode_ = ShadingMode::Phong;
    Lighting lights_;
    std::map<ShaderVariant, ShaderProgram> programs_;
    std::vector<const ShaderProgram*>
        initializedPrograms_;  ///< Programs whose camera and light uniforms are set for this frame
};

}  // namespace normalscope
