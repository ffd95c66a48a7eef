#include "ui/document/transfer_controller.h"

#include "core/geometry/simplify.h"
#include "core/io/model.h"
#include "core/scene/units.h"
#include "ui/document/text.h"

namespace normalscope {

namespace {

bool isFittedShape(TransferSource source) {
    return source >= TransferSource::Sphere && source <= TransferSource::Hull;
}

Mesh simplifyGhost(Mesh mesh) {
    constexpr double kMaxTriangleCount = 5000;
    const double ratio = kMaxTriangleCount / static_cast<double>(mesh.getFaceCount() + 1);
    if (ratio < 1) mesh.cornerVertices = simplifyTriangles(mesh.positions, mesh.cornerVertices, ratio);
    return mesh;
}

}  // namespace

TransferController::TransferController(Document& document, const Selection& nodeSelection,
                                       const ElementEditor& editor, const Playback& playback)
    : document_(document), nodeSelection_(nodeSelection), editor_(editor), playback_(playback) {
    connect(&document, &Document::opened, this, [this] {
        settings_ = {};
        isTransferPending_ = false;
        rebuildField();
    });
    connect(&document, &Document::sceneChanged, this, [this] {
        if (settings_.source == TransferSource::Mesh &&
            isEdited(sourceMesh_, document_.getScene()->meshes[settings_.mesh]))
            rebuildField();
    });
    const auto handleTargetChange = [this] {
        ++targetRevision_;
        isTransferPending_ = false;
        if (isFittedShape(settings_.source)) rebuildField();
    };
    connect(&editor, &ElementEditor::selectionChanged, this, handleTargetChange);
    connect(&nodeSelection, &Selection::changed, this, handleTargetChange);
    connect(&nodeSelection, &Selection::visibilityChanged, this, handleTargetChange);
    connect(&playback, &Playback::changed, this, [this] {
        if (!playback_.isPlaying() &&
            (isFittedShape(settings_.source) || settings_.source == TransferSource::Mesh))
            rebuildField();
    });
    connect(&worker_, &Worker::failed, this, [this](const QString& errorMessage) {
        warning_ = tr("Cannot use this source: %1").arg(errorMessage);
    });
    connect(&worker_, &Worker::finished, this, [this] {
        if (std::exchange(isTransferPending_, false)) submitTransfer();
        Q_EMIT changed();
    });
}

double TransferController::getMaxDistance() const {
    return settings_.maxDistancePercent < 100
               ? settings_.maxDistancePercent / 100 * glm::length(document_.getSize())
               : TransferOptions().maxDistance;
}

void TransferController::setSettings(const TransferSettings& settings) {
    const TransferSettings previous = std::exchange(settings_, settings);
    const bool hasNewSource = std::tie(previous.source, previous.mesh, previous.path) !=
                              std::tie(settings.source, settings.mesh, settings.path);
    const bool hasMoved = std::tie(previous.sourceScale, previous.centerOffset, previous.direction) !=
                          std::tie(settings.sourceScale, settings.centerOffset, settings.direction);
    if (hasNewSource) {
        ++targetRevision_;
        isTransferPending_ = false;
    }
    if (hasNewSource || hasMoved) rebuildField();
    if ((hasMoved && document_.getHistory().canMerge(getMergeKey())) ||
        previous.blendPercent != settings.blendPercent ||
        previous.maxDistancePercent != settings.maxDistancePercent)
        submitTransfer();
    Q_EMIT changed();
}

void TransferController::startTransfer() {
    if (!document_.getHistory().canMerge(getMergeKey())) document_.endUndoStep();
    submitTransfer();
}

TransferController::TargetFactory TransferController::makeTargetFactory() const {
    const Index sourceMesh = settings_.source == TransferSource::Mesh ? settings_.mesh : kInvalidIndex;
    const SharedVector<Node>& sceneNodes = document_.getScene()->nodes;
    std::vector<bool> nodes(sceneNodes.size());
    for (const bool selectsAll : {false, true}) {
        if (std::ranges::contains(nodes, true)) break;
        for (std::size_t n = 0; n < nodes.size(); ++n)
            nodes[n] = (selectsAll || nodeSelection_.getSelectedNodes()[n]) &&
                       !nodeSelection_.getHiddenNodes()[n] && sceneNodes[n].mesh != kInvalidIndex &&
                       sceneNodes[n].mesh != sourceMesh;
    }
    return [=, elements = editor_.getSelection()](const Scene& scene) {
        ElementSelection target = elements.meshes.empty() ? selectWholeMeshes(scene, {}, nodes) : elements;
        target.meshes.erase(sourceMesh);
        return target;
    };
}

void TransferController::rebuildField() {
    worker_.cancelAndDiscard();
    field_ = nullptr;
    ghost_ = nullptr;
    warning_.clear();
    if (settings_.source == TransferSource::None ||
        (settings_.source == TransferSource::File && settings_.path.empty()))
        return Q_EMIT changed();
    if (settings_.source == TransferSource::Mesh) sourceMesh_ = document_.getScene()->meshes[settings_.mesh];
    worker_.start([this, settings = settings_, scene = document_.getScene(), makeTarget = makeTargetFactory(),
                   cache = document_.getSurfaceCache(),
                   animationTime = playback_.getAnimationTime()](Task& task) -> Worker::CompletionCallback {
        std::shared_ptr<const NormalField> field;
        std::string warning;
        if (settings.source == TransferSource::Direction) {
            field = makeDirectionField(settings.direction);
        } else if (settings.source == TransferSource::Mesh) {
            MeshSelection meshes(scene->meshes.size());
            meshes[settings.mesh] = true;
            field = makeSurfaceField(*scene, meshes, dmat4(1), task, animationTime);
        } else if (settings.source == TransferSource::File) {
            const Scene source = readModel(settings.path, task).scene;
            const dmat4 sourceToWorld =
                computeUnitConversion(source, *scene) * dmat4(dmat3(settings.sourceScale));
            field = makeSurfaceField(source, {}, sourceToWorld, task);
            warning = describeMisalignment(*scene, source, sourceToWorld);
        } else {
            const auto shape = static_cast<FieldShape>(std::to_underlying(settings.source) -
                                                       std::to_underlying(TransferSource::Sphere));
            const std::vector<dvec3> positions =
                getSelectedPositions(*scene, makeTarget(*scene), {*cache, task, animationTime});
            Bounds bounds;
            for (const dvec3& position : positions) bounds.addPoint(position);
            field = makeShapeField(shape, positions, bounds.getCenter() + settings.centerOffset, task);
        }
        return [this, field = attachBackgroundDeleter(field),
                ghost = std::make_shared<const Mesh>(simplifyGhost(field->getSurfaceMesh())), warning] {
            field_ = field;
            ghost_ = ghost;
            warning_ = warning.empty() ? QString() : tr("Warning: %1").arg(toDisplayString(warning));
        };
    });
}

void TransferController::submitTransfer() {
    isTransferPending_ = worker_.isBusy();
    if (!field_) return;
    const auto applyEdit = [document = &document_, field = field_, makeTarget = makeTargetFactory(),
                            options = TransferOptions{settings_.blendPercent / 100, getMaxDistance()},
                            cache = document_.getSurfaceCache(),
                            animationTime = playback_.getAnimationTime()](const Scene& scene, Task& task) {
        TransferResult result =
            transferNormals(scene, makeTarget(scene), *field, options, {*cache, task, animationTime});
        Q_EMIT document->statusMessagePosted(
            result.skippedVertexCount > 0
                ? tr("Transfer: %1").arg(toDisplayString(describeSkippedVertices(result)))
                : QString());
        return std::move(result.scene);
    };
    document_.submitEdit({tr("Transfer normals"), applyEdit, getMergeKey(), true});
}

}  // namespace normalscope
