#include "core/formats/off/off_format.h"

#include "core/formats/off/off_reader.h"

namespace normalscope {

FormatDescriptor describeOffFormat() {
    return {.name = "OFF",
            .extensions = {"off"},
            .read = readOff,
            .isPatchable = true,
            .capabilities = {.vertexAttributes = true}};
}

}  // namespace normalscope
