// Quaternions to and from other forms of rotation, and between each other.
#include "mote/math/quat.h"

#include "math/components.h"

static mote_vec4 as_vector(mote_quat q) {
    return mote_vec4_make(q.x, q.y, q.z, q.w);
}

static mote_quat unit_of(mote_vec4 v) {
    mote_vec4 unit = mote_vec4_normalize(v);
    if (!(mote_vec4_length_squared(unit) > 0))
        return mote_quat_identity();
    return mote_quat_make(unit.x, unit.y, unit.z, unit.w);
}

mote_quat mote_quat_normalize(mote_quat q) {
    return unit_of(as_vector(q));
}

mote_quat mote_quat_from_axis_angle(mote_vec3 axis, float angle) {
    axis = mote_vec3_normalize(axis);
    if (is_zero_vector(axis))
        return mote_quat_identity();

    mote_vec3 v = mote_vec3_scale(axis, mote_sin(angle / 2));
    return mote_quat_make(v.x, v.y, v.z, mote_cos(angle / 2));
}

float mote_quat_angle(mote_quat q) {
    return 2 * mote_atan2(mote_vec3_length(mote_vec3_make(q.x, q.y, q.z)), fabsf(q.w));
}

mote_vec3 mote_quat_axis(mote_quat q) {
    mote_vec3 axis = mote_vec3_normalize(mote_vec3_make(q.x, q.y, q.z));
    if (is_zero_vector(axis))
        return mote_vec3_make(1, 0, 0);
    return q.w < 0 ? mote_vec3_negate(axis) : axis;
}

mote_quat mote_quat_from_to(mote_vec3 from, mote_vec3 to) {
    from = mote_vec3_normalize(from);
    to = mote_vec3_normalize(to);

    // For vectors that are nearly opposite, from x to is mostly rounding and not even across them.
    // Their sum is exact, and gives the same product in theory.
    mote_vec3 axis = mote_vec3_cross(from, mote_vec3_add(from, to));
    float angle = mote_vec3_angle_between(from, to);
    if (mote_vec3_length_squared(axis) < 1e-14f)
        axis = mote_vec3_perpendicular(from);
    return mote_quat_from_axis_angle(axis, angle);
}

mote_quat mote_quat_from_euler(mote_euler angles) {
    mote_quat yaw = mote_quat_from_axis_angle(along_axis(1, 1), angles.yaw);
    mote_quat pitch = mote_quat_from_axis_angle(along_axis(0, 1), angles.pitch);
    mote_quat roll = mote_quat_from_axis_angle(along_axis(2, 1), angles.roll);
    return mote_quat_mul(yaw, mote_quat_mul(pitch, roll));
}

// Multiplying out the three turns gives two plane vectors: one at half of yaw + roll, and one at
// half of yaw - roll, with the pitch in their lengths. Near gimbal lock one shrinks and its angle
// blurs, but so does its part in the rotation, which therefore stays exact.
mote_euler mote_euler_from_quat(mote_quat q) {
    mote_vec2 sum = {q.w - q.x, q.y + q.z};
    mote_vec2 difference = {q.w + q.x, q.y - q.z};
    float down = mote_vec2_length(sum);
    float up = mote_vec2_length(difference);

    if (down < 1e-6f * up)
        sum = difference;
    else if (up < 1e-6f * down)
        difference = sum;

    float half_sum = mote_vec2_angle(sum);
    float half_difference = mote_vec2_angle(difference);
    return (mote_euler){
        .yaw = mote_angle_wrap(half_sum + half_difference),
        .pitch = mote_atan2(2 * (q.w * q.x - q.y * q.z), up * down),
        .roll = mote_angle_wrap(half_sum - half_difference),
    };
}

mote_mat3 mote_mat3_from_quat(mote_quat q) {
    float x = q.x;
    float y = q.y;
    float z = q.z;
    float w = q.w;
    return (mote_mat3){{{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
                        {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
                        {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)}}};
}

// Shepperd's method: each candidate is q times four of one component, and the largest is soundest.
mote_quat mote_quat_from_mat3(mote_mat3 m) {
    mote_vec3 a = m.columns[0];
    mote_vec3 b = m.columns[1];
    mote_vec3 c = m.columns[2];

    if (c.z < 0 && a.x > b.y)
        return unit_of((mote_vec4){1 + a.x - b.y - c.z, a.y + b.x, c.x + a.z, b.z - c.y});
    if (c.z < 0)
        return unit_of((mote_vec4){a.y + b.x, 1 - a.x + b.y - c.z, b.z + c.y, c.x - a.z});
    if (a.x < -b.y)
        return unit_of((mote_vec4){c.x + a.z, b.z + c.y, 1 - a.x - b.y + c.z, a.y - b.x});
    return unit_of((mote_vec4){b.z - c.y, c.x - a.z, a.y - b.x, 1 + a.x + b.y + c.z});
}

mote_quat mote_quat_nlerp(mote_quat a, mote_quat b, float t) {
    mote_vec4 near_b = mote_vec4_scale(as_vector(b), mote_quat_dot(a, b) < 0 ? -1 : 1);
    return unit_of(mote_vec4_lerp(as_vector(a), near_b, t));
}

// A share of the turn from a to b. This form needs no special case for small angles.
mote_quat mote_quat_slerp(mote_quat a, mote_quat b, float t) {
    mote_quat turn = mote_quat_mul(mote_quat_inverse(a), b);
    mote_quat share = mote_quat_from_axis_angle(mote_quat_axis(turn), mote_quat_angle(turn) * t);
    return mote_quat_normalize(mote_quat_mul(a, share));
}
