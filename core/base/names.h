#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace normalscope {

/// Builds the list of enumerator names, in declaration order, as spelled on the command line and in JSON.
/// An enum opts in by declaring `constexpr auto getEnumNames(Enum)` in its namespace.
template <class... Text>
constexpr auto makeNameList(Text... names) {
    return std::array<const char*, sizeof...(Text)>{names...};
}

template <class Enum>
[[nodiscard]] constexpr const char* getEnumName(Enum value) {
    return getEnumNames(Enum{}).at(static_cast<std::size_t>(value));
}

template <class Enum>
[[nodiscard]] std::optional<Enum> parseEnumName(std::string_view name) {
    const auto names = getEnumNames(Enum{});
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (name == names[i]) return static_cast<Enum>(i);
    }
    return std::nullopt;
}

/// Returns `count` with thousands separators.
[[nodiscard]] inline std::string formatInteger(std::size_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t position = digits.size(); position > 3; position -= 3) digits.insert(position - 3, ",");
    return digits;
}

/// Formats `count` with `noun`, such as "1 face" or "2 faces". Pass `plural` for irregular nouns.
[[nodiscard]] inline std::string formatCount(std::size_t count, const std::string& noun,
                                             const std::string& plural = {}) {
    if (count == 1) return "1 " + noun;
    return formatInteger(count) + " " + (plural.empty() ? noun + "s" : plural);
}

}  // namespace normalscope
