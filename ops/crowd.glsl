/// Makes the points agents that walk over a map to their goals. It stands under a system's own
/// `crowd:` key, and runs in place of the integrator.
/// @lists update
/// @solver crowd
/// @key map map The ground: {file}, {rows} or {size}, with cell, legend, subdivide and patches.
/// @key goals list Each is {position, radius, size, group, exit}.
/// @key groups list Each is {speed, radius}. A point's `group` attribute picks one, from 0.
/// @key overlays list To draw on the map: any of density, pressure and flow.

/// How fast an agent walks.
/// @unit m/s @min 0 @max 1000000
uniform float speed = 4.0;

/// Of an agent's disc.
/// @unit m @fixed @min 0
uniform float radius = 0.2;

/// The most agents that pressure lets stand together.
/// @unit 1/m^2 @above 0 @max 1e12
uniform float max_density = 2.5;

/// The most that steering gives; 0 for enough to turn within a cell.
/// @unit m/s^2 @min 0 @max 1e9
uniform float acceleration = 0.0;

/// The cost that routes add to a full cell, in multiples of its own. From about 2, a crowd uses a
/// second door.
/// @min 0 @max 16
uniform float congestion = 0.0;

/// Agents slow down as density rises, by Weidmann's curve.
/// @fixed
uniform bool pedestrians = false;

/// Agents' discs push each other apart.
/// @fixed
uniform bool contacts = false;

/// The cells that a step may spend on rebuilding routes.
/// @fixed @min 1
uniform int route_budget = 32768;

/// Of the pressure solve. More hold the limit more firmly.
/// @fixed @min 1 @max 1000
uniform int iterations = 4;

/// @result
uniform float leaving;

void main() {
    vel.z = 0.0;
    if (leaving > 0.0)
        kill();
}
