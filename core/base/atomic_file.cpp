#include "core/base/atomic_file.h"

#include "core/base/text.h"

namespace normalscope {
namespace {

auto translateWriteErrors(const Path& path, const auto& operation) {
    try {
        return operation();
    } catch (const std::system_error& error) {
        throwError(ErrorCode::WriteFailed, "cannot write {}: {}", quoteText(path.string()),
                   error.code().message());
    }
}

}  // namespace

AtomicFileWriter::AtomicFileWriter(const Path& path) : path_(path) {
    translateWriteErrors(path_, [&] {
        std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
        if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path))
            throwError(ErrorCode::WriteFailed, "cannot write {}: it is not a regular file",
                       quoteText(path.string()));
        file_.emplace(path);
    });
}

void AtomicFileWriter::write(std::string_view bytes) {
    constexpr std::size_t kBufferSize = 1UZ << 16;
    if (buffer_.size() + bytes.size() > kBufferSize) writeBuffer();
    if (bytes.size() > kBufferSize) return translateWriteErrors(path_, [&] { file_->write(bytes); });
    buffer_ += bytes;
}

void AtomicFileWriter::writeBuffer() {
    translateWriteErrors(path_, [&] { file_->write(buffer_); });
    buffer_.clear();
}

void AtomicFileWriter::flush() {
    writeBuffer();
    translateWriteErrors(path_, [&] { file_->flush(); });
}

bool AtomicFileWriter::commit(bool mayReplace) {
    writeBuffer();
    return translateWriteErrors(path_, [&] { return file_->commit(mayReplace); });
}

void writeFile(const Path& path, std::string_view bytes) {
    AtomicFileWriter file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace normalscope
