#pragma once

#include "core/scene/scene.h"

namespace normalscope {

/// What a scene or a written file holds. An export report and `diff` both list the differences between two of
/// these.
struct SceneInventory {
    /// Those from `Polygons` on are 0 or 1.
    enum Item : std::uint8_t {
        Faces,
        Lines,
        Points,
        Meshes,
        Materials,
        Textures,
        Skins,
        MorphTargets,
        Clips,
        Polygons,
        Normals,
        Tangents,
        Uvs,
        AdditionalUvSets,
        Colors,
        ColorAlpha,
        SmoothingGroups,
        GroupNames,
        Hierarchy,
        ItemCount
    };

    std::array<std::size_t, ItemCount> counts{};
    std::vector<Material>
        materials;  ///< As a reader would find them; their image indices are the source scene's

    void removeItems(std::initializer_list<Item> items) {
        for (const Item item : items) counts[item] = 0;
    }
    /// Sets `materials`, and counts them and the images that they use.
    void setMaterials(std::vector<Material> writtenMaterials);
    /// Returns the indices of the images that `materials` use, in ascending order.
    [[nodiscard]] std::vector<Index> findUsedImages() const;
};

[[nodiscard]] SceneInventory computeInventory(const Scene& scene);

/// Returns a plural such as "faces" or "vertex colors".
[[nodiscard]] const char* getItemName(SceneInventory::Item item);
/// Returns a phrase such as "12 faces", or only the name of an item that has no count.
[[nodiscard]] std::string describeItem(SceneInventory::Item item, std::size_t count);

/// Returns the names of the settings that differ by more than rounding between materials with the same index.
[[nodiscard]] std::vector<std::string> listMaterialDifferences(std::span<const Material> a,
                                                               std::span<const Material> b);

}  // namespace normalscope
