#pragma once

#include "core/base/files.h"

#include <QStringList>
#include <QWidget>

#include <functional>

namespace normalscope {

/// Opens a plain-text message box and returns without blocking.
void showErrorDialog(QWidget* parent, const QString& summary, const QString& errorMessage);

/// Runs `action`. If it throws, shows `summary` and the exception's message in an error dialog.
void runAndReportErrors(QWidget* parent, const QString& summary, const std::function<void()>& action);

/// Blocks until a button is clicked. Returns its index in `buttonLabels`, or -1 for Cancel.
[[nodiscard]] int showQuestionDialog(QWidget* parent, const QString& question, const QString& detail,
                                     const QStringList& buttonLabels);

/// Returns the selected path, or an empty string on cancel. Appends `defaultSuffix` to a name without an
/// extension.
[[nodiscard]] QString promptForSavePath(QWidget* parent, const QString& title, const QString& defaultPath,
                                        const QString& filter, const QString& defaultSuffix);

/// Returns the path of an existing model, or an empty path on cancel.
[[nodiscard]] Path promptForModelPath(QWidget* parent, const QString& title, const Path& directory);

}  // namespace normalscope
