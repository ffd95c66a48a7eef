#include "core/formats/fbx/fbx_objects.h"

#include "core/base/limits.h"

#include <unordered_map>

namespace normalscope {
namespace {

/// Version 7 identifies objects by number, and version 6 by name.
std::size_t getObjectKey(const FbxValue& id) {
    return id.type == FbxValue::Type::String ? std::hash<std::string_view>()(id.text)
                                             : static_cast<std::size_t>(id.integer);
}

/// Removes the class from "Class::Name" in text, and from "Name\0\1Class" in binary.
std::string decodeObjectName(const FbxDocument& document, std::string_view text) {
    if (document.isBinary) return toValidUtf8(text.substr(0, text.find('\0')));
    return decodeFbxString(document, text.contains("::") ? text.substr(text.find("::") + 2) : text);
}

void connectObjects(FbxObject& source, FbxObject& target, std::string_view property = {}) {
    target.sources.push_back({&source, property});
    source.targets.push_back({&target, property});
}

const FbxRecord& findSettings(const FbxRecord& root) {
    return root["GlobalSettings"] ? root["GlobalSettings"] : root["Objects"]["GlobalSettings"];
}

}  // namespace

const FbxRecord& FbxProperties::findProperty(std::string_view name) const {
    const FbxRecord& property = list_->findByLabel(name);
    return property || defaults_ == nullptr ? property : defaults_->findByLabel(name);
}

FbxValue FbxProperties::getValue(std::string_view name) const {
    const FbxRecord& property = findProperty(name);
    return property.getValue(getValueIndex(property));
}

double FbxProperties::getNumber(std::string_view name, double fallback) const {
    const FbxValue value = getValue(name);
    return value.type == FbxValue::Type::Number && std::isfinite(value.number) ? value.number : fallback;
}

dvec3 FbxProperties::getVector(std::string_view name, dvec3 fallback) const {
    const FbxRecord& property = findProperty(name);
    FbxValueReader reader(property);
    for (std::size_t i = 0; i < getValueIndex(property); ++i) reader.readValue();
    for (int axis = 0; axis < 3; ++axis) {
        if (const FbxValue value = reader.readValue(); value.type == FbxValue::Type::Number)
            fallback[axis] = value.number;
    }
    return fallback;
}

std::vector<const FbxObject*> FbxObject::filterLinks(std::span<const FbxConnection> links,
                                                     std::string_view kind, std::string_view subtype) {
    std::vector<const FbxObject*> matches;
    for (const FbxConnection& link : links) {
        if (link.object->kind == kind && (subtype.empty() || link.object->subtype == subtype))
            matches.push_back(link.object);
    }
    return matches;
}

FbxGraph::FbxGraph(const FbxDocument& source) : document(source), settings(findSettings(source.getRoot())) {
    const FbxRecord& root = document.getRoot();
    for (const char* section : {"Objects", "Connections"}) {
        if (!root[section] ||
            (!document.isBinary && root[section].childrenEndOffset == root[section].endOffset))
            document.throwErrorAt(document.bytes.size(),
                                  std::format("the file ends without a {} section", quoteText(section)));
    }
    std::unordered_map<std::string_view, const FbxRecord*> templates;
    for (const FbxRecord& type : root["Definitions"])
        templates[type.label] = &type["PropertyTemplate"]["Properties70"];

    std::unordered_map<std::size_t, FbxObject*> objectsByKey;
    std::vector<std::pair<FbxObject*, FbxObject*>> containedGeometries;
    objectsByKey[0] = &objects.emplace_back(&root, "Root", "", "Root", FbxProperties(root));
    for (const FbxRecord& record : root["Objects"]) {
        FbxValueReader reader(record);
        const FbxValue id = reader.readValue();
        const std::string_view name = id.type == FbxValue::Type::String ? id.text : reader.readValue().text;
        FbxObject& object = objects.emplace_back(&record, record.name, reader.readValue().text,
                                                 decodeObjectName(document, name),
                                                 FbxProperties(record, templates[record.name]));
        objectsByKey.emplace(getObjectKey(id), &object);
        if (record.name != "Model" || !record["Vertices"]) continue;
        FbxObject& geometry =
            objects.emplace_back(&record, "Geometry", "Mesh", object.name, object.properties);
        connectObjects(geometry, object);
        containedGeometries.emplace_back(&geometry, &object);
        if (record["NodeAttributeName"])
            objectsByKey.emplace(getObjectKey(record["NodeAttributeName"].getValue()), &geometry);
    }

    for (const FbxRecord& connection : root["Connections"]) {
        FbxValueReader reader(connection);
        // "OO" connects an object to an object, and "OP" to a property.
        if (!reader.readValue().text.starts_with('O')) continue;
        const auto from = objectsByKey.find(getObjectKey(reader.readValue()));
        const auto to = objectsByKey.find(getObjectKey(reader.readValue()));
        if (from != objectsByKey.end() && to != objectsByKey.end())
            connectObjects(*from->second, *to->second, reader.readValue().text);
    }
    for (const auto& [geometry, model] : containedGeometries) geometry->sources = model->sources;
}

void FbxGraph::checkExpansionLimit(const FbxRecord& record, std::size_t byteCount) const {
    if (expandedByteCount_.fetch_add(byteCount) + byteCount >
        limits::getMaxExpandedSize(document.bytes.size()))
        record.throwError("the file expands to more than {} times its size", limits::kMaxExpansionRatio);
}

std::string decodeFbxString(const FbxDocument& document, std::string_view text) {
    std::string decoded = toValidUtf8(text);
    if (document.isBinary) return decoded;
    constexpr std::string_view kQuoteEntity = "&quot;";
    return {std::from_range, decoded | std::views::split(kQuoteEntity) | std::views::join_with('"')};
}

}  // namespace normalscope
