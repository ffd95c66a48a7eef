#include "core/platform/system.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

namespace normalscope::platform {

void adviseHugePages(void* memory, std::size_t byteCount) {
    madvise(memory, byteCount, MADV_HUGEPAGE);
}

std::filesystem::path getExecutablePath() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

bool isStandardErrorTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

void protectStandardStreams() {
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGPIPE, SIG_IGN);
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDWR);
    }
}

bool isStandardOutputClosed() {
    pollfd output{STDOUT_FILENO, POLLOUT, 0};
    return poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP)) != 0;
}

bool matchesGlob(const std::string& pattern, const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace normalscope::platform
