#pragma once

#include "core/diagnose/finding.h"
#include "ui/document/binding.h"
#include "ui/render/camera.h"

#include <QObject>

namespace normalscope {

/// The viewport's display settings, camera and active light.
class View : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] const ViewSettings& getSettings() const { return settings_; }
    void setSettings(const ViewSettings& settings) {
        if (std::exchange(settings_, settings) != settings) Q_EMIT settingsChanged();
    }
    template <class T>
    void setSetting(T ViewSettings::* member, const std::type_identity_t<T>& value) {
        ViewSettings newSettings = settings_;
        newSettings.*member = value;
        setSettings(newSettings);
    }

    [[nodiscard]] Binding<ViewSettings> makeSettingsBinding() {
        return {[this] { return settings_; },
                [this](const ViewSettings& newSettings) { setSettings(newSettings); }};
    }

    [[nodiscard]] const Camera& getCamera() const { return camera_; }
    void setCamera(const Camera& camera) {
        if (std::exchange(camera_, camera) != camera) Q_EMIT cameraMoved();
    }

    /// Another file, in the open model's coordinates, or null.
    struct SecondaryModel {
        std::shared_ptr<const Scene> scene;
        QString name;
    };
    enum class Role : std::uint8_t { OtherVersion, Attachment };
    [[nodiscard]] const SecondaryModel& getSecondaryModel(Role role) const {
        return secondaryModels_.at(std::to_underlying(role));
    }
    void setSecondaryModel(Role role, SecondaryModel model) {
        secondaryModels_.at(std::to_underlying(role)) = std::move(model);
        Q_EMIT settingsChanged();
    }

    /// The index of the light that the lighting controls and Ctrl+drag modify.
    [[nodiscard]] std::size_t getActiveLightIndex() const {
        return std::min(activeLightIndex_, settings_.lighting.size() - 1);
    }
    void setActiveLightIndex(std::size_t lightIndex) {
        if (std::exchange(activeLightIndex_, lightIndex) != lightIndex) Q_EMIT settingsChanged();
    }
    [[nodiscard]] const Light& getActiveLight() const { return settings_.lighting[getActiveLightIndex()]; }
    void updateActiveLight(const Light& light) {
        Lighting lighting = settings_.lighting;
        lighting[getActiveLightIndex()] = light;
        setSetting(&ViewSettings::lighting, lighting);
    }

Q_SIGNALS:
    void settingsChanged();
    void cameraMoved();
    /// Requests that the camera move to a position from which `finding` is visible.
    void focusRequested(const normalscope::Finding& finding);

private:
    ViewSettings settings_;
    Camera camera_;
    std::array<SecondaryModel, 2> secondaryModels_;
    std::size_t activeLightIndex_ = 0;
};

}  // namespace normalscope
