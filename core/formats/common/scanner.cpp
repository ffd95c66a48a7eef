#include "core/formats/common/scanner.h"

namespace normalscope {

void Scanner::skipContinuations() {
    while (peek() == '\\') {
        const char* backslash = cursor_++;
        while (isBlank(peek())) ++cursor_;
        if (!isLineEnd(peek())) {
            cursor_ = backslash;
            return;
        }
        skipToNextLine();
        while (isBlank(peek())) ++cursor_;
    }
}

std::string_view Scanner::readRestOfLine() {
    skipBlanks();
    const char* tokenBegin = cursor_;
    skipToLineEnd();
    const char* tokenEnd = cursor_;
    while (tokenEnd != tokenBegin && isSpace(tokenEnd[-1])) --tokenEnd;
    return {tokenBegin, tokenEnd};
}

double Scanner::readNumberSlowPath() {
    double value = 0;
    const char* tokenBegin = peek() == '+' ? cursor_ + 1 : cursor_;
    const auto [tokenEnd, errorCode] = std::from_chars(tokenBegin, end_, value);
    const std::string_view remainingText(tokenEnd, end_);
    const bool isMicrosoftNonFinite = std::string_view(tokenBegin, tokenEnd).ends_with("1.") &&
                                      (remainingText.starts_with("#I") || remainingText.starts_with("#Q"));
    if (isMicrosoftNonFinite) {
        readToken();
        return std::numeric_limits<double>::quiet_NaN();
    }
    // Numbers are separated by spaces, so one comma inside a token is a decimal comma.
    if (errorCode == std::errc() && remainingText.starts_with(',')) {
        Scanner lookahead = *this;
        std::string token(lookahead.readToken());
        token[token.find(',')] = '.';
        if (!token.ends_with('.') &&
            std::from_chars(&token[token[0] == '+' ? 1 : 0], std::to_address(token.end()), value).ptr ==
                std::to_address(token.end())) {
            *this = lookahead;
            return value;
        }
    }
    const bool isDelimited = remainingText.empty() || isSpace(remainingText[0]) || remainingText[0] == '#' ||
                             remainingText[0] == '\\';
    if (errorCode == std::errc::invalid_argument || !isDelimited) {
        throwExpectedError(remainingText.starts_with(',') ? "numbers separated by spaces, not commas,"
                                                          : "a number");
    }
    cursor_ = tokenEnd;
    if (errorCode != std::errc::result_out_of_range) return value;
    const bool isUnderflow = std::string_view(tokenBegin + 1, tokenEnd).contains('-');
    return isUnderflow ? 0 : std::numeric_limits<double>::infinity();
}

std::size_t Scanner::computeLineNumber() const {
    std::size_t line = 1;
    for (const char* c = textBegin_; c != cursor_; ++c) {
        if (*c == '\r' || (*c == '\n' && (c == textBegin_ || c[-1] != '\r'))) ++line;
    }
    return line;
}

void Scanner::throwExpectedError(std::string_view expected) {
    const std::string_view token = readToken();
    if (!token.empty()) throwError("expected {} but found {}", expected, quoteText(token));
    throwError("expected {} but reached {}", expected,
               isAtEnd() ? "the end of the file; it may be truncated" : "the end of the line");
}

}  // namespace normalscope
