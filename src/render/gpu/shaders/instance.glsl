// Transforms a mote_vertex by a mote_instance, for one blur pass's time and point on the lens.
#include "depth.glsl"

uniform float gain;
uniform float seconds;
uniform vec2 lens_offset;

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

// The samples are half floats.
vec4 stored(vec3 light) {
    return vec4(min(light * gain, 65000.0), 1.0);
}
