// A layer's points on the device, and what each looks like, as in render/point_set.c. A column
// that the system lacks is NO_ARRAY.
#include "view.glsl"
#include "hash.glsl"

uniform uint rows; // an extent
uniform uvec3 positions;
uniform uvec3 velocities, motions;
uniform uvec2 axis_scales;
uniform uvec4 colors;
uniform uvec4 facings;
uniform uint ids, seeds, scales, ages, lives, angles, frames, parents;
uniform uint next_id;

uniform vec3 tint;
uniform float base_size;
uniform int is_alpha;
uniform float opacity;
uniform int facing;
uniform vec3 facing_direction;
uniform vec4 pose; // the rotation of a local system
uniform vec3 pose_scale;
uniform float lag;
uniform float shown_time;

const float TURN = 6.283185307;

float load_or(uint column, uint row, float otherwise) {
    return column == NO_ARRAY ? otherwise : load_float(column, row);
}

vec3 point_velocity(uint row) {
    return rotate(pose, load_vec3(velocities, row) * pose_scale);
}

vec3 point_motion(uint row) {
    return rotate(pose, load_vec3(motions, row) * pose_scale);
}

float point_size(uint row) {
    return within(base_size * load_or(scales, row, 1.0), FARTHEST);
}

vec3 point_color(uint row) {
    return within(colors.x == NO_ARRAY ? tint : tint * load_vec3(colors.xyz, row), BRIGHTEST);
}

vec4 point_premultiplied(uint row) {
    float alpha = within(load_or(colors.w, row, 1.0), is_alpha != 0 ? 1.0 : BRIGHTEST);
    return alpha * vec4(point_color(row), is_alpha != 0 ? opacity : 0.0);
}

float random_of(uint row, uint draw) {
    return float(ir_hash(ir_hash(load(seeds, row) + 1u) + draw) >> 8) / 16777216.0;
}

vec3 random_direction(uint row, uint draw) {
    float height = 2.0 * random_of(row, draw) - 1.0;
    float around = TURN * random_of(row, draw + 1u);
    float radius = sqrt(1.0 - height * height);
    return vec3(radius * cos(around), height, radius * sin(around));
}

// A device's sine is poor far from zero.
vec2 direction_at(float degrees) {
    float angle = TURN * (fract(degrees / 360.0 + 0.5) - 0.5);
    return vec2(cos(angle), sin(angle));
}

vec4 rotation_about(vec3 axis, float degrees) {
    vec2 half_way = direction_at(degrees / 2.0);
    return vec4(axis * half_way.y, half_way.x);
}

vec4 compose(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

vec4 tilt_to(vec3 to) {
    if (to.y < 0.0 && dot(to.xz, to.xz) < 1e-8)
        return vec4(1.0, 0.0, 0.0, 0.0);
    return normalize(vec4(to.z, 0.0, -to.x, 1.0 + to.y));
}

vec4 point_rotation(uint row) {
    vec3 axis = vec3(0.0, 1.0, 0.0);
    vec4 tilt;
    if (facing == FACING_ROTATION) {
        tilt = vec4(load_vec3(facings.xyz, row), load_float(facings.w, row));
        tilt = dot(tilt, tilt) > 0.0 ? normalize(tilt) : vec4(0.0, 0.0, 0.0, 1.0);
    } else if (facing == FACING_RANDOM) {
        tilt = compose(tilt_to(random_direction(row, 1u)), rotation_about(axis, 360.0 * random_of(row, 3u)));
        axis = random_direction(row, 4u);
    } else if (facing == FACING_CAMERA) {
        tilt = tilt_to(-eye_forward);
    } else {
        tilt = tilt_to(unit_or_zero(facing == FACING_VECTOR ? load_vec3(facings.xyz, row) : facing_direction));
    }

    if (facing != FACING_CAMERA)
        tilt = compose(pose, pose_scale.x < 0.0 ? tilt * vec4(1.0, -1.0, -1.0, 1.0) : tilt);
    return compose(tilt, rotation_about(axis, load_or(angles, row, 0.0)));
}
