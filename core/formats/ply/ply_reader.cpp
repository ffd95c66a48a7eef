#include "core/formats/ply/ply_reader.h"

#include "core/formats/common/image_loader.h"
#include "core/formats/common/mesh_assembly.h"
#include "core/formats/ply/ply_layout.h"
#include "core/geometry/face_normals.h"

namespace normalscope {
namespace {

/// The destination of each recognized scalar property of a record.
enum Slot : std::uint8_t {
    X,
    Y,
    Z,
    NX,
    NY,
    NZ,
    U,
    V,
    Red,
    Green,
    Blue,
    Alpha,
    TextureIndex,
    EdgeStart,
    EdgeEnd,
    Ignored,
    SlotCount
};
using SlotValues = std::array<double, SlotCount>;

/// Slots from `first` to `last`, which are used only if the element has all of them.
struct SlotGroup {
    Slot first, last;
    bool isEnabled = true;
};

/// Reads the records of an element in parallel, mapping its scalar properties to the slots of `groups`. Other
/// properties become extra features.
class RecordReader {
public:
    RecordReader(const PlyLayout& layout, const PlyElement& element, std::initializer_list<SlotGroup> groups,
                 Model& model, Task& task)
        : layout_(layout),
          element_(element),
          task_(task),
          propertySlots_(element.properties.size(), Ignored) {
        const auto [nx, ny, nz] = findNormalProperties(element);
        slotProperties_ = {element.findScalarProperty({"x"}),
                           element.findScalarProperty({"y"}),
                           element.findScalarProperty({"z"}),
                           nx,
                           ny,
                           nz,
                           element.findScalarProperty({"s", "u", "texture_u", "texture_s"}),
                           element.findScalarProperty({"t", "v", "texture_v", "texture_t"}),
                           element.findScalarProperty({"red", "r", "diffuse_red"}),
                           element.findScalarProperty({"green", "g", "diffuse_green"}),
                           element.findScalarProperty({"blue", "b", "diffuse_blue"}),
                           element.findScalarProperty({"alpha", "a", "diffuse_alpha"}),
                           element.findScalarProperty({"texnumber"}),
                           element.findScalarProperty({"vertex1"}),
                           element.findScalarProperty({"vertex2"})};
        std::array<bool, Ignored> isUsed{};
        for (const auto& [first, last, isEnabled] : groups) {
            const auto properties = std::span(slotProperties_).subspan(first, last - first + 1);
            if (isEnabled && !std::ranges::contains(properties, kInvalidIndex))
                std::fill_n(&isUsed[first], properties.size(), true);
        }
        for (std::size_t slot = 0; slot < Ignored; ++slot) {
            if (!isUsed[slot]) slotProperties_[slot] = kInvalidIndex;
            if (hasSlot(slot)) propertySlots_[slotProperties_[slot]] = static_cast<Slot>(slot);
            const bool isNormalizedInteger = hasSlot(slot) && getSlotType(slot) < PlyType::Float &&
                                             (slot == NX || slot == Red || slot == Alpha);
            // Colors stored as 32-bit integers use the range 0 to 255, like 8-bit colors.
            normalizationDivisors_[slot] = !isNormalizedInteger ? 1
                                           : slot != NX && getPlyTypeSize(getSlotType(slot)) > 2
                                               ? 255
                                               : getPlyTypeMax(getSlotType(slot));
        }
        for (std::size_t p = 0; p < propertySlots_.size(); ++p) {
            const std::string& name = element.properties[p].name;
            if (propertySlots_[p] == Ignored && p != element.indexListProperty && name != "texcoord") {
                model.addExtraFeature(describeProperty(element, element.properties[p]));
            }
        }
    }

    [[nodiscard]] bool hasSlot(std::size_t slot) const { return slotProperties_[slot] != kInvalidIndex; }
    [[nodiscard]] PlyType getSlotType(std::size_t slot) const {
        return element_.properties[slotProperties_[slot]].type;
    }
    [[nodiscard]] bool hasColor() const { return hasSlot(Red) && hasSlot(Green) && hasSlot(Blue); }
    [[nodiscard]] vec3 decodeNormal(const SlotValues& v) const {
        return dvec3(v[NX], v[NY], v[NZ]) / normalizationDivisors_[NX];
    }
    [[nodiscard]] vec4 decodeColor(const SlotValues& v) const {
        return {dvec3(v[Red], v[Green], v[Blue]) / normalizationDivisors_[Red],
                hasSlot(Alpha) ? v[Alpha] / normalizationDivisors_[Alpha] : 1};
    }

    /// For each block, `makeVisitor(block)` returns a visitor with `readList(property, cursor)` and
    /// `finishRecord(record, values, cursor)`.
    template <class VisitorFactory>
    void readRecords(VisitorFactory makeVisitor) const {
        forEachJob(getBlockCount(element_.recordCount), [&](std::size_t block) __attribute__((flatten)) {
            task_.throwIfCancelled();
            auto visitor = makeVisitor(element_.blocks[block]);
            PlyCursor cursor = layout_.makeCursor(element_.blocks[block].offset);
            SlotValues values{};
            for (std::size_t record = block * kBlockSize, end = record + element_.getBlockRecordCount(block);
                 record < end; ++record) {
                for (Index p = 0; p < propertySlots_.size(); ++p) {
                    const PlyProperty& property = element_.properties[p];
                    if (propertySlots_[p] != Ignored) {
                        values[propertySlots_[p]] = cursor.readValue(property.type);
                    } else if (!visitor.readList(p, cursor)) {
                        property.skipValue(cursor);
                    }
                }
                visitor.finishRecord(record, values, cursor);
                cursor.endRecord();
            }
        });
    }

    /// Calls `callback(record, values, cursor)` for each record, and skips list properties.
    template <class Callback>
    void readScalars(Callback callback) const {
        struct Visitor {
            Callback finishRecord;
            static bool readList(Index /*property*/, PlyCursor& /*cursor*/) { return false; }
        };
        readRecords([&](const PlyElement::Block&) { return Visitor{callback}; });
    }

private:
    const PlyLayout& layout_;
    const PlyElement& element_;
    Task& task_;
    std::vector<Slot> propertySlots_;
    std::array<Index, Ignored> slotProperties_{};
    SlotValues normalizationDivisors_{};
};

/// Depth cameras store NaN for pixels without a measurement. Moves those vertices onto a valid one, and
/// returns their indices.
template <class Vector>
Array<Index> replaceNonFinitePositions(Array<Vector>& positions) {
    const auto isValid = [](const Vector& position) { return isFinite(vec3(position)); };
    Array<Index> vertices = findIndicesIf(positions.size(), [&](Index v) { return !isValid(positions[v]); });
    if (vertices.size() == positions.size()) throwError("no vertex has a finite position");
    const Vector replacement = *std::ranges::find_if(positions, isValid);
    for (const Index v : vertices) positions[v] = replacement;
    return vertices;
}

void excludeNonFiniteVertices(std::span<const Index> vertices, Model& model, Mesh& mesh) {
    if (vertices.empty()) return;
    const auto isNonFinite = [&](Index v) { return std::ranges::binary_search(vertices, v); };
    for (const Buffer<Index>& indices : {mesh.cornerVertices, mesh.lines}) {
        if (const auto* vertex = std::ranges::find_if(indices, isNonFinite); vertex != indices.end())
            throwError("the position of vertex {} is not finite", *vertex);
    }
    mesh.points = findIndicesIf(mesh.points.size(), std::not_fn(isNonFinite));
    const std::string description =
        formatCount(vertices.size(), "point") + " with a NaN or infinite position";
    model.addExtraFeature(description);
    model.addWarning(description + " skipped");
}

void readVertices(const RecordReader& reader, PlyLayout& layout, std::size_t vertexCount, Mesh& mesh) {
    if (!reader.hasSlot(X) || !reader.hasSlot(Y)) throwError("the vertex element lacks property x or y");
    const bool isSinglePrecision = layout.encoding != PlyEncoding::Ascii &&
                                   reader.getSlotType(X) == PlyType::Float &&
                                   reader.getSlotType(Y) == PlyType::Float;
    Array<vec3> floatPositions(isSinglePrecision ? vertexCount : 0);
    Array<dvec3> doublePositions(isSinglePrecision ? 0 : vertexCount);
    Array<vec3> normals(reader.hasSlot(NX) ? vertexCount : 0);
    Array<vec2> uvs(reader.hasSlot(U) && reader.hasSlot(V) ? vertexCount : 0);
    Array<vec4> colors(reader.hasColor() ? vertexCount : 0);
    reader.readScalars([&](std::size_t v, const SlotValues& values, PlyCursor&) {
        if (isSinglePrecision) floatPositions[v] = {values[X], values[Y], values[Z]};
        if (!isSinglePrecision) doublePositions[v] = {values[X], values[Y], values[Z]};
        if (!normals.empty()) normals[v] = reader.decodeNormal(values);
        if (!uvs.empty()) uvs[v] = {values[U], values[V]};
        if (!colors.empty()) colors[v] = reader.decodeColor(values);
    });
    layout.nonFiniteVertices = isSinglePrecision ? replaceNonFinitePositions(floatPositions)
                                                 : replaceNonFinitePositions(doublePositions);
    if (isSinglePrecision) mesh.positions = std::move(floatPositions);
    if (!isSinglePrecision) setPositions(mesh, doublePositions);
    mesh.normals.values = std::move(normals);
    mesh.colors.values = normalizeColorRange(std::move(colors));
    if (!uvs.empty()) mesh.uvSets = {{std::move(uvs), {}}};
}

struct FaceArrays {
    Array<Index> cornerVertices;
    Array<Index> faceOffsets;
    Array<vec2> uvs;
    Array<vec4> colors;
    Array<Index> textureIndices;
    Array<vec3> normals;
};

struct FaceVisitor {
    const RecordReader& reader;
    const PlyElement& element;
    FaceArrays& arrays;
    std::size_t vertexCount;
    Index uvListProperty;
    Index face;
    Index corner;
    Index cornerCount = 0;
    std::vector<float> uvs{};

    bool readList(Index p, PlyCursor& cursor) {
        const PlyProperty& property = element.properties[p];
        if (p != element.indexListProperty && p != uvListProperty) return false;
        const Index length = cursor.readListLength(property.lengthType.value_or(property.type));
        if (p == uvListProperty) {
            uvs.resize(length);
            for (float& value : uvs) value = static_cast<float>(cursor.readValue(property.type));
            return true;
        }
        cornerCount = length;
        if (cornerCount < 3) cursor.skipValues(property.type, cornerCount);
        if (cornerCount >= 3)
            cursor.readIndices(property.type, vertexCount, {&arrays.cornerVertices[corner], cornerCount});
        return true;
    }

    void finishRecord(std::size_t /*record*/, const SlotValues& values, PlyCursor& /*cursor*/) {
        if (cornerCount < 3) return;
        if (!arrays.faceOffsets.empty()) arrays.faceOffsets[face] = corner;
        if (!arrays.normals.empty()) arrays.normals[face] = reader.decodeNormal(values);
        if (!arrays.colors.empty()) arrays.colors[face] = reader.decodeColor(values);
        if (!arrays.textureIndices.empty()) {
            arrays.textureIndices[face] = values[TextureIndex] >= 0 && values[TextureIndex] < kInvalidIndex
                                              ? static_cast<Index>(values[TextureIndex])
                                              : kInvalidIndex;
        }
        for (std::size_t i = 0; uvListProperty != kInvalidIndex && i < cornerCount; ++i) {
            arrays.uvs[corner + i] = 2 * i + 1 < uvs.size() ? vec2(uvs[2 * i], uvs[2 * i + 1]) : vec2(0);
        }
        ++face;
        corner += cornerCount;
    }
};

void readFaces(const RecordReader& reader, const PlyElement& element, Model& model, Mesh& mesh) {
    const std::size_t faceCount = element.blocks.back().firstFace;
    const Index cornerCount = element.blocks.back().firstCorner;
    if (faceCount < element.recordCount) {
        model.addWarning(formatCount(element.recordCount - faceCount, "face") +
                         " with fewer than 3 corners skipped");
    }
    const Index uvListProperty = element.findListProperty({"texcoord"});
    FaceArrays arrays{Array<Index>(cornerCount),
                      Array<Index>(cornerCount == 3 * faceCount ? 0 : faceCount + 1, cornerCount),
                      Array<vec2>(uvListProperty == kInvalidIndex ? 0 : cornerCount),
                      Array<vec4>(reader.hasColor() ? faceCount : 0),
                      Array<Index>(reader.hasSlot(TextureIndex) ? faceCount : 0),
                      Array<vec3>(reader.hasSlot(NX) ? faceCount : 0)};
    reader.readRecords([&](const PlyElement::Block& block) {
        return FaceVisitor{reader,         element,         arrays,           mesh.getVertexCount(),
                           uvListProperty, block.firstFace, block.firstCorner};
    });
    mesh.cornerVertices = std::move(arrays.cornerVertices);
    setFaceOffsets(mesh, std::move(arrays.faceOffsets));
    if (!arrays.normals.empty()) mesh.normals = {std::move(arrays.normals), computeCornerFaces(mesh)};
    if (!arrays.uvs.empty()) mesh.uvSets = {{std::move(arrays.uvs), makeIota(cornerCount)}};
    if (!arrays.colors.empty())
        mesh.colors = {normalizeColorRange(std::move(arrays.colors)), computeCornerFaces(mesh)};
    for (Index face = 0; face < arrays.textureIndices.size(); ++face) {
        const Index materialIndex = arrays.textureIndices[face] < model.scene.materials.size()
                                        ? arrays.textureIndices[face]
                                        : kInvalidIndex;
        if (face == 0) mesh.submeshes[0].material = materialIndex;
        if (materialIndex != mesh.submeshes.back().material) mesh.submeshes.push_back({face, materialIndex});
    }
}

void readPackedTriangles(const PlyLayout& layout, const PlyElement& element, Mesh& mesh, Task& task) {
    Array<Index> cornerVertices(3 * element.recordCount);
    forEachBlock(element.recordCount, [&](std::size_t begin, std::size_t end) __attribute__((flatten)) {
        task.throwIfCancelled();
        PlyCursor cursor = layout.makeCursor(element.blocks[begin / kBlockSize].offset);
        for (std::size_t face = begin; face < end; ++face) {
            cursor.skipValues(PlyType::Uint8);
            cursor.readIndices(PlyType::Int32, mesh.getVertexCount(), {&cornerVertices[3 * face], 3});
        }
    });
    mesh.cornerVertices = std::move(cornerVertices);
}

void readStripElement(const PlyLayout& layout, const PlyElement& element, Mesh& mesh) {
    Array<Index> cornerVertices;
    PlyCursor cursor = layout.makeCursor(element.blocks[0].offset);
    for (std::size_t record = 0; record < element.recordCount; ++record) {
        for (Index p = 0; p < element.properties.size(); ++p) {
            if (p == element.indexListProperty) {
                readTriangleStrips(cursor, element.properties[p], mesh.getVertexCount(), cornerVertices);
            }
            if (p != element.indexListProperty) element.properties[p].skipValue(cursor);
        }
        cursor.endRecord();
    }
    mesh.cornerVertices = std::move(cornerVertices);
}

void readEdges(const RecordReader& reader, std::size_t edgeCount, Mesh& mesh) {
    if (!reader.hasSlot(EdgeStart) || !reader.hasSlot(EdgeEnd)) return;
    Array<Index> lines(2 * edgeCount);
    reader.readScalars([&](std::size_t edge, const SlotValues& values, PlyCursor& cursor) {
        for (const Slot endpointSlot : {EdgeStart, EdgeEnd}) {
            if (!(values[endpointSlot] >= 0 &&
                  values[endpointSlot] < static_cast<double>(mesh.getVertexCount()))) {
                cursor.throwOutOfRange("vertex index", values[endpointSlot]);
            }
            lines[2 * edge + (endpointSlot - EdgeStart)] = static_cast<Index>(values[endpointSlot]);
        }
    });
    mesh.lines = std::move(lines);
}

void readComments(PlyLayout& layout, Model& model) {
    ImageLoader imageLoader(model);
    for (const std::string_view comment : layout.comments) {
        Scanner scanner(comment);
        if (toLowerCase(scanner.readToken()) != "texturefile") {
            model.addExtraFeature(Model::kCommentsFeature);
            continue;
        }
        const std::string_view texturePath = scanner.readRestOfLine();
        Material& material = model.scene.materials.emplace_back();
        material.name = toValidUtf8(texturePath);
        material.diffuseMap.image = imageLoader.load(model.getDirectory(), texturePath);
        if (material.diffuseMap.hasImage()) material.ambient = material.diffuse = vec3(1);
        layout.textures.emplace_back(texturePath, material.diffuseMap.image);
    }
}

}  // namespace

void readPly(Model& model, Task& task) {
    const auto layout = std::make_shared<PlyLayout>(toAsciiCompatible(model.bytes), task);
    const PlyElement* vertexElement = layout->findElement("vertex");
    const PlyElement* faceElement = layout->findFaceElement();
    const PlyElement* edgeElement = layout->findElement("edge");
    if (vertexElement == nullptr) throwError("the file contains no vertices");
    readComments(*layout, model);
    for (const PlyElement& element : layout->elements) {
        if (element.recordCount > 0 && &element != vertexElement && &element != faceElement &&
            &element != edgeElement) {
            model.addExtraFeature("element " + quoteText(element.name));
        }
    }

    const auto hasVertexIndexList = [](const PlyElement& element) {
        return element.recordCount > 0 && element.indexListProperty != kInvalidIndex;
    };
    if (const auto indexedElement = std::ranges::find_if(layout->elements, hasVertexIndexList);
        faceElement == nullptr && indexedElement != layout->elements.end()) {
        model.addWarning(
            std::format("element {} has vertex indices but is not named \"face\"; only points are displayed",
                        quoteText(indexedElement->name)));
    }

    Mesh mesh;
    mesh.name = toValidUtf8(model.path.stem().string());
    if (!layout->textures.empty()) mesh.submeshes[0].material = 0;
    const bool hasFaceUvs =
        faceElement != nullptr && faceElement->findListProperty({"texcoord"}) != kInvalidIndex;
    readVertices(
        RecordReader(*layout, *vertexElement,
                     {{X, Y}, {Z, Z}, {NX, NZ}, {U, V, !hasFaceUvs}, {Red, Blue}, {Red, Alpha}}, model, task),
        *layout, vertexElement->recordCount, mesh);
    if (faceElement != nullptr && faceElement->name != "face") {
        readStripElement(*layout, *faceElement, mesh);
    } else if (faceElement != nullptr && faceElement->hasPackedTriangles) {
        readPackedTriangles(*layout, *faceElement, mesh, task);
    } else if (faceElement != nullptr) {
        const RecordReader reader(*layout, *faceElement,
                                  {{NX, NZ, mesh.normals.empty()},
                                   {Red, Blue, mesh.colors.empty()},
                                   {Red, Alpha, mesh.colors.empty()},
                                   {TextureIndex, TextureIndex}},
                                  model, task);
        layout->hasOnlyFaceNormals = reader.hasSlot(NX);
        readFaces(reader, *faceElement, model, mesh);
    }
    if (edgeElement != nullptr)
        readEdges(RecordReader(*layout, *edgeElement, {{EdgeStart, EdgeEnd}}, model, task),
                  edgeElement->recordCount, mesh);
    mesh.forEachAttribute([&](auto& attribute) {
        if (attribute.indices.empty()) attribute.indices = mesh.cornerVertices;
    });
    addPointsIfNoPrimitives(mesh);
    excludeNonFiniteVertices(layout->nonFiniteVertices, model, mesh);
    model.scene.addMeshNode(std::move(mesh));
    model.patcher = layout;
}

}  // namespace normalscope
