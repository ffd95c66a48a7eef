#include "core/io/validate.h"

#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

namespace normalscope {
namespace {

void validatePositions(const Mesh& mesh, const Buffer<vec3>& positions) {
    const Array<Index> nonFiniteVertices =
        findIndicesIf(positions.size(), [&](Index v) { return !isFinite(positions[v]); });
    if (!nonFiniteVertices.empty()) {
        throwError("mesh {}: the position of vertex {} is not finite", quoteText(mesh.name),
                   nonFiniteVertices[0]);
    }
}

void validateSkin(const Mesh& mesh, const Skin& skin) {
    if (skin.joints.empty()) throwError("the skin of mesh {} has no joints", quoteText(mesh.name));
    for (const JointInfluences& influenceSet : mesh.jointInfluences) {
        for (std::size_t v = 0; v < mesh.getVertexCount(); ++v) {
            for (int i = 0; i < 4; ++i) {
                if (influenceSet.weights[v][i] == 0 || influenceSet.joints[v][i] < skin.joints.size())
                    continue;
                throwError("mesh {}, vertex {}: joint index {} is out of range (joint count {})",
                           quoteText(mesh.name), v, influenceSet.joints[v][i], skin.joints.size());
            }
        }
    }
}

void validateNodes(const Scene& scene) {
    limits::checkLimit(scene.nodes.size(), limits::kMaxNodeCount, "node");
    const std::vector<dmat4> worldTransforms = computeWorldMatrices(scene.nodes);
    std::size_t triangleCount = 0;
    for (std::size_t n = 0; n < scene.nodes.size(); ++n) {
        const Node& node = scene.nodes[n];
        if (node.mesh == kInvalidIndex) continue;
        const dmat4& m = worldTransforms[n];
        if (!isFinite(m[0] + m[1] + m[2] + m[3])) {
            throwError("the transform of node {} is not finite", quoteText(node.name));
        }
        triangleCount += scene.meshes[node.mesh].getTriangleCount();
        if (node.skin != kInvalidIndex) validateSkin(scene.meshes[node.mesh], scene.skins[node.skin]);
    }
    limits::checkLimit(triangleCount, limits::kMaxInstancedTriangleCount, "instanced triangle");
}

void validateClip(const Clip& clip) {
    for (const AnimationChannel& channel : clip.channels) {
        const auto isFiniteTime = [](float x) { return std::isfinite(x); };
        if (!std::ranges::all_of(channel.times, isFiniteTime) || !std::ranges::is_sorted(channel.times)) {
            throwError("animation {}: keyframe times must be finite and in ascending order",
                       quoteText(clip.name));
        }
    }
}

}  // namespace

void validateScene(const Scene& scene) {
    for (const Mesh& mesh : scene.meshes) {
        validatePositions(mesh, mesh.positions);
        for (const MorphTarget& morphTarget : mesh.morphTargets)
            validatePositions(mesh, morphTarget.positions);
    }
    validateNodes(scene);
    for (const Clip& clip : scene.clips) validateClip(clip);
}

}  // namespace normalscope
