#include "ui/docks/material_dock.h"

#include "ui/docks/preset_buttons.h"
#include "ui/document/edits.h"

#include <QComboBox>

namespace normalscope {
namespace {

const Material& getMaterialOrDefault(const Scene& scene, Index materialIndex) {
    return scene.getMaterial(materialIndex < scene.materials.size() ? materialIndex : kInvalidIndex);
}

}  // namespace

MaterialDock::MaterialDock(Workspace& workspace) : workspace_(workspace) {
    Document& document = workspace.document;
    const auto reloadMaterial = [this, &document] {
        materialIndex_ = std::min(materialIndex_,
                                  static_cast<Index>(std::max<qsizetype>(getMaterialNames().size(), 1) - 1));
        material_ = getMaterialOrDefault(*document.getScene(), materialIndex_);
        widget()->setEnabled(document.isOpen());
        refresh();
    };
    addComboBox({tr("Material"), tr("The material to edit. Picking a face selects its material.")},
                [this] { return getMaterialNames(); },
                {[this] { return static_cast<int>(materialIndex_); },
                 [=, this](int materialIndex) {
                     materialIndex_ = materialIndex;
                     reloadMaterial();
                 }});
    addCheckBox(
        {tr("Visible"), tr("Show the faces with this material")},
        {[this] { return !workspace_.selection.isMaterialHidden(materialIndex_); },
         [this](bool isVisible) { workspace_.selection.setMaterialHidden(materialIndex_, !isVisible); }});
    addSkinControls();
    addSurfaceControls();
    addTextureControls();
    connect(&workspace.selection, &Selection::visibilityChanged, this, &Form::refresh);
    connect(this, &Form::committed, &document, &Document::endUndoStep);
    connect(&document, &Document::opened, this, [this, &document] {
        // The file's first material may be unused.
        const SharedVector<Mesh>& meshes = document.getScene()->meshes;
        materialIndex_ = meshes.empty() ? 0 : meshes[0].submeshes[0].material;
    });
    connect(&document, &Document::sceneChanged, this, reloadMaterial);
    connect(&workspace.selection, &Selection::changed, this, [=, this] {
        syncWithSelection();
        reloadMaterial();
    });
    reloadMaterial();
}

QStringList MaterialDock::getMaterialNames() const {
    const Scene& scene = *workspace_.document.getScene();
    QStringList materialNames;
    for (const Material& material : scene.materials) {
        materialNames << (material.name.empty() ? tr("Material %1").arg(materialNames.size())
                                                : toDisplayString(material.name));
    }
    const auto usesDefaultMaterial = [](const Mesh& mesh) {
        return std::ranges::contains(mesh.submeshes, kInvalidIndex, &Submesh::material);
    };
    if (std::ranges::any_of(scene.meshes, usesDefaultMaterial)) materialNames << tr("Default");
    return materialNames;
}

void MaterialDock::syncWithSelection() {
    const Scene& scene = *workspace_.document.getScene();
    const std::optional<PickResult>& pick = workspace_.selection.getPick();
    const MeshSelection selectedMeshes = workspace_.selection.getSelectedMeshes();
    const auto firstMeshIndex =
        static_cast<std::size_t>(std::ranges::find(selectedMeshes, true) - selectedMeshes.begin());
    if (pick && pick->face != kInvalidIndex) {
        materialIndex_ = scene.meshes[pick->mesh].findSubmesh(pick->face).material;
    } else if (firstMeshIndex < selectedMeshes.size()) {
        materialIndex_ = scene.meshes[firstMeshIndex].submeshes[0].material;
    }
}

void MaterialDock::applyMaterial(const Material& material) {
    material_ = material;
    workspace_.document.submitEdit(edits::makeMaterialEdit(materialIndex_, material));
    refresh();
}

void MaterialDock::addSkinControls() {
    Document& document = workspace_.document;
    const auto getNames = [&] {
        QStringList names;
        for (const Path& path : document.getModel()->alternativeSkins)
            names << toDisplayString(path.string());
        return names;
    };
    const auto findCurrent = [&, this] {
        const Model& model = *document.getModel();
        const std::vector<Image>& images = document.getScene()->images;
        const auto match = std::ranges::find_if(model.alternativeSkins, [&](const Path& path) {
            return material_.diffuseMap.image < images.size() &&
                   isSameFile(model.getDirectory() / path, images[material_.diffuseMap.image].sourcePath);
        });
        return match == model.alternativeSkins.end()
                   ? -1
                   : static_cast<int>(match - model.alternativeSkins.begin());
    };
    const auto selectSkin = [&](int index) {
        document.submitEdit(edits::makeSkinEdit(document.getModel()->getDirectory() /
                                                document.getModel()->alternativeSkins[index]));
    };
    bindVisible(addComboBox({tr("Skin"), tr("The images beside the model and in its skins directory")},
                            getNames, {findCurrent, selectSkin}),
                [&] { return !document.getModel()->alternativeSkins.empty(); });
}

void MaterialDock::addSurfaceControls() {
    const Binding<Material> material{[this] { return material_; },
                                     [this](const Material& newMaterial) { applyMaterial(newMaterial); }};
    const std::vector<Material>& presets = getMaterialPresets();
    QStringList presetNames;
    for (const Material& preset : presets) presetNames << toDisplayString(preset.name);
    const auto findMatchingPreset = [&, this] {
        const auto match = std::ranges::find_if(presets, [&](const Material& preset) {
            return applyMaterialPreset(material_, preset) == material_;
        });
        return match == presets.end() ? -1 : static_cast<int>(match - presets.begin());
    };
    addComboBox(
        {tr("Preset"), tr("Apply a built-in material preset")}, presetNames,
        {findMatchingPreset, [&, this](int i) { applyMaterial(applyMaterialPreset(material_, presets[i])); }})
        ->setPlaceholderText(tr("Custom"));
    addPresetButtons<Material>(
        this, "material.json",
        {material.get,
         [this](const Material& preset) { applyMaterial(applyMaterialPreset(material_, preset)); }},
        readMaterialPreset);
    addHeading(tr("Surface"));
    const Binding<PbrSettings> pbr{[this] { return material_.getPbrSettings(); },
                                   [=](const PbrSettings& settings) {
                                       Material edited = material.get();
                                       edited.setPbrSettings(settings);
                                       material.set(edited);
                                   }};
    const Binding<vec3> baseColor{material[&Material::diffuse].get, [=](const vec3& color) {
                                      Material edited = material.get();
                                      edited.ambient = edited.diffuse = color;
                                      material.set(edited);
                                  }};
    const auto isPhong = [this] { return !material_.pbr; };
    const auto isPbr = [this] { return material_.pbr.has_value(); };
    const auto isLitPbr = [this] { return material_.pbr && !material_.isUnlit; };
    const auto isSpecularGlossiness = [=, this] { return isLitPbr() && material_.pbr->isSpecularGlossiness; };
    const auto isMetallicRoughness = [=] { return isLitPbr() && !isSpecularGlossiness(); };
    const auto addFactor = [this](const Caption& caption, const Binding<float>& value,
                                  const std::function<bool()>& isShown, double maximum = 1) {
        bindVisible(addSlider(caption, {0, maximum, 2}, value.castTo<double>()), isShown);
    };

    bindVisible(addColorButton({tr("Ambient"), tr("Ambient color")}, material[&Material::ambient]), isPhong);
    bindVisible(addColorButton({tr("Diffuse"), tr("Diffuse color")}, material[&Material::diffuse]), isPhong);
    bindVisible(
        addColorButton({tr("Specular"), tr("Specular highlight color")}, material[&Material::specular]),
        isPhong);
    bindVisible(addSlider({tr("Shininess"), tr("Specular exponent. Higher values give smaller highlights.")},
                          {1, 1000}, material[&Material::shininess].castTo<double>()),
                isPhong);
    bindVisible(
        addColorButton({tr("Base color"), tr("The albedo, or the reflectance of a metal")}, baseColor),
        isPbr);
    addFactor({tr("Metallic"), tr("0 for a dielectric and 1 for a metal")}, material[&Material::metallic],
              isMetallicRoughness);
    addFactor({tr("Roughness"), tr("0 is a mirror and 1 is matte")}, pbr[&PbrSettings::roughness],
              isMetallicRoughness);
    bindVisible(
        addColorButton({tr("Reflectance"), tr("The specular color")},
                       {[=] { return toSrgb(pbr.get().reflectance); },
                        [=](const vec3& color) { pbr[&PbrSettings::reflectance].set(toLinear(color)); }}),
        isSpecularGlossiness);
    addFactor({tr("Glossiness"), tr("0 is matte and 1 is a mirror")},
              {[=] { return 1 - pbr.get().roughness; },
               [=](float value) { pbr[&PbrSettings::roughness].set(1 - value); }},
              isSpecularGlossiness);
    addFactor({tr("Clearcoat"), tr("The amount of a clear layer over the surface")},
              pbr[&PbrSettings::clearcoat], isMetallicRoughness);
    addFactor({tr("Coat roughness"), tr("The roughness of the clear layer")},
              pbr[&PbrSettings::clearcoatRoughness],
              [=] { return isMetallicRoughness() && pbr.get().clearcoat > 0; });
    addFactor({tr("Transmission"), tr("The fraction of light that passes through, as in glass")},
              pbr[&PbrSettings::transmission], isMetallicRoughness);
    bindVisible(addColorButton({tr("Emissive"), tr("Emission color, independent of lighting")},
                               material[&Material::emissive]),
                [this] { return !material_.isUnlit; });
    addFactor(
        {tr("Emission"), tr("Multiplies the emissive color")}, pbr[&PbrSettings::emissiveStrength],
        [=, this] { return isLitPbr() && material_.emissive != vec3(0); }, 99);
    addSlider({tr("Opacity"), tr("1 is opaque, 0 is fully transparent")}, {0, 1, 2},
              material[&Material::opacity].castTo<double>());
    addFactor(
        {tr("Normal scale"), tr("The strength of the normal map")}, material[&Material::normalScale],
        [this] { return material_.normalMap.hasImage(); }, 4);
    addFactor({tr("Occlusion"), tr("The strength of the occlusion map")},
              pbr[&PbrSettings::occlusionStrength], [this] { return material_.occlusionMap.hasImage(); });
}

void MaterialDock::addTextureControls() {
    Document& document = workspace_.document;
    const auto hasUvs = [&] {
        return std::ranges::any_of(document.getScene()->meshes,
                                   [](const Mesh& mesh) { return !mesh.uvSets.empty(); });
    };
    addHeading(tr("Maps"));
    addNote([=] { return hasUvs() ? QString() : tr("A map requires UVs, and the model has none."); });
    const std::array<Caption, 5> captions{
        {{tr("Color map"), tr("The diffuse or base color")},
         {tr("Normal map"), tr("Tangent-space normals")},
         {tr("Emissive map"), tr("The emitted color")},
         {tr("Metal/rough"), tr("Roughness in green and metallic in blue, or specular color and glossiness")},
         {tr("Occlusion map"), tr("Ambient occlusion, in red")}}};
    for (std::size_t i = 0; i < captions.size(); ++i) {
        const auto map = Material::kTextureMembers.at(i);
        const auto chooseImage = [=, this, &document] {
            const QString path = QFileDialog::getOpenFileName(
                this, tr("Choose a texture"), toQString(document.getModel()->getDirectory()),
                tr("Images (*.png *.jpg *.jpeg *.bmp *.tga *.pcx)"));
            if (!path.isEmpty())
                document.submitEdit(edits::makeTextureEdit(materialIndex_, map, toPath(path)));
        };
        QWidget* slot = addFileSlot(
            captions.at(i),
            [=, this, &document] {
                return (material_.*map).image < document.getScene()->images.size()
                           ? toDisplayString(document.getScene()->images[(material_.*map).image].name)
                           : QString();
            },
            chooseImage,
            [=, this, &document] { document.submitEdit(edits::makeTextureEdit(materialIndex_, map, {})); });
        bindEnabled(slot, hasUvs);
        bindVisible(slot, [=, this] { return material_.pbr || i < Material::kPhongTextureMembers.size(); });
    }
}

}  // namespace normalscope
