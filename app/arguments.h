#pragma once

#include "app/mesh_selection.h"
#include "core/diagnose/finding.h"
#include "core/edit/transfer.h"
#include "core/io/format_registry.h"
#include "core/normals/normal_settings.h"
#include "core/normals/recompute.h"
#include "core/scene/scene.h"
#include "ui/render/view_settings.h"

#include <variant>

namespace normalscope {

enum ExitStatus : std::uint8_t { Succeeded, IssuesFound, Failed };

/// The source of `transfer` is a file, meshes of the input or of that file, a shape or a direction.
struct TransferArguments {
    Path sourcePath;
    std::vector<std::string> sourceMeshPatterns;
    double sourceScale = 1;
    std::optional<FieldShape> shape;
    std::optional<dvec3> center;
    std::optional<dvec3> direction;
    TransferOptions options;
};

/// The parsed command line.
struct Arguments {
    ExitStatus (*commandHandler)(const Arguments&) = nullptr;
    std::vector<Path> inputPaths;
    Path outputPath;
    bool printsJson = false;
    std::size_t threadCount = 0;  ///< 0 uses all hardware threads

    bool isInPlace = false;
    bool isAscii = false;
    bool rebakesNormalMaps = false;
    const FormatDescriptor* format = nullptr;  ///< Null if `--format` is absent
    std::optional<std::size_t> frameIndex;
    std::optional<double> metersPerUnit;
    Path assetRoot;
    RecomputeOptions recomputeOptions;
    TransferArguments transfer;
    std::vector<std::string> meshPatterns;
    bool repairsWarnings = false;
    std::vector<FindingKind> repairKinds;
    std::vector<IgnoreRule> ignoreRules;

    Severity failOnSeverity = Severity::Error;
    Path reportPath;

    int width = 1280;
    int height = 720;
    ViewSettings viewSettings;
    std::optional<ShadingMode> shadingMode;  ///< The default depends on the model

    StandardView standardView = StandardView::Iso;
    std::optional<UpAxis> upAxis;
    Path lightingPresetPath;
    Path materialPresetPath;
};

/// Returns an exit status instead of arguments after `--help`, `--version` or a usage error.
[[nodiscard]] std::variant<Arguments, ExitStatus> parseArguments(int argc, char** argv);

ExitStatus runWindow(const Arguments& arguments);
ExitStatus runInfo(const Arguments& arguments);
ExitStatus runRecompute(const Arguments& arguments);
ExitStatus runTransfer(const Arguments& arguments);
ExitStatus runConvert(const Arguments& arguments);
ExitStatus runCheck(const Arguments& arguments);
ExitStatus runFix(const Arguments& arguments);
ExitStatus runDiff(const Arguments& arguments);
ExitStatus runRender(const Arguments& arguments);

}  // namespace normalscope
