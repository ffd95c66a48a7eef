#pragma once

#include "core/formats/ply/ply_layout.h"

namespace normalscope {

/// Copies a byte range of the source file to `out`, replacing, inserting or dropping individual values.
class RecordCopier {
public:
    RecordCopier(const PlyLayout& layout, std::size_t offset, OutputBuffer& output)
        : cursor(layout.makeCursor(offset)), out(output), layout_(layout), copiedOffset_(offset) {}

    void copyUpTo(std::size_t offset) {
        out.appendRange(asStringView(layout_.bytes), copiedOffset_, offset);
        copiedOffset_ = offset;
    }
    /// Omits from the output the bytes that `skipInput` consumes.
    template <class SkipFunction>
    void omitInput(SkipFunction skipInput) {
        copyUpTo(cursor.seekToValue());
        skipInput();
        copiedOffset_ = cursor.getOffset();
    }
    template <class Value>
    void replaceValue(PlyType sourceType, PlyType outputType, Value value) {
        omitInput([&] { cursor.skipValues(sourceType); });
        writePlyValue(out, layout_.encoding, outputType, value);
    }
    template <class Value>
    void insertValue(PlyType type, Value value) {
        copyUpTo(cursor.getOffset());
        if (cursor.isAscii()) out << ' ';
        writePlyValue(out, layout_.encoding, type, value);
    }

    /// Returns the bytes of the next value of `source`, and advances it.
    [[nodiscard]] std::string_view readValueBytes(PlyCursor& source, PlyType type) const {
        const std::size_t begin = source.seekToValue();
        source.skipValues(type);
        return asStringView(layout_.bytes).substr(begin, source.getOffset() - begin);
    }

    /// Replaces the next value with `bytes`, which `readValueBytes` returned, or with its exact negative.
    void replaceValueBytes(PlyType type, std::string_view bytes, bool isNegated) {
        omitInput([&] { cursor.skipValues(type); });
        const double value = isNegated ? PlyCursor(bytes, 0, layout_.encoding).readValue(type) : 0;
        if (value == 0) {
            out << bytes;
        } else if (cursor.isAscii()) {
            out << (value > 0 ? "-" : "") << bytes.substr(bytes[0] == '-' || bytes[0] == '+' ? 1 : 0);
        } else {
            dispatchPlyType(type, [&]<class T>(T) {
                out.appendRaw(convertByteOrder(
                    layout_.encoding, static_cast<T>(std::clamp<double>(
                                          -value, static_cast<double>(std::numeric_limits<T>::lowest()),
                                          getPlyTypeMax(type)))));
            });
        }
    }

    PlyCursor cursor;
    OutputBuffer& out;

private:
    const PlyLayout& layout_;
    std::size_t copiedOffset_;
};

}  // namespace normalscope
