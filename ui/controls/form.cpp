#include "ui/controls/form.h"

#include "ui/controls/icons.h"
#include "ui/controls/qt_color.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLabel>
#include <QMainWindow>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>
#include <QWheelEvent>

namespace normalscope {
namespace {

/// Ignores wheel events unless it has focus, so that scrolling a dock does not change the control under the
/// cursor.
template <class Control>
class FocusedWheelControl : public Control {
public:
    FocusedWheelControl() { this->setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override {
        if (this->hasFocus()) return Control::wheelEvent(event);
        event->ignore();
    }
};

QDoubleSpinBox* makeSpinBox(const SliderRange& range) {
    QDoubleSpinBox* spinBox = new FocusedWheelControl<QDoubleSpinBox>;
    spinBox->setRange(range.minimum, range.maximum);
    spinBox->setDecimals(range.decimalCount);
    spinBox->setSingleStep(std::pow(10, -range.decimalCount));
    spinBox->setSuffix(range.suffix);
    spinBox->setKeyboardTracking(false);
    releaseFocusOnEnter(spinBox);
    spinBox->setButtonSymbols(QAbstractSpinBox::NoButtons);
    spinBox->setAlignment(Qt::AlignRight);
    return spinBox;
}

QHBoxLayout* makeZeroMarginRow() {
    auto* layout = new QHBoxLayout(new QWidget);
    layout->setContentsMargins({});
    return layout;
}

}  // namespace

void applyCaption(QWidget* control, const Caption& caption) {
    control->setToolTip(caption.toolTip);
    control->setAccessibleName(QString(caption.label).remove('&').remove(u'…'));
}

void releaseFocusOnEnter(QAbstractSpinBox* spinBox) {
    QObject::connect(spinBox, &QAbstractSpinBox::editingFinished, spinBox, [spinBox] {
        if (spinBox->window()->focusWidget() != spinBox) return;
        spinBox->clearFocus();
        if (const auto* window = qobject_cast<QMainWindow*>(spinBox->window()))
            window->centralWidget()->setFocus();
    });
}

QLabel* makePlainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setText(text);
    return label;
}

Form::Form() : gridLayout_(new QGridLayout(new QWidget)) {
    gridLayout_->setColumnStretch(1, 1);
    gridLayout_->setContentsMargins(10, 6, 10, 10);
    setWidget(gridLayout_->parentWidget());
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
}

void Form::refresh() {
    for (const auto& callback : refreshCallbacks_) callback();
}

void Form::addRow(const Caption& caption, QWidget* control) {
    applyCaption(control, caption);
    auto* label = labels_[control] = new QLabel(caption.label);
    label->setToolTip(caption.toolTip);
    label->setBuddy(control);
    appendRow(label, control);
}

void Form::appendRow(QLabel* label, QWidget* control) {
    constexpr int kFillingStretch = 1000;
    if (label != nullptr) gridLayout_->addWidget(label, rowCount_, 0);
    gridLayout_->addWidget(control, rowCount_, label != nullptr ? 1 : 0, 1, label != nullptr ? 1 : 2);
    // An empty last row takes the height that no widget asks for.
    gridLayout_->setRowStretch(rowCount_, kFillingStretch * control->sizePolicy().verticalStretch());
    gridLayout_->setRowStretch(++rowCount_, 1);
}

void Form::addHeading(const QString& text) {
    QLabel* heading = makePlainLabel(text);
    heading->setObjectName("heading");
    appendRow(nullptr, heading);
}

void Form::addWidget(QWidget* widget) {
    appendRow(nullptr, widget);
}

QLabel* Form::addNote(const std::function<QString()>& getText) {
    QLabel* note = makePlainLabel();
    note->setForegroundRole(QPalette::PlaceholderText);
    note->setTextInteractionFlags(Qt::TextSelectableByMouse);
    appendRow(nullptr, note);
    addRefreshCallback([=] { note->setText(getText()); });
    bindVisible(note, [=] { return !note->text().isEmpty(); });
    return note;
}

QWidget* Form::addCheckBox(const Caption& caption, const Binding<bool>& value) {
    auto* checkBox = new QCheckBox(caption.label);
    applyCaption(checkBox, caption);
    appendRow(nullptr, checkBox);
    connect(checkBox, &QCheckBox::clicked, this, value.set);
    addRefreshCallback([=] { checkBox->setChecked(value.get()); });
    return checkBox;
}

QComboBox* Form::addComboBox(const Caption& caption, const std::function<QStringList()>& items,
                             const Binding<int>& index) {
    QComboBox* comboBox = new FocusedWheelControl<QComboBox>;
    comboBox->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    comboBox->setMinimumContentsLength(8);
    addRow(caption, comboBox);
    connect(comboBox, &QComboBox::activated, this, [=, this](int selectedIndex) {
        Q_EMIT committed();
        index.set(selectedIndex);
        Q_EMIT committed();
    });
    addRefreshCallback([=, cachedItems = QStringList()]() mutable {
        if (const QStringList currentItems = items(); currentItems != cachedItems) {
            comboBox->clear();
            comboBox->addItems(cachedItems = currentItems);
        }
        comboBox->setCurrentIndex(index.get());
    });
    return comboBox;
}

QComboBox* Form::addComboBox(const Caption& caption, const QStringList& items, const Binding<int>& index) {
    return addComboBox(caption, [=] { return items; }, index);
}

QWidget* Form::addSlider(const Caption& caption, const SliderRange& range, const Binding<double>& value) {
    const double ticksPerUnit = std::pow(10, range.decimalCount);
    QSlider* slider = new FocusedWheelControl<QSlider>;
    slider->setOrientation(Qt::Horizontal);
    slider->setRange(qRound(range.minimum * ticksPerUnit), qRound(range.maximum * ticksPerUnit));
    QDoubleSpinBox* spinBox = makeSpinBox(range);
    spinBox->setFixedWidth(fontMetrics().horizontalAdvance("000.0%") + 14);
    QHBoxLayout* row = makeZeroMarginRow();
    for (QWidget* control : std::initializer_list<QWidget*>{slider, spinBox}) {
        applyCaption(control, caption);
        row->addWidget(control);
    }
    row->parentWidget()->setFocusProxy(slider);
    addRow(caption, row->parentWidget());

    connect(slider, &QSlider::valueChanged, this, [=](int tick) { value.set(tick / ticksPerUnit); });
    connect(spinBox, &QDoubleSpinBox::valueChanged, this, value.set);
    connect(slider, &QSlider::sliderReleased, this, &Form::committed);
    connect(spinBox, &QDoubleSpinBox::editingFinished, this, &Form::committed);
    addRefreshCallback([=] {
        const std::array signalBlockers{QSignalBlocker(slider), QSignalBlocker(spinBox)};
        if (!slider->isSliderDown()) slider->setValue(qRound(value.get() * ticksPerUnit));
        if (spinBox->value() != value.get()) spinBox->setValue(value.get());
    });
    return row->parentWidget();
}

QWidget* Form::addVectorField(const Caption& caption, const Binding<dvec3>& vector) {
    QHBoxLayout* row = makeZeroMarginRow();
    row->setSpacing(2);
    for (int axis = 0; axis < 3; ++axis) {
        QDoubleSpinBox* spinBox = makeSpinBox({-1e9, 1e9, 3});
        spinBox->setSingleStep(0.1);
        spinBox->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        applyCaption(spinBox, {caption.label + " " + QChar('X' + axis), caption.toolTip});
        row->addWidget(spinBox);
        connect(spinBox, &QDoubleSpinBox::valueChanged, this, [=](double component) {
            dvec3 value = vector.get();
            value[axis] = component;
            vector.set(value);
        });
        addRefreshCallback([=] {
            const QSignalBlocker signalBlocker(spinBox);
            if (std::abs(spinBox->value() - vector.get()[axis]) > 5e-4) spinBox->setValue(vector.get()[axis]);
        });
    }
    addRow(caption, row->parentWidget());
    return row->parentWidget();
}

QWidget* Form::addColorButton(const Caption& caption, const Binding<vec3>& color) {
    auto* button = new QPushButton;
    button->setObjectName("color");
    addRow(caption, button);
    connect(button, &QPushButton::clicked, this, [=, this] {
        const vec3 initialColor = color.get();
        QColorDialog dialog(toQColor(initialColor), this);
        dialog.setWindowTitle(button->accessibleName());
        connect(&dialog, &QColorDialog::currentColorChanged, this,
                [&](const QColor& selectedColor) { color.set(fromQColor(selectedColor)); });
        if (dialog.exec() != QDialog::Accepted) color.set(initialColor);
        Q_EMIT committed();
    });
    addRefreshCallback([=] {
        const QColor currentColor = toQColor(color.get());
        if (button->text() == currentColor.name()) return;
        button->setIcon(makeSwatchIcon(currentColor));
        button->setText(currentColor.name());
    });
    return button;
}

QWidget* Form::addFileSlot(const Caption& caption, const std::function<QString()>& getName,
                           const std::function<void()>& choose, const std::function<void()>& remove) {
    QHBoxLayout* row = makeZeroMarginRow();
    auto* chooseButton = new QPushButton;
    chooseButton->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    applyCaption(chooseButton, {tr("Choose %1").arg(caption.label.toLower()), caption.toolTip});
    auto* removeButton = new QToolButton;
    removeButton->setIcon(makeIcon("close"));
    applyCaption(removeButton, {tr("Remove %1").arg(caption.label.toLower()), tr("Remove this file")});
    row->addWidget(chooseButton, 1);
    row->addWidget(removeButton);
    connect(chooseButton, &QPushButton::clicked, this, choose);
    connect(removeButton, &QToolButton::clicked, this, remove);
    addRefreshCallback([=, this] {
        constexpr int kMaxDigitCount = 15;
        const QString name = getName();
        chooseButton->setText(name.isEmpty()
                                  ? tr("None")
                                  : fontMetrics()
                                        .elidedText(name, Qt::ElideMiddle,
                                                    kMaxDigitCount * fontMetrics().horizontalAdvance('0'))
                                        .replace("&", "&&"));
        removeButton->setEnabled(!name.isEmpty());
    });
    addRow(caption, row->parentWidget());
    return row->parentWidget();
}

QWidget* Form::addButtons(const std::vector<Command>& commands) {
    QHBoxLayout* row = makeZeroMarginRow();
    for (const Command& command : commands) {
        auto* button = new QPushButton(makeIcon(command.iconId), command.caption.label);
        applyCaption(button, command.caption);
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, callback = command.callback] {
            Q_EMIT committed();
            callback();
            Q_EMIT committed();
        });
        bindEnabled(button, command.isEnabled);
    }
    appendRow(nullptr, row->parentWidget());
    return row->parentWidget();
}

void Form::bindEnabled(QWidget* control, const std::function<bool()>& predicate) {
    addRefreshCallback([=, label = labels_.value(control)] {
        control->setEnabled(predicate());
        if (label != nullptr) label->setEnabled(predicate());
    });
}

void Form::bindVisible(QWidget* control, const std::function<bool()>& predicate) {
    addRefreshCallback([=, label = labels_.value(control)] {
        control->setVisible(predicate());
        if (label != nullptr) label->setVisible(predicate());
    });
}

}  // namespace normalscope
