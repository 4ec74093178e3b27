/// Emits throughout a box, or from its faces. A particle's normal is that of the nearest face.
/// @lists emit

/// The box's whole width, height and depth.
/// @unit m @min 0
uniform vec3 size = vec3(1.0);

/// Where particles spawn.
/// @choices volume surface
uniform int from = 0;

/// Spawns on a grid, with this many positions along x, y and z. With `from: surface`, give the two
/// counts across a face and then 6, for the faces. A 0 leaves that coordinate continuous.
/// @max 1000
uniform uvec3 steps = uvec3(0u);

#include "parts/pattern.glsl"
#include "parts/rotation.glsl"
#include "parts/shape.glsl"

const int VOLUME = 0;

// Moves a point of the unit cube to a face, which its z picks by area.
vec3 onFace(vec3 u) {
    vec3 areas = steps.z > 0u ? vec3(1.0) : size.yzx * size.zxy;
    float side = u.z < 0.5 ? 0.0 : 1.0;
    float chosen = (2.0 * u.z - side) * (areas.x + areas.y + areas.z);
    if (chosen < areas.x)
        return vec3(side, u.xy);
    return chosen < areas.x + areas.y ? vec3(u.x, side, u.y) : vec3(u.xy, side);
}

void main() {
    vec3 u = pick(steps, 3);
    if (from != VOLUME)
        u = onFace(u);

    u -= 0.5;
    vec3 depth = size * (0.5 - abs(u));
    vec3 axis = depth.x <= min(depth.y, depth.z) ? vec3(1.0, 0.0, 0.0)
                : depth.y <= depth.z             ? vec3(0.0, 1.0, 0.0)
                                                 : vec3(0.0, 0.0, 1.0);
    mat3 turn = orientation(rotation);
    emitAt(turn * (size * u), turn * (dot(axis, u) < 0.0 ? -axis : axis));
}
