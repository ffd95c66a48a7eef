#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace normalscope {

enum class ErrorCode : std::uint8_t {
    InvalidData,      ///< The input is malformed, inconsistent or truncated
    Unsupported,      ///< The input or the request is valid, but the format or the program lacks the feature
    LimitExceeded,    ///< The input exceeds a documented limit
    InvalidArgument,  ///< An option, index or path passed by the caller is invalid
    ReadFailed,
    WriteFailed,
    NameTaken,     ///< Another export created a sidecar file of the same name. A new plan avoids that name.
    HelperFailed,  ///< The Assimp helper process could not be started, or crashed
    Timeout,
    Graphics,  ///< OpenGL is unavailable or reported a failure
    Cancelled,
};

/// An error with a user-facing message.
struct Error : std::runtime_error {
    Error(ErrorCode errorCode, const std::string& message) : std::runtime_error(message), code(errorCode) {}

    ErrorCode code;
};

/// Thrown by a long-running operation whose `Task` was cancelled.
struct CancelledError : Error {
    CancelledError() : Error(ErrorCode::Cancelled, "cancelled") {}
};

}  // namespace normalscope
