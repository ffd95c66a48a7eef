#include "core/formats/common/source_model.h"

#include "core/base/files.h"
#include "core/base/text.h"

namespace normalscope {
namespace {

void appendUnique(std::vector<std::string>& list, std::string item) {
    constexpr std::size_t kMaxItemCount = 200;
    if (list.size() < kMaxItemCount && !std::ranges::contains(list, item)) {
        list.push_back(std::move(item));
    }
}

}  // namespace

void FileStamps::setStamp(const Path& path, const FileStamp& stamp) {
    const std::scoped_lock lock(mutex_);
    stamps_[std::filesystem::weakly_canonical(path)] = stamp;
}

void FileStamps::checkUnchanged(const Path& path) const {
    const std::scoped_lock lock(mutex_);
    const auto entry = stamps_.find(std::filesystem::weakly_canonical(path));
    if (entry != stamps_.end() && std::filesystem::exists(path) && entry->second != readFileStamp(path)) {
        throwError(ErrorCode::WriteFailed, "cannot overwrite {}: it has changed since it was read",
                   quoteText(path.string()));
    }
}

Bytes Model::readSidecarFile(const Path& file) {
    fileStamps->setStamp(file, readFileStamp(file));
    Bytes content = readFile(file);
    sidecarFiles.push_back(file);
    return content;
}

void Model::checkNotSidecarFile(const Path& outputPath) const {
    for (const Path& file : sidecarFiles) {
        if (isSameFile(file, outputPath))
            throwError(ErrorCode::InvalidArgument, "cannot write {}: it is a sidecar file of the model",
                       quoteText(outputPath.string()));
    }
}

void Model::addWarning(std::string warning) {
    appendUnique(warnings, std::move(warning));
}

void Model::addExtraFeature(std::string feature) {
    appendUnique(extraFeatures, std::move(feature));
}

}  // namespace normalscope
