#include "tests/support/matchers.h"

#include <sys/xattr.h>

namespace normalscope::testing {
namespace {

namespace fs = std::filesystem;

class FileSafety : public ::testing::Test {
protected:
    std::shared_ptr<const Model> createGltf() {
        return loadModel(directory.saveScene(makeScene(bakeStoredNormals(makeBox())), "m.gltf"));
    }
    static Scene smoothScene(const Model& model) {
        return recomputeSceneNormals(model.scene, {.crease = kFullySmoothDegrees});
    }
    [[nodiscard]] std::vector<std::string> listFiles(const std::string& subdirectory = "") const {
        std::vector<std::string> names;
        for (const auto& entry : fs::directory_iterator(directory / subdirectory))
            names.push_back(entry.path().filename());
        std::ranges::sort(names);
        return names;
    }
    std::shared_ptr<const Model> createTexturedObj(const std::string& subdirectory,
                                                   const std::string& statements) {
        directory.createFile(subdirectory + "/model.mtl", "newmtl m\n" + statements);
        return loadModel(directory.createFile(
            subdirectory + "/a.obj",
            "mtllib model.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"));
    }

    TempDirectory directory;
};

TEST_F(FileSafety, InPlaceReplacesTheBufferAndKeepsMetadata) {
    const auto model = createGltf();
    constexpr auto kMode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    fs::permissions(directory / "m.bin", kMode);
    const bool hasAttribute = setxattr((directory / "m.bin").c_str(), "user.tag", "x", 1, 0) == 0;
    directory.saveScene(model, smoothScene(*model), "m.gltf");
    EXPECT_THAT(listFiles(), ::testing::ElementsAre("m.bin", "m.gltf"));
    EXPECT_EQ(fs::status(directory / "m.bin").permissions(), kMode);
    EXPECT_EQ(getxattr((directory / "m.bin").c_str(), "user.tag", nullptr, 0) == 1, hasAttribute);
    EXPECT_THAT(findNormalsAt(loadModel(model->path)->scene, {1, 1, 1}),
                Contains(Near(0.57735, 0.57735, 0.57735)));

    // The same model can be written again, as after an undo.
    directory.saveScene(model, model->scene, "m.gltf");
    EXPECT_EQ(findNormalsAt(loadModel(model->path)->scene, {1, 1, 1}).size(), 3);
}

TEST_F(FileSafety, InPlaceSparesABufferThatAnotherModelUses) {
    const auto model = createGltf();
    fs::copy_file(model->path, directory / "other.gltf");
    const std::string buffer = readFileContents(directory / "m.bin");
    directory.saveScene(model, smoothScene(*model), "m.gltf");
    EXPECT_EQ(readFileContents(directory / "m.bin"), buffer);
    EXPECT_EQ(findNormalsAt(loadModel(model->path)->scene, {1, 1, 1}).size(), 1);
}

TEST_F(FileSafety, InPlaceLeavesAnUnchangedFileAndRefusesAChangedOne) {
    const auto model = createGltf();
    fs::create_hard_link(model->path, directory / "link");
    directory.saveScene(model, model->scene, "m.gltf");
    EXPECT_TRUE(fs::equivalent(model->path, directory / "link"));
    directory.createFile("m.gltf", "newer work");
    EXPECT_THAT([&] { directory.saveScene(model, smoothScene(*model), "m.gltf"); },
                ::testing::ThrowsMessage<Error>(HasSubstr("has changed")));
    EXPECT_EQ(readFileContents(model->path), "newer work");
}

TEST_F(FileSafety, ConcurrentExportsNeverShareASidecarName) {
    const auto red = createTexturedObj("red", "Kd 1 0 0\n");
    const auto blue = createTexturedObj("blue", "Kd 0 0 1\n");
    Task task;
    const ExportPlan latePlan = planExport(blue, blue->scene, directory / "out/blue.obj", task);
    directory.saveScene(red, red->scene, "out/red.obj");
    EXPECT_THAT([&] { latePlan.writeFiles(task); },
                ::testing::Throws<Error>(::testing::Field(&Error::code, ErrorCode::NameTaken)));
    directory.saveScene(blue, blue->scene, "out/blue.obj");
    EXPECT_EQ(loadModel(directory / "out/red.obj")->scene.materials[0].diffuse, vec3(1, 0, 0));
    EXPECT_EQ(loadModel(directory / "out/blue.obj")->scene.materials[0].diffuse, vec3(0, 0, 1));
}

TEST_F(FileSafety, PathsAreBytes) {
    const Path path = directory.saveScene(makeScene(makeBox()), "caf\xE9/mod\xE8le.gltf");
    EXPECT_THAT(listFiles("caf\xE9"), ::testing::ElementsAre("mod\xE8le.bin", "mod\xE8le.gltf"));
    EXPECT_EQ(loadModel(path)->scene.meshes[0].getFaceCount(), 12);
    // QTemporaryDir cannot delete such a name.
    fs::remove_all(path.parent_path());
}

TEST_F(FileSafety, OutsideTextureIsReferencedUnlessItIsUnderTheAssetRoot) {
    const std::string image = readFileContents(getDataPath("red.png"));
    directory.createFile("private/photo.png", image);
    const auto model = createTexturedObj("model", "map_Kd ../private/photo.png\n");
    for (const std::string extension : {"obj", "glb", "gltf", "dae"}) {
        for (const bool isAllowed : {false, true}) {
            const std::string subdirectory = std::format("out/{}/{}", extension, isAllowed);
            const ExportReport report =
                directory.saveScene(model, model->scene, std::format("{}/a.{}", subdirectory, extension),
                                    {.assetRoot = directory / (isAllowed ? "private" : "model")});
            EXPECT_THAT(isAllowed ? report.changes : report.preservedFeatures,
                        Contains(HasSubstr("photo.png")))
                << subdirectory;
            const auto holdsImage = [&](const std::string& name) {
                return readFileContents(directory / subdirectory / name).contains(image);
            };
            EXPECT_EQ(std::ranges::any_of(listFiles(subdirectory), holdsImage), isAllowed) << subdirectory;
            EXPECT_EQ(asStringView(
                          loadModel(directory / subdirectory / ("a." + extension))->scene.images.at(0).bytes),
                      image)
                << subdirectory;
        }
    }
}

}  // namespace
}  // namespace normalscope::testing
