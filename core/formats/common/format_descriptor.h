#pragma once

#include "core/scene/inventory.h"

#include <string>
#include <vector>

namespace normalscope {

class ExportPlan;
class Task;
struct Model;

/// Decides how a scene is prepared for a format's writer.
struct FormatCapabilities {
    bool vertexAttributes = false;  ///< Smooth normals, one UV set and colors
    bool requiresNormals = false;   ///< Its viewers shade a mesh without normals flat
    bool tangents = false;
    bool bumpMaps = false;  ///< See `Material::isBumpMap`
    bool multipleUvSets = false;
    bool materials = false;  ///< Also textures
    bool textureTransforms = false;
    bool hierarchy = false;
    bool animation = false;  ///< Clips, skins and morph targets
    bool units = false;      ///< A unit and an up axis
};

/// All that the rest of the program knows about a file format. See core/io/format_registry.h.
struct FormatDescriptor {
    std::string name;
    /// Lower case, without the dot. The first is the default, and the value of `--format`.
    std::vector<std::string> extensions;
    /// Fills `model` from its `bytes`. Formats with the same reader can be patched into each other.
    void (*read)(Model& model, Task& task) = nullptr;
    /// Converts a scene from another format, or is null. Transforms and the pose are already applied where
    /// `capabilities` cannot store them. Returns what the output holds.
    SceneInventory (*write)(const Scene& scene, ExportPlan& plan, Task& task) = nullptr;
    bool isPatchable = false;               ///< Whether `read` sets `Model::patcher`
    bool hasAsciiVariant = false;           ///< Whether `write` honors `ExportOptions::useAscii`
    std::optional<UpAxis> upAxis{};         ///< If the specification fixes it
    std::optional<double> metersPerUnit{};  ///< If the specification fixes it
    bool cullsBackFaces = false;            ///< See `Scene::cullsBackFaces`
    bool describesSolids = false;           ///< See `Scene::describesSolids`
    FormatCapabilities capabilities{};

    [[nodiscard]] const std::string& getDefaultExtension() const { return extensions.front(); }
    [[nodiscard]] bool isExportable() const { return write != nullptr || isPatchable; }
};

/// Thrown by a reader for an obsolete version of its format. The file is then imported through Assimp.
struct ObsoleteFormatVersion {};

}  // namespace normalscope
