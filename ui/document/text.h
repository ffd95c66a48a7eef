#pragma once

#include "core/base/files.h"

#include <QString>

namespace normalscope {

/// Converts text from a model file or an error message to a single line without control characters.
[[nodiscard]] QString toDisplayString(std::string_view text);

/// Bytes that are not valid UTF-8 become lone surrogates, which `toPath` restores.
[[nodiscard]] QString toQString(const Path& path);
[[nodiscard]] Path toPath(const QString& text);

/// Escapes `plainText` as HTML for tooltips, which otherwise auto-detect and interpret markup.
[[nodiscard]] inline QString toRichText(const QString& plainText) {
    return "<p>" + plainText.toHtmlEscaped() + "</p>";
}

}  // namespace normalscope
