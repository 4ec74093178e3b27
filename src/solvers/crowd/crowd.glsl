/// Turns the particles into agents that walk over a map to their goals. Write its parameters under
/// a system's `crowd:` key; it replaces the integrator.
/// @lists update
/// @solver crowd
/// @key map map The ground: {file}, {rows} or {size}, with cell, legend, subdivide and patches.
/// @key goals list Where agents go. Each goal is {position, radius, size, group, exit}.
/// @key groups list Each is {speed, radius}. An agent's `group` attribute picks one, counting from 0.
/// @key overlays list What to draw on the map: any of density, pressure and flow.

/// How fast an agent walks.
/// @unit m/s @min 0 @max 1000000
uniform float speed = 4.0;

/// An agent's radius.
/// @unit m @fixed @min 0
uniform float radius = 0.2;

/// The highest density of agents. Pressure pushes a denser crowd apart.
/// @unit 1/m^2 @above 0 @max 1e12
uniform float max_density = 2.5;

/// The highest acceleration from steering. 0 chooses enough to turn within one cell.
/// @unit m/s^2 @min 0 @max 1e9
uniform float acceleration = 0.0;

/// Makes routes avoid crowds: a full cell's cost rises by this multiple of its base cost. From
/// about 2, a crowd starts to use a second door.
/// @min 0 @max 16
uniform float congestion = 0.0;

/// Agents slow down as density rises, by Weidmann's curve.
/// @fixed
uniform bool pedestrians = false;

/// Agents' discs push each other apart.
/// @fixed
uniform bool contacts = false;

/// How far ahead agents look for collisions, to steer round each other and never overlap. The
/// lighter gives way. Above 0, it turns `contacts` on.
/// @unit s @fixed @min 0 @max 10
uniform float anticipation = 0.0;

/// The most map cells that one step processes when it rebuilds routes.
/// @fixed @min 1
uniform int route_budget = 32768;

/// Iterations of the pressure solver. More enforce `max_density` more strictly.
/// @fixed @min 1 @max 1000
uniform int iterations = 4;

/// @result
uniform float leaving;

void main() {
    vel.z = 0.0;
    if (leaving > 0.0)
        kill();
}
