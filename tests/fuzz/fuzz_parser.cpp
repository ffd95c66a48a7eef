// Passes the input to one built-in parser. If it parses, recomputes the normals and exports them as a patch.

#include "core/base/parallel.h"
#include "core/formats/3mf/zip_archive.h"
#include "core/image/image.h"
#include "core/image/pcx.h"
#include "core/io/export.h"
#include "core/io/model.h"
#include "core/normals/recompute.h"
#include "core/scene/reverse.h"

#include <fstream>
#include <random>

namespace normalscope {
namespace {

/// Checksums reject nearly every mutation of an archive, so XML input becomes the model part of a valid one.
Bytes packModelPart(const Bytes& xml) {
    static const Bytes package = readFile(Path(__FILE__).parent_path() / "../data/3mf_slicer_project.3mf");
    ZipArchive archive(package);
    const Index entry = *archive.findEntry("3D/3dmodel.model");
    return std::move(archive).replaceEntries({{entry, xml}});
}

void runFuzzInput(const std::string& format, Bytes bytes) {
    if (format == "3mf" && !asStringView(bytes).starts_with("PK")) bytes = packModelPart(bytes);
    if (format == "pcx") {
        if (readPcxSize(bytes) && !exceedsImageLimits(bytes)) std::ignore = decodePcx(bytes);
        return;
    }
    static const Path directory = std::filesystem::temp_directory_path() /
                                  ("normalscope-fuzz-" + std::to_string(std::random_device()()));
    std::filesystem::create_directories(directory);
    Task task;
    const bool isMaterialLibrary = format == "mtl";
    if (isMaterialLibrary) std::ofstream(directory / "in.mtl") << asStringView(bytes);
    const Path path =
        directory / ("in." + (isMaterialLibrary                                             ? "obj"
                              : asStringView(bytes).starts_with("glTF") && format == "gltf" ? "glb"
                                                                                            : format));
    const auto model = std::make_shared<const Model>(readModel(
        path,
        isMaterialLibrary ? toBytes("mtllib in.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
                          : bytes,
        task));

    Scene editedScene =
        model->format->capabilities.vertexAttributes
            ? recomputeNormals(model->scene,
                               {.recipe = {.crease = format == "fbx" ? std::optional(30.0) : std::nullopt}},
                               task)
            : model->scene;
    editedScene.meshes.editEach([&](Mesh& mesh) {
        mesh = reverseFaces(
            mesh, generateArray(mesh.getFaceCount(), [](Index face) -> std::uint8_t { return face % 2; }));
    });
    for (Material& material : editedScene.materials) material.opacity /= 2;
    planExport(model, editedScene, directory / ("out" + path.extension().string()), task)
        .writeContent([](std::string_view) {});
}

}  // namespace
}  // namespace normalscope

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires this name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        normalscope::runFuzzInput(NORMALSCOPE_FUZZED_FORMAT, normalscope::toBytes({data, size}));
    } catch (const normalscope::Error&) {  // NOLINT(bugprone-empty-catch): expected for invalid input
    }
    return 0;
}
