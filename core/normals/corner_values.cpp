#include "core/normals/corner_values.h"

#include "core/base/parallel.h"

namespace normalscope {

namespace {

template <class T>
constexpr std::tuple kMembers{&Mesh::normals, &MorphTarget::normals};
template <>
constexpr std::tuple kMembers<vec4>{&Mesh::tangents, &MorphTarget::tangents};

/// Flags each stored value that only `corners` and degenerate faces reference.
Array<std::uint8_t> findExclusiveValues(const Surface& surface, const Buffer<Index>& indices,
                                        std::size_t valueCount, std::span<const Index> corners) {
    Array<std::uint8_t> isExclusive(valueCount, 0);
    for (const Index c : corners) {
        if (indices[c] != kInvalidIndex) isExclusive[indices[c]] = 1;
    }
    const Array<Index> referencingCorners = findIndicesIf(
        indices.size(), [&](Index c) { return indices[c] != kInvalidIndex && isExclusive[indices[c]] != 0; });
    std::vector<Index> otherCorners;
    std::ranges::set_difference(referencingCorners, corners, std::back_inserter(otherCorners));
    for (const Index c : otherCorners) {
        if (isExclusive[indices[c]] != 0 && !surface.getCornerFaceNormal(c).isDegenerate())
            isExclusive[indices[c]] = 0;
    }
    return isExclusive;
}

}  // namespace

template <class T>
CornerValues<T> gatherCornerValues(const Mesh& mesh, std::span<const Index> corners) {
    const auto [attributeMember, deltaMember] = kMembers<T>;
    const IndexedAttribute<T>& attribute = mesh.*attributeMember;
    CornerValues<T> result{generateArray(corners.size(), [&](Index i) { return attribute.at(corners[i]); }),
                           {}};
    for (const MorphTarget& target : mesh.morphTargets) {
        const IndexedAttribute<vec3> deltas{target.*deltaMember, attribute.indices};
        result.morphDeltas.push_back(generateArray(deltas.empty() ? 0 : corners.size(),
                                                   [&](Index i) { return deltas.at(corners[i]); }));
    }
    return result;
}

template <class T>
void assignCornerValues(Surface& surface, std::span<const Index> corners, const CornerValues<T>& newValues) {
    if (corners.empty()) return;
    Mesh& mesh = surface.mesh;
    const auto [attributeMember, deltaMember] = kMembers<T>;
    IndexedAttribute<T>& attribute = mesh.*attributeMember;
    const std::size_t storedCount = attribute.values.size();
    const auto getDelta = [&](std::size_t target, Index entry) {
        return newValues.morphDeltas[target].empty() ? vec3(0) : newValues.morphDeltas[target][entry];
    };
    const auto areEntriesEqual = [&](Index a, Index b) {
        return b != kInvalidIndex && newValues.values[a] == newValues.values[b] &&
               std::ranges::all_of(newValues.morphDeltas, [&](const Array<vec3>& deltas) {
                   return deltas.empty() || deltas[a] == deltas[b];
               });
    };

    // An entry is an index into `corners`. Each value index is written by at most one entry.
    const Array<std::uint8_t> isExclusive =
        findExclusiveValues(surface, attribute.indices, storedCount, corners);
    Array<Index> valueEntries = makeFilledArray(storedCount, kInvalidIndex);
    std::map<std::pair<Index, std::array<float, 3>>, Index> appendedIndices;
    std::vector<std::pair<Index, Index>> newIndices;
    for (Index entry = 0; entry < corners.size(); ++entry) {
        const Index stored = attribute.indices[corners[entry]];
        if (stored != kInvalidIndex) {
            if (isExclusive[stored] != 0 && valueEntries[stored] == kInvalidIndex)
                valueEntries[stored] = entry;
            if (areEntriesEqual(entry, valueEntries[stored])) continue;
        }
        const T& value = newValues.values[entry];
        const auto [iterator, isNew] = appendedIndices.try_emplace({stored, {value.x, value.y, value.z}});
        if (isNew || !areEntriesEqual(entry, valueEntries[iterator->second])) {
            iterator->second = static_cast<Index>(valueEntries.size());
            valueEntries.push_back(entry);
        }
        newIndices.emplace_back(corners[entry], iterator->second);
    }

    attribute.values = generateArray(valueEntries.size(), [&](Index i) {
        return valueEntries[i] == kInvalidIndex ? attribute.values[i] : newValues.values[valueEntries[i]];
    });
    for (std::size_t t = 0; t < mesh.morphTargets.size(); ++t) {
        Buffer<vec3>& deltas = mesh.morphTargets[t].*deltaMember;
        if (deltas.empty()) continue;
        deltas = generateArray(valueEntries.size(), [&](Index i) {
            return valueEntries[i] == kInvalidIndex ? deltas[i] : getDelta(t, valueEntries[i]);
        });
    }
    if (newIndices.empty()) return;
    Array<Index> indices = copyToArray(attribute.indices);
    for (const auto& [corner, index] : newIndices) indices[corner] = index;
    attribute.indices = std::move(indices);
}

template CornerValues<vec3> gatherCornerValues(const Mesh&, std::span<const Index>);
template CornerValues<vec4> gatherCornerValues(const Mesh&, std::span<const Index>);
template void assignCornerValues(Surface&, std::span<const Index>, const CornerValues<vec3>&);
template void assignCornerValues(Surface&, std::span<const Index>, const CornerValues<vec4>&);

void copyLockedNormals(const Mesh& source, Surface& surface) {
    surface.mesh.lockedNormals = source.lockedNormals;
    const Array<Index> corners = findIndicesIf(source.lockedNormals.size(), [&](Index c) {
        return source.isNormalLocked(c) && isValidDirection(source.normals.at(c));
    });
    assignCornerValues(surface, corners, gatherCornerValues<vec3>(source, corners));
}

}  // namespace normalscope
