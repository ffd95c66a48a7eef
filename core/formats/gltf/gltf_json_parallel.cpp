#include "core/formats/gltf/gltf_json_parallel.h"

#include "core/base/limits.h"
#include "core/base/parallel.h"

#include <simdjson.h>

namespace normalscope {
namespace {

constexpr std::size_t kItemsPerJob = 256;

std::size_t getItemJobCount(std::size_t itemCount) {
    return (itemCount + kItemsPerJob - 1) / kItemsPerJob;
}

template <class Body>
void forEachItem(std::size_t itemCount, Body body) {
    forEachJob(getItemJobCount(itemCount), [&](std::size_t job) {
        for (std::size_t i = job * kItemsPerJob; i < std::min(itemCount, (job + 1) * kItemsPerJob); ++i)
            body(i);
    });
}

/// An object that exceeds its capacity copies its values deeply, because its keys are const.
Json::object_t& makeObject(Json& json, std::size_t capacity) {
    auto& object = (json = Json::object()).get_ref<Json::object_t&>();
    object.reserve(capacity);
    return object;
}

/// Reserves capacity for every top-level member of glTF.
constexpr std::size_t kSpareRootCapacity = 20;

void convertElement(simdjson::dom::element element, Json& json, std::size_t depth) {
    using enum simdjson::dom::element_type;
    switch (element.type()) {
        case OBJECT: {
            const simdjson::dom::object source = element.get_object().value_unsafe();
            Json::object_t& object = makeObject(json, source.size() + (depth == 0 ? kSpareRootCapacity : 0));
            for (const auto [key, value] : source) convertElement(value, object[std::string(key)], depth + 1);
            break;
        }
        case ARRAY: {
            const simdjson::dom::array source = element.get_array().value_unsafe();
            auto& items = (json = Json::array()).get_ref<Json::array_t&>();
            if (depth > 1) {
                items.reserve(source.size());
                for (const simdjson::dom::element item : source)
                    convertElement(item, items.emplace_back(), depth + 1);
                break;
            }
            std::vector<simdjson::dom::element> elements;
            for (const simdjson::dom::element item : source) elements.push_back(item);
            items.resize(elements.size());
            forEachItem(items.size(),
                        [&](std::size_t i) { convertElement(elements[i], items[i], depth + 1); });
            break;
        }
        case INT64:
        case UINT64:
            json = element.is_uint64() ? Json(element.get_uint64().value_unsafe())
                                       : Json(element.get_int64().value_unsafe());
            break;
        case DOUBLE: json = element.get_double().value_unsafe(); break;
        case STRING: json = element.get_string().value_unsafe(); break;
        case BOOL: json = element.get_bool().value_unsafe(); break;
        default: json = nullptr;
    }
}

/// nlohmann::json copies and serializes recursively.
void checkNestingDepth(std::string_view text) {
    std::size_t depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '[' || text[i] == '{') {
            limits::checkLimit(++depth, limits::kMaxNestingDepth, "nesting level", "nesting levels");
        }
        if ((text[i] == ']' || text[i] == '}') && depth > 0) --depth;
        if (text[i] != '"') continue;
        for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
    }
}

std::string serializeValue(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Json parseJson(std::string_view text) {
    simdjson::dom::parser parser;
    simdjson::dom::element root;
    if (parser.allocate(text.size(), limits::kMaxNestingDepth) != simdjson::SUCCESS ||
        parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) {
        // This parser names the line of an error, and accepts a trailing NUL and integers beyond 64 bits.
        checkNestingDepth(text);
        return Json::parse(text);
    }
    Json json;
    convertElement(root, json, 0);
    return json;
}

std::vector<std::string> serializeJson(Json root) {
    std::vector<std::string> pieces;
    for (auto& [key, value] : root.get_ref<Json::object_t&>()) {
        pieces.push_back((pieces.empty() ? "{" : ",") + serializeValue(key) + ":");
        if (!value.is_array() || value.empty()) {
            pieces.push_back(serializeValue(value));
            continue;
        }
        // Each job appends to a piece of its own.
        const std::size_t firstPiece = pieces.size();
        pieces.resize(firstPiece + getItemJobCount(value.size()));
        forEachItem(value.size(), [&](std::size_t i) {
            std::string& piece = pieces[firstPiece + i / kItemsPerJob];
            (piece += i == 0 ? '[' : ',') += serializeValue(std::exchange(value[i], nullptr));
            if ((i + 1) % kItemsPerJob == 0) piece.shrink_to_fit();
        });
        pieces.emplace_back("]");
    }
    pieces.emplace_back(pieces.empty() ? "{}" : "}");
    return pieces;
}

Json copyJson(const Json& root) {
    if (!root.is_object()) return root;
    Json copy;
    Json::object_t& object = makeObject(copy, root.size() + kSpareRootCapacity);
    for (const auto& [key, value] : root.get_ref<const Json::object_t&>()) {
        Json& target = object[key] = value.is_array() ? Json(value.size(), nullptr) : value;
        if (value.is_array()) forEachItem(value.size(), [&](std::size_t i) { target[i] = value[i]; });
    }
    return copy;
}

void destroyArrayItems(Json& root) {
    for (Json& value : root) {
        if (value.is_array()) forEachItem(value.size(), [&](std::size_t i) { value[i] = nullptr; });
    }
}

}  // namespace normalscope
