#include "core/formats/fbx/fbx_materials.h"

#include "core/formats/fbx/fbx_editor.h"

namespace normalscope {
namespace {

/// Each has a color property, a factor property, and an optional property with their product.
constexpr std::array<std::pair<std::string_view, vec3 Material::*>, 4> kColorChannels{
    {{"Ambient", &Material::ambient},
     {"Diffuse", &Material::diffuse},
     {"Specular", &Material::specular},
     {"Emissive", &Material::emissive}}};

bool isLambert(const FbxObject& object) {
    return toLowerCase((*object.record)["ShadingModel"].label) == "lambert";
}

float readOpacity(const FbxProperties& properties) {
    const dvec3 color = properties.getVector("TransparentColor", dvec3(1));
    const double transparency =
        properties.getNumber("TransparencyFactor", 0) * (color.r + color.g + color.b) / 3;
    // Exporters leave full transparency here when a texture or a shader graph decides.
    return static_cast<float>(
        std::clamp(properties.getNumber("Opacity", transparency < 1 ? 1 - transparency : 1), 0.0, 1.0));
}

}  // namespace

Material readFbxMaterial(const FbxObject& object) {
    const FbxProperties& properties = object.properties;
    Material material{.name = object.name, .ambient = vec3(0), .specular = vec3(0)};
    for (const auto& [name, member] : kColorChannels) {
        const dvec3 color = properties.getVector(std::format("{}Color", name), material.*member) *
                            properties.getNumber(std::format("{}Factor", name), 1);
        if (isFinite(vec3(color))) material.*member = color;
    }
    for (const char* name :
         {"Maya|baseColor", "Maya|base_color", "3dsMax|Parameters|base_color", "3dsMax|main|basecolor"}) {
        if (!properties.getList().findByLabel("DiffuseColor"))
            material.diffuse = properties.getVector(name, material.diffuse);
    }
    if (isLambert(object)) material.specular = vec3(0);
    material.shininess =
        static_cast<float>(properties.getNumber("Shininess", properties.getNumber("ShininessExponent", 20)));
    material.metallic = static_cast<float>(
        properties.getNumber("Maya|metalness", properties.getNumber("3dsMax|Parameters|metalness", 0)));
    material.opacity = readOpacity(properties);
    return material;
}

Material patchFbxMaterial(FbxEditor& editor, const FbxObject& object, const Material& original,
                          const Material& edited) {
    const FbxRecord& list = object.properties.getList();
    const bool isVersion7 = list ? list.name == "Properties70" : object.record->document->version >= 7000;
    std::vector<FbxNewRecord> newProperties;
    const auto setProperty = [&](const std::string& name, const char* type, std::vector<FbxNewValue> numbers,
                                 bool isRequired = true) {
        const FbxRecord& property = list.findByLabel(name);
        std::vector<FbxNewValue> values{name, type, "A"};
        if (isVersion7) values.insert(values.begin() + 2, "");
        for (std::size_t i = 1; property && i < values.size(); ++i)
            values[i] = std::string(property.getValue(i).text);
        values.append_range(numbers);
        if (property)
            editor.setValues(property, editor.encodeValues(values));
        else if (isRequired)
            newProperties.push_back({isVersion7 ? "P" : "Property", editor.encodeValues(values)});
    };
    const auto toValues = [](const dvec3& color) {
        return std::vector<FbxNewValue>{color.r, color.g, color.b};
    };

    Material written = original;
    for (const auto& [name, member] : kColorChannels) {
        if (edited.*member == original.*member) continue;
        setProperty(std::format("{}Color", name), "Color", toValues(written.*member = edited.*member));
        setProperty(std::format("{}Factor", name), "Number", {1.0});
        setProperty(std::string(name), "Vector3D", toValues(edited.*member), false);
    }
    if (edited.specular != original.specular && isLambert(object)) {
        editor.setChildValues(*object.record, "ShadingModel", {"phong"});
    }
    if (edited.shininess != original.shininess) {
        setProperty("ShininessExponent", "Number", {double{written.shininess = edited.shininess}});
        setProperty("Shininess", "Number", {double{edited.shininess}}, false);
    }
    if (edited.opacity != original.opacity) {
        setProperty("TransparentColor", "Color", toValues(dvec3(1)));
        setProperty("TransparencyFactor", "Number", {1.0 - edited.opacity});
        setProperty("Opacity", "Number", {double{written.opacity = edited.opacity}});
    }
    if (list) {
        for (FbxNewRecord& property : newProperties) editor.appendRecord(list, std::move(property));
    } else if (!newProperties.empty()) {
        editor.appendRecord(*object.record,
                            {isVersion7 ? "Properties70" : "Properties60", {}, std::move(newProperties)});
    }
    // A texture replaces the color.
    if (original.diffuseMap.hasImage()) written.diffuse = original.diffuse;
    if (original.emissiveMap.hasImage()) written.emissive = original.emissive;
    return written;
}

}  // namespace normalscope
