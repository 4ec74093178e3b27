// Whether two shapes overlap, and the shortest push that parts them.
//
// Moving b by normal * depth, or a by the opposite, leaves them touching. Shapes that only touch do
// not collide, and nor does one that holds a NaN. `contact` may be NULL, and is zeroed on a miss.
#ifndef MOTE_MATH_COLLIDE_H
#define MOTE_MATH_COLLIDE_H

#include "mote/math/shapes.h"

typedef struct mote_contact2 {
    mote_vec2 normal; // a unit vector, even for shapes with one centre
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

// By the separating axis theorem. Polygons must be convex; one with no corners meets nothing.
MOTE_API bool mote_collide_polygons(mote_polygon a, mote_polygon b, mote_contact2 *contact);
MOTE_API bool mote_collide_polygon_circle(mote_polygon a, mote_circle b, mote_contact2 *contact);
MOTE_API bool mote_collide_obb2(mote_obb2 a, mote_obb2 b, mote_contact2 *contact);
MOTE_API bool mote_collide_obb3(mote_obb3 a, mote_obb3 b, mote_contact3 *contact);

#endif
