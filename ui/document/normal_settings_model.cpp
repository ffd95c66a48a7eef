#include "ui/document/normal_settings_model.h"

#include "core/geometry/vertex_split.h"

namespace normalscope {

namespace {

/// The facet normals of STL and the single normals of MD2 say nothing about hard edges.
bool hasAuthoredHardEdges(const Scene& scene) {
    return std::ranges::any_of(scene.meshes, [](const Mesh& mesh) {
        return mesh.getFaceCount() > 0 && !mesh.normals.empty() && mesh.normalSource == NormalSource::File &&
               !mesh.hasFacetNormals() && !mesh.isKeyframed;
    });
}

}  // namespace

NormalSettingsModel::NormalSettingsModel(const Document& document, const DrawSceneBuilder& drawSceneBuilder)
    : document_(document) {
    connect(&document, &Document::opened, this, [this] {
        worker_.cancelAndDiscard();
        detectedSettings_.reset();
        stepRequests_.clear();
        isDetectionComplete_ = false;
        // Until settings are detected, the file's own hard edges are the only safe ones.
        setInitialRequest({.weighting = userWeighting_,
                           .hardEdgeRule = hasAuthoredHardEdges(*document_.getOriginalScene())
                                               ? std::optional(HardEdgeRule::Stored)
                                               : std::nullopt});
    });
    connect(&document, &Document::sceneChanged, this, [this] {
        countingWorker_.cancelAndDiscard();
        splitVertexCount_.reset();
        // Undo and redo bring back the settings of their step.
        const auto [entry, isNew] =
            stepRequests_.try_emplace(document_.getHistory().getCurrentStepId(), request_);
        if (!isNew && std::exchange(request_, entry->second) != entry->second) Q_EMIT requestChanged();
    });
    connect(&drawSceneBuilder, &DrawSceneBuilder::becameIdle, this, &NormalSettingsModel::startCounting);
    connect(&drawSceneBuilder, &DrawSceneBuilder::becameIdle, this, &NormalSettingsModel::startDetection);
    for (const Worker* worker : {&worker_, &countingWorker_})
        connect(worker, &Worker::failed, &document, &Document::statusMessagePosted);
    connect(&worker_, &Worker::finished, this, [this] {
        isDetectionComplete_ = true;
        Q_EMIT detectionFinished();
    });
}

void NormalSettingsModel::setRequest(const NormalSettingsRequest& request) {
    if (request.weighting != request_.weighting) userWeighting_ = request.weighting;
    request_ = request;
    hasUserRequest_ = true;
    Q_EMIT requestChanged();
}

void NormalSettingsModel::setInitialRequest(const NormalSettingsRequest& request) {
    request_ = request;
    stepRequests_[0] = request;
    hasUserRequest_ = false;
    Q_EMIT requestChanged();
}

void NormalSettingsModel::startDetection() {
    if (isDetectionComplete_ || worker_.isBusy()) return;
    worker_.start([this, scene = document_.getOriginalScene()](Task& task) -> Worker::CompletionCallback {
        return [this, scene, detected = detectNormalSettings(scene->meshes, task)] {
            detectedSettings_ = detected;
            if (hasUserRequest_ || !detected || !detected->reproducesNormals || !hasAuthoredHardEdges(*scene))
                return;
            // A few hand-set edges raise the mean error only slightly.
            constexpr double kMaxExactErrorDegrees = 2e-4;
            setInitialRequest({detected->settings.weighting, detected->settings.crease,
                               detected->meanErrorDegrees < kMaxExactErrorDegrees
                                   ? detected->settings.hardEdgeRule
                                   : HardEdgeRule::Stored});
        };
    });
}

void NormalSettingsModel::startCounting() {
    if (splitVertexCount_ || countingWorker_.isBusy()) return;
    countingWorker_.start([this, scene = document_.getScene()](Task& task) -> Worker::CompletionCallback {
        std::size_t count = 0;
        for (const Mesh& mesh : scene->meshes) {
            task.throwIfCancelled();
            count += splitVertices(mesh, getAllSplitKeys(mesh)).size();
        }
        return [this, count] {
            splitVertexCount_ = count;
            Q_EMIT verticesCounted();
        };
    });
}

}  // namespace normalscope
