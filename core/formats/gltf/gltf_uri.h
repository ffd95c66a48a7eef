#pragma once

#include "core/base/files.h"
#include "core/formats/gltf/gltf_json.h"

namespace normalscope {

/// Returns `std::nullopt` if `uri` is not a data URI.
[[nodiscard]] std::optional<Bytes> decodeDataUri(std::string_view uri);
[[nodiscard]] std::string encodeDataUri(std::string_view mimeType, const Bytes& bytes);

/// Whether `item` has a "uri" that names a file.
[[nodiscard]] inline bool hasExternalUri(const Json& item) {
    return item.contains("uri") && !getString(item, "uri").starts_with("data:");
}

/// Whether `path` is hidden, or is in a hidden subdirectory of `directory`.
[[nodiscard]] bool isHiddenFile(const Path& path, const Path& directory);

}  // namespace normalscope
