#pragma once

#include "core/base/files.h"

#include <map>
#include <mutex>

namespace normalscope {

/// Finds sidecar files that several models use, which an export in place must not overwrite. Searches each
/// directory once. Thread-safe.
class SharedSidecarIndex {
public:
    /// Whether another model of the format of `modelPath`, within one directory level of it, may mention the
    /// name of `sidecarPath`.
    [[nodiscard]] bool isShared(const Path& modelPath, const Path& sidecarPath);

private:
    /// The number of models that mention each name.
    using MentionCounts = std::map<std::string, std::size_t>;

    std::mutex mutex_;
    std::map<std::tuple<Path, std::string, std::string>, MentionCounts> directories_;
};

}  // namespace normalscope
