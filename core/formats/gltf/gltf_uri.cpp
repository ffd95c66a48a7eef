#include "core/formats/gltf/gltf_uri.h"

#include <QByteArray>

namespace normalscope {
namespace {

QByteArray toByteArrayView(std::string_view text) {
    return QByteArray::fromRawData(text.data(), static_cast<qsizetype>(text.size()));
}

}  // namespace

std::optional<Bytes> decodeDataUri(std::string_view uri) {
    const std::size_t commaOffset = uri.find(',');
    if (!uri.starts_with("data:") || commaOffset == std::string_view::npos) return std::nullopt;
    const QByteArray payload = QByteArray::fromPercentEncoding(toByteArrayView(uri.substr(commaOffset + 1)));
    const QByteArray data =
        uri.substr(0, commaOffset).ends_with(";base64") ? QByteArray::fromBase64(payload) : payload;
    return toBytes({data.data(), static_cast<std::size_t>(data.size())});
}

std::string encodeDataUri(std::string_view mimeType, const Bytes& bytes) {
    return std::format("data:{};base64,{}", mimeType,
                       toByteArrayView(asStringView(bytes)).toBase64().toStdString());
}

bool isHiddenFile(const Path& path, const Path& directory) {
    return std::ranges::any_of(std::filesystem::relative(path, directory), [](const Path& name) {
        return name != ".." && name.string().starts_with('.');
    });
}

}  // namespace normalscope
