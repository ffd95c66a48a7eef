#include "core/platform/file.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <format>
#include <random>
#include <system_error>
#include <vector>

namespace normalscope::platform {
namespace {

template <class Result>
Result checkFileCall(Result result) {
    if (result < 0) throw std::system_error(errno, std::generic_category());
    return result;
}

void copyFileMetadata(const char* sourcePath, int descriptor) {
    struct stat status{};
    if (stat(sourcePath, &status) != 0) return;
    // Only root may give a file away, but any user may keep a group of their own.
    std::ignore = fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                  fchown(descriptor, static_cast<uid_t>(-1), status.st_gid) == 0;
    std::vector<char> names(XATTR_LIST_MAX);
    std::vector<char> value(XATTR_SIZE_MAX);
    const ssize_t namesSize = listxattr(sourcePath, names.data(), names.size());
    for (ssize_t offset = 0; offset < namesSize; offset += std::ssize(std::string_view(&names[offset])) + 1) {
        if (const ssize_t size = getxattr(sourcePath, &names[offset], value.data(), value.size()); size >= 0)
            fsetxattr(descriptor, &names[offset], value.data(), size, 0);
    }
    fchmod(descriptor, status.st_mode & ALLPERMS);
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : descriptor_(checkFileCall(open(path.c_str(), O_RDONLY | O_CLOEXEC))) {}

InputFile::~InputFile() {
    close(descriptor_);
}

std::size_t InputFile::getSize() const {
    return static_cast<std::size_t>(checkFileCall(lseek(descriptor_, 0, SEEK_END)));
}

std::size_t InputFile::readAt(std::size_t offset, std::span<char> buffer) const {
    std::size_t totalCount = 0;
    while (totalCount < buffer.size()) {
        const ssize_t readCount =
            checkFileCall(pread(descriptor_, &buffer[totalCount], buffer.size() - totalCount,
                                static_cast<off_t>(offset + totalCount)));
        if (readCount == 0) break;
        totalCount += static_cast<std::size_t>(readCount);
    }
    return totalCount;
}

PendingFile::PendingFile(const std::filesystem::path& path)
    : path_(std::filesystem::weakly_canonical(std::filesystem::absolute(path))) {
    if (std::filesystem::exists(path_)) checkFileCall(access(path_.c_str(), W_OK));
    std::random_device random;
    temporaryPath_ = path_.parent_path() / std::format(".normalscope-{:08x}{:08x}", random(), random());
    descriptor_ =
        checkFileCall(open(temporaryPath_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE));
    copyFileMetadata(path_.c_str(), descriptor_);
}

PendingFile::~PendingFile() {
    close(descriptor_);
    unlink(temporaryPath_.c_str());
}

void PendingFile::write(std::string_view bytes) const {
    while (!bytes.empty())
        bytes.remove_prefix(checkFileCall(::write(descriptor_, bytes.data(), bytes.size())));
}

void PendingFile::flush() const {
    checkFileCall(fdatasync(descriptor_));
}

bool PendingFile::commit(bool mayReplace) {
    flush();
    int result = renameat2(AT_FDCWD, temporaryPath_.c_str(), AT_FDCWD, path_.c_str(),
                           mayReplace ? 0 : RENAME_NOREPLACE);
    // NFS has no RENAME_NOREPLACE.
    if (result != 0 && errno == EINVAL) result = link(temporaryPath_.c_str(), path_.c_str());
    if (result != 0 && errno == EEXIST) return false;
    return checkFileCall(result) == 0;
}

}  // namespace normalscope::platform
