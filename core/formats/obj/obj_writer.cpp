#include "core/formats/obj/obj_writer.h"

#include "core/formats/common/output.h"
#include "core/formats/obj/mtl_writer.h"
#include "core/geometry/vertex_split.h"
#include "core/geometry/weld.h"

#include <set>

namespace normalscope {
namespace {

/// Replaces the characters in `name` that would terminate or continue an OBJ line.
std::string sanitizeStatementName(const std::string& name, const char* defaultName) {
    std::string text = name.empty() ? defaultName : name;
    std::ranges::replace_if(text, [](char c) { return c == '\\' || (c != ' ' && Scanner::isSpace(c)); }, '_');
    return text;
}

std::vector<std::string> makeUniqueMaterialNames(const Scene& scene) {
    std::vector<std::string> materialNames;
    std::set<std::string> usedNames;
    for (Index m = 0; m < scene.materials.size(); ++m) {
        std::string name = sanitizeStatementName(scene.materials[m].name, "material");
        while (!usedNames.insert(name).second) name += std::format("_{}", m);
        materialNames.push_back(name);
    }
    return materialNames;
}

class MeshWriter {
public:
    MeshWriter(const ByteSink& sink, const std::vector<std::string>& materialNames)
        : sink_(sink), materialNames_(materialNames) {}

    void writeMesh(const Mesh& mesh) {
        // OBJ stores one color per vertex.
        const VertexSplit split = splitVertices(mesh, {mesh.colors});
        const Buffer<vec4> colors = split.toPerVertex(mesh.colors, vec4(1));
        const IndexedAttribute<vec2> uvs = mesh.uvSets.empty() ? IndexedAttribute<vec2>{} : mesh.uvSets[0];
        const IndexedAttribute<vec3> normals = deduplicateNormals(mesh);

        sink_("o " + sanitizeStatementName(mesh.name, "mesh") + "\n");
        writeRecords(sink_, split.size(), [&](Index v, OutputBuffer& out) {
            writePosition(out << "v ", mesh, split.getOriginalVertex(v));
            if (!colors.empty()) out << ' ' << vec3(colors[v]);
            out << '\n';
        });
        writeRecords(sink_, uvs.values.size(),
                     [&](Index i, OutputBuffer& out) { out << "vt " << uvs.values[i] << '\n'; });
        writeRecords(sink_, normals.values.size(),
                     [&](Index i, OutputBuffer& out) { out << "vn " << normals.values[i] << '\n'; });
        writeRecords(sink_, mesh.getFaceCount(), [&](Index face, OutputBuffer& out) {
            writeStateChanges(mesh, face, out);
            out << 'f';
            for (Index c = mesh.getFirstCorner(face); c < mesh.getFirstCorner(face + 1); ++c) {
                out << ' ' << firstVertex_ + split.cornerVertices[c];
                if (uvs.hasValue(c) || mesh.normals.hasValue(c)) out << '/';
                if (uvs.hasValue(c)) out << firstUv_ + uvs.indices[c];
                if (mesh.normals.hasValue(c)) {
                    out << '/'
                        << firstNormal_ + (normals.indices.empty()
                                               ? mesh.normals.indices[c]
                                               : normals.indices[mesh.normals.indices[c]]);
                }
            }
            out << '\n';
        });
        writeRecords(sink_, mesh.lines.size() / 2, [&](std::size_t i, OutputBuffer& out) {
            out << "l " << firstVertex_ + mesh.lines[2 * i] << ' ' << firstVertex_ + mesh.lines[2 * i + 1]
                << '\n';
        });
        writeRecords(sink_, mesh.points.size(), [&](Index i, OutputBuffer& out) {
            out << "p " << firstVertex_ + mesh.points[i] << '\n';
        });
        firstVertex_ += static_cast<Index>(split.size());
        firstUv_ += static_cast<Index>(uvs.values.size());
        firstNormal_ += static_cast<Index>(normals.values.size());
    }

private:
    void writeStateChanges(const Mesh& mesh, Index face, OutputBuffer& out) const {
        const Submesh& submesh = mesh.findSubmesh(face);
        if (submesh.firstFace == face && !submesh.groupName.empty()) {
            out << "g " << sanitizeStatementName(submesh.groupName, "") << '\n';
        }
        if (submesh.firstFace == face && !materialNames_.empty())
            out << "usemtl " << materialNames_[submesh.material] << '\n';
        const Buffer<Index>& smoothingGroups = mesh.smoothingGroups;
        if (!smoothingGroups.empty() && (face == 0 || smoothingGroups[face] != smoothingGroups[face - 1])) {
            out << "s " << smoothingGroups[face] << '\n';
        }
    }

    const ByteSink& sink_;
    const std::vector<std::string>& materialNames_;
    Index firstVertex_ = 1;
    Index firstUv_ = 1;
    Index firstNormal_ = 1;
};

}  // namespace

IndexedAttribute<vec3> deduplicateNormals(const Mesh& mesh) {
    const Buffer<vec3>& values = mesh.normals.values;
    if (values.size() <= mesh.getVertexCount() + mesh.getVertexCount() / 4) return {values, {}};
    const WeldMap welding = weldVertices(values);
    return {gatherValues(values, welding.pointVertices), welding.vertexPoints};
}

SceneInventory writeObj(const Scene& source, ExportPlan& plan, Task& /*task*/) {
    Scene scene = source;
    scene.meshes.eraseIf([](const Mesh& mesh) { return !mesh.hasPrimitives(); });
    scene.completeMaterials();
    for (Material& material : scene.materials) {
        material.reduceToPhong();
        material.isDoubleSided = false;
        for (const auto member : Material::kTextureMembers) (material.*member).wrapModes.reset();
    }
    // Only faces refer to normals and UVs, but the normals of a lone point cloud parallel its vertices.
    for (std::size_t m = 0; m < scene.meshes.size(); ++m) {
        if (scene.meshes[m].getFaceCount() > 0 || scene.meshes.size() == 1) continue;
        scene.meshes.edit(m).normals = {};
        scene.meshes.edit(m).uvSets.clear();
    }
    const std::vector<std::string> materialNames = makeUniqueMaterialNames(scene);
    const std::string header =
        scene.materials.empty()
            ? ""
            : "mtllib " + writeMtl(scene, makeIota(scene.materials.size()), materialNames, plan).string() +
                  "\n";
    plan.setContent([meshes = scene.meshes, materialNames, header](const ByteSink& sink) {
        sink(header);
        MeshWriter writer(sink, materialNames);
        for (const Mesh& mesh : meshes) writer.writeMesh(mesh);
    });

    using enum SceneInventory::Item;
    SceneInventory inventory = computeInventory(scene);
    inventory.setMaterials(scene.materials);
    inventory.removeItems({Tangents, AdditionalUvSets, ColorAlpha});
    if (std::ranges::all_of(scene.meshes, &Buffer<Index>::empty, &Mesh::smoothingGroups))
        inventory.removeItems({SmoothingGroups});
    return inventory;
}

}  // namespace normalscope
