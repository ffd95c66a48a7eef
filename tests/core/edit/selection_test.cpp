#include "core/diagnose/check.h"
#include "core/diagnose/finding_selection.h"
#include "core/edit/element_picker.h"
#include "core/edit/mirror_map.h"
#include "core/scene/reverse.h"
#include "tests/core/edit/edit_fixture.h"

#include <glm/gtc/matrix_transform.hpp>

namespace normalscope::testing {
namespace {

using enum ElementType;
using SelectionTest = EditFixture;

TEST_F(SelectionTest, GrowsShrinksInvertsAndOutlines) {
    setMesh(makePlane(7), 180);
    const ElementSelection center =
        selectWhere(Face, [](const vec3& p) { return p.x >= 3 && p.x <= 4 && p.y >= 3 && p.y <= 4; });
    const SelectionQueries queries = makeQueries();
    const ElementSelection grown = queries.growSelection(center);
    EXPECT_EQ(grown.getElementCount(), 9);
    EXPECT_EQ(toVector(queries.shrinkSelection(grown).meshes[0].ids), toVector(center.meshes.at(0).ids));
    EXPECT_EQ(queries.invertSelection(grown).getElementCount(), 40);
    EXPECT_EQ(queries.selectOutline(grown).getElementCount(), 12);
    EXPECT_EQ(queries.convertType(grown, Edge).getElementCount(), 24);
    EXPECT_EQ(queries.growSelection(queries.convertType(center, Vertex)).getElementCount(), 16);
}

TEST_F(SelectionTest, EdgeLoopCrossesQuadsAndTriangles) {
    for (const bool usesQuads : {true, false}) {
        setMesh(makePlane(6, usesQuads), 180);
        const ElementSelection edge =
            selectWhere(Edge, [](const vec3& p) { return p.y == 2 && p.x >= 2 && p.x <= 3; });
        const ElementSelection row = selectWhere(Edge, [](const vec3& p) { return p.y == 2; });
        EXPECT_EQ(toVector(makeQueries().selectEdgeLoops(edge).meshes[0].ids),
                  toVector(row.meshes.at(0).ids));
    }
}

TEST_F(SelectionTest, QueriesSpanUnweldedVertices) {
    Mesh boxes = toTriangleMesh(concatenateMeshes(makeBox(), makeBox(vec3(2), vec3(3))));
    boxes.positions = gatherValues(boxes.positions, boxes.cornerVertices);
    boxes.cornerVertices = makeIota(boxes.getCornerCount());
    boxes.submeshes = {{0, 0}, {4, 1}};
    setMesh(boxes, 30);
    scene.materials.resize(2);
    const SelectionQueries queries = makeQueries();
    const ElementSelection triangle{Face, {{0, {0, {0}}}}};
    EXPECT_EQ(queries.selectAll(Vertex).getElementCount(), 16);
    EXPECT_EQ(queries.selectConnected(triangle).getElementCount(), 12);
    EXPECT_EQ(queries.selectCoplanar(triangle, 1).getElementCount(), 2);
    EXPECT_EQ(queries.selectCoplanar(triangle, 90).getElementCount(), 10);
    EXPECT_EQ(queries.selectSameMaterial(triangle).getElementCount(), 4);
    EXPECT_EQ(queries.selectSharpEdges(90).getElementCount(), 24);
    EXPECT_EQ(queries.selectSharpEdges(91).getElementCount(), 0);
    EXPECT_EQ(queries.selectHardEdges().getElementCount(), 24);
}

TEST_F(SelectionTest, SelectsFindingElements) {
    scene = makeScene(reverseFaces(makeBox(), {0, 0, 1, 0, 0, 0}));
    const std::vector<Finding> findings = checkScene(scene, task);
    EXPECT_THAT(
        toVector(selectFindingElements(scene, evaluateInstances(scene), std::span(findings).first(1), context)
                     .meshes[0]
                     .ids),
        ElementsAre(2));
}

TEST_F(SelectionTest, MirrorFindsCounterpartsInAnotherMeshAroundAnOffsetPlane) {
    scene = makeScene(makeBox({6, 0, 0}, {7, 1, 1}));
    scene.addMeshNode(makeBox({3, 0, 0}, {4, 1, 1}));
    const ElementSelection right = selectWhere(Face, [](const vec3& p) { return p.x == 7; });
    const ElementSelection left = selectWhere(Face, [](const vec3& p) { return p.x == 3; });
    const ElementSelection both = MirrorMap(scene, context).addCounterparts(scene, right, context);
    EXPECT_EQ(both.getElementCount(), 2);
    EXPECT_EQ(toVector(both.meshes.at(1).ids), toVector(left.meshes.at(1).ids));
    EXPECT_EQ(both.mirrorPlane->x, 5);
}

TEST_F(SelectionTest, PickerRespectsOcclusionAndCulling) {
    scene = makeScene(makeBox(vec3(-1), vec3(1)));
    const ElementPicker picker(scene, evaluateInstances(scene), context);
    ScreenView view{
        glm::perspective(1.0, 1.0, 0.1, 20.0) * glm::lookAt(dvec3(3, 4, 5), dvec3(0), dvec3(0, 1, 0)),
        {400, 400}};
    const ScreenRegion screen{{0, 0}, {400, 400}};
    for (const auto& [type, visibleCount, totalCount] :
         {std::tuple(Vertex, 7, 8), {Edge, 9, 12}, {Face, 3, 6}}) {
        EXPECT_EQ(picker.selectRegion(view, type, screen, false).getElementCount(), visibleCount);
        EXPECT_EQ(picker.selectRegion(view, type, screen, true).getElementCount(), totalCount);
    }
    EXPECT_THAT(picker.pickElement(view, Vertex, view.projectPosition({0.8, 0.8, 1}))->outline,
                ElementsAre(Near(1, 1, 1)));
    EXPECT_THAT(picker.pickElement(view, Edge, view.projectPosition({0, -0.9, 1}))->outline,
                UnorderedElementsAre(Near(-1, -1, 1), Near(1, -1, 1)));
    const dvec2 cornerPixel = view.projectPosition({1, 1, 1});
    EXPECT_EQ(picker.selectRegion(view, Vertex, {cornerPixel + 5.0, cornerPixel + 9.0, 10}, false)
                  .getElementCount(),
              1);

    scene = makeScene(reverseFaces(scene.meshes[0], makeFilledArray<std::uint8_t>(6, 1)));
    view.cullsBackFace = [](Index, Index) { return true; };
    EXPECT_THAT(ElementPicker(scene, evaluateInstances(scene), context)
                    .pickElement(view, Face, view.projectPosition({0, 0, -1}))
                    ->position,
                Near(0, 0, -1));
}

}  // namespace
}  // namespace normalscope::testing
