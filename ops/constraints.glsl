/// Holds the points of `rope`, `cloth` and `cloth_mesh` in the shape that they were born in, as far
/// as their material does. Colliders go after it.
/// @lists update
/// @solver constraints

/// Whether a point is held in place, such as "uv.x == 0.0".
/// @default false
uniform bool pin = false;

/// Where a pinned point is to be. If this is left out, it stays where it is.
/// @unit m @default P
uniform vec3 anchor = vec3(0.0);

/// How far the material gives: a rope's strain per newton, or metres per newton for an edge of cloth.
/// @min 0
uniform float stretch = 0.0;

/// How much further the diagonals of a cloth's squares give, which lets it drape.
/// @unit m/N @min 0
uniform float shear = 0.0;

/// How hard it is to bend: in N m^2 for rope, and N m for cloth.
/// @min 0
uniform float bending = 0.0;

/// The velocity of the air at a point. It acts through `drag`.
/// @unit m/s
uniform vec3 wind = vec3(0.0);

/// Air that meets cloth face on at speed u gives it an acceleration of drag u^2. Light fabric has
/// about 6.
/// @unit 1/m @min 0
uniform float drag = 0.0;

/// The solver's own small steps. More hold a long rope or a fine cloth more firmly.
/// @unit 1/s @min 1 @max 1000000
uniform float rate = 3000.0;

void main() {}
