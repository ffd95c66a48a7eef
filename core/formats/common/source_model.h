#pragma once

#include "core/base/files.h"
#include "core/base/task.h"
#include "core/formats/common/format_descriptor.h"
#include "core/scene/scene.h"

#include <map>
#include <mutex>

namespace normalscope {

class ExportPlan;

/// The state of a model's files when they were last read or written by this process. Thread-safe.
class FileStamps {
public:
    void setStamp(const Path& path, const FileStamp& stamp);
    /// Throws `Error` if another program has changed the file at `path`.
    void checkUnchanged(const Path& path) const;

private:
    mutable std::mutex mutex_;
    std::map<Path, FileStamp> stamps_;
};

/// Order-independent hashes of the values of a model's extra features, by name.
using FeatureDigests = std::map<std::string, std::size_t>;

/// A loaded model file: its bytes, its scene, and the layout of that scene in the bytes. Export uses only
/// this data, so it is unaffected if the file is modified or deleted after loading.
struct Model {
    Path path;
    std::string extension;                     ///< Of `path`, in lower case and without the dot
    const FormatDescriptor* format = nullptr;  ///< Null if `extension` is not registered
    Bytes bytes;
    Scene scene;
    std::vector<Path> sidecarFiles;  ///< Material, buffer and texture files read with the model
    std::vector<Path>
        alternativeSkins;  ///< For MD2: the images that could be its skin, relative to its directory
    std::shared_ptr<FileStamps> fileStamps = std::make_shared<FileStamps>();
    std::vector<std::string> warnings;
    /// File content that `Scene` does not represent. Patching preserves it; conversion discards it.
    std::vector<std::string> extraFeatures;
    static constexpr const char* kCommentsFeature =
        "comments";  ///< Entry of `extraFeatures` that is not model data

    /// Rewrites the source file with the edits of a scene and preserves all other bytes.
    class Patcher {
    public:
        virtual ~Patcher() = default;
        /// If false, `patch` requires an unedited scene.
        [[nodiscard]] virtual bool supportsEdits() const { return true; }
        /// Hashes the data that a patch carries along, so that no edit changes the result.
        [[nodiscard]] virtual FeatureDigests digestExtraFeatures(const Model& /*model*/) const { return {}; }
        virtual void patch(const Model& model, const Scene& edited, ExportPlan& plan, Task& task) const = 0;
    };
    std::shared_ptr<const Patcher> patcher;

    [[nodiscard]] Path getDirectory() const { return std::filesystem::absolute(path).parent_path(); }
    [[nodiscard]] bool canBePatchedAs(const FormatDescriptor& outputFormat, bool hasEdits = true) const {
        return patcher && format->read == outputFormat.read && (!hasEdits || patcher->supportsEdits());
    }
    /// Reads `file` and adds it to `sidecarFiles`.
    [[nodiscard]] Bytes readSidecarFile(const Path& file);

    /// Throws `Error` if writing to `outputPath` would overwrite one of `sidecarFiles`.
    void checkNotSidecarFile(const Path& outputPath) const;
    /// Appends `warning` to `warnings` unless it is a duplicate.
    void addWarning(std::string warning);
    void addExtraFeature(std::string feature);
};

}  // namespace normalscope
