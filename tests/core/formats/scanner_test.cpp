#include "core/formats/common/scanner.h"

#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

TEST(Scanner, ReadsIntegersOfAnyLengthWithAnyDelimiter) {
    for (std::int64_t limit = 10; limit <= 1'000'000'000'000; limit *= 10) {
        for (const std::int64_t value : {limit / 10, limit - 1, 908'172'635'445 % limit, -limit}) {
            for (int delimiter = 0; delimiter < 256; ++delimiter) {
                if (delimiter >= '0' && delimiter <= '9') continue;
                const std::string digits = std::to_string(value);
                for (const std::string& suffix :
                     {std::string(), static_cast<char>(delimiter) + std::string(16, '7')}) {
                    const std::string text = digits + suffix;
                    Scanner scanner(text);
                    ASSERT_EQ(scanner.readInteger(), value);
                    ASSERT_EQ(scanner.getOffset(), digits.size());
                }
            }
        }
    }
}

TEST(Scanner, AcceptsThreeIndicesOnlyFromExactLine) {
    const auto parseThreeIndices = [](const std::string& line) {
        const std::string text = line + std::string(40, '7');
        std::array<Index, 3> indices{};
        return Scanner(text).acceptThreeIndices(indices) ? indices : std::array<Index, 3>{};
    };
    EXPECT_THAT(parseThreeIndices(" 1 99999999 0203\r"), ::testing::ElementsAre(1, 99'999'999, 203));
    for (const char* line : {" 1 2 3 4\n", " 1 2\n", " 1  2 3\n", " 1/2 3\n", " 1 0 3\n", " 1 -2 3\n",
                             " 1 2 123456789\n", "1 2 3 4\n", " 1 2 3", " "}) {
        EXPECT_THAT(parseThreeIndices(line), ::testing::Each(0)) << line;
    }
}

TEST(Scanner, DecimalParsingMatchesStandardLibrary) {
    Random random(1);
    for (int i = 0; i < 100'000; ++i) {
        std::string number = i % 2 == 0 ? "" : "-";
        const auto appendRandomDigits = [&](Index digitCount) {
            while (digitCount-- > 0) number += static_cast<char>('0' + random.sampleIndex(10));
        };
        appendRandomDigits(1 + random.sampleIndex(i % 3 == 0 ? 18 : 2));
        if (i % 5 != 0) number += '.';
        appendRandomDigits(random.sampleIndex(18));
        if (i % 7 == 0) number += "e-3";
        // Pad both sides with digits, and vary the distance from the number to each end of the buffer.
        const std::size_t startOffset = i % 40;
        const std::string text = std::string(startOffset, '7') + number + '\n' + std::string(i % 41, '7');
        Scanner scanner(text, startOffset, text.size());
        ASSERT_EQ(std::bit_cast<std::uint64_t>(scanner.readNumber()),
                  std::bit_cast<std::uint64_t>(std::stod(number)))
            << number;
        ASSERT_EQ(scanner.getOffset(), startOffset + number.size());
    }
}

}  // namespace
}  // namespace normalscope::testing
