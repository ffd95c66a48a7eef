#include "core/diagnose/normal_maps.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/geometry/face_normals.h"
#include "core/normals/tangents.h"

#include <ranges>
#include <set>

namespace normalscope {

namespace {

NormalMapStatistics sumUsedBlocks(const Scene& scene, std::span<const NormalMapUser> users,
                                  const NormalMapAnalysis& analysis) {
    std::vector<std::uint8_t> isUsed(analysis.blocks.size(), 0);
    std::vector<TexelTriangle> triangles;
    std::vector<std::array<Index, 3>> corners;
    // Once the triangles cover the image many times over, it is all in use.
    std::size_t remainingVisitCount = 64 * isUsed.size();
    for (const NormalMapUser& user : users) {
        triangles.clear();
        corners.clear();
        if (!appendUserTriangles(scene.meshes[user.mesh], user, analysis.blockCounts, triangles, corners))
            return analysis.sumBlocks();
        for (const TexelTriangle& triangle : triangles) {
            std::size_t visitCount = 0;
            rasterizeTriangle(triangle, {0, 0}, analysis.blockCounts, [&](int x, int y, const vec3&) {
                isUsed[std::size_t(y) * analysis.blockCounts.x + x] = 1;
                ++visitCount;
            });
            if (visitCount > ++remainingVisitCount) return analysis.sumBlocks();
            remainingVisitCount -= visitCount;
        }
    }
    return analysis.sumBlocks(isUsed);
}

/// How the stored frames of a face lie against the directions in which u and v increase.
struct FrameAlignment {
    float area = 0;  ///< Zero if the face has no frames or no UV area
    vec2 signs{0};   ///< For the tangent and the bitangent: 1 along, -1 against, 0 across or mixed
};

FrameAlignment measureAlignment(const Mesh& mesh, Index face, const IndexedAttribute<vec2>& uvs,
                                const Texture& mapping) {
    constexpr float kMinCosine = 0.3F;
    // A thinner triangle in UV space has no reliable directions.
    constexpr float kMinUvAspect = 0.02F;
    const Index first = mesh.getFirstCorner(face);
    const auto getUvEdge = [&](Index c) {
        return mapping.transformUv(uvs.at(c)) - mapping.transformUv(uvs.at(first));
    };
    const Index last = mesh.getFirstCorner(face + 1) - 1;
    const glm::mat2 uvEdges(getUvEdge(first + 1), getUvEdge(last));
    const glm::mat2x3 edges(mesh.getCornerPosition(first + 1) - mesh.getCornerPosition(first),
                            mesh.getCornerPosition(last) - mesh.getCornerPosition(first));
    if (!mesh.tangents.hasValue(first) ||
        !(std::abs(glm::determinant(uvEdges)) >
          kMinUvAspect * std::max(computeSquaredLength(uvEdges[0]), computeSquaredLength(uvEdges[1]))))
        return {};
    const glm::mat2x3 directions = edges * glm::inverse(uvEdges);
    const vec3 u = normalizeOrDefault(directions[0], {});
    const vec3 v =
        normalizeOrDefault(dvec3(directions[1]) - dvec3(u) * glm::dot(dvec3(u), dvec3(directions[1])), {});
    vec2 min(1);
    vec2 max(-1);
    for (Index c = first; c <= last; ++c) {
        const vec4 tangent = mesh.tangents.at(c);
        const vec2 cosines(
            glm::dot(u, normalizeOrDefault(vec3(tangent), {})),
            glm::dot(v, normalizeOrDefault(computeBitangent(mesh.normals.at(c), tangent), {})));
        min = glm::min(min, cosines);
        max = glm::max(max, cosines);
    }
    return {static_cast<float>(glm::length(glm::cross(dvec3(edges[0]), dvec3(edges[1])))),
            vec2(glm::greaterThan(min, vec2(kMinCosine))) - vec2(glm::lessThan(max, vec2(-kMinCosine)))};
}

}  // namespace

std::shared_ptr<const NormalMapAnalysis> NormalMapCache::getAnalysis(const Image& image) {
    std::unique_lock lock(mutex_);
    if (const auto entry = entries_.find(image.bytes.data()); entry != entries_.end())
        return entry->second.second;
    lock.unlock();
    const std::optional<DecodedImage> pixels = decodeImage(image.bytes);
    auto analysis = pixels ? std::make_shared<const NormalMapAnalysis>(*pixels) : nullptr;
    lock.lock();
    entries_.try_emplace(image.bytes.data(), image.bytes, analysis);
    return analysis;
}

NormalMapDiagnosis diagnoseNormalMap(const Scene& scene, Index image, std::span<const NormalMapUser> users,
                                     NormalMapCache& cache) {
    constexpr double kMinContradictingFraction = 0.02;
    constexpr double kMinMajority = 0.9;
    NormalMapDiagnosis diagnosis;
    if (const auto analysis = cache.getAnalysis(scene.images[image])) {
        const bool holdsHeights = users[0].material->isBumpMap && !analysis->sumBlocks().looksLikeNormalMap();
        if (!holdsHeights) diagnosis.kind = sumUsedBlocks(scene, users, *analysis).classify();
    }
    const float mapParity = diagnosis.kind == NormalMapKind::OpenGl    ? 1
                            : diagnosis.kind == NormalMapKind::DirectX ? -1
                                                                       : 0;

    // The area that needs red or green inverted once the tangents are repaired, and the area that needs
    // neither.
    dvec3 areas(0);
    for (const NormalMapUser& user : users) {
        const Mesh& mesh = scene.meshes[user.mesh];
        const Texture& map = user.material->normalMap;
        Array<Index>& faces = diagnosis.contradictingFaces.emplace_back();
        double totalArea = 0;
        double contradictingArea = 0;
        for (Index face = user.firstFace; face < user.endFace; ++face) {
            const FrameAlignment stored = measureAlignment(mesh, face, mesh.uvSets[map.uvSet], {});
            FrameAlignment effective =
                map.hasTransform() ? measureAlignment(mesh, face, mesh.uvSets[map.uvSet], map) : stored;
            const float area = mesh.tangents.hasValue(mesh.getFirstCorner(face))
                                   ? stored.area
                                   : computeFaceNormal(mesh, face).area;
            // Generated tangents follow the transformed UVs.
            if (!mesh.tangents.hasValue(mesh.getFirstCorner(face))) effective.signs = vec2(1);
            totalArea += area;
            const bool shadesCorrectly = effective.signs == vec2(1, mapParity == 0 ? 1 : mapParity);
            if (std::min(stored.signs.x, stored.signs.y) < 0 && !shadesCorrectly) {
                faces.push_back(face);
                contradictingArea += area;
                effective.signs *= stored.signs;
            }
            if (const float parity = effective.signs.x * effective.signs.y * mapParity; parity != 0)
                areas[parity > 0 ? 2 : effective.signs.x < 0 ? 0 : 1] += area;
        }
        if (contradictingArea < kMinContradictingFraction * totalArea) faces.clear();
    }
    for (const int channel : {0, 1}) {
        if (areas[channel] > kMinMajority * (areas.x + areas.y + areas.z))
            diagnosis.invertedChannel = channel;
    }
    return diagnosis;
}

std::vector<Finding> checkNormalMaps(const Scene& scene, NormalMapCache& cache, Task& task) {
    const std::vector<std::vector<NormalMapUser>> users = findNormalMapUsers(scene);
    std::vector<NormalMapDiagnosis> diagnoses(users.size());
    forEachJob(users.size(), [&](std::size_t i) {
        task.throwIfCancelled();
        if (!users[i].empty())
            diagnoses[i] = diagnoseNormalMap(scene, static_cast<Index>(i), users[i], cache);
    });
    struct Elements {
        Array<Index> faces;
        std::set<Index> images;
    };
    std::map<std::pair<Index, FindingKind>, Elements> elements;
    for (Index i = 0; i < users.size(); ++i) {
        for (const auto& [user, contradictingFaces] :
             std::views::zip(users[i], diagnoses[i].contradictingFaces)) {
            const auto addFaces = [&](FindingKind kind, const auto& faces) {
                if (faces.empty()) return;
                elements[{user.mesh, kind}].faces.append_range(faces);
                elements[{user.mesh, kind}].images.insert(i);
            };
            const auto allFaces = std::views::iota(user.firstFace, user.endFace);
            const Mesh& mesh = scene.meshes[user.mesh];
            addFaces(FindingKind::TangentHandedness, contradictingFaces);
            if (diagnoses[i].isInvalid()) addFaces(FindingKind::InvalidNormalMap, allFaces);
            if (diagnoses[i].invertedChannel) addFaces(FindingKind::InvertedGreenChannel, allFaces);
            // A bump map comes from a format that has no tangents.
            if (!user.material->isBumpMap && !mesh.tangents.hasValue(mesh.getFirstCorner(user.firstFace)) &&
                mesh.normals.hasValue(mesh.getFirstCorner(user.firstFace)))
                addFaces(FindingKind::MissingTangents, allFaces);
        }
    }
    std::vector<Finding> findings;
    for (auto& [key, value] : elements) {
        const auto [mesh, kind] = key;
        std::ranges::sort(value.faces);
        const std::size_t count = isNormalMapKind(kind) ? value.images.size() : value.faces.size();
        std::vector<std::string> details;
        for (const Index i : value.images) {
            if (isNormalMapKind(kind))
                details.push_back(std::format("{}: {}", quoteText(scene.images[i].name),
                                              diagnoses[i].kind == NormalMapKind::OpenGl
                                                  ? "mirrored by its transform"
                                                  : getEnumName(diagnoses[i].kind)));
        }
        findings.push_back({.kind = kind,
                            .mesh = mesh,
                            .count = count,
                            .elementKind = ElementKind::Face,
                            .elements = std::move(value.faces),
                            .severity = getMaxSeverity(kind),
                            .detail = joinStrings(details, ", ")});
    }
    return findings;
}

}  // namespace normalscope
