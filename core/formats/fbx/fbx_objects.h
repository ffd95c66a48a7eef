#pragma once

#include "core/base/math.h"
#include "core/formats/fbx/fbx_document.h"

#include <atomic>
#include <deque>
#include <ranges>

namespace normalscope {

/// The named properties of an object, over the defaults of its template.
class FbxProperties {
public:
    explicit FbxProperties(const FbxRecord& owner, const FbxRecord* defaults = nullptr)
        : list_(owner["Properties70"] ? &owner["Properties70"] : &owner["Properties60"]),
          defaults_(defaults) {}

    [[nodiscard]] const FbxRecord& getList() const { return *list_; }
    /// Returns the index of the first value of `property`, which follows its name, types and flags.
    [[nodiscard]] static std::size_t getValueIndex(const FbxRecord& property) {
        return property.name == "P" ? 4 : 3;
    }

    [[nodiscard]] FbxValue getValue(std::string_view name) const;
    [[nodiscard]] double getNumber(std::string_view name, double fallback) const;
    [[nodiscard]] dvec3 getVector(std::string_view name, dvec3 fallback = dvec3(0)) const;

private:
    [[nodiscard]] const FbxRecord& findProperty(std::string_view name) const;

    const FbxRecord* list_;
    const FbxRecord* defaults_;
};

struct FbxObject;

/// One end of a connection.
struct FbxConnection {
    const FbxObject* object;
    std::string_view property;  ///< The target's property, if the connection names one
};

struct FbxObject {
    const FbxRecord* record;
    std::string_view kind;     ///< Such as "Model" or "Deformer"
    std::string_view subtype;  ///< Such as "Mesh" or "Skin"
    std::string name;
    FbxProperties properties;
    std::vector<FbxConnection> sources{};  ///< The objects connected to this one, in file order
    std::vector<FbxConnection> targets{};

    /// Returns the objects among `links` of the given kind, and of the given subtype unless that is empty.
    [[nodiscard]] static std::vector<const FbxObject*> filterLinks(std::span<const FbxConnection> links,
                                                                   std::string_view kind,
                                                                   std::string_view subtype = {});
    [[nodiscard]] std::vector<const FbxObject*> findSources(std::string_view sourceKind,
                                                            std::string_view sourceSubtype = {}) const {
        return filterLinks(sources, sourceKind, sourceSubtype);
    }
};

/// The objects of a document and their connections. A version 6 model that contains a mesh also yields a
/// "Geometry" object, as in version 7.
class FbxGraph {
public:
    explicit FbxGraph(const FbxDocument& source);

    [[nodiscard]] auto findObjects(std::string_view kind) const {
        return objects | std::views::filter([kind](const FbxObject& object) { return object.kind == kind; });
    }
    /// Accounts for data that is stored sparsely and read densely. Throws `Error` once the total is out of
    /// proportion to the file size. Thread-safe.
    void checkExpansionLimit(const FbxRecord& record, std::size_t byteCount) const;

    const FbxDocument& document;
    FbxProperties settings;
    std::deque<FbxObject> objects;

private:
    mutable std::atomic<std::size_t> expandedByteCount_ = 0;
};

/// Converts a string value of `document` to UTF-8.
[[nodiscard]] std::string decodeFbxString(const FbxDocument& document, std::string_view text);

}  // namespace normalscope
