#pragma once

#include "core/formats/common/source_model.h"

#include <map>

namespace normalscope {

/// Adds a model's images to its scene, loading each file once. A missing, oversized or non-image file
/// produces a warning and `kInvalidIndex`, so an export can never copy or embed it.
class ImageLoader {
public:
    explicit ImageLoader(Model& model) : model_(model) {}

    /// `directory` is the directory of the file that contains `reference`.
    Index load(const Path& directory, std::string_view reference);
    Index embed(std::string_view name, const Bytes& bytes);

private:
    Model& model_;
    std::map<Path, Index> imageIndexByPath_;
};

}  // namespace normalscope
