// Transforms a mote_vertex by a mote_instance, for one blur pass's time and point on the lens, and
// gives the value that a sample of a solid stores.
#include "depth.glsl"

uniform float seconds;
uniform vec2 lens_offset;
uniform vec2 tile_corner, target_size; // the view fills `framebuffer_size` from that corner
uniform float shadow_end;
uniform int stores;
uniform float solid;
uniform int shows_velocity; // in place of the colour
uniform float texel_density;

const int STORES_COLOR = 0, STORES_NORMAL = 1;

// `origin` has the scale too. The camera's position is subtracted first, as a small mesh may be far
// from the world's origin.
vec3 from_eye(vec3 position, vec4 origin, vec4 rotation, vec3 velocity) {
    return (origin.xyz - eye_position) + velocity * seconds + rotate(rotation, position) * origin.w;
}

// What is in focus does not move with the offset.
vec3 through_lens(vec3 way) {
    vec3 at = view_vector(way);
    return vec3(at.xy + lens_offset * (at.z / focus - 1.0), at.z);
}

// As clip_position, for the view's own tile.
vec4 tile_position(vec2 xy, float depth, float w) {
    return clip_position((xy * framebuffer_size + (2.0 * tile_corner + framebuffer_size) * w) / target_size - w, depth, w);
}

#ifdef FRAGMENT
bool is_in_tile() {
    vec2 inside = min(gl_FragCoord.xy - tile_corner, tile_corner + framebuffer_size - gl_FragCoord.xy);
    return min(inside.x, inside.y) > 0.0;
}

// The samples are half floats.
vec4 stored(vec3 color, vec3 normal, float depth) {
    return stores == STORES_COLOR ? vec4(clamp(color, -65000.0, 65000.0), solid + 1.0)
                                  : stores == STORES_NORMAL ? vec4(normal, 1.0) : vec4(shadow_end - depth);
}
#endif
