#include "app/arguments.h"
#include "core/base/text.h"
#include "core/platform/system.h"

#include <tbb/global_control.h>

int main(int argc, char** argv) {
    using namespace normalscope;
    platform::protectStandardStreams();
    try {
        const auto parseResult = parseArguments(argc, argv);
        const auto* arguments = std::get_if<Arguments>(&parseResult);
        if (arguments == nullptr) return std::get<ExitStatus>(parseResult);
        std::optional<tbb::global_control> threadLimit;
        if (arguments->threadCount > 0) {
            threadLimit.emplace(tbb::global_control::max_allowed_parallelism, arguments->threadCount);
        }
        const ExitStatus status = arguments->commandHandler(*arguments);
        if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && !platform::isStandardOutputClosed())
            throw Error(ErrorCode::WriteFailed, "cannot write to standard output");
        return status;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "normalscope: %s\n", toPrintable(error.what()).c_str());
        return Failed;
    }
}
