/// Pulls particles onto a surface, from both sides, and leaves them free to slide along it.
/// @lists forces
/// @tables conform
/// @key file file An image for `shape: height`; a mesh, .vf or .fga file for `shape: field`.
/// @key distance expression For `shape: field`, instead of `file`: the distance from P to the surface.
/// @key resolution int The cells along a baked mesh's longest side, from 8 to 256; 64 if left out.
/// @key bounds vec3[2] The minimum and maximum corners of a .vf or .fga file's grid.

/// The same shapes as the colliders have. A plane faces along its local y axis. For a mesh, choose
/// `field`.
/// @choices sphere box capsule plane height field
uniform int shape = 0;

/// The position of the shape's origin.
/// @unit m
uniform vec3 position = vec3(0.0);

#include "parts/rotation.glsl"

/// The radius of a sphere or a capsule.
/// @unit m @above 0
uniform float radius = 1.0;

/// A box's size; or a height map's width, the height of a white pixel, and its depth.
/// @unit m @above 0
uniform vec3 size = vec3(1.0);

/// The distance between the centres of a capsule's end caps; or for `shape: height`, an expression
/// of P.x and P.z.
/// @unit m
uniform float height = 1.0;

/// Scales the shape, for `shape: field`.
/// @above 0
uniform float scale = 1.0;

/// The acceleration for each metre from the surface.
/// @unit 1/s^2 @min 0
uniform float stiffness = 50.0;

/// Damps motion along the surface normal. At 1, particles arrive without overshooting.
/// @min 0
uniform float damping_ratio = 1.0;

/// Beyond this distance the pull grows no further.
/// @unit m @above 0
uniform float reach = 1.0;

/// The kind of shape and its field, as parts/surfaces.glsl has them.
/// @result
uniform int kind;
/// @result
uniform ivec2 field;

#include "parts/fused_dialect.glsl"
#include "parts/surfaces.glsl"

Plane surface(vec3 p) {
    vec3 sides = kind == SHAPE_BOX ? size : vec3(radius, max(height, 0.0), 0.0);
    if (kind < SHAPE_MESH)
        return convexSurface(makeShape(kind, false, sides, 0.0, field), p);

    Shape solid = makeShape(kind, false, kind >= SHAPE_GRID ? vec3(scale) : size, 0.0, field);
    float run = kind == SHAPE_GRID ? 0.5 * fieldDetail(solid) : 1e-3 * (1.0 + length(p));
    return fieldSurface(solid, p, fieldValue(solid, p), run);
}

void main() {
    Plane nearest = surface((P - position) * orientation(rotation));
    vec3 outward = orientation(rotation) * nearest.up;

    // Three quarters of the highest frequency that this damping leaves stable.
    float fastest = 1.5 / (dt * (sqrt(damping_ratio * damping_ratio + 1.0) + damping_ratio));
    float stable = min(stiffness, fastest * fastest);
    float pull = stable * clamp(nearest.height, -reach, reach);
    accel -= outward * (pull + 2.0 * damping_ratio * sqrt(stable) * dot(vel, outward));
}
