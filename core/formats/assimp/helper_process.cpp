#include "core/formats/assimp/helper_process.h"

#include "core/base/text.h"
#include "core/formats/assimp/helper_path.h"
#include "core/platform/child_process.h"
#include "core/platform/system.h"

namespace normalscope {
namespace {

Path& getHelperPath() {
    static Path path = NORMALSCOPE_RELATIVE_HELPER;
    return path;
}

platform::ChildResult runHelperProcess(const std::string& request, const std::function<void()>& onPoll) {
    Path program = getHelperPath();
    try {
        if (program.is_relative())
            program = (platform::getExecutablePath().parent_path() / program).lexically_normal();
        return platform::runChildProcess(program, request, onPoll);
    } catch (const std::system_error& error) {
        throwError(ErrorCode::HelperFailed, "cannot run the Assimp helper {}: {}",
                   quoteText(program.string()), error.code().message());
    }
}

}  // namespace

Path setAssimpHelperPath(Path path) {
    return std::exchange(getHelperPath(), std::move(path));
}

HelperResponse runAssimpHelper(const HelperRequest& request, std::chrono::milliseconds timeout,
                               const std::function<void()>& onPoll) {
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    const platform::ChildResult result = runHelperProcess(serializeMessage(request), [&] {
        onPoll();
        if (std::chrono::steady_clock::now() < deadline) return;
        throwError(ErrorCode::Timeout, "Assimp did not finish within {:g} seconds; the file may be corrupt",
                   std::chrono::duration<double>(timeout).count());
    });
    std::optional<HelperResponse> response = deserializeMessage<HelperResponse>(result.response);
    if (!response) {
        throwError(ErrorCode::HelperFailed, "Assimp crashed{}; the file may be corrupt or truncated",
                   result.signalDescription.empty() ? "" : " (" + result.signalDescription + ")");
    }
    if (response->errorCode) {
        constexpr std::size_t kMaxMessageLength = 400;
        throw Error(*response->errorCode, toPrintable(response->text.substr(0, kMaxMessageLength)));
    }
    return std::move(*response);
}

}  // namespace normalscope
