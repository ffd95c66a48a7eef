#include "core/formats/3mf/3mf_properties.h"

#include <charconv>
#include <spanstream>

namespace normalscope {
namespace {

template <class T>
std::vector<T> parseList(pugi::xml_attribute attribute) {
    std::ispanstream stream{std::string_view(attribute.value())};
    return {std::from_range, std::views::istream<T>(stream)};
}

WrapMode parseTileStyle(std::string_view style) {
    return style == "mirror"                     ? WrapMode::MirroredRepeat
           : style == "clamp" || style == "none" ? WrapMode::ClampToEdge
                                                 : WrapMode::Repeat;
}

Index addMaterial(Scene& scene, std::string_view name, const vec4& color) {
    scene.materials.push_back(
        {.name = toValidUtf8(name), .ambient = color, .diffuse = color, .opacity = color.a});
    return static_cast<Index>(scene.materials.size() - 1);
}

}  // namespace

PropertyGroups::PropertyGroups(const XmlPart& part, Model& model,
                               const std::function<Index(std::string_view)>& loadImage)
    : part_(part), model_(model) {
    // A resource is defined before its uses.
    for (const pugi::xml_node resource : findChild(part.getRoot(), "resources")) {
        const std::string_view kind = getLocalName(resource);
        std::vector<CornerProperty> properties;
        if (kind == "texture2d") {
            const std::string_view path = resource.attribute("path").value();
            Texture texture{.image = loadImage(path)};
            texture.setWrapModes({parseTileStyle(resource.attribute("tilestyleu").value()),
                                  parseTileStyle(resource.attribute("tilestylev").value())});
            textureMaterials_[part.readIndex(resource, "id")] =
                addMaterial(model.scene, Path(path).stem().string(), vec4(1));
            model.scene.materials.back().diffuseMap = texture;
        } else if (kind == "colorgroup") {
            for (const pugi::xml_node color : findChildren(resource, "color"))
                properties.push_back({.color = readColor(color, "color")});
        } else if (kind == "basematerials") {
            readBaseMaterials(resource, properties);
        } else if (kind == "texture2dgroup") {
            readTextureCoordinates(resource, properties);
        } else if (kind == "compositematerials") {
            model.addExtraFeature("mixtures of materials");
            readComposites(resource, properties);
        } else if (kind == "multiproperties") {
            model.addExtraFeature("blending of property layers");
            readLayers(resource, properties);
        } else if (!kind.empty() && kind != "object") {
            model.addExtraFeature(std::format("resource {}", quoteText(kind)));
        }
        if (!properties.empty()) groups_[part.readIndex(resource, "id")] = std::move(properties);
    }
}

const CornerProperty& PropertyGroups::getProperty(pugi::xml_node element, Index groupId, Index index) const {
    const auto group = groups_.find(groupId);
    if (group == groups_.end()) part_.throwError(element, "property group {} is not defined", groupId);
    if (index >= group->second.size())
        part_.throwError(element, "property index {} is out of range (group {} has {})", index, groupId,
                         group->second.size());
    return group->second[index];
}

vec4 PropertyGroups::readColor(pugi::xml_node element, const char* attribute) const {
    const std::string_view text = element.attribute(attribute).value();
    std::uint32_t bits = 0;
    if ((text.size() != 7 && text.size() != 9) || text[0] != '#' ||
        std::from_chars(text.begin() + 1, text.end(), bits, 16).ptr != text.end())
        part_.throwError(element, "color {} is not #RRGGBB or #RRGGBBAA", quoteText(text));
    if (text.size() == 7) bits = bits << 8 | 0xFF;
    return vec4(bits >> 24, bits >> 16 & 0xFF, bits >> 8 & 0xFF, bits & 0xFF) / 255.0F;
}

void PropertyGroups::readBaseMaterials(pugi::xml_node group, std::vector<CornerProperty>& properties) {
    for (const pugi::xml_node base : findChildren(group, "base"))
        properties.push_back(
            {addMaterial(model_.scene, base.attribute("name").value(), readColor(base, "displaycolor"))});
}

void PropertyGroups::readTextureCoordinates(pugi::xml_node group, std::vector<CornerProperty>& properties) {
    const auto material = textureMaterials_.find(part_.readIndex(group, "texid"));
    if (material == textureMaterials_.end())
        part_.throwError(group, "texture {} is not defined", part_.readIndex(group, "texid"));
    for (const pugi::xml_node coordinate : findChildren(group, "tex2coord")) {
        dvec2 uv;
        part_.readNumbers(coordinate, "u", {&uv.x, 1});
        part_.readNumbers(coordinate, "v", {&uv.y, 1});
        properties.push_back({.material = material->second, .uv = uv});
    }
}

void PropertyGroups::readComposites(pugi::xml_node group, std::vector<CornerProperty>& properties) const {
    const std::vector<Index> indices = parseList<Index>(group.attribute("matindices"));
    for (const pugi::xml_node composite : findChildren(group, "composite")) {
        vec4 sum(0);
        for (const auto [index, amount] :
             std::views::zip(indices, parseList<float>(composite.attribute("values"))))
            sum += amount *
                   vec4(model_.scene
                            .getMaterial(getProperty(group, part_.readIndex(group, "matid"), index).material)
                            .diffuse,
                        1);
        properties.push_back({.color = sum.a > 0 ? sum / sum.a : vec4(1)});
    }
}

/// Takes the topmost texture and the topmost color. A texture hides the colors below it.
void PropertyGroups::readLayers(pugi::xml_node group, std::vector<CornerProperty>& properties) {
    constexpr std::size_t kMaxLayerCount = 64;
    const std::vector<Index> groupIds = parseList<Index>(group.attribute("pids"));
    for (const pugi::xml_node multi : findChildren(group, "multi")) {
        std::vector<Index> indices = parseList<Index>(multi.attribute("pindices"));
        indices.resize(std::min(groupIds.size(), kMaxLayerCount));
        CornerProperty& combined = properties.emplace_back();
        for (const auto [groupId, index] : std::views::zip(groupIds, indices)) {
            // Some of the Consortium's valid samples have such layers.
            if (!groups_.contains(groupId) || index >= groups_[groupId].size()) {
                model_.addWarning(std::format("property group {} has no entry {}, so that layer is ignored",
                                              groupId, index));
                continue;
            }
            const CornerProperty& layer = getProperty(multi, groupId, index);
            if (layer.uv || !combined.uv)
                combined = layer;
            else if (layer.color)
                combined.color = vec4(glm::mix(vec3(1), vec3(*layer.color), layer.color->a), 1);
        }
    }
}

}  // namespace normalscope
