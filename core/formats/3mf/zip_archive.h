#pragma once

#include "core/base/buffer.h"

#include <map>
#include <optional>
#include <string>

struct zip;
struct zip_source;

namespace normalscope {

/// A ZIP archive in memory. Failures throw `Error`.
class ZipArchive {
public:
    struct Entry {
        std::string name;
        std::uint32_t checksum;
    };

    explicit ZipArchive(const Bytes& bytes);

    [[nodiscard]] std::vector<Entry> listEntries() const;
    /// Ignores case and a leading slash in `name`.
    [[nodiscard]] std::optional<Index> findEntry(std::string_view name) const;
    [[nodiscard]] Bytes readEntry(Index entry);
    /// Returns the archive with new `contents`, by entry. Other entries keep their compressed bytes. Closes
    /// this archive.
    [[nodiscard]] Bytes replaceEntries(const std::map<Index, Bytes>& contents) &&;

private:
    std::size_t fileSize_;
    std::unique_ptr<zip_source, void (*)(zip_source*)> source_;
    std::unique_ptr<zip, void (*)(zip*)> archive_;
    std::map<std::string, Index> entriesByName_;
    std::size_t decompressedSize_ = 0;
};

}  // namespace normalscope
