#include "ui/render/presets.h"

#include "core/base/atomic_file.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/formats/common/export_plan.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace normalscope {
namespace {

constexpr int kPresetVersion = 1;
constexpr const char* kLightingFormat = "normalscope-lighting";
constexpr const char* kMaterialFormat = "normalscope-material";

// These visitors define the fields for both serialization and deserialization.
void visitFields(Light& light, auto& visitor) {
    visitor("kind", light.kind);
    visitor("enabled", light.isEnabled);
    visitor("follows_camera", light.followsCamera);
    visitor("azimuth", light.azimuth, -360, 360);
    visitor("elevation", light.elevation, -90, 90);
    visitor("distance", light.distance, 0, 1000);
    visitor("cone", light.coneHalfAngle, 0, 90);
    visitor("ambient", light.ambient);
    visitor("diffuse", light.diffuse);
    visitor("specular", light.specular);
}

void visitFields(Material& material, auto& visitor) {
    visitor("ambient", material.ambient);
    visitor("diffuse", material.diffuse);
    visitor("specular", material.specular);
    visitor("emissive", material.emissive);
    visitor("shininess", material.shininess, 0, 1e9F);
    visitor("opacity", material.opacity, 0, 1);
}

struct FieldWriter {
    QJsonObject object;

    static double roundToSixDigits(float value) { return QString::number(value).toDouble(); }
    void operator()(const char* key, LightKind kind) { object[key] = getEnumName(kind); }
    void operator()(const char* key, bool flag) { object[key] = flag; }
    void operator()(const char* key, float value, float /*minimum*/, float /*maximum*/) {
        object[key] = roundToSixDigits(value);
    }
    void operator()(const char* key, const vec3& color) {
        object[key] =
            QJsonArray{roundToSixDigits(color.r), roundToSixDigits(color.g), roundToSixDigits(color.b)};
    }
};

/// A missing key leaves its field at the default value.
struct FieldReader {
    QJsonObject object;

    bool validateField(const char* key, bool isValid, const std::string& expected) const {
        if (object.contains(key) && !isValid) throwError("\"{}\" must be {}", key, expected);
        return isValid;
    }
    void operator()(const char* key, LightKind& kind) const {
        const auto parsedKind = parseEnumName<LightKind>(object[key].toString().toStdString());
        if (validateField(key, parsedKind.has_value(), "directional, point or spot"))
            kind = parsedKind.value_or(kind);
    }
    void operator()(const char* key, bool& flag) const {
        if (validateField(key, object[key].isBool(), "true or false")) flag = object[key].toBool();
    }
    void operator()(const char* key, float& value, float minimum, float maximum) const {
        const auto number = static_cast<float>(object[key].toDouble(std::nan("")));
        if (validateField(key, number >= minimum && number <= maximum,
                          std::format("a number from {:.15g} to {:.15g}", minimum, maximum))) {
            value = number;
        }
    }
    void operator()(const char* key, vec3& color) const {
        const QJsonArray components = object[key].toArray();
        const bool isValid = components.size() == 3 && std::all_of(components.begin(), components.end(),
                                                                   [](const QJsonValue& component) {
                                                                       return component.toDouble(-1) >= 0;
                                                                   });
        if (validateField(key, isValid, "an array of 3 non-negative numbers")) {
            color = dvec3(components[0].toDouble(), components[1].toDouble(), components[2].toDouble());
        }
    }
};

template <class T>
QJsonObject toJson(T value) {
    FieldWriter writer;
    visitFields(value, writer);
    return writer.object;
}

template <class T>
T fromJson(const QJsonObject& object) {
    T value;
    const FieldReader reader{object};
    visitFields(value, reader);
    return value;
}

auto readPreset(const Path& path, const char* format, auto deserialize) {
    try {
        const Bytes bytes = toAsciiCompatible(readFile(path));
        QJsonParseError error{};
        const QJsonObject object =
            QJsonDocument::fromJson(QByteArray(bytes.data(), std::ssize(bytes)), &error).object();
        if (error.error != QJsonParseError::NoError) {
            throwError("byte {}: {}", error.offset, error.errorString().toStdString());
        }
        if (object["format"] != format) throwError("\"format\" must be \"{}\"", format);
        if (object["version"] != kPresetVersion) {
            throwError(ErrorCode::Unsupported, "unsupported preset \"version\" (expected {})",
                       kPresetVersion);
        }
        return deserialize(object);
    } catch (const Error& error) {
        throwError(error.code, "{}: {}", path.string(), error.what());
    }
}

void writeJson(const Path& path, const char* format, QJsonObject object) {
    object["format"] = format;
    object["version"] = kPresetVersion;
    writeFile(path, QJsonDocument(object).toJson().toStdString());
}

Light makeDirectionalLight(float azimuth, float elevation, vec3 diffuse, float specular, float ambient = 0) {
    return {.azimuth = azimuth,
            .elevation = elevation,
            .ambient = vec3(ambient),
            .diffuse = diffuse,
            .specular = vec3(specular)};
}

Material makeMaterial(const char* name, vec3 diffuse, vec3 specular, float shininess, float opacity = 1) {
    return {.name = name,
            .ambient = diffuse,
            .diffuse = diffuse,
            .specular = specular,
            .shininess = shininess,
            .opacity = opacity};
}

}  // namespace

const std::vector<LightingPreset>& getLightingPresets() {
    static const std::vector<LightingPreset> presets{
        {"Studio",
         {makeDirectionalLight(-35, 40, {0.78F, 0.76F, 0.72F}, 0.9F, 0.16F),
          makeDirectionalLight(55, -5, {0.24F, 0.26F, 0.31F}, 0.15F),
          makeDirectionalLight(150, 30, vec3(0.3F), 0.4F)}},
        {"Headlight", {makeDirectionalLight(0, 0, vec3(0.95F), 0.6F, 0.08F)}},
        {"Raking light", {makeDirectionalLight(-82, 12, vec3(1), 0.3F, 0.1F)}},
        {"Daylight",
         {{.followsCamera = false,
           .azimuth = 30,
           .elevation = 55,
           .ambient = {0.24F, 0.28F, 0.36F},
           .diffuse = {0.9F, 0.84F, 0.7F}}}},
        {"Spotlight",
         {{.kind = LightKind::Spot,
           .azimuth = -25,
           .elevation = 45,
           .coneHalfAngle = 14,
           .ambient = vec3(0.14F),
           .diffuse = vec3(1),
           .specular = vec3(1)}}},
    };
    return presets;
}

const std::vector<Material>& getMaterialPresets() {
    static const std::vector<Material> presets{
        makeMaterial("Clay", {0.78F, 0.7F, 0.63F}, vec3(0.05F), 8),
        makeMaterial("White plastic", vec3(0.88F), vec3(0.45F), 70),
        makeMaterial("Red lacquer", {0.72F, 0.08F, 0.07F}, vec3(0.95F), 180),
        makeMaterial("Steel", {0.45F, 0.47F, 0.5F}, vec3(0.85F), 30),
        makeMaterial("Gold", {0.8F, 0.6F, 0.2F}, {0.95F, 0.8F, 0.45F}, 45),
        makeMaterial("Glass", {0.65F, 0.8F, 0.88F}, vec3(1), 220, 0.35F),
    };
    return presets;
}

Material applyMaterialPreset(Material material, const Material& preset) {
    material.ambient = preset.ambient;
    material.diffuse = preset.diffuse;
    material.specular = preset.specular;
    material.emissive = preset.emissive;
    material.shininess = preset.shininess;
    material.opacity = preset.opacity;
    if (material.pbr) material.pbr->roughness = preset.getPbrSettings().roughness;
    return material;
}

Lighting readLightingPreset(const Path& path) {
    return readPreset(path, kLightingFormat, [](const QJsonObject& object) {
        Lighting lighting;
        for (const auto& light : object["lights"].toArray()) {
            lighting.push_back(fromJson<Light>(light.toObject()));
        }
        if (lighting.empty() || lighting.size() > kMaxLightCount) {
            throwError("\"lights\" must have 1 to {} entries (found {})", kMaxLightCount, lighting.size());
        }
        return lighting;
    });
}

Material readMaterialPreset(const Path& path) {
    return readPreset(path, kMaterialFormat, fromJson<Material>);
}

void writePreset(const Path& path, const Lighting& lighting) {
    QJsonArray lights;
    for (const Light& light : lighting) lights.append(toJson(light));
    writeJson(path, kLightingFormat, {{"lights", lights}});
}

void writePreset(const Path& path, const Material& material) {
    writeJson(path, kMaterialFormat, toJson(material));
}

}  // namespace normalscope
