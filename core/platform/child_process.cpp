#include "core/platform/child_process.h"

#include <QScopeGuard>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

namespace normalscope::platform {
namespace {

/// The child's end of the channel. Its standard streams are /dev/null, because libraries print to them.
constexpr int kChannelDescriptor = 3;

[[noreturn]] void throwSystemError(int code = errno) {
    throw std::system_error(code, std::generic_category());
}

pid_t spawnChild(const std::filesystem::path& program, int channel) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, channel, kChannelDescriptor);
    posix_spawn_file_actions_addclosefrom_np(&actions, kChannelDescriptor + 1);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    }
    std::string name = program.string();
    const std::array<char*, 2> arguments{name.data(), nullptr};
    pid_t child = 0;
    const int code = posix_spawn(&child, name.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0) throwSystemError(code);
    return child;
}

/// Returns false if `channel` is not ready for `events` within the polling interval.
bool waitUntilReady(int channel, short events) {
    constexpr int kIntervalMilliseconds = 50;
    pollfd entry{channel, events, 0};
    return poll(&entry, 1, kIntervalMilliseconds) > 0;
}

/// Sends `bytes` and then end-of-file. Stops early if the peer has closed the channel.
void sendMessage(int channel, std::string_view bytes, const std::function<void()>& onPoll) {
    while (!bytes.empty()) {
        onPoll();
        if (!waitUntilReady(channel, POLLOUT)) continue;
        const ssize_t sentCount = send(channel, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sentCount < 0 && errno != EAGAIN && errno != EINTR) break;
        if (sentCount > 0) bytes.remove_prefix(static_cast<std::size_t>(sentCount));
    }
    shutdown(channel, SHUT_WR);
}

/// Reads until end-of-file or a reset connection.
std::string receiveMessage(int channel, const std::function<void()>& onPoll) {
    std::string bytes;
    std::string chunk(1UZ << 18, '\0');
    while (true) {
        onPoll();
        if (!waitUntilReady(channel, POLLIN)) continue;
        const ssize_t receivedCount = read(channel, chunk.data(), chunk.size());
        if (receivedCount > 0) {
            bytes.append(chunk.data(), static_cast<std::size_t>(receivedCount));
        } else if (receivedCount == 0 || errno != EINTR) {
            return bytes;
        }
    }
}

/// Returns the signal that killed `child`, or 0 if it exited or its status is unavailable.
int reapChild(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno == ECHILD) return 0;
        if (errno != EINTR) throwSystemError();
    }
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

void limitResources() {
    const rlimit noCoreDump{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreDump);
    // Relative to the current address space, of which a sanitizer reserves terabytes.
    rlim_t pageCount = 0;
    std::ifstream("/proc/self/statm") >> pageCount;
    pageCount += static_cast<rlim_t>(sysconf(_SC_PHYS_PAGES)) / 2;
    const rlim_t byteCount = pageCount * static_cast<rlim_t>(sysconf(_SC_PAGESIZE));
    const rlimit addressSpace{byteCount, byteCount};
    setrlimit(RLIMIT_AS, &addressSpace);
}

}  // namespace

ChildResult runChildProcess(const std::filesystem::path& program, std::string_view request,
                            const std::function<void()>& onPoll) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throwSystemError();
    const auto closeParentEnd = qScopeGuard([&] { close(ends[0]); });
    const pid_t child = [&] {
        const auto closeChildEnd = qScopeGuard([&] { close(ends[1]); });
        return spawnChild(program, ends[1]);
    }();

    ChildResult result;
    try {
        sendMessage(ends[0], request, onPoll);
        result.response = receiveMessage(ends[0], onPoll);
    } catch (...) {
        kill(child, SIGKILL);
        reapChild(child);
        throw;
    }
    if (const int signal = reapChild(child); signal != 0) result.signalDescription = strsignal(signal);
    return result;
}

void serveParentProcess(const std::function<std::string(std::string_view)>& handleRequest) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    limitResources();
    sendMessage(kChannelDescriptor, handleRequest(receiveMessage(kChannelDescriptor, [] {})), [] {});
    _exit(0);
}

}  // namespace normalscope::platform
