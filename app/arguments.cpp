#include "app/arguments.h"

#include "core/base/text.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <charconv>
#include <format>
#include <print>

namespace normalscope {
namespace {

/// Adds an option that accepts one of `choices` and passes it to `assignValue`.
CLI::Option* addChoiceOption(CLI::App& app, const std::string& name, const std::vector<std::string>& choices,
                             const std::function<void(const std::string&)>& assignValue,
                             const std::string& help) {
    return app.add_option_function<std::string>(name, assignValue, help)
        ->check(CLI::IsMember(choices))
        ->option_text(joinStrings(choices, "|"));
}

/// Adds an option that accepts the names of `Enum`. `Target` is `Enum` or `std::optional<Enum>`.
template <class Enum, class Target>
CLI::Option* addEnumOption(CLI::App& app, const std::string& name, Target& target, const std::string& help) {
    const auto names = getEnumNames(Enum{});
    const auto assignValue = [&target](const std::string& text) {
        target = parseEnumName<Enum>(text).value_or(Enum{});
    };
    return addChoiceOption(app, name, {names.begin(), names.end()}, assignValue, help);
}

CLI::Option* addVectorOption(CLI::App& app, const std::string& name, std::optional<dvec3>& target,
                             const std::string& help) {
    const auto assignValue = [&target, name](const std::array<double, 3>& components) {
        target = std::bit_cast<dvec3>(components);
        if (!isFinite(*target)) throw CLI::ValidationError(name, "the coordinates must be finite");
    };
    return app.add_option_function<std::array<double, 3>>(name, assignValue, help)
        ->delimiter(',')
        ->option_text("X,Y,Z");
}

CLI::Option* addDistanceOption(CLI::App& app, const std::string& name, double& target,
                               const std::string& help) {
    const auto assignValue = [&target, name](double distance) {
        if (!(distance >= 0 && std::isfinite(distance)))
            throw CLI::ValidationError(name, std::format("{} is not a distance of 0 or more", distance));
        target = distance;
    };
    return app.add_option_function<double>(name, assignValue, help)->option_text("DISTANCE");
}

class ArgumentParser {
public:
    ArgumentParser() {
        app_.set_version_flag("--version", "normalscope " NORMALSCOPE_VERSION);
        app_.add_option("FILE", windowModelPath_, "A model or a directory to open in the window")
            ->option_text(" ");
        app_.require_subcommand(0, 1);
        app_.footer(
            "Run \"normalscope COMMAND --help\" for a command's options.\n"
            "Exit status: 0 success; 1 check found an error, fix left one, or diff found a difference; 2 "
            "usage error, or a "
            "file could not be read or written.");
        addCommand("info", "Print model statistics", "info model.glb", runInfo);
        addRecomputeCommand();
        addTransferCommand();
        addExportCommand("convert", "Export without changing the normals", "convert model.fbx -o model.glb",
                         runConvert);
        addCheckCommand();
        addFixCommand();
        CLI::App& diff = addCommand("diff", "Compare the normals of two models, and list other differences",
                                    "diff before.obj after.obj", runDiff);
        diff.get_option("FILE")->expected(2);
        addReportOption(diff, "Write one HTML page with both models and the deviation between them");
        addRenderCommand();
    }

    std::variant<Arguments, ExitStatus> parse(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
            if (!windowModelPath_.empty() && arguments_.commandHandler != nullptr)
                throw CLI::ExtrasError({windowModelPath_});
        } catch (const CLI::ParseError& error) {
            if (error.get_exit_code() == 0) return app_.exit(error) == 0 ? Succeeded : Failed;
            const bool isUnknownCommand = !windowModelPath_.empty() && app_.get_subcommands().empty() &&
                                          !Path(windowModelPath_).has_extension();
            std::println(stderr, "normalscope: {}\nRun with --help for more information.",
                         isUnknownCommand ? "unknown command " + quoteText(windowModelPath_)
                                          : toPrintable(error.what()));
            return Failed;
        }
        if (arguments_.commandHandler == nullptr) arguments_.commandHandler = runWindow;
        if (!windowModelPath_.empty()) arguments_.inputPaths = {windowModelPath_};
        return arguments_;
    }

private:
    static CLI::Option* addPathOption(CLI::App& app, const std::string& name, Path& path,
                                      const std::string& help) {
        return app
            .add_option_function<std::string>(
                name, [&path](const std::string& text) { path = text; }, help)
            ->option_text("PATH");
    }

    CLI::App& addCommand(const char* name, const char* help, const std::string& example,
                         ExitStatus (*handler)(const Arguments&)) {
        CLI::App& app = *app_.add_subcommand(name, help);
        app.footer("Example:\n  normalscope " + example);
        app.callback([this, handler] { arguments_.commandHandler = handler; });
        const auto assignInputPaths = [this](const std::vector<std::string>& paths) {
            arguments_.inputPaths.assign(paths.begin(), paths.end());
        };
        app.add_option_function<std::vector<std::string>>("FILE", assignInputPaths, "Input path")
            ->required()
            ->option_text(" ");
        app.add_flag("--json", arguments_.printsJson, "Print one JSON object for each input");
        app.add_option("--threads", arguments_.threadCount, "Thread count; default all")
            ->check(CLI::Range(1, 4096))
            ->option_text("N");
        return app;
    }

    void addFrameOption(CLI::App& app, const char* help) {
        app.add_option_function<std::size_t>(
               "--frame", [this](std::size_t frameIndex) { arguments_.frameIndex = frameIndex; }, help)
            ->check(CLI::NonNegativeNumber)
            ->option_text("N");
    }

    CLI::App& addExportCommand(const char* name, const char* help, const std::string& example,
                               ExitStatus (*handler)(const Arguments&)) {
        CLI::App& app = addCommand(name, help, example, handler);
        addPathOption(app, "-o,--output", arguments_.outputPath,
                      "Output file, whose extension selects the format, or a directory for multiple inputs");
        app.add_flag("--in-place", arguments_.isInPlace,
                     "Allow overwriting the inputs; without -o, overwrite them");
        addChoiceOption(
            app, "--format",
            findExtensions([](const FormatDescriptor& format) { return format.isExportable(); }),
            [this](const std::string& extension) { arguments_.format = findFormat("model." + extension); },
            "Format for an output directory; default the format of each input, or glb");
        app.add_flag("--ascii", arguments_.isAscii,
                     "Write ASCII when converting to a format that has both encodings");
        addFrameOption(app, "Zero-based index of the frame to export to a format without animation");
        const auto setScale = [this](double metersPerUnit) {
            if (!std::isnormal(metersPerUnit) || metersPerUnit < 0)
                throw CLI::ValidationError("--scale",
                                           std::format("expected a positive number, got {}", metersPerUnit));
            arguments_.metersPerUnit = metersPerUnit;
        };
        app.add_option_function<double>("--scale", setScale, "Meters per unit of an input that declares none")
            ->option_text("FACTOR");
        addEnumOption<UpAxis>(app, "--up", arguments_.upAxis, "Up axis of an input that declares none");
        addPathOption(app, "--asset-root", arguments_.assetRoot,
                      "Also embed or copy sidecar files from under this directory")
            ->check(CLI::ExistingDirectory);
        return app;
    }

    void addRecomputeCommand() {
        CLI::App& app = addExportCommand("recompute", "Recompute normals and export",
                                         "recompute scan.ply -o smooth.ply --crease 60", runRecompute);
        addEnumOption<Weighting>(app, "--weighting", arguments_.recomputeOptions.recipe.weighting,
                                 "Face weighting of the vertex normals; default angle");
        const auto setCrease = [this](double degrees) {
            if (!(degrees >= 0 && degrees <= kFullySmoothDegrees)) {
                throw CLI::ValidationError("--crease",
                                           std::format("{} is out of range (0 to 180 degrees)", degrees));
            }
            arguments_.recomputeOptions.recipe.crease = degrees;
        };
        app.add_option_function<double>(
               "--crease", setCrease,
               "0 is flat and 180 fully smooth. The default is the file's smoothing groups, or else 42")
            ->option_text("DEGREES");
        addEnumOption<HardEdgeRule>(
            app, "--edges", arguments_.recomputeOptions.recipe.hardEdgeRule,
            "Hard edges from the crease angle, smoothing groups, or the stored normals");
        RecomputeOptions& options = arguments_.recomputeOptions;
        app.add_flag_callback(
            "--per-mesh", [&options] { options.seamScope = SeamScope::Mesh; },
            "Do not smooth across the borders between meshes");
        addDistanceOption(app, "--weld-distance", options.weldDistance,
                          "Smooth across gaps up to this wide, in the file's units");
        app.add_flag("--tangents", options.addsTangents,
                     "Also write MikkTSpace tangents where a mesh has UVs and no tangents");
        addRebakeOption(app);
        addVectorOption(app, "--viewpoint", options.pointClouds.viewpoint,
                        "Point clouds: face this position");
        app.add_option("--neighbors,--neighbours", options.pointClouds.neighborCount,
                       "Point clouds: fit each normal to this many points; default 36")
            ->check(CLI::Range(PointCloudOptions::kMinNeighborCount, PointCloudOptions::kMaxNeighborCount))
            ->option_text("COUNT");
        addMeshOption(app);
    }

    void addTransferCommand() {
        CLI::App& app =
            addExportCommand("transfer", "Take the normals of another mesh or a shape, and export",
                             "transfer low.fbx --from high.ply -o baked.fbx", runTransfer);
        TransferArguments& transfer = arguments_.transfer;
        CLI::Option* file = addPathOption(app, "--from", transfer.sourcePath,
                                          "The model to take normals from, at its closest point");
        CLI::Option* mesh = addRepeatableOption(
            app, "--from-mesh", "GLOB",
            "Take normals from these meshes of --from, or else of the input; may be repeated",
            [&transfer](const std::string& pattern) { transfer.sourceMeshPatterns.push_back(pattern); });
        app.add_option("--from-scale", transfer.sourceScale,
                       "Multiplies the coordinates of --from; default 1")
            ->check(CLI::Range(1e-12, 1e12))
            ->needs(file)
            ->option_text("FACTOR");
        CLI::Option* shape = addEnumOption<FieldShape>(app, "--shape", transfer.shape,
                                                       "Take normals from a shape fitted around the meshes")
                                 ->excludes(file, mesh);
        addVectorOption(app, "--center", transfer.center,
                        "Center of the sphere or ellipsoid; default that of the meshes")
            ->needs(shape);
        CLI::Option* direction =
            addVectorOption(app, "--direction", transfer.direction, "Point all normals in this direction")
                ->excludes(file, mesh, shape);
        addDistanceOption(app, "--max-distance", transfer.options.maxDistance,
                          "Skip vertices that are farther from the source, in the input's units")
            ->excludes(direction);
        const auto setBlend = [&transfer](double blend) {
            if (!(blend >= 0 && blend <= 1))
                throw CLI::ValidationError("--blend", std::format("{} is out of range (0 to 1)", blend));
            transfer.options.blend = blend;
        };
        app.add_option_function<double>("--blend", setBlend,
                                        "0 keeps the normals and 1, the default, replaces them")
            ->option_text("AMOUNT");
        addMeshOption(app);
        addRebakeOption(app);
        app.parse_complete_callback([&transfer] {
            if (transfer.center && transfer.shape == FieldShape::Hull)
                throw CLI::ValidationError("--center", "a hull has no center");
            if (transfer.sourcePath.empty() && transfer.sourceMeshPatterns.empty() && !transfer.shape &&
                !transfer.direction)
                throw CLI::RequiredError("One of --from, --from-mesh, --shape and --direction");
        });
    }

    /// Adds a repeatable option with one value per occurrence.
    static CLI::Option* addRepeatableOption(CLI::App& app, const char* name, const char* valueName,
                                            const char* help,
                                            const std::function<void(const std::string&)>& addValue) {
        const auto addValues = [addValue](const std::vector<std::string>& values) {
            std::ranges::for_each(values, addValue);
        };
        return app.add_option_function<std::vector<std::string>>(name, addValues, help)
            ->allow_extra_args(false)
            ->option_text(valueName);
    }

    static FindingKind parseFindingKind(const char* option, const std::string& name) {
        if (const auto kind = parseEnumName<FindingKind>(name)) return *kind;
        const auto names = getEnumNames(FindingKind{});
        throw CLI::ValidationError(
            option, std::format("unknown kind {}; expected one of {}", quoteText(name),
                                joinStrings(std::vector<std::string>(names.begin(), names.end()), ", ")));
    }

    void addReportOption(CLI::App& app, const char* help) {
        addPathOption(app, "--report", arguments_.reportPath, help)->check([](const std::string& path) {
            return getFileExtension(path).starts_with("htm")
                       ? ""
                       : std::format("the report path {} must have the extension .html", quoteText(path));
        });
    }

    void addRebakeOption(CLI::App& app) {
        app.add_flag("--rebake-normal-maps", arguments_.rebakesNormalMaps,
                     "Re-encode normal maps so that the shading stays as it was");
    }

    void addMeshOption(CLI::App& app) {
        addRepeatableOption(
            app, "--mesh", "GLOB", "Only meshes or nodes with a matching name; may be repeated",
            [this](const std::string& pattern) { arguments_.meshPatterns.push_back(pattern); });
    }

    void addIgnoreOption(CLI::App& app) {
        addRepeatableOption(app, "--ignore", "KIND[:MESH_GLOB]",
                            "Skip findings of this kind; may be repeated", [this](const std::string& text) {
                                const std::size_t colon = text.find(':');
                                IgnoreRule& rule = arguments_.ignoreRules.emplace_back(
                                    parseFindingKind("--ignore", text.substr(0, colon)));
                                if (colon != std::string::npos) rule.meshPattern = text.substr(colon + 1);
                            });
    }

    void addFixCommand() {
        CLI::App& app = addExportCommand("fix", "Repair only the findings that check reports as errors",
                                         "fix model.obj -o repaired.obj", runFix);
        app.add_flag("--warnings", arguments_.repairsWarnings,
                     "Also repair warnings, except ambiguous-orientation");
        addRepeatableOption(app, "--kind", "KIND",
                            "Repair only this kind of error or warning; may be repeated",
                            [this](const std::string& name) {
                                arguments_.repairKinds.push_back(parseFindingKind("--kind", name));
                                if (!isRepairable(arguments_.repairKinds.back()))
                                    throw CLI::ValidationError("--kind", name + " has no repair");
                            });
        addMeshOption(app);
        addIgnoreOption(app);
    }

    void addCheckCommand() {
        CLI::App& app = addCommand("check", "Report defects in models",
                                   "check assets --fail-on warning --report findings.html", runCheck);
        addEnumOption<Severity>(app, "--fail-on", arguments_.failOnSeverity,
                                "Minimum severity that results in exit status 1; default error");
        addIgnoreOption(app);
        addReportOption(app, "Write one HTML page with rendered images of each model's findings");
    }

    void addRenderCommand() {
        CLI::App& app = addCommand("render", "Render an image; no display is required",
                                   "render model.obj -o model.png --arrows vertex", runRender);

        addPathOption(app, "-o,--output", arguments_.outputPath,
                      "The PNG or JPEG to write, or a directory for multiple inputs")
            ->required();
        app.add_option_function<std::string>(
               "--size", [this](const std::string& text) { parseImageSize(text); }, "Default 1280x720")
            ->option_text("WxH");
        addEnumOption<ShadingMode>(app, "--shading", arguments_.shadingMode,
                                   "Default pbr for PBR materials, or else phong");
        addPathOption(app, "--environment", arguments_.viewSettings.environment,
                      "For pbr: an equirectangular .hdr file, or studio, daylight or dusk; default studio");
        addEnumOption<ArrowKind>(app, "--arrows", arguments_.viewSettings.arrowStyle.kind,
                                 "Draw normals or tangent frames as arrows");
        addEnumOption<BackFaceMode>(app, "--backfaces", arguments_.viewSettings.backFaceMode,
                                    "Default auto: cull by material, and tint flipped faces");
        addEnumOption<StandardView>(app, "--view", arguments_.standardView, "Default iso");
        addEnumOption<UpAxis>(app, "--up", arguments_.upAxis, "Default the up axis of the file format");
        addFrameOption(app, "Zero-based frame index, counted across all clips");
        app.add_flag("--wireframe", arguments_.viewSettings.showWireframe, "Draw the face edges");
        addPathOption(app, "--matcap", arguments_.viewSettings.matcap,
                      "For matcap: an image of a sphere, or clay, wax, chrome or jade; default clay");
        app.add_flag("--uv-seams", arguments_.viewSettings.showUvSeams,
                     "Draw the edges at which the UVs are split");
        addPathOption(app, "--lighting", arguments_.lightingPresetPath,
                      "A lighting preset saved by the window");
        addPathOption(app, "--material", arguments_.materialPresetPath,
                      "A material preset saved by the window");
        arguments_.viewSettings.arrowStyle.kind = ArrowKind::None;
        arguments_.viewSettings.showGrid = false;
    }

    void parseImageSize(const std::string& text) {
        constexpr int kMaxDimension = 16384;
        const char* end = text.data() + text.size();
        arguments_.width = arguments_.height = 0;
        const char* separator = std::from_chars(text.data(), end, arguments_.width).ptr;
        const bool isWellFormed = separator != end && (*separator == 'x' || *separator == 'X') &&
                                  std::from_chars(separator + 1, end, arguments_.height).ptr == end;
        const auto [minDimension, maxDimension] = std::minmax(arguments_.width, arguments_.height);
        if (!isWellFormed || minDimension < 1 || maxDimension > kMaxDimension) {
            throw CLI::ValidationError(
                "--size", std::format("expected WxH with dimensions from 1 to {}, got {}", kMaxDimension,
                                      quoteText(text)));
        }
    }

    CLI::App app_{"Inspect, recompute and repair the normals of 3D models. With no command, open the window.",
                  "normalscope"};
    Arguments arguments_;
    std::string windowModelPath_;
};

}  // namespace

std::variant<Arguments, ExitStatus> parseArguments(int argc, char** argv) {
    return ArgumentParser().parse(argc, argv);
}

}  // namespace normalscope
