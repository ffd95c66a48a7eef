#include "core/diagnose/finding_selection.h"

#include "core/base/parallel.h"
#include "core/edit/selection_queries.h"

namespace normalscope {

ElementSelection selectFindingElements(const Scene& scene, std::span<const MeshInstance> instances,
                                       std::span<const Finding> findings, const EditContext& context) {
    const auto getElementType = [](const Finding& finding) {
        return finding.elementKind == ElementKind::Corner ? ElementType::Vertex
               : finding.elementKind == ElementKind::Edge ? ElementType::Edge
                                                          : ElementType::Face;
    };
    ElementSelection selection{findings.empty() ? ElementType::Face : getElementType(findings[0])};
    for (const Finding& finding : findings) {
        const auto instance = std::ranges::find(instances, finding.mesh, &MeshInstance::mesh);
        const Surface surface =
            context.cache.getSurface(finding.mesh, scene.meshes[finding.mesh], context.task);
        if (instance == instances.end() || surface.mesh.getFaceCount() == 0) continue;
        const ElementType type = getElementType(finding);
        const Buffer<Index> elements = finding.elementKind == ElementKind::WholeMesh
                                           ? makeIota(surface.mesh.getFaceCount())
                                           : finding.elements;
        const Buffer<ElementId> ids = generateArray(elements.size(), [&](Index i) {
            return type == ElementType::Face ? elements[i]
                                             : getElementId(*surface.topology, type, elements[i]);
        });
        selection.addElements(finding.mesh, instance->node,
                              convertElements(surface, {0, ids}, type, selection.type));
    }
    return selection;
}

}  // namespace normalscope
