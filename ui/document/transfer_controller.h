#pragma once

#include "core/edit/transfer.h"
#include "ui/document/element_editor.h"

namespace normalscope {

/// The shapes follow the order of `FieldShape`.
enum class TransferSource : std::uint8_t { None, Sphere, Ellipsoid, Hull, Direction, Mesh, File };

struct TransferSettings {
    TransferSource source = TransferSource::None;
    Index mesh = 0;
    Path path;
    double sourceScale = 1;  ///< For a file
    dvec3 centerOffset{0};   ///< For a sphere or an ellipsoid
    dvec3 direction{0, 1, 0};
    double blendPercent = 100;
    double maxDistancePercent = 100;  ///< Of the model's diagonal; 100 is no limit
    bool showsGhost = true;

    bool operator==(const TransferSettings&) const = default;
};

/// Prepares the source of a transfer in the background, and applies it to the selected elements, or else to
/// the selected nodes, or else to all visible ones.
class TransferController : public QObject {
    Q_OBJECT

public:
    TransferController(Document& document, const Selection& nodeSelection, const ElementEditor& editor,
                       const Playback& playback);

    [[nodiscard]] const TransferSettings& getSettings() const { return settings_; }
    /// A change of the amounts applies the transfer, or adjusts it if it is the last undo step, as does a
    /// change of the source's placement.
    void setSettings(const TransferSettings& settings);
    [[nodiscard]] bool canTransfer() const {
        return document_.isOpen() && settings_.source != TransferSource::None && (field_ || worker_.isBusy());
    }
    void startTransfer();

    /// A simplified copy of the source's surface in world space, or null.
    [[nodiscard]] std::shared_ptr<const Mesh> getGhost() const {
        return settings_.showsGhost ? ghost_ : nullptr;
    }
    /// In the model's units.
    [[nodiscard]] double getMaxDistance() const;
    [[nodiscard]] const QString& getWarning() const { return warning_; }
    [[nodiscard]] Worker& getWorker() { return worker_; }

Q_SIGNALS:
    void changed();

private:
    using TargetFactory = std::function<ElementSelection(const Scene&)>;
    [[nodiscard]] TargetFactory makeTargetFactory() const;
    [[nodiscard]] QString getMergeKey() const { return "transfer " + QString::number(targetRevision_); }
    void rebuildField();
    void submitTransfer();

    Document& document_;
    const Selection& nodeSelection_;
    const ElementEditor& editor_;
    const Playback& playback_;
    TransferSettings settings_;
    std::shared_ptr<const NormalField> field_;
    std::shared_ptr<const Mesh> ghost_;
    Mesh sourceMesh_;  ///< As it was when `field_` was built from it
    QString warning_;
    std::size_t targetRevision_ = 0;
    bool isTransferPending_ = false;
    Worker worker_;
};

}  // namespace normalscope
