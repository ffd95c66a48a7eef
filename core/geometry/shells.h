#pragma once

#include "core/geometry/edge_adjacency.h"

namespace normalscope {

/// The connected components of a mesh, where only edges with exactly two faces connect.
struct Shells {
    Array<Index>
        faceShells;  ///< Shell index per face; `kInvalidIndex` for duplicates and reversed duplicates
                     /// For each face, whether its winding is opposite to that of its shell's first face.
    Array<std::uint8_t> hasOppositeWinding;
    /// For each shell, whether a winding exists that is consistent across all edges (false for a Möbius
    /// strip).
    std::vector<bool> isOrientable;
    CsrArray faces;

    Shells(const Surface& surface, const EdgeAdjacency& edges);

    [[nodiscard]] std::size_t size() const { return isOrientable.size(); }
};

/// Geometric measures of a shell, with every face oriented like its first face.
struct ShellMetrics {
    double area = 0;
    double oppositeWindingArea = 0;  ///< Area of the faces wound opposite to the first face
    double volume = 0;               ///< Signed, and relative to the centroid for translation invariance
    double holeArea = 0;             ///< Area of the caps that would close the shell
    double flatness = 0;             ///< 1 for a plane, 0 for a closed surface
    Bounds bounds;
};

[[nodiscard]] ShellMetrics computeShellMetrics(const Surface& surface, const EdgeAdjacency& edges,
                                               const Shells& shells, Index shell);

}  // namespace normalscope
