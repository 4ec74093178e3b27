// Ray casts.
#include "mote/math/ray.h"

#include "base/common.h"
#include "math/components.h"

static bool miss(mote_ray_hit *hit) {
    if (hit)
        *hit = (mote_ray_hit){0};
    return false;
}

// A ray with no direction, or along a plane, arrives here with a t that is not finite.
static bool store_hit(mote_ray ray, float t, mote_vec3 normal, mote_ray_hit *hit) {
    mote_ray_hit found = {t, mote_vec3_add_scaled(ray.origin, ray.direction, t),
                          mote_vec3_normalize(normal)};
    if (!(t >= 0) || !is_finite_vector(found.point) || !is_finite_vector(found.normal))
        return miss(hit);

    if (hit)
        *hit = found;
    return true;
}

bool mote_ray_plane(mote_ray ray, mote_vec3 point, mote_vec3 normal, mote_ray_hit *hit) {
    float approach = mote_vec3_dot(ray.direction, normal);
    float t = mote_vec3_dot(mote_vec3_sub(point, ray.origin), normal) / approach;
    return store_hit(ray, t, approach > 0 ? mote_vec3_negate(normal) : normal, hit);
}

// Works from the ray's closest approach. The textbook quadratic loses a small sphere that is far
// away in the difference of two large squares.
bool mote_ray_sphere(mote_ray ray, mote_sphere sphere, mote_ray_hit *hit) {
    mote_vec3 start = mote_vec3_sub(ray.origin, sphere.centre);
    float speed_squared = mote_vec3_length_squared(ray.direction);
    float closest_t = -mote_vec3_dot(start, ray.direction) / speed_squared;
    mote_vec3 closest = mote_vec3_add_scaled(start, ray.direction, closest_t);

    float half_chord_squared = sphere.radius * sphere.radius - mote_vec3_length_squared(closest);
    if (!(half_chord_squared >= 0 && sphere.radius > 0))
        return miss(hit);

    float half_chord = sqrtf(half_chord_squared / speed_squared);
    float beyond = closest_t >= half_chord ? -half_chord : half_chord;
    return store_hit(ray, closest_t + beyond, mote_vec3_add_scaled(closest, ray.direction, beyond),
                     hit);
}

// The ray is in the box after it has entered all three slabs, and before it has left any.
bool mote_ray_aabb3(mote_ray ray, mote_aabb3 box, mote_ray_hit *hit) {
    mote_ray_hit in = {.t = -INFINITY};
    mote_ray_hit out = {.t = INFINITY};

    for (int axis = 0; axis < 3; axis++) {
        float speed = component_of(ray.direction, axis);
        float low = component_of(box.min, axis) - component_of(ray.origin, axis);
        float high = component_of(box.max, axis) - component_of(ray.origin, axis);
        if (!(low <= high) || (speed == 0 && (low > 0 || high < 0)))
            return miss(hit);
        if (speed == 0)
            continue;

        float enters = (speed > 0 ? low : high) / speed;
        float leaves = (speed > 0 ? high : low) / speed;
        if (enters > in.t)
            in = (mote_ray_hit){.t = enters, .normal = along_axis(axis, speed > 0 ? -1 : 1)};
        if (leaves < out.t)
            out = (mote_ray_hit){.t = leaves, .normal = along_axis(axis, speed > 0 ? 1 : -1)};
    }

    if (in.t > out.t)
        return miss(hit);
    return in.t >= 0 ? store_hit(ray, in.t, in.normal, hit)
                     : store_hit(ray, out.t, out.normal, hit);
}

bool mote_ray_obb3(mote_ray ray, mote_obb3 box, mote_ray_hit *hit) {
    mote_quat back = mote_quat_inverse(box.rotation);
    mote_ray local = {mote_quat_rotate(back, mote_vec3_sub(ray.origin, box.centre)),
                      mote_quat_rotate(back, ray.direction)};

    mote_ray_hit found;
    if (!mote_ray_aabb3(local, (mote_aabb3){mote_vec3_negate(box.half_size), box.half_size},
                        &found))
        return miss(hit);
    return store_hit(ray, found.t, mote_quat_rotate(box.rotation, found.normal), hit);
}

// Which side of the edge from a to b the ray passes. Swapping the two flips the sign exactly, so
// the triangles on both sides of an edge agree. The products need doubles when a small triangle is
// far away.
static double side_of_edge(mote_ray ray, mote_vec3 a, mote_vec3 b) {
    mote_vec3 d = ray.direction;
    a = mote_vec3_sub(a, ray.origin);
    b = mote_vec3_sub(b, ray.origin);
    return d.x * ((double)a.y * b.z - (double)a.z * b.y) +
           d.y * ((double)a.z * b.x - (double)a.x * b.z) +
           d.z * ((double)a.x * b.y - (double)a.y * b.x);
}

// The three sides are also the weights of the corners at the hit.
bool mote_ray_triangle(mote_ray ray, mote_vec3 a, mote_vec3 b, mote_vec3 c, mote_ray_hit *hit) {
    double u = side_of_edge(ray, b, c);
    double v = side_of_edge(ray, c, a);
    double w = side_of_edge(ray, a, b);
    mote_vec3 normal = mote_triangle_normal(a, b, c);
    bool inside = (u >= 0 && v >= 0 && w >= 0) || (u <= 0 && v <= 0 && w <= 0);
    if (!inside || is_zero_vector(normal))
        return miss(hit);

    double total = u + v + w;
    mote_vec3 offset = mote_vec3_sub(a, ray.origin);
    offset = mote_vec3_add_scaled(offset, mote_vec3_sub(b, a), (float)(v / total));
    offset = mote_vec3_add_scaled(offset, mote_vec3_sub(c, a), (float)(w / total));

    float t = mote_vec3_dot(offset, ray.direction) / mote_vec3_length_squared(ray.direction);
    return store_hit(ray, t, total > 0 ? mote_vec3_negate(normal) : normal, hit);
}
