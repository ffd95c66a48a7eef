#pragma once

#include "core/formats/3mf/xml_part.h"
#include "core/formats/common/source_model.h"

#include <functional>

namespace normalscope {

/// What one entry of a property group gives a corner.
struct CornerProperty {
    Index material = kInvalidIndex;
    std::optional<vec4> color{};
    std::optional<vec2> uv{};
};

/// The base materials, colors, texture coordinates and their combinations in a model part.
class PropertyGroups {
public:
    /// Adds the materials to the scene of `model`. `loadImage` returns the image of a part name.
    PropertyGroups(const XmlPart& part, Model& model,
                   const std::function<Index(std::string_view)>& loadImage);

    /// `element` is what refers to the property, for the error message.
    [[nodiscard]] const CornerProperty& getProperty(pugi::xml_node element, Index groupId, Index index) const;

private:
    void readBaseMaterials(pugi::xml_node group, std::vector<CornerProperty>& properties);
    void readTextureCoordinates(pugi::xml_node group, std::vector<CornerProperty>& properties);
    void readComposites(pugi::xml_node group, std::vector<CornerProperty>& properties) const;
    void readLayers(pugi::xml_node group, std::vector<CornerProperty>& properties);
    [[nodiscard]] vec4 readColor(pugi::xml_node element, const char* attribute) const;

    const XmlPart& part_;
    Model& model_;
    std::map<Index, Index> textureMaterials_;
    std::map<Index, std::vector<CornerProperty>> groups_;
};

}  // namespace normalscope
