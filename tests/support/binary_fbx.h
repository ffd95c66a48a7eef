#pragma once

#include <string>

namespace normalscope::testing {

/// Encodes the records of an ASCII FBX file as a binary file of `version`, with compressed arrays.
[[nodiscard]] std::string encodeBinaryFbx(std::string_view text, unsigned version, bool isBigEndian = false);

}  // namespace normalscope::testing
