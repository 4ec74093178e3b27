// The depth behind which no solid shows: the ground's, or that of the host's own picture.
#include "parts/surface_pass.glsl"

vec4 shade(ivec2 pixel) {
    float depth = ground_depth(vec2(pixel));
    return vec4(min(depth < NO_DEPTH ? depth : 1e30, has_host_depths != 0 ? fetch(host_depths, pixel).r : 1e30));
}
