#include "core/formats/3mf/3mf_format.h"

#include "core/formats/3mf/3mf_reader.h"

namespace normalscope {

FormatDescriptor describe3mfFormat() {
    return {.name = "3MF",
            .extensions = {"3mf"},
            .read = read3mf,
            .isPatchable = true,
            .upAxis = UpAxis::Z,
            .describesSolids = true};
}

}  // namespace normalscope
