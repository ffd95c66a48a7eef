// Reconstructs the SurfaceSample at one MSAA sample of a tile from the triangle in SampleRasterizer's
// visibility buffer.

flat in int tileIndex;

uniform usamplerBuffer hits;
uniform samplerBuffer attributeBuffers[ATTRIBUTE_COUNT];
uniform vec2 halfViewportSize;
uniform vec2 polygonOffset;  // The glPolygonOffset factor and units, with the units converted to window depth

SurfaceSample vertex0, vertex1, vertex2;
vec2 barycentrics, barycentricsDx, barycentricsDy;  // The weights of vertex1 and vertex2, and their derivatives

#define SUM_DELTAS(member, uv) ((vertex1.member - vertex0.member) * uv.x + (vertex2.member - vertex0.member) * uv.y)
#define INTERPOLATE(member) (vertex0.member + SUM_DELTAS(member, barycentrics))
#define DDX(member) SUM_DELTAS(member, barycentricsDx)
#define DDY(member) SUM_DELTAS(member, barycentricsDy)
#define SAMPLE_TEXTURE(map, uv, uvDx, uvDy) textureGrad(map, uv, uvDx, uvDy)

SurfaceSample fetchVertex(int index) {
    #define FETCH_ATTRIBUTE(slot) texelFetch(attributeBuffers[slot], index)
    return makeSurfaceSample(MAP_SLOTS(FETCH_ATTRIBUTE));
}

// Returns x and y in pixels relative to the current MSAA sample, and z as window depth.
vec3 projectVertex(SurfaceSample vertex) {
    vec4 clipPosition = projectionMatrix * vec4(vertex.viewPosition, 1.0);
    return (clipPosition.xyz / clipPosition.w + 1.0) * vec3(halfViewportSize, 0.5) -
           vec3(floor(gl_FragCoord.xy) + gl_SamplePosition, 0.0);
}

// Returns whether the triangle is front-facing. Discards the fragment if no triangle covers the sample.
bool loadSurfaceSample() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) % TILE_SIZE;
    int pixelIndex = (tileIndex * TILE_SIZE + pixel.y) * TILE_SIZE + pixel.x;
    ivec4 hit = ivec4(texelFetch(hits, pixelIndex * SAMPLES_PER_PIXEL + gl_SampleID));
    if (hit.w == 0) discard;
    vertex0 = fetchVertex(hit.x);
    vertex1 = fetchVertex(hit.y);
    vertex2 = fetchVertex(hit.z);

    mat3 coordinates = transpose(mat3(projectVertex(vertex0), projectVertex(vertex1), projectVertex(vertex2)));
    vec3 x = coordinates[0], y = coordinates[1], z = coordinates[2];
    vec3 areas = cross(x, y);
    float area = areas.x + areas.y + areas.z;
    float inverseArea = 1.0 / (abs(area) > 1e-12 ? area : 1e-12);
    // Clamp the weights, because the sample can be slightly outside a sliver triangle.
    vec3 weights = max(areas * inverseArea, 1e-6);
    barycentrics = weights.yz / (weights.x + weights.y + weights.z);
    barycentricsDx = (y.zx - y.xy) * inverseArea;
    barycentricsDy = (x.xy - x.zx) * inverseArea;

    vec2 depthDeltas = z.yz - z.x;
    float depthSlope = max(abs(dot(depthDeltas, barycentricsDx)), abs(dot(depthDeltas, barycentricsDy)));
    gl_FragDepth = z.x + dot(depthDeltas, barycentrics) + dot(polygonOffset, vec2(depthSlope, hit.w > 0 ? 1.0 : 3.0));
    return hit.w > 0;
}
