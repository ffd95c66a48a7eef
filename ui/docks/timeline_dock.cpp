#include "ui/docks/timeline_dock.h"

#include "ui/controls/form.h"
#include "ui/controls/icons.h"
#include "ui/document/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>

namespace normalscope {
namespace {

template <class Control>
Control* addControl(QBoxLayout* row, const Caption& caption, int stretch = 0) {
    auto* control = new Control;
    applyCaption(control, caption);
    row->addWidget(control, stretch);
    return control;
}

}  // namespace

TimelineDock::TimelineDock(Workspace& workspace) : workspace_(workspace) {
    auto* mainLayout = new QVBoxLayout(this);
    mainLayout->setContentsMargins(8, 4, 8, 6);
    mainLayout->addLayout(makeTransportRow());
    mainLayout->addLayout(makeOptionsRow());
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    connect(&searchWorker_, &Worker::failed, &workspace.document, &Document::statusMessagePosted);
    connect(&workspace.document, &Document::sceneChanged, &searchWorker_, &Worker::cancel);
}

QLayout* TimelineDock::makeTransportRow() {
    Playback& playback = workspace_.playback;
    auto* row = new QHBoxLayout;
    auto* clipComboBox = addControl<QComboBox>(row, {tr("Clip"), tr("The animation clip to play")});
    clipComboBox->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    clipComboBox->setMinimumContentsLength(10);
    const auto addButton = [&](const char* iconId, const Caption& caption,
                               const std::function<void()>& callback) {
        auto* button = addControl<QToolButton>(row, caption);
        button->setIcon(makeIcon(iconId));
        connect(button, &QToolButton::clicked, this, callback);
        return button;
    };
    addButton("previous", {tr("Previous frame"), tr("Step back one frame (,)")},
              [&] { playback.stepFrames(-1); });
    QToolButton* playButton = addButton("play", {tr("Play"), tr("Play or pause (Space)")},
                                        [&] { playback.setPlaying(!playback.isPlaying()); });
    addButton("next", {tr("Next frame"), tr("Step forward one frame (.)")}, [&] { playback.stepFrames(1); });
    auto* frameSlider = addControl<QSlider>(row, {tr("Frame"), tr("Drag to scrub through the clip")}, 1);
    frameSlider->setOrientation(Qt::Horizontal);
    auto* frameLabel = new QLabel;
    frameLabel->setMinimumWidth(fontMetrics().horizontalAdvance("000 / 000"));
    frameLabel->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row->addWidget(frameLabel);

    const auto syncControls = [=, &playback, wasPlaying = false]() mutable {
        const QSignalBlocker signalBlocker(frameSlider);
        const AnimationTime& animationTime = playback.getAnimationTime();
        clipComboBox->setCurrentIndex(
            animationTime.clip == kInvalidIndex ? 0 : static_cast<int>(animationTime.clip) + 1);
        frameSlider->setEnabled(animationTime.clip != kInvalidIndex);
        frameSlider->setRange(0, qRound(playback.getLastFrame()));
        frameSlider->setValue(qRound(animationTime.frame));
        frameLabel->setText(QString("%1 / %2").arg(frameSlider->value()).arg(frameSlider->maximum()));
        if (std::exchange(wasPlaying, playback.isPlaying()) != playback.isPlaying()) {
            playButton->setIcon(makeIcon(playback.isPlaying() ? "pause" : "play"));
        }
    };
    connect(&playback, &Playback::changed, this, syncControls);
    connect(&workspace_.document, &Document::opened, this, [=, this, &playback] {
        clipComboBox->clear();
        clipComboBox->addItem(tr("Rest pose"));
        for (const Clip& clip : workspace_.document.getScene()->clips)
            clipComboBox->addItem(toDisplayString(clip.name));
        playback.seek({});
    });
    connect(clipComboBox, &QComboBox::activated, this, [&](int index) {
        playback.seek({index == 0 ? kInvalidIndex : static_cast<Index>(index - 1), 0});
    });
    connect(frameSlider, &QSlider::valueChanged, this, [&](int frame) {
        playback.seek({playback.getAnimationTime().clip, static_cast<double>(frame)});
    });
    return row;
}

QLayout* TimelineDock::makeOptionsRow() {
    Playback& playback = workspace_.playback;
    View& view = workspace_.view;
    auto* row = new QHBoxLayout;
    auto* speedSpinBox = addControl<QDoubleSpinBox>(row, {tr("Speed"), tr("Playback speed multiplier")});
    releaseFocusOnEnter(speedSpinBox);
    speedSpinBox->setRange(0.1, 8);
    speedSpinBox->setDecimals(1);
    speedSpinBox->setSingleStep(0.1);
    speedSpinBox->setSuffix("×");
    speedSpinBox->setValue(playback.speed);
    connect(speedSpinBox, &QDoubleSpinBox::valueChanged, this, [&](double value) { playback.speed = value; });
    auto* loopCheckBox =
        addControl<QCheckBox>(row, {tr("Loop"), tr("Restart playback at the end of the clip")});
    loopCheckBox->setText(tr("Loop"));
    loopCheckBox->setChecked(playback.isLooping);
    connect(loopCheckBox, &QCheckBox::toggled, this, [&](bool isChecked) { playback.isLooping = isChecked; });
    row->addStretch();

    auto* normalsComboBox = addControl<QComboBox>(
        row, {tr("Animated normals"),
              tr("Stored normals are morphed and skinned with the mesh. With recomputed normals, "
                 "deviation shading shows the angle between the two.")});
    normalsComboBox->addItems({tr("Stored normals"), tr("Recomputed every frame")});
    connect(normalsComboBox, &QComboBox::activated, this,
            [&](int index) { view.setSetting(&ViewSettings::useLiveNormals, index == 1); });
    connect(&view, &View::settingsChanged, this,
            [=, &view] { normalsComboBox->setCurrentIndex(int{view.getSettings().useLiveNormals}); });
    auto* worstFrameButton = addControl<QPushButton>(
        row,
        {tr("Worst frame"), tr("Go to the frame where stored normals deviate most from recomputed normals")});
    worstFrameButton->setText(tr("Worst frame"));
    connect(worstFrameButton, &QPushButton::clicked, this, &TimelineDock::findWorstFrame);
    connect(&searchWorker_, &Worker::started, worstFrameButton,
            [=] { worstFrameButton->setText(tr("Cancel search")); });
    connect(&searchWorker_, &Worker::finished, worstFrameButton,
            [=] { worstFrameButton->setText(tr("Worst frame")); });
    return row;
}

void TimelineDock::findWorstFrame() {
    if (searchWorker_.isBusy()) return searchWorker_.cancel();
    searchWorker_.start([this, scene = workspace_.document.getScene(),
                         weighting = workspace_.view.getSettings().liveNormalWeighting](
                            Task& task) -> Worker::CompletionCallback {
        return [this, scene, worstFrame = normalscope::findWorstFrame(*scene, weighting, task)] {
            if (scene != workspace_.document.getScene()) return;
            ViewSettings settings = workspace_.view.getSettings();
            settings.useLiveNormals = true;
            settings.shadingMode = ShadingMode::Deviation;
            workspace_.view.setSettings(settings);
            workspace_.playback.setPlaying(false);
            workspace_.playback.seek(worstFrame.animationTime);
            Q_EMIT workspace_.document.statusMessagePosted(
                tr("Mean deviation of stored normals in this frame: %1°")
                    .arg(worstFrame.meanErrorDegrees, 0, 'f', 1));
        };
    });
}

}  // namespace normalscope
