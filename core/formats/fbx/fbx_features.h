#pragma once

#include "core/formats/fbx/fbx_objects.h"

namespace normalscope {

/// Calls `visit` with each record whose content a `Scene` does not represent, and the name of that feature.
void forEachFbxExtraFeature(const FbxGraph& graph,
                            const std::function<void(std::string_view, const FbxRecord&)>& visit);

}  // namespace normalscope
