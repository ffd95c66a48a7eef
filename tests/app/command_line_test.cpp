#include "core/scene/reverse.h"
#include "tests/support/matchers.h"

#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace normalscope::testing {
namespace {

struct ProcessResult {
    int exitCode;
    std::string standardOutput;
    std::string standardError;

    [[nodiscard]] QJsonObject parseJsonLine(int lineIndex = 0) const {
        return QJsonDocument::fromJson(QByteArray::fromStdString(standardOutput).split('\n').value(lineIndex))
            .object();
    }
};

class CommandLine : public ::testing::Test {
protected:
    /// Runs `commandLine` in the temporary directory with no display, the program on PATH and $D set to
    /// tests/data.
    ProcessResult runShell(const QString& commandLine) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
        environment.insert("PATH", QString::fromStdString(Path(NORMALSCOPE_PROGRAM).parent_path()) + ":" +
                                       environment.value("PATH"));
        environment.insert("D", QString::fromStdString(getDataPath("")));
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(QString::fromStdString(tempDirectory / ""));
        process.start("sh", {"-c", commandLine});
        process.waitForFinished(-1);
        return {process.exitCode(), process.readAllStandardOutput().toStdString(),
                process.readAllStandardError().toStdString()};
    }

    TempDirectory tempDirectory;
};

TEST_F(CommandLine, EveryCommandHasHelpWithExample) {
    for (const char* command :
         {"info", "recompute", "transfer", "convert", "check", "fix", "diff", "render"}) {
        EXPECT_THAT(runShell(QString("normalscope %1 --help").arg(command)).standardOutput,
                    AllOf(HasSubstr(std::string("  normalscope ") + command), HasSubstr("--json"),
                          HasSubstr("--threads")));
    }
}

TEST_F(CommandLine, UsageErrorExitsWithStatus2) {
    for (const char* arguments :
         {"", "info", "recompute a.obj -o b.obj --crease 200", "recompute a.obj -o b.obj --weighting best",
          "render a.obj -o b.png --size 0x5", "diff a.obj", "transfer a.obj -o b.obj",
          "transfer a.obj --shape hull -o b.obj --blend 2"}) {
        const ProcessResult result = runShell(QString("normalscope ") + arguments);
        EXPECT_EQ(result.exitCode, 2) << arguments;
        EXPECT_THAT(result.standardError, Not(IsEmpty()));
    }
}

TEST_F(CommandLine, InfoContinuesAfterUnreadableFile) {
    const ProcessResult result = runShell("normalscope info --json missing.obj \"$D/stl_hollow_solid.stl\"");
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_EQ(result.parseJsonLine(0).keys(), (QStringList{"error", "path"}));
    EXPECT_THAT(result.standardError, HasSubstr("missing.obj"));
    EXPECT_EQ(result.parseJsonLine(1)["triangles"], 24);
    EXPECT_DOUBLE_EQ(result.parseJsonLine(1)["volume"].toDouble(), 56);
    EXPECT_EQ(result.parseJsonLine(1)["frames"], 1);
}

TEST_F(CommandLine, RecomputeChangesOnlySelectedMesh) {
    tempDirectory.createFile(
        "a.obj", "o left\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no right\nv 0 0 1\nv 1 0 1\nv 0 1 1\nf 4 5 6\n");
    const ProcessResult result =
        runShell("normalscope recompute a.obj -o b.obj --mesh 'r*' --json --threads 1");
    EXPECT_EQ(result.parseJsonLine()["timings_ms"].toObject().keys(),
              (QStringList{"normals", "read", "topology", "write"}));
    EXPECT_EQ(result.parseJsonLine()["receipt"].toObject().keys(), (QStringList{"changed", "kept", "lost"}));
    const Scene scene = loadModel(tempDirectory / "b.obj")->scene;
    EXPECT_FALSE(scene.meshes.at(0).normals.hasValue(0));
    EXPECT_THAT(scene.meshes.at(1).normals.at(0), Near(0, 0, 1));
}

TEST_F(CommandLine, OverwritingInputRequiresInPlace) {
    const Path inputPath = tempDirectory.saveScene(makeScene(makeBox()), "a.ply");
    const std::string originalContents = readFileContents(inputPath);
    EXPECT_EQ(runShell("ln -s a.ply link.ply && normalscope recompute a.ply -o link.ply").exitCode, 2);
    EXPECT_EQ(readFileContents(inputPath), originalContents);
    EXPECT_EQ(runShell("normalscope recompute a.ply --in-place").exitCode, 0);
    EXPECT_EQ(findNormalsAt(loadModel(inputPath)->scene, {1, 1, 1}).size(), 3);
}

TEST_F(CommandLine, InPlaceRejectsLossyExport) {
    const std::string animatedContents =
        readFileContents(getAssimpModelPath("Collada/anims_with_full_rotations_between_keys.DAE"));
    tempDirectory.createFile("a.dae", animatedContents);
    EXPECT_THAT(runShell("normalscope recompute a.dae --crease 180 --in-place").standardError,
                HasSubstr("would lose"));
    EXPECT_TRUE(readFileContents(tempDirectory / "a.dae") == animatedContents);
}

TEST_F(CommandLine, BatchPreservesDirectoryTreeAndRejectsOutputConflicts) {
    for (const char* name : {"in/a.obj", "in/sub/a.obj"}) tempDirectory.saveScene(makeScene(makeBox()), name);
    EXPECT_THAT(runShell("normalscope recompute in -o out").standardOutput, HasSubstr("2 done"));
    EXPECT_TRUE(exists(tempDirectory / "out/sub/a.obj"));
    EXPECT_EQ(runShell("normalscope convert in/a.obj in/sub/a.obj -o flat").exitCode, 2);
    EXPECT_FALSE(exists(tempDirectory / "flat/a.obj"));
}

TEST_F(CommandLine, LostFeaturesAreReportedOnStandardError) {
    EXPECT_THAT(runShell("normalscope convert \"$D/gltf_skin_morph_extensions.glb\" -o a.stl").standardError,
                AllOf(HasSubstr("lost"), HasSubstr("animation")));
}

TEST_F(CommandLine, WriteFailurePreservesExistingFile) {
    tempDirectory.createFile("a.obj", "old");
    EXPECT_EQ(runShell("ulimit -f 4; normalscope recompute \"$D/obj_quads_groups_materials.obj\" -o a.obj")
                  .exitCode,
              2);
    EXPECT_EQ(readFileContents(tempDirectory / "a.obj"), "old");
}

TEST_F(CommandLine, DiffReportsFeaturesExclusiveToOneFile) {
    const ProcessResult result = runShell(
        "normalscope convert \"$D/ply_extra_properties_mixed_faces.ply\" -o a.obj >/dev/null && "
        "normalscope convert a.obj -o a.ply >/dev/null && "
        "normalscope diff --json a.ply \"$D/ply_extra_properties_mixed_faces.ply\"");
    EXPECT_EQ(result.exitCode, 1);
    EXPECT_TRUE(result.parseJsonLine()["other"].toArray().last().toString().contains("only in"));
}

TEST_F(CommandLine, FixRepairsErrorsReportedByCheckAndDiff) {
    const QString damagedPath = "\"$D/obj_flipped_faces_and_inverted_normals.obj\"";
    const ProcessResult checkResult = runShell("normalscope check --json " + damagedPath);
    EXPECT_EQ(checkResult.exitCode, 1);
    EXPECT_EQ(checkResult.parseJsonLine()["findings"].toArray().at(0)["kind"], "flipped-face");
    EXPECT_EQ(
        runShell("normalscope fix " + damagedPath +
                 " -o a.obj && normalscope check a.obj && normalscope fix a.obj -o b.obj && cmp a.obj b.obj "
                 "&& normalscope diff a.obj b.obj")
            .exitCode,
        0);
    const ProcessResult diffResult = runShell("normalscope diff --json a.obj " + damagedPath);
    EXPECT_EQ(diffResult.exitCode, 1);
    EXPECT_EQ(diffResult.parseJsonLine()["changed_corners"], 40);
    EXPECT_EQ(runShell("normalscope check \"$D/obj_degenerate_faces.obj\"").exitCode, 0);
    EXPECT_EQ(runShell("normalscope check \"$D/obj_degenerate_faces.obj\" --fail-on warning").exitCode, 1);
}

TEST_F(CommandLine, MeshNamesAreEscapedInOutput) {
    tempDirectory.createFile("a.obj", "o <script>\x1b[2J\xff\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    EXPECT_THAT(runShell("normalscope check a.obj --report r.html").standardOutput, Not(HasSubstr("\x1b")));
    EXPECT_THAT(
        readFileContents(tempDirectory / "r.html"),
        AllOf(HasSubstr("&lt;script&gt;"), Not(HasSubstr("<script>")), HasSubstr("data:image/png;base64,")));
    EXPECT_TRUE(runShell("normalscope check a.obj --json")
                    .parseJsonLine()["findings"]
                    .toArray()
                    .at(0)["mesh"]
                    .toString()
                    .startsWith("<script>"));
}

TEST_F(CommandLine, RenderAppliesPresets) {
    tempDirectory.saveScene(makeScene(makeBox()), "a.obj");
    tempDirectory.createFile(
        "light.json",
        R"({"format": "normalscope-lighting", "version": 1, "lights": [{"diffuse": [1, 1, 1], "specular": [0, 0, 0]}]})");
    tempDirectory.createFile("green.json",
                             R"({"format": "normalscope-material", "version": 1, "diffuse": [0, 0.4, 0]})");
    ASSERT_EQ(runShell("normalscope render a.obj -o a.png --size 64x48 --view front --lighting light.json "
                       "--material green.json")
                  .exitCode,
              0);
    const QImage image(QString::fromStdString(tempDirectory / "a.png"));
    EXPECT_EQ(image.size(), QSize(64, 48));
    EXPECT_EQ(image.pixel(32, 24), qRgb(0, 102, 0));
    EXPECT_THAT(runShell("normalscope render a.obj -o a.png --lighting green.json").standardError,
                HasSubstr("green.json"));
    EXPECT_THAT(runShell("normalscope render a.obj -o a.png --frame 1").standardError,
                HasSubstr("no frame 1"));
}

TEST_F(CommandLine, FixAndCheckSelectFindingsByKindAndMesh) {
    const auto listErrorKinds = [&](const QString& arguments) {
        QStringList kinds;
        for (const auto& finding :
             runShell("normalscope check --json " + arguments).parseJsonLine()["findings"].toArray()) {
            EXPECT_GT(finding.toObject()["visible_fraction"].toDouble(), 0);
            if (finding.toObject()["severity"] == "error") kinds << finding.toObject()["kind"].toString();
        }
        return kinds;
    };
    runShell("cp $D/obj_flipped_faces_and_inverted_normals.obj a.obj");
    EXPECT_EQ(listErrorKinds("a.obj --ignore flipped-face"), QStringList{"inverted-normal"});
    EXPECT_EQ(listErrorKinds("a.obj --ignore flipped-face:other*").size(), 2);
    EXPECT_EQ(runShell("normalscope check --ignore flipped-face --ignore 'inverted-normal:*' a.obj").exitCode,
              0);
    EXPECT_EQ(runShell("normalscope fix a.obj --kind inverted-normal -o b.obj").exitCode, 0);
    EXPECT_EQ(listErrorKinds("b.obj"), QStringList{"flipped-face"});
    EXPECT_EQ(runShell("normalscope fix a.obj --ignore inverted-normal -o c.obj").exitCode, 0);
    EXPECT_EQ(listErrorKinds("c.obj"), QStringList{"inverted-normal"});
    EXPECT_THAT(runShell("normalscope fix a.obj --mesh other -o d.obj").standardError,
                HasSubstr("no mesh matches"));
    EXPECT_THAT(runShell("normalscope fix a.obj --kind open-edge -o d.obj").standardError,
                HasSubstr("has no repair"));
    EXPECT_THAT(runShell("normalscope check a.obj --ignore flipped").standardError,
                HasSubstr("unknown kind"));
}

TEST_F(CommandLine, DeclaresAndConvertsUnits) {
    const ProcessResult result = runShell(
        "normalscope convert $D/dae_millimeters_z_up.dae -o a.stl >/dev/null && normalscope convert a.stl "
        "--scale 0.001 --up z -o a.glb >/dev/null && normalscope info --json $D/dae_millimeters_z_up.dae "
        "a.stl a.glb");
    EXPECT_EQ(result.parseJsonLine(0)["unit_meters"], 0.001);
    EXPECT_EQ(result.parseJsonLine(0)["up_axis"], "z");
    EXPECT_TRUE(result.parseJsonLine(1)["unit_meters"].isNull());
    EXPECT_NEAR(result.parseJsonLine(2)["bounds"][QLatin1String("max")][1].toDouble(), 0.02, 1e-9);
    EXPECT_EQ(runShell("normalscope diff $D/dae_millimeters_z_up.dae a.glb").exitCode, 0);
}

TEST_F(CommandLine, ClosedOutputDoesNotStopABatch) {
    EXPECT_EQ(
        runShell("mkdir in; for i in $(seq 200); do cp $D/obj_concave_ngon.obj in/$i.obj; done; normalscope "
                 "recompute in -o a 2>&1 | true; normalscope recompute in -o b >&-; ls a b | grep -c obj")
            .standardOutput,
        "400\n");
}

TEST_F(CommandLine, NamesUnsupportedModels) {
    const ProcessResult directory =
        runShell("mkdir in; cp $D/obj_concave_ngon.obj in; echo x > in/a.usdz; normalscope info in");
    EXPECT_EQ(directory.exitCode, 0);
    EXPECT_THAT(directory.standardError, HasSubstr("a.usdz"));
    EXPECT_EQ(runShell("normalscope info in/a.usdz").exitCode, 2);
}

TEST_F(CommandLine, TransferTakesNormalsFromFileOrDirection) {
    tempDirectory.saveScene(makeScene(bakeStoredNormals(makeBox(), {.crease = 180})), "smooth.obj");
    tempDirectory.saveScene(makeScene(bakeStoredNormals(makeBox())), "hard.glb");
    const ProcessResult result =
        runShell("normalscope transfer smooth.obj --from hard.glb -o out.obj --json");
    EXPECT_TRUE(result.parseJsonLine().contains("receipt"));
    EXPECT_THAT(findNormalsAt(loadModel(tempDirectory / "out.obj")->scene, dvec3(1)),
                UnorderedElementsAre(Near(1, 0, 0), Near(0, 1, 0), Near(0, 0, 1)));
    EXPECT_EQ(runShell("normalscope transfer hard.glb --direction 0,3,4 -o out.glb").exitCode, 0);
    EXPECT_THAT(findNormalsAt(loadModel(tempDirectory / "out.glb")->scene, dvec3(1)),
                ElementsAre(Near(0, 0.6, 0.8)));
    EXPECT_THAT(runShell("normalscope transfer hard.glb --from missing.obj -o out.glb").standardError,
                HasSubstr("missing.obj"));
}

TEST_F(CommandLine, RenderTintsALargeMeshOnlyIfItIsInsideOut) {
    const Mesh torus = makeTorus(600, 420);
    ASSERT_GT(torus.getTriangleCount(), 500'000);
    tempDirectory.saveScene(makeScene(torus), "outward.ply");
    tempDirectory.saveScene(makeScene(reverseFaces(torus, Array<std::uint8_t>(torus.getFaceCount(), 1))),
                            "inward.ply");
    const auto renderImage = [&](const QString& arguments) {
        EXPECT_EQ(runShell("normalscope render -o a.png --size 64x48 " + arguments).exitCode, 0);
        return QImage(QString::fromStdString(tempDirectory / "a.png"));
    };
    EXPECT_EQ(renderImage("outward.ply"), renderImage("outward.ply --backfaces show"));
    EXPECT_EQ(renderImage("inward.ply"), renderImage("inward.ply --backfaces tint"));
}

TEST_F(CommandLine, RenderMirrorsDirectory) {
    EXPECT_EQ(runShell("mkdir -p in/sub; cp $D/obj_concave_ngon.obj in/a.obj; cp $D/stl_hollow_solid.stl "
                       "in/sub/b.stl; normalscope render in -o out --size 64x48")
                  .exitCode,
              0);
    for (const char* name : {"out/a.png", "out/sub/b.png"})
        EXPECT_EQ(QImage(QString::fromStdString(tempDirectory / name)).size(), QSize(64, 48)) << name;
    // An earlier render is replaced, but a texture is not.
    EXPECT_EQ(runShell("normalscope render in -o out --size 64x48").exitCode, 0);
    EXPECT_EQ(runShell("cp $D/red.png in/a.png; normalscope render in -o in --size 64x48").exitCode, 2);
    EXPECT_EQ(readFileContents(tempDirectory / "in/a.png"), readFileContents(getDataPath("red.png")));
}

TEST_F(CommandLine, DiffReportHasImagesAndEscapedNames) {
    tempDirectory.saveScene(makeScene(bakeStoredNormals(makeBox(), {.crease = 180})), "<b>.obj");
    tempDirectory.saveScene(makeScene(bakeStoredNormals(makeBox())), "hard.glb");
    runShell("normalscope diff '<b>.obj' hard.glb --report diff.html");
    // acos(1 / sqrt(3)) is 54.7°.
    EXPECT_THAT(readFileContents(tempDirectory / "diff.html"),
                AllOf(HasSubstr("src=\"data:image/"), HasSubstr("&lt;b&gt;.obj"), HasSubstr("54.7")));
}

#ifndef __SANITIZE_ADDRESS__
TEST_F(CommandLine, ReportsExhaustedMemory) {
    const ProcessResult result = runShell("truncate -s 8G a.stl; ulimit -v 3000000; normalscope info a.stl");
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_THAT(result.standardError, HasSubstr("out of memory"));
}
#endif

}  // namespace
}  // namespace normalscope::testing
