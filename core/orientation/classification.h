#pragma once

#include <cstdint>

namespace normalscope {

/// The conclusion about one patch.
enum class Classification : std::uint8_t {
    Hidden,  ///< No viewer sees it, so it keeps its front
    Correct,
    Reversed,   ///< Its back is the side that should be the front
    Enclosure,  ///< Seen from behind on purpose: a room or a sky dome
    Hull,       ///< An enclosure that tightly wraps its content, as an outline
    Ambiguous,  ///< Either `Reversed` or `Enclosure`
};

/// Whether a viewer may look through the back of such a patch at what lies in front of it.
[[nodiscard]] constexpr bool isSeenThrough(Classification classification) {
    return classification >= Classification::Enclosure;
}

}  // namespace normalscope
