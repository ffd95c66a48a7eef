#include "ui/document/playback.h"

namespace normalscope {

Playback::Playback(const Document& document) : document_(document) {
    timer_.setInterval(15);
    timer_.setTimerType(Qt::PreciseTimer);
    connect(&timer_, &QTimer::timeout, this, &Playback::advanceTime);
    connect(&document, &Document::opened, this, [this] {
        timer_.stop();
        animationTime_ = {};
    });
}

double Playback::getLastFrame() const {
    return animationTime_.clip == kInvalidIndex
               ? 0
               : static_cast<double>(document_.getScene()->clips[animationTime_.clip].frameCount - 1);
}

void Playback::seek(const AnimationTime& animationTime) {
    animationTime_ = animationTime;
    if (animationTime.clip == kInvalidIndex) timer_.stop();
    Q_EMIT changed();
}

void Playback::stepFrames(int frameOffset) {
    if (document_.getScene()->clips.empty()) return;
    timer_.stop();
    if (animationTime_.clip == kInvalidIndex) return seek({0, 0});
    const double frameCount = getLastFrame() + 1;
    seek({animationTime_.clip,
          std::fmod(std::round(animationTime_.frame) + frameOffset + frameCount, frameCount)});
}

void Playback::setPlaying(bool shouldPlay) {
    if (document_.getScene()->clips.empty()) return;
    if (!shouldPlay) {
        timer_.stop();
        return seek({animationTime_.clip, std::round(animationTime_.frame)});
    }
    elapsedTimer_.start();
    timer_.start();
    seek({animationTime_.clip == kInvalidIndex ? 0 : animationTime_.clip,
          animationTime_.frame < getLastFrame() ? animationTime_.frame : 0});
}

void Playback::advanceTime() {
    const double elapsedSeconds = static_cast<double>(elapsedTimer_.nsecsElapsed()) * 1e-9;
    elapsedTimer_.start();
    double frame =
        animationTime_.frame +
        elapsedSeconds * speed * document_.getScene()->clips[animationTime_.clip].getFramesPerSecond();
    if (frame >= getLastFrame() && (!isLooping || getLastFrame() == 0)) timer_.stop();
    if (frame >= getLastFrame()) frame = isPlaying() ? std::fmod(frame, getLastFrame()) : getLastFrame();
    seek({animationTime_.clip, frame});
}

}  // namespace normalscope
