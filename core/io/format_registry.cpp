#include "core/io/format_registry.h"

#include "core/formats/3mf/3mf_format.h"
#include "core/formats/assimp/assimp_format.h"
#include "core/formats/fbx/fbx_format.h"
#include "core/formats/gltf/gltf_format.h"
#include "core/formats/md2/md2_format.h"
#include "core/formats/obj/obj_format.h"
#include "core/formats/off/off_format.h"
#include "core/formats/ply/ply_format.h"
#include "core/formats/stl/stl_format.h"

#include <algorithm>

namespace normalscope {

std::span<const FormatDescriptor> getFormats() {
    static const std::vector<FormatDescriptor> formats{
        describeGlbFormat(),                //
        describeGltfFormat(),               //
        describeObjFormat(),                //
        describePlyFormat(),                //
        describeStlFormat(),                //
        describeColladaFormat(),            //
        describeOffFormat(),                //
        describeMd2Format(),                //
        describeFbxFormat(),                //
        describe3mfFormat(),                //
        describeAmfFormat(),                //
        describeOtherFormatsWithNormals(),  //
        describeOtherFormatsWithoutNormals(),
    };
    return formats;
}

const FormatDescriptor* findFormat(const Path& path) {
    const std::string extension = getFileExtension(path);
    for (const FormatDescriptor& format : getFormats()) {
        if (std::ranges::contains(format.extensions, extension)) return &format;
    }
    return nullptr;
}

const FormatDescriptor* findExportFormat(const Path& path) {
    const FormatDescriptor* format = findFormat(path);
    return format != nullptr && format->isExportable() ? format : nullptr;
}

std::vector<std::string> getReadableExtensions() {
    std::vector<std::string> extensions;
    for (const FormatDescriptor& format : getFormats()) extensions.append_range(format.extensions);
    return extensions;
}

std::vector<std::string> findExtensions(bool (*predicate)(const FormatDescriptor&)) {
    std::vector<std::string> extensions;
    for (const FormatDescriptor& format : getFormats()) {
        if (predicate(format)) extensions.push_back(format.getDefaultExtension());
    }
    return extensions;
}

bool isUnsupportedModelFile(const Path& path) {
    static constexpr auto kExtensions = std::to_array<std::string_view>(
        {"3dm",  "abc",  "c4d",  "drc", "dwg", "e57",    "f3d",   "iges", "igs",  "las", "laz",
         "ma",   "max",  "mb",   "pcd", "skp", "sldprt", "splat", "spz",  "step", "stp", "usd",
         "usda", "usdc", "usdz", "vox", "vtk", "vtp",    "wrl",   "xyz",  "ztl"});
    return std::ranges::contains(kExtensions, getFileExtension(path));
}

}  // namespace normalscope
