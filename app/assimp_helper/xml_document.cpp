#include "app/assimp_helper/xml_document.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/formats/3mf/zip_archive.h"

namespace normalscope {

pugi::xml_document loadXml(const HelperRequest& request, std::string_view partSuffix,
                           std::size_t maxPartSize) {
    pugi::xml_document document;
    Bytes bytes = request.content.empty() ? readFile(request.path) : request.content;
    if (asStringView(bytes).starts_with("PK")) {
        ZipArchive archive(bytes);
        const std::vector<ZipArchive::Entry> entries = archive.listEntries();
        const auto entry = std::ranges::find_if(entries, [&](const ZipArchive::Entry& candidate) {
            return toLowerCase(candidate.name).ends_with(partSuffix);
        });
        bytes = entry == entries.end() || maxPartSize == 0
                    ? Bytes()
                    : archive.readEntry(static_cast<Index>(entry - entries.begin()));
        bytes = bytes.getSlice(0, std::min(bytes.size(), maxPartSize));
    }
    document.load_buffer(bytes.data(), bytes.size(), pugi::parse_default,
                         request.content.empty() ? pugi::encoding_auto : pugi::encoding_utf8);
    return document;
}

}  // namespace normalscope
