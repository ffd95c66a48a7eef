#include "core/formats/3mf/zip_archive.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <zip.h>

namespace normalscope {
namespace {

/// When libzip writes an archive, it reuses and frees the memory of the source, so that must be its own.
zip_source_t* createOwningSource(const Bytes& bytes) {
    char* copy = static_cast<char*>(std::malloc(bytes.size() + 1));
    if (copy == nullptr) throw std::bad_alloc();
    std::ranges::copy(bytes, copy);
    return zip_source_buffer_create(copy, bytes.size(), 1, nullptr);
}

zip_stat_t getEntryStatus(zip_t* archive, zip_uint64_t entry) {
    zip_stat_t status;
    if (zip_stat_index(archive, entry, 0, &status) != 0)
        throwError("cannot read ZIP entry {}: {}", entry, zip_strerror(archive));
    return status;
}

}  // namespace

ZipArchive::ZipArchive(const Bytes& bytes)
    : fileSize_(bytes.size()),
      source_(createOwningSource(bytes), zip_source_free),
      archive_(nullptr, zip_discard) {
    zip_error_t error;
    zip_error_init(&error);
    archive_.reset(zip_open_from_source(source_.get(), 0, &error));
    const std::string message = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (!archive_ && asStringView(bytes).starts_with("PK"))
        throwError("byte {}: the ZIP archive is truncated or damaged ({})", fileSize_, message);
    if (!archive_) throwError("byte 0: the file is not a ZIP archive");
    // The archive has taken over one reference to the source.
    zip_source_keep(source_.get());
    for (Index index = 0; const Entry& entry : listEntries())
        entriesByName_.emplace(toLowerCase(entry.name), index++);
}

std::vector<ZipArchive::Entry> ZipArchive::listEntries() const {
    std::vector<Entry> entries;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
        const zip_stat_t status = getEntryStatus(archive_.get(), i);
        entries.push_back({status.name, status.crc});
    }
    return entries;
}

std::optional<Index> ZipArchive::findEntry(std::string_view name) const {
    const auto entry = entriesByName_.find(toLowerCase(name.substr(name.starts_with('/') ? 1 : 0)));
    return entry == entriesByName_.end() ? std::nullopt : std::optional(entry->second);
}

Bytes ZipArchive::readEntry(Index entry) {
    const zip_stat_t status = getEntryStatus(archive_.get(), entry);
    if (status.size > limits::kMaxDeflateRatio * fileSize_ - decompressedSize_)
        throwError(ErrorCode::LimitExceeded,
                   "part {} of {} bytes expands the file to more than {} times its size",
                   quoteText(status.name), status.size, limits::kMaxDeflateRatio);
    decompressedSize_ += status.size;
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive_.get(), entry, 0),
                                                                  zip_fclose);
    if (!file) throwError("cannot read part {}: {}", quoteText(status.name), zip_strerror(archive_.get()));
    // Reading past the end verifies the checksum.
    Array<char> content(status.size + 1);
    if (zip_fread(file.get(), content.data(), content.size()) != static_cast<zip_int64_t>(status.size) ||
        zip_fread(file.get(), &content.back(), 1) != 0)
        throwError("part {} is damaged: its data does not match its size of {} bytes and its checksum",
                   quoteText(status.name), status.size);
    content.pop_back();
    return content;
}

Bytes ZipArchive::replaceEntries(const std::map<Index, Bytes>& contents) && {
    const auto check = [&](bool isSuccessful) {
        if (!isSuccessful)
            throwError(ErrorCode::WriteFailed, "cannot write the ZIP archive: {}",
                       archive_ ? zip_strerror(archive_.get()) : "out of memory");
    };
    for (const auto& [entry, content] : contents) {
        constexpr zip_uint32_t kLevel = 2;
        const zip_stat_t status = getEntryStatus(archive_.get(), entry);
        check(zip_file_replace(archive_.get(), entry,
                               zip_source_buffer(archive_.get(), content.data(), content.size(), 0), 0) == 0);
        check(zip_set_file_compression(archive_.get(), entry, status.comp_method, kLevel) == 0);
        check(zip_file_set_mtime(archive_.get(), entry, status.mtime, 0) == 0);
    }
    check(zip_close(archive_.get()) == 0);
    std::ignore = archive_.release();
    zip_stat_t status;
    check(zip_source_stat(source_.get(), &status) == 0 && zip_source_open(source_.get()) == 0);
    Array<char> bytes(status.size);
    check(zip_source_read(source_.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
    return bytes;
}

}  // namespace normalscope
