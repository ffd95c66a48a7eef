#include "ui/render/presets.h"

#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

TEST(Presets, RoundTripThroughJson) {
    const TempDirectory tempDirectory;
    for (const LightingPreset& preset : getLightingPresets()) {
        writePreset(tempDirectory / "a.json", preset.lights);
        EXPECT_EQ(readLightingPreset(tempDirectory / "a.json"), preset.lights);
    }
    for (const Material& preset : getMaterialPresets()) {
        writePreset(tempDirectory / "a.json", preset);
        EXPECT_EQ(applyMaterialPreset(preset, readMaterialPreset(tempDirectory / "a.json")), preset);
    }
    EXPECT_THROW(std::ignore = readMaterialPreset(tempDirectory.createFile(
                     "a.json", R"({"format": "normalscope-material", "version": 2})")),
                 Error);
}

TEST(Presets, FilesOfTheFirstReleaseLoadEveryField) {
    const TempDirectory tempDirectory;
    const auto expectRoundTrip = [&](const std::string& name, auto readPreset) {
        const Path path = getProjectPath("tests/ui/stored_0.1.0") / name;
        writePreset(tempDirectory / name, readPreset(path));
        EXPECT_EQ(readFileContents(tempDirectory / name), readFileContents(path));
    };
    expectRoundTrip("lighting.json", readLightingPreset);
    expectRoundTrip("material.json", readMaterialPreset);
}

}  // namespace
}  // namespace normalscope::testing
