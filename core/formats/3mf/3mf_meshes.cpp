#include "core/formats/3mf/3mf_meshes.h"

#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/formats/common/mesh_assembly.h"

namespace normalscope {
namespace {

Array<Index> readVertexIndices(const XmlPart& part, std::span<const pugi::xml_node> elements,
                               std::size_t indexCount, std::size_t vertexCount) {
    static constexpr std::array kNames{"v1", "v2", "v3"};
    limits::checkLimit(indexCount * elements.size(), limits::kMaxElementCount, "corner");
    return generateArray(indexCount * elements.size(), [&](Index i) {
        const Index vertex = part.readIndex(elements[i / indexCount], kNames[i % indexCount]);
        if (vertex >= vertexCount)
            part.throwError(elements[i / indexCount], "vertex index {} is out of range (vertex count {})",
                            vertex, vertexCount);
        return vertex;
    });
}

/// Whether each edge has an even number of faces, by a hash that cancels in pairs.
bool isClosedByIndices(const Mesh& mesh) {
    std::size_t digest = 0;
    for (Index c = 0; c < mesh.getCornerCount(); ++c) {
        const auto [low, high] =
            std::minmax(mesh.cornerVertices[c], mesh.cornerVertices[c % 3 == 2 ? c - 2 : c + 1]);
        const std::uint64_t product = (std::uint64_t{low} << 32 | high) * 0x9E37'79B9'7F4A'7C15;
        digest ^= (product ^ product >> 29) * 0xBF58'476D'1CE4'E5B9;
    }
    return digest == 0;
}

template <class T>
IndexedAttribute<T> gatherAttribute(const Array<const CornerProperty*>& properties,
                                    std::optional<T> CornerProperty::* member) {
    if (std::ranges::none_of(properties,
                             [&](const CornerProperty* property) { return (property->*member).has_value(); }))
        return {};
    return {
        generateArray(properties.size(), [&](Index c) { return (properties[c]->*member).value_or(T(1)); }),
        generateArray(properties.size(),
                      [&](Index c) { return (properties[c]->*member) ? c : kInvalidIndex; })};
}

void readProperties(const XmlPart& part, pugi::xml_node object, std::span<const pugi::xml_node> triangles,
                    const PropertyGroups& groups, Mesh& mesh) {
    static const CornerProperty noProperty;
    const Index objectGroup = part.readIndex(object, "pid", kInvalidIndex);
    const Index objectIndex = part.readIndex(object, "pindex", 0);
    Array<const CornerProperty*> properties(mesh.getCornerCount());
    forEachIndex(triangles.size(), [&](Index face) {
        const pugi::xml_node triangle = triangles[face];
        const Index first = part.readIndex(triangle, "p1", kInvalidIndex);
        const Index group =
            first == kInvalidIndex ? objectGroup : part.readIndex(triangle, "pid", objectGroup);
        std::array<Index, 3> indices;
        indices.fill(first == kInvalidIndex ? objectIndex : first);
        if (first != kInvalidIndex && hasCornerProperties(triangle))
            indices = {first, part.readIndex(triangle, "p2"), part.readIndex(triangle, "p3")};
        for (Index k = 0; k < 3; ++k)
            properties[3 * face + k] =
                group == kInvalidIndex ? &noProperty : &groups.getProperty(triangle, group, indices[k]);
    });
    mesh.colors = gatherAttribute(properties, &CornerProperty::color);
    if (const IndexedAttribute<vec2> uvs = gatherAttribute(properties, &CornerProperty::uv); !uvs.empty())
        mesh.uvSets = {uvs};
    groupFacesByMaterial(
        mesh, generateArray(triangles.size(), [&](Index face) { return properties[3UZ * face]->material; }));
}

}  // namespace

pugi::xml_node findMeshElement(pugi::xml_node object) {
    return findChild(object, "mesh") ? findChild(object, "mesh") : findChild(object, "displacementmesh");
}

std::vector<pugi::xml_node> findTriangleElements(pugi::xml_node object) {
    return findChildren(findChild(findMeshElement(object), "triangles"), "triangle");
}

bool hasCornerProperties(pugi::xml_node triangle) {
    return std::ranges::all_of(std::array{"p1", "p2", "p3"},
                               [&](const char* name) { return *triangle.attribute(name).value() != '\0'; });
}

Mesh read3mfMesh(const XmlPart& part, pugi::xml_node object, const PropertyGroups& groups) {
    const pugi::xml_node element = findMeshElement(object);
    Mesh mesh;
    mesh.name = toValidUtf8(object.attribute("name").value());
    const std::vector<pugi::xml_node> vertices = findChildren(findChild(element, "vertices"), "vertex");
    setPositions(mesh, generateArray(vertices.size(), [&](Index v) {
                     dvec3 position;
                     part.readNumbers(vertices[v], "x", {&position.x, 1});
                     part.readNumbers(vertices[v], "y", {&position.y, 1});
                     part.readNumbers(vertices[v], "z", {&position.z, 1});
                     return position;
                 }));
    const std::vector<pugi::xml_node> triangles = findTriangleElements(object);
    mesh.cornerVertices = readVertexIndices(part, triangles, 3, vertices.size());
    mesh.lines =
        readVertexIndices(part, findChildren(findChild(findChild(element, "beamlattice"), "beams"), "beam"),
                          2, vertices.size());
    mesh.isFlatByDefault = true;
    // Solids that touch stay separate, and a mesh that was saved without shared vertices is welded.
    mesh.preservesConnectivity = isClosedByIndices(mesh);
    readProperties(part, object, triangles, groups, mesh);
    return mesh;
}

}  // namespace normalscope
