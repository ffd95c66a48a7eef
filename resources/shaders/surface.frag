// Shades a SurfaceSample. The preceding source file defines loadSurfaceSample and four macros. Three take a member
// name: INTERPOLATE (its value), DDX and DDY (its screen-space derivatives). SAMPLE_TEXTURE is a filtered lookup.

uniform vec3 emissive;
uniform float opacity;
uniform vec4 backFaceTint;
uniform vec4 unlitColor;
uniform mat3 viewToWorld;
uniform float deviationRange;
uniform vec3 heatMap[5];
uniform vec3 facingColors[2];

uniform sampler2D maps[MAP_COUNT];
uniform mat3 uvMatrix[MAP_COUNT];
uniform float normalScale;
uniform float alphaCutoff;
uniform bool usesTextureAlpha;
uniform float handedness;

// UV_SLOTS holds two bits for each map: the index of its UV set in SurfaceSample.
#define MAP_UV(map, GET, w) (uvMatrix[map] * vec3(GET(uvs[UV_SLOTS >> 2 * map & 3]), w)).xy
#define SAMPLE_MAP(map) (HAS_MAP(map) ? SAMPLE_TEXTURE(maps[map], MAP_UV(map, INTERPOLATE, 1.0), MAP_UV(map, DDX, 0.0), MAP_UV(map, DDY, 0.0)) : vec4(1.0))

// Returns the geometric normal, oriented toward the camera. The scale prevents underflow for very small models.
vec3 computeFaceNormal() {
    float scale = 1.0 / max(abs(INTERPOLATE(viewPosition).z), 1e-30);
    return normalizeOrZero(
        cross(normalizeOrZero(DDX(viewPosition) * scale), normalizeOrZero(DDY(viewPosition) * scale)));
}

// Perturbs the front-face normal `n` by a texel of a normal map. Without a tangent, returns `n`.
vec3 applyNormalMap(vec3 n, vec4 texel, float scale) {
    vec3 t = normalizeOrZero(INTERPOLATE(tangent).xyz);
    vec3 b = cross(n, t) * sign(INTERPOLATE(tangent).w) * handedness;
    return normalizeOrZero(mat3(t, b, n) * ((2.0 * texel.xyz - 1.0) * vec3(scale, scale, 1.0)));
}

vec3 applyBackFaceTint(vec3 color, vec3 n, bool isFrontFacing) {
    return isFrontFacing ? color : mix(color, backFaceTint.rgb * (0.45 + 0.55 * abs(n.z)), backFaceTint.a);
}

#if SHADING_MODE == PBR
uniform vec3 reflectance;
uniform float metallic, roughness, occlusionStrength, transmission;
uniform vec3 clearcoat;  // The amount, the roughness and the normal scale

// The light from behind that passes through the surface, for dual-source blending.
vec3 transmittance = vec3(0.0);

// Returns the color, multiplied by the coverage. `vertexNormal` and `n` are for the front face.
vec4 computePbrColor(vec3 vertexNormal, vec3 n, bool isFrontFacing) {
    float facingSign = isFrontFacing ? 1.0 : -1.0;
    vec4 baseColor = vec4(diffuse, opacity);
    vec4 texel = SAMPLE_MAP(DIFFUSE_MAP);
    if (HAS_MAP(DIFFUSE_MAP)) baseColor *= vec4(decodeSrgb(texel.rgb), texel.a);
    if (HAS_VERTEX_COLORS != 0) baseColor *= vec4(decodeSrgb(INTERPOLATE(color).rgb), INTERPOLATE(color).a);
    if (HAS_ALPHA_TEST != 0 && baseColor.a < alphaCutoff) discard;
    float coverage = usesTextureAlpha ? baseColor.a : opacity;
    vec3 color = baseColor.rgb;
#if MATERIAL_MODEL != UNLIT_MODEL
    texel = SAMPLE_MAP(METALLIC_ROUGHNESS_MAP);
#if MATERIAL_MODEL == SPECULAR_GLOSSINESS_MODEL
    BrdfLayer layer = BrdfLayer(n * facingSign, reflectance * decodeSrgb(texel.rgb), 1.0 - (1.0 - roughness) * texel.a);
    vec3 albedo = baseColor.rgb;
#else
    BrdfLayer layer = BrdfLayer(n * facingSign, mix(reflectance, baseColor.rgb, metallic * texel.b), roughness * texel.g);
    vec3 albedo = baseColor.rgb * (1.0 - metallic * texel.b);
#endif
    float occlusion = mix(1.0, SAMPLE_MAP(OCCLUSION_MAP).r, occlusionStrength);
    float transmitted = IS_BLENDED != 0 ? transmission * SAMPLE_MAP(TRANSMISSION_MAP).r : 0.0;
    vec3 diffuseLight, transmittedFraction;
    color = shadeLayer(layer, INTERPOLATE(viewPosition), occlusion, diffuseLight, transmittedFraction);
    color += (1.0 - transmitted) * albedo * diffuseLight;
    color += HAS_MAP(EMISSIVE_MAP) ? emissive * decodeSrgb(SAMPLE_MAP(EMISSIVE_MAP).rgb) : emissive;
    transmittance = transmitted * albedo * transmittedFraction;
#if MATERIAL_MODEL == CLEARCOAT_MODEL
    vec3 coatNormal = HAS_MAP(CLEARCOAT_NORMAL_MAP) ? applyNormalMap(vertexNormal, SAMPLE_MAP(CLEARCOAT_NORMAL_MAP), clearcoat.z) : vertexNormal;
    layer = BrdfLayer(coatNormal * facingSign, vec3(0.04), clearcoat.y * SAMPLE_MAP(CLEARCOAT_ROUGHNESS_MAP).g);
    vec3 coatReflection = shadeLayer(layer, INTERPOLATE(viewPosition), occlusion, diffuseLight, transmittedFraction);
    color = mix(color, color * transmittedFraction + coatReflection, clearcoat.x * SAMPLE_MAP(CLEARCOAT_MAP).r);
#endif
    color = applyToneMapping(color);
#endif
    color = applyBackFaceTint(encodeSrgb(color), n, isFrontFacing);
    // Blending adds encoded colors, so the reflection takes the place of some of the light from behind.
    if (IS_BLENDED != 0) transmittance = mix(vec3(1.0), encodeSrgb(transmittance) * (1.0 - color), coverage);
    return vec4(IS_BLENDED != 0 ? color * coverage : color, 1.0);
}
#endif

vec4 computeLitColor(vec3 n, bool isFrontFacing) {
    vec3 diffuseTerm = isFrontFacing ? INTERPOLATE(frontDiffuse) : INTERPOLATE(backDiffuse);
    vec3 specularTerm = isFrontFacing ? INTERPOLATE(frontSpecular) : INTERPOLATE(backSpecular);
#if SHADING_MODE != GOURAUD
    computeLighting(INTERPOLATE(viewPosition), n, diffuseTerm, specularTerm);
#endif
    vec4 baseColor = HAS_VERTEX_COLORS != 0 ? INTERPOLATE(color) : vec4(1.0);
    baseColor *= SAMPLE_MAP(DIFFUSE_MAP);
    if (HAS_ALPHA_TEST != 0 && baseColor.a * opacity < alphaCutoff) discard;
    vec3 litColor = diffuseTerm * baseColor.rgb + specularTerm + emissive * SAMPLE_MAP(EMISSIVE_MAP).rgb;
    return vec4(applyBackFaceTint(litColor, n, isFrontFacing), usesTextureAlpha ? opacity * baseColor.a : opacity);
}

#if SHADING_MODE == MATCAP
uniform sampler2D matcap;

// The frame follows the view direction, so that a surface looks the same anywhere on the screen.
vec3 computeMatcapColor(vec3 n) {
    vec3 forward = getViewDirection(INTERPOLATE(viewPosition));
    vec3 right = normalize(vec3(forward.z, 0.0, -forward.x));
    return textureLod(matcap, 0.5 + 0.495 * vec2(dot(right, n), dot(cross(right, forward), n)), 0.0).rgb;
}
#endif

float evaluateStripes(vec3 viewPosition, vec3 n) {
    return sin(22.0 * asin(clamp(reflect(-getViewDirection(viewPosition), n).y, -1.0, 1.0)));
}

float computeZebraIntensity(vec3 n) {
    float value = evaluateStripes(INTERPOLATE(viewPosition), n);
    float valueRight = evaluateStripes(INTERPOLATE(viewPosition) + DDX(viewPosition),
                                       USE_FACE_NORMALS != 0 ? n : normalizeOrZero(n + DDX(normal)));
    float valueAbove = evaluateStripes(INTERPOLATE(viewPosition) + DDY(viewPosition),
                                       USE_FACE_NORMALS != 0 ? n : normalizeOrZero(n + DDY(normal)));
    return 0.5 + 0.45 * clamp(value / max(abs(valueRight - value) + abs(valueAbove - value), 1e-4), -1.0, 1.0);
}

vec4 shadeSurfaceSample(bool isFrontFacing) {
#if SHADING_MODE == UNLIT
    return HAS_VERTEX_COLORS != 0 ? INTERPOLATE(color) : unlitColor;
#else
    float facingSign = isFrontFacing ? 1.0 : -1.0;
    vec3 n = USE_FACE_NORMALS != 0 ? computeFaceNormal() * facingSign : normalizeOrZero(INTERPOLATE(normal));
vec3 vertexNormal = n;
    if (HAS_MAP(NORMAL_MAP)) n = applyNormalMap(n, SAMPLE_MAP(NORMAL_MAP), normalScale);
    float brightness = 0.55 + 0.45 * abs(n.z);
#if SHADING_MODE == NORMALS
    return vec4(0.5 + 0.5 * (viewToWorld * n), 1.0);
#elif SHADING_MODE == ORIENTATION
    return vec4(facingColors[isFrontFacing ? 0 : 1] * brightness, 1.0);
#elif SHADING_MODE == HANDEDNESS
    float w = INTERPOLATE(tangent).w;
    return vec4((w == 0.0 ? vec3(0.6) : facingColors[w > 0.0 ? 0 : 1]) * brightness, 1.0);
#elif SHADING_MODE == PBR
    return computePbrColor(vertexNormal, n, isFrontFacing);
#elif SHADING_MODE == DEVIATION
    float rampPosition = 4.0 * clamp(INTERPOLATE(deviationAngle) / deviationRange, 0.0, 0.9999);
    vec3 rampColor = mix(heatMap[int(rampPosition)], heatMap[int(rampPosition) + 1], fract(rampPosition));
    return vec4(rampColor * (0.5 + 0.5 * brightness), 1.0);
#elif SHADING_MODE == ZEBRA
    return vec4(vec3(computeZebraIntensity(n)), 1.0);
#elif SHADING_MODE == MATCAP
    return vec4(computeMatcapColor(n * facingSign), 1.0);
#else
    return computeLitColor(n * facingSign, isFrontFacing);
#endif
#endif
}

layout(location = 0, index = 0) out vec4 fragmentColor;
#if IS_BLENDED
layout(location = 0, index = 1) out vec4 destinationFactor;
#endif

void main() {
    fragmentColor = shadeSurfaceSample(loadSurfaceSample());
#if IS_BLENDED
    destinationFactor = vec4(transmittance, 1.0);
#endif
}
