#include "ui/document/draw_scene_builder.h"

namespace normalscope {

DrawSceneBuilder::DrawSceneBuilder(const Document& document, const View& view)
    : document_(document), view_(view) {
    idleTimer_.setSingleShot(true);
    connect(&idleTimer_, &QTimer::timeout, this, &DrawSceneBuilder::becameIdle);
    connect(&document, &Document::opened, this, [this] {
        worker_.cancelAndDiscard();
        drawScene_ = std::make_shared<const DrawScene>();
        isLodRequested_ = false;
    });
    connect(&document, &Document::sceneChanged, this, &DrawSceneBuilder::rebuildIfStale);
    connect(&document, &Document::previewChanged, this, &DrawSceneBuilder::rebuildIfStale);
    connect(&view, &View::settingsChanged, this, &DrawSceneBuilder::rebuildIfStale);
    connect(&worker_, &Worker::finished, this, &DrawSceneBuilder::rebuildIfStale);
}

void DrawSceneBuilder::requestLodMeshes() {
    isLodRequested_ = drawScene_->needsLod();
    rebuildIfStale();
}

void DrawSceneBuilder::rebuildIfStale() {
    DrawRequirements requirements = DrawRequirements::fromViewSettings(view_.getSettings());
    requirements.needsLodMeshes = isLodRequested_;
    requirements.otherVersion = view_.getSecondaryModel(View::Role::OtherVersion).scene;
    requirements.attachment = view_.getSecondaryModel(View::Role::Attachment).scene;
    // A running build is not cancelled, so that frames keep updating during a slider drag.
    if (!document_.isOpen() || worker_.isBusy()) return;
    if (lastBuildInputs_ == std::pair(document_.getDisplayedScene(), requirements)) {
        // Roughly the frame time of a software renderer.
        constexpr std::size_t kMinDelayMs = 100;
        constexpr std::size_t kMaxDelayMs = 1000;
        constexpr std::size_t kTrianglesPerMs = 10'000;
        const auto delayMs = std::min(kMinDelayMs + drawScene_->triangleCount / kTrianglesPerMs, kMaxDelayMs);
        if (!idleTimer_.isActive()) idleTimer_.start(static_cast<int>(delayMs));
        return;
    }
    idleTimer_.stop();
    lastBuildInputs_ = {document_.getDisplayedScene(), requirements};
    worker_.start([this, requirements, originalScene = document_.getOriginalScene(),
                   currentScene = document_.getDisplayedScene(),
                   cachedDrawScene = drawScene_](Task& task) -> Worker::CompletionCallback {
        return [this, newDrawScene = attachBackgroundDeleter(buildDrawScene(
                          originalScene, currentScene, requirements, task, *cachedDrawScene))] {
            const auto previousDrawScene = std::exchange(drawScene_, newDrawScene);
            DrawRequirements requirementsWithLod = previousDrawScene->requirements;
            requirementsWithLod.needsLodMeshes = true;
            if (previousDrawScene->scene != newDrawScene->scene ||
                requirementsWithLod != newDrawScene->requirements) {
                Q_EMIT changed(previousDrawScene->originalScene != newDrawScene->originalScene);
            }
        };
    });
}

}  // namespace normalscope
