#include "ui/document/probe.h"

namespace normalscope {

Probe::Probe(const Document& document, const Selection& selection, const Playback& playback,
             const NormalSettingsModel& normalSettings)
    : document_(document), selection_(selection), playback_(playback), normalSettings_(normalSettings) {
    connect(&document, &Document::opened, this, &Probe::updateResult);
    connect(&document, &Document::sceneChanged, this, &Probe::updateResult);
    connect(&selection, &Selection::pickChanged, this, &Probe::updateResult);
    connect(&playback, &Playback::changed, this, &Probe::updateResult);
    connect(&normalSettings, &NormalSettingsModel::requestChanged, this, &Probe::updateResult);
    connect(&worker_, &Worker::failed, &document, &Document::statusMessagePosted);
    connect(&worker_, &Worker::finished, this, [this] {
        if (isUpdatePending_) updateResult();
    });
}

void Probe::updateResult() {
    const std::optional<PickResult> pick = selection_.getPick();
    if (!pick) {
        worker_.cancelAndDiscard();
        if (std::exchange(result_, std::nullopt)) Q_EMIT resultChanged();
        return;
    }
    isUpdatePending_ = worker_.isBusy();
    if (isUpdatePending_) return;
    worker_.start([this, probedPick = *pick, originalScene = document_.getOriginalScene(),
                   scene = document_.getScene(), animationTime = playback_.getAnimationTime(),
                   request = normalSettings_.getRequest(),
                   cache = document_.getSurfaceCache()](Task& task) -> Worker::CompletionCallback {
        return [this, result = probeVertex(*originalScene, *scene, probedPick, animationTime, request, *cache,
                                           task)] {
            result_ = result;
            Q_EMIT resultChanged();
        };
    });
}

}  // namespace normalscope
