#include "core/base/text.h"

#include <QString>
#include <QStringDecoder>

#include <ranges>

namespace normalscope {
namespace {

QString decodeUtf8(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

}  // namespace

Bytes toAsciiCompatible(const Bytes& bytes) {
    const QByteArrayView view(bytes.data(), static_cast<qsizetype>(bytes.size()));
    const auto encoding = QStringConverter::encodingForData(view).value_or(QStringConverter::Utf8);
    if (encoding == QStringConverter::Utf8) return bytes;
    QStringDecoder decoder(encoding);
    return toBytes(QString(decoder(view)).toStdString());
}

std::string toValidUtf8(std::string_view text) {
    return decodeUtf8(text).toStdString();
}

std::string toPrintable(std::string_view text) {
    QString result;
    for (const QChar c : decodeUtf8(text)) {
        const bool isControlCharacter =
            c.category() == QChar::Other_Control || c.category() == QChar::Other_Format;
        result += isControlCharacter ? QString::asprintf("\\u%04x", c.unicode()) : QString(c);
    }
    return result.toStdString();
}

std::string TextQuoter::operator()(std::string_view text) const {
    constexpr std::size_t kMaxLength = 200;
    return '"' + toPrintable(text.substr(0, kMaxLength)) + (text.size() > kMaxLength ? "…\"" : "\"");
}

std::string joinStrings(std::span<const std::string> items, std::string_view separator) {
    return std::ranges::to<std::string>(items | std::views::join_with(separator));
}

std::string toLowerCase(std::string_view text) {
    return decodeUtf8(text).toLower().toStdString();
}

std::string_view detectLineEnding(std::string_view text) {
    const std::size_t offset = text.find_first_of("\r\n");
    if (offset == std::string_view::npos || text[offset] == '\n') return "\n";
    return text.substr(offset, 2) == "\r\n" ? "\r\n" : "\r";
}

}  // namespace normalscope
