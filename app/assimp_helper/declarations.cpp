#include "app/assimp_helper/declarations.h"

#include "app/assimp_helper/xml_document.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/scene/units.h"

#include <map>
#include <ranges>
#include <set>
#include <sstream>

namespace normalscope {
namespace {

void readAmfUnit(const HelperRequest& request, Scene& scene) {
    constexpr std::size_t kHeaderSize = 1 << 16;
    scene.metersPerUnit = parseUnitName(
        loadXml(request, ".amf", kHeaderSize).document_element().attribute("unit").as_string("millimeter"));
}

/// Assimp puts the unit and the up axis into the root node, which otherwise has no transform. An x axis stays
/// rotated to y.
void extractColladaAxes(Scene& scene) {
    Node& root = scene.nodes.edit(0);
    const dmat4 matrix = root.computeLocalMatrix();
    const double metersPerUnit = std::stod(std::format("{:.7g}", glm::length(matrix[0])));
    if (!std::isnormal(metersPerUnit)) return;
    scene.metersPerUnit = metersPerUnit;
    scene.declaresUpAxis = true;
    scene.upAxis = matrix[2].y > metersPerUnit / 2 ? UpAxis::Z : UpAxis::Y;
    root.scale = dvec3(1);
    if (scene.upAxis == UpAxis::Z) root.rotation = {1, 0, 0, 0};
}

/// Assimp interpolates every channel linearly. Returns the ids of the nodes whose keys all are steps.
std::set<std::string> findSteppedNodes(const pugi::xml_document& document, HelperResponse& response) {
    std::map<std::string, std::string_view> interpolations;  // By the URL of a source or a sampler
    for (const pugi::xpath_node& array : document.select_nodes("/*/library_animations//Name_array"))
        interpolations[std::string("#") + array.node().parent().attribute("id").value()] =
            array.node().child_value();
    for (const pugi::xpath_node& input :
         document.select_nodes("/*/library_animations//input[@semantic='INTERPOLATION']"))
        interpolations[std::string("#") + input.node().parent().attribute("id").value()] =
            interpolations[input.node().attribute("source").value()];
    std::set<std::string> stepped;
    std::set<std::string> continuous;
    bool isApproximated = false;
    for (const pugi::xpath_node& channel : document.select_nodes("/*/library_animations//channel")) {
        const std::string_view names = interpolations[channel.node().attribute("source").value()];
        const std::string_view target = channel.node().attribute("target").value();
        const bool isCurved = names.contains("BEZIER") || names.contains("HERMITE") ||
                              names.contains("BSPLINE") || names.contains("CARDINAL");
        if (names.contains("STEP")) stepped.emplace(target.substr(0, target.find('/')));
        if (!names.contains("STEP") || names.contains("LINEAR") || isCurved)
            continuous.emplace(target.substr(0, target.find('/')));
        isApproximated |= isCurved;
    }
    isApproximated |=
        std::erase_if(stepped, [&](const std::string& id) { return continuous.contains(id); }) > 0;
    if (isApproximated)
        response.extraFeatures.emplace_back(
            "curved or mixed interpolation of animation keys, which becomes linear");
    return stepped;
}

/// Assimp reads matrices in single precision, which moves georeferenced nodes.
void readPreciseTranslations(const pugi::xml_document& document, Scene& scene) {
    std::map<std::string, dvec3> translations;
    for (const pugi::xpath_node& element : document.select_nodes(
             "//node[@id and count(matrix) = 1 and not(translate|rotate|scale|lookat|skew)]")) {
        std::istringstream stream(element.node().child_value("matrix"));
        const std::vector<double> values(std::from_range, std::views::istream<double>(stream));
        if (values.size() == 16)
            translations[element.node().attribute("id").value()] = {values[3], values[7], values[11]};
    }
    scene.nodes.editEach([&](Node& node) {
        // Ids may repeat, so only a value that rounds to Assimp's is taken.
        const auto entry = translations.find(node.name);
        if (entry != translations.end() &&
            glm::distance(entry->second, node.translation) <= 1e-6 * glm::length(node.translation))
            node.translation = entry->second;
    });
}

void correctBlenderScene(Scene& scene) {
    scene.upAxis = UpAxis::Z;
    scene.declaresUpAxis = true;
    // Assimp passes on the colors of old files as signed bytes.
    scene.meshes.editEach([&](Mesh& mesh) {
        const Buffer<vec4> colors = mesh.colors.values;
        if (std::ranges::none_of(colors,
                                 [](const vec4& color) { return glm::clamp(color, 0.0F, 1.0F) != color; }))
            return;
        mesh.colors.values =
            generateArray(colors.size(), [&](Index i) { return glm::mod(colors[i], 256.0F) / 255.0F; });
    });
}

/// Assimp imports by id, because names may repeat.
void readColladaDetails(const HelperRequest& request, HelperResponse& response) {
    Scene& scene = response.scene;
    extractColladaAxes(scene);
    const pugi::xml_document document = loadXml(request, ".dae", std::numeric_limits<Index>::max());
    const std::set<std::string> steppedNodes = findSteppedNodes(document, response);
    for (Clip& clip : scene.clips) {
        for (AnimationChannel& channel : clip.channels) {
            if (steppedNodes.contains(scene.nodes[channel.node].name))
                channel.interpolation = AnimationChannel::Interpolation::Step;
        }
    }
    readPreciseTranslations(document, scene);
    std::map<std::string, std::string> namesById;
    for (const pugi::xpath_node& element : document.select_nodes("//*[@id and @name != '']"))
        namesById.emplace(element.node().attribute("id").value(), element.node().attribute("name").value());
    const auto restoreName = [&](std::string& name) {
        if (const auto entry = namesById.find(name); entry != namesById.end()) name = entry->second;
    };
    scene.nodes.editEach([&](Node& node) { restoreName(node.name); });
    scene.meshes.editEach([&](Mesh& mesh) { restoreName(mesh.name); });
    // A texture replaces the color.
    for (Material& material : scene.materials) {
        if (material.diffuseMap.hasImage()) material.diffuse = vec3(1);
    }
}

}  // namespace

void readDeclarations(const HelperRequest& request, const aiScene& source, HelperResponse& response) {
    aiString importerName;
    if (source.mMetaData == nullptr || !source.mMetaData->Get("SourceAsset_Format", importerName)) return;
    const std::string format = toLowerCase(importerName.C_Str());
    if (format.contains("collada")) readColladaDetails(request, response);
    if (format.contains("amf")) readAmfUnit(request, response.scene);
    if (format.contains("blender")) correctBlenderScene(response.scene);
}

}  // namespace normalscope
