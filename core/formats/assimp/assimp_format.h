#pragma once

#include "core/formats/common/format_descriptor.h"

namespace normalscope {

[[nodiscard]] FormatDescriptor describeColladaFormat();
[[nodiscard]] FormatDescriptor describeAmfFormat();
[[nodiscard]] FormatDescriptor describeOtherFormatsWithNormals();
[[nodiscard]] FormatDescriptor describeOtherFormatsWithoutNormals();

}  // namespace normalscope
