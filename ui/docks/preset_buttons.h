#pragma once

#include "ui/controls/dialogs.h"
#include "ui/controls/form.h"
#include "ui/document/text.h"
#include "ui/render/presets.h"

#include <QFileDialog>

namespace normalscope {

/// Adds buttons to `form` that load `value` from a preset file and save it to one.
template <class T>
QWidget* addPresetButtons(Form* form, const QString& defaultFileName, const Binding<T>& value,
                          T (*readPreset)(const Path&)) {
    const QString filter = Form::tr("Presets (*.json)");
    const auto loadPreset = [=] {
        const QString path = QFileDialog::getOpenFileName(form, Form::tr("Load a preset"), {}, filter);
        if (!path.isEmpty()) {
            runAndReportErrors(form, Form::tr("Cannot load the preset"),
                               [&] { value.set(readPreset(toPath(path))); });
        }
    };
    const auto savePreset = [=] {
        const QString path =
            promptForSavePath(form, Form::tr("Save a preset"), defaultFileName, filter, "json");
        if (!path.isEmpty()) {
            runAndReportErrors(form, Form::tr("Cannot save the preset"),
                               [&] { writePreset(toPath(path), value.get()); });
        }
    };
    return form->addButtons(
        {{{Form::tr("Load…"), Form::tr("Load a preset file")}, loadPreset},
         {{Form::tr("Save…"), Form::tr("Save a preset file, which the render command accepts too")},
          savePreset}});
}

}  // namespace normalscope
