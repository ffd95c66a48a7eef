#include "ui/document/secondary_models.h"

#include "core/io/model.h"
#include "core/scene/units.h"
#include "ui/document/text.h"

namespace normalscope {

SecondaryModelLoader::SecondaryModelLoader(Document& document, View& view)
    : document_(document), view_(view) {
    for (const Worker& worker : workers_) {
        connect(&worker, &Worker::failed, this, [this](const QString& errorMessage) {
            Q_EMIT document_.failed(tr("Cannot open the second model"), errorMessage);
        });
    }
    connect(&document, &Document::opened, this, [this](bool isReload) {
        if (isReload) return;
        std::ranges::for_each(workers_, &Worker::cancelAndDiscard);
        for (const View::Role role : {View::Role::OtherVersion, View::Role::Attachment}) {
            if (view_.getSecondaryModel(role).scene) view_.setSecondaryModel(role, {});
        }
    });
}

void SecondaryModelLoader::load(View::Role role, const Path& path) {
    workers_.at(std::to_underlying(role))
        .start([=, this, target = document_.getOriginalScene()](Task& task) -> Worker::CompletionCallback {
            return [=, this,
                    scene = attachBackgroundDeleter(
                        std::make_shared<const Scene>(convertUnits(readModel(path, task).scene, *target)))] {
                // Two versions often have one file name.
                const Path name = path.filename() == document_.getModel()->path.filename()
                                      ? path.parent_path().filename() / path.filename()
                                      : path.filename();
                view_.setSecondaryModel(role, {scene, toDisplayString(name.string())});
                if (role == View::Role::OtherVersion) view_.setSetting(&ViewSettings::showSplitView, true);
            };
        });
}

}  // namespace normalscope
