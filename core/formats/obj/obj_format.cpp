#include "core/formats/obj/obj_format.h"

#include "core/formats/obj/obj_reader.h"
#include "core/formats/obj/obj_writer.h"

namespace normalscope {

FormatDescriptor describeObjFormat() {
    return {.name = "OBJ",
            .extensions = {"obj"},
            .read = readObj,
            .write = writeObj,
            .isPatchable = true,
            .capabilities = {.vertexAttributes = true, .bumpMaps = true, .materials = true}};
}

}  // namespace normalscope
