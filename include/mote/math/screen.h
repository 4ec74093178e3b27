// Converts between world and screen coordinates. Pixels run right and down from (0, 0) at the top
// left.
//
// `view_projection` is mote_mat4_mul(projection, view) with OpenGL's depth, as mat4.h makes them,
// and `size` is the viewport's, in pixels. Depth is 0 on the near plane and 1 on the far one.
#ifndef MOTE_MATH_SCREEN_H
#define MOTE_MATH_SCREEN_H

#include "mote/math/ray.h"

// These three return false, and write zeros, if the point is not in front of a perspective camera,
// the matrix is singular or the viewport is empty.

// In `screen`, x and y are the pixel, which may be off the screen, and z is the depth.
MOTE_API bool mote_world_to_screen(mote_mat4 view_projection, mote_vec2 size, mote_vec3 world,
                                   mote_vec3 *screen);
MOTE_API bool mote_screen_to_world(mote_mat4 view_projection, mote_vec2 size, mote_vec3 screen,
                                   mote_vec3 *world);

// The ray under a pixel, from the near plane, with a direction of unit length.
MOTE_API bool mote_picking_ray(mote_mat4 view_projection, mote_vec2 size, mote_vec2 pixel,
                               mote_ray *ray);

// For a 2D game with y up: the transform from the world to pixels that puts `centre` in the middle
// of the screen. Its inverse finds the mouse in the world.
static inline mote_mat3 mote_mat3_world_to_screen(mote_vec2 centre, float pixels_per_unit,
                                                  mote_vec2 size) {
    mote_mat3 zoom = mote_mat3_scaling(mote_vec2_make(pixels_per_unit, -pixels_per_unit));
    mote_mat3 view = mote_mat3_mul(zoom, mote_mat3_translation(mote_vec2_negate(centre)));
    return mote_mat3_mul(mote_mat3_translation(mote_vec2_scale(size, 0.5f)), view);
}

#endif
