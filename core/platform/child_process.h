#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace normalscope::platform {

struct ChildResult {
    std::string response;
    /// Description of the signal that killed the child. Empty if it exited, and also if this process ignores
    /// SIGCHLD, which discards the wait status: only `response` tells whether the child completed.
    std::string signalDescription;
};

/// Spawns `program`, sends it `request` and collects its response until it closes the channel. `onPoll` is
/// called at least every 50 ms until then; if it throws, the child is killed. Throws `std::system_error` if a
/// system call fails.
[[nodiscard]] ChildResult runChildProcess(const std::filesystem::path& program, std::string_view request,
                                          const std::function<void()>& onPoll);

/// The `main` of such a child: responds with `handleRequest(request)` and exits without running destructors.
/// The child dies with its parent, dumps no core, and may allocate half of the physical memory.
[[noreturn]] void serveParentProcess(const std::function<std::string(std::string_view)>& handleRequest);

}  // namespace normalscope::platform
