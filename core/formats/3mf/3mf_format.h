#pragma once

#include "core/formats/common/format_descriptor.h"

namespace normalscope {

[[nodiscard]] FormatDescriptor describe3mfFormat();

}  // namespace normalscope
