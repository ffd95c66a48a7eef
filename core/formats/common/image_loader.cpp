#include "core/formats/common/image_loader.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/formats/common/sidecar_files.h"
#include "core/image/image.h"

namespace normalscope {

Index ImageLoader::load(const Path& directory, std::string_view reference) {
    const auto [entry, isNew] =
        imageIndexByPath_.try_emplace(directory / normalizePath(reference), kInvalidIndex);
    if (!isNew) return entry->second;
    const std::optional<Path> file = findSidecarFile(directory, reference);
    if (!file) {
        model_.addWarning(std::format("texture {} was not found", quoteText(reference)));
        return kInvalidIndex;
    }
    try {
        entry->second = embed(file->filename().string(), model_.readSidecarFile(*file));
        if (entry->second != kInvalidIndex) model_.scene.images[entry->second].sourcePath = *file;
    } catch (const Error& error) {
        model_.addWarning(
            std::format("texture {} could not be read: {}", quoteText(reference), error.what()));
    }
    return entry->second;
}

Index ImageLoader::embed(std::string_view name, const Bytes& bytes) {
    const std::optional<std::string> imageFormat = detectImageFormat(bytes);
    if (!imageFormat || exceedsImageLimits(bytes)) {
        model_.addWarning(std::format("texture {} {}", quoteText(name),
                                      imageFormat ? "exceeds the image size limit" : "is not an image"));
        return kInvalidIndex;
    }
    Path file = normalizePath(toValidUtf8(name)).filename();
    if (file.empty() || file.string().starts_with('.')) file = "texture";
    const std::string extension = getFileExtension(file);
    if (extension != *imageFormat && extension != "jpeg" && extension != "tiff") file += "." + *imageFormat;
    model_.scene.images.push_back({file.string(), bytes});
    return static_cast<Index>(model_.scene.images.size() - 1);
}

}  // namespace normalscope
