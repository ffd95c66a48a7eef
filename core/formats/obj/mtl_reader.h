#pragma once

#include "core/formats/common/image_loader.h"
#include "core/formats/common/scanner.h"

namespace normalscope {

/// An MTL file and the byte ranges of its statements.
struct MtlLibrary {
    struct Statement {
        Index materialIndex;
        std::string keyword;  ///< Lowercase
        std::size_t beginOffset;
        std::size_t endOffset;  ///< Offset of the line ending
        /// For texture statements: the path as a view into `text`, and the scene image index.
        std::string_view texturePath{};
        Index imageIndex = kInvalidIndex;
    };

    Path path;
    Bytes text;
    std::vector<Statement> statements;
};

/// The lower-case keywords of the statements that name a normal map. The last two may name a height map.
inline constexpr std::array<std::string_view, 4> kMtlNormalMapKeywords{"norm", "map_kn", "map_bump", "bump"};

/// Reads the material libraries of an OBJ into its scene. Errors become warnings, because the geometry is
/// still usable.
class MtlReader {
public:
    explicit MtlReader(Model& model) : model_(model), imageLoader_(model) {}

    /// Returns the index of the library in `libraries`, or `kInvalidIndex` if it cannot be read.
    Index readLibrary(std::string_view libraryPath, std::vector<MtlLibrary>& libraries);
    /// Adds the materials in `library.text`.
    void parseLibrary(MtlLibrary& library);
    /// Returns the index of material `name`. Adds a default material if no library defines it.
    Index findOrAddMaterial(std::string_view name);

private:
    void readStatement(Scanner& scanner, const Path& directory, MtlLibrary::Statement& statement);
    /// `bumpScale` receives the `-bm` option.
    Texture readTexture(Scanner& scanner, const Path& directory, MtlLibrary::Statement& statement,
                        float* bumpScale = nullptr);

    Model& model_;
    ImageLoader imageLoader_;
    std::map<std::string, Index, std::less<>> materialIndicesByName_;
};

}  // namespace normalscope
