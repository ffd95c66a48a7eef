#include "ui/document/text.h"

#include "core/base/text.h"

namespace normalscope {

QString toDisplayString(std::string_view text) {
    return QString::fromStdString(toPrintable(text));
}

namespace {
constexpr char16_t kByteEscapeOffset = 0xDC00;
}  // namespace

QString toQString(const Path& path) {
    if (toValidUtf8(path.native()) == path.native()) return QString::fromStdString(path.native());
    QString text;
    for (const unsigned char byte : path.native())
        text += QChar(byte < 0x80 ? byte : kByteEscapeOffset + byte);
    return text;
}

Path toPath(const QString& text) {
    std::string bytes;
    for (qsizetype i = 0; i < text.size(); ++i) {
        const qsizetype length = text[i].isHighSurrogate() ? 2 : 1;
        bytes += text[i].isLowSurrogate() ? std::string(1, static_cast<char>(text[i].cell()))
                                          : text.mid(i, length).toStdString();
        i += length - 1;
    }
    return bytes;
}

}  // namespace normalscope
