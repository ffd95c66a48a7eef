#include "core/formats/assimp/assimp_format.h"

#include "core/formats/assimp/assimp_reader.h"
#include "core/formats/assimp/collada_copier.h"
#include "core/formats/assimp/collada_writer.h"

namespace normalscope {
namespace {

void readCollada(Model& model, Task& task) {
    readWithAssimp(model, task);
    model.patcher = std::make_shared<ColladaCopier>();
}

}  // namespace

FormatDescriptor describeColladaFormat() {
    return {.name = "Collada",
            .extensions = {"dae"},
            .read = readCollada,
            .write = writeCollada,
            .isPatchable = true,
            .capabilities = {.vertexAttributes = true,
                             .requiresNormals = true,
                             .multipleUvSets = true,
                             .materials = true,
                             .hierarchy = true,
                             .units = true}};
}

FormatDescriptor describeAmfFormat() {
    return {.name = "AMF",
            .extensions = {"amf"},
            .read = readWithAssimp,
            .upAxis = UpAxis::Z,
            .describesSolids = true};
}

FormatDescriptor describeOtherFormatsWithNormals() {
    return {.name = "Other formats with normals",
            .extensions = {"b3d", "dxf", "iqm", "irrmesh", "md3", "ms3d", "ogex", "pmx", "sib", "smd", "x",
                           "x3d", "xgl", "zae", "zgl"},
            .read = readWithAssimp};
}

FormatDescriptor describeOtherFormatsWithoutNormals() {
    return {.name = "Other formats without normals",
            .extensions = {"3ds", "ac", "ase", "blend", "cob", "hmp", "ifc", "lwo", "lws", "lxo", "md5mesh",
                           "mdc", "mdl", "nff", "q3o", "q3s", "ter"},
            .read = readWithAssimpNormals};
}

}  // namespace normalscope
