#pragma once

#include "core/formats/fbx/fbx_document.h"

#include <map>
#include <mutex>
#include <variant>

namespace normalscope {

using FbxNewValue = std::variant<std::int32_t, double, std::string>;

/// The values of a record in the encoding of a document.
struct FbxEncodedValues {
    std::string bytes;
    std::size_t count = 0;
};

struct FbxNewRecord {
    std::string name;
    FbxEncodedValues values{};
    std::vector<FbxNewRecord> children{};
};

/// Collects changes to the records of a document, and writes the file with every other byte as it was, apart
/// from offsets and the padding of the footer. Thread-safe.
class FbxEditor {
public:
    explicit FbxEditor(const FbxDocument& document) : document_(document) {}

    [[nodiscard]] FbxEncodedValues encodeValues(const std::vector<FbxNewValue>& values) const;
    [[nodiscard]] FbxEncodedValues encodeBlob(std::string_view bytes) const;
    /// Encodes an array for a record at `depth`, with the element type and the compression of `prototype`.
    /// Without a prototype, the elements are doubles.
    [[nodiscard]] FbxEncodedValues encodeArray(std::span<const double> values, Index depth,
                                               const FbxRecord& prototype) const;

    void setValues(const FbxRecord& record, FbxEncodedValues values);
    /// Adds `record` to `parent`, before its first child named `nextName` or else at the end.
    void appendRecord(const FbxRecord& parent, FbxNewRecord record, std::string_view nextName = "");

    // Both add the child if it is missing.
    void setChildValues(const FbxRecord& parent, const char* name, const std::vector<FbxNewValue>& values);
    void setChildArray(const FbxRecord& parent, const char* name, std::span<const double> values);

    [[nodiscard]] bool hasChanges() const { return !changes_.empty(); }
    [[nodiscard]] Bytes writeFile() const;

    struct Change {
        std::optional<FbxEncodedValues> values;
        std::vector<FbxNewRecord> recordsBefore;
        std::vector<FbxNewRecord> lastChildren;
    };
    using Changes = std::map<const FbxRecord*, Change>;

private:
    void setChild(const FbxRecord& parent, const char* name, FbxEncodedValues values);

    const FbxDocument& document_;
    std::mutex mutex_;
    Changes changes_;
};

}  // namespace normalscope
