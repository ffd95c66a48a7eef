#include "core/formats/fbx/fbx_arrays.h"
#include "core/normals/hard_edges.h"
#include "core/scene/reverse.h"
#include "tests/support/binary_fbx.h"
#include "tests/support/export_check.h"
#include "tests/support/matchers.h"

#include <set>

namespace normalscope::testing {
namespace {

/// Returns the names of the records whose values are in only one of the files.
std::set<std::string> findChangedRecords(const Bytes& before, const Bytes& after) {
    Task task;
    std::map<std::pair<std::string, std::string>, int> balances;
    for (const auto& [bytes, sign] : {std::pair(before, 1), {after, -1}}) {
        const FbxDocument document(bytes, task);
        for (const FbxRecord& record : document.records) {
            if (record.name != "a")
                balances[{std::string(record.name),
                          std::format("{}{}", record.values, record["a"].values)}] += sign;
        }
    }
    std::set<std::string> names;
    for (const auto& [record, balance] : balances) {
        if (balance != 0) names.insert(record.first);
    }
    return names;
}

class FbxPatch : public ::testing::TestWithParam<std::pair<unsigned, bool>> {
protected:
    std::shared_ptr<const Model> loadEncoded(const std::string& name) {
        const auto [version, isBigEndian] = GetParam();
        const std::string text = readFileContents(getDataPath(name));
        return loadModel(tempDirectory.createFile(
            "in.fbx",
            version == 0 ? text : encodeBinaryFbx(text, name.contains('6') ? 6100 : version, isBigEndian)));
    }

    std::shared_ptr<const Model> saveAndLoad(const std::shared_ptr<const Model>& model, const Scene& edited) {
        tempDirectory.saveScene(model, edited, "out.fbx");
        auto output = loadModel(tempDirectory / "out.fbx");
        if (GetParam().first != 0) {
            EXPECT_EQ(output->bytes.size() % 16, model->bytes.size() % 16);
            EXPECT_TRUE(asStringView(output->bytes)
                            .ends_with(asStringView(model->bytes).substr(model->bytes.size() - 145)));
        }
        return output;
    }

    TempDirectory tempDirectory;
};

INSTANTIATE_TEST_SUITE_P(Encodings, FbxPatch,
                         ::testing::Values(std::pair(0U, false), std::pair(7400U, false),
                                           std::pair(7500U, true)));

TEST_P(FbxPatch, RecomputeChangesOnlyShading) {
    const auto model = loadEncoded("fbx_rigged_strip.fbx");
    EXPECT_EQ(asStringView(saveAndLoad(model, model->scene)->bytes), asStringView(model->bytes));
    const auto output = saveAndLoad(model, recomputeSceneNormals(model->scene, {.crease = 30}));
    EXPECT_THAT(
        findChangedRecords(model->bytes, output->bytes),
        ElementsAre("Binormals", "MappingInformationType", "Normals", "NormalsW", "Smoothing", "Tangents"));
    const Mesh& mesh = output->scene.meshes[0];
    EXPECT_THAT(findNormalsAt(output->scene, {1, 0, 0}), UnorderedElementsAre(Near(0, 0, 1), Near(1, 0, 0)));
    EXPECT_THAT(mesh.tangents.at(4), Near(0, 0, -1));
    EXPECT_EQ(mesh.tangents.at(4).w, 1);
    EXPECT_FALSE(mesh.isSmoothByGroups(1, 7));
    // The shape tilts the first quad by 45°.
    EXPECT_THAT(mesh.normals.at(0) + mesh.morphTargets[0].normals[mesh.normals.indices[0]],
                Near(std::sqrt(0.5), 0, std::sqrt(0.5)));
}

TEST_P(FbxPatch, UnchangedHardEdgesKeepTheSmoothingLayerAndTheMapping) {
    const auto model = loadEncoded("fbx_rigged_strip.fbx");
    const auto output = saveAndLoad(model, recomputeSceneNormals(model->scene));
    EXPECT_THAT(findChangedRecords(model->bytes, output->bytes),
                Not(AnyOf(Contains("Smoothing"), Contains("NormalsW"))));
}

TEST_P(FbxPatch, ReversedFaceTakesItsCornersAndEdges) {
    const auto model = loadEncoded("fbx_rigged_strip.fbx");
    Scene edited = model->scene;
    edited.meshes.set(0, reverseFaces(edited.meshes[0], {1, 0}));
    const auto output = saveAndLoad(model, edited);
    EXPECT_THAT(findChangedRecords(model->bytes, output->bytes),
                ElementsAre("Colors", "Edges", "PolygonVertexIndex", "UVIndex"));
    const Mesh& mesh = output->scene.meshes[0];
    EXPECT_THAT(getPolygons(mesh)[0], ElementsAre(3, 2, 1, 0));
    EXPECT_EQ(mesh.uvSets[0].at(0), vec2(0, 1));
    EXPECT_EQ(mesh.colors.at(0).r, 0.3F);
    Task task;
    const FbxDocument document(output->bytes, task);
    EXPECT_THAT(toVector(readFbxArray<std::int32_t>(document.getRoot()["Objects"]["Geometry"]["Edges"])),
                ElementsAre(2, 1, 0, 3, 4, 5, 6));
}

TEST_P(FbxPatch, MissingNormalLayerIsAddedAndGroupsFollow) {
    const auto model = loadEncoded("fbx_smoothing_groups.fbx");
    const Scene edited = recomputeSceneNormals(model->scene, {.crease = 40});
    const Scene output = saveAndLoad(model, edited)->scene;
    EXPECT_LT(computeMaxAngleDegrees(edited.meshes[0].normals, output.meshes[0].normals), 1e-4);
    const Scene byGroups = recomputeSceneNormals(output, {.hardEdgeRule = HardEdgeRule::Groups});
    EXPECT_LT(computeMaxAngleDegrees(edited.meshes[0].normals, byGroups.meshes[0].normals), 1e-4);

    const auto oldModel = loadEncoded("fbx_version_6.fbx");
    EXPECT_THAT(saveAndLoad(oldModel, recomputeSceneNormals(oldModel->scene))->scene.meshes[0].normals.at(3),
                Near(0, 0, 1));
}

TEST_P(FbxPatch, MaterialEditsGoIntoProperties) {
    const auto model = loadEncoded("fbx_rigged_strip.fbx");
    Scene edited = model->scene;
    Material& material = edited.materials[0];
    material.diffuse = {0.1, 0.2, 0.3};
    material.specular = vec3(0.4);
    material.opacity = 0.25;
    material.shininess = 7;
    const auto output = saveAndLoad(model, edited);
    EXPECT_TRUE(output->scene.materials[0] == material);
    EXPECT_THAT(findChangedRecords(model->bytes, output->bytes), ElementsAre("P", "ShadingModel"));
}

TEST(FbxCorpus, PatchesMatchTheirReports) {
    const TempDirectory tempDirectory;
    for (const char* name : {"spider.fbx", "animation_with_skeleton.fbx", "huesitos.fbx",
                             "cubes_with_mirroring_and_pivot.fbx", "embedded_ascii/box.FBX"}) {
        const auto model = loadModel(getAssimpModelPath(std::string("FBX/") + name));
        EXPECT_THAT(findExportMismatches(model, recomputeSceneNormals(model->scene, {.crease = 20}),
                                         tempDirectory / "a.fbx"),
                    IsEmpty())
            << name;
    }
}

TEST(SmoothingGroups, ExpressAnySetOfHardEdges) {
    Task task;
    Random random(1);
    const Surface surface(makeTorus(20, 12), task);
    const EdgeAdjacency edges(surface);
    for (const double hardFraction : {0.05, 0.3, 0.8}) {
        EdgeMask isHard(surface.mesh.getCornerCount());
        for (Index c = 0; c < isHard.size(); ++c)
            isHard[c] = isHard[edges.oppositeCorners[c]] = random.sampleUniform() < hardFraction;
        const Array<Index> masks =
            assignSmoothingGroups(surface, edges, isHard, Array<Index>(surface.mesh.getFaceCount(), 1));
        EXPECT_EQ(assignSmoothingGroups(surface, edges, isHard, masks), masks);
        for (Index c = 0; c < isHard.size(); ++c)
            ASSERT_EQ((masks[c / 3] & masks[edges.oppositeCorners[c] / 3]) == 0, isHard[c] != 0);
    }
}

}  // namespace
}  // namespace normalscope::testing
