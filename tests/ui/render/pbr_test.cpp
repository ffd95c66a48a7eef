#include "core/image/image.h"
#include "tests/ui/render/render_fixture.h"
#include "ui/render/colors.h"

#include <format>

namespace normalscope::testing {
namespace {

class PbrTest : public Rendering {
protected:
    PbrTest() {
        request.viewSettings.shadingMode = ShadingMode::Pbr;
        request.viewSettings.lighting[0].isEnabled = false;
        request.viewSettings.environment = writeEnvironment([](int) { return true; });
    }

    /// Writes an image of 8 × 4 texels whose radiance is 0.5 in the columns for which `isLit` holds, and 0
    /// elsewhere.
    Path writeEnvironment(const std::function<bool(int column)>& isLit) {
        std::string text = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 8\n";
        for (int i = 0; i < 32; ++i) text.append(4, isLit(i % 8) ? '\x80' : '\0');
        return directory_.createFile(std::format("{}.hdr", fileCount_++), text);
    }

    static Scene makeSquareScene(float metallic, const PbrSettings& settings) {
        Mesh square = makeSquare();
        square.uvSets = {square.makePerVertexAttribute<vec2>({{0, 0}, {1, 0}, {1, 1}, {0, 1}})};
        Scene scene = makeScene(square);
        scene.addDefaultMaterial() = {.name = "", .diffuse = vec3(1), .metallic = metallic, .pbr = settings};
        return scene;
    }

    /// Below its knee, PBR Neutral subtracts 0.04.
    static auto isRadiance(float radiance) { return isColor(toSrgb(vec3(radiance - 0.04F))); }

private:
    TempDirectory directory_;
    int fileCount_ = 0;
};

TEST_F(PbrTest, WhiteSurfacesConserveEnergy) {
    for (const float metallic : {0.0F, 1.0F}) {
        for (const float roughness : {0.1F, 0.5F, 1.0F})
            EXPECT_THAT(getPixelColor(renderScene(makeSquareScene(metallic, {.roughness = roughness}))),
                        isRadiance(0.5F))
                << metallic << " " << roughness;
    }
}

TEST_F(PbrTest, EnvironmentIsOrientedAndRotates) {
    // The right half of the image is toward +z, which is toward the viewer.
    request.viewSettings.environment = writeEnvironment([](int column) { return column >= 4; });
    const Scene mirror = makeSquareScene(1, {.roughness = 0});
    EXPECT_THAT(getPixelColor(renderScene(mirror)), isRadiance(0.5F));
    request.viewSettings.environmentRotation = 180;
    EXPECT_THAT(getPixelColor(renderScene(mirror)), isColor(vec3(0)));
    request.viewSettings.environmentRotation = 90;
    EXPECT_THAT(getPixelColor(renderScene(makeSquareScene(0, {}))), isRadiance(0.25F));
}

TEST_F(PbrTest, EmissionUnlitAndTransmission) {
    Scene scene = makeSquareScene(0, {.emissiveStrength = 4});
    request.viewSettings.environmentIntensity = 0;
    scene.materials[0].emissive = toSrgb(vec3(0.1F));
    EXPECT_THAT(getPixelColor(renderScene(scene)), isRadiance(0.4F));
    // A map that cannot be decoded must not leave its white factor glowing.
    scene.images = {{"a.ktx2", toBytes("\xABKTX 20")}};
    scene.materials[0].emissiveMap.image = 0;
    EXPECT_THAT(getPixelColor(renderScene(scene)), isColor(vec3(0)));
    EXPECT_THAT(request.drawScene->listWarnings(), ElementsAre(HasSubstr("a.ktx2")));
    scene.materials[0].isUnlit = true;
    EXPECT_THAT(getPixelColor(renderScene(scene)), isColor(vec3(1)));
    const QImage glass = renderScene(makeSquareScene(0, {.roughness = 0, .transmission = 1}));
    EXPECT_THAT(getPixelColor(glass), isColor(getPixelColor(glass, 0, 0)));
}

TEST_F(PbrTest, NormalsAsColorAndHandednessShowTheTangentFrame) {
    Scene scene = makeSquareScene(0, {});
    scene.images = {{"a.png", encodePng({1, 1, {{204, 128, 230, 255}}})}};
    scene.materials[0].normalMap.image = 0;
    scene.meshes.edit(0).uvSets[0].values = {{1, 0}, {0, 0}, {0, 1}, {1, 1}};
    request.viewSettings.shadingMode = ShadingMode::Normals;
    EXPECT_THAT(getPixelColor(renderScene(scene)), isColor({0.2, 0.5, 0.9}));
    request.viewSettings.shadingMode = ShadingMode::Handedness;
    request.viewSettings.arrowStyle.kind = ArrowKind::Tangent;
    EXPECT_THAT(getPixelColor(renderScene(scene)), isColor(colors::kVermilion));
    const Array<OverlayLine> lines = buildOverlayGeometry().lines;
    ASSERT_EQ(lines.size(), 8);
    EXPECT_THAT(glm::normalize(lines[0].end - lines[0].start), Near(-1, 0, 0));
    EXPECT_THAT(glm::normalize(lines[1].end - lines[1].start), Near(0, 1, 0));
}

}  // namespace
}  // namespace normalscope::testing
