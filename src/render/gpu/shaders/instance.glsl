// Transforms a mote_vertex by a mote_instance, for one blur pass's time and point on the lens.
#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 own_color;
layout(location = 3) in vec4 origin; // and the scale
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec3 tint;
layout(location = 6) in vec3 velocity;

uniform float seconds;
uniform vec2 lens_offset;

// The camera's position is subtracted first, as a small mesh may be far from the world's origin.
vec3 from_eye() {
    return (origin.xyz - eye_position) + velocity * seconds + rotate(rotation, position) * origin.w;
}

// What is in focus does not move with the offset.
vec3 through_lens(vec3 way) {
    vec3 at = view_vector(way);
    return vec3(at.xy + lens_offset * (at.z / focus - 1.0), at.z);
}
#endif
