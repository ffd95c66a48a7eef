#pragma once

#include "core/formats/assimp/helper_protocol.h"

#include <pugixml.hpp>

namespace normalscope {

/// Loads the XML of `request`; from an archive, the part whose name ends with `partSuffix`. A `maxPartSize`
/// that cuts the part off still gives its first elements.
[[nodiscard]] pugi::xml_document loadXml(const HelperRequest& request, std::string_view partSuffix,
                                         std::size_t maxPartSize);

}  // namespace normalscope
