#include "core/io/format_registry.h"

#include "core/io/export.h"
#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

std::optional<ErrorCode> getErrorCode(const std::function<void()>& action) {
    try {
        action();
        return std::nullopt;
    } catch (const Error& error) {
        return error.code;
    }
}

TEST(FormatRegistry, EachExtensionResolvesToItsOwnFormat) {
    for (const FormatDescriptor& format : getFormats()) {
        for (const std::string& extension : format.extensions)
            EXPECT_EQ(findFormat("a." + extension), &format) << extension;
    }
    EXPECT_EQ(findFormat("A.VRM"), findFormat("a.glb"));
    EXPECT_EQ(findFormat("a.txt"), nullptr);
    EXPECT_EQ(findExportFormat("a.3ds"), nullptr);
}

TEST(FormatRegistry, WrittenFilesMatchTheDeclaredCapabilities) {
    const TempDirectory tempDirectory;
    Scene scene = makeScene(makeBox());
    scene.nodes.edit(0).translation = {5, 0, 0};
    for (const FormatDescriptor& format : getFormats()) {
        if (format.write == nullptr) continue;
        const auto model = loadModel(tempDirectory.saveScene(scene, "a." + format.getDefaultExtension()));
        const Mesh& mesh = model->scene.meshes.at(0);
        EXPECT_EQ(model->patcher != nullptr, format.isPatchable) << format.name;
        EXPECT_EQ(mesh.getTriangleCount(), 12) << format.name;
        EXPECT_EQ(mesh.origin.x + mesh.positions[0].x < 5, format.capabilities.hierarchy) << format.name;
    }
}

TEST(ErrorCodes, DistinguishTheCauses) {
    const TempDirectory tempDirectory;
    const auto getLoadErrorCode = [](const Path& path) {
        return getErrorCode([&] { std::ignore = loadModel(path); });
    };
    EXPECT_EQ(getLoadErrorCode(tempDirectory / "missing.obj"), ErrorCode::ReadFailed);
    EXPECT_EQ(getLoadErrorCode(tempDirectory.createFile("a.obj", "v 1 2")), ErrorCode::InvalidData);
    EXPECT_EQ(getLoadErrorCode(tempDirectory.createFile("a.unknown", "no model")), ErrorCode::Unsupported);
    const Scene scene = makeScene(makeBox());
    EXPECT_EQ(getErrorCode([&] { tempDirectory.saveScene(scene, "a.md2"); }), ErrorCode::Unsupported);
    EXPECT_EQ(getErrorCode([&] { tempDirectory.saveScene(scene, "a.obj/b.obj"); }), ErrorCode::WriteFailed);

    Task task;
    task.cancel();
    const auto model = loadModel(getDataPath("obj_concave_ngon.obj"));
    EXPECT_EQ(
        getErrorCode([&] { std::ignore = planExport(model, model->scene, tempDirectory / "b.glb", task); }),
        ErrorCode::Cancelled);
}

}  // namespace
}  // namespace normalscope::testing
