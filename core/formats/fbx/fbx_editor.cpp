#include "core/formats/fbx/fbx_editor.h"

#include "core/formats/common/output.h"
#include "core/formats/fbx/fbx_arrays.h"
#include "core/formats/fbx/fbx_writer.h"

#include <QByteArray>

#include <libdeflate.h>

namespace normalscope {
namespace {

template <class T>
void appendScalar(const FbxDocument& document, std::string& bytes, T value) {
    bytes.append_range(std::bit_cast<std::array<char, sizeof(T)>>(document.convertByteOrder(value)));
}

std::string compressArray(std::string_view bytes) {
    constexpr int kLevel = 1;
    thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)>
        compressor(libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
    std::string compressed;
    compressed.resize_and_overwrite(
        libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), [&](char* data, std::size_t size) {
            return libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), data, size);
        });
    return compressed;
}

FbxEncodedValues encodeBinaryArray(const FbxDocument& document, std::span<const double> values,
                                   const FbxRecord& prototype) {
    FbxEncodedValues encoded;
    const std::optional<FbxArrayHeader> header = readFbxArrayHeader(prototype);
    // Version 6 stores most arrays as lists of single values.
    if (!header && document.version < 7000) {
        const char type = prototype.values.starts_with('I') ? 'I' : 'D';
        for (const double value : values) {
            encoded.bytes += type;
            type == 'I' ? appendScalar(document, encoded.bytes, convertFbxNumber<std::int32_t>(value))
                        : appendScalar(document, encoded.bytes, value);
        }
        encoded.count = values.size();
        return encoded;
    }
    const char type = header ? header->type : 'd';
    const Bytes elements = visitFbxElementType(type, [&]<class Element>(Element) {
        return asBytes(Buffer<Element>(generateArray(values.size(), [&](Index i) {
            return document.convertByteOrder(convertFbxNumber<Element>(values[i]));
        })));
    });
    constexpr std::size_t kMinCompressedSize = 1024;
    const bool isCompressed =
        header && header->count > 0 ? header->isCompressed : elements.size() >= kMinCompressedSize;
    const std::string compressed = isCompressed ? compressArray(asStringView(elements)) : "";
    const std::string_view data = isCompressed ? compressed : asStringView(elements);
    encoded = {{type}, 1};
    for (const std::size_t field : {values.size(), std::size_t{isCompressed}, data.size()})
        appendScalar(document, encoded.bytes, static_cast<std::uint32_t>(field));
    encoded.bytes += data;
    return encoded;
}

std::string formatNumbers(std::span<const double> values, std::string_view wrappingSeparator) {
    constexpr Index kValuesPerLine = 48;
    std::string text;
    writeRecords([&](std::string_view chunk) { text += chunk; }, values.size(),
                 [&](Index i, OutputBuffer& out) {
                     if (i > 0) out << (i % kValuesPerLine == 0 ? wrappingSeparator : ",");
                     if (const auto integer = convertFbxNumber<std::int32_t>(values[i]);
                         integer == values[i]) {
                         out << integer;
                     } else {
                         std::array<char, 32> digits;
                         out << std::string_view(digits.data(),
                                                 std::to_chars(digits.begin(), digits.end(), values[i]).ptr);
                     }
                 });
    return text;
}

}  // namespace

FbxEncodedValues FbxEditor::encodeValues(const std::vector<FbxNewValue>& values) const {
    FbxEncodedValues encoded{{}, values.size()};
    std::string& bytes = encoded.bytes;
    for (const FbxNewValue& value : values) {
        std::visit(
            [&]<class T>(const T& content) {
                constexpr bool kIsString = std::is_same_v<T, std::string>;
                if (!document_.isBinary) {
                    bytes += bytes.empty() ? " " : ", ";
                    if constexpr (kIsString)
                        bytes += std::format(
                            "\"{}\"", std::string(std::from_range,
                                                  content | std::views::split('"') |
                                                      std::views::join_with(std::string_view("&quot;"))));
                    else
                        bytes += std::format("{}", content);
                } else if constexpr (kIsString) {
                    appendScalar(document_, bytes += 'S', static_cast<std::uint32_t>(content.size()));
                    bytes += content;
                } else {
                    appendScalar(document_, bytes += std::is_integral_v<T> ? 'I' : 'D', content);
                }
            },
            value);
    }
    return encoded;
}

FbxEncodedValues FbxEditor::encodeArray(std::span<const double> values, Index depth,
                                        const FbxRecord& prototype) const {
    if (document_.isBinary) return encodeBinaryArray(document_, values, prototype);
    const std::string newline(detectLineEnding(asStringView(document_.bytes)));
    if (prototype ? !prototype.getValue().text.starts_with('*') : document_.version < 7000)
        return {" " + formatNumbers(values, newline + ",")};
    const std::string lineStart = newline + std::string(depth - 1, '\t');
    return {std::format(" *{0} {{{1}\ta: {2}{1}}}", values.size(), lineStart,
                        formatNumbers(values, "," + newline))};
}

void FbxEditor::setValues(const FbxRecord& record, FbxEncodedValues values) {
    const std::scoped_lock lock(mutex_);
    changes_[&record].values = std::move(values);
}

void FbxEditor::appendRecord(const FbxRecord& parent, FbxNewRecord record, std::string_view nextName) {
    const FbxRecord& next = parent[nextName];
    const std::scoped_lock lock(mutex_);
    (next ? changes_[&next].recordsBefore : changes_[&parent].lastChildren).push_back(std::move(record));
}

void FbxEditor::setChild(const FbxRecord& parent, const char* name, FbxEncodedValues values) {
    parent[name] ? setValues(parent[name], std::move(values))
                 : appendRecord(parent, {name, std::move(values)});
}

void FbxEditor::setChildValues(const FbxRecord& parent, const char* name,
                               const std::vector<FbxNewValue>& values) {
    setChild(parent, name, encodeValues(values));
}

void FbxEditor::setChildArray(const FbxRecord& parent, const char* name, std::span<const double> values) {
    setChild(parent, name, encodeArray(values, parent.depth + 1, parent[name]));
}

Bytes FbxEditor::writeFile() const {
    return document_.isBinary ? writeBinaryFbx(document_, changes_) : writeAsciiFbx(document_, changes_);
}

FbxEncodedValues FbxEditor::encodeBlob(std::string_view bytes) const {
    if (!document_.isBinary)
        return encodeValues(
            {QByteArray::fromRawData(bytes.data(), std::ssize(bytes)).toBase64().toStdString()});
    // A blob differs from a string only in its type code.
    FbxEncodedValues encoded = encodeValues({std::string(bytes)});
    encoded.bytes[0] = 'R';
    return encoded;
}

}  // namespace normalscope
