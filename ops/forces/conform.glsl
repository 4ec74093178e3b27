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

/// The acceleration for each metre from the surface. Keep it below the square of the substeps per
/// second.
/// @unit 1/s^2 @min 0
uniform float stiffness = 50.0;

/// Damps motion along the surface normal. At 1, particles arrive without overshooting.
/// @min 0
uniform float damping_ratio = 1.0;

/// Beyond this distance the pull grows no further.
/// @unit m @above 0
uniform float reach = 1.0;

#include "parts/distance_field.glsl"
#include "parts/gradient.glsl"
#include "parts/height_field.glsl"
#include "parts/surfaces.glsl"

const int SPHERE = 0, BOX = 1, CAPSULE = 2, PLANE = 3, HEIGHT = 4;

float field(vec3 p) {
    return shape == HEIGHT ? heightAbove(p) : signedDistance(p);
}

vec4 surface(vec3 p) {
    if (shape == SPHERE)
        return sphereSurface(p, radius);
    if (shape == BOX)
        return boxSurface(p, size);
    if (shape == CAPSULE)
        return capsuleSurface(p, radius, max(height, 0.0));
    if (shape == PLANE)
        return vec4(0.0, 1.0, 0.0, p.y);
    return fieldSurface(p, field(p), hasGrid ? 0.5 * gridCell() : 1e-3 * (1.0 + length(p)));
}

void main() {
    vec4 nearest = surface((P - position) * orientation(rotation));
    vec3 outward = orientation(rotation) * nearest.xyz;
    float pull = stiffness * clamp(nearest.w, -reach, reach);
    accel -= outward * (pull + 2.0 * damping_ratio * sqrt(stiffness) * dot(vel, outward));
}
