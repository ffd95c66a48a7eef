#include "core/base/text.h"
#include "core/formats/common/export_plan.h"
#include "core/formats/common/output.h"
#include "core/formats/common/sidecar_files.h"
#include "core/formats/md2/md2_layout.h"
#include "core/formats/md2/md2_normals.h"
#include "core/geometry/vertex_split.h"

namespace normalscope {
namespace {

/// Returns the maximum quantization error in degrees.
double writeNormals(const Md2Layout& layout, const Mesh& mesh, Array<char>& bytes) {
    const VertexSplit split = splitVertices(mesh, getNormalSplitKeys(mesh));
    const Buffer<vec3> restNormals = split.toPerVertex(mesh.normals);
    std::vector<double> frameErrorDegrees(mesh.morphTargets.size(), 0);
    forEachJob(mesh.morphTargets.size(), [&](std::size_t frame) {
        const Buffer<vec3> normalDeltas =
            split.toPerVertex(IndexedAttribute<vec3>{mesh.morphTargets[frame].normals, mesh.normals.indices});
        for (std::size_t v = 0; v < mesh.getVertexCount(); ++v) {
            const vec3 normal = restNormals[v] + normalDeltas[v];
            if (!isValidDirection(normal)) continue;
            const std::uint8_t normalIndex = findNearestMd2Normal(normal);
            bytes[layout.getVertexOffset(frame, v) + 3] = static_cast<char>(normalIndex);
            frameErrorDegrees[frame] =
                std::max(frameErrorDegrees[frame], computeAngleDegrees(normal, kMd2Normals[normalIndex]));
        }
    });
    return std::ranges::max(frameErrorDegrees);
}

/// Engines render the triangle strips of the GL command list, so a winding change requires a new list. It is
/// appended to the file, with one strip per triangle.
void writeWinding(Md2Header header, const Mesh& mesh, Array<char>& bytes) {
    OutputBuffer commands;
    for (Index face = 0; face < mesh.getFaceCount(); ++face) {
        char* triangleData = &bytes[header.trianglesOffset + face * sizeof(Md2Triangle)];
        auto triangle = loadUnaligned<Md2Triangle>(triangleData);
        if (mesh.isFaceReversed(face)) {
            std::ranges::reverse(triangle.vertices);
            std::ranges::reverse(triangle.uvs);
            std::memcpy(triangleData, &triangle, sizeof triangle);
        }
        commands.appendRaw(std::int32_t{3});
        for (const Index corner : {3 * face + 2, 3 * face + 1, 3 * face}) {
            const vec2 uv = mesh.uvSets.empty() ? vec2(0) : mesh.uvSets[0].at(corner);
            commands.appendRaw(vec2(uv.x, 1 - uv.y)).appendRaw(mesh.cornerVertices[corner]);
        }
    }
    const std::string_view commandBytes = commands.appendRaw(std::int32_t{0}).getText();
    if (header.commandCount == 0) return;
    if (header.commandsOffset + 4UZ * header.commandCount == bytes.size() &&
        header.commandsOffset >= sizeof header) {
        bytes.resize(header.commandsOffset);
    }
    header.commandsOffset = static_cast<std::uint32_t>(bytes.size());
    header.commandCount = static_cast<std::uint32_t>(commandBytes.size() / 4);
    bytes.append_range(commandBytes);
    header.endOffset = static_cast<std::uint32_t>(bytes.size());
    std::memcpy(bytes.data(), &header, sizeof header);
}

/// Makes `path` the first entry of the skin table. The game's directory in the old entry remains if it fits.
void writeSkinName(const Path& path, Array<char>& bytes) {
    auto header = loadUnaligned<Md2Header>(bytes.data());
    if (header.skinCount == 0) {
        header.skinCount = 1;
        header.skinsOffset = static_cast<std::uint32_t>(bytes.size());
        bytes.resize(bytes.size() + kSkinNameBytes, '\0');
        header.endOffset = static_cast<std::uint32_t>(bytes.size());
        std::memcpy(bytes.data(), &header, sizeof header);
    }
    const std::span entry(&bytes[header.skinsOffset], kSkinNameBytes);
    Path directory = normalizePath({entry.begin(), std::ranges::find(entry, '\0')}).parent_path();
    if (toLowerCase(directory.filename().string()) == "skins") directory = directory.parent_path();
    std::string name = (directory / path).string();
    if (name.size() >= kSkinNameBytes) name = path.string();
    if (name.size() >= kSkinNameBytes)
        throwError(ErrorCode::Unsupported, "the skin path {} exceeds MD2's limit of {} bytes",
                   quoteText(name), kSkinNameBytes - 1);
    // If the table lists the skin already, the old first entry moves there.
    for (std::size_t i = 1; i < header.skinCount; ++i) {
        const std::span other(entry.data() + i * kSkinNameBytes, kSkinNameBytes);
        if (toLowerCase(normalizePath({other.begin(), std::ranges::find(other, '\0')}).string()) !=
            toLowerCase(name))
            continue;
        std::ranges::swap_ranges(entry, other);
        return;
    }
    std::fill(std::ranges::copy(name, entry.begin()).out, entry.end(), '\0');
}

/// Returns the path of the chosen skin, relative to the output, and plans a copy if it is not there yet.
Path exportChosenSkin(const Model& model, const Image& skin, ExportPlan& plan) {
    const Path path =
        skin.sourcePath.empty() ? Path(skin.name) : skin.sourcePath.lexically_relative(model.getDirectory());
    return plan.isInModelDirectory() && !skin.sourcePath.empty() ? path
                                                                 : plan.addSidecarFile(path, skin.bytes);
}

void copyOriginalSkin(const Md2Layout& layout, const Image& skin, ExportPlan& plan) {
    if (!plan.requestCopy(skin.sourcePath))
        return plan.report.lostFeatures.push_back(
            std::format("path of skin {}", quoteText(layout.skinFile.string())));
    // If the file names no skin, the skin is located by the model's file name.
    const Path requestedPath = layout.header.skinCount > 0
                                   ? layout.skinFile
                                   : plan.makeSidecarFileName(getFileExtension(layout.skinFile));
    if (plan.addSidecarFile(requestedPath, skin.bytes) != requestedPath) {
        plan.report.warnings.push_back(
            std::format("a different file {} exists in the output directory, so the skin was renamed",
                        quoteText(requestedPath.string())));
    }
}

void writeMeshEdits(const Md2Layout& layout, const Mesh& mesh, Array<char>& bytes, ExportPlan& plan) {
    const double maxErrorDegrees = writeNormals(layout, mesh, bytes);
    plan.report.changes.push_back(std::format(
        "normals quantized to MD2's 162 directions, with an error of at most {:.1f}°", maxErrorDegrees));
    if (!splitVertices(mesh, {mesh.normals}).duplicatedVertices.empty()) {
        plan.report.lostFeatures.emplace_back("hard edges");
        plan.report.losesEdits = true;
    }
    if (!mesh.reversedFaces.empty()) {
        writeWinding(layout.header, mesh, bytes);
        plan.report.changes.emplace_back("GL commands, rebuilt for the new winding");
    }
}

}  // namespace

void Md2Layout::patch(const Model& model, const Scene& edited, ExportPlan& plan, Task& /*task*/) const {
    Array<char> bytes = copyToArray(model.bytes);
    if (isAnyMeshEdited(model.scene, edited)) writeMeshEdits(*this, edited.meshes[0], bytes, plan);
    const Texture skin = edited.materials.empty() ? Texture() : edited.materials[0].diffuseMap;
    if (skin.hasImage() && (model.scene.images.empty() || asStringView(edited.images[skin.image].bytes) !=
                                                              asStringView(model.scene.images[0].bytes))) {
        const Path path = exportChosenSkin(model, edited.images[skin.image], plan);
        writeSkinName(path, bytes);
        plan.report.changes.push_back("first entry of the skin table, to " + quoteText(path.string()));
        Material material = model.scene.materials.empty() ? edited.materials[0] : model.scene.materials[0];
        material.diffuseMap = skin;
        plan.inventory.setMaterials({material});
    } else if (!model.scene.images.empty() && !plan.isInModelDirectory()) {
        copyOriginalSkin(*this, model.scene.images[0], plan);
    }
    plan.setContent(Bytes(std::move(bytes)));
}

}  // namespace normalscope
