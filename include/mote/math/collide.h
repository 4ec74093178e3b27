// Overlap tests. Each returns whether shapes a and b overlap, and writes to `contact` the shortest
// push that separates them.
//
// Moving b by normal * depth, or a by the opposite, leaves them just touching. Shapes that only
// touch do not overlap, and nor does a shape that contains a NaN. `contact` may be NULL, and is
// zeroed on a miss.
#ifndef MOTE_MATH_COLLIDE_H
#define MOTE_MATH_COLLIDE_H

#include "mote/math/shapes.h"

typedef struct mote_contact2 {
    mote_vec2 normal; // a unit vector from a toward b, even if their centres coincide
    float depth;
} mote_contact2;

typedef struct mote_contact3 {
    mote_vec3 normal;
    float depth;
} mote_contact3;

MOTE_API bool mote_collide_circles(mote_circle a, mote_circle b, mote_contact2 *contact);
MOTE_API bool mote_collide_aabb2(mote_aabb2 a, mote_aabb2 b, mote_contact2 *contact);
MOTE_API bool mote_collide_aabb2_circle(mote_aabb2 a, mote_circle b, mote_contact2 *contact);

MOTE_API bool mote_collide_spheres(mote_sphere a, mote_sphere b, mote_contact3 *contact);
MOTE_API bool mote_collide_aabb3(mote_aabb3 a, mote_aabb3 b, mote_contact3 *contact);
MOTE_API bool mote_collide_aabb3_sphere(mote_aabb3 a, mote_sphere b, mote_contact3 *contact);
MOTE_API bool mote_collide_obb3_sphere(mote_obb3 a, mote_sphere b, mote_contact3 *contact);

// These use the separating axis theorem. Polygons must be convex; an empty one overlaps nothing.
MOTE_API bool mote_collide_polygons(mote_polygon a, mote_polygon b, mote_contact2 *contact);
MOTE_API bool mote_collide_polygon_circle(mote_polygon a, mote_circle b, mote_contact2 *contact);
MOTE_API bool mote_collide_obb2(mote_obb2 a, mote_obb2 b, mote_contact2 *contact);
MOTE_API bool mote_collide_obb3(mote_obb3 a, mote_obb3 b, mote_contact3 *contact);

#endif
