#include "core/formats/ply/ply_writer.h"

#include "core/base/atomic_file.h"
#include "core/formats/common/export_plan.h"
#include "core/formats/common/output.h"
#include "core/formats/ply/ply_cursor.h"
#include "core/geometry/measure.h"
#include "core/geometry/vertex_split.h"
#include "core/normals/recompute.h"

namespace normalscope {
namespace {

class PlyWriter {
public:
    PlyWriter(const Scene& scene, bool isAscii, Task& task)
        : encoding_(isAscii ? PlyEncoding::Ascii : PlyEncoding::LittleEndian) {
        for (const Mesh& mesh : scene.meshes) {
            hasNormals_ |= !mesh.normals.empty();
            hasUvs_ |= !mesh.uvSets.empty();
            hasColors_ |= !mesh.colors.empty();
            if (needsDoublePrecision(mesh)) positionType_ = PlyType::Double;
            for (Index face = 0; !mesh.isTriangleMesh() && face < mesh.getFaceCount(); ++face) {
                if (mesh.getFaceSize(face) > UINT8_MAX) lengthType_ = PlyType::Int32;
            }
        }

        for (const Mesh& mesh : scene.meshes) {
            // All vertices have the same properties, so a mesh without normals gets its default display
            // normals.
            Mesh& outputMesh = meshes_.emplace_back(hasNormals_ ? fillMissingNormals(mesh, task) : mesh);
            outputMesh.uvSets.resize(1);
            splits_.push_back(
                splitVertices(outputMesh, {outputMesh.normals, outputMesh.uvSets[0], outputMesh.colors}));
            firstVertices_.push_back(firstVertices_.back() + static_cast<Index>(splits_.back().size()));
            duplicatedVertexCount += splits_.back().duplicatedVertices.size();
        }
    }

    void writeFile(const ByteSink& sink) const {
        sink(formatHeader());
        for (std::size_t m = 0; m < meshes_.size(); ++m) writeVertices(sink, meshes_[m], splits_[m]);
        for (std::size_t m = 0; m < meshes_.size(); ++m) {
            const Mesh& mesh = meshes_[m];
            writeRecords(sink, mesh.getFaceCount(), [&](Index face, OutputBuffer& out) {
                writePlyValue(out, encoding_, lengthType_, mesh.getFaceSize(face));
                for (Index c = mesh.getFirstCorner(face); c < mesh.getFirstCorner(face + 1); ++c) {
                    appendValue(out, PlyType::Int32, firstVertices_[m] + splits_[m].cornerVertices[c]);
                }
                endRecord(out);
            });
        }
        for (std::size_t m = 0; m < meshes_.size(); ++m) {
            writeRecords(sink, meshes_[m].lines.size() / 2, [&](std::size_t line, OutputBuffer& out) {
                writePlyValue(out, encoding_, PlyType::Int32, firstVertices_[m] + meshes_[m].lines[2 * line]);
                appendValue(out, PlyType::Int32, firstVertices_[m] + meshes_[m].lines[2 * line + 1]);
                endRecord(out);
            });
        }
    }

    [[nodiscard]] std::size_t getVertexCount() const { return firstVertices_.back(); }

    std::size_t duplicatedVertexCount = 0;

private:
    [[nodiscard]] std::string formatHeader() const {
        std::size_t faceCount = 0;
        std::size_t lineCount = 0;
        for (const Mesh& mesh : meshes_) {
            faceCount += mesh.getFaceCount();
            lineCount += mesh.lines.size() / 2;
        }
        std::string text = std::format("ply\nformat {} 1.0\nelement vertex {}\n",
                                       encoding_ == PlyEncoding::Ascii ? "ascii" : "binary_little_endian",
                                       firstVertices_.back());
        const auto declareProperties = [&](const char* type, std::initializer_list<const char*> names) {
            for (const char* name : names) text += std::format("property {} {}\n", type, name);
        };
        declareProperties(positionType_ == PlyType::Double ? "double" : "float", {"x", "y", "z"});
        if (hasNormals_) declareProperties("float", {"nx", "ny", "nz"});
        if (hasUvs_) declareProperties("float", {"s", "t"});
        if (hasColors_) declareProperties("uchar", {"red", "green", "blue", "alpha"});
        if (faceCount > 0) {
            text += std::format("element face {}\nproperty list {} int vertex_indices\n", faceCount,
                                lengthType_ == PlyType::Uint8 ? "uchar" : "int");
        }
        if (lineCount > 0) {
            text += std::format("element edge {}\nproperty int vertex1\nproperty int vertex2\n", lineCount);
        }
        return text + "end_header\n";
    }

    void writeVertices(const ByteSink& sink, const Mesh& mesh, const VertexSplit& split) const {
        const Buffer<vec3> normals = split.toPerVertexNormals(mesh.normals);
        const Buffer<vec2> uvs = split.toPerVertex(mesh.uvSets[0]);
        const Buffer<vec4> colors = split.toPerVertex(mesh.colors, vec4(1));
        writeRecords(sink, split.size(), [&](Index v, OutputBuffer& out) {
            const dvec3 position = mesh.origin + dvec3(mesh.positions[split.getOriginalVertex(v)]);
            if (encoding_ == PlyEncoding::Ascii) {
                writePosition(out, mesh, split.getOriginalVertex(v));
            } else {
                positionType_ == PlyType::Double ? out.appendRaw(position) : out.appendRaw(vec3(position));
            }
            for (int i = 0; hasNormals_ && i < 3; ++i) {
                appendValue(out, PlyType::Float, normals.empty() ? kFallbackNormal[i] : normals[v][i]);
            }
            for (int i = 0; hasUvs_ && i < 2; ++i)
                appendValue(out, PlyType::Float, uvs.empty() ? 0 : uvs[v][i]);
            for (int i = 0; hasColors_ && i < 4; ++i) {
                appendValue(
                    out, PlyType::Uint8,
                    colors.empty() ? 255 : std::lround(std::fmin(std::fmax(colors[v][i], 0.0F), 1.0F) * 255));
            }
            endRecord(out);
        });
    }

    template <class Value>
    void appendValue(OutputBuffer& out, PlyType type, Value value) const {
        if (encoding_ == PlyEncoding::Ascii) out << ' ';
        writePlyValue(out, encoding_, type, value);
    }
    void endRecord(OutputBuffer& out) const {
        if (encoding_ == PlyEncoding::Ascii) out << '\n';
    }

    PlyEncoding encoding_;
    PlyType positionType_ = PlyType::Float;
    PlyType lengthType_ = PlyType::Uint8;
    bool hasNormals_ = false;
    bool hasUvs_ = false;
    bool hasColors_ = false;
    std::vector<Mesh> meshes_;
    std::vector<VertexSplit> splits_;
    std::vector<Index> firstVertices_{0};
};

}  // namespace

SceneInventory writePly(const Scene& scene, ExportPlan& plan, Task& task) {
    const auto writer = std::make_shared<PlyWriter>(scene, plan.getOptions().useAscii, task);
    plan.report.addVertexSplit(writer->duplicatedVertexCount);
    plan.setContent([writer](const ByteSink& sink) { writer->writeFile(sink); });
    using enum SceneInventory::Item;
    SceneInventory inventory = computeInventory(scene);
    inventory.setMaterials({});
    inventory.removeItems({Tangents, AdditionalUvSets, SmoothingGroups, GroupNames});
    inventory.counts[Meshes] = 1;
    // Vertices count as points only in a file that has nothing else.
    inventory.counts[Points] =
        inventory.counts[Faces] + inventory.counts[Lines] == 0 ? writer->getVertexCount() : 0;
    return inventory;
}

}  // namespace normalscope
