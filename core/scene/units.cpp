#include "core/scene/units.h"

#include "core/base/text.h"

#include <format>

namespace normalscope {

dmat4 computeUnitConversion(const Scene& source, const Scene& target) {
    const dmat3 zUpToYUp(1, 0, 0, 0, 0, -1, 0, 1, 0);
    dmat3 matrix(1);
    if (source.declaresUpAxis && target.declaresUpAxis && source.upAxis != target.upAxis)
        matrix = source.upAxis == UpAxis::Z ? zUpToYUp : glm::transpose(zUpToYUp);
    if (source.metersPerUnit && target.metersPerUnit) matrix *= *source.metersPerUnit / *target.metersPerUnit;
    return {matrix};
}

std::optional<double> parseUnitName(std::string_view name) {
    static constexpr std::array<std::pair<std::string_view, double>, 7> kUnits{{{"micron", 1e-6},
                                                                                {"millimeter", 1e-3},
                                                                                {"centimeter", 0.01},
                                                                                {"inch", 0.0254},
                                                                                {"foot", 0.3048},
                                                                                {"feet", 0.3048},
                                                                                {"meter", 1}}};
    for (const auto& [unitName, meters] : kUnits) {
        if (unitName == toLowerCase(name)) return meters;
    }
    return std::nullopt;
}

std::string describeUnit(double metersPerUnit) {
    static constexpr std::array<std::pair<double, const char*>, 8> kUnits{{{1e-6, "µm"},
                                                                           {1e-3, "mm"},
                                                                           {0.01, "cm"},
                                                                           {0.1, "dm"},
                                                                           {1, "m"},
                                                                           {1000, "km"},
                                                                           {0.0254, "in"},
                                                                           {0.3048, "ft"}}};
    for (const auto& [meters, symbol] : kUnits) {
        if (std::abs(metersPerUnit / meters - 1) < 1e-6) return symbol;
    }
    return std::format("units of {:g} m", metersPerUnit);
}

std::string describeCoordinateSystem(const Scene& scene) {
    const std::string unit = scene.metersPerUnit ? describeUnit(*scene.metersPerUnit) : "";
    return scene.declaresUpAxis
               ? std::format("{}{}{} up", unit, unit.empty() ? "" : ", ", getEnumName(scene.upAxis))
               : unit;
}

std::string describeDimensions(const Scene& scene, const dvec3& size) {
    return std::format(
        "{:.6g} × {:.6g} × {:.6g} {}{}{}", size.x, size.y, size.z, scene.metersPerUnit ? "" : "units",
        !scene.metersPerUnit && scene.declaresUpAxis ? ", " : "", describeCoordinateSystem(scene));
}

Scene convertUnits(Scene source, const Scene& target) {
    const dmat4 matrix = computeUnitConversion(source, target);
    if (matrix == dmat4(1)) return source;
    SharedVector<Node> nodes;
    nodes.append().matrix = matrix;
    for (const Node& node : source.nodes)
        nodes.append(node).parent = node.parent == kInvalidIndex ? 0 : node.parent + 1;
    source.nodes = std::move(nodes);
    for (Skin& skin : source.skins) {
        for (Index& joint : skin.joints) ++joint;
    }
    for (Clip& clip : source.clips) {
        for (AnimationChannel& channel : clip.channels) ++channel.node;
    }
    return source;
}

}  // namespace normalscope
