#include "core/formats/common/export_plan.h"

#include "core/base/atomic_file.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <list>

namespace normalscope {
namespace fs = std::filesystem;
namespace {

bool isExistingPath(const Path& path) {
    std::error_code errorCode;
    return fs::exists(fs::symlink_status(path, errorCode));
}

}  // namespace

void ExportReport::addVertexSplit(std::size_t duplicatedVertexCount) {
    if (duplicatedVertexCount > 0)
        changes.push_back(formatCount(duplicatedVertexCount, "vertex", "vertices") +
                          " appended at hard edges and seams");
}

void ExportReport::addEncodingChange(const Bytes& sourceBytes, const Bytes& patchedText) {
    if (!patchedText.sharesStorage(sourceBytes)) changes.emplace_back("text encoding, to UTF-8");
}

ExportPlan::ExportPlan(std::shared_ptr<const Model> model, const Path& outputPath,
                       const FormatDescriptor& outputFormat, ExportOptions exportOptions)
    : model_(std::move(model)),
      path_(fs::absolute(outputPath)),
      format_(&outputFormat),
      options_(std::move(exportOptions)) {}

bool ExportPlan::isInModelDirectory() const {
    return isSameFile(model_->getDirectory(), getDirectory());
}

std::vector<Path> ExportPlan::getSidecarFiles() const {
    std::vector<Path> paths;
    paths.reserve(sidecarFiles_.size());
    for (const SidecarFile& file : sidecarFiles_) paths.push_back(file.path);
    return paths;
}

Path ExportPlan::makeSidecarFileName(const std::string& extension) const {
    return path_.filename().replace_extension(extension);
}

void ExportPlan::setContent(const Bytes& bytes) {
    contentWriter_ = [bytes](const ByteSink& sink) { sink(asStringView(bytes)); };
}

Path ExportPlan::confineToOutputDirectory(const Path& requestedPath) const {
    const Path normalizedPath = requestedPath.lexically_normal();
    const bool escapesDirectory =
        normalizedPath.empty() || normalizedPath.is_absolute() || *normalizedPath.begin() == ".." ||
        normalizedPath.string().contains(':') ||
        !isInsideDirectory((getDirectory() / normalizedPath).parent_path(), getDirectory());
    return escapesDirectory ? normalizedPath.filename() : normalizedPath;
}

Path ExportPlan::addSidecarFile(const Path& requestedPath, const Bytes& bytes) {
    const Path basePath = confineToOutputDirectory(requestedPath);
    auto& [hashedBytes, hash] = contentHashes_[{bytes.data(), bytes.size()}];
    if (hashedBytes.empty())
        std::tie(hashedBytes, hash) = std::pair(bytes, std::hash<std::string_view>()(asStringView(bytes)));
    const auto [entry, isNew] = assignedPaths_.try_emplace({basePath, hash});
    Path& relativePath = entry->second;
    for (int& suffixNumber = lastSuffixNumbers_[basePath]; isNew;) {
        relativePath = ++suffixNumber == 1 ? basePath
                                           : basePath.parent_path() /
                                                 std::format("{}_{}{}", basePath.stem().string(),
                                                             suffixNumber, basePath.extension().string());
        const Path path = getDirectory() / relativePath;
        if (path == path_ || !claimedPaths_.insert(fs::weakly_canonical(path)).second) continue;
        const bool exists = isExistingPath(path);
        if (!exists) sidecarFiles_.push_back({path, bytes});
        if (!exists || hasFileContent(path, bytes)) break;
    }
    return relativePath;
}

Path ExportPlan::updateSidecarFile(const Path& requestedPath, const Bytes& bytes, const Path& sourcePath) {
    if (!isInPlace() || !isInsideDirectory(sourcePath, getDirectory()) ||
        options_.sharedSidecars->isShared(path_, sourcePath) ||
        !claimedPaths_.insert(fs::weakly_canonical(sourcePath)).second)
        return addSidecarFile(requestedPath, bytes);
    if (!hasFileContent(sourcePath, bytes)) sidecarFiles_.push_back({sourcePath, bytes, true});
    return requestedPath;
}

bool ExportPlan::requestCopy(const Path& sourcePath) {
    if (sourcePath.empty() || isInsideDirectory(sourcePath, model_->getDirectory())) return true;
    return externalFiles[fs::weakly_canonical(sourcePath)] =
               !options_.assetRoot.empty() && isInsideDirectory(sourcePath, options_.assetRoot);
}

Path ExportPlan::makeReference(const Path& sourcePath) const {
    return fs::relative(sourcePath, getDirectory());
}

void ExportPlan::writeFiles(Task& task) const {
    task.beginStage("Writing");
    AtomicFileWriter mainFile(path_);
    const bool isOverwritingSource = isInPlace();
    bool equalsSource = isOverwritingSource;
    std::string_view remainingSource = asStringView(model_->bytes);
    writeContent([&](std::string_view bytes) {
        equalsSource = equalsSource && remainingSource.starts_with(bytes);
        if (equalsSource) remainingSource.remove_prefix(bytes.size());
        constexpr std::size_t kCancelCheckIntervalBytes = 16UZ << 20;
        for (std::size_t offset = 0; offset <= bytes.size(); offset += kCancelCheckIntervalBytes) {
            task.throwIfCancelled();
            mainFile.write(bytes.substr(offset, kCancelCheckIntervalBytes));
        }
    });
    if (isOverwritingSource) model_->fileStamps->checkUnchanged(path_);

    // New files harm nothing, so they are committed at once. Replacements wait until all are complete.
    std::list<std::pair<Path, AtomicFileWriter>> replacements;
    for (const auto& [path, bytes, replacesSource] : sidecarFiles_) {
        task.throwIfCancelled();
        if (replacesSource) {
            replacements.emplace_back(path, path).second.write(asStringView(bytes));
            mainFile.flush();
            continue;
        }
        AtomicFileWriter file(path);
        file.write(asStringView(bytes));
        if (!file.commit(false) && !hasFileContent(path, bytes))
            throwError(ErrorCode::NameTaken,
                       "cannot write {}: another program has just created it; export again",
                       quoteText(path.string()));
    }
    for (auto& [path, file] : replacements) {
        file.flush();
        model_->fileStamps->checkUnchanged(path);
    }
    if (isOverwritingSource) model_->fileStamps->checkUnchanged(path_);
    for (auto& [path, file] : replacements) {
        file.commit();
        model_->fileStamps->setStamp(path, readFileStamp(path));
    }
    if (equalsSource && remainingSource.empty() && hasFileContent(path_, model_->bytes)) return;
    mainFile.commit();
    if (isOverwritingSource) model_->fileStamps->setStamp(path_, readFileStamp(path_));
}

}  // namespace normalscope
