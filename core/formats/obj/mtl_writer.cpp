#include "core/formats/obj/mtl_writer.h"

#include "core/base/files.h"
#include "core/formats/common/output.h"
#include "core/formats/common/sidecar_files.h"

#include <ranges>

namespace normalscope {
namespace {

struct OutputStatement {
    std::string keyword;
    std::string value;  ///< Empty if the statement is to be omitted
};

std::string exportTexture(const Scene& scene, const Texture& texture, const Path& libraryDirectory,
                          ExportPlan& plan) {
    if (!texture.hasImage()) return {};
    OutputBuffer out;
    const vec2 offset(texture.offset.x, 1 - texture.scale.y - texture.offset.y);
    if (texture.scale != vec2(1)) out << "-s " << texture.scale << " 1 ";
    if (offset != vec2(0)) out << "-o " << offset << " 0 ";
    if (!texture.isRepeating) out << "-clamp on ";
    const Image& image = scene.images[texture.image];
    out << plan.copyOrReference(libraryDirectory / toPrintable(image.name), image)
               .lexically_relative(libraryDirectory)
               .string();
    if (texture.rotation != 0)
        plan.report.lostFeatures.push_back("rotation of texture " + quoteText(image.name));
    return std::string(out.getText());
}

/// Returns the statements in which `editedMaterial` differs from `originalMaterial`, or all if that is null.
std::vector<OutputStatement> makeMaterialStatements(const Scene& scene, const Material& editedMaterial,
                                                    const Material* originalMaterial,
                                                    const Path& libraryDirectory, ExportPlan& plan) {
    std::vector<OutputStatement> outputStatements;
    const auto addStatementIfChanged = [&]<class T>(const char* keyword, T Material::* field) {
        if (originalMaterial != nullptr && originalMaterial->*field == editedMaterial.*field) return;
        if constexpr (std::is_same_v<T, Texture>) {
            outputStatements.push_back(
                {keyword, exportTexture(scene, editedMaterial.*field, libraryDirectory, plan)});
        } else {
            outputStatements.push_back({keyword, toText(editedMaterial.*field)});
        }
    };
    addStatementIfChanged("Ka", &Material::ambient);
    addStatementIfChanged("Kd", &Material::diffuse);
    addStatementIfChanged("Ks", &Material::specular);
    addStatementIfChanged("Ke", &Material::emissive);
    addStatementIfChanged("Ns", &Material::shininess);
    addStatementIfChanged("d", &Material::opacity);
    if (originalMaterial != nullptr || editedMaterial.metallic != 0)
        addStatementIfChanged("Pm", &Material::metallic);
    addStatementIfChanged("map_Kd", &Material::diffuseMap);
    addStatementIfChanged("map_Ke", &Material::emissiveMap);
    if (originalMaterial == nullptr || originalMaterial->normalMap != editedMaterial.normalMap ||
        originalMaterial->normalScale != editedMaterial.normalScale) {
        const std::string value = exportTexture(scene, editedMaterial.normalMap, libraryDirectory, plan);
        outputStatements.push_back(
            {"map_Bump", value.empty() || editedMaterial.normalScale == 1
                             ? value
                             : "-bm " + toText(editedMaterial.normalScale) + " " + value});
    }
    return outputStatements;
}

class LibraryPatcher {
public:
    /// `directory` is the library's destination, relative to the output directory.
    LibraryPatcher(const MtlLibrary& library, Path directory, ExportPlan& plan)
        : library_(library), directory_(std::move(directory)), plan_(plan) {}

    void patchMaterial(const Scene& editedScene, Index materialIndex, const Material& originalMaterial) {
        const Material& editedMaterial = editedScene.materials[materialIndex];
        for (const OutputStatement& outputStatement :
             makeMaterialStatements(editedScene, editedMaterial, &originalMaterial, directory_, plan_)) {
            const std::string statementText =
                outputStatement.value.empty() ? "" : outputStatement.keyword + " " + outputStatement.value;
            const MtlLibrary::Statement* lastStatement = nullptr;
            bool isReplaced = false;
            for (const MtlLibrary::Statement& statement : library_.statements) {
                if (statement.materialIndex != materialIndex) continue;
                lastStatement = &statement;
                if (statement.keyword == "tr" && outputStatement.keyword == "d") {
                    splices_.push_back({statement.beginOffset, statement.endOffset,
                                        "Tr " + toText(1 - editedMaterial.opacity)});
                }
                // A material may have a height map beside its normal map.
                const bool isMatch = outputStatement.keyword == "map_Bump"
                                         ? std::ranges::contains(kMtlNormalMapKeywords, statement.keyword) &&
                                               statement.imageIndex == originalMaterial.normalMap.image
                                         : statement.keyword == toLowerCase(outputStatement.keyword);
                if (!isMatch) continue;
                const std::string_view keyword =
                    asStringView(library_.text).substr(statement.beginOffset, statement.keyword.size());
                splices_.push_back(
                    {statement.beginOffset, statement.endOffset,
                     statementText.empty() ? "" : std::format("{} {}", keyword, outputStatement.value)});
                isReplaced = true;
            }
            if (!isReplaced && lastStatement != nullptr) {
                splices_.push_back(
                    {lastStatement->endOffset, lastStatement->endOffset,
                     std::string(detectLineEnding(asStringView(library_.text))) + statementText});
            }
        }
    }

    /// Points the normal map statements at the images that an edit replaced.
    void replaceNormalMaps(const Scene& originalScene, const Scene& editedScene) {
        for (const MtlLibrary::Statement& statement : library_.statements) {
            if (statement.imageIndex == kInvalidIndex ||
                !std::ranges::contains(kMtlNormalMapKeywords, statement.keyword) ||
                !isImageReplaced(originalScene, editedScene, statement.imageIndex) || isSpliced(statement))
                continue;
            const Image& image = editedScene.images[statement.imageIndex];
            const Path path = plan_.addSidecarFile(directory_ / image.name, image.bytes);
            splices_.push_back(
                makeSplice(asStringView(library_.text), statement.texturePath,
                           (directory_.empty() ? path : path.lexically_relative(directory_)).string()));
        }
    }

    void copyTextures(const Scene& scene) {
        const std::size_t editCount = splices_.size();
        for (const MtlLibrary::Statement& statement : library_.statements) {
            if (statement.imageIndex == kInvalidIndex || isSpliced(statement, editCount)) {
                continue;
            }
            const Path requestedPath = (directory_ / normalizePath(statement.texturePath)).lexically_normal();
            const Path assignedPath =
                plan_.copyOrReference(requestedPath, scene.images[statement.imageIndex]);
            if (assignedPath == requestedPath) continue;
            splices_.push_back(makeSplice(
                asStringView(library_.text), statement.texturePath,
                (directory_.empty() ? assignedPath : assignedPath.lexically_relative(directory_)).string()));
        }
    }

    [[nodiscard]] bool hasTextChanges() const { return !splices_.empty(); }
    [[nodiscard]] Bytes getPatchedText() const { return applySplices(asStringView(library_.text), splices_); }

private:
    /// Whether one of the first `spliceCount` splices changes `statement`.
    [[nodiscard]] bool isSpliced(const MtlLibrary::Statement& statement,
                                 std::size_t spliceCount = std::numeric_limits<Index>::max()) const {
        return std::ranges::any_of(splices_ | std::views::take(spliceCount), [&](const Splice& splice) {
            return splice.begin >= statement.beginOffset && splice.begin < statement.endOffset;
        });
    }

    const MtlLibrary& library_;
    Path directory_;
    ExportPlan& plan_;
    std::vector<Splice> splices_;
};

/// Returns the new path of `library`, or `std::nullopt` if the OBJ's reference to it remains valid.
std::optional<Path> exportLibrary(const Model& model, const MtlLibrary& library, std::string_view libraryPath,
                                  const Scene& editedScene, ExportPlan& plan) {
    const Path referencedPath = normalizePath(libraryPath);
    const Path requestedPath = plan.confineToOutputDirectory(referencedPath);
    LibraryPatcher patcher(library, requestedPath.parent_path(), plan);
    for (Index m = 0; m < model.scene.materials.size(); ++m) {
        if (editedScene.materials[m] != model.scene.materials[m]) {
            patcher.patchMaterial(editedScene, m, model.scene.materials[m]);
        }
    }
    patcher.replaceNormalMaps(model.scene, editedScene);
    const bool isIntact =
        std::filesystem::exists(library.path) &&
        asStringView(toAsciiCompatible(readFile(library.path))) == asStringView(library.text);
    if (plan.keepsReferences() && !patcher.hasTextChanges() && isIntact) return std::nullopt;
    Path assignedPath = plan.makeReference(library.path);
    if (plan.requestCopy(library.path)) {
        patcher.copyTextures(model.scene);
        assignedPath = plan.updateSidecarFile(requestedPath, patcher.getPatchedText(), library.path);
    } else {
        for (const MtlLibrary::Statement& statement : library.statements)
            plan.inventory.materials[statement.materialIndex] =
                model.scene.materials[statement.materialIndex];
    }
    return assignedPath == referencedPath ? std::nullopt : std::optional(assignedPath);
}

/// Returns the indices of edited materials that no library defines.
std::vector<Index> findUndefinedEditedMaterials(const Model& model, const ObjLayout& layout,
                                                const Scene& editedScene) {
    std::vector<Index> materialIndices;
    for (Index m = 0; m < editedScene.materials.size(); ++m) {
        if (m < model.scene.materials.size() && editedScene.materials[m] == model.scene.materials[m])
            continue;
        const auto definesMaterial = [&](const MtlLibrary& library) {
            return std::ranges::find(library.statements, m, &MtlLibrary::Statement::materialIndex) !=
                   library.statements.end();
        };
        if (std::ranges::none_of(layout.libraries, definesMaterial)) materialIndices.push_back(m);
    }
    return materialIndices;
}

}  // namespace

Path writeMtl(const Scene& scene, std::span<const Index> materialIndices,
              const std::vector<std::string>& materialNames, ExportPlan& plan) {
    OutputBuffer out;
    for (std::size_t i = 0; i < materialIndices.size(); ++i) {
        out << "newmtl " << materialNames[i] << '\n';
        for (const OutputStatement& outputStatement :
             makeMaterialStatements(scene, scene.getMaterial(materialIndices[i]), nullptr, {}, plan)) {
            if (!outputStatement.value.empty())
                out << outputStatement.keyword << ' ' << outputStatement.value << '\n';
        }
        out << "illum 2\n\n";
    }
    return plan.addSidecarFile(plan.makeSidecarFileName("mtl"), toBytes(out.getText()));
}

std::vector<Splice> patchMaterials(const Model& model, const ObjLayout& layout, const Scene& editedScene,
                                   ExportPlan& plan) {
    std::vector<Splice> splices;
    if (const std::vector<Index> addedMaterialIndices =
            findUndefinedEditedMaterials(model, layout, editedScene);
        !addedMaterialIndices.empty()) {
        std::vector<std::string> materialNames(addedMaterialIndices.size());
        std::ranges::transform(addedMaterialIndices, materialNames.begin(),
                               [&](Index m) { return editedScene.materials[m].name; });
        const std::string_view newline = detectLineEnding(asStringView(layout.text));
        std::string text =
            std::format("mtllib {}{}",
                        writeMtl(editedScene, addedMaterialIndices, materialNames, plan).string(), newline);
        // Only faces before the first `usemtl` can lack a material.
        if (addedMaterialIndices.back() >= model.scene.materials.size()) {
            text += std::format("usemtl {}{}", materialNames.back(), newline);
        }
        splices.push_back({layout.segments[0].offset, layout.segments[0].offset, text});
    }
    std::map<std::string_view, std::optional<Path>> assignedPaths;
    for (const auto& [libraryPath, libraryIndex] : layout.libraryReferences) {
        if (!assignedPaths.contains(libraryPath)) {
            assignedPaths[libraryPath] =
                exportLibrary(model, layout.libraries[libraryIndex], libraryPath, editedScene, plan);
        }
        const std::optional<Path>& path = assignedPaths[libraryPath];
        if (!path) continue;
        splices.push_back(makeSplice(asStringView(layout.text), libraryPath, path->string()));
        plan.report.changes.push_back(std::format("path of material library {}, to {}",
                                                  quoteText(libraryPath), quoteText(path->string())));
    }
    return splices;
}

}  // namespace normalscope
