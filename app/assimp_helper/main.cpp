// The process in which Assimp runs. See core/formats/assimp/helper_process.h.

#include "app/assimp_helper/collada_references.h"
#include "app/assimp_helper/declarations.h"
#include "app/assimp_helper/import_scene.h"
#include "core/base/files.h"
#include "core/platform/child_process.h"

#include <assimp/Importer.hpp>
#include <assimp/config.h>

namespace normalscope {
namespace {

HelperResponse importModel(const HelperRequest& request) {
    // Static, because the process exits without freeing the scene.
    static Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);

    Bytes content = getFileExtension(request.path) == "dae" ? resolveColladaReferences(request) : Bytes();
    if (content.empty()) content = request.content;
    const aiScene* scene = content.empty()
                               ? importer.ReadFile(request.path, 0)
                               : importer.ReadFileFromMemory(content.data(), content.size(), 0,
                                                             getFileExtension(request.path).c_str());
    if (scene == nullptr) throw Error(ErrorCode::InvalidData, importer.GetErrorString());
    HelperResponse response = convertAssimpScene(*scene);
    readDeclarations(request, *scene, response);
    return response;
}

HelperResponse handleRequest(std::string_view bytes) {
    try {
        return importModel(deserializeMessage<HelperRequest>(bytes).value());
    } catch (const Error& error) {
        return {error.code, error.what()};
    } catch (const std::bad_alloc&) {
        return {ErrorCode::LimitExceeded, "Assimp ran out of memory; the file may be corrupt"};
    } catch (const std::exception& error) {
        return {ErrorCode::InvalidData, error.what()};
    }
}

}  // namespace
}  // namespace normalscope

int main() {
    using namespace normalscope;
    platform::serveParentProcess(
        [](std::string_view bytes) { return serializeMessage(handleRequest(bytes)); });
}
