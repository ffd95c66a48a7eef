#include "core/formats/ply/ply_face_data.h"

#include "core/geometry/face_normals.h"

namespace normalscope {
namespace {

double getNormalScale(PlyType type) {
    return type < PlyType::Float ? getPlyTypeMax(type) : 1;
}

}  // namespace

void FaceDataRewriter::beginFace(PlyCursor cursor, Index face) {
    face_ = face;

    storedNormal_ = outputNormal_ = vec3(0);
    if (!storesEditedNormals_ && mesh_.reversedFaces.empty()) return;
    bool isFace = false;
    for (Index p = 0; p < element_.properties.size(); ++p) {
        const PlyProperty& property = element_.properties[p];
        const auto axis =
            static_cast<int>(std::ranges::find(normalProperties_, p) - normalProperties_.begin());
        if (p == element_.indexListProperty)
            isFace = PlyCursor(cursor).readListLength(property.lengthType.value_or(property.type)) >= 3;
        if (axis < 3)
            storedNormal_[axis] =
                static_cast<float>(cursor.readValue(property.type) / getNormalScale(property.type));
        if (axis == 3) property.skipValue(cursor);
    }
    isReversed_ = isFace && mesh_.isFaceReversed(face);
    outputNormal_ = isFace && storesEditedNormals_ ? mesh_.normals.at(mesh_.getFirstCorner(face))
                    : isReversed_ && glm::dot(storedNormal_, computeFaceNormal(mesh_, face).unitNormal) < 0
                        ? -storedNormal_
                        : storedNormal_;
}

void FaceDataRewriter::copyProperty(RecordCopier& copier, Index p) const {
    const PlyProperty& property = element_.properties[p];
    const auto axis = static_cast<int>(std::ranges::find(normalProperties_, p) - normalProperties_.begin());
    if (property.lengthType && isReversed_) return reverseCornerList(copier, property);
    if (axis == 3 || isBitwiseEqual(outputNormal_, storedNormal_)) return property.skipValue(copier.cursor);
    if (PlyCursor lookahead = copier.cursor; outputNormal_ == -storedNormal_)
        return copier.replaceValueBytes(property.type, copier.readValueBytes(lookahead, property.type), true);
    if (property.type >= PlyType::Float)
        return copier.replaceValue(property.type, property.type, outputNormal_[axis]);
    copier.replaceValue(property.type, property.type,
                        std::lround(outputNormal_[axis] * getNormalScale(property.type)));
}

void FaceDataRewriter::reverseCornerList(RecordCopier& copier, const PlyProperty& property) const {
    const std::size_t length = copier.cursor.readListLength(property.lengthType.value_or(property.type));
    const std::size_t cornerCount = mesh_.getFaceSize(face_);
    const bool holdsIndices = property.name.contains("ind") || property.name.contains("id");
    const bool holdsNormals = !holdsIndices && property.name.contains("normal") && length % 3 == 0;
    // These hold one value for the face even if they have as many components as it has corners.
    const bool isPerFace =
        (holdsNormals && length == 3) ||
        (!holdsIndices && (property.name.contains("colo") || property.name.contains("rgb")) && length <= 4) ||
        length % cornerCount != 0;
    const std::size_t groupSize = isPerFace ? length : length / cornerCount;
    PlyCursor lookahead = copier.cursor;
    PlyCursor normalCursor = copier.cursor;
    std::vector<std::string_view> values(length);
    for (std::string_view& value : values) value = copier.readValueBytes(lookahead, property.type);
    dvec3 normalSum(0);
    for (std::size_t i = 0; holdsNormals && i < length; ++i)
        normalSum[static_cast<int>(i % 3)] += normalCursor.readValue(property.type);
    const bool isNegated = glm::dot(normalSum, dvec3(computeFaceNormal(mesh_, face_).unitNormal)) < 0;
    for (std::size_t i = 0; i < length; ++i)
        copier.replaceValueBytes(property.type,
                                 values[length - (i / groupSize + 1) * groupSize + i % groupSize], isNegated);
}

}  // namespace normalscope
