// Provides the SurfaceSample that the OpenGL rasterizer interpolates.

in SurfaceSample surfaceSample;

#define INTERPOLATE(member) surfaceSample.member
#define DDX(member) dFdx(surfaceSample.member)
#define DDY(member) dFdy(surfaceSample.member)
#define SAMPLE_TEXTURE(map, uv, uvDx, uvDy) texture(map, uv)

// Returns whether the triangle is front-facing.
bool loadSurfaceSample() {
    return gl_FrontFacing;
}
