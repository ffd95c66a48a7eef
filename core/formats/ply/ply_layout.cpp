#include "core/formats/ply/ply_layout.h"

#include "core/base/limits.h"

namespace normalscope {
namespace {

PlyType parsePlyType(std::string_view name, const Scanner& scanner) {
    static constexpr std::array<std::array<std::string_view, 2>, 10> kTypeNames{{{"char", "int8"},
                                                                                 {"uchar", "uint8"},
                                                                                 {"short", "int16"},
                                                                                 {"ushort", "uint16"},
                                                                                 {"int", "int32"},
                                                                                 {"uint", "uint32"},
                                                                                 {"long", "int64"},
                                                                                 {"ulong", "uint64"},
                                                                                 {"float", "float32"},
                                                                                 {"double", "float64"}}};
    for (std::size_t i = 0; i < kTypeNames.size(); ++i) {
        if (name == kTypeNames[i][0] || name == kTypeNames[i][1]) return static_cast<PlyType>(i);
    }
    scanner.throwError("invalid PLY property type {}", quoteText(name));
}

PlyProperty readProperty(Scanner& scanner) {
    PlyProperty property{};
    property.typeText = scanner.readToken();
    if (property.typeText == "list") {
        property.lengthTypeText = scanner.readToken();
        property.lengthType = parsePlyType(property.lengthTypeText, scanner);
        property.typeText = scanner.readToken();
    }
    property.type = parsePlyType(property.typeText, scanner);
    property.name = toLowerCase(scanner.readToken());
    Scanner lookahead = scanner;
    lookahead.skipToNextLine();
    property.lineEndOffset = lookahead.getOffset();
    return property;
}

PlyElement readElement(Scanner& scanner) {
    const std::string name = toLowerCase(scanner.readToken());
    const std::string_view recordCountText = Scanner(scanner).readToken();
    const std::int64_t recordCount = scanner.readInteger();
    if (recordCount < 0)
        scanner.throwError("element {}: record count {} is negative", quoteText(name), recordCount);
    return {name, static_cast<std::size_t>(recordCount), recordCountText};
}

/// Returns the byte offset of the first record.
std::size_t readHeader(PlyLayout& layout) {
    const std::string_view text = asStringView(layout.bytes);
    Scanner scanner(text);
    scanner.skipWhitespace();
    if (toLowerCase(scanner.readToken()) != "ply") {
        scanner.throwError("this is not a PLY file: it does not start with \"ply\"");
    }
    const bool usesCarriageReturnEndings = detectLineEnding(text) == "\r";
    for (scanner.skipToNextLine(); !scanner.isAtEnd(); scanner.skipToNextLine()) {
        const std::string_view keyword = scanner.readToken();
        if (keyword == "format") {
            static constexpr std::array<std::string_view, 3> kEncodingNames{"ascii", "binary_little_endian",
                                                                            "binary_big_endian"};
            const auto* name = std::ranges::find(kEncodingNames, scanner.readToken());
            if (name == kEncodingNames.end()) {
                scanner.throwError(
                    "invalid format: expected ascii, binary_little_endian or binary_big_endian");
            }
            layout.encoding = static_cast<PlyEncoding>(name - kEncodingNames.begin());
        } else if (keyword == "element") {
            layout.elements.push_back(readElement(scanner));
        } else if (keyword == "property") {
            if (layout.elements.empty()) scanner.throwError("property declared before any element");
            layout.elements.back().properties.push_back(readProperty(scanner));
        } else if (keyword == "end_header") {
            // The first byte of binary data may equal a line feed, so only one line ending is consumed.
            while (!scanner.isAtEnd() && (scanner.accept(' ') || scanner.accept('\t'))) {
            }
            if (!scanner.accept('\r') || !usesCarriageReturnEndings) scanner.accept('\n');
            return scanner.getOffset();
        } else if (const std::string lowercaseKeyword = toLowerCase(keyword);
                   lowercaseKeyword.contains("element") || lowercaseKeyword.contains("property")) {
            // Treating this line as a comment would drop or misalign the data that it declares.
            scanner.throwError(
                "{} is not a PLY keyword; check for uppercase letters or an invisible character such as a "
                "no-break space",
                quoteText(keyword));
        } else if (!keyword.empty()) {
            layout.comments.push_back(scanner.readRestOfLine());
        }
    }
    scanner.throwError("the header has no \"end_header\"; the file may be truncated");
}

bool containsPackedTriangles(const PlyElement& element, PlyEncoding encoding, std::string_view data) {
    constexpr std::size_t kStride = PlyElement::kPackedTriangleBytes;
    if (encoding != PlyEncoding::LittleEndian || element.properties.size() != 1 ||
        element.indexListProperty != 0)
        return false;
    const PlyProperty& listProperty = element.properties[0];
    return listProperty.lengthType == PlyType::Uint8 &&
           (listProperty.type == PlyType::Int32 || listProperty.type == PlyType::Uint32) &&
           element.recordCount * kStride <= data.size() &&
           countIndicesIf(element.recordCount, [&](Index face) { return data[face * kStride] != 3; }) == 0;
}

/// Returns the record size in bytes, or 0 if it is variable.
std::size_t computeRecordStride(const PlyElement& element, PlyEncoding encoding) {
    if (element.hasPackedTriangles) return PlyElement::kPackedTriangleBytes;
    std::size_t stride = 0;
    for (const PlyProperty& property : element.properties) {
        if (property.lengthType || encoding == PlyEncoding::Ascii) return 0;
        stride += getPlyTypeSize(property.type);
    }
    return stride;
}

/// Finds the block offsets in one sequential pass, so that the blocks can be decoded in parallel.
void scanBlockOffsets(PlyElement& element, PlyCursor& cursor, std::size_t stride, Task& task) {
    std::size_t faceCount = 0;
    std::size_t cornerCount = 0;
    const auto appendBlock = [&] {
        task.throwIfCancelled();
        limits::checkLimit(cornerCount, limits::kMaxElementCount, "corner");
        element.blocks.push_back(
            {cursor.getOffset(), static_cast<Index>(faceCount), static_cast<Index>(cornerCount)});
    };
    const PlyProperty* indexProperty =
        element.indexListProperty == kInvalidIndex ? nullptr : &element.properties[element.indexListProperty];
    for (std::size_t blockIndex = 0; blockIndex < getBlockCount(element.recordCount); ++blockIndex) {
        appendBlock();
        if (stride > 0) cursor.skipValues(PlyType::Uint8, stride * element.getBlockRecordCount(blockIndex));
        if (element.hasPackedTriangles)
            cornerCount = 3 * (faceCount += element.getBlockRecordCount(blockIndex));
        for (std::size_t remainingCount = stride > 0 ? 0 : element.getBlockRecordCount(blockIndex);
             remainingCount > 0; --remainingCount) {
            for (const PlyProperty& property : element.properties) {
                const Index length = property.lengthType ? cursor.readListLength(*property.lengthType) : 1;
                // A predicted branch allows speculative execution; a data-dependent offset would stall the
                // pipeline.
                if (length == 3) {
                    cursor.skipValues(property.type, 3);
                } else {
                    cursor.skipValues(property.type, length);
                }
                if (&property != indexProperty || length < 3) continue;
                ++faceCount;
                cornerCount += length;
            }
            cursor.endRecord();
        }
    }
    appendBlock();
}

Index findProperty(const PlyElement& element, std::initializer_list<std::string_view> names, bool isList) {
    for (Index p = 0; p < element.properties.size(); ++p) {
        const PlyProperty& property = element.properties[p];
        if (property.lengthType.has_value() == isList && std::ranges::contains(names, property.name)) {
            return p;
        }
    }
    return kInvalidIndex;
}

}  // namespace

Index PlyElement::findScalarProperty(std::initializer_list<std::string_view> names) const {
    return findProperty(*this, names, false);
}

Index PlyElement::findListProperty(std::initializer_list<std::string_view> names) const {
    return findProperty(*this, names, true);
}

PlyLayout::PlyLayout(Bytes fileBytes, Task& task) : bytes(std::move(fileBytes)) {
    PlyCursor cursor = [&] {
        const std::size_t dataOffset = readHeader(*this);
        return makeCursor(dataOffset);
    }();
    for (PlyElement& element : elements) {
        if (element.properties.empty()) element.recordCount = 0;
        if (element.recordCount > bytes.size() - cursor.getOffset()) {
            throwError(
                "byte {}: the header declares {} of element {}, which exceeds the file size; the "
                "file may be "
                "truncated",
                cursor.getOffset(), formatCount(element.recordCount, "record"), quoteText(element.name));
        }
        limits::checkLimit(element.recordCount, limits::kMaxElementCount, "record");
        element.indexListProperty = element.findListProperty({"vertex_indices", "vertex_index"});
        element.hasPackedTriangles =
            containsPackedTriangles(element, encoding, asStringView(bytes).substr(cursor.getOffset()));
        scanBlockOffsets(element, cursor, computeRecordStride(element, encoding), task);
    }
}

const PlyElement* PlyLayout::findElement(std::string_view name) const {
    const auto match = std::ranges::find_if(
        elements, [&](const PlyElement& e) { return e.name == name && e.recordCount > 0; });
    return match == elements.end() ? nullptr : &*match;
}

const PlyElement* PlyLayout::findFaceElement() const {
    const PlyElement* polygonElement = findElement("face");
    const PlyElement* stripElement = findElement("tristrips");
    if (polygonElement != nullptr && stripElement != nullptr) {
        throwError(ErrorCode::Unsupported, "files with both face and tristrips elements are not supported");
    }
    const PlyElement* faceElement = polygonElement != nullptr ? polygonElement : stripElement;
    if (faceElement != nullptr && faceElement->indexListProperty == kInvalidIndex) {
        throwError("element {} has no list property named vertex_indices or vertex_index",
                   quoteText(faceElement->name));
    }
    return faceElement;
}

std::array<Index, 3> findNormalProperties(const PlyElement& element) {
    // "*" represents the name of an axis, and "#" its index.
    for (std::string name : {"n*", "normal_*", "normal*", "normal.*", "normals_*", "n_*", "vn*", "*_normal",
                             "*normal", "norm_*", "normal[#]", "normal_#", "normals_#"}) {
        const std::size_t axisOffset = name.find_first_of("*#");
        const std::string_view axes = name[axisOffset] == '*' ? "xyz" : "012";
        std::array<Index, 3> indices{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            name[axisOffset] = axes[axis];
            indices[axis] = element.findScalarProperty({name});
        }
        if (!std::ranges::contains(indices, kInvalidIndex)) return indices;
    }
    return {kInvalidIndex, kInvalidIndex, kInvalidIndex};
}

std::string describeProperty(const PlyElement& element, const PlyProperty& property) {
    return std::format("{} property {}", toPrintable(element.name), quoteText(property.name));
}

void readTriangleStrips(PlyCursor& cursor, const PlyProperty& listProperty, std::size_t vertexCount,
                        Array<Index>& cornerVertices) {
    std::array<Index, 3> triangle{};
    std::size_t stripLength = 0;
    for (Index remainingCount = cursor.readListLength(listProperty.lengthType.value_or(listProperty.type));
         remainingCount > 0; --remainingCount) {
        const double value = cursor.readValue(listProperty.type);
        if (value == -1 ||
            (value >= static_cast<double>(vertexCount) && value == getPlyTypeMax(listProperty.type))) {
            stripLength = 0;
            continue;
        }
        if (!(value >= 0 && value < static_cast<double>(vertexCount))) {
            cursor.throwOutOfRange("vertex index", value);
        }
        triangle = {triangle[1], triangle[2], static_cast<Index>(value)};
        // Degenerate triangles only join two strips.
        if (++stripLength < 3 || triangle[0] == triangle[1] || triangle[1] == triangle[2] ||
            triangle[0] == triangle[2])
            continue;
        const std::size_t parity = (stripLength + 1) % 2;
        cornerVertices.insert(cornerVertices.end(), {triangle[parity], triangle[1 - parity], triangle[2]});
    }
}

}  // namespace normalscope
