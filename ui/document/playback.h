#pragma once

#include "core/scene/pose.h"
#include "ui/document/document.h"

#include <QElapsedTimer>
#include <QTimer>

namespace normalscope {

/// The current animation time and the playback state.
class Playback : public QObject {
    Q_OBJECT

public:
    explicit Playback(const Document& document);

    [[nodiscard]] const AnimationTime& getAnimationTime() const { return animationTime_; }
    [[nodiscard]] bool isPlaying() const { return timer_.isActive(); }
    [[nodiscard]] double getLastFrame() const;

    void seek(const AnimationTime& animationTime);
    void stepFrames(int frameOffset);
    void setPlaying(bool shouldPlay);

    double speed = 1;
    bool isLooping = true;

Q_SIGNALS:
    void changed();

private:
    void advanceTime();

    const Document& document_;
    AnimationTime animationTime_;
    QTimer timer_;
    QElapsedTimer elapsedTimer_;
};

}  // namespace normalscope
