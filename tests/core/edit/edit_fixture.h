#pragma once

#include "core/edit/selection_queries.h"
#include "tests/support/matchers.h"

namespace normalscope::testing {

/// Holds a scene and the context that selections and operations need.
class EditFixture : public ::testing::Test {
protected:
    void setMesh(const Mesh& mesh, double creaseDegrees) {
        scene = makeScene(bakeStoredNormals(mesh, {.crease = creaseDegrees}));
    }

    [[nodiscard]] SelectionQueries makeQueries() {
        instances_ = evaluateInstances(scene);
        return {scene, instances_, context};
    }

    /// Selects the elements whose vertices all satisfy `predicate`, in their mesh's own space.
    [[nodiscard]] ElementSelection selectWhere(ElementType type,
                                               const std::function<bool(const vec3&)>& predicate) {
        const SelectionQueries queries = makeQueries();
        return queries.convertType(queries.selectIf(ElementType::Vertex,
                                                    [&](const Surface& surface, Index c) {
                                                        return predicate(surface.mesh.getCornerPosition(c));
                                                    }),
                                   type);
    }

    /// A grid of unit quads in the plane z = 0.
    [[nodiscard]] static Mesh makePlane(Index size, bool usesQuads = true) {
        return makeGrid(size, size, {.usesQuads = usesQuads},
                        [&](double u, double v) { return glm::round(dvec3(u * size, v * size, 0)); });
    }

    Scene scene;
    SurfaceCache cache;
    Task task;
    EditContext context{cache, task};

private:
    std::vector<MeshInstance> instances_;
};

}  // namespace normalscope::testing
