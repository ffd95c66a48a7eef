#pragma once

#include "core/base/files.h"
#include "core/scene/material.h"
#include "ui/render/lighting.h"

namespace normalscope {

struct LightingPreset {
    const char* name;
    Lighting lights;
};

/// The first preset is the default.
[[nodiscard]] const std::vector<LightingPreset>& getLightingPresets();
[[nodiscard]] const std::vector<Material>& getMaterialPresets();

/// Returns `material` with the colors, shininess and opacity of `preset`. Keeps its name and textures.
[[nodiscard]] Material applyMaterialPreset(Material material, const Material& preset);

// Preset files are JSON with "format" and "version" keys. The readers throw `Error` with the path and the
// cause.
[[nodiscard]] Lighting readLightingPreset(const Path& path);
[[nodiscard]] Material readMaterialPreset(const Path& path);
void writePreset(const Path& path, const Lighting& lighting);
void writePreset(const Path& path, const Material& material);

}  // namespace normalscope
