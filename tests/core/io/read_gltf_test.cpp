#include "core/geometry/measure.h"
#include "tests/support/matchers.h"

#include <nlohmann/json.hpp>

namespace normalscope::testing {
namespace {

/// The buffer holds the unit square's vertices in triangle strip order, then a sparse index and its value.
nlohmann::json makeSquareGltf() {
    const std::array<float, 16> bufferData{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, std::bit_cast<float>(3),
                                           1, 3, 0};
    nlohmann::json json = nlohmann::json::parse(
        R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 16}], "buffers": [{"byteLength": 64}]})");
    json["buffers"][0]["uri"] =
        "data:application/octet-stream;base64," +
        QByteArray(reinterpret_cast<const char*>(bufferData.data()), sizeof bufferData)
            .toBase64()
            .toStdString();
    return json;
}

TEST(Gltf, ReadsStripsAndFans) {
    nlohmann::json json = makeSquareGltf();
    for (const FaceNormal& face : computeFaceNormals(parseModel("a.gltf", json.dump()).scene.meshes.at(0))) {
        EXPECT_THAT(face.unitNormal, Near(0, 0, 1));
    }
    json["meshes"][0]["primitives"][0]["mode"] = 6;
    EXPECT_THAT(toVector(parseModel("a.gltf", json.dump()).scene.meshes.at(0).cornerVertices),
                Contains(0).Times(2));
}

TEST(Gltf, ReadsSparseAccessors) {
    nlohmann::json json = makeSquareGltf();
    json["accessors"][0]["sparse"] = nlohmann::json::parse(
        R"({"count": 1, "indices": {"bufferView": 1, "componentType": 5125}, "values": {"bufferView": 1, "byteOffset": 4}})");
    EXPECT_THAT(computeSceneStatistics(parseModel("a.gltf", json.dump()).scene).bounds.max, Near(1, 3, 0));
}

TEST(Gltf, RejectsUnsupportedOrInvalidDocuments) {
    const auto getErrorAfterPatch = [](const char* mergePatch) {
        nlohmann::json json = makeSquareGltf();
        json.merge_patch(nlohmann::json::parse(mergePatch));
        return getParseError("a.gltf", json.dump());
    };
    EXPECT_THAT(getErrorAfterPatch(R"({"extensionsRequired": ["ACME_magic"]})"), HasSubstr("ACME_magic"));
    EXPECT_THAT(getErrorAfterPatch(R"({"nodes": [{"mesh": 0, "children": [1]}, {"children": [0]}]})"),
                HasSubstr("cycle"));
    EXPECT_THAT(
        getErrorAfterPatch(R"({"buffers": [{"byteLength": 64, "uri": "https://example.invalid/a.bin"}]})"),
        HasSubstr("network"));
    EXPECT_THAT(
        getErrorAfterPatch(
            R"({"accessors": [{"bufferView": 0, "componentType": 5126, "count": 900000000, "type": "VEC3"}]})"),
        HasSubstr("accessor"));
}

TEST(Gltf, HonorsMinVersionVisibilityAndInstancedMorphs) {
    EXPECT_NEAR(computeSceneBounds(loadModel(getDataPath("gltf_instanced_morph.glb"))->scene).max.y, 5, 1e-6);
    nlohmann::json json = readGltfJson(getDataPath("gltf_ies_light.gltf"));
    json["nodes"].push_back({{"mesh", 0}, {"extensions", {{"KHR_node_visibility", {{"visible", false}}}}}});
    json["scenes"][0]["nodes"].push_back(1);
    json["extensionsRequired"] = {"KHR_node_visibility"};
    EXPECT_EQ(evaluateInstances(parseModel("a.gltf", json.dump()).scene).size(), 1);
    json["asset"]["minVersion"] = "2.5";
    EXPECT_THAT(getParseError("a.gltf", json.dump()), HasSubstr("minVersion \"2.5\""));
    EXPECT_THAT(getParseError("a.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{}, {}]})"),
                HasSubstr("no geometry"));
}

}  // namespace
}  // namespace normalscope::testing
