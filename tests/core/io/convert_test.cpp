#include "core/diagnose/compare.h"
#include "core/geometry/decompose.h"
#include "core/geometry/measure.h"
#include "tests/support/matchers.h"

#include <QXmlStreamReader>

namespace normalscope::testing {
namespace {

TEST(Convert, PreservesNormalsAndWindingUnderNegativeNonuniformScale) {
    const TempDirectory tempDirectory;
    Scene scene = loadModel(getDataPath("gltf_mirrored_node.gltf"))->scene;
    for (const char* name : {"a.obj", "a.ply", "a.stl", "a.glb", "a.gltf", "a.dae"}) {
        for (const bool isAscii : {false, true}) {
            const Scene exportedScene =
                loadModel(tempDirectory.saveScene(scene, name, {.useAscii = isAscii}))->scene;
            EXPECT_NEAR(computeSceneStatistics(exportedScene).volume, 2.0 / 3, 1e-5) << name;
            EXPECT_THAT(findNormalsAt(exportedScene, {-3, 0, 0}), Contains(Near(-0.3333, 0.6667, 0.6667)))
                << name;
        }
    }
}

TEST(Convert, PreservesPrecisionFarFromOrigin) {
    const TempDirectory tempDirectory;
    const Scene scene = loadModel(getDataPath("obj_far_from_origin.obj"))->scene;
    for (const char* name : {"a.obj", "a.ply", "a.glb"}) {
        EXPECT_THAT(computeSceneStatistics(loadModel(tempDirectory.saveScene(scene, name))->scene).bounds.max,
                    Near(500000.11, 5400000.12, 300.13))
            << name;
    }
}

TEST(Convert, PreservesTexturesAndVertexColors) {
    const TempDirectory tempDirectory;
    const auto texturedModel = loadModel(getDataPath("gltf_skin_morph_extensions.glb"));
    for (const char* name : {"obj/a.obj", "dae/a.dae"}) {
        EXPECT_THAT(tempDirectory.saveScene(texturedModel, texturedModel->scene, name).lostFeatures,
                    Contains(HasSubstr("skin")))
            << name;
        const Scene exportedScene = loadModel(tempDirectory / name)->scene;
        EXPECT_EQ(
            asStringView(exportedScene.images
                             .at(exportedScene.getMaterial(exportedScene.meshes.at(0).submeshes[0].material)
                                     .diffuseMap.image)
                             .bytes),
            asStringView(texturedModel->scene.images[0].bytes))
            << name;
    }
    const Scene coloredScene = loadModel(getDataPath("obj_vertex_colours_on_one_object.obj"))->scene;
    Task task;
    for (const char* name : {"a.ply", "a.glb"}) {
        EXPECT_THAT(
            compareScenes(coloredScene, loadModel(tempDirectory.saveScene(coloredScene, name))->scene, task)
                .otherDifferences,
            Not(Contains(HasSubstr("colors"))))
            << name;
    }
}

Scene convertCaseAndLoad(const std::string& name, const std::string& outputName) {
    const TempDirectory directory;
    const auto model = loadModel(getDataPath(name));
    directory.saveScene(model, model->scene, outputName);
    return loadModel(directory / outputName)->scene;
}

TEST(Convert, ConvertsDeclaredUnitsAndOtherwiseKeepsTheNumbers) {
    const auto measureSize = [](const char* name, const char* outputName) {
        const Bounds bounds = computeSceneBounds(convertCaseAndLoad(name, outputName));
        return bounds.max - bounds.min;
    };
    EXPECT_THAT(measureSize("dae_millimeters_z_up.dae", "a.stl"), Near(10, 10, 20));
    EXPECT_THAT(1000.0 * measureSize("dae_millimeters_z_up.dae", "a.glb"), Near(10, 20, 10));
    EXPECT_THAT(1000.0 * measureSize("3mf_millimeters.3mf", "a.glb"), Near(10, 20, 10));
    EXPECT_THAT(measureSize("fbx_centimeters.fbx", "a.glb"), Near(1, 2, 1));
    const Scene collada = convertCaseAndLoad("3mf_millimeters.3mf", "a.dae");
    EXPECT_EQ(collada.metersPerUnit, 0.001);
    EXPECT_EQ(collada.upAxis, UpAxis::Z);
}

TEST(Convert, KeepsSharedVerticesRigsStepsAndWinding) {
    EXPECT_EQ(convertCaseAndLoad("fbx_centimeters.fbx", "a.obj").meshes[0].getVertexCount(), 8);
    const Scene rigs = convertCaseAndLoad("dae_two_rigs_same_names.dae", "a.glb");
    EXPECT_NEAR(computeSceneBounds(rigs).max.x, 11, 1e-5);
    EXPECT_EQ(rigs.skins.size(), 2);
    const Scene steps = convertCaseAndLoad("dae_step_keys.dae", "a.glb");
    EXPECT_EQ(steps.clips.at(0).channels.at(0).interpolation, AnimationChannel::Interpolation::Step);
    EXPECT_EQ(steps.nodes[steps.clips[0].channels[0].node].name, "b");
    EXPECT_NEAR(computeSceneStatistics(convertCaseAndLoad("gltf_mirrored_first_joint.glb", "a.stl")).volume,
                1, 1e-6);
    EXPECT_EQ(convertCaseAndLoad("obj_emissive_map_only.obj", "a.glb").materials.at(0).emissiveMap.image, 0);
    EXPECT_THAT(convertCaseAndLoad("obj_emissive_map_only.obj", "a.glb").materials.at(0).emissive,
                Near(1, 1, 1));
}

TEST(Convert, AppliesTheUvSetAndTransformOfATexture) {
    const auto model = loadModel(getDataPath("gltf_color_on_second_uv_set.glb"));
    Scene scene = model->scene;
    Texture& texture = scene.materials[0].diffuseMap;
    ASSERT_EQ(texture.uvSet, 1);
    texture.scale = {2, 3};
    texture.rotation = glm::half_pi<float>();
    texture.offset = {0.5F, 0.25F};
    const TempDirectory directory;
    for (const char* name : {"a.obj", "a.dae"}) {
        directory.saveScene(model, scene, name);
        const Scene output = loadModel(directory / name)->scene;
        EXPECT_EQ(output.materials.at(0).diffuseMap.uvSet, 0);
        for (Index c = 0; c < scene.meshes[0].getCornerCount(); ++c) {
            // With v pointing down, a quarter turn maps (u, v) to (v, -u).
            const vec2 uv = scene.meshes[0].uvSets[1].at(c);
            EXPECT_THAT(vec3(output.meshes[0].uvSets[0].at(c), 0),
                        Near(0.5 + 3 * (1 - uv.y), 1 - (0.25 - 2 * uv.x), 0))
                << name;
        }
    }
}

TEST(Convert, WritesTheDisplayedNormalsToGlb) {
    const TempDirectory directory;
    const Scene output = loadModel(directory.saveScene(makeScene(makeTorus(20, 10)), "a.glb"))->scene;
    EXPECT_EQ(output.meshes[0].normals.values.size(), 200);
}

TEST(Convert, ColladaIsWellFormedForAnyName) {
    const TempDirectory directory;
    Scene scene = makeScene(makeBox());
    scene.nodes.edit(0).name = scene.meshes.edit(0).name = scene.addDefaultMaterial().name =
        "\xE7\xB9\x81 <&\"> \x01\xB9";
    const Path path = directory.saveScene(scene, "a.dae");
    QXmlStreamReader xml(QByteArray::fromStdString(readFileContents(path)));
    while (!xml.atEnd()) xml.readNext();
    EXPECT_FALSE(xml.hasError());
    EXPECT_EQ(loadModel(path)->scene.meshes[0].name, "\xE7\xB9\x81 <&\">  \xEF\xBF\xBD");
}

TEST(Convert, ShearBecomesRotationsAndAScale) {
    Random random(1);
    for (int i = 0; i < 50; ++i) {
        dmat3 matrix(random.sampleDirection(), random.sampleDirection(), random.sampleDirection());
        if (i % 5 == 0) matrix[i % 3] = dvec3(0);
        const auto [outer, scale, inner] = decomposeMatrix(matrix);
        const dvec3 point = random.sampleDirection();
        EXPECT_LT(glm::distance(outer * (scale * (inner * point)), matrix * point), 1e-6) << i;
        EXPECT_NEAR(glm::determinant(outer), 1, 1e-6) << i;
    }
}

TEST(Convert, RejectsSmoothNormalsInStl) {
    EXPECT_THAT(
        [] { return TempDirectory().saveScene(recomputeSceneNormals(makeScene(makeBox())), "a.stl"); },
        ::testing::ThrowsMessage<Error>(HasSubstr(".glb")));
}

TEST(SidecarFiles, DoNotOverwriteExistingFiles) {
    const TempDirectory tempDirectory;
    tempDirectory.createFile("torus.mtl", "someone else's");
    const auto model = loadModel(getDataPath("obj_quads_groups_materials.obj"));
    tempDirectory.saveScene(model, model->scene, "a.obj");
    EXPECT_EQ(readFileContents(tempDirectory / "torus.mtl"), "someone else's");
    EXPECT_EQ(loadModel(tempDirectory / "a.obj")->scene.materials, model->scene.materials);
}

TEST(SidecarFiles, AreConfinedToOutputDirectoryAndValidatedAsImages) {
    const TempDirectory tempDirectory;
    tempDirectory.createFile("in/tile.png", readFileContents(getDataPath("maps/green tile.png")));
    tempDirectory.createFile("in/model/secret.png", "not an image");
    tempDirectory.createFile("in/model/a.mtl",
                             "newmtl one\nmap_Kd ../tile.png\nnewmtl two\nmap_Kd secret.png\n");
    const auto model =
        loadModel(tempDirectory.createFile("in/model/a.obj",
                                           "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl one\nf "
                                           "1/1 2/1 3/1\nusemtl two\nf 3/1 2/1 1/1\n"));
    for (const char* name : {"out/deep/a.obj", "out/deep/a.glb"})
        tempDirectory.saveScene(model, model->scene, name);
    EXPECT_EQ(loadModel(tempDirectory / "out/deep/a.obj")->scene.images.size(), 1);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(tempDirectory / "out")) {
        if (entry.is_directory()) continue;
        EXPECT_THAT(entry.path().string(), HasSubstr("out/deep/"));
        EXPECT_THAT(readFileContents(entry.path()), Not(HasSubstr("not an image")));
    }
}

TEST(Export, CancellationPreservesExistingFile) {
    const TempDirectory tempDirectory;
    const auto model = loadModel(getDataPath("ply_vertex_index_name.ply"));
    Task task;
    ExportPlan plan = planExport(model, model->scene, tempDirectory.createFile("a.ply", "old"), task);
    plan.setContent([&](const ByteSink& sink) {
        sink("half");
        task.cancel();
        sink("the rest");
    });
    EXPECT_THROW(plan.writeFiles(task), CancelledError);
    EXPECT_EQ(readFileContents(tempDirectory / "a.ply"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(tempDirectory / ""), {}), 1);
}

}  // namespace
}  // namespace normalscope::testing
