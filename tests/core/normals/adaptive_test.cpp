#include "tests/support/exact_surfaces.h"
#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

TEST(Adaptive, HasLowerErrorThanClassicWeightings) {
    for (const unsigned seed : {11, 12}) {
        for (const ExactSurface& surface : makeExactSurfaces(seed)) {
            if (surface.kind == SurfaceKind::Extruded) continue;
            double bestClassicError = kFullySmoothDegrees;
            for (const Weighting weighting : kClassicWeightings) {
                bestClassicError = std::min(bestClassicError, computeMeanErrorDegrees(surface, weighting));
            }
            const bool isNoiseFree = surface.kind == SurfaceKind::Smooth || surface.kind == SurfaceKind::Cad;
            EXPECT_LE(computeMeanErrorDegrees(surface, Weighting::Adaptive),
                      isNoiseFree ? bestClassicError / 2 : bestClassicError)
                << surface.name;
        }
    }
}

// `max` weighting is nearly exact on this surface, so the baseline is `angle` weighting.
TEST(Adaptive, DoesNotClassifyWideCurvedStripsAsPlanar) {
    const std::vector<ExactSurface> surfaces = makeExactSurfaces(1);
    const auto extrudedSurface = std::ranges::find(surfaces, SurfaceKind::Extruded, &ExactSurface::kind);
    EXPECT_LE(computeMeanErrorDegrees(*extrudedSurface, Weighting::Adaptive),
              computeMeanErrorDegrees(*extrudedSurface, Weighting::Angle) / 4);
}

TEST(Adaptive, PreservesHardEdges) {
    EXPECT_THAT(
        findNormalsAt(recomputeSceneNormals(makeScene(toTriangleMesh(makeBox())), {Weighting::Adaptive}),
                      {1, 1, 1}),
        UnorderedElementsAre(Near(1, 0, 0), Near(0, 1, 0), Near(0, 0, 1)));
}

TEST(Adaptive, PlanarRegionsOverrideBevelNormals) {
    const Scene scene = recomputeSceneNormals(loadModel(getDataPath("stl_chamfer_crease_angle.stl"))->scene,
                                              {Weighting::Adaptive, 50});
    EXPECT_THAT(findNormalsAt(scene, {4, 3, 2}), Contains(Near(0, 0, 1)));
    const std::array<dvec2, 4> profile{{{5, -4}, {5, -0.3}, {4.7, 0}, {0, 0}}};
    const Mesh bevel =
        makeGrid(3, 1, {}, [&](double u, double v) { return dvec3(profile.at(std::lround(3 * u)), v); });
    const Scene recomputedBevel = recomputeSceneNormals(makeScene(bevel), {Weighting::Adaptive, 50});
    EXPECT_THAT(findNormalsAt(recomputedBevel, {5, -0.3, 0}), ElementsAre(Near(1, 0, 0)));
    EXPECT_THAT(findNormalsAt(recomputedBevel, {4.7, 0, 1}), ElementsAre(Near(0, 1, 0)));
}

}  // namespace
}  // namespace normalscope::testing
