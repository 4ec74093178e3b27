// Ray casts. Each returns whether the ray hits the shape, and writes the first hit to `hit`.
//
// A ray that starts inside a shape hits it on the way out. A ray misses if it is parallel to the
// plane or triangle, or if its direction is zero. `hit` may be NULL, and is zeroed on a miss.
#ifndef MOTE_MATH_RAY_H
#define MOTE_MATH_RAY_H

#include "mote/math/shapes.h"

// The points origin + t * direction, for t from 0 up.
typedef struct mote_ray {
    mote_vec3 origin;
    mote_vec3 direction; // of any length; with a length of 1, t is the distance
} mote_ray;

typedef struct mote_ray_hit {
    float t;
    mote_vec3 point;
    mote_vec3 normal; // a unit vector: outward, or for a flat shape on the side that was hit
} mote_ray_hit;

MOTE_API bool mote_ray_plane(mote_ray ray, mote_vec3 point, mote_vec3 normal, mote_ray_hit *hit);
MOTE_API bool mote_ray_aabb3(mote_ray ray, mote_aabb3 box, mote_ray_hit *hit);
MOTE_API bool mote_ray_obb3(mote_ray ray, mote_obb3 box, mote_ray_hit *hit);

// With every z at 0, this is a ray against a circle.
MOTE_API bool mote_ray_sphere(mote_ray ray, mote_sphere sphere, mote_ray_hit *hit);

// Hits either side of the triangle. Watertight: no ray slips between triangles that share an edge.
MOTE_API bool mote_ray_triangle(mote_ray ray, mote_vec3 a, mote_vec3 b, mote_vec3 c,
                                mote_ray_hit *hit);

#endif
