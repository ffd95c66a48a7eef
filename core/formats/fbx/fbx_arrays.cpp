#include "core/formats/fbx/fbx_arrays.h"

#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/formats/common/scanner.h"

#include <libdeflate.h>

namespace normalscope {
namespace {

template <class Element>
Array<Element> decodeElements(const FbxRecord& record, const FbxArrayHeader& header) {
    const std::string_view data = record.getValue().text.substr(FbxArrayHeader::kSize);
    const std::size_t byteCount = header.count * sizeof(Element);
    if (header.isCompressed ? byteCount > limits::kMaxDeflateRatio * data.size() : byteCount != data.size())
        record.throwError("{} bytes cannot hold an array of {} values", data.size(), header.count);
    Array<Element> elements(header.count);
    if (elements.empty()) return elements;
    if (header.isCompressed) {
        thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
            decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
        if (libdeflate_zlib_decompress(decompressor.get(), data.data(), data.size(), elements.data(),
                                       byteCount, nullptr) != LIBDEFLATE_SUCCESS)
            record.throwError("the compressed data is not an array of {} values", header.count);
    } else {
        std::memcpy(elements.data(), data.data(), byteCount);
    }
    if (record.document->isBigEndian) {
        for (Element& element : elements) element = record.document->convertByteOrder(element);
    }
    return elements;
}

/// Consumes a plain number and the comma after it.
template <class T>
bool acceptListedNumber(std::string_view& text, T& number) {
    const char* end = text.data() + text.size();
    const char* numberEnd = nullptr;
    if (std::is_integral_v<T> && text.size() > 16) {
        const bool isNegative = text[0] == '-';
        const char* firstDigit = text.data() + isNegative;
        if (const int digitCount = std::countr_zero(digits::computeNonDigitMask(firstDigit));
            digitCount > 0 && digitCount <= 8) {
            number = static_cast<T>(digits::parseDigits(firstDigit, digitCount)) * (isNegative ? -1 : 1);
            numberEnd = firstDigit + digitCount;
        }
    }
    if (numberEnd == nullptr) {
        const auto result = std::from_chars(text.data(), end, number);
        numberEnd = result.ec == std::errc() ? result.ptr : end;
    }
    if (numberEnd == end || *numberEnd != ',') return false;
    text = {numberEnd + 1, end};
    return true;
}

/// Parses `values`, a part of the values of `record`, into `numbers`. Returns how many there are.
template <class T>
std::size_t parseNumbers(const FbxRecord& record, std::string_view values, std::span<T> numbers) {
    const bool isText = !record.document->isBinary;
    for (std::size_t count = 0;; ++count) {
        if (isText && count < numbers.size() && acceptListedNumber(values, numbers[count])) continue;
        FbxValueReader reader(record, values);
        const FbxValue value = reader.readValue();
        if (value.type == FbxValue::Type::Missing) return count;
        if (value.type != FbxValue::Type::Number)
            record.throwError("expected a number, found {}", quoteText(value.text));
        if (count == numbers.size()) record.throwError("expected a comma between numbers");
        numbers[count] =
            std::is_integral_v<T> ? static_cast<T>(value.integer) : convertFbxNumber<T>(value.number);
        values = reader.getRemaining();
        if (isText && values.starts_with(',')) values.remove_prefix(1);
    }
}

template <class T>
Array<T> parseNumberList(const FbxRecord& record) {
    const std::string_view values = record.values;
    if (record.document->isBinary || values.size() < kBlockSize || values.contains(';')) {
        Array<T> numbers(values.size() / 2 + 1);
        numbers.resize(parseNumbers<T>(record, values, numbers));
        return numbers;
    }
    // Each chunk but the last ends with a comma, so the commas bound its count.
    const std::vector<std::size_t> chunkOffsets = splitIntoChunks(
        values, [&](std::size_t offset) { return std::min(values.find(',', offset), values.size()) + 1; });
    const auto getChunk = [&](std::size_t i) {
        return values.substr(chunkOffsets[i], chunkOffsets[i + 1] - chunkOffsets[i]);
    };
    std::vector<std::size_t> counts(chunkOffsets.size() - 1);
    forEachJob(counts.size(), [&](std::size_t i) {
        Index count = i + 1 == counts.size() ? 1 : 0;
        for (const char c : getChunk(i)) count += c == ',';
        counts[i] = count;
    });
    std::vector<std::size_t> offsets = counts;
    Array<T> numbers(convertCountsToOffsets(offsets));
    forEachJob(counts.size(), [&](std::size_t i) {
        counts[i] = parseNumbers<T>(record, getChunk(i), {numbers.data() + offsets[i], counts[i]});
    });
    std::size_t size = 0;
    for (const auto [offset, count] : std::views::zip(offsets, counts)) {
        if (offset != size) std::copy_n(numbers.data() + offset, count, numbers.data() + size);
        size += count;
    }
    numbers.resize(size);
    return numbers;
}

}  // namespace

std::optional<FbxArrayHeader> readFbxArrayHeader(const FbxRecord& record) {
    if (!record || !record.document->isBinary) return std::nullopt;
    const FbxValue value = record.getValue();
    if (value.type != FbxValue::Type::Array) return std::nullopt;
    const auto loadField = [&](std::size_t offset) {
        return record.document->convertByteOrder(loadUnaligned<std::uint32_t>(&value.text[offset]));
    };
    return FbxArrayHeader{value.text[0], loadField(1), loadField(5) != 0};
}

template <class T>
Buffer<T> readFbxArray(const FbxRecord& record) {
    if (!record) return {};
    if (const std::optional<FbxArrayHeader> header = readFbxArrayHeader(record)) {
        return visitFbxElementType(header->type, [&]<class Element>(Element) -> Buffer<T> {
            Array<Element> elements = decodeElements<Element>(record, *header);
            if constexpr (std::is_same_v<Element, T>)
                return elements;
            else
                return generateArray(elements.size(),
                                     [&](Index i) { return convertFbxNumber<T>(elements[i]); });
        });
    }
    // Text of version 7 has the form `*count { a: values }`.
    const std::string_view countToken = record.document->isBinary ? "" : record.getValue().text;
    if (!countToken.starts_with('*')) return parseNumberList<T>(record);
    Array<T> numbers = record["a"] ? parseNumberList<T>(record["a"]) : Array<T>();
    if (countToken.substr(1) != std::to_string(numbers.size()))
        record.throwError("the array has {} values, but its count is {}", numbers.size(),
                          quoteText(countToken.substr(1)));
    return numbers;
}

template Buffer<float> readFbxArray(const FbxRecord& record);
template Buffer<double> readFbxArray(const FbxRecord& record);
template Buffer<std::int32_t> readFbxArray(const FbxRecord& record);
template Buffer<std::int64_t> readFbxArray(const FbxRecord& record);

}  // namespace normalscope
