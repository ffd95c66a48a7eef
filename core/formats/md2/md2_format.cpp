#include "core/formats/md2/md2_format.h"

#include "core/formats/md2/md2_reader.h"

namespace normalscope {

FormatDescriptor describeMd2Format() {
    return {.name = "MD2",
            .extensions = {"md2"},
            .read = readMd2,
            .isPatchable = true,
            .upAxis = UpAxis::Z,
            .capabilities = {.vertexAttributes = true, .animation = true}};
}

}  // namespace normalscope
