// glTF's material model in linear light and view space: GGX with height-correlated visibility (Heitz, 2014), the
// split-sum environment (Karis, 2013) with multiple scattering (Fdez-Aguera, 2019), and PBR Neutral tone mapping.

#if SHADING_MODE == PBR

uniform sampler3D environmentRadiance;  // Octahedral maps, by roughness
uniform vec3 environmentIrradiance[9];  // Divided by pi, as a polynomial in the normal
uniform float environmentIntensity;
uniform mat3 viewToEnvironment;

// A reflecting layer. `reflectance` is at normal incidence.
struct BrdfLayer {
    vec3 normal;
    vec3 reflectance;
    float roughness;
};

// Within 0.002 of the sRGB curve.
vec3 decodeSrgb(vec3 color) {
    return color * (color * (color * 0.305306 + 0.682171) + 0.012523);
}

vec3 encodeSrgb(vec3 color) {
    return min(1.055 * pow(max(color, 0.0031308), vec3(1.0 / 2.4)) - 0.055, 12.92 * color);
}

vec3 applyToneMapping(vec3 color) {
    const float kneeLevel = 0.76;
    float darkest = min(color.r, min(color.g, color.b));
    color -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
    float peak = max(max(color.r, kneeLevel), max(color.g, color.b));
    float compressedPeak = 1.0 - (1.0 - kneeLevel) * (1.0 - kneeLevel) / (peak + 1.0 - 2.0 * kneeLevel);
    return mix(vec3(compressedPeak), color * (compressedPeak / peak), 1.0 / (0.15 * (peak - compressedPeak) + 1.0));
}

vec3 evaluateIrradiance(vec3 normal) {
    vec3 n = viewToEnvironment * normal;
    return max(environmentIrradiance[0] + environmentIrradiance[6] * (3.0 * n.z * n.z - 1.0) +
               n.x * (environmentIrradiance[1] + environmentIrradiance[4] * n.y + environmentIrradiance[7] * n.z) +
               n.y * (environmentIrradiance[2] + environmentIrradiance[5] * n.z) + n.z * environmentIrradiance[3] +
               environmentIrradiance[8] * (n.x * n.x - n.y * n.y), 0.0);
}

vec3 sampleRadiance(BrdfLayer layer, vec3 viewDirection) {
    // The lobe of a rough surface leans toward the normal.
    float alpha = layer.roughness * layer.roughness;
    vec3 d = viewToEnvironment * mix(reflect(-viewDirection, layer.normal), layer.normal, alpha * alpha);
    d /= abs(d.x) + abs(d.y) + abs(d.z);
    vec2 p = d.y >= 0.0 ? d.xz : (1.0 - abs(d.zx)) * (2.0 * step(0.0, d.xz) - 1.0);
    const vec3 size = vec3(ENVIRONMENT_SIZE, ENVIRONMENT_SIZE, ENVIRONMENT_LEVEL_COUNT);
    return textureLod(environmentRadiance, (vec3(0.5 * p + 0.5, layer.roughness) * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

// Returns the scale and the bias that turn a reflectance into the albedo under uniform light. The rational function is
// MaterialX's fit to the integral.
vec2 integrateBrdf(float nDotV, float roughness) {
    float x = nDotV;
    float y = roughness * roughness;
    vec4 r = vec4(0.1003, 0.9345, 1.0, 1.0) + x * vec4(-0.6303, -2.323, -1.765, 0.2281) +
             y * vec4(9.748, 2.229, 8.263, 15.94) + x * y * vec4(-2.038, -3.748, 11.53, -55.83) +
             x * x * vec4(29.34, 1.424, 28.96, 13.08) + y * y * vec4(-8.245, -0.7684, -7.507, 41.26) +
             x * x * y * vec4(-26.44, 1.436, -36.11, 54.9) + x * y * y * vec4(19.99, 0.2913, 15.86, 300.2) +
             x * x * y * y * vec4(-5.448, 0.6286, 33.37, -285.1);
    return clamp(r.xy / r.zw, 0.0, 1.0);
}

// Adds the light that `layer` reflects from the lights. A light's color is what a white surface shows under it.
void addDirectLight(BrdfLayer layer, vec3 viewPosition, vec3 viewDirection, inout vec3 irradiance, inout vec3 reflection) {
    float alphaSquared = max(layer.roughness * layer.roughness, 0.004);
    alphaSquared *= alphaSquared;
    float nDotV = abs(dot(layer.normal, viewDirection)) + 1e-4;
    float viewTerm = sqrt(mix(nDotV * nDotV, 1.0, alphaSquared));
    for (int i = 0; i < LIGHT_COUNT; ++i) {
        vec3 lightDirection = getLightDirection(i, viewPosition);
        float nDotL = max(dot(layer.normal, lightDirection), 0.0);
        float intensity = nDotL * getConeAttenuation(i, lightDirection);
        vec3 halfway = normalize(lightDirection + viewDirection);
        float nDotH = dot(layer.normal, halfway);
        float distribution = nDotH * nDotH * (alphaSquared - 1.0) + 1.0;
        float masking = nDotL * viewTerm + nDotV * sqrt(mix(nDotL * nDotL, 1.0, alphaSquared));
        float f = 1.0 - dot(viewDirection, halfway);
        vec3 fresnel = mix(layer.reflectance, vec3(1.0), f * f * f * f * f);
        irradiance += intensity * lightDiffuse[i];
        reflection += intensity * 0.5 * alphaSquared / (distribution * distribution * masking) * fresnel * lightSpecular[i];
    }
}

// Returns the reflected light. `diffuseLight` receives the light that enters the surface, and `transmittedFraction` the
// fraction of the light from behind that the surface does not reflect.
vec3 shadeLayer(BrdfLayer layer, vec3 viewPosition, float occlusion, out vec3 diffuseLight, out vec3 transmittedFraction) {
    vec3 viewDirection = getViewDirection(viewPosition);
    float nDotV = clamp(dot(layer.normal, viewDirection), 1e-3, 1.0);
    vec2 brdf = integrateBrdf(nDotV, layer.roughness);
    vec3 singleScattering = layer.reflectance * brdf.x + brdf.y;
    float lostEnergy = max(1.0 - brdf.x - brdf.y, 0.0);
    vec3 meanFresnel = mix(layer.reflectance, vec3(1.0), 1.0 / 21.0);
    vec3 multipleScattering = singleScattering * meanFresnel * lostEnergy / (1.0 - lostEnergy * meanFresnel);
    vec3 irradiance = environmentIntensity * evaluateIrradiance(layer.normal) + ambient;
    vec3 radiance = environmentIntensity * sampleRadiance(layer, viewDirection) + ambient;
    vec3 reflection = (singleScattering * radiance + multipleScattering * irradiance) * occlusion;
    transmittedFraction = max(1.0 - singleScattering - multipleScattering, 0.0);
    diffuseLight = irradiance * occlusion;
    addDirectLight(layer, viewPosition, viewDirection, diffuseLight, reflection);
    diffuseLight *= min(transmittedFraction.r, min(transmittedFraction.g, transmittedFraction.b));
    return reflection;
}

#endif
