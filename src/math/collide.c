// Collisions, by the separating axis test. If no candidate axis separates the shapes, the one with
// the least overlap is the contact normal. Flat shapes are handled as solid ones with a z of 0.
#include "mote/math/collide.h"

#include "base/common.h"
#include "math/components.h"

// A shape's projection on an axis.
typedef struct interval {
    float low, high;
} interval;

static const mote_contact3 no_contact = {{0, 0, 0}, INFINITY};

// Keeps the push along a unit axis, or against it, if that is the shortest so far. False if the
// projections do not overlap.
static bool try_axis(mote_contact3 *best, mote_vec3 axis, interval a, interval b) {
    float forward = a.high - b.low;
    float backward = b.high - a.low;
    if (!(forward > 0 && backward > 0)) {
        best->depth = 0;
        return false;
    }

    if (forward < best->depth)
        *best = (mote_contact3){axis, forward};
    if (backward < best->depth)
        *best = (mote_contact3){mote_vec3_negate(axis), backward};
    return true;
}

static interval around(float middle, float radius) {
    return (interval){middle - radius, middle + radius};
}

static bool store_contact(mote_contact3 best, mote_contact3 *contact) {
    bool hit = best.depth > 0 && best.depth < INFINITY && is_finite_vector(best.normal);
    if (contact)
        *contact = hit ? best : (mote_contact3){{0, 0, 0}, 0};
    return hit;
}

static bool store_contact2(mote_contact3 best, mote_contact2 *contact) {
    bool hit = store_contact(best, &best);
    if (contact)
        *contact = (mote_contact2){{best.normal.x, best.normal.y}, best.depth};
    return hit;
}

// Round shapes and boxes

// Pushes a point at `offset` out to `radius`.
static mote_contact3 push_out(mote_vec3 offset, float radius) {
    float distance = mote_vec3_length(offset);
    return (mote_contact3){distance > 0 ? mote_vec3_normalize(offset) : along_axis(0, 1),
                           radius - distance};
}

bool mote_collide_spheres(mote_sphere a, mote_sphere b, mote_contact3 *contact) {
    return store_contact(push_out(mote_vec3_sub(b.centre, a.centre), a.radius + b.radius), contact);
}

bool mote_collide_circles(mote_circle a, mote_circle b, mote_contact2 *contact) {
    return store_contact2(
        push_out(vec3_from_xy(mote_vec2_sub(b.centre, a.centre), 0), a.radius + b.radius), contact);
}

static mote_aabb3 box3_from_box2(mote_aabb2 box) {
    return (mote_aabb3){vec3_from_xy(box.min, 0), vec3_from_xy(box.max, 0)};
}

static interval side_of(mote_aabb3 box, int axis) {
    return (interval){component_of(box.min, axis), component_of(box.max, axis)};
}

static mote_contact3 separate_boxes(mote_aabb3 a, mote_aabb3 b, int axes) {
    mote_contact3 best = no_contact;
    for (int axis = 0; axis < axes; axis++)
        if (!try_axis(&best, along_axis(axis, 1), side_of(a, axis), side_of(b, axis)))
            break;
    return best;
}

bool mote_collide_aabb3(mote_aabb3 a, mote_aabb3 b, mote_contact3 *contact) {
    return store_contact(separate_boxes(a, b, 3), contact);
}

bool mote_collide_aabb2(mote_aabb2 a, mote_aabb2 b, mote_contact2 *contact) {
    return store_contact2(separate_boxes(box3_from_box2(a), box3_from_box2(b), 2), contact);
}

// From outside, the way out is from the box's nearest point; from inside, through its nearest side.
static mote_contact3 separate_box_and_ball(mote_aabb3 box, mote_vec3 centre, float radius,
                                           int axes) {
    mote_vec3 reach = {radius, radius, radius};
    mote_aabb3 bounds = {mote_vec3_sub(centre, reach), mote_vec3_add(centre, reach)};
    mote_contact3 through_side = separate_boxes(box, bounds, axes);

    mote_vec3 offset =
        mote_vec3_sub(centre, mote_vec3_min(mote_vec3_max(centre, box.min), box.max));
    bool outside = mote_vec3_length_squared(offset) > 0;
    return outside && through_side.depth > 0 ? push_out(offset, radius) : through_side;
}

bool mote_collide_aabb3_sphere(mote_aabb3 a, mote_sphere b, mote_contact3 *contact) {
    return store_contact(separate_box_and_ball(a, b.centre, b.radius, 3), contact);
}

bool mote_collide_aabb2_circle(mote_aabb2 a, mote_circle b, mote_contact2 *contact) {
    return store_contact2(
        separate_box_and_ball(box3_from_box2(a), vec3_from_xy(b.centre, 0), b.radius, 2), contact);
}

bool mote_collide_obb3_sphere(mote_obb3 a, mote_sphere b, mote_contact3 *contact) {
    mote_aabb3 box = {mote_vec3_negate(a.half_size), a.half_size};
    mote_vec3 centre =
        mote_quat_rotate(mote_quat_inverse(a.rotation), mote_vec3_sub(b.centre, a.centre));

    mote_contact3 best = separate_box_and_ball(box, centre, b.radius, 3);
    best.normal = mote_quat_rotate(a.rotation, best.normal);
    return store_contact(best, contact);
}

static float reach_along(mote_vec3 axis, mote_mat3 frame, mote_vec3 half_size) {
    mote_vec3 local = mote_mat3_mul_vec3(mote_mat3_transpose(frame), axis);
    return fabsf(local.x * half_size.x) + fabsf(local.y * half_size.y) +
           fabsf(local.z * half_size.z);
}

// The candidates are the three faces of each box, and the nine directions across an edge of each.
bool mote_collide_obb3(mote_obb3 a, mote_obb3 b, mote_contact3 *contact) {
    mote_mat3 frames[] = {mote_mat3_from_quat(a.rotation), mote_mat3_from_quat(b.rotation)};
    mote_vec3 offset = mote_vec3_sub(b.centre, a.centre);

    mote_contact3 best = no_contact;
    for (int i = 0; i < 15; i++) {
        mote_vec3 axis =
            i < 6 ? frames[i / 3].columns[i % 3]
                  : mote_vec3_cross(frames[0].columns[i / 3 - 2], frames[1].columns[i % 3]);
        if (mote_vec3_length_squared(axis) < 1e-10f)
            continue;

        axis = mote_vec3_normalize(axis);
        interval projection_a = around(0, reach_along(axis, frames[0], a.half_size));
        interval projection_b =
            around(mote_vec3_dot(offset, axis), reach_along(axis, frames[1], b.half_size));
        if (!try_axis(&best, axis, projection_a, projection_b))
            break;
    }
    return store_contact(best, contact);
}

// Polygons

// A polygon grown by a radius. A circle is one with a single corner.
typedef struct rounded {
    mote_polygon core;
    float radius;
} rounded;

// Measured from `origin`, which is near the shapes, to keep their precision far out in a world.
static interval project(rounded shape, mote_vec2 origin, mote_vec2 axis) {
    interval projection = {INFINITY, -INFINITY};
    for (int i = 0; i < shape.core.count; i++) {
        float along = mote_vec2_dot(mote_vec2_sub(shape.core.corners[i], origin), axis);
        if (isnan(along))
            return (interval){along, along};

        projection.low = MIN(projection.low, along - shape.radius);
        projection.high = MAX(projection.high, along + shape.radius);
    }
    return projection;
}

// A direction of no length, as from a repeated corner, separates nothing.
static bool try_direction(mote_contact3 *best, mote_vec2 direction, rounded a, rounded b) {
    if (mote_vec2_length_squared(direction) == 0)
        return true;

    mote_vec2 axis = mote_vec2_normalize(direction);
    mote_vec2 origin = a.core.corners[0];
    return try_axis(best, vec3_from_xy(axis, 0), project(a, origin, axis),
                    project(b, origin, axis));
}

static bool try_edges(mote_contact3 *best, mote_polygon of, rounded a, rounded b) {
    for (int i = 0; i < of.count; i++) {
        mote_vec2 edge = mote_vec2_sub(of.corners[(i + 1) % of.count], of.corners[i]);
        if (!try_direction(best, mote_vec2_perpendicular(edge), a, b))
            return false;
    }
    return true;
}

static bool has_corners(mote_polygon polygon) {
    return polygon.corners && polygon.count > 0;
}

bool mote_collide_polygons(mote_polygon a, mote_polygon b, mote_contact2 *contact) {
    rounded first = {a, 0};
    rounded second = {b, 0};

    mote_contact3 best = no_contact;
    if (has_corners(a) && has_corners(b) && try_edges(&best, a, first, second))
        try_edges(&best, b, first, second);
    return store_contact2(best, contact);
}

bool mote_collide_obb2(mote_obb2 a, mote_obb2 b, mote_contact2 *contact) {
    mote_vec2 corners[2][4];
    return mote_collide_polygons(mote_polygon_from_obb2(a, corners[0]),
                                 mote_polygon_from_obb2(b, corners[1]), contact);
}

static mote_vec2 nearest_corner(mote_polygon polygon, mote_vec2 point) {
    mote_vec2 nearest = polygon.corners[0];
    for (int i = 1; i < polygon.count; i++)
        if (mote_vec2_distance(polygon.corners[i], point) < mote_vec2_distance(nearest, point))
            nearest = polygon.corners[i];
    return nearest;
}

// A circle adds one candidate: the line to the nearest corner.
bool mote_collide_polygon_circle(mote_polygon a, mote_circle b, mote_contact2 *contact) {
    rounded polygon = {a, 0};
    rounded circle = {{&b.centre, 1}, b.radius};

    mote_contact3 best = no_contact;
    if (has_corners(a) && try_edges(&best, a, polygon, circle))
        try_direction(&best, mote_vec2_sub(b.centre, nearest_corner(a, b.centre)), polygon, circle);
    return store_contact2(best, contact);
}
