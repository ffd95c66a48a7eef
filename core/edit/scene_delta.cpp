#include "core/edit/scene_delta.h"

#include "core/base/parallel.h"

#include <ranges>

namespace normalscope {

namespace {

constexpr std::size_t kChunkSize = 64;

/// Calls `visit` with each array that an edit other than a flip can replace, in a fixed order.
void forEachEditableArray(auto& mesh, auto visit) {
    visit(mesh.normals.values);
    visit(mesh.normals.indices);
    visit(mesh.tangents.values);
    visit(mesh.tangents.indices);
    visit(mesh.edgeOverrides);
    visit(mesh.lockedNormals);
    for (auto& target : mesh.morphTargets) {
        visit(target.normals);
        visit(target.tangents);
    }
}

std::vector<Bytes> getEditableArrays(const Mesh& mesh) {
    std::vector<Bytes> arrays;
    forEachEditableArray(mesh, [&](const auto& buffer) { arrays.push_back(asBytes(buffer)); });
    return arrays;
}

void setEditableArray(Mesh& mesh, Index array, const Bytes& bytes) {
    forEachEditableArray(mesh, [&, i = Index{0}]<class T>(Buffer<T>& buffer) mutable {
        if (i++ == array) buffer = Buffer<T>(bytes, 0, bytes.size() / sizeof(T));
    });
}

std::string_view getChunk(const Bytes& bytes, std::size_t chunk) {
    return asStringView(bytes).substr(std::min(bytes.size(), chunk * kChunkSize), kChunkSize);
}

}  // namespace

SceneDelta::SceneDelta(const Scene& base, Scene target, const Scene& original)
    : scene_(std::move(target)),
      byteCount_((scene_.meshes.size() + scene_.nodes.size()) * sizeof(std::shared_ptr<Mesh>)) {
    for (const auto [i, image] : scene_.images | std::views::enumerate) {
        const auto isSharedWith = [&](const Scene& other) {
            return i < std::ssize(other.images) && image.bytes.sharesStorage(other.images[i].bytes);
        };
        if (!isSharedWith(base) && !isSharedWith(original)) byteCount_ += image.bytes.size();
    }
    for (Index m = 0; m < scene_.meshes.size(); ++m) {
        if (&scene_.meshes[m] == &original.meshes[m]) continue;
        if (&scene_.meshes[m] == &base.meshes[m]) {
            baseMeshIndices_.push_back(m);
            scene_.meshes.shareElement(m, original.meshes);
            continue;
        }
        Mesh& mesh = scene_.meshes.edit(m);
        byteCount_ += sizeof(Mesh);
        if (!mesh.cornerVertices.sharesStorage(base.meshes[m].cornerVertices))
            byteCount_ += (2 + mesh.uvSets.size()) * asBytes(mesh.cornerVertices).size();
        const std::vector<Bytes> baseArrays = getEditableArrays(base.meshes[m]);
        const std::vector<Bytes> originalArrays = getEditableArrays(original.meshes[m]);
        for (const auto [i, bytes] : getEditableArrays(mesh) | std::views::enumerate) {
            if (bytes.empty() || bytes.sharesStorage(originalArrays[i]) ||
                bytes.sharesStorage(asBytes(mesh.cornerVertices)))
                continue;
            // A chunk that is beyond the end of the base compares with zeros, which suits flags.
            ArrayDelta delta{m, static_cast<Index>(i), bytes.size(), {}, {}};
            delta.chunkIndices = findIndicesIf(
                bytes.sharesStorage(baseArrays[i]) ? 0 : (bytes.size() + kChunkSize - 1) / kChunkSize,
                [&](Index chunk) {
                    const std::string_view values = getChunk(bytes, chunk);
                    const std::string_view baseValues = getChunk(baseArrays[i], chunk);
                    return baseValues.empty() ? values.find_first_not_of('\0') != std::string_view::npos
                                              : values != baseValues;
                });
            if (2 * delta.chunkIndices.size() * kChunkSize > bytes.size()) {
                byteCount_ += bytes.size();
                continue;
            }
            for (const Index chunk : delta.chunkIndices) delta.chunks.append_range(getChunk(bytes, chunk));
            byteCount_ += sizeof(delta) + delta.chunks.size() + delta.chunkIndices.size() * sizeof(Index);
            setEditableArray(mesh, delta.arrayIndex, {});
            arrays_.push_back(std::move(delta));
        }
    }
}

Scene SceneDelta::restoreScene(const Scene& base) const {
    Scene scene = scene_;
    for (const Index m : baseMeshIndices_) scene.meshes.shareElement(m, base.meshes);
    for (const ArrayDelta& delta : arrays_) {
        Bytes bytes = getEditableArrays(base.meshes[delta.meshIndex])[delta.arrayIndex];
        if (!delta.chunkIndices.empty() || bytes.size() != delta.byteCount) {
            Array<char> values(delta.byteCount);
            const std::size_t commonSize = std::min(bytes.size(), values.size());
            std::fill(std::copy_n(bytes.data(), commonSize, values.data()), values.data() + values.size(),
                      '\0');
            for (const auto [chunk, contents] :
                 std::views::zip(delta.chunkIndices, delta.chunks | std::views::chunk(kChunkSize)))
                std::ranges::copy(contents, &values[chunk * kChunkSize]);
            bytes = std::move(values);
        }
        setEditableArray(scene.meshes.edit(delta.meshIndex), delta.arrayIndex, bytes);
    }
    return scene;
}

}  // namespace normalscope
