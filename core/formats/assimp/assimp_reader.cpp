#include "core/formats/assimp/assimp_reader.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/formats/assimp/helper_process.h"
#include "core/formats/common/image_loader.h"
#include "core/geometry/face_normals.h"
#include "core/geometry/weld.h"

namespace normalscope {
namespace {

void loadImages(Model& model) {
    const std::vector<Image> requestedImages = std::exchange(model.scene.images, {});
    ImageLoader loader(model);
    std::vector<Index> imageIndices(requestedImages.size());
    std::ranges::transform(requestedImages, imageIndices.begin(), [&](const Image& image) {
        return image.bytes.empty() ? loader.load(model.getDirectory(), image.name)
                                   : loader.embed(image.name, image.bytes);
    });
    for (Material& material : model.scene.materials) {
        material.name = toValidUtf8(material.name);
        for (const auto member : Material::kTextureMembers) {
            if (Texture& texture = material.*member; texture.hasImage())
                texture.image = imageIndices[texture.image];
        }
    }
}

/// Assimp gives each corner its own vertex. Merges those that have the same position in every pose.
void shareVertices(Mesh& mesh) {
    if (!mesh.lines.empty() || !mesh.points.empty()) return;
    const auto deformAlike = [&](Index a, Index b) {
        return std::ranges::all_of(
                   mesh.morphTargets,
                   [&](const MorphTarget& target) { return target.positions[a] == target.positions[b]; }) &&
               std::ranges::all_of(mesh.jointInfluences, [&](const JointInfluences& set) {
                   return set.joints[a] == set.joints[b] && set.weights[a] == set.weights[b];
               });
    };
    const WeldMap welding = weldVertices(mesh.positions);
    Array<Index> keptVertices;
    Array<Index> newIndices(mesh.getVertexCount());
    // Each point has a list of its distinct vertices, newest first.
    Array<Index> lastVertices(welding.getPointCount(), kInvalidIndex);
    Array<Index> previousVertices;
    for (Index v = 0; v < mesh.getVertexCount(); ++v) {
        constexpr int kMaxSearchLength = 16;
        Index& last = lastVertices[welding.vertexPoints[v]];
        Index match = last;
        for (int i = 0; match != kInvalidIndex && !deformAlike(keptVertices[match], v); ++i)
            match = i < kMaxSearchLength ? previousVertices[match] : kInvalidIndex;
        if (match == kInvalidIndex) {
            match = static_cast<Index>(keptVertices.size());
            keptVertices.push_back(v);
            previousVertices.push_back(std::exchange(last, match));
        }
        newIndices[v] = match;
    }
    if (keptVertices.size() == mesh.getVertexCount()) return;
    mesh.cornerVertices = gatherValues(newIndices, mesh.cornerVertices);
    mesh.positions = gatherValues(mesh.positions, keptVertices);
    for (MorphTarget& target : mesh.morphTargets)
        target.positions = gatherValues(target.positions, keptVertices);
    for (JointInfluences& set : mesh.jointInfluences)
        set = {gatherValues(set.joints, keptVertices), gatherValues(set.weights, keptVertices)};
}

/// Keeps importer-generated normals for their hard edges, unless they are inverted on more than 2% of faces.
void validateImporterNormals(Mesh& mesh) {
    mesh.normalSource = NormalSource::Importer;
    if (mesh.normals.empty()) return;
    const auto isNormalInverted = [&](Index face) {
        return glm::dot(computeFaceNormal(mesh, face).unitNormal,
                        mesh.normals.at(mesh.getFirstCorner(face))) < 0;
    };
    if (50 * countIndicesIf(mesh.getFaceCount(), isNormalInverted) > mesh.getFaceCount()) {
        mesh.normals = {};
        for (MorphTarget& morphTarget : mesh.morphTargets) morphTarget.normals = {};
    } else {
        mesh.normals.values = generateArray(mesh.normals.values.size(), [&](Index i) {
            return normalizeOrDefault(mesh.normals.values[i], kFallbackNormal);
        });
    }
}

}  // namespace

void readWithAssimp(Model& model, Task& task) {
    constexpr std::size_t kBytesPerSecond = 500'000;
    const std::chrono::seconds timeout(15 + model.bytes.size() / kBytesPerSecond);
    // Assimp misreads UTF-16, so it gets transcoded text. It opens other files itself, and can resolve their
    // references.
    const Bytes text = toAsciiCompatible(model.bytes);
    HelperResponse importResult = runAssimpHelper(
        {.path = model.path.string(), .content = text.sharesStorage(model.bytes) ? Bytes() : text}, timeout,
        [&] { task.throwIfCancelled(); });
    model.scene = std::move(importResult.scene);
    model.extraFeatures = std::move(importResult.extraFeatures);
    model.scene.meshes.editEach([&](Mesh& mesh) {
        mesh.name = toValidUtf8(mesh.name);
        mesh.forEachAttribute([&](auto& attribute) {
            if (attribute.indices.empty()) attribute.indices = mesh.cornerVertices;
        });
        shareVertices(mesh);
    });
    model.scene.nodes.editEach([&](Node& node) { node.name = toValidUtf8(node.name); });
    for (Clip& clip : model.scene.clips) clip.name = toValidUtf8(clip.name);
    loadImages(model);
}

void readWithAssimpNormals(Model& model, Task& task) {
    readWithAssimp(model, task);
    model.scene.meshes.editEach(validateImporterNormals);
}

}  // namespace normalscope
