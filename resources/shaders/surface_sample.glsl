// The shading inputs at a surface point, and their computation from vertex attributes. Both rasterizers use this
// file, and neither knows which attributes exist.

// Attribute slots.
#define POSITION 0
#define NORMAL 1
#define TANGENT 2
#define COLOR 3
#define FIRST_UV 4
#define DEVIATION_ANGLE 7
// Whether the shader uses the map with this index in Material::kTextureMembers.
#define HAS_MAP(map) ((MAP_MASK >> map & 1) != 0)
#define DIFFUSE_MAP 0
#define NORMAL_MAP 1
#define EMISSIVE_MAP 2
#define METALLIC_ROUGHNESS_MAP 3
#define OCCLUSION_MAP 4
#define CLEARCOAT_MAP 5
#define CLEARCOAT_ROUGHNESS_MAP 6
#define CLEARCOAT_NORMAL_MAP 7
#define TRANSMISSION_MAP 8
// GLSL 3.30 can index an array of samplers only with constants.
#define MAP_SLOTS(F) vec4[](F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7))

struct SurfaceSample {
    vec3 viewPosition;
    vec3 normal;
    vec4 tangent;
    vec4 color;
    vec2 uvs[3];  // The UV sets of the material, before the transform of each map
    float deviationAngle;
    vec3 frontDiffuse, frontSpecular, backDiffuse, backSpecular;
};

uniform mat4 modelViewMatrix;
uniform mat3 normalMatrix;
uniform mat4 projectionMatrix;


SurfaceSample makeSurfaceSample(vec4 attributes[ATTRIBUTE_COUNT]) {
    SurfaceSample result;
    result.viewPosition = (modelViewMatrix * vec4(attributes[POSITION].xyz, 1.0)).xyz;
    result.normal = normalizeOrZero(normalMatrix * attributes[NORMAL].xyz);
    result.tangent = vec4(normalizeOrZero(mat3(modelViewMatrix) * attributes[TANGENT].xyz), attributes[TANGENT].w);
    result.color = attributes[COLOR];
result.uvs = vec2[](attributes[FIRST_UV].xy, attributes[FIRST_UV + 1].xy, attributes[FIRST_UV + 2].xy);
    result.deviationAngle = attributes[DEVIATION_ANGLE].x;
#if SHADING_MODE == GOURAUD
    computeLighting(result.viewPosition, result.normal, result.frontDiffuse, result.frontSpecular);
    computeLighting(result.viewPosition, -result.normal, result.backDiffuse, result.backSpecular);
#endif
    return result;
}
