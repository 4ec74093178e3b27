// What a vertex or fragment shader starts with on WebGPU. webgpu/shaders.c defines the functions.

layout(uniform) uniform uvec4 arguments[ARGUMENT_VECTORS];

#ifdef VERTEX
in int gl_VertexID;
out vec4 gl_Position;
#else
in vec4 gl_FragCoord;
in bool gl_FrontFacing;
out float gl_FragDepth;

void discard_fragment();
#define discard discard_fragment()
#endif

#define SAMPLER(type, name) vec4 fetch_##name(ivec2 at, int part); vec4 filter_##name(vec3 at, float level); ivec2 size_##name();
#define textureSize(name, level) size_##name()
#define texelFetch(name, at, part) fetch_##name(at, part)
#define textureLod(name, at, level) filter_##name(at, level)

const float MOST_LIGHT = 65000.0; // which a half float holds

// WebGPU's first row is where y is 1.
vec4 clip_position(vec2 xy, float depth, float w) {
    return vec4(xy.x, -xy.y, depth, w);
}
