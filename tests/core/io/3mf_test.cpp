#include "core/formats/3mf/3mf_paint.h"
#include "core/formats/3mf/zip_archive.h"
#include "core/geometry/measure.h"
#include "core/geometry/watertight.h"
#include "core/repair/repair.h"
#include "core/scene/reverse.h"
#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

constexpr const char* kObjectPart = "3D/Objects/object_1.model";

/// The slicer project with a tetrahedron as its mesh. `lastTriangle` must be the face 1, 2, 3.
std::string make3mfTetrahedron(std::string_view lastTriangle, std::string_view moreResources = "") {
    ZipArchive archive(readFile(getDataPath("3mf_slicer_project.3mf")));
    const Index entry = *archive.findEntry(kObjectPart);
    return std::string(asStringView(std::move(archive).replaceEntries(
        {{entry,
          toBytes(std::format(
              R"(<model><resources><m:colorgroup id="5"><m:color color="#FF0000"/><m:color color="#00FF00"/><m:color color="#0000FF"/></m:colorgroup>
        {}<object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="6" y="0" z="0"/><vertex x="0" y="6" z="0"/><vertex x="0" y="0" z="6"/></vertices>
        <triangles><triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/><triangle v1="0" v2="3" v3="2"/>
        {}</triangles></mesh></object></resources></model>)",
              moreResources, lastTriangle))}})));
}

TEST(ThreeMf, MeshInAnotherPartIsRead) {
    Task task;
    const Scene scene = loadModel(getDataPath("3mf_slicer_project.3mf"))->scene;
    const SceneStatistics statistics = computeSceneStatistics(scene);
    EXPECT_EQ(statistics.triangleCount, 12);
    EXPECT_NEAR(statistics.volume, 8000, 1e-6);
    EXPECT_TRUE(isWatertight(scene, task));
    EXPECT_FALSE(isWatertight(parseModel("a.3mf", make3mfTetrahedron("")).scene, task));
}

TEST(ThreeMf, FixReversesATriangleWithItsPropertiesAndKeepsOtherParts) {
    Task task;
    const TempDirectory tempDirectory;
    const auto model = loadModel(tempDirectory.createFile(
        "in.3mf",
        make3mfTetrahedron(
            R"(<triangle v3='1' v2="2" v1="3" pid="5" p1="0" p2="1" p3="2" paint_supports="4"/>)")));
    EXPECT_THAT(model->scene.meshes[0].colors.at(9), Near(1, 0, 0));
    tempDirectory.saveScene(model, model->scene, "same.3mf");
    EXPECT_EQ(readFileContents(tempDirectory / "same.3mf"), asStringView(model->bytes));

    tempDirectory.saveScene(model, repairScene(model->scene, task).scene, "out.3mf");
    ZipArchive output(readFile(tempDirectory / "out.3mf"));
    ZipArchive expected(toBytes(make3mfTetrahedron(
        R"(<triangle v3='3' v2="2" v1="1" pid="5" p1="2" p2="1" p3="0" paint_supports="4"/>)")));
    ASSERT_EQ(output.listEntries().size(), 5);
    for (Index entry = 0; entry < 5; ++entry)
        EXPECT_EQ(asStringView(output.readEntry(entry)), asStringView(expected.readEntry(entry)));
}

TEST(ThreeMf, InconsistentFilesNameThePartAndTheLine) {
    EXPECT_THAT(getParseError("a.3mf", make3mfTetrahedron(R"(<triangle v1="1" v2="2" v3="4"/>)")),
                AllOf(HasSubstr("object_1.model\", line 4"), HasSubstr("vertex index 4")));
    EXPECT_THAT(
        getParseError("a.3mf", make3mfTetrahedron(R"(<triangle v1="1" v2="2" v3="3" pid="5" p1="3"/>)")),
        HasSubstr("property index 3"));
    EXPECT_THAT(getParseError("a.3mf", make3mfTetrahedron("", R"(<object id="1"/>)")), HasSubstr("repeated"));
    EXPECT_THAT(getParseError("a.3mf", make3mfTetrahedron("<triangle")), HasSubstr("invalid XML"));
}

/// Consumes the paint of a triangle from the end of `code`. Returns the leaf that contains `point`, if any.
std::string findPaintAt(std::string& code, std::array<dvec2, 3> corners, const dvec2& point) {
    const int digit = std::stoi(code.substr(code.size() - 1), nullptr, 16);
    const std::size_t length = digit == 0xC ? 2 : 1;
    std::string digits = code.substr(code.size() - length);
    code.resize(code.size() - length);
    std::ranges::rotate(corners, corners.begin() + digit / 4 % 3);
    const auto [a, b, c] = corners;
    if (digit % 4 == 0) {
        const dvec2 weights = glm::inverse(glm::dmat2(b - a, c - a)) * (point - a);
        return weights.x > 0 && weights.y > 0 && weights.x + weights.y < 1 ? digits : "";
    }
    const dvec2 ab = (a + b) / 2.0, bc = (b + c) / 2.0, ca = (c + a) / 2.0;
    const std::vector<std::vector<std::array<dvec2, 3>>> splits{
        {{a, b, bc}, {bc, c, a}},
        {{a, ab, ca}, {ab, b, ca}, {b, c, ca}},
        {{a, ab, ca}, {ab, b, bc}, {bc, c, ca}, {ab, bc, ca}}};
    std::string found;
    for (const auto& child : splits[digit % 4 - 1] | std::views::reverse)
        found += findPaintAt(code, child, point);
    return found;
}

std::string makeRandomPaint(Random& random, int depth) {
    const Index sideCount = depth == 0 ? 0 : random.sampleIndex(4);
    if (sideCount == 0) return std::array{"0", "4", "8", "2C"}[random.sampleIndex(4)];
    std::string code = std::format("{:X}", sideCount + (sideCount == 3 ? 0 : 4 * random.sampleIndex(3)));
    for (Index i = 0; i <= sideCount; ++i) code.insert(0, makeRandomPaint(random, depth - 1));
    return code;
}

TEST(ThreeMf, PaintStaysWhereItWasOnAReversedTriangle) {
    Random random(1);
    for (int i = 0; i < 500; ++i) {
        std::string code = makeRandomPaint(random, 4);
        std::string reversed = reversePaint(code).value();
        const double x = random.sampleUniform();
        const dvec2 point(x, random.sampleUniform(0, 1 - x));
        EXPECT_EQ(findPaintAt(reversed, {{{0, 1}, {1, 0}, {0, 0}}}, point),
                  findPaintAt(code, {{{0, 0}, {1, 0}, {0, 1}}}, point));
    }
    EXPECT_EQ(reversePaint("41"), std::nullopt);
}

TEST(Watertight, IgnoresWindingAndJoinsMeshes) {
    Task task;
    const Mesh box = makeBox();
    EXPECT_TRUE(isWatertight(makeScene(reverseFaces(box, {1, 0, 0, 0, 0, 0})), task));
    Scene faces;
    for (const Polygon& polygon : getPolygons(box)) {
        EXPECT_FALSE(isWatertight(faces, task));
        faces.addMeshNode(makeMesh(toVector(box.positions), {polygon}));
    }
    EXPECT_TRUE(isWatertight(faces, task));
}

}  // namespace
}  // namespace normalscope::testing
