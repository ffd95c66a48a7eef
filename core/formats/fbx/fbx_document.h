#pragma once

#include "core/base/buffer.h"
#include "core/base/text.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <optional>
#include <ranges>

namespace normalscope {

class FbxDocument;
class Task;

/// One value of a record. A number is available both as an integer and as a floating-point value.
struct FbxValue {
    enum class Type : std::uint8_t { Missing, Number, String, Array };

    Type type = Type::Missing;
    double number = 0;
    std::int64_t integer = 0;
    std::string_view text{};  ///< A string's content, or the header and the data of a binary array
};

/// A node of the record tree. Its descendants follow it in memory, and iteration visits its children.
struct FbxRecord {
    const FbxDocument* document = nullptr;  ///< Null in the record that represents a missing child
    std::string_view name{};
    std::string_view values{};  ///< Still encoded
    std::string_view label{};   ///< The first value, if it is a string
    std::size_t beginOffset = 0;
    std::size_t childrenEndOffset = 0;  ///< Of the terminator of the children, or else `endOffset`
    std::size_t endOffset = 0;
    Index subtreeSize = 1;
    Index depth = 0;  ///< 1 at the top level

    struct Iterator {
        const FbxRecord* record;

        const FbxRecord& operator*() const { return *record; }
        void operator++() { record += record->subtreeSize; }
        bool operator==(const Iterator&) const = default;
    };
    [[nodiscard]] Iterator begin() const { return {this + 1}; }
    [[nodiscard]] Iterator end() const { return {this + subtreeSize}; }

    explicit operator bool() const { return document != nullptr; }
    /// Returns the first child named `childName`, or an empty record that converts to false.
    const FbxRecord& operator[](std::string_view childName) const;
    /// Returns the last child whose first value is `childLabel`, or an empty record.
    [[nodiscard]] const FbxRecord& findByLabel(std::string_view childLabel) const;
    [[nodiscard]] FbxValue getValue(std::size_t index = 0) const;

    /// Throws `Error` prefixed with the record's byte offset or line number.
    template <class... Arguments>
    [[noreturn]] void throwError(std::format_string<Arguments...> format, Arguments&&... arguments) const {
        throwMessage(std::format(format, std::forward<Arguments>(arguments)...));
    }

private:
    [[noreturn]] void throwMessage(const std::string& message) const;
};

/// Decodes the values of a record in order.
class FbxValueReader {
public:
    explicit FbxValueReader(const FbxRecord& record) : FbxValueReader(record, record.values) {}
    FbxValueReader(const FbxRecord& record, std::string_view values) : record_(record), remaining_(values) {}

    /// Returns a missing value after the last one.
    FbxValue readValue();
    [[nodiscard]] std::string_view getRemaining() const { return remaining_; }

private:
    FbxValue readBinaryValue();
    FbxValue readAsciiValue();
    std::string_view readBytes(std::size_t byteCount);
    template <class T>
    T readScalar();

    const FbxRecord& record_;
    std::string_view remaining_;
};

/// The record tree of a binary or ASCII file. Values are decoded on demand.
class FbxDocument {
public:
    FbxDocument(const Bytes& fileBytes, Task& task);
    FbxDocument(const FbxDocument&) = delete;
    FbxDocument& operator=(const FbxDocument&) = delete;

    [[nodiscard]] const FbxRecord& getRoot() const { return records.front(); }
    [[nodiscard]] std::size_t getOffsetSize() const { return version >= 7500 ? 8 : 4; }
    /// The size of the offsets, counts and name length that start a binary record, and of a terminator.
    [[nodiscard]] std::size_t getRecordHeaderSize() const { return 3 * getOffsetSize() + 1; }

    /// Converts between the byte order of the file and that of the machine.
    template <class T>
    [[nodiscard]] T convertByteOrder(T value) const {
        if (!isBigEndian) return value;
        auto valueBytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
        std::ranges::reverse(valueBytes);
        return std::bit_cast<T>(valueBytes);
    }

    /// Returns the end offset (0), the value count (1) or the size of the values (2) of a binary record.
    [[nodiscard]] std::size_t loadRecordField(std::size_t recordOffset, std::size_t fieldIndex) const {
        const char* field = &bytes[recordOffset + fieldIndex * getOffsetSize()];
        return getOffsetSize() == 8 ? convertByteOrder(loadUnaligned<std::uint64_t>(field))
                                    : convertByteOrder(loadUnaligned<std::uint32_t>(field));
    }

    [[noreturn]] void throwErrorAt(std::size_t offset, const std::string& message) const;

    Bytes bytes;
    bool isBinary = false;
    bool isBigEndian = false;
    std::int64_t version = 0;        ///< Such as 7400
    std::vector<FbxRecord> records;  ///< In file order, after a root that spans the file
};

}  // namespace normalscope
