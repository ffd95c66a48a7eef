#include "core/formats/assimp/collada_writer.h"

#include "core/base/text.h"
#include "core/formats/assimp/collada_materials.h"
#include "core/formats/common/output.h"
#include "core/normals/recompute.h"

#include <chrono>
#include <format>
#include <ranges>

namespace normalscope {
namespace {

class GeometryWriter {
public:
    GeometryWriter(const ByteSink& sink, const Mesh& mesh, std::size_t meshIndex)
        : sink_(sink), mesh_(mesh), id_(std::format("mesh{}", meshIndex)) {}

    void writeGeometry() {
        sink_(std::format("<geometry id=\"{}\" name=\"{}\"><mesh>\n", id_, escapeXml(mesh_.name)));
        writeSource(id_ + "-positions", "XYZ", mesh_.getVertexCount(),
                    [&](Index v) { return mesh_.positions[v]; });
        addAttribute("NORMAL", 0, "XYZ", mesh_.normals, kFallbackNormal);
        for (std::size_t set = 0; set < mesh_.uvSets.size(); ++set)
            addAttribute("TEXCOORD", set, "ST", mesh_.uvSets[set], vec2(0));
        addAttribute("COLOR", 0, "RGBA", mesh_.colors, vec4(1));
        sink_(
            std::format("<vertices id=\"{0}-vertices\"><input semantic=\"POSITION\" "
                        "source=\"#{0}-positions\"/></vertices>\n",
                        id_));
        for (std::size_t s = 0; s < mesh_.submeshes.size(); ++s)
            writeFaces(mesh_.submeshes[s], mesh_.getSubmeshEnd(s));
        if (!mesh_.lines.empty()) {
            sink_(formatPrimitiveStart("lines", mesh_.lines.size() / 2, mesh_.submeshes[0]) + "<p>");
            writeRecords(sink_, mesh_.lines.size(),
                         [&](Index i, OutputBuffer& out) { out << mesh_.lines[i] << ' '; });
            sink_("</p></lines>\n");
        }
        sink_("</mesh></geometry>\n");
    }

private:
    void writeSource(const std::string& id, std::string_view components, std::size_t count,
                     const auto& getValue) const {
        sink_(std::format(R"(<source id="{0}"><float_array id="{0}-array" count="{1}">)", id,
                          count * components.size()));
        writeRecords(sink_, count, [&](Index i, OutputBuffer& out) { out << getValue(i) << '\n'; });
        std::string text = std::format(
            R"(</float_array><technique_common><accessor source="#{}-array" count="{}" stride="{}">)", id,
            count, components.size());
        for (const char name : components) text += std::format(R"(<param name="{}" type="float"/>)", name);
        sink_(text + "</accessor></technique_common></source>\n");
    }

    /// Appends `fallback` to the values if some corner has none.
    template <class T>
    void addAttribute(const char* semantic, std::size_t set, std::string_view components,
                      const IndexedAttribute<T>& attribute, const T& fallback) {
        if (attribute.empty()) return;
        const auto valueCount = static_cast<Index>(attribute.values.size());
        attributes_.emplace_back(attribute.indices, valueCount);
        const std::string id = std::format("{}-attribute{}", id_, attributes_.size());
        writeSource(id, components,
                    valueCount + (std::ranges::contains(attribute.indices, kInvalidIndex) ? 1 : 0),
                    [&](Index i) { return i < valueCount ? attribute.values[i] : fallback; });
        attributeInputs_ += std::format(R"(<input semantic="{}" source="#{}" offset="{}" set="{}"/>)",
                                        semantic, id, attributes_.size(), set);
    }

    [[nodiscard]] std::string formatPrimitiveStart(const char* tag, std::size_t count,
                                                   const Submesh& submesh) const {
        return std::format(R"(<{} count="{}"{}><input semantic="VERTEX" source="#{}-vertices" offset="0"/>)",
                           tag, count,
                           submesh.material == kInvalidIndex
                               ? ""
                               : std::format(R"( material="{}")", getColladaMaterialId(submesh.material)),
                           id_);
    }

    void writeFaces(const Submesh& submesh, Index endFace) const {
        const Index faceCount = endFace - submesh.firstFace;
        if (faceCount == 0) return;
        const char* tag = mesh_.isTriangleMesh() ? "triangles" : "polylist";
        sink_(formatPrimitiveStart(tag, faceCount, submesh) + attributeInputs_);
        if (!mesh_.isTriangleMesh()) {
            sink_("<vcount>");
            writeRecords(sink_, faceCount, [&](Index i, OutputBuffer& out) {
                out << mesh_.getFaceSize(submesh.firstFace + i) << ' ';
            });
            sink_("</vcount>");
        }
        sink_("<p>");
        const Index firstCorner = mesh_.getFirstCorner(submesh.firstFace);
        writeRecords(sink_, mesh_.getFirstCorner(endFace) - firstCorner, [&](Index i, OutputBuffer& out) {
            out << mesh_.cornerVertices[firstCorner + i] << ' ';
            for (const auto& [indices, fallbackIndex] : attributes_)
                out << std::min(indices[firstCorner + i], fallbackIndex) << ' ';
        });
        sink_(std::format("</p></{}>\n", tag));
    }

    const ByteSink& sink_;
    const Mesh& mesh_;
    std::string id_;
    std::vector<std::pair<Buffer<Index>, Index>>
        attributes_;  ///< The indices of each, and the index of its fallback
    std::string attributeInputs_;
};

void writeMeshInstance(OutputBuffer& out, const Mesh& mesh, Index meshIndex) {
    out << "<instance_geometry url=\"#mesh" << meshIndex << "\">";
    std::set<Index> materials(std::from_range, mesh.submeshes | std::views::transform(&Submesh::material));
    materials.erase(kInvalidIndex);
    if (!materials.empty()) out << "<bind_material><technique_common>";
    for (const Index material : materials) {
        out << std::format(R"(<instance_material symbol="{0}" target="#{0}">)",
                           getColladaMaterialId(material));
        for (std::size_t set = 0; set < mesh.uvSets.size(); ++set)
            out << std::format(
                R"(<bind_vertex_input semantic="CHANNEL{0}" input_semantic="TEXCOORD" input_set="{0}"/>)",
                set);
        out << "</instance_material>";
    }
    if (!materials.empty()) out << "</technique_common></bind_material>";
    out << "</instance_geometry>\n";
}

void writeVisualScene(const ByteSink& sink, const Scene& scene) {
    // In reverse order; the last list has the roots.
    std::vector<std::vector<Index>> children(scene.nodes.size() + 1);
    for (std::size_t n = scene.nodes.size(); n-- > 0;)
        children[std::min<std::size_t>(scene.nodes[n].parent, scene.nodes.size())].push_back(
            static_cast<Index>(n));
    OutputBuffer out;
    out << "<library_visual_scenes><visual_scene id=\"scene\">\n";
    // `kInvalidIndex` represents an end tag.
    for (std::vector<Index> stack = children.back(); !stack.empty();) {
        const Index n = std::exchange(stack.back(), kInvalidIndex);
        if (n == kInvalidIndex) {
            stack.pop_back();
            out << "</node>\n";
            continue;
        }
        const Node& node = scene.nodes[n];
        const bool hasMesh = node.mesh != kInvalidIndex && scene.meshes[node.mesh].hasPrimitives();
        // Only meshes from formats without a node hierarchy have a nonzero origin.
        const dmat4 matrix =
            glm::translate(node.computeLocalMatrix(), hasMesh ? scene.meshes[node.mesh].origin : dvec3(0));
        out << "<node id=\"node" << n << "\" name=\"" << escapeXml(node.name)
            << R"("><matrix sid="transform">)";
        for (int i = 0; i < 16; ++i) out << std::format("{} ", matrix[i % 4][i / 4]);
        out << "</matrix>\n";
        if (hasMesh) writeMeshInstance(out, scene.meshes[node.mesh], node.mesh);
        stack.append_range(children[n]);
    }
    sink((out << "</visual_scene></library_visual_scenes>\n<scene><instance_visual_scene "
                 "url=\"#scene\"/></scene>\n")
             .getText());
}

}  // namespace

SceneInventory writeCollada(const Scene& source, ExportPlan& plan, Task& task) {
    Scene scene = source;
    std::vector<bool> isUsed(scene.meshes.size(), false);
    for (const Node& node : scene.nodes) {
        if (node.mesh != kInvalidIndex) isUsed[node.mesh] = true;
    }
    for (std::size_t m = 0; m < scene.meshes.size(); ++m) {
        Mesh& mesh = scene.meshes.edit(m);
        mesh.points = {};
        if (mesh.getFaceCount() == 0) mesh.forEachAttribute([](auto& attribute) { attribute = {}; });
        if (mesh.getFaceCount() == 0) mesh.uvSets.clear();
        if (!isUsed[m] || !mesh.hasPrimitives()) {
            mesh = Mesh();
            mesh.submeshes.clear();
        }
        if (!mesh.normals.empty()) mesh = fillMissingNormals(mesh, task);
    }
    if (std::ranges::none_of(scene.meshes, &Mesh::hasPrimitives))
        throwError(ErrorCode::Unsupported, "Collada stores only faces and lines, and the model has none");
    scene.completeMaterials();
    const std::string header =
        std::format(
            R"(<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><contributor><authoring_tool>Normalscope {0}</authoring_tool></contributor><created>{1:%FT%TZ}</created><modified>{1:%FT%TZ}</modified><unit meter="{2}"/><up_axis>{3}_UP</up_axis></asset>
)",
            NORMALSCOPE_VERSION, std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()),
            scene.metersPerUnit.value_or(1), scene.declaresUpAxis && scene.upAxis == UpAxis::Z ? 'Z' : 'Y') +
        writeColladaMaterials(scene, plan);
    plan.setContent([scene, header](const ByteSink& sink) {
        sink(header + "<library_geometries>\n");
        for (std::size_t m = 0; m < scene.meshes.size(); ++m) {
            if (scene.meshes[m].hasPrimitives()) GeometryWriter(sink, scene.meshes[m], m).writeGeometry();
        }
        sink("</library_geometries>\n");
        writeVisualScene(sink, scene);
        sink("</COLLADA>\n");
    });

    using enum SceneInventory::Item;
    SceneInventory inventory = computeInventory(scene);
    inventory.setMaterials(scene.materials);
    inventory.removeItems({Tangents, SmoothingGroups, GroupNames});
    return inventory;
}

}  // namespace normalscope
