#include "core/formats/md2/md2_reader.h"

#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/common/image_loader.h"
#include "core/formats/common/output.h"
#include "core/formats/common/sidecar_files.h"
#include "core/formats/md2/md2_layout.h"
#include "core/formats/md2/md2_normals.h"

namespace normalscope {
namespace {

constexpr float kFramesPerSecond = 10;

std::string_view truncateAtNull(std::string_view text) {
    return text.substr(0, text.find('\0'));
}

Md2Header readHeader(const Bytes& bytes) {
    if (!asStringView(bytes).starts_with("IDP2")) {
        throwError("byte 0: not an MD2 file: expected the magic number \"IDP2\"");
    }
    if (bytes.size() < sizeof(Md2Header)) {
        throwError("byte {}: unexpected end of file in the {}-byte header; the file may be truncated",
                   bytes.size(), sizeof(Md2Header));
    }
    const auto header = loadUnaligned<Md2Header>(bytes.data());
    if (header.version != 8)
        throwError(ErrorCode::Unsupported, "byte 4: unsupported MD2 version {} (expected 8)", header.version);
    if (header.frameCount == 0 || header.vertexCount == 0 || header.triangleCount == 0) {
        throwError("the file contains no geometry");
    }
    if (header.frameSize < sizeof(Md2Frame) + 4UZ * header.vertexCount) {
        throwError("byte 16: frame size {} is too small for {}", header.frameSize,
                   formatCount(header.vertexCount, "vertex", "vertices"));
    }
    const auto checkSectionBounds = [&](const char* sectionName, std::size_t offset, std::size_t elementCount,
                                        std::size_t elementSize) {
        if (elementCount > 0 && offset + elementCount * elementSize > bytes.size()) {
            throwError("byte {}: unexpected end of file; the {} end at byte {}, so the file may be truncated",
                       bytes.size(), sectionName, offset + elementCount * elementSize);
        }
    };
    checkSectionBounds("skins", header.skinsOffset, header.skinCount, kSkinNameBytes);
    checkSectionBounds("texture coordinates", header.uvsOffset, header.uvCount, 4);
    checkSectionBounds("triangles", header.trianglesOffset, header.triangleCount, sizeof(Md2Triangle));
    checkSectionBounds("frames", header.framesOffset, header.frameCount, header.frameSize);
    checkSectionBounds("GL commands", header.commandsOffset, header.commandCount, 4);
    constexpr std::size_t kMaxFrameCount = 4096;
    limits::checkLimit(header.frameCount, kMaxFrameCount, "frame");
    return header;
}

void readTriangles(const Bytes& bytes, const Md2Header& header, Mesh& mesh) {
    Array<Index> vertices;
    Array<Index> uvs;
    for (std::size_t t = 0; t < header.triangleCount; ++t) {
        const std::size_t offset = header.trianglesOffset + t * sizeof(Md2Triangle);
        const auto triangle = loadUnaligned<Md2Triangle>(&bytes[offset]);
        // MD2 triangles have clockwise winding.
        for (const std::size_t i : {2, 1, 0}) {
            if (triangle.vertices[i] >= header.vertexCount ||
                (header.uvCount > 0 && triangle.uvs[i] >= header.uvCount)) {
                throwError(
                    "byte {}: triangle {}: vertex index {} or UV index {} is out of range (vertex count {}, "
                    "UV count {})",
                    offset, t, triangle.vertices[i], triangle.uvs[i], header.vertexCount, header.uvCount);
            }
            vertices.push_back(triangle.vertices[i]);
            uvs.push_back(triangle.uvs[i]);
        }
    }
    mesh.cornerVertices = std::move(vertices);
    if (header.uvCount == 0) return;
    const vec2 skinSize(std::max(header.skinWidth, 1U), std::max(header.skinHeight, 1U));
    mesh.uvSets = {{generateArray(header.uvCount,
                                  [&](std::size_t i) {
                                      const vec2 uv = vec2(loadUnaligned<glm::vec<2, std::int16_t>>(
                                                          &bytes[header.uvsOffset + 4 * i])) /
                                                      skinSize;
                                      return vec2(uv.x, 1 - uv.y);
                                  }),
                    std::move(uvs)}};
}

void readFrames(const Bytes& bytes, const Md2Layout& layout, Mesh& mesh) {
    const std::size_t vertexCount = layout.header.vertexCount;
    for (std::size_t f = 0; f < layout.header.frameCount; ++f) {
        const auto frame = loadUnaligned<Md2Frame>(&bytes[layout.getFrameOffset(f)]);
        Array<vec3> positions(vertexCount);
        Array<vec3> normals(vertexCount);
        for (std::size_t v = 0; v < vertexCount; ++v) {
            const auto vertex = loadUnaligned<glm::u8vec4>(&bytes[layout.getVertexOffset(f, v)]);
            if (vertex.w >= kMd2Normals.size()) {
                throwError("byte {}: normal index {} is out of range (table size {})",
                           layout.getVertexOffset(f, v) + 3, vertex.w, kMd2Normals.size());
            }
            positions[v] = vec3(vertex) * frame.scale + frame.translation;
            normals[v] = kMd2Normals[vertex.w];
        }
        if (f == 0) {
            mesh.positions = Array<vec3>(positions);
            mesh.normals = mesh.makePerVertexAttribute<vec3>(Array<vec3>(normals));
        }
        for (std::size_t v = 0; v < vertexCount; ++v) {
            positions[v] -= mesh.positions[v];
            normals[v] -= mesh.normals.values[v];
        }
        mesh.morphTargets.push_back({toValidUtf8(truncateAtNull({frame.name.data(), frame.name.size()})),
                                     std::move(positions),
                                     std::move(normals),
                                     {}});
    }
}

std::vector<Clip> buildClips(const Mesh& mesh) {
    std::vector<std::string> names(mesh.morphTargets.size());
    std::ranges::transform(mesh.morphTargets, names.begin(), &MorphTarget::name);
    names = getMd2ClipNames(names);
    std::vector<Clip> clips;
    for (std::size_t firstFrame = 0, frameCount = 0; firstFrame < names.size(); firstFrame += frameCount) {
        for (frameCount = 1;
             firstFrame + frameCount < names.size() && names[firstFrame + frameCount] == names[firstFrame];)
            ++frameCount;
        Array<float> weights(frameCount * names.size(), 0);
        for (std::size_t key = 0; key < frameCount; ++key) weights[key * names.size() + firstFrame + key] = 1;
        const AnimationChannel channel{
            0, AnimationChannel::Property::MorphWeights, AnimationChannel::Interpolation::Linear,
            generateArray(frameCount, [](Index key) { return static_cast<float>(key) / kFramesPerSecond; }),
            std::move(weights)};
        clips.push_back(Clip::fromChannels(names[firstFrame], {channel}));
    }
    return clips;
}

/// Returns the images beside the model, then those in its `skins` directory, relative to the model's
/// directory.
std::vector<Path> listSkins(const Model& model) {
    static constexpr std::array kExtensions{"pcx", "bmp", "tga", "png", "jpg", "jpeg"};
    std::vector<Path> skins;
    std::vector<Path> directories{""};
    for (std::size_t i = 0; i < directories.size(); ++i) {
        std::error_code errorCode;
        for (const auto& entry :
             std::filesystem::directory_iterator(model.getDirectory() / directories[i], errorCode)) {
            const Path name = entry.path().filename();
            if (i == 0 && toLowerCase(name.string()) == "skins") directories.push_back(name);
            if (std::ranges::contains(kExtensions, getFileExtension(name)))
                skins.push_back(directories[i] / name);
        }
    }
    std::ranges::sort(skins, {}, [](const Path& path) { return std::pair(path.has_parent_path(), path); });
    return skins;
}

/// Returns the first skin whose stem equals `stem` or, if `isPrefixMatch` is true, starts with it. Ignores
/// case.
std::optional<Path> findSkin(const Model& model, const std::string& stem, bool isPrefixMatch) {
    const auto match = std::ranges::find_if(model.alternativeSkins, [&](const Path& path) {
        const std::string name = toLowerCase(path.stem().string());
        return isPrefixMatch ? name.starts_with(toLowerCase(stem)) : name == toLowerCase(stem);
    });
    return match == model.alternativeSkins.end() ? std::nullopt : std::optional(*match);
}

void readSkin(Model& model, Md2Layout& layout, Mesh& mesh) {
    std::vector<std::string_view> names;
    constexpr std::size_t kMaxSkinCount = 32;
    for (std::size_t s = 0; s < std::min<std::size_t>(layout.header.skinCount, kMaxSkinCount); ++s) {
        names.push_back(
            truncateAtNull(asStringView(model.bytes)
                               .substr(layout.header.skinsOffset + s * kSkinNameBytes, kSkinNameBytes)));
    }
    model.alternativeSkins = listSkins(model);
    std::optional<Path> file;
    for (const std::string_view name : names) {
        if (!file) file = findSidecarFile(model.getDirectory(), name);
        if (!file) file = findSkin(model, normalizePath(name).stem().string(), false);
    }
    for (const bool isPrefixMatch : {false, true}) {
        if (!file) file = findSkin(model, model.path.stem().string(), isPrefixMatch);
    }
    if (!file) file = findSkin(model, "skin", true);
    if (!file) {
        if (!names.empty()) model.addWarning(std::format("skin {} was not found", quoteText(names[0])));
        return;
    }
    Material material{.name = "skin", .ambient = vec3(1), .diffuse = vec3(1), .specular = vec3(0.1F)};
    material.diffuseMap.image = ImageLoader(model).load(model.getDirectory(), file->string());
    if (!material.diffuseMap.hasImage()) return;
    layout.skinFile = file->filename();
    model.scene.materials.push_back(material);
    mesh.submeshes[0].material = 0;
}

}  // namespace

std::vector<std::string> getMd2ClipNames(const std::vector<std::string>& frameNames) {
    std::vector<std::string> clipNames;
    std::string previousPrefix;
    long previousFrameNumber = 0;
    for (const std::string& name : frameNames) {
        const std::size_t digitsOffset = name.find_last_not_of("0123456789") + 1;
        const std::string prefix = name.substr(0, digitsOffset);
        long frameNumber = 0;
        std::from_chars(name.data() + digitsOffset, name.data() + name.size(), frameNumber);
        // A consecutively numbered frame belongs to the previous frame's clip, even above 99.
        const bool isConsecutive =
            !clipNames.empty() && prefix == previousPrefix && frameNumber == previousFrameNumber + 1;
        const bool hasClipNumber = name.size() - digitsOffset == 3 && name[digitsOffset] != '0';
        const std::string clipName = hasClipNumber ? name.substr(0, digitsOffset + 1)
                                                   : prefix.substr(0, prefix.find_last_not_of("_ .") + 1);
        clipNames.push_back(isConsecutive ? clipNames.back() : clipName.empty() ? "frames" : clipName);
        previousPrefix = prefix;
        previousFrameNumber = frameNumber;
    }
    return clipNames;
}

void readMd2(Model& model, Task& /*task*/) {
    const auto layout = std::make_shared<Md2Layout>();
    layout->header = readHeader(model.bytes);
    Mesh mesh;
    mesh.name = toValidUtf8(model.path.stem().string());
    mesh.preservesConnectivity = mesh.isKeyframed = true;
    readTriangles(model.bytes, layout->header, mesh);
    readFrames(model.bytes, *layout, mesh);
    readSkin(model, *layout, mesh);
    model.scene.clips = buildClips(mesh);

    model.scene.addMeshNode(std::move(mesh));
    model.patcher = layout;
}

}  // namespace normalscope
