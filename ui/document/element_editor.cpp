#include "ui/document/element_editor.h"

#include "core/edit/direction_operations.h"
#include "core/edit/filter_operations.h"

#include <ranges>

namespace normalscope {

namespace {

constexpr float kSmoothingStrength = 0.5F;

/// An edit must not change what the user cannot see.
ElementSelection removeHiddenElements(ElementSelection selection, const std::vector<bool>& hiddenNodes) {
    std::erase_if(selection.meshes, [&](const auto& entry) { return hiddenNodes[entry.second.node]; });
    return selection;
}

}  // namespace

ElementEditor::ElementEditor(Document& document, const Selection& nodeSelection, const Playback& playback)
    : document_(document), nodeSelection_(nodeSelection), playback_(playback) {
    connect(&document, &Document::opened, this, [this] {
        pendingJobs_.clear();
        worker_.cancelAndDiscard();
        selection_ = {selection_.type};
        ++revision_;
        pivot_.reset();
        mirrorMap_ = nullptr;
        pickedWindings_.clear();
        Q_EMIT selectionChanged();
    });
    connect(&document, &Document::sceneChanged, this, [this] {
        auto windings = document_.getScene()->meshes | std::views::transform(&Mesh::cornerVertices);
        if (std::ranges::equal(windings, pickedWindings_, &Buffer<Index>::sharesStorage)) return;
        pickedWindings_.assign_range(windings);
        invalidatePicker();
    });
    connect(&playback, &Playback::changed, this, &ElementEditor::invalidatePicker);
    connect(&nodeSelection, &Selection::visibilityChanged, this, [this] {
        invalidatePicker();
        if (hasSelection()) submitQuery([](const QueryInputs& inputs) { return inputs.selection; });
    });
    connect(&worker_, &Worker::failed, &document, &Document::statusMessagePosted);
    connect(&worker_, &Worker::failed, this, [this] { pendingJobs_.clear(); });
    connect(&worker_, &Worker::cancelled, this, [this] { pendingJobs_.clear(); });
    connect(&worker_, &Worker::finished, this, &ElementEditor::startNextJob);
}

void ElementEditor::invalidatePicker() {
    picker_ = nullptr;
    ++pickerGeneration_;
    needsPicker_ = true;
    startNextJob();
}

void ElementEditor::setElementType(std::optional<ElementType> type) {
    if (type)
        return submitQuery([type](const QueryInputs& inputs) {
            return inputs.queries.convertType(inputs.selection, *type);
        });
    submitJob({.callback = [this] {
        isActive_ = false;
        selection_ = {selection_.type};
        ++revision_;
        Q_EMIT selectionChanged();
    }});
}

Binding<EditSettings> ElementEditor::makeSettingsBinding() {
    return {[this] { return settings_; },
            [this](const EditSettings& settings) {
                const EditSettings previous = std::exchange(settings_, settings);
                if (previous.tool != settings.tool || previous.isMirrored != settings.isMirrored) {
                    submitPick([](const QueryInputs& inputs) { return inputs.selection; },
                               SelectionOperator::Replace);
                }
                Q_EMIT settingsChanged();
            }};
}

void ElementEditor::submitQuery(Query query) {
    submitJob({std::move(query)});
}

void ElementEditor::submitPick(Query query, SelectionOperator selectionOperator) {
    submitJob({std::move(query), selectionOperator});
}

void ElementEditor::clearSelection() {
    if (isActive_)
        submitQuery([](const QueryInputs& inputs) { return ElementSelection{inputs.selection.type}; });
}

void ElementEditor::copyDirection() {
    submitJob({.copiesDirection = true});
}

void ElementEditor::submitOperation(const QString& label, Operation operation, bool startsStep) {
    submitJob({.callback = [=, this, operation = std::move(operation)] {
        applyOperation(label, operation, startsStep);
    }});
}

void ElementEditor::applyOperation(const QString& label, const Operation& operation, bool startsStep) {
    if (!hasSelection()) return;
    if (startsStep) document_.endUndoStep();
    const auto applyEdit = [operation, selection = selection_, cache = document_.getSurfaceCache(),
                            animationTime = playback_.getAnimationTime()](const Scene& scene, Task& task) {
        return operation(scene, selection, {*cache, task, animationTime});
    };
    document_.submitEdit({label, applyEdit, label + QString::number(revision_), true});
}

void ElementEditor::submitSmooth(bool startsStep) {
    submitOperation(
        tr("Smooth normals"),
        [count = static_cast<std::size_t>(settings_.smoothIterationCount)](
            const Scene& scene, const ElementSelection& selection, const EditContext& context) {
            return smoothNormals(scene, selection, count, kSmoothingStrength, context);
        },
        startsStep);
}

void ElementEditor::submitDirection(bool startsStep) {
    // A pending copy comes first. Typing a direction passes through zero.
    submitJob({.callback = [=, this] {
        if (settings_.direction == dvec3(0))
            return Q_EMIT document_.statusMessagePosted(tr("The direction must not be zero"));
        applyOperation(
            tr("Set direction"),
            [direction = settings_.direction](const Scene& scene, const ElementSelection& selection,
                                              const EditContext& context) {
                return setDirection(scene, selection, direction, context);
            },
            startsStep);
    }});
}

void ElementEditor::submitAim(bool startsStep) {
    submitOperation(
        tr("Aim normals"),
        [settings = settings_](const Scene& scene, const ElementSelection& selection,
                               const EditContext& context) {
            return aimNormals(scene, selection, settings.aimPosition, settings.aimsAway, context);
        },
        startsStep);
}

void ElementEditor::submitSmoothStroke(const ScreenView& view, const ScreenRegion& region) {
    if (!picker_) return;
    const auto applyEdit = [view, region, picker = picker_, hiddenNodes = nodeSelection_.getHiddenNodes(),
                            settings = settings_, mirrorMap = mirrorMap_, cache = document_.getSurfaceCache(),
                            animationTime = playback_.getAnimationTime()](const Scene& scene, Task& task) {
        const EditContext context{*cache, task, animationTime};
        ElementSelection selection =
            picker->selectRegion(view, ElementType::Vertex, region, settings.selectsOccluded);
        if (settings.isMirrored && mirrorMap)
            selection = mirrorMap->addCounterparts(scene, selection, context);
        return smoothNormals(scene, removeHiddenElements(selection, hiddenNodes), 1, kSmoothingStrength,
                             context);
    };
    document_.submitEdit({tr("Smooth brush"), applyEdit, "smooth brush"});
}

void ElementEditor::submitJob(Job job) {
    if (!document_.isOpen()) return;
    pendingJobs_.push_back(std::move(job));
    startNextJob();
}

void ElementEditor::startNextJob() {
    if (worker_.isBusy()) return;
    // A job without a query builds the picker, which hovering needs.
    if (pendingJobs_.empty() && isActive_ && !playback_.isPlaying() && std::exchange(needsPicker_, false) &&
        !picker_)
        pendingJobs_.emplace_back();
    if (pendingJobs_.empty()) return;
    const Job job = std::move(pendingJobs_.front());
    pendingJobs_.pop_front();
    if (job.callback) {
        job.callback();
        return startNextJob();
    }
    worker_.start([this, job, scene = document_.getScene(), cache = document_.getSurfaceCache(),
                   animationTime = playback_.getAnimationTime(),
                   hiddenNodes = nodeSelection_.getHiddenNodes(), settings = settings_,
                   selection = selection_, picker = picker_, generation = pickerGeneration_,
                   mirrorMap = mirrorMap_](Task& task) mutable -> Worker::CompletionCallback {
        task.beginStage("Selecting");
        const EditContext context{*cache, task, animationTime};
        std::vector<MeshInstance> instances = evaluateInstances(*scene, animationTime);
        std::erase_if(instances, [&](const MeshInstance& instance) { return hiddenNodes[instance.node]; });
        const auto getPicker = [&]() -> const ElementPicker& {
            if (!picker)
                picker = attachBackgroundDeleter(
                    std::make_shared<const ElementPicker>(*scene, instances, context));
            return *picker;
        };
        if (settings.isMirrored && !mirrorMap) mirrorMap = std::make_shared<const MirrorMap>(*scene, context);
        if (job.query) {
            ElementSelection result =
                job.query({*scene, instances, selection, {*scene, instances, context}, context, getPicker});
            if (settings.isMirrored && job.pickOperator)
                result = mirrorMap->addCounterparts(*scene, result, context);
            selection = combineSelections(selection, removeHiddenElements(result, hiddenNodes),
                                          job.pickOperator.value_or(SelectionOperator::Replace));
            if (!settings.isMirrored || selection.meshes.empty())
                selection.mirrorPlane.reset();
            else
                selection.mirrorPlane = mirrorMap->findPlane(*scene, selection);
        } else {
            getPicker();
        }
        const SelectionSummary summary = settings.tool == EditTool::Rotate || job.copiesDirection
                                             ? summarizeSelection(*scene, selection, context)
                                             : SelectionSummary();
        return [=, this] {
            if (generation == pickerGeneration_) picker_ = picker;
            mirrorMap_ = mirrorMap;
            pivot_ = summary.bounds.empty() ? std::nullopt : std::optional(summary.bounds.getCenter());
            if (job.copiesDirection && summary.meanNormal == dvec3(0))
                Q_EMIT document_.statusMessagePosted(tr("The selected normals have no common direction"));
            else if (job.copiesDirection)
                settings_.direction = summary.meanNormal;
            if (!job.query) return Q_EMIT settingsChanged();
            isActive_ = true;
            selection_ = selection;
            ++revision_;

            Q_EMIT selectionChanged();
        };
    });
}

}  // namespace normalscope
