#include "core/formats/common/output.h"

#include <dragonbox/dragonbox.h>

#include <format>

namespace normalscope {

OutputBuffer& OutputBuffer::operator<<(float value) {
    // Most output values are normal components, which Dragonbox converts in a third of the time.
    if (std::abs(value) > 1e-4F && std::abs(value) < 1) {
        const auto decimal = jkj::dragonbox::to_decimal(value);
        const int fractionDigitCount = -decimal.exponent;
        // Branchless sign: always append '-', then remove it if the value is positive.
        appendRaw('-').size_ -= decimal.is_negative ? 0 : 1;
        *this << "0.";
        if (fractionDigitCount > 8)
            appendLastDigits(toDecimalDigits(decimal.significand / kEightDigitLimit), fractionDigitCount - 8);
        return appendLastDigits(toDecimalDigits(decimal.significand % kEightDigitLimit),
                                std::min(fractionDigitCount, 8));
    }
    // Without an explicit format, `to_chars` writes 100000 as 1e+05.
    const bool useFixedNotation = value == 0 || (std::abs(value) >= 1e-4F && std::abs(value) < 1e16F);
    const auto notation = useFixedNotation ? std::chars_format::fixed : std::chars_format::scientific;
    char* start = ensureSpace(kMaxNumberLength);
    size_ += static_cast<std::size_t>(
        std::to_chars(start, start + kMaxNumberLength, value + 0.0F, notation).ptr - start);
    return *this;
}

void OutputBuffer::grow(std::size_t byteCount) {
    bytes_.resize(2 * (size_ + byteCount));
}

void writeChunks(const ByteSink& sink, std::size_t chunkCount,
                 const std::function<void(std::size_t, OutputBuffer&)>& writeChunk) {
    runOrderedPipeline<OutputBuffer>(
        chunkCount,
        [&](std::size_t i, OutputBuffer& out) {
            out.clear();
            writeChunk(i, out);
        },
        [&](std::size_t, const OutputBuffer& out) { sink(out.getText()); });
}

Splice makeSplice(std::string_view source, std::string_view substring, std::string text) {
    const auto begin = static_cast<std::size_t>(substring.data() - source.data());
    return {begin, begin + substring.size(), std::move(text)};
}

Bytes applySplices(std::string_view source, std::vector<Splice> splices) {
    std::ranges::stable_sort(splices, {}, &Splice::begin);
    std::size_t resultSize = source.size();
    for (const Splice& splice : splices) resultSize += splice.text.size() - (splice.end - splice.begin);
    Array<char> result(resultSize);
    char* out = result.data();
    std::size_t sourceOffset = 0;
    for (const Splice& splice : splices) {
        out += source.copy(out, splice.begin - sourceOffset, sourceOffset);
        out += splice.text.copy(out, splice.text.size());
        sourceOffset = splice.end;
    }
    source.copy(out, source.size() - sourceOffset, sourceOffset);
    return result;
}

void writePosition(OutputBuffer& out, const Mesh& mesh, Index vertex) {
    if (mesh.origin == dvec3(0)) {
        out << mesh.positions[vertex];
        return;
    }
    const dvec3 position = mesh.origin + dvec3(mesh.positions[vertex]);
    out << std::format("{:.15g} {:.15g} {:.15g}", position.x, position.y, position.z);
}

}  // namespace normalscope
