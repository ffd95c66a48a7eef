#include "core/formats/common/output.h"

#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

TEST(OutputBuffer, UsesFixedNotationForModerateMagnitudes) {
    EXPECT_EQ(toText(vec4(100'000, 0.0005F, -0.0F, -0.1F)), "100000 0.0005 0 -0.1");
    EXPECT_EQ(toText(vec2(1e-7F, -2.5e20F)), "1e-07 -2.5e+20");
}

TEST(OutputBuffer, NumberFormattingMatchesStandardLibrary) {
    Random random(1);
    for (int i = 0; i < 100'000; ++i) {
        const Index integer = random.sampleIndex(kInvalidIndex) >> (i % 32);
        ASSERT_EQ(toText(integer), std::to_string(integer));
        // Every third value is rounded to four decimals to cover short representations.
        const double unrounded = (i % 2 == 0 ? 1 : -1) * std::pow(10, random.sampleUniform(-4, 0.2));
        const auto value = static_cast<float>(i % 3 == 0 ? std::round(unrounded * 1e4) / 1e4 : unrounded);
        std::array<char, 32> expected{};
        std::to_chars(expected.begin(), expected.end(), value, std::chars_format::fixed);
        ASSERT_EQ(toText(value), expected.data());
    }
    EXPECT_EQ(toText(glm::ivec4(0, -7, 99'999'999, 100'000'000)), "0 -7 99999999 100000000");
}

}  // namespace
}  // namespace normalscope::testing
