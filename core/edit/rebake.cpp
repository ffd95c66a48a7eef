#include "core/edit/rebake.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/edit/normal_map_edits.h"
#include "core/edit/unchanged_normals.h"
#include "core/normals/mesh_tangents.h"
#include "core/normals/recompute.h"
#include "core/normals/tangents.h"
#include "core/scene/reverse.h"

#include <ranges>

namespace normalscope {

namespace {

/// The tangent frames at the corners of a triangle.
struct TriangleFrames {
    mat3 normals;
    mat3 tangents;
    float handedness;

    TriangleFrames(const Mesh& mesh, const std::array<Index, 3>& corners)
        : normals(0), tangents(0), handedness(mesh.tangents.at(corners[0]).w) {
        for (int i = 0; i < 3; ++i) {
            normals[i] = normalizeOrDefault(mesh.normals.at(corners.at(i)), {});
            tangents[i] = normalizeOrDefault(vec3(mesh.tangents.at(corners.at(i))), {});
        }
    }

    /// Returns the matrix from tangent space to object space, as a shader interpolates it.
    [[nodiscard]] mat3 interpolate(const vec3& barycentrics) const {
        const vec3 normal = glm::normalize(normals * barycentrics);
        const vec3 tangent = glm::normalize(tangents * barycentrics);
        return {tangent, computeBitangent(normal, vec4(tangent, handedness)), normal};
    }
};

/// The triangles that use an image, with their old and new frames.
struct BakeLayout {
    struct Triangle {
        TriangleFrames source;
        TriangleFrames target;
        vec3 scale;
        bool isChanged;
    };
    std::vector<TexelTriangle> texelTriangles;
    std::vector<Triangle> triangles;  ///< By `TexelTriangle::id`
};

Mesh completeFrames(const Scene& scene, const Mesh& mesh, Task& task) {
    return addMissingTangents(scene, Surface::createLazy(fillMissingNormals(mesh, task), task));
}

/// Returns nothing if the map tiles.
std::optional<BakeLayout> makeLayout(const Scene& original, const Scene& edited,
                                     std::span<const NormalMapUser> users, const glm::ivec2& size,
                                     Task& task) {
    BakeLayout layout;
    std::vector<std::array<Index, 3>> corners;
    for (const auto meshUsers :
         users | std::views::chunk_by(
                     [](const NormalMapUser& a, const NormalMapUser& b) { return a.mesh == b.mesh; })) {
        const Mesh target = completeFrames(edited, edited.meshes[meshUsers[0].mesh], task);
        Mesh source = original.meshes[meshUsers[0].mesh];
        source.submeshes = target.submeshes;
        source = reverseFaces(completeFrames(edited, source, task), target.reversedFaces);
        for (const NormalMapUser& user : meshUsers) {
            if (!appendUserTriangles(target, user, size, layout.texelTriangles, corners)) return std::nullopt;
            for (const std::array<Index, 3>& triangle : std::span(corners).subspan(layout.triangles.size())) {
                // A flip is meant to change the shading.
                const bool isChanged =
                    !target.isFaceReversed(target.findCornerFace(triangle[0])) &&
                    user.material->normalScale != 0 && std::ranges::any_of(triangle, [&](Index c) {
                        return computeSquaredLength(source.normals.at(c) - target.normals.at(c)) >
                                   kUnchangedSquaredChord ||
                               (target.normalSource == NormalSource::Computed &&
                                source.tangents.at(c) != target.tangents.at(c));
                    });
                layout.triangles.push_back({{source, triangle},
                                            {target, triangle},
                                            vec3(vec2(user.material->normalScale), 1),
                                            isChanged});
                // Only a repair changes the handedness, and it must not be baked away.
                layout.triangles.back().source.handedness = layout.triangles.back().target.handedness;
            }
        }
    }
    return layout;
}

enum class TexelState : std::uint8_t { Unused, Kept, Changed, Conflicting };

/// Extends the used texels outward, so that filtering near a UV border does not reach stale ones.
void padTexels(DecodedImage& image, Array<TexelState>& states) {
    const int padding = std::max(4, std::max(image.width, image.height) / 256);
    const auto forEachUnusedNeighbor = [&](Index i, auto visit) {
        const glm::ivec2 texel(i % image.width, i / image.width);
        for (const glm::ivec2& offset : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
            const glm::ivec2 p = texel + offset;
            if (p.x < 0 || p.y < 0 || p.x >= image.width || p.y >= image.height) continue;
            if (const auto neighbor = static_cast<Index>(p.y * image.width + p.x);
                states[neighbor] == TexelState::Unused)
                visit(neighbor);
        }
    };
    Array<Index> frontier = findIndicesIf(states.size(), [&](Index i) {
        bool isBorder = false;
        if (states[i] != TexelState::Unused) forEachUnusedNeighbor(i, [&](Index) { isBorder = true; });
        return isBorder;
    });
    for (int step = 0; step < padding; ++step) {
        for (const Index i : std::exchange(frontier, {})) {
            forEachUnusedNeighbor(i, [&](Index neighbor) {
                states[neighbor] = states[i];
                if (states[i] != TexelState::Kept)
                    image.rgba[neighbor] = {glm::u8vec3(image.rgba[i]), image.rgba[neighbor].a};
                frontier.push_back(neighbor);
            });
        }
    }
}

struct EncodedMap {
    DecodedImage pixels;
    double conflictFraction;  ///< Of the changed texels, those that overlapping triangles need different
                              ///< values in
};

/// Above this `conflictFraction`, a map is left as it is.
constexpr double kMaxConflictFraction = 0.05;

/// `toObjectSpace(triangle, barycentrics, normal)` decodes a texel of `source`. Overlapping triangles get
/// their mean.
EncodedMap reencodeTexels(const DecodedImage& source, const BakeLayout& layout, auto toObjectSpace,
                          Task& task) {
    constexpr int kBandHeight = 32;
    constexpr float kMinAgreementCosine = 0.9986F;  // 3°
    // A texel center on a shared edge belongs to both triangles, which is no overlap.
    constexpr float kMinInteriorWeight = 1e-3F;
    std::vector<std::vector<const TexelTriangle*>> bands((source.height + kBandHeight - 1) / kBandHeight);
    for (const TexelTriangle& triangle : layout.texelTriangles) {
        const auto [min, max] =
            std::minmax({triangle.points[0].y, triangle.points[1].y, triangle.points[2].y});
        const auto toBand = [&](float y) {
            return static_cast<std::size_t>(
                std::clamp<float>(y / kBandHeight, 0, static_cast<float>(bands.size() - 1)));
        };
        for (std::size_t band = toBand(min); band <= toBand(max); ++band) bands[band].push_back(&triangle);
    }
    DecodedImage result{source.width, source.height,
                        generateArray(source.rgba.size(), [&](Index i) { return source.rgba[i]; })};
    Array<TexelState> states = makeFilledArray(source.rgba.size(), TexelState::Unused);
    forEachJob(bands.size(), [&](std::size_t band) {
        task.throwIfCancelled();
        const int top = static_cast<int>(band) * kBandHeight;
        Array<vec3> sums(std::size_t{kBandHeight} * source.width);
        for (const TexelTriangle* texelTriangle : bands[band]) {
            const BakeLayout::Triangle& triangle = layout.triangles[texelTriangle->id];
            rasterizeTriangle(
                *texelTriangle, {0, top}, {source.width, std::min(top + kBandHeight, source.height)},
                [&](int x, int y, const vec3& barycentrics) {
                    const std::size_t i = std::size_t(y) * source.width + x;
                    vec3 normal = decodeNormal(source.rgba[i]);
                    if (triangle.isChanged) {
                        const vec3 encoded = glm::inverse(triangle.target.interpolate(barycentrics)) *
                                             toObjectSpace(triangle, barycentrics, normal) / triangle.scale;
                        if (const float length = glm::length(encoded); std::isnormal(length))
                            normal = encoded / length;
                    }
                    vec3& sum = sums[i - std::size_t(top) * source.width];
                    if (states[i] == TexelState::Unused) {
                        sum = normal;
                        states[i] = TexelState::Kept;
                    } else if (barycentrics != vec3(1.0F / 3) &&
                               std::min({barycentrics.x, barycentrics.y, barycentrics.z}) >
                                   kMinInteriorWeight) {
                        if (glm::dot(normal, sum) <
                            kMinAgreementCosine * glm::length(normal) * glm::length(sum))
                            states[i] = TexelState::Conflicting;
                        sum += normal;
                    } else {
                        return;
                    }
                    if (triangle.isChanged) states[i] = std::max(states[i], TexelState::Changed);
                    if (states[i] != TexelState::Kept)
                        result.rgba[i] =
                            encodeNormal(sum / std::max(glm::length(sum), 1e-6F), source.rgba[i].a);
                });
        }
    });
    const auto countTexels = [&](TexelState state) {
        return static_cast<double>(
            countIndicesIf(states.size(), [&](Index i) { return states[i] == state; }));
    };
    const double conflictCount = countTexels(TexelState::Conflicting);
    const double conflictFraction =
        conflictCount / std::max(conflictCount + countTexels(TexelState::Changed), 1.0);
    padTexels(result, states);
    return {std::move(result), conflictFraction};
}

bool haveNormalsChanged(const Mesh& original, const Mesh& edited) {
    return isEdited(original, edited) &&
           !hasSameNormals(original, edited, 0, static_cast<Index>(edited.getCornerCount()));
}

struct RebakeResult {
    std::optional<Image> image{};
    std::string warning{};  ///< Completes a sentence about the map
};

RebakeResult rebakeImage(const Scene& original, const Scene& edited, Index image,
                         std::span<const NormalMapUser> users, Task& task) {
    constexpr double kMaxMeanOverlap = 24;
    constexpr double kMinReportedConflictFraction = 0.003;
    const auto makeSkippedResult = [](const std::string& reason) {
        return RebakeResult{.warning = "is not re-encoded, because " + reason};
    };
    const std::optional<DecodedImage> pixels = decodeImage(edited.images[image].bytes);
    if (!pixels) return makeSkippedResult("its format cannot be decoded");
    if (users[0].material->isBumpMap && isHeightMap(*pixels)) return makeSkippedResult("it is a height map");
    if (!isOnlyNormalMap(edited, image)) return makeSkippedResult("it also serves as another kind of map");
    const std::optional<BakeLayout> layout =
        makeLayout(original, edited, users, {pixels->width, pixels->height}, task);
    const auto addArea = [](double sum, const TexelTriangle& triangle) {
        return sum + std::abs(glm::determinant(glm::mat2(triangle.points[1] - triangle.points[0],
                                                         triangle.points[2] - triangle.points[0]))) /
                         2;
    };
    if (!layout || std::ranges::fold_left(layout->texelTriangles, 0.0, addArea) >
                       kMaxMeanOverlap * static_cast<double>(pixels->rgba.size()))
        return makeSkippedResult("it tiles");
    if (std::ranges::none_of(layout->triangles, &BakeLayout::Triangle::isChanged)) return {};
    const auto toObjectSpace = [](const BakeLayout::Triangle& triangle, const vec3& barycentrics,
                                  const vec3& normal) {
        return triangle.source.interpolate(barycentrics) * (normal * triangle.scale);
    };
    const auto [result, conflictFraction] = reencodeTexels(*pixels, *layout, toObjectSpace, task);
    const std::string overlap = std::format(
        "{:.1f}% of its texels serve several faces with different tangent frames, as when it tiles or UVs "
        "overlap",
        100 * conflictFraction);
    if (conflictFraction > kMaxConflictFraction) return makeSkippedResult(overlap);
    return {
        makeDerivedImage(edited.images[image], "rebaked", result),
        conflictFraction < kMinReportedConflictFraction ? "" : "is only partly exact, because " + overlap};
}

}  // namespace

bool hasStaleNormalMaps(const Scene& original, const Scene& edited) {
    return std::ranges::any_of(std::views::zip(original.meshes, edited.meshes), [&](const auto& meshes) {
        const auto& [before, after] = meshes;
        return after.hasNewNormals() && usesNormalMap(edited, after) && haveNormalsChanged(before, after);
    });
}

Scene rebakeNormalMaps(const Scene& original, Scene edited, std::vector<std::string>& warnings, Task& task) {
    task.beginStage("Re-encoding normal maps");
    const std::vector<std::vector<NormalMapUser>> users = findNormalMapUsers(edited);
    std::vector<RebakeResult> results(users.size());
    forEachJob(users.size(), [&](std::size_t i) {
        const auto isStale = [&](const NormalMapUser& user) {
            return haveNormalsChanged(original.meshes[user.mesh], edited.meshes[user.mesh]);
        };
        if (std::ranges::any_of(users[i], isStale))
            results[i] = rebakeImage(original, edited, static_cast<Index>(i), users[i], task);
    });
    for (auto [image, result] : std::views::zip(edited.images, results)) {
        if (!result.warning.empty())
            warnings.push_back(std::format("normal map {} {}", quoteText(image.name), result.warning));
        if (result.image) image = std::move(*result.image);
    }
    return edited;
}

std::optional<Image> convertObjectSpaceMap(const Scene& scene, Index image, Task& task) {
    const std::optional<DecodedImage> pixels = decodeImage(scene.images[image].bytes);
    if (!pixels) return std::nullopt;
    const glm::ivec2 size(pixels->width, pixels->height);
    std::optional<BakeLayout> layout = makeLayout(scene, scene, findNormalMapUsers(scene)[image], size, task);
    if (!layout) return std::nullopt;
    dmat3 correlation(0);
    for (const TexelTriangle& triangle : layout->texelTriangles) {
        const glm::ivec2 texel =
            glm::clamp(glm::ivec2((triangle.points[0] + triangle.points[1] + triangle.points[2]) / 3.0F),
                       glm::ivec2(0), size - 1);
        correlation += glm::outerProduct(layout->triangles[triangle.id].target.normals * vec3(1),
                                         decodeNormal(pixels->rgba[std::size_t(texel.y) * size.x + texel.x]));
    }
    // Bakers differ in the order and the signs of their axes.
    mat3 bestAxes(1);
    double bestScore = 0;
    std::array order{0, 1, 2};
    do {
        mat3 axes(0);
        double score = 0;
        for (int channel = 0; channel < 3; ++channel) {
            axes[channel][order.at(channel)] = correlation[channel][order.at(channel)] < 0 ? -1 : 1;
            score += std::abs(correlation[channel][order.at(channel)]);
        }
        if (score > bestScore) std::tie(bestAxes, bestScore) = std::pair(axes, score);
    } while (std::ranges::next_permutation(order).found);
    for (BakeLayout::Triangle& triangle : layout->triangles) triangle.isChanged = true;
    const EncodedMap result = reencodeTexels(
        *pixels, *layout,
        [&](const BakeLayout::Triangle&, const vec3&, const vec3& normal) { return bestAxes * normal; },
        task);
    if (result.conflictFraction > kMaxConflictFraction) return std::nullopt;
    return makeDerivedImage(scene.images[image], "tangent", result.pixels);
}

}  // namespace normalscope
