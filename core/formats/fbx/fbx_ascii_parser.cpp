#include "core/base/limits.h"
#include "core/base/task.h"
#include "core/formats/common/scanner.h"
#include "core/formats/fbx/fbx_parser.h"

namespace normalscope {
namespace {

/// Finds the structure from the delimiters alone, without parsing numbers: a colon ends a record's name, and
/// its values extend to the next name or brace.
class AsciiParser {
public:
    explicit AsciiParser(FbxDocument& document)
        : document_(document),
          records_(document.records),
          text_(asStringView(document.bytes)),
          offset_(Scanner(text_).getOffset()) {}

    void parse(Task& task) {
        for (std::size_t delimiter = findDelimiter(); delimiter < text_.size(); delimiter = findDelimiter()) {
            switch (text_[delimiter]) {
                case '"': parseString(delimiter); break;
                case ':': beginRecord(findNameOffset(delimiter), delimiter); break;
                case '{': openBlock(delimiter); break;
                case '}':
                    task.throwIfCancelled();
                    closeBlock(delimiter);
                    break;
                default:
                    appendValues(delimiter);
                    offset_ =
                        std::ranges::find_if(text_.substr(delimiter), Scanner::isLineEnd) - text_.begin();
            }
        }
        appendValues(text_.size());
        if (!openRecords_.empty())
            records_[openRecords_.back()].throwError("the file is truncated before its closing brace");
    }

private:
    [[nodiscard]] std::size_t findDelimiter() const {
        std::size_t offset = offset_;
        for (; offset + sizeof(digits::Bytes16) <= text_.size(); offset += sizeof(digits::Bytes16)) {
            const auto bytes = loadUnaligned<digits::Bytes16>(&text_[offset]);
            const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(
                (bytes == '"') | (bytes == ':') | (bytes == ';') | (bytes == '{') | (bytes == '}'));
            if ((low | high) != 0)
                return offset + (low != 0 ? std::countr_zero(low) / 8 : 8 + std::countr_zero(high) / 8);
        }
        return text_.find_first_of("\":;{}", offset);
    }

    /// Adds the text before `endOffset` to the values of the current record.
    void appendValues(std::size_t endOffset) {
        std::size_t valuesEnd = endOffset;
        while (valuesEnd > offset_ && Scanner::isSpace(text_[valuesEnd - 1])) --valuesEnd;
        if (valuesEnd > offset_) {
            if (!acceptsValues_) document_.throwErrorAt(valuesEnd, "expected a record name and a colon");
            FbxRecord& record = records_.back();
            record.values = {record.values.data(), text_.data() + valuesEnd};
            record.childrenEndOffset = record.endOffset = valuesEnd;
        }
        offset_ = endOffset;
    }

    void parseString(std::size_t quoteOffset) {
        const std::size_t closingOffset = text_.find('"', quoteOffset + 1);
        if (closingOffset == std::string_view::npos)
            document_.throwErrorAt(quoteOffset, "the file is truncated before the closing quote of a string");
        // A name may be quoted.
        if (text_.substr(closingOffset + 1).starts_with(':'))
            return beginRecord(quoteOffset, closingOffset + 1);
        appendValues(quoteOffset);
        if (records_.back().values.empty())
            records_.back().label = text_.substr(quoteOffset + 1, closingOffset - quoteOffset - 1);
        appendValues(closingOffset + 1);
    }

    [[nodiscard]] std::size_t findNameOffset(std::size_t offset) const {
        while (offset > offset_ && !Scanner::isSpace(text_[offset - 1]) && text_[offset - 1] != ',') --offset;
        return offset;
    }

    void beginRecord(std::size_t nameOffset, std::size_t colonOffset) {
        appendValues(nameOffset);
        offset_ = colonOffset + 1;
        records_.push_back({.document = &document_,
                            .name = text_.substr(nameOffset, colonOffset - nameOffset),
                            .values = text_.substr(offset_, 0),
                            .beginOffset = nameOffset,
                            .childrenEndOffset = offset_,
                            .endOffset = offset_,
                            .depth = static_cast<Index>(openRecords_.size() + 1)});
        acceptsValues_ = true;
    }

    void openBlock(std::size_t braceOffset) {
        appendValues(braceOffset);
        if (!std::exchange(acceptsValues_, false))
            document_.throwErrorAt(braceOffset, "an opening brace has no record");
        if (openRecords_.size() == limits::kMaxNestingDepth)
            document_.throwErrorAt(
                braceOffset, std::format("records are nested more than {} deep", limits::kMaxNestingDepth));
        openRecords_.push_back(records_.size() - 1);
        ++offset_;
    }

    void closeBlock(std::size_t braceOffset) {
        appendValues(braceOffset);
        if (openRecords_.empty()) document_.throwErrorAt(braceOffset, "a closing brace has no record");
        FbxRecord& record = records_[openRecords_.back()];
        record.subtreeSize = static_cast<Index>(records_.size() - openRecords_.back());
        record.childrenEndOffset = braceOffset;
        record.endOffset = ++offset_;
        openRecords_.pop_back();
        acceptsValues_ = false;
    }

    FbxDocument& document_;
    std::vector<FbxRecord>& records_;
    std::string_view text_;
    std::size_t offset_;
    std::vector<std::size_t> openRecords_;
    bool acceptsValues_ = false;
};

}  // namespace

void parseAsciiFbx(FbxDocument& document, Task& task) {
    AsciiParser(document).parse(task);
}

}  // namespace normalscope
