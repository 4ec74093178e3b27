// What a vertex or fragment shader starts with on OpenGL. gl/drawing.c defines DEPTHS_FROM_ZERO.

// A line that starts with `uniform` would be taken for one of the arguments.
#define DECLARE_ARGUMENTS uniform uvec4 arguments[ARGUMENT_VECTORS];
DECLARE_ARGUMENTS
#define SAMPLER(type, name) uniform type name;

const float MOST_LIGHT = 1e30;

vec4 clip_position(vec2 xy, float depth, float w) {
    return vec4(xy, DEPTHS_FROM_ZERO != 0 ? depth : 2.0 * depth - w, w);
}
