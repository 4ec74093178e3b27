/// Holds `rope`, `cloth` and `cloth_mesh` particles together, with their shape at birth as the rest
/// shape. List colliders after this operator; with any, it raises the system's substeps to 240 a
/// second.
/// @lists update
/// @solver constraints

/// Whether a particle is held in place, such as "uv.x == 0.0".
/// @default false
uniform bool pin = false;

/// The position to hold a pinned particle at. If left out, the particle stays where it is.
/// @unit m @default P
uniform vec3 anchor = vec3(0.0);

/// How easily the material stretches: a rope's strain per newton, or metres per newton for an edge
/// of cloth.
/// @min 0
uniform float stretch = 0.0;

/// Extra stretch for the diagonals of a cloth's squares, which lets the cloth drape.
/// @unit m/N @min 0
uniform float shear = 0.0;

/// The bending stiffness: in N m^2 for rope, and N m for cloth.
/// @min 0
uniform float bending = 0.0;

/// The air's velocity at a particle. It has an effect only with `drag`.
/// @unit m/s
uniform vec3 wind = vec3(0.0);

/// Air resistance: air that meets cloth face on at speed u accelerates it by drag * u^2. Use about
/// 6 for light fabric.
/// @unit 1/m @min 0
uniform float drag = 0.0;

/// Whether cloth collides with itself, and with the system's other cloths and ropes.
uniform bool self_collision = true;

/// The distance that `self_collision` keeps between particles. With 0 it suits each cloth's spacing,
/// and ropes do not collide with ropes. Under 0.8 of the spacing, it is slower.
/// @unit m @min 0 @max 1e6
uniform float thickness = 0.0;

/// The solver's internal steps per second. A higher rate makes a long rope or a fine cloth stiffer.
/// If left out, it is raised as far as the fineness of the links and the cloth's speed need.
/// @unit 1/s @min 1 @max 1000000
uniform float rate = 3000.0;

/// @result
uniform float fan_size;

/// @result
uniform mat3 spokes_a;

/// @result
uniform mat3 spokes_b;

/// @result
uniform mat3 spokes_c;

/// @result
uniform vec3 edge_push;

/// @result
uniform vec3 edge_normal;

/// @result
uniform float doubtful_spokes;

/// @result
uniform mat3 travels_a;

/// @result
uniform mat3 travels_b;

/// @result
uniform mat3 travels_c;

void main() {}
