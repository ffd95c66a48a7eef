#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

inline constexpr std::size_t kSkinNameBytes = 64;

struct Md2Header {
    std::array<char, 4> magic;
    std::uint32_t version;
    std::uint32_t skinWidth, skinHeight, frameSize;
    std::uint32_t skinCount, vertexCount, uvCount, triangleCount, commandCount, frameCount;
    std::uint32_t skinsOffset, uvsOffset, trianglesOffset, framesOffset, commandsOffset, endOffset;
};

struct Md2Triangle {
    std::array<std::uint16_t, 3> vertices;
    std::array<std::uint16_t, 3> uvs;
};

/// Frame header, followed by 4 bytes per vertex: 3 for the quantized position and 1 for the normal index.
struct Md2Frame {
    vec3 scale;
    vec3 translation;
    std::array<char, 16> name;
};

struct Md2Layout final : Model::Patcher {
    Md2Header header{};
    Path skinFile;  ///< The name under which the model finds its skin beside it

    [[nodiscard]] std::size_t getFrameOffset(std::size_t frame) const {
        return header.framesOffset + frame * header.frameSize;
    }
    [[nodiscard]] std::size_t getVertexOffset(std::size_t frame, std::size_t vertex) const {
        return getFrameOffset(frame) + sizeof(Md2Frame) + 4 * vertex;
    }

    void patch(const Model& model, const Scene& edited, ExportPlan& plan, Task& task) const override;
};

}  // namespace normalscope
