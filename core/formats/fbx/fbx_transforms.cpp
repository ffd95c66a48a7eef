#include "core/formats/fbx/fbx_transforms.h"

namespace normalscope {
namespace {

/// `order` is the file's RotationOrder: XYZ, XZY, YZX, YXZ, ZXY or ZYX, with the first axis applied first.
glm::dquat convertEulerAngles(const dvec3& degrees, std::size_t order = 0) {
    static constexpr std::array<std::array<int, 3>, 6> kAxes{
        {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    glm::dquat rotation(1, 0, 0, 0);
    for (const int axis : kAxes[order < kAxes.size() ? order : 0]) {
        if (degrees[axis] != 0)
            rotation = glm::angleAxis(glm::radians(degrees[axis]), dmat3(1)[axis]) * rotation;
    }
    return rotation;
}

glm::dquat blendRotations(std::span<const FbxLayerSamples> layers, std::size_t frame, dvec3 angles,
                          std::size_t order) {
    std::size_t eulerLayerCount = 0;
    while (eulerLayerCount < layers.size() && !layers[eulerLayerCount].isMultiplicative) ++eulerLayerCount;
    glm::dquat rotation =
        convertEulerAngles(blendFbxLayers(layers.first(eulerLayerCount), frame, angles), order);
    for (const FbxLayerSamples& layer : layers.subspan(eulerLayerCount)) {
        const glm::dquat value = convertEulerAngles(layer.values[frame], order);
        rotation = glm::slerp(rotation, layer.isAdditive ? rotation * value : value,
                              layer.weights.empty() ? 1 : layer.weights[frame]);
    }
    return rotation;
}

}  // namespace

FbxTrack<FbxTransform> readFbxTrack(const FbxObject& model, const FbxStacks& stacks) {
    const FbxProperties& properties = model.properties;
    const bool hasRotationSpace = properties.getNumber("RotationActive", 1) != 0 &&
                                  properties.getNumber("RotationSpaceForLimitOnly", 0) == 0;
    const auto readRotation = [&](const char* name) {
        return convertEulerAngles(hasRotationSpace ? properties.getVector(name) : dvec3(0));
    };
    const auto order =
        static_cast<std::size_t>(hasRotationSpace ? properties.getValue("RotationOrder").integer : 0);
    const glm::dquat preRotation = readRotation("PreRotation");
    const glm::dquat postRotation = glm::conjugate(readRotation("PostRotation"));
    const dvec3 rotationPivot = properties.getVector("RotationPivot");
    const dvec3 scalingPivot = properties.getVector("ScalingPivot");
    const dvec3 outerOffset = properties.getVector("RotationOffset") + rotationPivot;
    const dvec3 innerOffset = properties.getVector("ScalingOffset") + scalingPivot - rotationPivot;
    const auto composeTransform = [&](const dvec3& translation, const glm::dquat& localRotation,
                                      const dvec3& scale) {
        const glm::dquat rotation = preRotation * localRotation * postRotation;
        return FbxTransform{translation + outerOffset + rotation * (innerOffset - scale * scalingPivot),
                            rotation, scale};
    };

    const dvec3 translation = properties.getVector("Lcl Translation");
    const dvec3 angles = properties.getVector("Lcl Rotation");
    const dvec3 scale = properties.getVector("Lcl Scaling", dvec3(1));
    FbxTrack<FbxTransform> track{composeTransform(translation, convertEulerAngles(angles, order), scale)};
    for (const Index stack : stacks.findStacks(model)) {
        const auto translations = stacks.sampleLayers(stack, model, "Lcl Translation", translation);
        const auto rotations = stacks.sampleLayers(stack, model, "Lcl Rotation", angles);
        const auto scales = stacks.sampleLayers(stack, model, "Lcl Scaling", scale);
        if (translations.empty() && rotations.empty() && scales.empty()) continue;
        std::vector<FbxTransform>& frames = track.frames[stack];
        frames.resize(stacks.stacks[stack].ticks.size());
        for (std::size_t frame = 0; frame < frames.size(); ++frame) {
            frames[frame] = composeTransform(blendFbxLayers(translations, frame, translation),
                                             blendRotations(rotations, frame, angles, order),
                                             blendFbxLayers(scales, frame, scale));
        }
    }
    return track;
}

FbxTransform readFbxGeometricTransform(const FbxObject& model) {
    return {model.properties.getVector("GeometricTranslation"),
            convertEulerAngles(model.properties.getVector("GeometricRotation")),
            model.properties.getVector("GeometricScaling", dvec3(1))};
}

}  // namespace normalscope
