#include "core/formats/assimp/helper_process.h"
#include "core/io/model.h"
#include "tests/support/matchers.h"

#include <csignal>

namespace normalscope::testing {
namespace {

using namespace std::chrono_literals;

/// Replaces the helper with a shell script for the duration of a test.
class AssimpHelper : public ::testing::Test {
protected:
    ~AssimpHelper() override {
        setAssimpHelperPath(defaultHelperPath_);
        std::signal(SIGCHLD, SIG_DFL);
    }

    void installScript(const std::string& commands) {
        const Path path = tempDirectory.createFile("helper", "#!/bin/sh\n" + commands + "\n");
        std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    }
    void useRealHelper() const { setAssimpHelperPath(defaultHelperPath_); }

    static Error captureError(const std::function<void()>& action) {
        try {
            action();
        } catch (const Error& error) {
            return error;
        }
        throw std::logic_error("no Error was thrown");
    }
    static Error captureHelperError(
        std::chrono::milliseconds timeout = 60s, const std::function<void()>& onPoll = [] {}) {
        // The request is larger than the channel's buffer, and the scripts do not read it.
        return captureError(
            [&] { std::ignore = runAssimpHelper({.path = std::string(1 << 22, 'a')}, timeout, onPoll); });
    }

    /// Installs a script that never responds, and returns the path to which it writes its process ID.
    Path installHangingScript() {
        const Path path = tempDirectory / "pid";
        installScript(std::format("printf $$ > {0}.tmp; mv {0}.tmp {0}; exec sleep 600", path.string()));
        return path;
    }

    TempDirectory tempDirectory;

private:
    Path defaultHelperPath_ = setAssimpHelperPath(tempDirectory / "helper");
};

TEST_F(AssimpHelper, TimeoutThrowsError) {
    installHangingScript();
    const Error error = captureHelperError(200ms);
    EXPECT_EQ(error.code, ErrorCode::Timeout);
    EXPECT_THAT(error.what(), HasSubstr("within 0.2 seconds"));
}

TEST_F(AssimpHelper, CancellationKillsAndReapsTheProcess) {
    const Path pidPath = installHangingScript();
    const Error error = captureHelperError(60s, [&] {
        if (std::filesystem::exists(pidPath)) throw CancelledError();
    });
    EXPECT_EQ(error.code, ErrorCode::Cancelled);
    EXPECT_FALSE(std::filesystem::exists(Path("/proc") / readFileContents(pidPath)));
}

TEST_F(AssimpHelper, CrashAfterPartialResponseThrowsError) {
    installScript("printf '\\001' >&3; kill -SEGV $$");
    const Error error = captureHelperError();
    EXPECT_EQ(error.code, ErrorCode::HelperFailed);
    EXPECT_THAT(error.what(), HasSubstr("crashed (Segmentation fault)"));

    std::signal(SIGCHLD, SIG_IGN);
    EXPECT_THAT(captureHelperError().what(), HasSubstr("crashed;"));
}

TEST_F(AssimpHelper, MissingExecutableIsNamed) {
    const Error error = captureHelperError();
    EXPECT_EQ(error.code, ErrorCode::HelperFailed);
    EXPECT_THAT(error.what(), HasSubstr((tempDirectory / "helper").string()));
}

TEST_F(AssimpHelper, ResultsDoNotDependOnSigchldDisposition) {
    useRealHelper();
    const Path path = getAssimpModelPath("3DS/fels.3ds");
    const Path truncatedPath = tempDirectory.createFile("a.3ds", readFileContents(path).substr(0, 4'000));
    const auto loadTruncated = [&] { std::ignore = loadModel(truncatedPath); };
    const Error expected = captureError(loadTruncated);

    std::signal(SIGCHLD, SIG_IGN);
    EXPECT_STREQ(captureError(loadTruncated).what(), expected.what());
    EXPECT_EQ(loadModel(path)->scene.meshes.at(0).getFaceCount(), 768);
}

}  // namespace
}  // namespace normalscope::testing
