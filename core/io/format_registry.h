#pragma once

#include "core/base/files.h"
#include "core/formats/common/format_descriptor.h"

#include <span>

namespace normalscope {

/// Returns every format, in order of preference for export. The descriptors have static lifetime.
[[nodiscard]] std::span<const FormatDescriptor> getFormats();

/// Returns the format with the extension of `path`, or null.
[[nodiscard]] const FormatDescriptor* findFormat(const Path& path);
/// Like `findFormat`, but null for a format that cannot be exported.
[[nodiscard]] const FormatDescriptor* findExportFormat(const Path& path);

/// The export format for a model whose own format cannot store it.
[[nodiscard]] inline const FormatDescriptor& getDefaultExportFormat() {
    return getFormats().front();
}

/// Returns the extensions of all formats.
[[nodiscard]] std::vector<std::string> getReadableExtensions();
/// Returns the default extensions of the formats that satisfy `predicate`.
[[nodiscard]] std::vector<std::string> findExtensions(bool (*predicate)(const FormatDescriptor&));

/// Whether `path` has the extension of a well-known model format that has no reader.
[[nodiscard]] bool isUnsupportedModelFile(const Path& path);

}  // namespace normalscope
