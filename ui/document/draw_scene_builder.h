#pragma once

#include "ui/document/document.h"
#include "ui/document/view.h"
#include "ui/render/draw_scene.h"

#include <QTimer>

namespace normalscope {

/// Builds the `DrawScene` of the document's scene on a worker thread, and rebuilds it after changes.
class DrawSceneBuilder : public QObject {
    Q_OBJECT

public:
    DrawSceneBuilder(const Document& document, const View& view);

    /// Returns an empty scene between opening a model and the completion of its first build.
    [[nodiscard]] const std::shared_ptr<const DrawScene>& getDrawScene() const { return drawScene_; }
    [[nodiscard]] bool isBuiltForOpenModel() const {
        return drawScene_->originalScene == document_.getOriginalScene();
    }
    [[nodiscard]] Worker& getWorker() { return worker_; }
    /// Requests LOD meshes if the scene is large. Call when full-quality frames render slowly.
    void requestLodMeshes();

Q_SIGNALS:
    /// `isFirstBuild` is true for the first draw scene of a newly opened model.
    void changed(bool isFirstBuild);
    /// Emitted once the last build has succeeded or failed and there has been time to render it. Background
    /// analysis starts then, so that it does not delay the frame.
    void becameIdle();

private:
    void rebuildIfStale();

    const Document& document_;
    const View& view_;
    std::shared_ptr<const DrawScene> drawScene_ = std::make_shared<const DrawScene>();
    std::pair<std::shared_ptr<const Scene>, DrawRequirements> lastBuildInputs_;
    bool isLodRequested_ = false;
    QTimer idleTimer_;
    Worker worker_;
};

}  // namespace normalscope
