#include "core/formats/fbx/fbx_writer.h"

#include "core/formats/common/output.h"

namespace normalscope {
namespace {

class BinaryWriter {
public:
    BinaryWriter(const FbxDocument& document, const FbxEditor::Changes& changes)
        : document_(document), source_(asStringView(document.bytes)), changes_(changes) {}

    Bytes writeFile() {
        const FbxRecord& root = document_.getRoot();
        std::size_t capacity = source_.size() + source_.size() / 2;
        for (const FbxEditor::Change& change : changes_ | std::views::values)
            capacity += change.values ? change.values->bytes.size() : 0;
        out_.reserve(capacity);
        append(source_.substr(0, (*root.begin()).beginOffset));
        for (const FbxRecord& record : root) copyRecord(record);
        writeFooter(source_.substr(root.childrenEndOffset));
        return std::move(out_);
    }

private:
    void append(std::string_view bytes) {
        out_.resize(out_.size() + bytes.size());
        std::ranges::copy(bytes, out_.end() - std::ssize(bytes));
    }

    void setField(std::size_t recordOffset, std::size_t fieldIndex, std::size_t value) {
        const auto store = [&]<class T>(T field) {
            if (field != value)
                throwError(ErrorCode::LimitExceeded,
                           "FBX before version 7.5 cannot store a file of more than 4 GiB");
            field = document_.convertByteOrder(field);
            std::memcpy(&out_[recordOffset + fieldIndex * sizeof(T)], &field, sizeof(T));
        };
        document_.getOffsetSize() == 8 ? store(std::uint64_t{value})
                                       : store(static_cast<std::uint32_t>(value));
    }

    void appendBlankHeader() { out_.insert(out_.end(), document_.getRecordHeaderSize(), '\0'); }

    void writeValues(std::string_view name, const FbxEncodedValues& values) {
        const std::size_t offset = out_.size();
        appendBlankHeader();
        out_.back() = static_cast<char>(name.size());
        setField(offset, 1, values.count);
        setField(offset, 2, values.bytes.size());
        append(name);
        append(values.bytes);
    }

    void writeRecords(std::span<const FbxNewRecord> records) {
        for (const FbxNewRecord& record : records) {
            const std::size_t offset = out_.size();
            writeValues(record.name, record.values);
            writeRecords(record.children);
            if (!record.children.empty()) appendBlankHeader();
            setField(offset, 0, out_.size());
        }
    }

    void copyRecord(const FbxRecord& record) {
        static const FbxEditor::Change noChange;
        const auto entry = changes_.find(&record);
        const FbxEditor::Change& change = entry == changes_.end() ? noChange : entry->second;
        writeRecords(change.recordsBefore);
        const std::size_t offset = out_.size();
        if (change.values) {
            writeValues(record.name, *change.values);
        } else {
            append({&source_[record.beginOffset], record.values.data() + record.values.size()});
            for (const FbxRecord& child : record) copyRecord(child);
            writeRecords(change.lastChildren);
            append(source_.substr(record.childrenEndOffset, record.endOffset - record.childrenEndOffset));
            if (!change.lastChildren.empty() && record.childrenEndOffset == record.endOffset)
                appendBlankHeader();
        }
        setField(offset, 0, out_.size());
    }

    /// After the terminator come a 16-byte id, 5 to 20 zeros that align what follows to 16 bytes, and 140
    /// bytes that hold the version and a signature.
    void writeFooter(std::string_view footer) {
        constexpr std::size_t kAlignment = 16;
        constexpr std::size_t kMinPadding = 5;
        constexpr std::size_t kTailSize = 140;
        constexpr std::string_view kSignature =
            "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";
        const std::size_t headSize = document_.getRecordHeaderSize() + kAlignment;
        const std::size_t signatureOffset = footer.find(kSignature, headSize + kTailSize - kSignature.size());
        if (signatureOffset == std::string_view::npos) return append(footer);
        const std::string_view tail = footer.substr(signatureOffset + kSignature.size() - kTailSize);
        append(footer.substr(0, headSize));
        out_.insert(out_.end(),
                    kMinPadding + (source_.size() - tail.size() - kMinPadding - out_.size()) % kAlignment,
                    '\0');
        append(tail);
        shiftExtensionRecords(source_.size() - tail.size() + kTailSize);
    }

    /// Some version 6 files continue after the footer with more records, which start at `offset` in the
    /// source.
    void shiftExtensionRecords(std::size_t offset) {
        const std::size_t shift = out_.size() - source_.size();
        const std::size_t headerSize = document_.getRecordHeaderSize();
        while (offset + headerSize <= source_.size()) {
            const std::size_t endOffset = document_.loadRecordField(offset, 0);
            const std::size_t valuesSize = document_.loadRecordField(offset, 2);
            if (endOffset > source_.size() || valuesSize > source_.size()) break;
            if (endOffset != 0) setField(offset + shift, 0, endOffset + shift);
            offset += headerSize + static_cast<std::uint8_t>(source_[offset + headerSize - 1]) + valuesSize;
        }
    }

    const FbxDocument& document_;
    std::string_view source_;
    const FbxEditor::Changes& changes_;
    Array<char> out_;
};

/// Returns `records` as whole lines, each after a line ending.
std::string formatRecords(std::span<const FbxNewRecord> records, const std::string& lineStart) {
    std::string text;
    for (const FbxNewRecord& record : records) {
        text += std::format("{}{}:{}", lineStart, record.name, record.values.bytes);
        if (!record.children.empty())
            text += std::format(" {{{}{}}}", formatRecords(record.children, lineStart + '\t'), lineStart);
    }
    return text;
}

}  // namespace

Bytes writeBinaryFbx(const FbxDocument& document, const FbxEditor::Changes& changes) {
    return BinaryWriter(document, changes).writeFile();
}

Bytes writeAsciiFbx(const FbxDocument& document, const FbxEditor::Changes& changes) {
    const std::string_view source = asStringView(document.bytes);
    const std::string newline(detectLineEnding(source));
    std::vector<Splice> splices;
    // New lines go before the line ending that precedes `offset`, so that its indentation stays.
    const auto insertLines = [&](std::size_t offset, std::string lines) {
        std::size_t position = source.find_last_not_of(" \t", offset - 1) + 1;
        if (source.substr(0, position).ends_with(newline))
            position -= newline.size();
        else
            lines += newline;
        splices.push_back({position, position, std::move(lines)});
    };
    for (const auto& [record, change] : changes) {
        const std::string lineStart = newline + std::string(record->depth - 1, '\t');
        if (!change.recordsBefore.empty())
            insertLines(record->beginOffset, formatRecords(change.recordsBefore, lineStart));
        if (change.values) {
            splices.push_back({static_cast<std::size_t>(record->values.data() - source.data()),
                               record->endOffset, change.values->bytes});
        } else if (!change.lastChildren.empty()) {
            const std::string lines = formatRecords(change.lastChildren, lineStart + '\t');
            if (record->childrenEndOffset < record->endOffset)
                insertLines(record->childrenEndOffset, lines);
            else
                splices.push_back(
                    {record->endOffset, record->endOffset, std::format(" {{{}{}}}", lines, lineStart)});
        }
    }
    return applySplices(source, std::move(splices));
}

}  // namespace normalscope
