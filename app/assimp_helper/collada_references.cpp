#include "app/assimp_helper/collada_references.h"

#include "app/assimp_helper/xml_document.h"

#include <format>
#include <map>
#include <ranges>
#include <sstream>

namespace normalscope {
namespace {

using ElementsByUrl = std::map<std::string, pugi::xml_node>;

/// Assimp binds a joint to the first node with its sid in the whole scene, instead of within its skeleton.
bool resolveJoints(const pugi::xml_document& document, ElementsByUrl& elements) {
    std::map<std::string, int> sidCounts;
    for (const pugi::xpath_node& node : document.select_nodes("//node[@sid]"))
        ++sidCounts[node.node().attribute("sid").value()];
    bool hasChanged = false;
    for (const pugi::xpath_node& instance : document.select_nodes("//instance_controller")) {
        std::map<std::string, std::string> idsBySid;
        for (const pugi::xml_node skeleton : instance.node().children("skeleton")) {
            for (const pugi::xpath_node& joint :
                 elements[skeleton.child_value()].select_nodes("descendant-or-self::node[@sid and @id]"))
                idsBySid.emplace(joint.node().attribute("sid").value(), joint.node().attribute("id").value());
        }
        const pugi::xml_node joints =
            elements[instance.node().attribute("url").value()].child("skin").child("joints");
        const pugi::xml_node array =
            elements[joints.find_child_by_attribute("input", "semantic", "JOINT").attribute("source").value()]
                .child("Name_array");
        std::istringstream stream(array.child_value());
        std::string names;
        for (const std::string& sid : std::views::istream<std::string>(stream)) {
            const bool isAmbiguous = sidCounts[sid] > 1 && idsBySid.contains(sid);
            names += (isAmbiguous ? idsBySid[sid] : sid) + ' ';
            hasChanged |= isAmbiguous;
        }
        array.text().set(names.c_str());
    }
    return hasChanged;
}

/// Assimp takes a texture's UV set from the digits in its "texcoord" name, and ignores the binding.
bool resolveUvSets(const pugi::xml_document& document, ElementsByUrl& elements) {
    unsigned firstSet = std::numeric_limits<unsigned>::max();
    for (const pugi::xpath_node& input :
         document.select_nodes("/*/library_geometries//input[@semantic='TEXCOORD']"))
        firstSet = std::min(firstSet, input.node().attribute("set").as_uint());
    std::map<pugi::xml_attribute, std::string> names;
    for (const pugi::xpath_node& binding :
         document.select_nodes("//instance_material/bind_vertex_input[@input_semantic='TEXCOORD']")) {
        const pugi::xml_node material = elements[binding.node().parent().attribute("target").value()];
        for (const pugi::xpath_node& texture :
             elements[material.child("instance_effect").attribute("url").value()].select_nodes(
                 ".//texture")) {
            const pugi::xml_attribute name = texture.node().attribute("texcoord");
            if (std::string_view(name.value()) == binding.node().attribute("semantic").value())
                names.emplace(
                    name, std::format("CHANNEL{}",
                                      std::max(binding.node().attribute("input_set").as_uint(), firstSet) -
                                          firstSet));
        }
    }
    std::erase_if(names, [](const auto& entry) { return entry.second == entry.first.value(); });
    for (const auto& [attribute, name] : names) pugi::xml_attribute(attribute).set_value(name.c_str());
    return !names.empty();
}

}  // namespace

Bytes resolveColladaReferences(const HelperRequest& request) {
    const pugi::xml_document document = loadXml(request, ".dae", 0);
    ElementsByUrl elements;
    for (const pugi::xpath_node& element : document.select_nodes("//*[@id]"))
        elements.emplace(std::string("#") + element.node().attribute("id").value(), element.node());
    const bool hasChangedJoints = resolveJoints(document, elements);
    if (!resolveUvSets(document, elements) && !hasChangedJoints) return {};
    std::ostringstream stream;
    document.save(stream, "", pugi::format_raw);
    return toBytes(stream.view());
}

}  // namespace normalscope
