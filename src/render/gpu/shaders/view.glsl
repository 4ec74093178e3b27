// The camera, as in render/camera/view.h. Its frame is to the right, up and away.

uniform vec3 eye_position;
uniform vec3 eye_right;
uniform vec3 eye_up;
uniform vec3 eye_forward;
uniform int perspective;
uniform float pixels_per_metre; // in perspective, at a depth of one metre
uniform float focus;
uniform float lens_radius;
uniform vec2 framebuffer_size;

const float FARTHEST = 1e12;
const float BRIGHTEST = 1e12;

vec3 view_vector(vec3 v) {
    return vec3(dot(v, eye_right), dot(v, eye_up), dot(v, eye_forward));
}

vec3 view_point(vec3 point) {
    return view_vector(point - eye_position);
}

// The perspective divisor, w.
float divisor_at(float depth) {
    return perspective != 0 ? depth : 1.0;
}

// From the picture's centre, to the right and down.
vec2 pixels_of(vec3 at) {
    return vec2(at.x, -at.y) * (pixels_per_metre / divisor_at(at.z));
}

vec2 clip_of(vec3 at) {
    return vec2(at.x, -at.y) * (2.0 * pixels_per_metre) / framebuffer_size;
}

// The radius of the disc that the lens makes of a point, in metres at the point's depth.
float blur_at(float depth) {
    return lens_radius * abs(depth / focus - 1.0);
}

float near_fade(float depth, float size) {
    return perspective != 0 ? clamp(depth / (1.5 * size) - 1.0 / 3.0, 0.0, 1.0) : 1.0;
}

// A NaN gives 0, which clamp does not promise.
float within(float value, float most) {
    return value > 0.0 ? min(value, most) : 0.0;
}

vec3 within(vec3 value, float most) {
    return vec3(within(value.x, most), within(value.y, most), within(value.z, most));
}

// By a unit quaternion.
vec3 rotate(vec4 rotation, vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

vec3 unit_or_zero(vec3 v) {
    return dot(v, v) > 0.0 ? normalize(v) : vec3(0.0);
}
