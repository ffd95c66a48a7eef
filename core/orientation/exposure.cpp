#include "core/orientation/exposure.h"

namespace normalscope {

bool ExposureMeter::reachesViewer(const RayEnd& end) const {
    return end.patch == RayEnd::kEscaped ||
           (end.hitsPatch() && end.isFront && isSeenThrough(classifications_[end.patch]));
}

SideSums ExposureMeter::sumSide(Index p, RayEnd RayPair::* side) const {
    SideSums sums;
    for (const RayPair& pair : rays_[p]) {
        const RayEnd& end = pair.*side;
        if (reachesViewer(end)) {
            sums.open += pair.area;
            ++sums.openCount;
        } else if (end.hitsPatch() && end.patch != p &&
                   classifications_[end.patch] != Classification::Hidden) {
            const bool isAir = end.isFront != (classifications_[end.patch] == Classification::Reversed);
            if (!isAir && (patches_[end.patch].isCard || patches_[end.patch].isDoubleSided)) continue;
            (isAir ? sums.air : sums.solid) += pair.area;
            sums.airCount += isAir ? 1 : 0;
        }
    }
    return sums;
}

Exposure ExposureMeter::measureExposure(Index p) const {
    const SideSums front = sumSide(p, &RayPair::front);
    const SideSums back = sumSide(p, &RayPair::back);
    if (front.open + back.open > 0 || classifications_[p] != Classification::Hidden) {
        // A side that looks at the backs of other surfaces is inside the model, even if it is glimpsed
        // through gaps.
        const auto discount = [](const SideSums& side) {
            return side.open > 0 ? side.open * side.open / (side.open + 2 * side.solid) : 0;
        };
        return {discount(front), discount(back), front.openCount + back.openCount};
    }
    // In a room with solid walls, the viewer is wherever the rays cross air.
    Exposure exposure;
    if (front.isAir()) exposure = {front.air, 0, front.airCount};
    if (back.isAir()) exposure = {exposure.front, back.air, exposure.rayCount + back.airCount};
    return exposure;
}

}  // namespace normalscope
