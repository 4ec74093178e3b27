// Samples a point at the time of an event, as sim/lifecycle/events.c does. That has times in
// doubles. Here a time is a tick: one of TICKS equal parts of the substep.
#include "finite.glsl"
#include "fixed_point.glsl"
#include "quaternion.glsl"

uniform uint rows, counters, dead, id;
uniform uvec3 P, vel, start, hit_P, hit_N;
uniform uint hit_since, age, life, dt, raised;
uniform uint number, raised_mask, is_at_birth;
uniform vec2 ticks_per_second; // the sum of the two
uniform vec2 step_span;        // the part of the step before this substep, and in it
uniform uint change; // of space: none, into the world, or out of it
uniform vec3 source_map, sink_map;
uniform vec3 from_position;
uniform vec4 from_rotation;
uniform vec3 to_position;
uniform vec4 to_rotation;
uniform vec3 sim_velocity, sim_spin, sim_scale;

const uint TICKS = 1u << TICK_BITS;

struct event_sample {
    uint time;
    vec3 position, velocity, normal;
};

bool is_finite_sample(event_sample at) {
    return is_finite(at.position) && is_finite(at.velocity) && is_finite(at.normal);
}

// Exactly 1 for the whole, which a GPU's division need not give.
float part_of(uint ticks, uint whole) {
    return ticks < whole ? float(ticks) / float(whole) : 1.0;
}

// A quantity that grows by `total` in a substep, after so many ticks.
uvec2 share_of(uvec2 total, uint ticks) {
    return fixed_scaled(total, ticks, int(TICK_BITS));
}

// At most a substep's.
uint ticks_in(float seconds) {
    if (!is_finite(seconds) || seconds * ticks_per_second.x > 2.0 * float(TICKS))
        return TICKS;

    seconds = max(seconds, 0.0);
    uvec2 ticks = fixed_sum(fixed_product(seconds, ticks_per_second.x),
                            fixed_product(seconds, ticks_per_second.y));
    return min(ticks.y + (ticks.x >> 31), TICKS);
}

// Of the substep, that the row has lived through.
uint row_ticks(uint row) {
    bool is_newborn = dt != NO_ARRAY && row >= load(counters + NEWBORN, 4u);
    return is_newborn ? ticks_in(load_float(dt, row)) : TICKS;
}

// A point that died of age stopped partway through the substep. `at` is at the substep's end, and
// `whole` is the row's ticks.
event_sample stop_at_death(uint row, event_sample at, uint whole) {
    float seconds = life == NO_ARRAY ? 0.0 : load_float(age, row) - load_float(life, row);
    if (!(seconds > 0.0))
        return at;

    uint overdue = ticks_in(seconds);
    at.time -= min(overdue, whole);
    at.position = mix(at.position, load_vec3(start, row), part_of(overdue, whole));
    return at;
}

// `offset` leads from the sim's position to a point that moves with the sim.
vec3 velocity_at(vec3 offset) {
    return sim_velocity + cross(sim_spin, offset);
}

event_sample cross_sim_frame(event_sample at) {
    float fraction = clamp(step_span.x + step_span.y * part_of(at.time, TICKS), 0.0, 1.0);
    vec3 origin = mix(from_position, to_position, fraction);
    vec4 end = dot(from_rotation, to_rotation) < 0.0 ? -to_rotation : to_rotation;
    vec4 rotation = normalize(mix(from_rotation, end, fraction));
    if (change == 1u) {
        vec3 offset = rotate_vector(rotation, at.position * sim_scale);
        return event_sample(at.time, offset + origin,
                            rotate_vector(rotation, at.velocity * sim_scale) + velocity_at(offset),
                            rotate_vector(rotation, at.normal * sign(sim_scale)));
    }

    rotation.xyz = -rotation.xyz;
    vec3 offset = at.position - origin;
    return event_sample(at.time, rotate_vector(rotation, offset) / sim_scale,
                        rotate_vector(rotation, at.velocity - velocity_at(offset)) / sim_scale,
                        rotate_vector(rotation, at.normal) * sign(sim_scale));
}

event_sample to_sink_space(event_sample at) {
    at.position += source_map;
    if (change != 0u)
        at = cross_sim_frame(at);
    at.position -= sink_map;
    return at;
}
