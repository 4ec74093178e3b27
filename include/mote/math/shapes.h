// The simple shapes that stand in for objects in collisions and ray casts.
#ifndef MOTE_MATH_SHAPES_H
#define MOTE_MATH_SHAPES_H

#include "mote/math/quat.h"

typedef struct mote_circle {
    mote_vec2 centre;
    float radius;
} mote_circle;

typedef struct mote_sphere {
    mote_vec3 centre;
    float radius;
} mote_sphere;

// Axis-aligned boxes.
typedef struct mote_aabb2 {
    mote_vec2 min, max;
} mote_aabb2;

typedef struct mote_aabb3 {
    mote_vec3 min, max;
} mote_aabb3;

// Oriented boxes, rotated about their centres.
typedef struct mote_obb2 {
    mote_vec2 centre;
    mote_vec2 half_size;
    float angle; // radians
} mote_obb2;

typedef struct mote_obb3 {
    mote_vec3 centre;
    mote_vec3 half_size;
    mote_quat rotation;
} mote_obb3;

// A polygon does not own its corners, which may run clockwise or anticlockwise.
typedef struct mote_polygon {
    const mote_vec2 *corners;
    int count;
} mote_polygon;

// Whether a point is inside a polygon, convex or not, by the even-odd rule. A point on an edge that
// two polygons share is in exactly one of them.
MOTE_API bool mote_polygon_contains(mote_polygon polygon, mote_vec2 point);

// Writes the box's corners to `corners`, and returns a polygon that points to them.
MOTE_API mote_polygon mote_polygon_from_obb2(mote_obb2 box, mote_vec2 corners[4]);

#endif
