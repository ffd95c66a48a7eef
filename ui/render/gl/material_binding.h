#pragma once

#include "ui/render/gl/gpu_resource_cache.h"
#include "ui/render/gl/shader_program.h"
#include "ui/render/render_request.h"

namespace normalscope {

/// The maps of a material that a draw call samples.
struct MapLayout {
    static constexpr std::size_t kMaxUvSetCount = 3;

    /// `isEnabled` is false for primitives that take no texture.
    MapLayout(const RenderRequest& request, const Material& material, const DrawArrays& arrays,
              bool isEnabled);

    int mapMask = 0;  ///< A bit for each of `Material::kTextureMembers`
    int uvSlots = 0;  ///< Two bits for each map: its index into `uvSets`
    std::vector<Index> uvSets;
};

/// Binds the maps in `layout`, and sets the uniforms of `material` for Phong shading or, if `isPbr` is true,
/// for PBR.
void bindMaterial(ShaderProgram& program, GpuResourceCache& resourceCache, const DrawScene& drawScene,
                  const Material& material, const MapLayout& layout, bool isPbr);

}  // namespace normalscope
