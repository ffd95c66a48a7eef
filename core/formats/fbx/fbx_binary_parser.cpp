#include "core/base/limits.h"
#include "core/base/task.h"
#include "core/formats/fbx/fbx_parser.h"

namespace normalscope {
namespace {

class BinaryParser {
public:
    BinaryParser(FbxDocument& document, Task& task)
        : document_(document), bytes_(asStringView(document.bytes)), task_(task) {}

    /// Parses the records from `offset` to their terminator or to `endOffset`, and returns where they end.
    std::size_t parseRecords(std::size_t offset, std::size_t endOffset, Index depth) {
        if (depth > limits::kMaxNestingDepth)
            document_.throwErrorAt(
                offset, std::format("records are nested more than {} deep", limits::kMaxNestingDepth));
        task_.throwIfCancelled();
        // The top level must have a terminator, or a truncated file could pass as complete.
        while (offset < endOffset || depth == 1) {
            if (endOffset - offset < document_.getRecordHeaderSize()) throwOverrun(offset, endOffset);
            const std::size_t recordEnd = document_.loadRecordField(offset, 0);
            if (recordEnd == 0) break;
            if (recordEnd > endOffset) throwOverrun(offset, endOffset);
            parseRecord(offset, recordEnd, depth);
            offset = recordEnd;
        }
        return offset;
    }

private:
    void parseRecord(std::size_t offset, std::size_t endOffset, Index depth) {
        const std::size_t nameOffset = offset + document_.getRecordHeaderSize();
        const std::size_t valuesOffset = nameOffset + static_cast<std::uint8_t>(bytes_[nameOffset - 1]);
        const std::size_t valuesSize = document_.loadRecordField(offset, 2);
        if (valuesOffset > endOffset || valuesSize > endOffset - valuesOffset)
            document_.throwErrorAt(offset,
                                   std::format("a record's content passes its end offset {}", endOffset));

        const std::size_t index = document_.records.size();
        FbxRecord& record = document_.records.emplace_back(
            FbxRecord{.document = &document_,
                      .name = bytes_.substr(nameOffset, valuesOffset - nameOffset),
                      .values = bytes_.substr(valuesOffset, valuesSize),
                      .beginOffset = offset,
                      .childrenEndOffset = endOffset,
                      .endOffset = endOffset,
                      .depth = depth});
        if (record.values.starts_with('S')) record.label = record.getValue().text;
        if (valuesOffset + valuesSize == endOffset) return;
        const std::size_t childrenEnd = parseRecords(valuesOffset + valuesSize, endOffset, depth + 1);
        document_.records[index].childrenEndOffset = childrenEnd;
        document_.records[index].subtreeSize = static_cast<Index>(document_.records.size() - index);
    }

    [[noreturn]] void throwOverrun(std::size_t offset, std::size_t endOffset) const {
        document_.throwErrorAt(
            offset, endOffset == bytes_.size()
                        ? std::format("the file is truncated: a record passes its end at byte {}", endOffset)
                        : std::format("a record passes the end of its parent at byte {}", endOffset));
    }

    FbxDocument& document_;
    std::string_view bytes_;
    Task& task_;
};

}  // namespace

void parseBinaryFbx(FbxDocument& document, Task& task) {
    constexpr std::size_t kByteOrderOffset = 22;
    constexpr std::size_t kHeaderSize = 27;
    if (document.bytes.size() < kHeaderSize)
        document.throwErrorAt(document.bytes.size(), "the file is truncated within its header");
    document.isBigEndian = document.bytes[kByteOrderOffset] != 0;
    document.version =
        document.convertByteOrder(loadUnaligned<std::uint32_t>(&document.bytes[kByteOrderOffset + 1]));
    const std::size_t endOffset =
        BinaryParser(document, task).parseRecords(kHeaderSize, document.bytes.size(), 1);
    document.records.front().childrenEndOffset = endOffset;
}

}  // namespace normalscope
