#pragma once

#include "core/base/error.h"
#include "core/scene/scene.h"

// Messages between the library and app/assimp_helper. Both come from one build, so the encoding is not
// versioned.
namespace normalscope {

struct HelperRequest {
    std::string path{};  ///< The model file
    Bytes content{};     ///< If not empty, replaces the content of the file
};

struct HelperResponse {
    std::optional<ErrorCode> errorCode{};
    std::string text{};  ///< The error message
    Scene scene{};       ///< An image without bytes names an external file
    std::vector<std::string> extraFeatures{};
};

// Both are instantiated for `HelperRequest` and `HelperResponse`.
template <class Message>
[[nodiscard]] std::string serializeMessage(const Message& message);
/// Returns `std::nullopt` if `bytes` is incomplete.
template <class Message>
[[nodiscard]] std::optional<Message> deserializeMessage(std::string_view bytes);

}  // namespace normalscope
