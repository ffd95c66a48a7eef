#include "core/formats/assimp/collada_materials.h"

#include "core/base/text.h"
#include "core/formats/common/output.h"
#include "core/formats/common/sidecar_files.h"

#include <QString>

namespace normalscope {
namespace {

void writeSampler(OutputBuffer& out, const char* name, const Texture& texture) {
    if (!texture.hasImage()) return;
    constexpr std::array kWrapNames{"WRAP", "CLAMP", "MIRROR"};
    const WrapModes modes = texture.getWrapModes();
    out << std::format(
        R"(<newparam sid="{0}-surface"><surface type="2D"><init_from>image{1}</init_from></surface></newparam>
<newparam sid="{0}-sampler"><sampler2D><source>{0}-surface</source><wrap_s>{2}</wrap_s><wrap_t>{3}</wrap_t></sampler2D></newparam>
)",
        name, texture.image, kWrapNames.at(std::to_underlying(modes[0])),
        kWrapNames.at(std::to_underlying(modes[1])));
}

void writeColorOrTexture(OutputBuffer& out, const char* name, const vec3& color,
                         const Texture& texture = {}) {
    out << '<' << name << '>';
    if (texture.hasImage()) {
        // Maya and Assimp read the wrap modes from here instead of the sampler.
        const WrapModes modes = texture.getWrapModes();
        out << std::format(
            R"(<texture texture="{}-sampler" texcoord="CHANNEL{}"><extra><technique profile="MAYA"><wrapU>{:d}</wrapU><wrapV>{:d}</wrapV><mirrorU>{:d}</mirrorU><mirrorV>{:d}</mirrorV></technique></extra></texture>)",
            name, texture.uvSet, modes[0] != WrapMode::ClampToEdge, modes[1] != WrapMode::ClampToEdge,
            modes[0] == WrapMode::MirroredRepeat, modes[1] == WrapMode::MirroredRepeat);
    } else {
        out << "<color>" << color << " 1</color>";
    }
    out << "</" << name << ">\n";
}

void writeEffect(OutputBuffer& out, const std::string& id, const Material& material) {
    out << "<effect id=\"" << id << "-effect\"><profile_COMMON>\n";
    writeSampler(out, "emission", material.emissiveMap);
    writeSampler(out, "diffuse", material.diffuseMap);
    writeSampler(out, "bump", material.normalMap);
    out << "<technique sid=\"common\"><phong>\n";
    writeColorOrTexture(out, "emission", material.emissive, material.emissiveMap);
    writeColorOrTexture(out, "ambient", material.ambient);
    writeColorOrTexture(out, "diffuse", material.diffuse, material.diffuseMap);
    writeColorOrTexture(out, "specular", material.specular);
    out << "<shininess><float>" << material.shininess << "</float></shininess>\n";
    if (material.opacity < 1)
        out << R"(<transparent opaque="A_ONE"><color>1 1 1 1</color></transparent><transparency><float>)"
            << material.opacity << "</float></transparency>\n";
    out << "</phong>\n";
    if (material.normalMap.hasImage()) {
        writeColorOrTexture(out << "<extra><technique profile=\"FCOLLADA\">", "bump", {}, material.normalMap);
        out << "</technique></extra>\n";
    }
    out << "</technique>\n";
    if (material.isDoubleSided)
        out << "<extra><technique "
               "profile=\"GOOGLEEARTH\"><double_sided>1</double_sided></technique></extra>\n";
    out << "</profile_COMMON></effect>\n";
}

}  // namespace

std::string escapeXml(std::string_view text) {
    QString characters = QString::fromStdString(toValidUtf8(text));
    std::ranges::replace_if(characters, [](QChar c) { return c < u' ' || c >= QChar(0xFFFE); }, u' ');
    return characters.toHtmlEscaped().toStdString();
}

std::string getColladaMaterialId(std::size_t index) {
    return std::format("material{:07}", index);
}

std::string writeColladaMaterials(Scene& scene, ExportPlan& plan) {
    if (scene.materials.empty()) return {};
    for (Material& material : scene.materials) {
        material.reduceToPhong();
        material.metallic = 0;
        material.normalScale = 1;
        if (material.shininess <= 0) material.specular = vec3(0);
        // A texture replaces the color.
        if (material.diffuseMap.hasImage()) material.diffuse = vec3(1);
        if (material.emissiveMap.hasImage()) material.emissive = vec3(1);
    }
    OutputBuffer out;
    const std::vector<Index> images = SceneInventory{{}, scene.materials}.findUsedImages();
    if (!images.empty()) out << "<library_images>\n";
    for (const Index i : images)
        out << "<image id=\"image" << i << "\"><init_from>"
            << encodeUri(plan.copyOrReference(scene.images[i].name, scene.images[i]))
            << "</init_from></image>\n";
    if (!images.empty()) out << "</library_images>\n";
    out << "<library_effects>\n";
    for (std::size_t m = 0; m < scene.materials.size(); ++m)
        writeEffect(out, getColladaMaterialId(m), scene.materials[m]);
    out << "</library_effects>\n<library_materials>\n";
    for (std::size_t m = 0; m < scene.materials.size(); ++m)
        out << std::format(
            "<material id=\"{0}\" name=\"{1}\"><instance_effect url=\"#{0}-effect\"/></material>\n",
            getColladaMaterialId(m), escapeXml(scene.materials[m].name));
    return std::string((out << "</library_materials>\n").getText());
}

}  // namespace normalscope
