#include "core/formats/fbx/fbx_curves.h"
#include "core/geometry/measure.h"
#include "tests/support/binary_fbx.h"
#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

dvec3 computeFbxSize(const std::string& name) {
    const Bounds bounds = computeSceneBounds(loadModel(getDataPath(name))->scene);
    return bounds.max - bounds.min;
}

/// A triangle whose first vertex is (1, 0, 0).
std::string makeFbxTriangle(std::string_view modelProperties, std::string_view layers = "") {
    return std::format(R"(Objects: {{ Geometry: 1, "Geometry::a", "Mesh" {{
        Vertices: *9 {{ a: 1,0,0,0,1,0,0,0,1 }} PolygonVertexIndex: *3 {{ a: 0,1,-3 }} {} }}
        Model: 2, "Model::a", "Mesh" {{ Properties70: {{ {} }} }} }} Connections: {{ C: "OO",1,2 }})",
                       layers, modelProperties);
}

TEST(FbxReader, EveryEncodingGivesTheSameRig) {
    const std::string text = readFileContents(getDataPath("fbx_rigged_strip.fbx"));
    for (const std::string& bytes : {text, encodeBinaryFbx(text, 7400), encodeBinaryFbx(text, 7500),
                                     encodeBinaryFbx(text, 7400, true), encodeBinaryFbx(text, 7700, true)}) {
        const Model model = parseModel("a.fbx", bytes);
        const Scene& scene = model.scene;
        EXPECT_EQ(scene.meshes.at(0).name, "strip");
        EXPECT_THAT(getPolygons(scene.meshes[0]), ElementsAre(Polygon{0, 1, 2, 3}, Polygon{1, 4, 5, 2}));
        EXPECT_THAT(scene.meshes[0].normals.at(4), Near(0.6, 0, 0.8));
        EXPECT_THAT(scene.materials.at(0).diffuse, Near(0.5, 0, 0));
        EXPECT_THAT(model.extraFeatures, ElementsAre("user properties"));
        ASSERT_EQ(scene.clips.at(0).frameCount, 25);
        // Halfway, the hinge has turned the second quad by 45°. Vertices without weights stay.
        const Mesh posed = bakeScene(scene, {0, 12}).meshes[0];
        EXPECT_THAT(posed.origin + dvec3(posed.positions[4]), Near(1 + std::sqrt(0.5), 0, -std::sqrt(0.5)));
        EXPECT_THAT(posed.origin + dvec3(posed.positions[3]), Near(0, 1, 0));
    }
}

TEST(FbxReader, Version6HasTransformsAndShapeWeights) {
    const std::string text = readFileContents(getDataPath("fbx_version_6.fbx"));
    for (const std::string& bytes : {text, encodeBinaryFbx(text, 6100)})
        EXPECT_THAT(computeSceneBounds(parseModel("a.fbx", bytes).scene).max, Near(6, 2, 0));
}

TEST(FbxReader, InheritTypeAndDefaultShapeWeightApply) {
    EXPECT_THAT(computeFbxSize("fbx_inherit_type.fbx"), Near(1, 1, 1));
    EXPECT_NEAR(computeFbxSize("fbx_default_shape_weight.fbx").y, 5, 1e-6);
}

TEST(FbxReader, TransformStackFollowsItsDefinition) {
    const auto transformVertex = [](std::initializer_list<std::pair<const char*, const char*>> properties) {
        std::string text;
        for (const auto& [name, value] : properties)
            text += std::format(R"(P: "{}", "", "", "",{} )", name, value);
        const Mesh mesh = bakeScene(parseModel("a.fbx", makeFbxTriangle(text)).scene).meshes[0];
        return mesh.origin + dvec3(mesh.positions[0]);
    };
    EXPECT_THAT(transformVertex({{"Lcl Rotation", "90,0,90"}}), Near(0, 1, 0));
    EXPECT_THAT(transformVertex({{"Lcl Rotation", "90,0,90"}, {"RotationOrder", "5"}}), Near(0, 0, 1));
    EXPECT_THAT(transformVertex({{"Lcl Rotation", "0,0,90"}, {"RotationPivot", "2,0,0"}}), Near(2, -1, 0));
    EXPECT_THAT(transformVertex({{"Lcl Scaling", "3,1,1"}, {"ScalingPivot", "2,0,0"}}), Near(-1, 0, 0));
    EXPECT_THAT(transformVertex({{"PreRotation", "90,0,0"}, {"PostRotation", "0,0,90"}}), Near(0, 0, -1));
    EXPECT_THAT(transformVertex({{"PreRotation", "0,0,90"}, {"RotationActive", "0"}}), Near(1, 0, 0));
    EXPECT_THAT(transformVertex({{"Lcl Rotation", "0,0,90"}, {"GeometricTranslation", "1,0,0"}}),
                Near(0, 2, 0));
}

TEST(FbxReader, EachMappingAndReferenceModeAddressesItsValue) {
    const auto readLastNormal = [](const char* mapping, const char* indices) {
        const std::string layer = std::format(
            R"(LayerElementNormal: 0 {{ MappingInformationType: "{}" ReferenceInformationType: "{}"
               Normals: 1,0,0,0,1,0,0,0,1,0,0,-1 NormalsIndex: {} }})",
            mapping, *indices != 0 ? "IndexToDirect" : "Direct", indices);
        return parseModel("a.fbx", makeFbxTriangle("", layer)).scene.meshes[0].normals.at(2);
    };
    EXPECT_THAT(readLastNormal("ByPolygonVertex", ""), Near(0, 0, 1));
    EXPECT_THAT(readLastNormal("ByPolygonVertex", "0,0,1"), Near(0, 1, 0));
    EXPECT_THAT(readLastNormal("ByVertice", "0,0,3"), Near(0, 0, -1));
    EXPECT_THAT(readLastNormal("ByPolygon", ""), Near(1, 0, 0));
    EXPECT_THAT(readLastNormal("ByPolygon", "1"), Near(0, 1, 0));
    EXPECT_THAT(readLastNormal("AllSame", "3"), Near(0, 0, -1));
}

TEST(FbxReader, SmoothingDecidesHardEdges) {
    const Scene byGroup = recomputeSceneNormals(loadModel(getDataPath("fbx_smoothing_groups.fbx"))->scene);
    EXPECT_EQ(findNormalsAt(byGroup, {1, 0, 0}).size(), 2);
    EXPECT_EQ(findNormalsAt(byGroup, {1.93969262, -0.342020143, 0}).size(), 1);
    const Scene byEdge = recomputeSceneNormals(loadModel(getDataPath("fbx_rigged_strip.fbx"))->scene);
    EXPECT_THAT(findNormalsAt(byEdge, {1, 0, 0}), ElementsAre(Near(std::sqrt(0.5), 0, std::sqrt(0.5))));
}

TEST(FbxReader, TexturesUseTheirUvSetAndLossesAreNamed) {
    const TempDirectory tempDirectory;
    const auto model = loadModel(getDataPath("fbx_many_textures.fbx"));
    const ExportReport report = tempDirectory.saveScene(model, model->scene, "a.glb");
    EXPECT_EQ(loadModel(tempDirectory / "a.glb")->scene.materials.at(0).diffuseMap.uvSet, 1);
    EXPECT_THAT(joinStrings(report.lostFeatures, "\n"),
                AllOf(HasSubstr("Specular"), HasSubstr("Bump"), HasSubstr("additional color sets")));
}

TEST(FbxReader, CurvesInterpolateAndExtrapolate) {
    const auto sampleCurve = [](std::string_view flags, std::string_view extrapolation, double time) {
        Task task;
        const FbxDocument document(
            toBytes(std::format("KeyTime: 0,100 KeyValueFloat: 0,4 KeyAttrFlags: {} KeyAttrDataFloat: "
                                "0,0,0,0 KeyAttrRefCount: 2 Post-Extrapolation: {{ Type: {} }}",
                                flags, extrapolation)),
            task);
        return sampleFbxCurve(document.getRoot(), {&time, 1}, 100).at(0);
    };
    EXPECT_DOUBLE_EQ(sampleCurve("2", "C", 25), 0);
    EXPECT_DOUBLE_EQ(sampleCurve("4", "C", 25), 1);
    EXPECT_DOUBLE_EQ(sampleCurve("1032", "C", 25), 4 * (3.0 / 16 - 2.0 / 64));
    EXPECT_DOUBLE_EQ(sampleCurve("4", "C", 125), 4);
    EXPECT_DOUBLE_EQ(sampleCurve("4", "R", 125), 1);
    EXPECT_DOUBLE_EQ(sampleCurve("4", "M", 125), 3);
    EXPECT_DOUBLE_EQ(sampleCurve("4", "A", 125), 5);
}

TEST(FbxReader, InconsistentFilesNameTheirPosition) {
    std::string text = makeFbxTriangle("");
    EXPECT_THAT(getParseError("a.fbx", std::string(text).replace(text.find("0,1,-3"), 6, "0,7,-3")),
                AllOf(HasSubstr("line 2"), HasSubstr("vertex index 7")));
    EXPECT_THAT(getParseError("a.fbx", std::string(text).replace(text.find("*9"), 2, "*999999999999")),
                HasSubstr("has 9 values"));
    EXPECT_THAT(getParseError("a.fbx", std::string(text).replace(text.find("1,2 }"), 3, R"(2,2)")),
                HasSubstr("cycle"));
    std::string nested;
    for (int i = 0; i < 2000; ++i) nested += "a: { ";
    EXPECT_THAT(getParseError("a.fbx", nested), HasSubstr("nested more than 1000"));

    std::string binary = encodeBinaryFbx(text, 7400);
    binary.replace(binary.find("Verticesd") + 9, 4, "\xFF\xFF\xFF\x7F");
    EXPECT_THAT(getParseError("a.fbx", binary),
                AllOf(HasSubstr("byte "), HasSubstr("cannot hold an array of 2147483647")));
}

}  // namespace
}  // namespace normalscope::testing
