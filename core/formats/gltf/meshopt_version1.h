#pragma once

#include <cstddef>
#include <span>
#include <string_view>

// The parts of KHR_meshopt_compression that meshoptimizer 0.18 lacks, by appendices A and B of its
// specification.
namespace normalscope {

/// Decodes a version 1 attribute stream into `output`, whose elements have `stride` bytes, a multiple of 4 up
/// to 256. Returns false if `input` is invalid.
[[nodiscard]] bool decodeMeshoptAttributesV1(std::string_view input, std::size_t stride,
                                             std::span<char> output);

/// Converts YCoCg colors to RGBA in place. `stride` is 4 or 8.
void decodeMeshoptColorFilter(std::span<char> colors, std::size_t stride);

}  // namespace normalscope
