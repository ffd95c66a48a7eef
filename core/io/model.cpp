#include "core/io/model.h"

#include "core/base/text.h"
#include "core/formats/assimp/assimp_reader.h"
#include "core/io/format_registry.h"
#include "core/io/validate.h"

#include <algorithm>

namespace normalscope {
namespace {

/// Assimp detects some formats by content, under extensions that are too generic to register.
void readUnregisteredFormat(Model& model, Task& task) {
    try {
        readWithAssimp(model, task);
    } catch (const Error& error) {
        if (error.code != ErrorCode::InvalidData) throw;
        throwError(ErrorCode::Unsupported, "{}, and Assimp cannot import the content: {}",
                   model.extension.empty()
                       ? "no file extension"
                       : "unknown file extension " + quoteText(model.path.extension().string()),
                   error.what());
    }
}

void readContent(Model& model, Task& task) {
    if (isUnsupportedModelFile(model.path))
        throwError(ErrorCode::Unsupported,
                   "the format .{} is not supported; export the model as GLB, FBX or OBJ", model.extension);
    if (model.format == nullptr) return readUnregisteredFormat(model, task);
    try {
        model.format->read(model, task);
    } catch (const ObsoleteFormatVersion&) {
        readWithAssimp(model, task);
    }
}

}  // namespace

Model readModel(const Path& path, Task& task) {
    task.beginStage("Reading");
    const FileStamp stamp = readFileStamp(path);
    Model model = readModel(path, readFile(path), task);
    model.fileStamps->setStamp(path, stamp);
    return model;
}

Model readModel(const Path& path, Bytes bytes, Task& task) {
    if (bytes.empty()) throwError("the file is empty");
    if (asStringView(bytes).starts_with("version https://git-lfs")) {
        throwError("this is a Git LFS pointer, not the model; fetch the model with \"git lfs pull\"");
    }
    Model model;
    model.path = path;
    model.extension = getFileExtension(path);
    model.format = findFormat(path);
    model.bytes = std::move(bytes);
    readContent(model, task);
    if (model.format != nullptr) {
        model.scene.cullsBackFaces = model.format->cullsBackFaces;
        model.scene.describesSolids = model.format->describesSolids;
        model.scene.declaresUpAxis |= model.format->upAxis.has_value();
        model.scene.upAxis = model.format->upAxis.value_or(model.scene.upAxis);
        if (model.format->metersPerUnit) model.scene.metersPerUnit = model.format->metersPerUnit;
    }
    validateScene(model.scene);
    if (std::ranges::none_of(model.scene.meshes, &Mesh::hasPrimitives))
        throwError("the file contains no geometry");
    return model;
}

}  // namespace normalscope
