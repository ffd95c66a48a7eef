#pragma once

#include "core/base/files.h"
#include "ui/controls/form.h"

#include <span>

namespace normalscope {

/// Adds a combo box that sets `source` to one of `builtInNames` or to a file. `validateFile` throws if that
/// is unusable.
QWidget* addAssetSelector(Form* form, const Caption& caption, std::span<const char* const> builtInNames,
                          const QString& fileFilter, const Binding<Path>& source,
                          const std::function<void(const Path&)>& validateFile);

}  // namespace normalscope
