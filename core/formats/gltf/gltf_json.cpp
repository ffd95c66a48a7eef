#include "core/formats/gltf/gltf_json.h"

namespace normalscope {
namespace {

/// Accepts 3.0 as well as 3: JSON has a single number type, and some exporters write the former.
bool isNonNegativeInteger(const Json& value) {
    constexpr double kMaxValue = 0x1p48;
    return value.is_number() && value.get<double>() >= 0 && value.get<double>() <= kMaxValue &&
           std::trunc(value.get<double>()) == value.get<double>();
}

}  // namespace

const Json& getMember(const Json& object, const char* key) {
    static const Json nullValue;
    if (!object.is_object()) return nullValue;
    const auto& members = object.get_ref<const Json::object_t&>();
    const auto entry = std::ranges::find(members, std::string_view(key), &Json::object_t::value_type::first);
    return entry == members.end() ? nullValue : entry->second;
}

const Json& getExtensionObject(const Json& object, const char* name) {
    return getMember(getMember(object, "extensions"), name);
}

const Json& getArray(const Json& object, const char* key) {
    const Json& value = getMember(object, key);
    if (!value.is_null() && !value.is_array()) throwError("{} must be an array", quoteText(key));
    return value;
}

std::size_t getSize(const Json& object, const char* key, std::optional<std::size_t> defaultValue) {
    const Json& value = getMember(object, key);
    if (value.is_null() && defaultValue) return *defaultValue;
    if (!isNonNegativeInteger(value)) {
        throwError("{} {}", quoteText(key),
                   value.is_null() ? "is missing" : "must be a non-negative integer");
    }
    return value.get<std::size_t>();
}

double getNumber(const Json& object, const char* key, double defaultValue) {
    const Json& value = getMember(object, key);
    return value.is_number() ? value.get<double>() : defaultValue;
}

std::string getString(const Json& object, const char* key) {
    const Json& value = getMember(object, key);
    return value.is_string() ? value.get<std::string>() : std::string();
}

Index validateArrayIndex(const Json& root, const char* arrayName, const Json& index) {
    const std::size_t itemCount = getArray(root, arrayName).size();
    if (!isNonNegativeInteger(index) || index.get<std::size_t>() >= itemCount) {
        throwError("{} is not a valid index into {} (item count {})",
                   index.is_null() ? "null" : quoteText(index.dump()), quoteText(arrayName), itemCount);
    }
    return index.get<Index>();
}

const Json& getArrayItem(const Json& root, const char* arrayName, const Json& index) {
    const Index validatedIndex = validateArrayIndex(root, arrayName, index);
    return getArray(root, arrayName)[validatedIndex];
}

Index appendArrayItem(Json& root, const char* arrayName, Json item) {
    Json& items = root[arrayName];
    items.push_back(std::move(item));
    return static_cast<Index>(items.size() - 1);
}

void declareExtension(Json& root, const char* name) {
    Json& usedExtensions = root["extensionsUsed"];
    if (!std::ranges::contains(usedExtensions, Json(name))) usedExtensions.push_back(name);
}

void removeExtension(Json& object, const char* name) {
    if (getExtensionObject(object, name).is_null()) return;
    object["extensions"].erase(name);
    if (object["extensions"].empty()) object.erase("extensions");
}

const char* findMeshoptExtension(const Json& object) {
    const auto* name = std::ranges::find_if(kMeshoptExtensions, [&](const char* extension) {
        return !getExtensionObject(object, extension).is_null();
    });
    return name == kMeshoptExtensions.end() ? nullptr : *name;
}

void undeclareIfUnused(Json& root, const char* name) {
    bool isUsed = false;
    forEachMember(root, [&](const std::string& key, const Json&) { return !(isUsed |= key == name); });
    if (isUsed) return;
    for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
        if (getArray(root, key).empty()) continue;
        Json& names = root[key];
        names.erase(std::remove(names.begin(), names.end(), name), names.end());
        if (names.empty()) root.erase(key);
    }
}

}  // namespace normalscope
