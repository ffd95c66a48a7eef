#include "ui/docks/lighting_dock.h"

#include "ui/controls/light_dial.h"
#include "ui/docks/asset_selector.h"
#include "ui/docks/preset_buttons.h"
#include "ui/render/environment.h"
#include "ui/render/environment_sources.h"

#include <QComboBox>

namespace normalscope {

LightingDock::LightingDock(Workspace& workspace) : view_(workspace.view) {
    addEnvironmentControls();
    addPresetControls();
    addLightList();
    addLightControls();
    connect(&view_, &View::settingsChanged, this, &Form::refresh);
    refresh();
}

void LightingDock::setLighting(const Lighting& lighting) {
    view_.setSetting(&ViewSettings::lighting, lighting);
}

void LightingDock::addEnvironmentControls() {
    const Binding<ViewSettings> settings = view_.makeSettingsBinding();
    const auto isPbr = [=] { return settings.get().shadingMode == ShadingMode::Pbr; };
    bindVisible(addAssetSelector(
                    this, {tr("Environment"), tr("The surroundings that light the model in PBR shading")},
                    kBuiltInEnvironments, tr("Radiance images (*.hdr)"), settings[&ViewSettings::environment],
                    makeRadianceFunction),
                isPbr);
    bindVisible(addSlider({tr("Rotation"), tr("Turns the environment, as Ctrl+Shift+drag does")},
                          {-180, 180, 0, "°"}, settings[&ViewSettings::environmentRotation].castTo<double>()),
                isPbr);
    bindVisible(addSlider({tr("Intensity"), tr("Multiplies the light of the environment")}, {0, 4, 1, "×"},
                          settings[&ViewSettings::environmentIntensity].castTo<double>()),
                isPbr);
}

void LightingDock::addPresetControls() {
    const std::vector<LightingPreset>& presets = getLightingPresets();
    QStringList presetNames;
    for (const LightingPreset& preset : presets) presetNames << preset.name;
    const auto findMatchingPreset = [&, this] {
        const auto match = std::ranges::find(presets, view_.getSettings().lighting, &LightingPreset::lights);
        return match == presets.end() ? -1 : static_cast<int>(match - presets.begin());
    };
    addComboBox({tr("Preset"),
                 tr("A built-in lighting preset. A raking light best reveals small shading artifacts.")},
                presetNames, {findMatchingPreset, [&, this](int i) { setLighting(presets[i].lights); }})
        ->setPlaceholderText(tr("Custom"));
    addPresetButtons<Lighting>(this, "lighting.json",
                               {[this] { return view_.getSettings().lighting; },
                                [this](const Lighting& lighting) { setLighting(lighting); }},
                               readLightingPreset);
}

void LightingDock::addLightList() {
    const auto getLightCount = [this] { return view_.getSettings().lighting.size(); };
    const auto getLightNames = [=] {
        QStringList lightNames;
        for (std::size_t i = 1; i <= getLightCount(); ++i)
            lightNames << tr("Light %1 of %2").arg(i).arg(getLightCount());
        return lightNames;
    };
    const auto appendLight = [this] {
        Lighting lighting = view_.getSettings().lighting;
        lighting.emplace_back();
        setLighting(lighting);
        view_.setActiveLightIndex(lighting.size() - 1);
    };
    const auto removeActiveLight = [this] {
        Lighting lighting = view_.getSettings().lighting;
        lighting.erase(lighting.begin() + static_cast<std::ptrdiff_t>(view_.getActiveLightIndex()));
        setLighting(lighting);
    };
    addHeading(tr("Lights"));
    addComboBox({tr("Active light"), tr("The light that the controls below edit")}, getLightNames,
                {[this] { return static_cast<int>(view_.getActiveLightIndex()); },
                 [this](int i) { view_.setActiveLightIndex(i); }});
    addButtons({{{tr("Add"), tr("Add a light (maximum 8)")},
                 appendLight,
                 [=] { return getLightCount() < kMaxLightCount; }},
                {{tr("Remove"), tr("Remove the active light")}, removeActiveLight, [=] {
                     return getLightCount() > 1;
                 }}});
}

void LightingDock::addLightControls() {
    const Binding<Light> light{[this] { return view_.getActiveLight(); },
                               [this](const Light& newLight) { view_.updateActiveLight(newLight); }};
    addCheckBox({tr("Enabled"), tr("Enable or disable this light")}, light[&Light::isEnabled]);
    addComboBox({tr("Type"), tr("Light type: directional, point, or a spot light aimed at the model")},
                {tr("Directional"), tr("Point"), tr("Spot")}, light[&Light::kind].castTo<int>());
    addComboBox({tr("Space"), tr("Whether the light is fixed in world space or in camera space")},
                {tr("World"), tr("Camera")}, light[&Light::followsCamera].castTo<int>());
    auto* dial = new LightDial(light);
    applyCaption(dial, {tr("Direction"), tr("Drag to set the light direction, or Ctrl+drag in the viewport. "
                                            "The outer ring is the back hemisphere.")});
    addWidget(dial);
    addRefreshCallback([dial] { dial->update(); });
    addSlider({tr("Azimuth"), tr("Horizontal angle to the right of the front direction, in degrees")},
              {-180, 180, 0, "°"}, light[&Light::azimuth].castTo<double>());
    addSlider({tr("Elevation"), tr("Vertical angle above the horizon, in degrees")}, {-90, 90, 0, "°"},
              light[&Light::elevation].castTo<double>());
    bindVisible(
        addSlider({tr("Distance"), tr("Distance from the model's center, in multiples of its radius")},
                  {0.1, 10, 1}, light[&Light::distance].castTo<double>()),
        [=] { return light.get().kind != LightKind::Directional; });
    bindVisible(addSlider({tr("Cone angle"), tr("Half-angle of the spot light's cone, in degrees")},
                          {1, 90, 0, "°"}, light[&Light::coneHalfAngle].castTo<double>()),
                [=] { return light.get().kind == LightKind::Spot; });
    addColorButton({tr("Ambient"), tr("Ambient light color, applied uniformly to all surfaces")},
                   light[&Light::ambient]);
    addColorButton({tr("Diffuse"), tr("Diffuse light color")}, light[&Light::diffuse]);
    addColorButton({tr("Specular"), tr("Specular light color")}, light[&Light::specular]);
}

}  // namespace normalscope
