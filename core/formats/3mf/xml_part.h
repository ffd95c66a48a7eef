#pragma once

#include "core/base/buffer.h"
#include "core/base/text.h"

#include <pugixml.hpp>

#include <ranges>

namespace normalscope {

/// Returns the name of an element or attribute without its namespace prefix.
[[nodiscard]] std::string_view getLocalName(const auto& item) {
    const std::string_view name = item.name();
    return name.substr(name.find(':') + 1);
}

/// Returns the children of `parent` with the local name `name`.
[[nodiscard]] std::vector<pugi::xml_node> findChildren(pugi::xml_node parent, std::string_view name);
[[nodiscard]] pugi::xml_node findChild(pugi::xml_node parent, std::string_view name);

/// An XML part of an archive, whose nodes can be traced to its text. Errors name the part and the line.
class XmlPart {
public:
    XmlPart(std::string name, const Bytes& bytes);

    [[nodiscard]] pugi::xml_node getRoot() const { return document_.document_element(); }
    [[nodiscard]] const Bytes& getText() const { return text_; }
    /// Returns the value of `attribute` as a view into the text.
    [[nodiscard]] std::string_view getSourceText(pugi::xml_attribute attribute) const;

    /// Parses the whitespace-separated numbers of an attribute into `values`. Requires that many.
    void readNumbers(pugi::xml_node element, const char* attribute, std::span<double> values) const;
    /// Returns `fallback` for a missing attribute, which is otherwise an error.
    [[nodiscard]] Index readIndex(pugi::xml_node element, const char* attribute,
                                  std::optional<Index> fallback = {}) const;

    template <class... Arguments>
    [[noreturn]] void throwError(pugi::xml_node element, std::format_string<Arguments...> format,
                                 Arguments&&... arguments) const {
        throwErrorAt(element.offset_debug(), std::format(format, std::forward<Arguments>(arguments)...));
    }

private:
    [[noreturn]] void throwErrorAt(std::ptrdiff_t offset, const std::string& message) const;

    std::string name_;
    Bytes text_;
    Array<char> parsedText_;  ///< A copy that the parser modifies and refers to
    pugi::xml_document document_;
};

}  // namespace normalscope
