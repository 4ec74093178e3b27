// Converts between the coordinate systems of engines and tools, so that right, up and forward keep
// their meaning. Lengths are not scaled, so convert Unreal's centimetres yourself.
#ifndef MOTE_MATH_AXES_H
#define MOTE_MATH_AXES_H

#include "mote/math/quat.h"

// A value that is not listed counts as MOTE_AXES_OPENGL.
typedef enum mote_axes {
    //                  right  up  forward  hand
    MOTE_AXES_OPENGL,  // +x   +y    -z     right; mote's own
    MOTE_AXES_UNITY,   // +x   +y    +z     left
    MOTE_AXES_UNREAL,  // +y   +z    +x     left
    MOTE_AXES_BLENDER, // +x   +z    +y     right
    MOTE_AXES_GODOT = MOTE_AXES_OPENGL,
} mote_axes;

// Each converts a value from one coordinate system to another. The vec3 may be a point, a direction
// or a normal.
MOTE_API mote_vec3 mote_axes_convert_vec3(mote_axes from, mote_axes to, mote_vec3 v);
MOTE_API mote_quat mote_axes_convert_quat(mote_axes from, mote_axes to, mote_quat rotation);
MOTE_API mote_mat4 mote_axes_convert_mat4(mote_axes from, mote_axes to, mote_mat4 transform);

// Whether the two coordinate systems differ in handedness.
MOTE_API bool mote_axes_mirror(mote_axes from, mote_axes to);

// If the handedness differs, reverses each triangle's three indices in place, so that
// mote_triangle_normal of the converted corners still points out of the mesh.
MOTE_API void mote_axes_convert_winding(mote_axes from, mote_axes to, uint32_t *indices,
                                        size_t triangle_count);

#endif
