// The Phong reflection model in view space, evaluated per vertex (Gouraud shading) or per pixel (Phong shading).

uniform vec4 lightPosition[LIGHT_COUNT];  // The direction toward the light if w is 0
uniform vec4 lightCone[LIGHT_COUNT];      // xyz: spot light axis; w: cosine of the cone half-angle
uniform vec3 lightDiffuse[LIGHT_COUNT];
uniform vec3 lightSpecular[LIGHT_COUNT];
uniform vec3 ambient;  // The sum over all lights, multiplied by the material's ambient color
uniform vec3 diffuse;
uniform vec3 specular;
uniform float shininess;
uniform float isPerspective;

vec3 normalizeOrZero(vec3 v) {
    float squaredLength = dot(v, v);
    return squaredLength > 0.0 && squaredLength < 1e38 ? v * inversesqrt(squaredLength) : vec3(0.0);
}

vec3 getViewDirection(vec3 viewPosition) {
    return isPerspective > 0.0 ? -normalize(viewPosition) : vec3(0.0, 0.0, 1.0);
}

vec3 getLightDirection(int light, vec3 viewPosition) {
    return HAS_LOCAL_LIGHTS != 0 ? normalize(lightPosition[light].xyz - viewPosition * lightPosition[light].w)
                                 : lightPosition[light].xyz;
}

float getConeAttenuation(int light, vec3 lightDirection) {
    float cosCutoff = lightCone[light].w;
    float cosAngle = dot(lightDirection, lightCone[light].xyz);
    return HAS_LOCAL_LIGHTS != 0 ? clamp(4.0 * (cosAngle - cosCutoff) / (1.0 - cosCutoff), 0.0, 1.0) : 1.0;
}

void computeLighting(vec3 viewPosition, vec3 normal, out vec3 diffuseTerm, out vec3 specularTerm) {
    vec3 viewDirection = getViewDirection(viewPosition);
    diffuseTerm = ambient;
    specularTerm = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; ++i) {
        vec3 lightDirection = getLightDirection(i, viewPosition);
        float attenuation = getConeAttenuation(i, lightDirection);
        float nDotL = max(dot(normal, lightDirection), 0.0);
        float rDotV = max(dot(reflect(-lightDirection, normal), viewDirection), 1e-6);
        diffuseTerm += attenuation * nDotL * diffuse * lightDiffuse[i];
        specularTerm += attenuation * min(8.0 * nDotL, 1.0) * pow(rDotV, shininess) * specular * lightSpecular[i];
    }
}
