#pragma once

#include "core/formats/common/shared_sidecars.h"
#include "core/formats/common/source_model.h"
#include "core/scene/pose.h"

#include <functional>
#include <map>
#include <set>

namespace normalscope {

/// Receives the bytes of a file, in order.
using ByteSink = std::function<void(std::string_view)>;

/// Lists what an export preserves, changes and discards.
struct ExportReport {
    std::vector<std::string> preservedFeatures;
    std::vector<std::string> changes;
    std::vector<std::string> lostFeatures;
    std::vector<std::string> warnings;
    bool losesEdits = false;  ///< Whether `lostFeatures` includes user edits

    /// Records the vertices duplicated for a format with one normal per vertex.
    void addVertexSplit(std::size_t duplicatedVertexCount);
    /// Records transcoding if `patchedText`, the ASCII-compatible source of a patch, is not `sourceBytes`.
    void addEncodingChange(const Bytes& sourceBytes, const Bytes& patchedText);
};

struct ExportOptions {
    AnimationTime animationTime{};  ///< Pose to bake for formats without animation
    bool useAscii = false;          ///< Applies to conversion to PLY or STL, not to patching
    Path assetRoot{};  ///< Files under it may be copied or embedded, like those in the model's directory
    bool rebakesNormalMaps =
        false;  ///< Re-encodes the maps under edited normals, so that they shade as before
    /// The exports of a batch share it by copying these options.
    std::shared_ptr<SharedSidecarIndex> sharedSidecars = std::make_shared<SharedSidecarIndex>();
};

/// The output files and the report of an export, computed before anything is written.
class ExportPlan {
public:
    using ContentWriter = std::function<void(const ByteSink&)>;

    ExportPlan(std::shared_ptr<const Model> model, const Path& outputPath,
               const FormatDescriptor& outputFormat, ExportOptions exportOptions);

    [[nodiscard]] const Path& getPath() const { return path_; }
    [[nodiscard]] Path getDirectory() const { return path_.parent_path(); }
    [[nodiscard]] const FormatDescriptor& getFormat() const { return *format_; }
    [[nodiscard]] const ExportOptions& getOptions() const { return options_; }
    /// Whether the output is in the model's directory, where the model's relative paths remain valid.
    [[nodiscard]] bool isInModelDirectory() const;
    /// Whether a patch can leave the paths of unchanged sidecar files as they are.
    [[nodiscard]] bool keepsReferences() const { return options_.assetRoot.empty() && isInModelDirectory(); }
    [[nodiscard]] bool isInPlace() const { return isSameFile(model_->path, path_); }
    [[nodiscard]] std::vector<Path> getSidecarFiles() const;
    /// Returns the output file name with its extension replaced by `extension`.
    [[nodiscard]] Path makeSidecarFileName(const std::string& extension) const;

    /// `writer` is called later, so it must own all the data that it uses except the model.
    void setContent(ContentWriter writer) { contentWriter_ = std::move(writer); }
    void setContent(const Bytes& bytes);

    /// Returns `requestedPath` if it resolves inside the output directory, and otherwise only its file name.
    [[nodiscard]] Path confineToOutputDirectory(const Path& requestedPath) const;
    /// Plans a sidecar file under the output directory and returns its relative path. That is `requestedPath`
    /// unless it would escape the directory or overwrite a file with different content.
    Path addSidecarFile(const Path& requestedPath, const Bytes& bytes);

    /// Like `addSidecarFile` for a new version of the model's sidecar file `sourcePath`, which an export in
    /// place overwrites unless another model uses it.
    Path updateSidecarFile(const Path& requestedPath, const Bytes& bytes, const Path& sourcePath);

    /// Returns whether the content of the model's sidecar file `sourcePath` may be copied or embedded, and
    /// records the answer in `externalFiles`. True for an empty path.
    bool requestCopy(const Path& sourcePath);

    /// Returns the path of `sourcePath` relative to the output directory.
    [[nodiscard]] Path makeReference(const Path& sourcePath) const;

    /// Returns the relative path of a copy of `file` if `requestCopy` allows one, and otherwise of the
    /// original.
    Path copyOrReference(const Path& requestedPath, const Image& file) {
        return requestCopy(file.sourcePath) ? addSidecarFile(requestedPath, file.bytes)
                                            : makeReference(file.sourcePath);
    }

    /// Streams the main file's bytes to `sink` instead of the file system.
    void writeContent(const ByteSink& sink) const { contentWriter_(sink); }
    /// Writes all files to temporary files and renames them once all are complete. Throws `Error` on failure.
    void writeFiles(Task& task) const;

    ExportReport report;
    SceneInventory inventory;  ///< What the output holds
    /// The files outside the model's directory that the output uses, and whether each is copied or embedded.
    std::map<Path, bool> externalFiles;

private:
    std::shared_ptr<const Model> model_;
    Path path_;
    const FormatDescriptor* format_;
    ExportOptions options_;
    ContentWriter contentWriter_;
    struct SidecarFile {
        Path path;
        Bytes bytes;
        bool replacesSource = false;
    };
    std::vector<SidecarFile> sidecarFiles_;  ///< A file follows those that it references
    std::set<Path> claimedPaths_;
    std::map<Path, int> lastSuffixNumbers_;  ///< By requested path
    std::map<std::pair<const char*, std::size_t>, std::pair<Bytes, std::size_t>>
        contentHashes_;                                           ///< By address and size
    std::map<std::pair<Path, std::size_t>, Path> assignedPaths_;  ///< By requested path and content hash
};

}  // namespace normalscope
