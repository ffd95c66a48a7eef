#include "core/diagnose/alignment.h"

#include "core/base/parallel.h"

namespace normalscope {
namespace {

/// The area-weighted mean outer product of face normals and stored normals.
struct Correlation {
    dmat3 sum{0};
    double area = 0;
    double absoluteCosineSum = 0;  ///< Is unaffected by flipped faces

    Correlation& operator+=(const Correlation& other) {
        sum += other.sum;
        area += other.area;
        absoluteCosineSum += other.absoluteCosineSum;
        return *this;
    }

    /// Returns one minus the mean cosine between the faces and the normals transformed by `matrix`.
    [[nodiscard]] double computeError(const dmat3& matrix) const {
        return 1 - (glm::dot(sum[0], matrix[0]) + glm::dot(sum[1], matrix[1]) + glm::dot(sum[2], matrix[2])) /
                       area;
    }

    [[nodiscard]] bool isImprovedBy(const dmat3& matrix) const {
        constexpr double kMinError = 0.02;           // 11°
        constexpr double kMaxCorrectedError = 0.15;  // 32°
        const double error = std::min(computeError(dmat3(1)), computeError(dmat3(-1)));
        return area > 0 && 1 - absoluteCosineSum / area > kMinError &&
               computeError(matrix) < std::min(error / 3, kMaxCorrectedError);
    }
};

Correlation correlateNormals(const Surface& surface) {
    const Mesh& mesh = surface.mesh;
    if (mesh.normals.empty() || mesh.normalSource == NormalSource::Importer) return {};
    constexpr std::size_t kMaxSampleCount = 50'000;
    const auto stride = static_cast<Index>(1 + mesh.getFaceCount() / kMaxSampleCount);
    return reduceParallel<Correlation>(mesh.getFaceCount() / stride, [&](Correlation& total, Index i) {
        const Index face = i * stride;
        dvec3 normal(0);
        for (Index c = mesh.getFirstCorner(face); c < mesh.getFirstCorner(face + 1); ++c)
            normal += mesh.normals.at(c);
        if (!isValidDirection(normal)) return;
        const FaceNormal faceNormal = surface.faceNormals[face];
        total += {
            glm::outerProduct(dvec3(faceNormal.unitNormal), glm::normalize(normal)) * double{faceNormal.area},
            faceNormal.area,
            faceNormal.area * std::abs(glm::dot(dvec3(faceNormal.unitNormal), glm::normalize(normal)))};
    });
}

/// Solves the orthogonal Procrustes problem by Newton's polar decomposition. Parallel normals do not
/// determine a solution.
std::optional<dmat3> fitOrthogonalMatrix(const Correlation& correlation) {
    if (correlation.area == 0) return std::nullopt;
    dmat3 matrix = correlation.sum / correlation.area;
    // The cofactors supply the third axis where all normals lie in one plane.
    const dmat3 cofactors(glm::cross(matrix[1], matrix[2]), glm::cross(matrix[2], matrix[0]),
                          glm::cross(matrix[0], matrix[1]));
    constexpr double kMinSpread = 0.02;
    if (std::sqrt(computeSquaredLength(cofactors[0]) + computeSquaredLength(cofactors[1]) +
                  computeSquaredLength(cofactors[2])) < kMinSpread)
        return std::nullopt;
    matrix += cofactors * 1e-3;
    for (int i = 0; i < 40; ++i) matrix = (matrix + glm::inverse(glm::transpose(matrix))) / 2.0;
    // A change of axis convention permutes the axes exactly.
    const dmat3 permutation(glm::round(matrix[0]), glm::round(matrix[1]), glm::round(matrix[2]));
    constexpr double kSnapTolerance = 0.002;
    const bool isPermutation =
        glm::transpose(permutation) * permutation == dmat3(1) &&
        correlation.computeError(permutation) < 1.2 * correlation.computeError(matrix) + kSnapTolerance;
    return isPermutation ? permutation : matrix;
}

}  // namespace

std::vector<std::optional<mat3>> findNormalCorrections(const SceneStructure& structure) {
    std::vector<Correlation> correlations(structure.meshes.size());
    std::vector<std::optional<mat3>> corrections(structure.meshes.size());
    forEachJob(structure.meshes.size(), [&](std::size_t m) {
        if (!structure.meshes[m]) return;
        correlations[m] = correlateNormals(structure.meshes[m]->surface);
        // Hand-bent normals on a few faces can fit some rotation by chance.
        constexpr std::size_t kMinFaceCount = 6;
        const std::optional<dmat3> matrix = fitOrthogonalMatrix(correlations[m]);
        if (matrix && structure.scene.meshes[m].getFaceCount() >= kMinFaceCount &&
            correlations[m].isImprovedBy(*matrix))
            corrections[m] = *matrix;
    });
    // A flat mesh, such as a ground, takes the correction of another mesh in the file if that fits.
    const auto found =
        std::ranges::find_if(corrections, [](const auto& correction) { return correction.has_value(); });
    for (std::size_t m = 0; found != corrections.end() && m < corrections.size(); ++m) {
        if (!corrections[m] && correlations[m].isImprovedBy(**found)) corrections[m] = *found;
    }
    return corrections;
}

}  // namespace normalscope
