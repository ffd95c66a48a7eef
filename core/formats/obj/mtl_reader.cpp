#include "core/formats/obj/mtl_reader.h"

#include "core/base/files.h"
#include "core/formats/common/sidecar_files.h"

namespace normalscope {
namespace {

vec3 readColor(Scanner& scanner) {
    const double firstComponent = scanner.readNumber();
    return scanner.hasTokenOnLine() ? vec3{firstComponent, scanner.readNumber(), scanner.readNumber()}
                                    : vec3(static_cast<float>(firstComponent));
}

bool isNumber(std::string_view token) {
    double value = 0;
    if (token.starts_with('+')) token.remove_prefix(1);
    return !token.empty() && std::from_chars(token.data(), token.data() + token.size(), value).ptr ==
                                 token.data() + token.size();
}

/// Consumes up to three numbers and stores the first two in `values`.
vec2 readOptionNumbers(Scanner& scanner, vec2 values) {
    for (int i = 0; i < 3 && isNumber(Scanner(scanner).readToken()); ++i) {
        const auto value = static_cast<float>(scanner.readNumber());
        if (i < 2) values[i] = value;
    }
    return values;
}

bool isOneOf(std::string_view token, std::initializer_list<std::string_view> candidates) {
    return std::ranges::contains(candidates, token);
}

}  // namespace

Index MtlReader::findOrAddMaterial(std::string_view name) {
    const auto [entry, isNew] = materialIndicesByName_.try_emplace(
        std::string(name), static_cast<Index>(model_.scene.materials.size()));
    if (isNew) model_.scene.materials.emplace_back().name = toValidUtf8(name);
    return entry->second;
}

Index MtlReader::readLibrary(std::string_view libraryPath, std::vector<MtlLibrary>& libraries) {
    const std::optional<Path> path = findSidecarFile(model_.getDirectory(), libraryPath);
    if (!path) {
        model_.addWarning(std::format("material library {} was not found", quoteText(libraryPath)));
        return kInvalidIndex;
    }
    const auto existingLibrary = std::ranges::find(libraries, *path, &MtlLibrary::path);
    if (existingLibrary != libraries.end()) return static_cast<Index>(existingLibrary - libraries.begin());
    try {
        MtlLibrary library{*path, toAsciiCompatible(model_.readSidecarFile(*path)), {}};
        parseLibrary(library);
        // Export copies the libraries, so other file types must not be accepted as one.
        if (library.statements.empty() &&
            getFileExtension(std::filesystem::weakly_canonical(*path)) != "mtl") {
            throw Error(ErrorCode::InvalidData, "the file defines no materials");
        }
        libraries.push_back(std::move(library));
    } catch (const Error& error) {
        model_.addWarning(
            std::format("material library {} could not be read: {}", quoteText(libraryPath), error.what()));
        return kInvalidIndex;
    }

    return static_cast<Index>(libraries.size() - 1);
}

void MtlReader::parseLibrary(MtlLibrary& library) {
    Index materialIndex = kInvalidIndex;
    std::size_t errorCount = 0;
    for (Scanner scanner(asStringView(library.text)); !scanner.isAtEnd(); scanner.skipToNextLine()) {
        if (!scanner.hasTokenOnLine()) continue;
        MtlLibrary::Statement statement{materialIndex, {}, scanner.getOffset(), 0};
        statement.keyword = toLowerCase(scanner.readToken());
        if (statement.keyword == "newmtl")
            statement.materialIndex = materialIndex = findOrAddMaterial(scanner.readRestOfLine());
        if (materialIndex == kInvalidIndex) continue;
        try {
            constexpr std::size_t kMaxErrorCount = 100;
            if (errorCount < kMaxErrorCount) readStatement(scanner, library.path.parent_path(), statement);
        } catch (const Error& error) {
            ++errorCount;
            model_.addWarning(std::format("material library {}, {}",
                                          quoteText(library.path.filename().string()), error.what()));
        }
        scanner.skipToLineEnd();
        statement.endOffset = scanner.getOffset();
        library.statements.push_back(std::move(statement));
    }
    // Exporters leave `Ke` out or black when a map gives the color.
    for (const MtlLibrary::Statement& statement : library.statements) {
        Material& material = model_.scene.materials[statement.materialIndex];
        if (material.emissiveMap.hasImage() && material.emissive == vec3(0)) material.emissive = vec3(1);
    }
}

void MtlReader::readStatement(Scanner& scanner, const Path& directory, MtlLibrary::Statement& statement) {
    const std::string& keyword = statement.keyword;
    Material& material = model_.scene.materials[statement.materialIndex];
    if (keyword == "ka") {
        material.ambient = readColor(scanner);
    } else if (keyword == "kd") {
        material.diffuse = readColor(scanner);
    } else if (keyword == "ks") {
        material.specular = readColor(scanner);
    } else if (keyword == "ke") {
        material.emissive = readColor(scanner);
    } else if (keyword == "ns") {
        material.shininess = static_cast<float>(scanner.readNumber());
    } else if (keyword == "pm") {
        material.metallic = static_cast<float>(scanner.readNumber());
    } else if (keyword == "d") {
        material.opacity = static_cast<float>(scanner.readNumber());
    } else if (keyword == "tr") {
        // Some exporters write opacity to `Tr`, so a value of 1 (fully transparent) is ignored.
        const auto transparency = static_cast<float>(scanner.readNumber());
        if (transparency < 1 && material.opacity == 1) material.opacity = 1 - transparency;
    } else if (keyword == "map_kd") {
        material.diffuseMap = readTexture(scanner, directory, statement);
    } else if (keyword == "map_ke") {
        material.emissiveMap = readTexture(scanner, directory, statement);
    } else if (std::ranges::contains(kMtlNormalMapKeywords, keyword)) {
        float scale = 1;
        const Texture map = readTexture(scanner, directory, statement, &scale);
        const bool isBump = keyword.ends_with("bump");
        // A statement that can only name a normal map takes precedence.
        if (!material.normalMap.hasImage() || (map.hasImage() && (material.isBumpMap || !isBump)))
            std::tie(material.normalMap, material.normalScale, material.isBumpMap) =
                std::tuple(map, scale, isBump && map.hasImage());
    } else if (!isOneOf(keyword, {"newmtl", "illum"})) {
        if (keyword.starts_with("map_") || isOneOf(keyword, {"disp", "decal", "refl"})) {
            readTexture(scanner, directory, statement);
        }
        if (keyword == "map_d") material.alphaCutoff = 0.5F;
        model_.addExtraFeature("MTL statement " + quoteText(keyword));
    }
}

Texture MtlReader::readTexture(Scanner& scanner, const Path& directory, MtlLibrary::Statement& statement,
                               float* bumpScale) {
    Texture texture;
    vec2 offset(0);
    for (Scanner lookahead = scanner;; scanner = lookahead) {
        const std::string_view option = lookahead.readToken();
        if (option == "-s") {
            texture.scale = readOptionNumbers(lookahead, vec2(1));
        } else if (option == "-o") {
            offset = readOptionNumbers(lookahead, vec2(0));
        } else if (option == "-bm" && bumpScale != nullptr) {
            *bumpScale = readOptionNumbers(lookahead, vec2(1)).x;
        } else if (option == "-clamp") {
            texture.isRepeating = lookahead.readToken() != "on";
        } else if (isOneOf(option, {"-t", "-mm", "-bm", "-boost", "-texres"})) {
            readOptionNumbers(lookahead, {});
        } else if (isOneOf(option, {"-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace"})) {
            lookahead.readToken();
        } else {
            break;
        }
    }
    texture.offset = {offset.x, 1 - texture.scale.y - offset.y};
    statement.texturePath = scanner.readRestOfLine();
    if (!statement.texturePath.empty()) {
        texture.image = statement.imageIndex = imageLoader_.load(directory, statement.texturePath);
    }
    return texture;
}

}  // namespace normalscope
