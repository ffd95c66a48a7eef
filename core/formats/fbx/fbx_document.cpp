#include "core/formats/fbx/fbx_document.h"

#include "core/formats/common/scanner.h"
#include "core/formats/fbx/fbx_parser.h"

namespace normalscope {
namespace {

const FbxRecord kMissingRecord;

FbxValue makeNumber(double number) {
    constexpr double kMaxInteger = 9e18;
    return {FbxValue::Type::Number, number,
            std::abs(number) < kMaxInteger ? static_cast<std::int64_t>(number) : 0};
}

FbxValue makeInteger(std::int64_t integer) {
    return {FbxValue::Type::Number, static_cast<double>(integer), integer};
}

/// Words other than numbers, such as the flag in `Shading: T`, are strings.
FbxValue parseToken(std::string_view token) {
    const char* end = token.data() + token.size();
    const char* begin = token.data() + (token.starts_with('+') ? 1 : 0);
    if (std::int64_t integer = 0; std::from_chars(begin, end, integer) == std::from_chars_result{end, {}})
        return makeInteger(integer);
    if (std::uint64_t id = 0; std::from_chars(begin, end, id) == std::from_chars_result{end, {}})
        return {FbxValue::Type::Number, static_cast<double>(id), static_cast<std::int64_t>(id)};
    if (double number = 0; std::from_chars(begin, end, number).ptr == end) return makeNumber(number);
    if (token.contains(".#")) return makeNumber(Scanner(token).readNumber());
    return {.type = FbxValue::Type::String, .text = token};
}

}  // namespace

const FbxRecord& FbxRecord::operator[](std::string_view childName) const {
    for (const FbxRecord& child : *this) {
        if (child.name == childName) return child;
    }
    return kMissingRecord;
}

const FbxRecord& FbxRecord::findByLabel(std::string_view childLabel) const {
    const FbxRecord* match = &kMissingRecord;
    for (const FbxRecord& child : *this) {
        if (child.label == childLabel) match = &child;
    }
    return *match;
}

FbxValue FbxRecord::getValue(std::size_t index) const {
    FbxValueReader reader(*this);
    for (std::size_t i = 0; i < index; ++i) reader.readValue();
    return reader.readValue();
}

void FbxRecord::throwMessage(const std::string& message) const {
    document->throwErrorAt(beginOffset, std::format("record {}: {}", quoteText(name), message));
}

FbxValue FbxValueReader::readValue() {
    if (remaining_.empty()) return {};
    return record_.document->isBinary ? readBinaryValue() : readAsciiValue();
}

std::string_view FbxValueReader::readBytes(std::size_t byteCount) {
    if (byteCount > remaining_.size())
        record_.throwError("a value needs {} bytes, but {} remain", byteCount, remaining_.size());
    return std::exchange(remaining_, remaining_.substr(byteCount)).substr(0, byteCount);
}

template <class T>
T FbxValueReader::readScalar() {
    return record_.document->convertByteOrder(loadUnaligned<T>(readBytes(sizeof(T)).data()));
}

FbxValue FbxValueReader::readBinaryValue() {
    const char* begin = remaining_.data();
    switch (const char type = readScalar<char>()) {
        case 'B':
        case 'C':
        case 'Z': return makeInteger(readScalar<std::uint8_t>());
        case 'Y': return makeInteger(readScalar<std::int16_t>());
        case 'I': return makeInteger(readScalar<std::int32_t>());
        case 'L': return makeInteger(readScalar<std::int64_t>());
        case 'F': return makeNumber(readScalar<float>());
        case 'D': return makeNumber(readScalar<double>());
        case 'S':
        case 'R': return {.type = FbxValue::Type::String, .text = readBytes(readScalar<std::uint32_t>())};
        case 'b':
        case 'c':
        case 'i':
        case 'l':
        case 'f':
        case 'd':
            readBytes(2 * sizeof(std::uint32_t));
            readBytes(readScalar<std::uint32_t>());
            return {.type = FbxValue::Type::Array, .text = {begin, remaining_.data()}};
        default: record_.throwError("unknown value type {}", quoteText({&type, 1}));
    }
}

FbxValue FbxValueReader::readAsciiValue() {
    const auto skipWhile = [&](auto predicate) {
        return readBytes(std::ranges::find_if_not(remaining_, predicate) - remaining_.begin());
    };
    const auto isSeparator = [](char c) { return c == ',' || Scanner::isSpace(c); };
    for (skipWhile(isSeparator); remaining_.starts_with(';'); skipWhile(isSeparator))
        skipWhile(std::not_fn(Scanner::isLineEnd));
    if (remaining_.empty()) return {};
    if (remaining_.front() != '"')
        return parseToken(skipWhile([&](char c) { return !isSeparator(c) && c != ';'; }));
    const std::string_view quoted = readBytes(std::max(remaining_.find('"', 1) + 1, 2UZ));
    return {.type = FbxValue::Type::String, .text = quoted.substr(1, quoted.size() - 2)};
}

FbxDocument::FbxDocument(const Bytes& fileBytes, Task& task)
    : isBinary(asStringView(fileBytes).starts_with("Kaydara FBX Binary")) {
    bytes = isBinary ? fileBytes : toAsciiCompatible(fileBytes);
    records.push_back({.document = this, .childrenEndOffset = bytes.size(), .endOffset = bytes.size()});
    isBinary ? parseBinaryFbx(*this, task) : parseAsciiFbx(*this, task);
    records.front().subtreeSize = static_cast<Index>(records.size());
    if (!isBinary) {
        const std::int64_t declaredVersion = getRoot()["FBXHeaderExtension"]["FBXVersion"].getValue().integer;
        const bool hasVersion6Links = static_cast<bool>(getRoot()["Connections"]["Connect"]);
        version = declaredVersion > 0 ? declaredVersion : hasVersion6Links ? 6100 : 7400;
    }
    constexpr std::int64_t kOldestVersion = 6000;
    if (version < kOldestVersion)
        throwError(ErrorCode::Unsupported,
                   "FBX version {:.1f} is not supported; save the model as version 6.1 or later",
                   static_cast<double>(version) / 1000);
}

void FbxDocument::throwErrorAt(std::size_t offset, const std::string& message) const {
    if (isBinary) throwError("byte {}: {}", offset, message);
    Scanner(asStringView(bytes), offset, bytes.size()).throwError("{}", message);
}

}  // namespace normalscope
