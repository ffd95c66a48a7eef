#pragma once

#include "core/base/math.h"
#include "core/formats/fbx/fbx_document.h"

namespace normalscope {

/// The header of a binary array.
struct FbxArrayHeader {
    static constexpr std::size_t kSize = 13;

    char type = 'd';  ///< b, c, i, l, f or d
    std::size_t count = 0;
    bool isCompressed = false;
};

/// Returns the header of the array in `record`, or nothing if it is text or a list of single values.
[[nodiscard]] std::optional<FbxArrayHeader> readFbxArrayHeader(const FbxRecord& record);

/// Saturates where a cast would be undefined.
template <class T, class Source>
[[nodiscard]] T convertFbxNumber(Source value) {
    if constexpr (std::is_integral_v<T> && std::is_floating_point_v<Source>) {
        using Limits = std::numeric_limits<T>;
        if (!(value >= static_cast<Source>(Limits::min()) && value < static_cast<Source>(Limits::max())))
            return Limits::max();
    }
    return static_cast<T>(value);
}

/// Calls `visit` with a zero of the element type that `type` stands for.
template <class Visitor>
auto visitFbxElementType(char type, Visitor visit) {
    switch (type) {
        case 'd': return visit(double{});
        case 'f': return visit(float{});
        case 'l': return visit(std::int64_t{});
        case 'i': return visit(std::int32_t{});
        default: return visit(std::uint8_t{});
    }
}

/// Returns the numbers of `record` in any encoding, as float, double, int32_t or int64_t. A missing record
/// has none.
template <class T>
[[nodiscard]] Buffer<T> readFbxArray(const FbxRecord& record);

[[nodiscard]] inline std::span<const double> flattenVectors(const Array<dvec3>& vectors) {
    return {reinterpret_cast<const double*>(vectors.data()), 3 * vectors.size()};
}

/// Reads an array of GLM vectors.
template <class Vector>
[[nodiscard]] Buffer<Vector> readFbxVectors(const FbxRecord& record) {
    const auto components = readFbxArray<typename Vector::value_type>(record);
    if (components.size() % Vector::length() != 0)
        record.throwError("the value count {} is not a multiple of {}", components.size(), Vector::length());
    return {components, 0, components.size() / Vector::length()};
}

}  // namespace normalscope
