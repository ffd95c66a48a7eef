#include "core/formats/common/output.h"
#include "core/geometry/measure.h"
#include "tests/support/matchers.h"

#include <QString>

namespace normalscope::testing {
namespace {

constexpr std::string_view kTriangleVertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

Mesh parseFirstMesh(const char* name, std::string_view text) {
    return parseModel(name, text).scene.meshes.at(0);
}

TEST(Obj, ReadsLineEndingsTabsSignsAndContinuations) {
    for (const char* lineEnding : {"\n", "\r\n", "\r"}) {
        const Mesh mesh =
            parseFirstMesh("A.OBJ", QString("# c\nv\t+1 0 0\nv 0 \\\n+1. 0\nv 0 0 1e0 # c\n  f 1 \\\n2\t3 \n")
                                        .replace("\n", lineEnding)
                                        .toStdString());
        EXPECT_THAT(toVector(mesh.positions), ElementsAre(Near(1, 0, 0), Near(0, 1, 0), Near(0, 0, 1)));
        EXPECT_THAT(toVector(mesh.cornerVertices), ElementsAre(0, 1, 2));
    }
}

TEST(Obj, ParsesFacesIdenticallyMidFileAndAtEndOfFile) {
    const std::string vertices = std::string(kTriangleVertices) + "v 1 1 0\n";
    for (const std::string& suffix : {std::string(), "# " + std::string(40, '-') + "\n"}) {
        const auto makeFileWithFace = [&](const char* face) {
            return std::string(vertices).append(face).append(suffix);
        };
        for (const char* face :
             {"f 3 1 2\n", "f 3 1 2\r\n", "f 3 1 2 \n", "f 03 1  2\n", "f 3 1 -3\n", "f 3 1 000000002\n"}) {
            EXPECT_THAT(toVector(parseFirstMesh("a.obj", makeFileWithFace(face)).cornerVertices),
                        ElementsAre(2, 0, 1))
                << face;
        }
        EXPECT_EQ(parseFirstMesh("a.obj", makeFileWithFace("f 1 2 4 3\n")).getFaceSize(0), 4);
        EXPECT_THAT(getParseError("a.obj", makeFileWithFace("f 1 5 2\n")),
                    HasSubstr("line 5: vertex 5 is used"));
        EXPECT_THAT(getParseError("a.obj", makeFileWithFace("f 1 0 2\n")),
                    HasSubstr("line 5: vertex index 0"));
    }
}

TEST(Obj, PreservesStoredNormalsLinesAndPoints) {
    const Mesh mesh = parseFirstMesh(
        "a.obj", std::string(kTriangleVertices) + "vn 0 0 -2\nf 1//1 2//1 3//1\nf 3 2 1\nl 1 2 3\np 2\n");
    EXPECT_EQ(mesh.normals.at(0), vec3(0, 0, -2));
    EXPECT_FALSE(mesh.normals.hasValue(3));
    EXPECT_THAT(toVector(mesh.lines), ElementsAre(0, 1, 1, 2));
    EXPECT_THAT(toVector(mesh.points), ElementsAre(1));
}

TEST(Obj, ResolvesWindowsTexturePathsAndWarnsOfMissingFiles) {
    const TempDirectory tempDirectory;
    tempDirectory.createFile("ünï/tile.png", readFileContents(getDataPath("maps/green tile.png")));
    tempDirectory.createFile(
        "ünï/a.mtl",
        "newmtl one\nmap_Kd -s 2 2 1 -clamp on C:\\Users\\art\\TILE.PNG\nnewmtl two\nmap_Kd gone.png\n");
    const auto model = loadModel(tempDirectory.createFile(
        "ünï/a.obj",
        "mtllib A.MTL\nmtllib lost.mtl\n" + std::string(kTriangleVertices) + "usemtl one\nf 1 2 3\n"));
    EXPECT_TRUE(model->scene.materials.at(0).diffuseMap.hasImage());
    EXPECT_EQ(model->scene.materials[0].diffuseMap.scale, vec2(2));
    EXPECT_THAT(model->warnings, UnorderedElementsAre(HasSubstr("gone.png"), HasSubstr("lost.mtl")));
}

TEST(Obj, ParseErrorIncludesLineNumber) {
    EXPECT_THAT(getParseError("a.obj", std::string(kTriangleVertices) + "f 1 2 4\n"), HasSubstr("line 4"));
    EXPECT_THAT(getParseError("a.obj", "v 0 0 0\nv 1,5,0\n"), AllOf(HasSubstr("line 2"), HasSubstr("comma")));
}

TEST(Ply, ReadsBigEndianWithAnyPropertyOrderAndType) {
    using namespace std::string_literals;
    const Mesh mesh =
        parseFirstMesh("a.ply",
                       "ply\nformat binary_big_endian 1.0\nelement face 1\nproperty list ushort uchar "
                       "vertex_indices\nelement other 1\nproperty int x\n"
                       "element vertex 3\nproperty short z\nproperty char y\nproperty uint16 x\nend_header\n"
                       "\0\3\0\1\2"
                       "skip"
                       "\0\0\0\0\0"
                       "\xff\xfe\0\1\0"
                       "\0\0\xfd\0\0"s);
    EXPECT_THAT(toVector(mesh.positions), ElementsAre(Near(0, 0, 0), Near(256, 0, -2), Near(0, -3, 0)));
    EXPECT_THAT(toVector(mesh.cornerVertices), ElementsAre(0, 1, 2));
}

TEST(Ply, ReadsStripsAndFaceUvs) {
    const std::string headerPrefix =
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
    const std::string vertices = "end_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n";
    const Mesh stripMesh =
        parseFirstMesh("a.ply", headerPrefix + "element tristrips 1\nproperty list int int vertex_indices\n" +
                                    vertices + "8 0 1 2 3 -1 0 1 2\n");
    ASSERT_EQ(stripMesh.getFaceCount(), 3);
    for (const FaceNormal& face : computeFaceNormals(stripMesh)) EXPECT_THAT(face.unitNormal, Near(0, 0, 1));
    const Mesh uvMesh = parseFirstMesh(
        "a.ply",
        headerPrefix +
            "element face 1\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n" +
            vertices + "3 0 1 2 6 0 0 1 0 0.25 0.5\n");
    EXPECT_EQ(uvMesh.uvSets.at(0).at(2), vec2(0.25, 0.5));
}

TEST(Ply, ReadsBinaryTrianglesWithAnyLastFace) {
    const auto makeFileWithLastFace = [](const Polygon& lastFace) {
        OutputBuffer out;
        out << "ply\nformat binary_little_endian 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
               "element face 20000\nproperty list uchar int vertex_indices\nend_header\n";
        out.appendRaw(std::array<vec2, 4>{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}});
        for (int face = 1; face < 20'000; ++face) out.appendRaw('\3').appendRaw(glm::uvec3(0, 1, 2));
        out.appendRaw(static_cast<char>(lastFace.size()));
        for (const Index vertex : lastFace) out.appendRaw(vertex);
        return std::string(out.getText());
    };
    for (const Polygon& lastFace : {Polygon{3, 0, 2}, Polygon{0, 1, 2, 3}}) {
        Polygons expected(19'999, {0, 1, 2});
        expected.push_back(lastFace);
        EXPECT_TRUE(getPolygons(parseFirstMesh("a.ply", makeFileWithLastFace(lastFace))) == expected);
    }
    EXPECT_THAT(getParseError("a.ply", makeFileWithLastFace({0, 1, 4})),
                HasSubstr("vertex index 4 is out of range"));
    std::string truncated = makeFileWithLastFace({0, 1, 2});
    truncated.pop_back();
    EXPECT_THAT(getParseError("a.ply", truncated), HasSubstr("truncated"));
}

TEST(Ply, RejectsMalformedHeaderKeyword) {
    for (const char* line : {"property\u00A0list uchar int vertex_indices", "Element edge 0"}) {
        EXPECT_THAT(
            getParseError("a.ply",
                          std::format("ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n"
                                      "property float y\nelement face 1\n{}\nend_header\n0 0\n3 0 0 0\n",
                                      line)),
            AllOf(HasSubstr("line 7"), HasSubstr("not a PLY keyword")));
    }
}

TEST(Ply, RejectsElementCountExceedingFileSize) {
    EXPECT_THAT(
        getParseError("a.ply",
                      "ply\nformat binary_little_endian 1.0\nelement vertex 900000000\nproperty float "
                      "x\nproperty float y\nproperty float z\nend_header\nabc"),
        HasSubstr("truncated"));
}

TEST(Stl, ReadsMultipleSolidsAndTrailingBytes) {
    const std::string solid =
        "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
        "0\nendloop\nendfacet\nendsolid a\n";
    EXPECT_EQ(computeSceneStatistics(parseModel("a.stl", solid + solid).scene).triangleCount, 2);
    EXPECT_NEAR(
        computeSceneStatistics(
            parseModel("a.stl", readFileContents(getDataPath("stl_binary_solid_header.stl")) + "\n").scene)
            .volume,
        4, 1e-6);
}

TEST(Off, ReadsColorsNormalsAndComments) {
    const Mesh mesh = parseFirstMesh("a.off",
                                     "CNOFF\n# c\n3 1 0\n0 0 0 0 0 1 255 0 0 255\n1 0 0 0 0 1 0 255 0 255 # "
                                     "c\n\n0 1 0 0 1 0 0 0 255 255\n3 0 1 2\n");
    EXPECT_THAT(mesh.normals.at(2), Near(0, 1, 0));
    EXPECT_THAT(mesh.colors.at(1), Near(0, 1, 0));
}

TEST(Obj, AcceptsDecimalCommasAndIndicesOfMissingNormals) {
    EXPECT_EQ(loadModel(getDataPath("obj_decimal_commas.obj"))->scene.meshes[0].getVertexCount(), 114);
    EXPECT_EQ(parseModel("a.obj", "v -1,5 +2,25 1,5e1\n").scene.meshes[0].positions[0], vec3(-1.5, 2.25, 15));
    const Mesh mesh = loadModel(getDataPath("obj_normal_indices_without_vn.obj"))->scene.meshes[0];
    EXPECT_EQ(mesh.getFaceCount(), 224);
    EXPECT_TRUE(mesh.normals.empty());
}

TEST(Off, AcceptsSeveralVerticesOnALine) {
    const Mesh mesh = loadModel(getDataPath("off_two_vertices_per_line.off"))->scene.meshes[0];
    EXPECT_EQ(mesh.positions[3], vec3(0, 1, 0));
    EXPECT_EQ(mesh.getFaceSize(0), 4);
}

TEST(Ply, AcceptsOtherNamesOfNormals) {
    const Model model =
        parseModel("a.ply",
                   "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty "
                   "float NormalX\nproperty float NormalY\nproperty float NormalZ\nend_header\n0 0 0 1 0\n");
    EXPECT_EQ(model.scene.meshes[0].normals.values[0], vec3(0, 1, 0));
}

}  // namespace
}  // namespace normalscope::testing
