#include "core/formats/stl/stl_format.h"

#include "core/formats/stl/stl_reader.h"
#include "core/formats/stl/stl_writer.h"

namespace normalscope {

FormatDescriptor describeStlFormat() {
    return {.name = "STL",
            .extensions = {"stl"},
            .read = readStl,
            .write = writeStl,
            .isPatchable = true,
            .hasAsciiVariant = true,
            .describesSolids = true};
}

}  // namespace normalscope
