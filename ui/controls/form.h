#pragma once

#include "core/base/math.h"
#include "ui/document/binding.h"

#include <QScrollArea>

class QAbstractButton;
class QComboBox;
class QAbstractSpinBox;
class QGridLayout;
class QLabel;

namespace normalscope {

/// The label and tooltip of a control. In `label`, & marks the mnemonic.
struct Caption {
    QString label;
    QString toolTip;
};

struct Command {
    Caption caption;
    std::function<void()> callback;
    std::function<bool()> isEnabled = [] { return true; };
    QString iconId{};
};

struct SliderRange {
    double minimum;
    double maximum;
    int decimalCount = 0;
    QString suffix{};
};

/// Sets the tooltip and accessible name of `control` from `caption`.
void applyCaption(QWidget* control, const Caption& caption);

/// Makes Enter return the keyboard to the viewport, where digits are shortcuts.
void releaseFocusOnEnter(QAbstractSpinBox* spinBox);

/// Creates a word-wrapping label that never interprets `text` as rich text.
[[nodiscard]] QLabel* makePlainLabel(const QString& text = {});

/// A scrollable column of labeled controls, each bound to a value.
class Form : public QScrollArea {
    Q_OBJECT

public:
    Form();

    void addHeading(const QString& text);
    /// The widget takes the spare height if it has a vertical stretch factor.
    void addWidget(QWidget* widget);
    /// Adds a label that is hidden while `getText` returns an empty string.
    QLabel* addNote(const std::function<QString()>& getText);
    QWidget* addCheckBox(const Caption& caption, const Binding<bool>& value);
    QComboBox* addComboBox(const Caption& caption, const std::function<QStringList()>& items,
                           const Binding<int>& index);
    QComboBox* addComboBox(const Caption& caption, const QStringList& items, const Binding<int>& index);
    QWidget* addSlider(const Caption& caption, const SliderRange& range, const Binding<double>& value);
    QWidget* addVectorField(const Caption& caption, const Binding<dvec3>& vector);
    QWidget* addColorButton(const Caption& caption, const Binding<vec3>& color);
    /// Adds a button that shows a file's name, or "None" if that is empty, and one that removes the file.
    QWidget* addFileSlot(const Caption& caption, const std::function<QString()>& getName,
                         const std::function<void()>& choose, const std::function<void()>& remove);
    QWidget* addButtons(const std::vector<Command>& commands);
    void bindEnabled(QWidget* control, const std::function<bool()>& predicate);
    void bindVisible(QWidget* control, const std::function<bool()>& predicate);

    /// Updates every control from its binding.
    void refresh();
    void addRefreshCallback(std::function<void()> callback) {
        refreshCallbacks_.push_back(std::move(callback));
    }

Q_SIGNALS:
    /// Emitted when an interaction with a control ends, so that its next change starts a new undo step.
    void committed();

private:
    void addRow(const Caption& caption, QWidget* control);

    /// Adds `control` in a new row, after `label` if that is not null.
    void appendRow(QLabel* label, QWidget* control);

    // Not a QFormLayout, which in Qt 6.4 loses rows when others are hidden.
    QGridLayout* gridLayout_;
    int rowCount_ = 0;
    QHash<const QWidget*, QLabel*> labels_;
    std::vector<std::function<void()>> refreshCallbacks_;
};

}  // namespace normalscope
