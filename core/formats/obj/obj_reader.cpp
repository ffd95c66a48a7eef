#include "core/formats/obj/obj_reader.h"

#include "core/base/files.h"
#include "core/formats/common/sidecar_files.h"
#include "core/formats/obj/obj_layout.h"
#include "core/formats/obj/obj_meshes.h"

namespace normalscope {
namespace {

void readLibraries(std::string_view argument, MtlReader& reader, Model& model, ObjLayout& layout) {
    // The argument is either one file name that contains spaces or a list of file names.
    std::vector<std::string_view> fileNames{argument};
    if (!findSidecarFile(model.getDirectory(), argument)) {
        Scanner scanner(argument);
        std::vector<std::string_view> tokens;
        while (scanner.hasTokenOnLine()) tokens.push_back(scanner.readToken());
        if (std::ranges::all_of(
                tokens, [](std::string_view fileName) { return getFileExtension(fileName) == "mtl"; })) {
            fileNames = tokens;
        }
    }
    for (const std::string_view fileName : fileNames) {
        if (const Index libraryIndex = reader.readLibrary(fileName, layout.libraries);
            libraryIndex != kInvalidIndex) {
            layout.libraryReferences.push_back({fileName, libraryIndex});
        }
    }
}

Index parseSmoothingGroup(std::string_view argument) {
    Index group = 0;
    std::from_chars(argument.data(), argument.data() + argument.size(), group);
    return argument == "on" ? 1 : group;
}

std::vector<ObjRun> findRuns(const ObjData& data, MtlReader& materialReader) {
    std::vector<ObjRun> runs;
    ObjRun run;
    for (std::size_t i = 0; i < data.markers.size(); ++i) {
        const ObjMarker& marker = data.markers[i];
        switch (marker.kind) {
            case ObjMarker::Kind::Object:
                ++run.objectIndex;
                run.objectName = marker.argument;
                run.groupName = {};
                break;
            case ObjMarker::Kind::Group: run.groupName = marker.argument; break;
            case ObjMarker::Kind::Material:
                run.materialIndex = materialReader.findOrAddMaterial(marker.argument);
                break;
            case ObjMarker::Kind::Smoothing: run.smoothingGroup = parseSmoothingGroup(marker.argument); break;
            default: break;
        }
        run.offset = marker.offset;
        run.beginCounts = marker.precedingCounts;
        run.endCounts = i + 1 < data.markers.size() ? data.markers[i + 1].precedingCounts : data.getCounts();
        runs.push_back(run);
    }
    return runs;
}

}  // namespace

void readObj(Model& model, Task& task) {
    const auto layout = std::make_shared<ObjLayout>();
    layout->text = toAsciiCompatible(model.bytes);
    ObjData data = parseObj(asStringView(layout->text), task);
    if (data.hasComments) model.addExtraFeature(Model::kCommentsFeature);
    if (data.hasUndefinedAttributes)
        model.addWarning("faces have normal or UV indices, but the file has no such values");
    layout->hasFreeFormGeometry = data.hasFreeFormGeometry;
    if (data.hasFreeFormGeometry) {
        model.addExtraFeature("free-form curves and surfaces");
        model.addWarning("free-form curves and surfaces are not displayed");
    }

    MtlReader materialReader(model);
    for (const ObjMarker& marker : data.markers) {
        if (marker.kind == ObjMarker::Kind::Library)
            readLibraries(marker.argument, materialReader, model, *layout);
    }
    layout->normalCount = data.normals.size();
    std::vector<ObjRun> runs = findRuns(data, materialReader);
    std::vector<ObjMesh> objMeshes = buildObjMeshes(std::move(data), runs);

    for (ObjMesh& objMesh : objMeshes) {
        if (objMesh.mesh.name.empty()) objMesh.mesh.name = toValidUtf8(model.path.stem().string());
        model.scene.addMeshNode(std::move(objMesh.mesh));
        layout->fileNormalIndices.push_back(objMesh.fileNormalIndices);
    }

    std::vector<Index> meshFaceCounts(model.scene.meshes.size(), 0);
    for (const ObjRun& run : runs) {
        const bool hasFaces = run.getFaceCount() > 0;
        layout->segments.push_back({run.offset, run.beginCounts.normalCount,
                                    hasFaces ? run.mesh : kInvalidIndex,
                                    hasFaces ? meshFaceCounts[run.mesh] : 0});
        if (hasFaces) meshFaceCounts[run.mesh] += static_cast<Index>(run.getFaceCount());
    }
    model.patcher = layout;
}

FeatureDigests ObjLayout::digestExtraFeatures(const Model& model) const {
    FeatureDigests digests;
    for (const MtlLibrary& library : libraries) {
        for (const MtlLibrary::Statement& statement : library.statements) {
            const std::string feature = "MTL statement " + quoteText(statement.keyword);
            if (!std::ranges::contains(model.extraFeatures, feature)) continue;
            // An export may rename a texture.
            digests[feature] +=
                (2UZ * statement.materialIndex + 1) *
                std::hash<std::string_view>()(
                    statement.imageIndex != kInvalidIndex
                        ? asStringView(model.scene.images[statement.imageIndex].bytes)
                        : asStringView(library.text)
                              .substr(statement.beginOffset, statement.endOffset - statement.beginOffset));
        }
    }
    return digests;
}

}  // namespace normalscope
