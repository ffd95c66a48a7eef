#include "core/formats/gltf/gltf_accessors.h"
#include "core/formats/gltf/gltf_layout.h"
#include "core/formats/gltf/meshopt_version1.h"
#include "tests/support/matchers.h"

#include <set>

namespace normalscope::testing {
namespace {

class GltfPatch : public ::testing::Test {
protected:
    void recomputeCase(const std::string& name, const NormalSettingsRequest& settings = {},
                       const std::string& outputName = "a.glb") {
        source = loadModel(getDataPath(name));
        report = directory.saveScene(source, recomputeSceneNormals(source->scene, settings), outputName);
        output = loadModel(directory / outputName);
    }
    static const GltfDocument& getDocument(const Model& model) {
        return dynamic_cast<const GltfLayout&>(*model.patcher).document;
    }
    static std::multiset<std::array<float, 3>> collectCornerPositions(const Mesh& mesh) {
        std::multiset<std::array<float, 3>> positions;
        for (const Index v : mesh.cornerVertices)
            positions.insert(std::bit_cast<std::array<float, 3>>(mesh.positions[v]));
        return positions;
    }

    TempDirectory directory;
    std::shared_ptr<const Model> source, output;
    ExportReport report;
};

TEST_F(GltfPatch, OverlappingAccessorIsUnchanged) {
    recomputeCase("gltf_overlapping_accessors.glb", {.crease = 0});
    EXPECT_EQ(toVector(output->scene.meshes[0].cornerVertices),
              toVector(source->scene.meshes[0].cornerVertices));
    EXPECT_GT(output->scene.meshes[1].getVertexCount(), source->scene.meshes[1].getVertexCount());
}

TEST_F(GltfPatch, UnchangedNormalsKeepTheBytes) {
    recomputeCase("gltf_skin_morph_extensions.glb");
    EXPECT_THAT(directory.saveScene(output, recomputeSceneNormals(output->scene), "b.glb").changes,
                IsEmpty());
    EXPECT_TRUE(readFileContents(directory / "b.glb") == readFileContents(directory / "a.glb"));
}

TEST_F(GltfPatch, ExtraChunkIsKept) {
    recomputeCase("gltf_extra_chunk.glb");
    EXPECT_THAT(asStringView(getDocument(*output).extraChunks), HasSubstr("USER"));
    EXPECT_EQ(asStringView(getDocument(*output).extraChunks), asStringView(getDocument(*source).extraChunks));
}

TEST_F(GltfPatch, ManifoldExtensionIsRemovedAndReported) {
    recomputeCase("gltf_manifold_extension.glb");
    EXPECT_THAT(asStringView(output->bytes), Not(HasSubstr("EXT_mesh_manifold")));
    EXPECT_THAT(report.lostFeatures, Contains(HasSubstr("EXT_mesh_manifold")));
    EXPECT_THAT(report.preservedFeatures, Not(Contains(HasSubstr("EXT_mesh_manifold"))));
}

TEST_F(GltfPatch, OutlineEdgesLieOnTriangles) {
    recomputeCase("gltf_outline_extension.glb");
    const GltfDocument& document = getDocument(*output);
    AccessorReader accessors(document, output->bytes.size());
    const Buffer<Index> lines = accessors
                                    .readAccessor(document.json["meshes"][0]["primitives"][0]["extensions"]
                                                               ["CESIUM_primitive_outline"]["indices"])
                                    .toIndices();
    ASSERT_EQ(lines.size(), 24);
    for (std::size_t i = 0; i < lines.size(); i += 2) {
        const auto hasEdge = [&](const Polygon& face) {
            return std::ranges::contains(face, lines[i]) && std::ranges::contains(face, lines[i + 1]);
        };
        EXPECT_TRUE(std::ranges::any_of(getPolygons(output->scene.meshes[0]), hasEdge)) << i;
    }
}

TEST_F(GltfPatch, TangentsFollowEachNormalMapOrStayAuthored) {
    const auto rebuildTangents = [](const char* name) {
        return recomputeSceneNormals(loadModel(getDataPath(name))->scene).meshes[0].tangents;
    };
    EXPECT_THAT(vec3(rebuildTangents("gltf_two_normal_uv_sets.glb").at(0)), Near(1, 0, 0));
    EXPECT_THAT(vec3(rebuildTangents("gltf_anisotropy_without_uvs.glb").at(0)), Near(0.6, 0.8, 0));
}

TEST_F(GltfPatch, FileOfExtensionIsCopied) {
    recomputeCase("gltf_ies_light.gltf", {}, "a.gltf");
    EXPECT_EQ(readFileContents(directory / "lamp.ies"), readFileContents(getDataPath("lamp.ies")));
}

TEST_F(GltfPatch, DracoIsEncodedAgainWithTheSamePositions) {
    recomputeCase("gltf_draco_compressed.glb", {.crease = 5});
    EXPECT_TRUE(
        getDocument(*output).json["meshes"][0]["primitives"][0]["extensions"].contains(kDracoExtension));
    EXPECT_EQ(collectCornerPositions(output->scene.meshes[0]),
              collectCornerPositions(source->scene.meshes[0]));
}

TEST_F(GltfPatch, MeshoptKeepsUntouchedViewsAndEncodesNewOnes) {
    for (const char* name : {"gltf_khr_meshopt_optional.gltf", "gltf_meshopt_untagged_fallback.gltf"}) {
        for (const char* outputName : {"a.glb", "a.gltf"}) {
            recomputeCase(name, {.crease = kFullySmoothDegrees}, outputName);
            const std::vector<Bytes>& views = getDocument(*output).compressedViews;
            EXPECT_EQ(asStringView(views.at(0)), asStringView(getDocument(*source).compressedViews.at(0)));
            EXPECT_FALSE(views.at(2).empty());
            EXPECT_THAT(findNormalsAt(output->scene, {1, 1, 1}), Contains(Near(0.57735, 0.57735, 0.57735)));
        }
    }
}

TEST(Meshopt, Version1DecodesLiteralAndPackedDeltas) {
    // Byte 0 has literal zigzag deltas +1 and -2, byte 1 has the 1-bit delta +3 on the second element, and
    // the rest have none.
    const std::string stream = std::string("\xA1\xA7\x02\x03\x00\x02\x00\x06", 8) + std::string(19, '\0') +
                               std::string("\x0A\x14\x1E\x28\x00", 5);
    std::string output(8, '\0');
    ASSERT_TRUE(decodeMeshoptAttributesV1(stream, 4, output));
    EXPECT_EQ(output, "\x0B\x14\x1E\x28\x09\x17\x1E\x28");
    EXPECT_FALSE(decodeMeshoptAttributesV1(stream.substr(1), 4, output));
}

}  // namespace
}  // namespace normalscope::testing
