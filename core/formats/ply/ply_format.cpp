#include "core/formats/ply/ply_format.h"

#include "core/formats/ply/ply_reader.h"
#include "core/formats/ply/ply_writer.h"

namespace normalscope {

FormatDescriptor describePlyFormat() {
    return {.name = "PLY",
            .extensions = {"ply"},
            .read = readPly,
            .write = writePly,
            .isPatchable = true,
            .hasAsciiVariant = true,
            .capabilities = {.vertexAttributes = true}};
}

}  // namespace normalscope
