#include "tests/support/binary_fbx.h"

#include "core/base/task.h"
#include "core/formats/fbx/fbx_arrays.h"

#include <QByteArray>

namespace normalscope::testing {
namespace {

struct BinaryFbxEncoder {
    template <class T>
    [[nodiscard]] std::string encodeScalar(T value) const {
        std::string encoded(reinterpret_cast<const char*>(&value), sizeof value);
        if (isBigEndian) std::ranges::reverse(encoded);
        return encoded;
    }

    [[nodiscard]] std::string encodeHeader(std::size_t endOffset, std::size_t valueCount,
                                           std::size_t valuesSize, std::string_view name) const {
        std::string header;
        for (const std::size_t field : {endOffset, valueCount, valuesSize})
            header += version >= 7500 ? encodeScalar(field) : encodeScalar(static_cast<std::uint32_t>(field));
        return header + static_cast<char>(name.size()) + std::string(name);
    }

    [[nodiscard]] std::string encodeArray(const FbxRecord& record) const {
        const bool isInteger =
            record.name.contains("Index") || record.name == "Edges" || record.name == "Smoothing";
        const auto numbers = readFbxArray<double>(record);
        std::string data;
        for (const double number : numbers)
            data += isInteger ? encodeScalar(static_cast<std::int32_t>(number)) : encodeScalar(number);
        // Qt puts the size before the zlib stream.
        data = qCompress(QByteArray::fromStdString(data)).mid(4).toStdString();
        std::string encoded = isInteger ? "i" : "d";
        for (const std::size_t field : {numbers.size(), 1UZ, data.size()})
            encoded += encodeScalar(static_cast<std::uint32_t>(field));
        return encoded + data;
    }

    [[nodiscard]] std::string encodeValue(const FbxValue& value, std::string_view recordText) const {
        if (value.type == FbxValue::Type::Number)
            return recordText.contains('.') ? "D" + encodeScalar(value.number)
                                            : "I" + encodeScalar(static_cast<std::int32_t>(value.integer));
        std::string text(value.text);
        if (const std::size_t separator = text.find("::"); separator != std::string::npos)
            text = text.substr(separator + 2) + '\0' + '\1' + text.substr(0, separator);
        return "S" + encodeScalar(static_cast<std::uint32_t>(text.size())) + text;
    }

    void appendRecord(const FbxRecord& record) {
        std::vector<std::string> values;
        FbxValueReader reader(record);
        for (FbxValue value = reader.readValue(); value.type != FbxValue::Type::Missing;
             value = reader.readValue())
            values.push_back(record["a"] ? encodeArray(record) : encodeValue(value, record.values));
        const std::string valueBytes = joinStrings(values, "");
        const std::size_t offset = bytes.size();
        bytes += encodeHeader(0, 0, 0, record.name) + valueBytes;
        if (record.subtreeSize > 1 && !record["a"]) appendChildren(record);
        const std::string header = encodeHeader(bytes.size(), values.size(), valueBytes.size(), record.name);
        bytes.replace(offset, header.size(), header);
    }

    void appendChildren(const FbxRecord& record) {
        for (const FbxRecord& child : record) appendRecord(child);
        bytes += encodeHeader(0, 0, 0, "");
    }

    unsigned version;
    bool isBigEndian;
    std::string bytes{};
};

}  // namespace

std::string encodeBinaryFbx(std::string_view text, unsigned version, bool isBigEndian) {
    Task task;
    BinaryFbxEncoder encoder{version, isBigEndian};
    std::string& bytes = encoder.bytes;
    bytes = std::string("Kaydara FBX Binary  \0\x1A", 22) + static_cast<char>(isBigEndian) +
            encoder.encodeScalar(version);
    encoder.appendChildren(FbxDocument(toBytes(text), task).getRoot());
    bytes += std::string(16, 'i') + std::string(4, '\0');
    bytes.append(16 - bytes.size() % 16, '\0');
    return bytes + encoder.encodeScalar(version) + std::string(120, '\0') +
           "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";
}

}  // namespace normalscope::testing
