#pragma once

#include "core/diagnose/probe.h"
#include "ui/document/normal_settings_model.h"
#include "ui/document/playback.h"
#include "ui/document/selection.h"

namespace normalscope {

/// Evaluates the picked vertex in the background, at the current animation time and with the requested normal
/// settings.
class Probe : public QObject {
    Q_OBJECT

public:
    Probe(const Document& document, const Selection& selection, const Playback& playback,
          const NormalSettingsModel& normalSettings);

    [[nodiscard]] const std::optional<ProbeResult>& getResult() const { return result_; }

Q_SIGNALS:
    void resultChanged();

private:
    void updateResult();

    const Document& document_;
    const Selection& selection_;
    const Playback& playback_;
    const NormalSettingsModel& normalSettings_;
    std::optional<ProbeResult> result_;
    bool isUpdatePending_ = false;
    Worker worker_;
};

}  // namespace normalscope
