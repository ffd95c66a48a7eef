#include "core/formats/fbx/fbx_format.h"

#include "core/formats/fbx/fbx_reader.h"

namespace normalscope {

FormatDescriptor describeFbxFormat() {
    return {.name = "FBX",
            .extensions = {"fbx"},
            .read = readFbx,
            .isPatchable = true,
            .capabilities = {.vertexAttributes = true,
                             .tangents = true,
                             .multipleUvSets = true,
                             .materials = true,
                             .textureTransforms = true,
                             .hierarchy = true,
                             .animation = true,
                             .units = true}};
}

}  // namespace normalscope
