#include "core/normals/normal_settings.h"

#include "core/base/error.h"

#include <format>

namespace normalscope {

bool hasMultipleSmoothingGroups(const Mesh& mesh) {
    const Buffer<Index>& groups = mesh.smoothingMasks.empty() ? mesh.smoothingGroups : mesh.smoothingMasks;
    return std::ranges::adjacent_find(groups, std::not_equal_to()) != groups.end();
}

NormalSettings NormalSettingsRequest::resolveForMesh(const Mesh& mesh) const {
    if (mesh.isKeyframed) {
        if (crease.value_or(kFullySmoothDegrees) < kFullySmoothDegrees) {
            throw Error(
                ErrorCode::InvalidArgument,
                std::format("MD2 stores one normal per vertex and does not support a crease angle of {}°; "
                            "omit the crease angle",
                            *crease));
        }
        return {weighting, kFullySmoothDegrees, HardEdgeRule::Angle};
    }
    const HardEdgeRule defaultRule =
        !crease && hasMultipleSmoothingGroups(mesh) ? HardEdgeRule::Groups : HardEdgeRule::Angle;
    return {weighting, crease.value_or(kDefaultCreaseDegrees), hardEdgeRule.value_or(defaultRule)};
}

}  // namespace normalscope
