layout(location = 0) in vec4 vertexAttributes[ATTRIBUTE_COUNT];

uniform vec4 sectionPlane;  // In view space

out SurfaceSample surfaceSample;

#if HAS_DEFORMATION
uniform samplerBuffer morphDeltas;
uniform samplerBuffer jointWeights;
uniform samplerBuffer poseData;  // One (index, weight) texel per morph target, then the joint matrix columns
uniform int vertexCount;
uniform int morphTargetCount;
uniform int influenceCount;
uniform bool hasLiveNormals;

vec3 fetchMorphDelta(int index) {
    return vec3(texelFetch(morphDeltas, 3 * index).r, texelFetch(morphDeltas, 3 * index + 1).r,
                texelFetch(morphDeltas, 3 * index + 2).r);
}

void deformVertex(inout vec3 p, inout vec3 n, inout vec3 t) {
    for (int i = 0; i < morphTargetCount; ++i) {
        vec2 morphTarget = texelFetch(poseData, i).xy;
        int deltaIndex = 2 * (int(morphTarget.x) * vertexCount + gl_VertexID);
        p += morphTarget.y * fetchMorphDelta(deltaIndex);
        n += morphTarget.y * fetchMorphDelta(deltaIndex + 1);
    }
    mat4 skinMatrix = mat4(0.0);
    for (int i = 0; i < influenceCount; ++i) {
        vec2 influence = texelFetch(jointWeights, influenceCount * gl_VertexID + i).xy;
        int offset = morphTargetCount + 4 * int(influence.x);
        if (influence.y != 0.0) {
            skinMatrix += influence.y * mat4(texelFetch(poseData, offset), texelFetch(poseData, offset + 1),
                                             texelFetch(poseData, offset + 2), texelFetch(poseData, offset + 3));
        }
    }
    if (skinMatrix[3][3] > 0.0) {
        mat3 m = mat3(skinMatrix);
        mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
        p = (skinMatrix * vec4(p, 1.0)).xyz / skinMatrix[3][3];
        n = cofactors * n * (dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
        t = m * t;
    }
    if (hasLiveNormals) n = vertexAttributes[NORMAL].xyz;
}
#endif

void main() {
    vec4 attributes[ATTRIBUTE_COUNT] = vertexAttributes;
#if HAS_DEFORMATION
    deformVertex(attributes[POSITION].xyz, attributes[NORMAL].xyz, attributes[TANGENT].xyz);
#endif
    surfaceSample = makeSurfaceSample(attributes);
    gl_ClipDistance[0] = dot(sectionPlane, vec4(surfaceSample.viewPosition, 1.0));
    gl_Position = projectionMatrix * vec4(surfaceSample.viewPosition, 1.0);
}
