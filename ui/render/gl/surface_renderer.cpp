#include "ui/render/gl/surface_renderer.h"

#include "ui/render/colors.h"

#include <QByteArray>

#include <glm/gtc/matrix_transform.hpp>

#include <format>

namespace normalscope {
namespace {

constexpr int kUnlitShadingMode = -1;
/// The vertex attributes of surface_sample.glsl, which `bindAttributes` binds in slot order.
constexpr int kAttributeCount = 8;

enum MaterialModel : std::uint8_t { MetallicRoughness, SpecularGlossiness, Clearcoat, Unlit };

MaterialModel getMaterialModel(const Material& material) {
    const PbrSettings pbr = material.pbr.value_or(PbrSettings());
    return material.isUnlit           ? Unlit
           : pbr.isSpecularGlossiness ? SpecularGlossiness
           : pbr.clearcoat > 0        ? Clearcoat
                                      : MetallicRoughness;
}

mat3 normalizeScale(const dmat3& matrix) {
    const double maxColumnLength =
        std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
    return maxColumnLength > 0 ? matrix / maxColumnLength : matrix;
}

}  // namespace

void SurfaceRenderer::beginFrame(const RenderRequest& request) {
    request_ = &request;
    initializedPrograms_.clear();
    shadingMode_ = request.viewSettings.shadingMode;
    // The draw scene may lag behind the settings.
    if ((shadingMode_ == ShadingMode::Pbr && !request.drawScene->environment) ||
        (shadingMode_ == ShadingMode::Matcap && !request.drawScene->matcap))
        shadingMode_ = ShadingMode::Phong;
    lights_ = request.viewSettings.lighting;
    std::erase_if(lights_, [](const Light& light) { return !light.isEnabled; });
    if (lights_.empty()) lights_ = {{.diffuse = vec3(0), .specular = vec3(0)}};
    glActiveTexture(GL_TEXTURE0 + GpuResourceCache::kEnvironmentUnit);
    if (shadingMode_ == ShadingMode::Matcap)
        glBindTexture(GL_TEXTURE_2D, resourceCache_.getTexture(request.drawScene->matcap));
    if (shadingMode_ != ShadingMode::Pbr) return;
    // In linear light a surface has one response to a light, so the specular color does not apply.
    for (Light& light : lights_) {
        light.ambient = glm::pow(light.ambient, vec3(2.2F));
        light.diffuse = light.specular = glm::pow(light.diffuse, vec3(2.2F));
    }
    resourceCache_.bindEnvironment(request.drawScene->environment);
}

bool SurfaceRenderer::isTranslucent(const Material& material) const {
    return isLit(shadingMode_) && (material.opacity < 1 || material.usesTextureAlpha ||
                                   (shadingMode_ == ShadingMode::Pbr && material.isTransmissive()));
}

SurfaceRenderer::ShaderVariant SurfaceRenderer::selectVariant(const DrawBatch& batch,
                                                              const MapLayout& mapLayout,
                                                              bool usesVisibilityBuffer) const {
    const DrawArrays& arrays = batch.drawInstance->drawMesh->arrays;
    const bool isTriangleBatch = batch.primitiveType == GL_TRIANGLES;
    const bool usesFaceNormals =
        isTriangleBatch && (shadingMode_ == ShadingMode::Flat || arrays.normals.empty());
    const bool usesPerPixelLighting =
        shadingMode_ == ShadingMode::Flat || (usesFaceNormals && shadingMode_ == ShadingMode::Gouraud);
    const bool isLitBatch = !batch.unlitColor && isLit(shadingMode_);
    const bool isPbr = isLitBatch && shadingMode_ == ShadingMode::Pbr;
    const bool hasVertexColors = request_->viewSettings.showVertexColors && !arrays.colors.empty() &&
                                 (isLitBatch || batch.primitiveType == GL_POINTS);
    return {.shadingMode = batch.unlitColor
                               ? kUnlitShadingMode
                               : static_cast<int>(usesPerPixelLighting ? ShadingMode::Phong : shadingMode_),
            .lightCount = isLitBatch ? static_cast<int>(lights_.size()) : 1,
            .mapMask = mapLayout.mapMask,
            .uvSlots = mapLayout.uvSlots,
            .materialModel = isPbr ? getMaterialModel(*batch.material) : MetallicRoughness,
            .usesVisibilityBuffer = usesVisibilityBuffer,
            .hasDeformation = batch.drawInstance->instance.isDeformed(),
            .usesFaceNormals = usesFaceNormals,
            .hasVertexColors = hasVertexColors,
            .hasLocalLights =
                isLitBatch &&
                std::ranges::any_of(lights_,
                                    [](const Light& light) { return light.kind != LightKind::Directional; }),
            .hasAlphaTest = isLitBatch && batch.material->alphaCutoff > 0,
            .isBlended = isPbr && isTriangleBatch && isTranslucent(*batch.material)};
}

ShaderProgram& SurfaceRenderer::bindProgram(const ShaderVariant& variant) {
    auto entry = programs_.find(variant);
    if (entry == programs_.end()) {
        std::string defines =
            variant.usesVisibilityBuffer ? "#extension GL_ARB_sample_shading : require\n" : "";
        const auto addDefine = [&](std::string_view name, int value) {
            defines += std::format("#define {} {}\n", name, value);
        };
        addDefine("SHADING_MODE", variant.shadingMode);
        addDefine("LIGHT_COUNT", variant.lightCount);
        addDefine("HAS_DEFORMATION", variant.hasDeformation);
        addDefine("USE_FACE_NORMALS", variant.usesFaceNormals);
        addDefine("HAS_VERTEX_COLORS", variant.hasVertexColors);
        addDefine("HAS_LOCAL_LIGHTS", variant.hasLocalLights);
        addDefine("HAS_ALPHA_TEST", variant.hasAlphaTest);
        addDefine("IS_BLENDED", variant.isBlended);
        addDefine("MAP_MASK", variant.mapMask);
        addDefine("UV_SLOTS", variant.uvSlots);
        addDefine("MAP_COUNT", Material::kTextureMembers.size());
        addDefine("MATERIAL_MODEL", variant.materialModel);
        addDefine("SPECULAR_GLOSSINESS_MODEL", SpecularGlossiness);
        addDefine("CLEARCOAT_MODEL", Clearcoat);
        addDefine("UNLIT_MODEL", Unlit);
        addDefine("ENVIRONMENT_SIZE", Environment::kSize);
        addDefine("ENVIRONMENT_LEVEL_COUNT", Environment::kLevelCount);
        addDefine("TILE_SIZE", SampleRasterizer::kTileSize);
        addDefine("SAMPLES_PER_PIXEL", SampleRasterizer::kSamplesPerPixel);
        addDefine("ATTRIBUTE_COUNT", kAttributeCount);
        addDefine("UNLIT", kUnlitShadingMode);
        for (int i = 0; const char* name : getEnumNames(ShadingMode{}))
            addDefine(QByteArray(name).toUpper().data(), i++);
        const ShaderProgram::SourceFiles vertexFiles{
            "lighting.glsl", "surface_sample.glsl",
            variant.usesVisibilityBuffer ? "tile.vert" : "surface.vert"};
        const ShaderProgram::SourceFiles fragmentFiles{"lighting.glsl", "surface_sample.glsl",
                                                       variant.usesVisibilityBuffer
                                                           ? "surface_sample_visibility.glsl"
                                                           : "surface_sample_interpolated.glsl",
                                                       "pbr.glsl", "surface.frag"};
        entry = programs_.try_emplace(variant, defines, vertexFiles, fragmentFiles).first;
    }
    ShaderProgram& program = entry->second;
    program.bind();
    if (!std::ranges::contains(initializedPrograms_, &program)) {
        setFrameUniforms(program, variant);
        initializedPrograms_.push_back(&program);
    }
    return program;
}

void SurfaceRenderer::setFrameUniforms(ShaderProgram& program, const ShaderVariant& variant) const {
    const Camera& camera = request_->camera;
    const Bounds& bounds = request_->drawScene->bounds;
    const dvec3 center = transformPoint(camera.getViewMatrix(), bounds.getCenter());
    std::vector<vec4> lightPositions;
    std::vector<vec4> lightCones;
    std::vector<vec3> diffuseColors;
    std::vector<vec3> specularColors;
    for (const Light& light : lights_) {
        const dmat3 lightToView = light.followsCamera
                                      ? dmat3(1)
                                      : glm::transpose(camera.getOrientation()) * camera.getUpAxisRotation();
        const dvec3 direction = lightToView * computeDirection(light.azimuth, light.elevation);
        const dvec3 position = center + direction * (light.distance * bounds.getDiagonalLength() / 2);
        lightPositions.emplace_back(light.kind == LightKind::Directional ? dvec4(direction, 0)
                                                                         : dvec4(position, 1));
        lightCones.emplace_back(direction, light.kind == LightKind::Spot
                                               ? std::cos(glm::radians(std::max(light.coneHalfAngle, 0.5F)))
                                               : -3);
        diffuseColors.push_back(light.diffuse);
        specularColors.push_back(light.specular);
    }
    program.setUniform("lightPosition", lightPositions);
    program.setUniform("lightCone", lightCones);
    program.setUniform("lightDiffuse", diffuseColors);
    program.setUniform("lightSpecular", specularColors);
    program.setUniform("projectionMatrix", mat4(request_->getProjectionMatrix()));
    program.setUniform("isPerspective", camera.isOrthographic ? 0.0F : 1.0F);
    program.setUniform("viewToWorld", mat3(camera.getOrientation()));
    program.setUniform("deviationRange", request_->viewSettings.deviationRange);
    program.setUniform("heatMap", colors::kHeatMap);
    program.setUniform("facingColors", std::array{colors::kSkyBlue, colors::kVermilion});
    const auto assignTextureUnits = [&](int unit, std::initializer_list<const char*> samplers) {
        for (const char* sampler : samplers) program.setUniform(sampler, unit++);
    };
    std::array<int, Material::kTextureMembers.size()> mapUnits{};
    std::ranges::iota(mapUnits, 0);
    program.setUniform("maps", mapUnits);
    program.setUniform("matcap", GpuResourceCache::kEnvironmentUnit);
    program.setUniform("sectionPlane", request_->getViewSpaceSectionPlane());
    if (variant.shadingMode == static_cast<int>(ShadingMode::Pbr)) {
        const dmat3 rotation(glm::rotate(
            dmat4(1), glm::radians<double>(-request_->viewSettings.environmentRotation), {0, 1, 0}));
        program.setUniform("environmentRadiance", GpuResourceCache::kEnvironmentUnit);
        program.setUniform("environmentIrradiance", request_->drawScene->environment->irradiance);
        program.setUniform("environmentIntensity", request_->viewSettings.environmentIntensity);
        program.setUniform("viewToEnvironment", mat3(rotation * glm::transpose(camera.getUpAxisRotation()) *
                                                     camera.getOrientation()));
    }
    if (variant.hasDeformation)
        assignTextureUnits(GpuResourceCache::kFirstBufferTextureUnit,
                           {"morphDeltas", "jointWeights", "poseData"});
    if (variant.usesVisibilityBuffer) {
        assignTextureUnits(GpuResourceCache::kFirstBufferTextureUnit, {"hits"});
        std::array<int, kAttributeCount> units{};
        std::ranges::iota(units, GpuResourceCache::kFirstBufferTextureUnit + 1);
        program.setUniform("attributeBuffers", units);
    }
}

void SurfaceRenderer::bindPose(ShaderProgram& program, const DrawInstance& drawInstance) {
    const MeshInstance& instance = drawInstance.instance;
    const DrawArrays& arrays = drawInstance.drawMesh->arrays;
    Array<vec4> poseData;
    for (std::size_t m = 0; m < instance.morphWeights.size(); ++m) {
        if (instance.morphWeights[m] != 0) poseData.emplace_back(m, instance.morphWeights[m], 0, 0);
    }
    program.setUniform("morphTargetCount", static_cast<int>(poseData.size()));
    for (const mat4& jointMatrix : instance.jointMatrices) {
        poseData.insert(poseData.end(), {jointMatrix[0], jointMatrix[1], jointMatrix[2], jointMatrix[3]});
    }
    program.setUniform("vertexCount", static_cast<int>(arrays.positions.size()));
    program.setUniform("influenceCount",
                       instance.jointMatrices.empty()
                           ? 0
                           : static_cast<int>(arrays.jointWeights.size() / arrays.positions.size()));
    program.setUniform("hasLiveNormals", int{!drawInstance.liveNormals.empty()});
    resourceCache_.bindBufferTexture(0, asBytes(arrays.morphDeltas), GL_R32F);
    resourceCache_.bindBufferTexture(1, asBytes(arrays.jointWeights), GL_RG32F);
    resourceCache_.bindBufferTexture(2, asBytes(Buffer<vec4>(std::move(poseData))), GL_RGBA32F);
}

void SurfaceRenderer::bindAttributes(const DrawBatch& batch, const MapLayout& mapLayout,
                                     const ShaderVariant& variant) {
    const DrawInstance& drawInstance = *batch.drawInstance;
    const DrawArrays& arrays = drawInstance.drawMesh->arrays;
    auto bindNextAttribute = [&, location = 0]<class T>(const Buffer<T>& values, bool isUsed) mutable {
        constexpr int kComponentCount = sizeof(T) / 4;
        constexpr std::array<GLenum, 4> kFormats{GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F};
        const Bytes bytes = isUsed ? asBytes(values) : Bytes();
        if (variant.usesVisibilityBuffer)
            resourceCache_.bindBufferTexture(1 + location, bytes, kFormats[kComponentCount - 1]);
        resourceCache_.bindAttribute(location++, variant.usesVisibilityBuffer ? Bytes() : bytes,
                                     kComponentCount);
    };
    bindNextAttribute(arrays.positions, true);
    bindNextAttribute(drawInstance.liveNormals.empty() ? arrays.normals : drawInstance.liveNormals, true);
    bindNextAttribute(arrays.tangents, variant.mapMask != 0 || shadingMode_ == ShadingMode::Handedness);
    bindNextAttribute(arrays.colors, variant.hasVertexColors);
    for (std::size_t slot = 0; slot < MapLayout::kMaxUvSetCount; ++slot)
        bindNextAttribute(
            slot < mapLayout.uvSets.size() ? arrays.uvSets[mapLayout.uvSets[slot]] : Buffer<vec2>(), true);
    bindNextAttribute(drawInstance.deviationAngles, true);
}

/// Returns the `glPolygonOffset` factor and units that place faces behind coplanar lines.
vec2 SurfaceRenderer::getPolygonOffset() const {
    return {request_->viewSettings.showWireframe ? 1 : 0, 16};
}

void SurfaceRenderer::setPipelineState(const DrawBatch& batch, const ShaderVariant& variant) const {
    const bool usesBlending = batch.primitiveType == GL_TRIANGLES ? isTranslucent(*batch.material)
                                                                  : batch.primitiveType == GL_LINES;
    (usesBlending ? glEnable : glDisable)(GL_BLEND);
    glBlendFuncSeparate(variant.isBlended ? GL_ONE : GL_SRC_ALPHA,
                        variant.isBlended ? GL_SRC1_COLOR : GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    (batch.cullFace != GL_NONE ? glEnable : glDisable)(GL_CULL_FACE);
    glCullFace(batch.cullFace != GL_NONE ? batch.cullFace : GL_BACK);
    glFrontFace(hasNegativeDeterminant(batch.drawInstance->modelViewMatrix) ? GL_CW : GL_CCW);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(usesBlending && (batch.material->opacity < 1 ||
                                 (variant.isBlended && batch.material->isTransmissive()))
                    ? GL_FALSE
                    : GL_TRUE);
    // Back faces get a larger offset, so that the front-facing one of two coincident faces is visible.
    const vec2 offset = getPolygonOffset() * (batch.cullFace == GL_FRONT ? 3.0F : 1.0F);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(offset.x, offset.y);
}

ShaderProgram& SurfaceRenderer::prepareDrawCall(const DrawBatch& batch, bool usesVisibilityBuffer) {
    const DrawInstance& drawInstance = *batch.drawInstance;
    const Material& material = *batch.material;
    const MapLayout mapLayout(*request_, material, drawInstance.drawMesh->arrays,
                              batch.primitiveType == GL_TRIANGLES);
    const ShaderVariant variant = selectVariant(batch, mapLayout, usesVisibilityBuffer);
    const bool isPbr = variant.shadingMode == static_cast<int>(ShadingMode::Pbr);
    ShaderProgram& program = bindProgram(variant);
    program.setUniform("modelViewMatrix", mat4(drawInstance.modelViewMatrix));
    program.setUniform("normalMatrix", normalizeScale(computeNormalMatrix(drawInstance.modelViewMatrix)));
    program.setUniform("handedness", hasNegativeDeterminant(drawInstance.modelViewMatrix) ? -1.0F : 1.0F);
    vec3 ambient(0);
    for (const Light& light : lights_) ambient += light.ambient;
    program.setUniform("ambient", isPbr ? ambient : ambient * material.ambient);
    program.setUniform("unlitColor", batch.unlitColor.value_or(vec4(1)));
    program.setUniform("backFaceTint",
                       vec4(colors::kVermilion, batch.backFaceStyle == BackFaceStyle::Tinted ? 0.7F : 0));
    bindMaterial(program, resourceCache_, *request_->drawScene, material, mapLayout, isPbr);
    if (variant.hasDeformation) bindPose(program, drawInstance);
    bindAttributes(batch, mapLayout, variant);
    setPipelineState(batch, variant);
    return program;
}

void SurfaceRenderer::draw(const DrawBatch& batch) {
    constexpr std::size_t kDensePointCloudThreshold = 300'000;
    prepareDrawCall(batch, false);
    glPointSize(request_->devicePixelRatio *
                (batch.drawInstance->drawMesh->mesh.points.size() > kDensePointCloudThreshold ? 2.0F : 4.0F));
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, resourceCache_.getBuffer(asBytes(batch.indices)));
    glDrawElements(batch.primitiveType, static_cast<int>(batch.indices.size()), GL_UNSIGNED_INT, nullptr);
}

void SurfaceRenderer::draw(const DrawBatch& batch, const SampleRasterizer::TileBatch& tiles,
                           glm::ivec2 paddedSize) {
    constexpr float kDepthResolution = 1.0F / (1 << 24);
    ShaderProgram& program = prepareDrawCall(batch, true);
    program.setUniform("halfViewportSize", vec2(request_->size) / 2.0F);
    program.setUniform("polygonOffset", getPolygonOffset() * vec2(1, kDepthResolution));
    resourceCache_.bindBufferTexture(0, asBytes(tiles.hits), GL_RGBA32UI);
    resourceCache_.bindAttribute(0, asBytes(tiles.centers), 2);
    glPointSize(SampleRasterizer::kTileSize);
    // OpenGL discards a whole point if its center is outside the viewport.
    glViewport(0, 0, paddedSize.x, paddedSize.y);
    glDrawArrays(GL_POINTS, 0, static_cast<int>(tiles.centers.size()));
    glViewport(0, 0, request_->size.x, request_->size.y);
}

}  // namespace normalscope
