#include "core/io/model_files.h"

#include "core/io/format_registry.h"

#include <algorithm>

namespace normalscope {

ModelFiles findModelFiles(const Path& directory, const Path& excludedDirectory) {
    namespace fs = std::filesystem;
    const std::vector<std::string> extensions = getReadableExtensions();
    ModelFiles files;
    for (auto entry =
             fs::recursive_directory_iterator(directory, fs::directory_options::skip_permission_denied);
         entry != fs::end(entry); ++entry) {
        const bool isHidden = entry->path().filename().string().starts_with('.');
        if (std::error_code errorCode; entry->is_directory(errorCode)) {
            if (isHidden || isSameFile(*entry, excludedDirectory)) entry.disable_recursion_pending();
        } else if (!isHidden && std::ranges::contains(extensions, getFileExtension(*entry))) {
            files.readable.push_back(*entry);
        } else if (!isHidden && isUnsupportedModelFile(*entry)) {
            files.unsupported.push_back(*entry);
        }
    }
    std::ranges::sort(files.readable);
    std::ranges::sort(files.unsupported);
    return files;
}

}  // namespace normalscope
