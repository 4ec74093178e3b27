// A fluid's two sweeps: with DENSITY for density, and without for forces. solvers/fluid/fluid.h
// explains the constants, and solvers/fluid/fluid_lanes.c the method.
#include "neighbour_grid.glsl"

uniform uvec3 push, P;
uniform uvec3 cover_slope;
uniform uint cover; // with its slope, the attribute collider_cover
uniform uint density, birth_density, strain, pressures, viscosity_scales, next_birth_densities;

uniform float reach, weight, slope_weight, stiffness, viscosity, cohesion;
uniform vec3 tank_min, tank_max;
uniform float spacing, wall_reach, wall_share;
uniform float drag_linear, drag_quadratic, drag_damping, drag_damping_speed;
uniform float return_speed, dt;

// The fractions that three walls fill, and how fast those fall with the distances.
vec3 wall_parts(vec3 distances, out vec3 slopes) {
    float unit = 1.0 / (wall_reach - 0.5 * spacing);
    vec3 u = clamp(wall_reach - distances, 0.0, wall_reach) * unit;
    vec3 curved = min(u, 1.0);
    vec3 cube = curved * curved * curved * wall_share;
    slopes = cube * (4.0 * unit);
    return cube * (4.0 * (u - curved) + curved);
}

// The fraction of a point's surroundings that is inside the tank.
float openness(vec3 position, out vec3 slope) {
    vec3 low_slopes, high_slopes;
    vec3 low = wall_parts(position - tank_min, low_slopes);
    vec3 high = wall_parts(tank_max - position, high_slopes);
    vec3 parts = max(1.0 - (low + high), 0.0);
    slope = (low_slopes - high_slopes) * parts.yxx * parts.zzy;
    return parts.x * parts.y * parts.z;
}

// As in solvers/fluid/fluid.h.
float settle(float before, float own_density) {
    float lowered = max(before / (1.0 + SETTLING_RATE * dt * abs(before)),
                        own_density * (1.0 - SETTLING_COMPRESSION));
    float rest = before > 0.0 ? min(min(lowered, before), own_density) : own_density;
    rest = max(rest, 1.0);
    return before == 0.0 ? -rest : rest;
}

float nearness(vec3 offset) {
    return max(1.0 - dot(offset, offset) / (reach * reach), 0.0);
}

float kernel(vec3 position, uint other) {
    float u = nearness(load_vec3(own_positions, other) - position);
    float square = u * u;
    return square * u * (KERNEL_CUBIC + square * square);
}

float density_of_newborn(search near, vec3 position) {
    float sum = 0.0;
    for (uint other; next_candidate(near, other);)
        if (load_float(birth_density, load(own_rows, other)) <= 0.0)
            sum += kernel(position, other);
    return sum * weight;
}

void compute_density(uint index, vec3 position) {
    float sum = 0.0;
    search begun = begin_search(index, reach);
    search near = begun;
    count_if_crowded(near);
    for (uint other; next_candidate(near, other);)
        sum += kernel(position, other);

    // A point that is not finite does not find itself.
    vec3 slope;
    float own_density = max(sum, 1.0 + KERNEL_CUBIC) * weight + (1.0 - openness(position, slope));
    uint row = load(own_rows, index);
    if (cover != NO_ARRAY)
        own_density += load_float(cover, row);

    float volume = 1.0 / own_density;
    float before = load_float(birth_density, row);
    float rise = own_density - load_float(density, row);
    float borne = PUMPING_COMPRESSION * before;
    if (rise > borne && before > 0.0 && own_density > before)
        before += max(min(rise, density_of_newborn(begun, position)) - borne, 0.0);

    float settled = settle(before, own_density);
    float compression = clamp(own_density - abs(settled), 0.0, MAX_COMPRESSION);
    add_strain(strain, index, extent_count(extent),
               abs(settled) == 1.0 ? compression / BEARABLE_COMPRESSION : 0.0);
    store_float(next_birth_densities, index, settled);
    store_float(pressures, index, compression * stiffness * volume * volume);
    store_float(viscosity_scales, index, min(volume * (1.0 + MAX_COMPRESSION), 1.0));
    store_float(density, row, own_density);
}

vec3 sum_forces(uint index, vec3 position, vec3 velocity, float pressure) {
    float own_viscosity = viscosity * load_float(viscosity_scales, index);
    vec3 sum = vec3(0.0);
    search near = begin_search(index, reach);
    for (uint other; next_candidate(near, other);) {
        vec3 away = position - load_vec3(own_positions, other);
        float u = nearness(away);
        if (u > 0.0) {
            float square = u * u;
            float separating = dot(velocity - load_vec3(own_velocities, other), away);
            float force = pressure + load_float(pressures, other) - own_viscosity * separating -
                          cohesion * (length(away) - spacing);
            sum += away * (force * square * (SLOPE_SQUARE + square * square));
        }
    }
    return sum * slope_weight;
}

vec3 wall_forces(vec3 position, vec3 velocity, float pressure) {
    vec3 slope;
    float walls = 1.0 - openness(position, slope);
    float squared = dot(velocity, velocity);
    float slow = drag_damping_speed * drag_damping_speed;
    float drag =
        sqrt(squared) * drag_quadratic + drag_damping * (slow / (slow + squared)) + drag_linear;
    bool is_outside = any(lessThan(min(position - tank_min, tank_max - position), vec3(0.0)));
    drag = is_outside ? 0.5 / dt : min(walls * drag, 0.5 / dt);
    return walls > 0.0 ? slope * pressure - velocity * drag : vec3(0.0);
}

// A lone drop has no pressure for a wall to push on, so no step may carry a point through one.
vec3 keep_inside(vec3 position, vec3 velocity, vec3 acceleration) {
    float gap = WALL_GAP * spacing;
    vec3 least = min((tank_min + gap - position) / dt, return_speed);
    vec3 most = max((tank_max - gap - position) / dt, -return_speed);
    return min(max(acceleration, (least - velocity) / dt), (most - velocity) / dt);
}

vec3 move_into_tank(uint row) {
    float gap = WALL_GAP * spacing;
    vec3 position = load_vec3(P, row);
    position = is_finite(position) ? min(max(position, tank_min + gap), tank_max - gap) : position;
    store_vec3(P, row, position);
    return position;
}

void main() {
    uint index = thread_index();
    if (index >= extent_count(extent))
        return;

    vec3 position = load_vec3(own_positions, index);
#ifdef DENSITY
    compute_density(index, position);
#else
    vec3 velocity = load_vec3(own_velocities, index);
    float pressure = load_float(pressures, index);
    vec3 sum =
        sum_forces(index, position, velocity, pressure) + wall_forces(position, velocity, pressure);

    uint row = load(own_rows, index);
    if (cover != NO_ARRAY)
        sum += load_vec3(cover_slope, row) * pressure;

    float settled = load_float(next_birth_densities, index);
    store_float(birth_density, row, settled);
    if (settled < 0.0)
        position = move_into_tank(row);
    store_vec3(push, row, keep_inside(position, velocity, sum));
#endif
}
