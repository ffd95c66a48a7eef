#include "core/formats/gltf/gltf_format.h"

#include "core/formats/gltf/gltf_reader.h"
#include "core/formats/gltf/gltf_writer.h"

namespace normalscope {

FormatDescriptor describeGltfFormat() {
    return {.name = "glTF",
            .extensions = {"gltf"},
            .read = readGltf,
            .write = writeGltf,
            .isPatchable = true,
            .upAxis = UpAxis::Y,
            .metersPerUnit = 1,
            .cullsBackFaces = true,
            .capabilities = {.vertexAttributes = true,
                             .requiresNormals = true,
                             .tangents = true,
                             .multipleUvSets = true,
                             .materials = true,
                             .textureTransforms = true,
                             .hierarchy = true,
                             .animation = true,
                             .units = true}};
}

FormatDescriptor describeGlbFormat() {
    FormatDescriptor format = describeGltfFormat();
    format.name = "GLB";
    format.extensions = {"glb", "vrm"};
    return format;
}

}  // namespace normalscope
