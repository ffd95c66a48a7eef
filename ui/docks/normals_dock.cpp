#include "ui/docks/normals_dock.h"

#include "ui/docks/asset_selector.h"
#include "ui/document/edits.h"
#include "ui/document/text.h"
#include "ui/render/matcap.h"

namespace normalscope {

NormalsDock::NormalsDock(Workspace& workspace) : workspace_(workspace) {
    addRecomputeControls();
    addArrowControls();
    addSectionControls();
    connect(this, &Form::committed, &workspace.document, &Document::endUndoStep);
    connect(&workspace.document, &Document::opened, this, [this] { isSelectionOnly_ = false; });
    connect(&workspace.document, &Document::sceneChanged, this, &Form::refresh);
    connect(&workspace.view, &View::settingsChanged, this, &Form::refresh);
    connect(&workspace.selection, &Selection::changed, this, &Form::refresh);
    connect(&workspace.normalSettings, &NormalSettingsModel::requestChanged, this, [&] {
        workspace.view.setSetting(&ViewSettings::liveNormalWeighting,
                                  workspace.normalSettings.getRequest().weighting);
    });
    connect(&workspace.normalSettings, &NormalSettingsModel::requestChanged, this, &Form::refresh);
    connect(&workspace.normalSettings, &NormalSettingsModel::detectionFinished, this, &Form::refresh);
    connect(&workspace.normalSettings, &NormalSettingsModel::verticesCounted, this, &Form::refresh);
    refresh();
}

MeshSelection NormalsDock::getTargetMeshes() const {
    return isSelectionOnly_ ? workspace_.selection.getSelectedMeshes() : MeshSelection();
}

bool NormalsDock::isKeyframed() const {
    return std::ranges::any_of(workspace_.document.getScene()->meshes, &Mesh::isKeyframed);
}

bool NormalsDock::hasOnlyPointClouds() const {
    return std::ranges::all_of(workspace_.document.getScene()->meshes, &Mesh::isPointCloud);
}

NormalSettings NormalsDock::resolveNormalSettings() const {
    const SharedVector<Mesh>& meshes = workspace_.document.getScene()->meshes;
    const auto representativeMesh = std::ranges::find_if(
        meshes, [](const Mesh& mesh) { return mesh.isKeyframed || hasMultipleSmoothingGroups(mesh); });
    return workspace_.normalSettings.getRequest().resolveForMesh(
        representativeMesh != meshes.end() ? *representativeMesh : Mesh());
}

void NormalsDock::applyNormalSettings(const NormalSettingsRequest& request) {
    workspace_.normalSettings.setRequest(request);
    submitRecompute();
}

void NormalsDock::submitRecompute() {
    if (workspace_.document.isOpen()) {
        workspace_.document.submitEdit(edits::makeRecomputeEdit(
            workspace_.document, workspace_.normalSettings.getRequest(), getTargetMeshes()));
    }
}

QString NormalsDock::describeNormalSource() const {
    const NormalSettingsModel& normalSettings = workspace_.normalSettings;
    const auto hasStoredNormals = [](const Mesh& mesh) {
        return !mesh.normals.empty() && mesh.normalSource == NormalSource::File;
    };
    if (!workspace_.document.isOpen()) return {};
    if (std::ranges::none_of(workspace_.document.getOriginalScene()->meshes, hasStoredNormals)) {
        return hasOnlyPointClouds() ? tr("The point cloud has no normals. Recompute estimates them.")
                                    : tr("The file has no normals. The displayed normals are computed.");
    }
    if (hasOnlyPointClouds())
        return tr("Recompute estimates each point's normal from its nearest neighbors.");
    return normalSettings.isDetectionComplete()
               ? tr("Stored normals: %1")
                     .arg(toDisplayString(describeDetectedSettings(normalSettings.getDetectedSettings())))
               : tr("Detecting the settings of the stored normals…");
}

void NormalsDock::addRecomputeControls() {
    Document& document = workspace_.document;
    const NormalSettingsModel& normalSettings = workspace_.normalSettings;
    const Binding<NormalSettingsRequest> request{
        [&] { return normalSettings.getRequest(); },
        [this](const NormalSettingsRequest& newRequest) { applyNormalSettings(newRequest); }};
    const auto canRecompute = [this, &document] {
        return document.isOpen() && !(isSelectionOnly_ && workspace_.selection.isEmpty());
    };
    const auto canSetWeighting = [=, this] { return canRecompute() && !hasOnlyPointClouds(); };
    const auto canSetHardEdges = [=, this] { return canSetWeighting() && !isKeyframed(); };

    addHeading(tr("Recompute"));
    addComboBox({tr("Apply to"), tr("The meshes that the controls below modify")},
                {tr("All meshes"), tr("Selected meshes")},
                {[this] { return int{isSelectionOnly_}; },
                 [this](int index) {
                     isSelectionOnly_ = index == 1;
                     refresh();
                 }});
    bindEnabled(
        addComboBox({tr("Weighting"), tr("The weight of each face in the vertex normal. Adaptive is the most "
                                         "accurate; angle matches most other tools.")},
                    {tr("Uniform"), tr("Area"), tr("Angle"), tr("Weighted (area × angle)"), tr("Nelson Max"),
                     tr("Adaptive")},
                    request[&NormalSettingsRequest::weighting].castTo<int>()),
        canSetWeighting);
    bindEnabled(
        addComboBox({tr("Hard edges"), tr("The rule that determines which edges are hard")},
                    {tr("By crease angle"), tr("By smoothing groups"), tr("From stored normals")},
                    {[this] { return static_cast<int>(resolveNormalSettings().hardEdgeRule); },
                     [=](int rule) {
                         request[&NormalSettingsRequest::hardEdgeRule].set(static_cast<HardEdgeRule>(rule));
                     }}),
        canSetHardEdges);
    bindEnabled(
        addSlider({tr("Crease angle"), tr("Faces that meet at more than this angle keep a hard edge. 0° is "
                                          "flat and 180° fully smooth.")},
                  {0, kFullySmoothDegrees, 0, "°"},
                  {[this] { return resolveNormalSettings().crease; },
                   [this](double degrees) {
                       applyNormalSettings({resolveNormalSettings().weighting, degrees, HardEdgeRule::Angle});
                   }}),
        canSetHardEdges);
    addButtons(
        {{{tr("Recompute"), tr("Recompute the normals with these settings")},
          [this] { submitRecompute(); },
          canRecompute,
          "recompute"},
         {{tr("Restore"), tr("Restore the normals and winding stored in the file")},
          [this, &document] { document.submitEdit(edits::makeRestoreEdit(document, getTargetMeshes())); },
          [=, &document] { return canRecompute() && document.getScene() != document.getOriginalScene(); },
          "undo"}});
    addNote([&] {
        const auto isHandSet = [](const Mesh& mesh) {
            return !mesh.lockedNormals.empty() || !mesh.edgeOverrides.empty();
        };
        return std::ranges::any_of(document.getScene()->meshes, isHandSet)
                   ? tr("Recompute keeps the normals and edges that were set by hand or transferred, until "
                        "Normals › Unlock.")
                   : QString();
    });
    addNote([&]() -> QString {
        const std::optional<std::size_t> count = normalSettings.getSplitVertexCount();
        if (!document.isOpen()) return {};
        return count ? tr("%1 after splitting at hard edges and seams")
                           .arg(toDisplayString(formatCount(*count, "vertex", "vertices")))
                     : tr("Counting vertices…");
    });
    addNote([this] { return describeNormalSource(); });
    const auto applyDetectedSettings = [this, &normalSettings] {
        const NormalSettings detected =
            normalSettings.getDetectedSettings().value_or(DetectedSettings()).settings;
        workspace_.normalSettings.setRequest({detected.weighting, detected.crease, detected.hardEdgeRule});
    };
    bindVisible(
        addButtons({{{tr("Use detected settings"), tr("Use the settings that reproduce the stored normals")},
                     applyDetectedSettings}}),
        [&] { return normalSettings.getDetectedSettings().value_or(DetectedSettings()).reproducesNormals; });
}

void NormalsDock::addArrowControls() {
    View& view = workspace_.view;
    const Binding<ViewSettings> settings = view.makeSettingsBinding();
    const Binding<ArrowStyle> arrowStyle = settings[&ViewSettings::arrowStyle];
    addHeading(tr("Normal display"));
    addComboBox({tr("Show"), tr("The normals to display as arrows")},
                {tr("None"), tr("Vertex normals"), tr("Face normals"), tr("Tangent frames")},
                arrowStyle[&ArrowStyle::kind].castTo<int>());
    addSlider({tr("Length"), tr("Arrow length multiplier")}, {0.2, 5, 1, "×"},
              arrowStyle[&ArrowStyle::lengthScale].castTo<double>());
    addSlider({tr("Density"),
               tr("Arrow density multiplier. Arrows that are too close together on screen are omitted.")},
              {0.3, 4, 1, "×"}, arrowStyle[&ArrowStyle::density].castTo<double>());
    addColorButton({tr("Color"), tr("Arrow color")}, arrowStyle[&ArrowStyle::color]);
    bindVisible(addAssetSelector(
                    this, {tr("Matcap image"), tr("The lit sphere that Matcap shading maps onto the model")},
                    kBuiltInMatcaps, tr("Images (*.png *.jpg *.jpeg *.bmp *.tga)"),
                    settings[&ViewSettings::matcap], loadMatcap),
                [&] { return view.getSettings().shadingMode == ShadingMode::Matcap; });

    bindVisible(addSlider({tr("Max deviation"), tr("The deviation angle at the upper end of the heat map")},
                          {1, 180, 0, "°"}, settings[&ViewSettings::deviationRange].castTo<double>()),
                [&] { return view.getSettings().shadingMode == ShadingMode::Deviation; });
}

void NormalsDock::addSectionControls() {
    const Binding<SectionPlane> section = workspace_.view.makeSettingsBinding()[&ViewSettings::section];
    const auto isEnabled = section[&SectionPlane::isEnabled].get;
    addCheckBox({tr("Section plane"), tr("Hide one side of a plane")}, section[&SectionPlane::isEnabled]);
    bindVisible(addComboBox({tr("Axis"), tr("The axis across which the plane lies")}, {"X", "Y", "Z"},
                            section[&SectionPlane::axis]),
                isEnabled);
    bindVisible(
        addSlider({tr("Cut at"),
                   tr("The plane's position in the model. Its handle in the viewport also moves it.")},
                  {0, 1, 3}, section[&SectionPlane::position]),
        isEnabled);
    bindVisible(
        addCheckBox({tr("Hide the other side"), tr("Hide the negative side instead of the positive one")},
                    section[&SectionPlane::isFlipped]),
        isEnabled);
}

}  // namespace normalscope
