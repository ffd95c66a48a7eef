#include "ui/docks/asset_selector.h"

#include "ui/controls/dialogs.h"
#include "ui/document/text.h"

#include <QComboBox>
#include <QFileDialog>

namespace normalscope {

QWidget* addAssetSelector(Form* form, const Caption& caption, std::span<const char* const> builtInNames,
                          const QString& fileFilter, const Binding<Path>& source,
                          const std::function<void(const Path&)>& validateFile) {
    const auto findIndex = [=] {
        return static_cast<int>(std::ranges::find(builtInNames, source.get().string()) -
                                builtInNames.begin());
    };
    const auto getNames = [=] {
        QStringList names;
        for (const char* name : builtInNames) names << QChar(name[0]).toUpper() + QString(name + 1);
        return names << (findIndex() == names.size() ? toDisplayString(source.get().filename().string())
                                                     : QObject::tr("From a file…"));
    };
    const auto selectItem = [=](int index) {
        if (index < std::ssize(builtInNames)) return source.set(builtInNames[index]);
        if (const Path path = toPath(QFileDialog::getOpenFileName(form, caption.label, {}, fileFilter));
            !path.empty()) {
            runAndReportErrors(form, QObject::tr("Cannot use this file"), [&] {
                validateFile(path);
                source.set(path);
            });
        }
        form->refresh();
    };
    return form->addComboBox(caption, getNames, {findIndex, selectItem});
}

}  // namespace normalscope
