#pragma once

// Validating accessors for glTF JSON, in which any key or index may be missing or invalid.

#include "core/base/math.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

namespace normalscope {

using Json = nlohmann::ordered_json;

inline constexpr const char* kDracoExtension = "KHR_draco_mesh_compression";
inline constexpr std::array kMeshoptExtensions{"EXT_meshopt_compression", "KHR_meshopt_compression"};

/// Returns a null value if `key` is missing.
[[nodiscard]] const Json& getMember(const Json& object, const char* key);
[[nodiscard]] const Json& getExtensionObject(const Json& object, const char* name);
/// Returns the name of the meshopt extension that `object` has, or null.
[[nodiscard]] const char* findMeshoptExtension(const Json& object);

/// Returns an empty value if `key` is missing. Throws `Error` if the value is not an array.
[[nodiscard]] const Json& getArray(const Json& object, const char* key);

/// Returns the non-negative integer at `key`, which is required unless `defaultValue` is set.
[[nodiscard]] std::size_t getSize(const Json& object, const char* key,
                                  std::optional<std::size_t> defaultValue = std::nullopt);
[[nodiscard]] double getNumber(const Json& object, const char* key, double defaultValue);
[[nodiscard]] std::string getString(const Json& object, const char* key);

/// Validates `index` against the top-level array `arrayName`, such as "accessors".
[[nodiscard]] Index validateArrayIndex(const Json& root, const char* arrayName, const Json& index);
[[nodiscard]] const Json& getArrayItem(const Json& root, const char* arrayName, const Json& index);

template <class Vector>
[[nodiscard]] Vector getVector(const Json& object, const char* key, Vector defaultValue) {
    const Json& values = getMember(object, key);
    if (values.is_null()) return defaultValue;
    if (!values.is_array() || std::ssize(values) != Vector::length()) {
        throwError("{} must be an array of {} numbers", quoteText(key), Vector::length());
    }
    for (int i = 0; i < Vector::length(); ++i) defaultValue[i] = values[i].get<typename Vector::value_type>();
    return defaultValue;
}

template <class Vector>
[[nodiscard]] Json toJson(const Vector& vector) {
    Json values = Json::array();
    for (int i = 0; i < Vector::length(); ++i) values.push_back(vector[i]);
    return values;
}

/// Appends `item` to the array `arrayName` of `root` and returns its index.
Index appendArrayItem(Json& root, const char* arrayName, Json item);
void declareExtension(Json& root, const char* name);
/// Removes extension `name` from `object`, and the "extensions" member if it becomes empty.
void removeExtension(Json& object, const char* name);
/// Removes `name` from the extension lists of `root` unless some object still has that extension.
void undeclareIfUnused(Json& root, const char* name);

/// Calls `visit(key, value)` for each object member under `json`, and descends into the value if it returns
/// true.
template <class Value, class Visitor>
void forEachMember(Value& json, const Visitor& visit) {
    if (!json.is_structured()) return;
    for (auto member = json.begin(); member != json.end(); ++member) {
        if (json.is_array() || visit(member.key(), *member)) forEachMember(*member, visit);
    }
}

}  // namespace normalscope
