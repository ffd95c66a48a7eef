#pragma once

#include "core/formats/3mf/3mf_properties.h"

namespace normalscope {

/// Returns the <mesh> of `object`, or the displacement extension's element for it.
[[nodiscard]] pugi::xml_node findMeshElement(pugi::xml_node object);
[[nodiscard]] std::vector<pugi::xml_node> findTriangleElements(pugi::xml_node object);

/// Whether each corner of `triangle` has a property index. Otherwise the first applies to all.
[[nodiscard]] bool hasCornerProperties(pugi::xml_node triangle);

/// Reads the triangles of `object` with their properties. The beams of a lattice become lines.
[[nodiscard]] Mesh read3mfMesh(const XmlPart& part, pugi::xml_node object, const PropertyGroups& groups);

}  // namespace normalscope
