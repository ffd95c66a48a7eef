#include "core/formats/3mf/xml_part.h"

#include "core/formats/common/scanner.h"

namespace normalscope {
namespace {

/// Consumes one number and the whitespace around it.
template <class T>
bool consumeNumber(std::string_view& text, T& value) {
    const auto skipWhitespace = [&] {
        text = {std::ranges::find_if_not(text, Scanner::isSpace), text.end()};
    };
    skipWhitespace();
    if (text.starts_with('+')) text.remove_prefix(1);
    const auto [end, errorCode] = std::from_chars(text.begin(), text.end(), value);
    text = {end, text.end()};
    skipWhitespace();
    return errorCode == std::errc();
}

}  // namespace

std::vector<pugi::xml_node> findChildren(pugi::xml_node parent, std::string_view name) {
    std::vector<pugi::xml_node> children;
    for (const pugi::xml_node child : parent) {
        if (getLocalName(child) == name) children.push_back(child);
    }
    return children;
}

pugi::xml_node findChild(pugi::xml_node parent, std::string_view name) {
    return parent.find_child([&](pugi::xml_node child) { return getLocalName(child) == name; });
}

XmlPart::XmlPart(std::string name, const Bytes& bytes)
    : name_(std::move(name)), text_(toAsciiCompatible(bytes)), parsedText_(text_.size()) {
    std::ranges::copy(text_, parsedText_.data());
    const pugi::xml_parse_result result = document_.load_buffer_inplace(
        parsedText_.data(), parsedText_.size(), pugi::parse_escapes, pugi::encoding_utf8);
    if (!result) throwErrorAt(result.offset, std::format("invalid XML: {}", result.description()));
}

std::string_view XmlPart::getSourceText(pugi::xml_attribute attribute) const {
    const std::string_view quoted = asStringView(text_).substr(attribute.value() - parsedText_.data() - 1);
    return quoted.substr(1, quoted.find(quoted[0], 1) - 1);
}

void XmlPart::readNumbers(pugi::xml_node element, const char* attribute, std::span<double> values) const {
    std::string_view text = element.attribute(attribute).value();
    if (!std::ranges::all_of(values,
                             [&](double& value) {
                                 return consumeNumber(text, value) &&
                                        std::isfinite(static_cast<float>(value));
                             }) ||
        !text.empty())
        throwError(element, "attribute {} of <{}> must be {}, but is {}", attribute, element.name(),
                   formatCount(values.size(), "finite number"),
                   quoteText(element.attribute(attribute).value()));
}

Index XmlPart::readIndex(pugi::xml_node element, const char* attribute, std::optional<Index> fallback) const {
    std::string_view text = element.attribute(attribute).value();
    if (text.empty() && fallback) return *fallback;
    Index index = 0;
    if (!consumeNumber(text, index) || !text.empty())
        throwError(element, "attribute {} of <{}> must be a non-negative integer, but is {}", attribute,
                   element.name(), quoteText(element.attribute(attribute).value()));
    return index;
}

void XmlPart::throwErrorAt(std::ptrdiff_t offset, const std::string& message) const {
    const std::string_view before = asStringView(text_).substr(0, std::max(offset, 0Z));
    normalscope::throwError("part {}, line {}: {}", quoteText(name_), 1 + std::ranges::count(before, '\n'),
                            message);
}

}  // namespace normalscope
