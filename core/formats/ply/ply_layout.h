#pragma once

#include "core/formats/common/source_model.h"
#include "core/formats/ply/ply_cursor.h"

namespace normalscope {

struct PlyProperty {
    std::string name;  ///< Lowercase
    PlyType type;
    std::optional<PlyType> lengthType;  ///< Set for a list
    std::string_view typeText;
    std::string_view lengthTypeText;
    std::size_t lineEndOffset;  ///< Byte offset after the header line of this property

    /// Advances `cursor` past one scalar or list.
    void skipValue(PlyCursor& cursor) const {
        cursor.skipValues(type, lengthType ? cursor.readListLength(*lengthType) : 1);
    }
};

struct PlyElement {
    /// The byte offset, first face and first corner of a block of `kBlockSize` records. A final sentinel
    /// entry marks the end.
    struct Block {
        std::size_t offset;
        Index firstFace;
        Index firstCorner;
    };

    std::string name;
    std::size_t recordCount;
    std::string_view recordCountText;
    std::vector<PlyProperty> properties{};
    std::vector<Block> blocks{};
    Index indexListProperty =
        kInvalidIndex;  ///< Index of the property that lists the vertices of a face or strip

    /// True if each record is a length byte of 3 and three 32-bit little-endian indices, as in most 3D scans.
    bool hasPackedTriangles = false;
    static constexpr std::size_t kPackedTriangleBytes = 1 + 3 * sizeof(Index);

    /// Returns the index of the first scalar property with one of `names`, or `kInvalidIndex`.
    [[nodiscard]] Index findScalarProperty(std::initializer_list<std::string_view> names) const;
    [[nodiscard]] Index findListProperty(std::initializer_list<std::string_view> names) const;
    [[nodiscard]] std::size_t getBlockRecordCount(std::size_t blockIndex) const {
        return std::min(kBlockSize, recordCount - blockIndex * kBlockSize);
    }
};

/// The parsed header of a PLY file and the byte offsets of its records.
struct PlyLayout final : Model::Patcher {
    /// Throws `Error` unless `fileBytes` contains all records that the header declares.
    PlyLayout(Bytes fileBytes, Task& task);

    Bytes bytes;
    PlyEncoding encoding = PlyEncoding::Ascii;
    std::vector<PlyElement> elements;
    std::vector<std::string_view> comments;
    /// The path and scene image index of each `TextureFile` comment.
    std::vector<std::pair<std::string_view, Index>> textures;

    bool hasOnlyFaceNormals = false;
    Array<Index> nonFiniteVertices;  ///< In ascending order

    /// Returns the first non-empty element called `name`, or null.
    [[nodiscard]] const PlyElement* findElement(std::string_view name) const;
    /// Returns the `face` or `tristrips` element, or null if there is neither.
    [[nodiscard]] const PlyElement* findFaceElement() const;
    [[nodiscard]] PlyCursor makeCursor(std::size_t offset) const {
        return {asStringView(bytes), offset, encoding};
    }

    [[nodiscard]] FeatureDigests digestExtraFeatures(const Model& model) const override;
    void patch(const Model& model, const Scene& editedScene, ExportPlan& plan, Task& task) const override;
};

/// Returns the property indices of the normal components, or three `kInvalidIndex` if any is missing.
[[nodiscard]] std::array<Index, 3> findNormalProperties(const PlyElement& element);

/// Returns the entry of `Model::extraFeatures` for a property.
[[nodiscard]] std::string describeProperty(const PlyElement& element, const PlyProperty& property);

/// Appends the triangles of one strip list to `cornerVertices`. -1 is the primitive restart index.
void readTriangleStrips(PlyCursor& cursor, const PlyProperty& listProperty, std::size_t vertexCount,
                        Array<Index>& cornerVertices);

}  // namespace normalscope
