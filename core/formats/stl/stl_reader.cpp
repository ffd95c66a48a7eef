#include "core/formats/stl/stl_reader.h"

#include "core/base/limits.h"
#include "core/formats/common/mesh_assembly.h"
#include "core/formats/common/output.h"
#include "core/formats/common/scanner.h"
#include "core/formats/stl/stl_layout.h"
#include "core/geometry/face_normals.h"
#include "core/geometry/weld.h"

namespace normalscope {
namespace {

/// Case-insensitive comparison. Keywords contain only letters, so setting bit 0x20 folds the case.
bool isKeyword(std::string_view token, std::string_view keyword) {
    return token == keyword ||
           std::ranges::equal(token, keyword, [](char a, char b) { return (a | 0x20) == b; });
}

/// Some exporters write a NUL terminator after the text.
std::string_view trimNullPadding(std::string_view text) {
    return text.substr(0, text.find_last_not_of('\0') + 1);
}

bool isAsciiStl(std::string_view text) {
    // A binary header may also start with "solid", but its facet count contains a non-text byte.
    constexpr std::size_t kProbeSize = 512;
    const auto isBinaryByte = [](char c) { return static_cast<unsigned char>(c) < '\t'; };
    Scanner scanner(text);
    scanner.skipWhitespace();
    return isKeyword(scanner.readToken().substr(0, 5), "solid") &&
           std::ranges::none_of(text.substr(0, kProbeSize), isBinaryByte);
}

void addSolidMesh(Mesh mesh, Array<vec3> normals, Model& model) {
    mesh.preservesConnectivity = mesh.isFlatByDefault = true;
    const std::size_t zeroNormalCount = countIndicesIf(normals.size(), [&](Index face) {
        if (normals[face] != vec3(0)) return false;
        normals[face] = normalizeOrDefault(computeFaceNormal(mesh, face).unitNormal, kFallbackNormal);
        return true;
    });
    if (zeroNormalCount == normals.size()) mesh.normalSource = NormalSource::Importer;
    mesh.normals = {std::move(normals), computeCornerFaces(mesh)};
    if (mesh.name.empty()) mesh.name = toValidUtf8(model.path.stem().string());
    model.scene.addMeshNode(std::move(mesh));
}

void readBinaryStl(Model& model) {
    constexpr std::size_t kHeaderSize = StlLayout::kHeaderBytes;
    constexpr std::size_t kFacetSize = StlLayout::kFacetBytes;
    const Bytes& bytes = model.bytes;
    if (bytes.size() < kHeaderSize) {
        throwError("byte {}: unexpected end of file in the {}-byte header; the file may be truncated",
                   bytes.size(), kHeaderSize);
    }
    const std::size_t availableFacetCount = (bytes.size() - kHeaderSize) / kFacetSize;
    std::size_t facetCount = loadUnaligned<std::uint32_t>(&bytes[kHeaderSize - 4]);
    // Exporters that write to a non-seekable stream leave the facet count at 0.
    if (facetCount == 0 && (bytes.size() - kHeaderSize) % kFacetSize == 0) facetCount = availableFacetCount;
    if (facetCount > availableFacetCount) {
        throwError("byte {}: the header declares {}, but the file contains {}; it may be truncated",
                   bytes.size(), formatCount(facetCount, "facet"), availableFacetCount);
    }
    limits::checkLimit(3 * facetCount, limits::kMaxElementCount, "corner");

    const char* facetData = bytes.data() + kHeaderSize;
    const WeldMap welding = weldTriangles(facetData + sizeof(vec3), kFacetSize, facetCount);
    Mesh mesh;
    mesh.cornerVertices = welding.vertexPoints;
    mesh.positions = generateArray(welding.getPointCount(), [&](Index point) {
        const std::size_t corner = welding.pointVertices[point];
        return loadUnaligned<vec3>(facetData + corner / 3 * kFacetSize + (corner % 3 + 1) * sizeof(vec3));
    });
    std::atomic<bool> hasAttributes = false;
    Array<vec3> normals = generateArray(facetCount, [&](Index face) {
        if (loadUnaligned<std::uint16_t>(facetData + (face + 1) * kFacetSize - 2) != 0 && !hasAttributes)
            hasAttributes = true;
        return loadUnaligned<vec3>(facetData + face * kFacetSize);
    });
    if (hasAttributes) model.addExtraFeature("facet attribute bytes, which may be colors");
    addSolidMesh(std::move(mesh), std::move(normals), model);
}

struct ParsedFacets {
    struct Solid {
        std::size_t firstFacet;
        std::string_view name;
    };

    Array<dvec3> corners;
    Array<vec3> normals;
    Array<std::size_t> offsets;
    std::vector<Solid> solids;
    bool isTerminated = false;
};

void expectKeyword(Scanner& scanner, std::string_view keyword) {
    scanner.skipWhitespace();
    Scanner savedScanner = scanner;
    if (!isKeyword(scanner.readToken(), keyword)) savedScanner.throwExpectedError(quoteText(keyword));
}

void parseFacets(Scanner scanner, ParsedFacets& facets) {
    facets.corners.clear();
    facets.normals.clear();
    facets.offsets.clear();
    facets.solids.clear();
    for (scanner.skipWhitespace(); !scanner.isAtEnd(); scanner.skipWhitespace()) {
        Scanner savedScanner = scanner;
        const std::string_view token = scanner.readToken();
        facets.isTerminated = isKeyword(token.substr(0, 8), "endsolid") || isKeyword(token, "end");
        if (facets.isTerminated || isKeyword(token, "color")) {
            scanner.skipToLineEnd();
        } else if (isKeyword(token.substr(0, 5), "solid")) {
            facets.solids.push_back({facets.normals.size(), scanner.readRestOfLine()});
        } else if (isKeyword(token, "facet")) {
            facets.offsets.push_back(scanner.getOffset());
            expectKeyword(scanner, "normal");
            facets.normals.emplace_back(scanner.readVec3());
            expectKeyword(scanner, "outer");
            expectKeyword(scanner, "loop");
            for (int i = 0; i < 3; ++i) {
                expectKeyword(scanner, "vertex");
                facets.corners.push_back(scanner.readPosition());
            }
            expectKeyword(scanner, "endloop");
            expectKeyword(scanner, "endfacet");
        } else {
            savedScanner.throwExpectedError(R"("facet" or "endsolid")");
        }
    }
}

void readAsciiStl(Model& model, StlLayout& layout, Task& task) {
    const std::string_view text = trimNullPadding(asStringView(layout.text));
    const std::vector<std::size_t> chunkOffsets = splitIntoChunks(text, [&](std::size_t offset) {
        Scanner scanner(text, offset, text.size());
        do {
            scanner.skipToNextLine();
        } while (!scanner.isAtEnd() && !isKeyword(Scanner(scanner).readToken(), "facet"));
        return scanner.getOffset();
    });
    task.beginStage("Reading", chunkOffsets.size() - 1);
    ParsedFacets allFacets;
    allFacets.corners.reserve(text.size() / 40);
    runOrderedPipeline<ParsedFacets>(
        chunkOffsets.size() - 1,
        [&](std::size_t i, ParsedFacets& chunk) {
            parseFacets(Scanner(text, chunkOffsets[i], chunkOffsets[i + 1]), chunk);
        },
        [&](std::size_t, const ParsedFacets& chunk) {
            for (const auto& [firstFacet, name] : chunk.solids) {
                allFacets.solids.push_back({allFacets.normals.size() + firstFacet, name});
            }
            allFacets.corners.append_range(chunk.corners);
            allFacets.normals.append_range(chunk.normals);
            layout.facetOffsets.append_range(chunk.offsets);
            allFacets.isTerminated = chunk.isTerminated;
            limits::checkLimit(allFacets.corners.size(), limits::kMaxElementCount, "corner");
            task.advance();
        });
    if (!allFacets.isTerminated) {
        Scanner(text, text.size(), text.size())
            .throwError("expected \"endsolid\" but reached the end of the file; it may be truncated");
    }

    limits::checkLimit(allFacets.solids.size(), limits::kMaxNodeCount, "solid");
    for (std::size_t s = 0; s < allFacets.solids.size(); ++s) {
        const std::size_t firstFacet = allFacets.solids[s].firstFacet;
        const std::size_t facetCount = (s + 1 < allFacets.solids.size() ? allFacets.solids[s + 1].firstFacet
                                                                        : allFacets.normals.size()) -
                                       firstFacet;
        if (facetCount == 0) continue;
        Mesh mesh;
        mesh.name = toValidUtf8(allFacets.solids[s].name);
        setPositions(mesh, std::span(allFacets.corners).subspan(3 * firstFacet, 3 * facetCount));
        const WeldMap welding = weldVertices(mesh.positions);
        mesh.positions = gatherValues(mesh.positions, welding.pointVertices);
        mesh.cornerVertices = welding.vertexPoints;
        if (firstFacet > 0) {
            mesh.sourceFaceIndices =
                generateArray(facetCount, [&](Index face) { return static_cast<Index>(firstFacet + face); });
        }
        addSolidMesh(
            std::move(mesh),
            {allFacets.normals.data() + firstFacet, allFacets.normals.data() + firstFacet + facetCount},
            model);
    }
}

}  // namespace

void readStl(Model& model, Task& task) {
    const auto layout = std::make_shared<StlLayout>();
    if (const Bytes text = toAsciiCompatible(model.bytes); isAsciiStl(trimNullPadding(asStringView(text)))) {
        layout->text = text;
        readAsciiStl(model, *layout, task);
    } else {
        readBinaryStl(model);
    }
    model.scene.upAxis = UpAxis::Z;
    model.patcher = layout;
}

}  // namespace normalscope
