#include <core/io/model.h>
#include <core/normals/recompute.h>

#include <print>

int main(int /*argc*/, char** argv) {
    normalscope::Task task;
    const auto scene = recomputeNormals(readModel(argv[1], task).scene, {.recipe = {.crease = 180}}, task);
    const glm::vec3 normal = scene.meshes[0].normals.at(0);
    std::println("{:.4f} {:.4f} {:.4f}", normal.x, normal.y, normal.z);
}
