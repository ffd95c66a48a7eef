#include "core/geometry/measure.h"
#include "core/io/format_registry.h"
#include "tests/support/binary_fbx.h"
#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

/// Expects every truncation to be rejected with its location or cause, unless it removes only whitespace or
/// digits of the last number.
void expectTruncationsRejected(const Path& path) {
    const std::string contents = readFileContents(path);
    const std::size_t expectedTriangleCount = computeSceneStatistics(loadModel(path)->scene).triangleCount;
    for (std::size_t length = 0; length < contents.size(); length += 1 + contents.size() / 400) {
        const std::string truncated = contents.substr(0, length);
        const std::string message = getParseError(path, truncated);
        if (message.empty()) {
            EXPECT_EQ(computeSceneStatistics(parseModel(path, truncated).scene).triangleCount,
                      expectedTriangleCount)
                << path << " truncated at " << length;
        } else {
            EXPECT_THAT(message, AnyOf(::testing::ContainsRegex("(line|byte) [0-9]+"), HasSubstr("truncated"),
                                       HasSubstr("is empty")))
                << path << " truncated at " << length;
        }
    }
}

TEST(TruncatedFiles, AreNeverPartiallyLoaded) {
    const TempDirectory tempDirectory;
    const Scene scene = makeScene(bakeStoredNormals(makeBox()));
    for (const Path& path :
         {tempDirectory.saveScene(scene, "a.ply"),
          tempDirectory.saveScene(scene, "b.ply", {.useAscii = true}),
          tempDirectory.saveScene(scene, "a.stl"),
          tempDirectory.saveScene(scene, "b.stl", {.useAscii = true}),
          tempDirectory.saveScene(scene, "a.gltf"), getDataPath("gltf_skin_morph_extensions.glb"),
          getDataPath("fbx_rigged_strip.fbx"), getDataPath("3mf_slicer_project.3mf"),
          tempDirectory.createFile(
              "a.fbx", encodeBinaryFbx(readFileContents(getDataPath("fbx_rigged_strip.fbx")), 7400)),
          getAssimpModelPath("OFF/Cube.off"), getAssimpModelPath("MD2/faerie.md2")}) {
        expectTruncationsRejected(path);
    }
}

TEST(TruncatedFiles, ObjWithIncompleteLineIsRejected) {
    for (const char* lastLine : {"v 1 2", "vn 0", "f 1 2", "f 1//1 2//1 3/"})
        EXPECT_THAT(getParseError("a.obj", std::string("v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\n") + lastLine),
                    HasSubstr("line 5"))
            << lastLine;
}

TEST(TruncatedFiles, AssimpCrashThrowsError) {
    const TempDirectory tempDirectory;
    for (const char* name : {"3DS/fels.3ds", "Collada/duck.dae", "BLEND/BlenderDefault_250.blend"}) {
        const std::string contents = readFileContents(getAssimpModelPath(name));
        EXPECT_THROW(
            std::ignore = loadModel(tempDirectory.createFile(name, contents.substr(0, contents.size() / 3))),
            Error)
            << name;
    }
}

TEST(CorruptFiles, PlyValuesWithoutSeparatorAreRejected) {
    EXPECT_THAT(
        getParseError(
            "a.ply",
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nelement face 2\n"
            "property list uchar int vertex_index\nend_header\n0 0\n1 0\n0 1\n3 0 1 2#3 0 2 1\n3 0 1 2\n"),
        HasSubstr("line 12"));
}

TEST(CorruptFiles, ThrowErrorOrProduceExportableModel) {
    Random random(1);
    const TempDirectory tempDirectory;
    std::size_t rejectedCount = 0;
    for (const auto& entry : std::filesystem::directory_iterator(getDataPath(""))) {
        if (!findExportFormat(entry.path()) || entry.path().filename() == "gltf_draco_compressed.glb")
            continue;
        for (int attempt = 0; attempt < 12; ++attempt) {
            std::string bytes = readFileContents(entry.path());
            bytes[random.sampleIndex(bytes.size())] = "0129 -\n/\xff"[random.sampleIndex(9)];
            try {
                const auto model = std::make_shared<const Model>(parseModel(entry.path(), bytes));
                tempDirectory.saveScene(model, recomputeSceneNormals(model->scene), "out.glb");
            } catch (const Error&) {
                ++rejectedCount;
                continue;
            }
            EXPECT_NO_THROW(std::ignore = loadModel(tempDirectory / "out.glb")) << entry.path();
        }
    }
    EXPECT_GT(rejectedCount, 20);
}

}  // namespace
}  // namespace normalscope::testing
