#include "core/formats/common/export_plan.h"
#include "core/formats/common/output.h"
#include "core/formats/common/scanner.h"
#include "core/formats/stl/stl_layout.h"

namespace normalscope {
namespace {

/// Skips `keywordCount` tokens and returns the text of the three numbers that follow.
std::string_view readVectorText(Scanner& scanner, int keywordCount) {
    for (int i = 0; i < keywordCount; ++i) {
        scanner.skipWhitespace();
        scanner.readToken();
    }
    const char* first = scanner.readToken().data();
    scanner.readToken();
    const std::string_view last = scanner.readToken();
    return {first, last.data() + last.size()};
}

void patchAsciiFacet(std::string_view text, std::size_t offset, const vec3& normal, bool isReversed,
                     std::vector<Splice>& splices) {
    Scanner scanner(text, offset, text.size());
    splices.push_back(makeSplice(text, readVectorText(scanner, 1), toText(normal)));
    const std::array<std::string_view, 3> corners{readVectorText(scanner, 3), readVectorText(scanner, 1),
                                                  readVectorText(scanner, 1)};
    if (!isReversed) return;
    splices.push_back(makeSplice(text, corners[0], std::string(corners[2])));
    splices.push_back(makeSplice(text, corners[2], std::string(corners[0])));
}

void patchBinaryFacet(char* facet, const vec3& normal, bool isReversed) {
    std::memcpy(facet, &normal, sizeof normal);
    if (isReversed)
        std::swap_ranges(facet + sizeof(vec3), facet + 2 * sizeof(vec3), facet + 3 * sizeof(vec3));
}

}  // namespace

void StlLayout::patch(const Model& model, const Scene& edited, ExportPlan& plan, Task& /*task*/) const {
    if (!isAnyMeshEdited(model.scene, edited)) return plan.setContent(model.bytes);
    Array<char> binary = text.empty() ? copyToArray(model.bytes) : Array<char>();
    std::vector<Splice> splices;
    std::size_t facet = 0;
    for (std::size_t m = 0; m < edited.meshes.size(); ++m) {
        const Mesh& mesh = edited.meshes[m];
        for (Index face = 0; face < mesh.getFaceCount(); ++face, ++facet) {
            const vec3 normal = mesh.normals.at(3 * face);
            if (!mesh.isFaceReversed(face) &&
                isBitwiseEqual(normal, model.scene.meshes[m].normals.at(3 * face))) {
                continue;
            }
            if (text.empty()) {
                patchBinaryFacet(&binary[kHeaderBytes + facet * kFacetBytes], normal,
                                 mesh.isFaceReversed(face));
            } else {
                patchAsciiFacet(asStringView(text), facetOffsets[facet], normal, mesh.isFaceReversed(face),
                                splices);
            }
        }
    }
    if (text.empty()) return plan.setContent(std::move(binary));
    plan.report.addEncodingChange(model.bytes, text);
    plan.setContent(applySplices(asStringView(text), std::move(splices)));
}

}  // namespace normalscope
