/// Stops particles at a mesh's triangles, from either side. The mesh need not be closed.
/// @lists update
/// @tables collide_mesh
/// @key file file An OBJ, STL, PLY, glTF or FBX file.

/// Scales the positions in the file.
/// @above 0
uniform float scale = 1.0;

/// The number of the table that holds its tree.
/// @result
uniform uint tree;

/// The largest of its coordinates.
/// @result
uniform float extent;

#include "parts/posed_collider.glsl"

bool isConvex() {
    return false;
}

// A distance is measured from a triangle's corner, which may be far off.
float rounding() {
    return 3e-7 * extent * scale;
}

float give() {
    return 0.1 * point_radius + rounding();
}

// Even a point with no radius keeps a skin, so that its side is never in doubt.
bool sweepWithin(vec3 from, vec3 to, float slack, out vec3 up, out float height) {
    float skin = 6.0 * slack + 3.0 * rounding();
    float radius = point_radius + skin;
    bool looksBack = schedule.z >= 2 && schedule.z < schedule.w - 1;
    vec4 plane = _sweepMesh(tree, from / scale, to / scale, _isRunning() ? radius / scale : -1.0,
                            skin / scale, int(looksBack));
    up = plane.xyz;
    height = plane.w * scale - radius;
    return up != vec3(0.0);
}

vec4 outline(vec3 unit) {
    return vec4(scale * unit, 0.0);
}
