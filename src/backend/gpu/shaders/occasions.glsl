// A point at the time of one of its events, as in sim/lifecycle/events.c. Times are doubles there and here,
// so that both put a child in the same substep.
#include "finite.glsl"
#include "turns.glsl"

uniform uint rows, counters, dead, id;
uniform uvec3 P, vel, start, hit_P, hit_N;
uniform uint hit_since, age, life, dt, raised;
uniform uint number, raised_mask, is_at_birth;
uniform uvec2 now_start, now_length, now_end, step_number, step_rate;
uniform uint change; // of space: none, into the world, or out of it
uniform vec3 from_position;
uniform vec4 from_rotation;
uniform vec3 to_position;
uniform vec4 to_rotation;

#define LONG packDouble2x32

struct occasion {
    double time;
    vec3 position, velocity, normal;
};

bool is_sound(occasion at) {
    return is_finite(at.position) && is_finite(at.velocity) && is_finite(at.normal);
}

double row_dt(uint row) {
    if (dt != NO_ARRAY && row >= load(counters + NEWBORN, 4u))
        return load_float(dt, row);
    return LONG(now_length);
}

// The point as its columns have it, `since` seconds before the substep's end.
occasion as_it_is(uint row, double since) {
    double time = since < LONG(now_length) ? LONG(now_end) - max(since, 0.0lf) : LONG(now_start);
    return occasion(time, load_vec3(P, row), load_vec3(vel, row), vec3(0.0));
}

// One that died of age stopped on the way.
occasion end_of_path(uint row) {
    if (life == NO_ARRAY || !(load_float(age, row) > load_float(life, row)))
        return as_it_is(row, 0.0lf);

    double overdue = double(load_float(age, row)) - double(load_float(life, row));
    double whole = row_dt(row);
    occasion at = as_it_is(row, min(overdue, whole));
    at.position =
        mix(at.position, load_vec3(start, row), overdue < whole ? float(overdue / whole) : 1.0);
    return at;
}

// Of a spot that is fixed to the sim, over this step.
vec3 carried_velocity(vec3 local) {
    vec3 travel = (turned(to_rotation, local) + to_position) -
                  (turned(from_rotation, local) + from_position);
    return travel * float(LONG(step_rate));
}

occasion in_hearers_space(occasion at) {
    if (change == 0u)
        return at;

    float part = float(at.time * LONG(step_rate) - LONG(step_number));
    vec3 origin = mix(from_position, to_position, part);
    vec4 end = dot(from_rotation, to_rotation) < 0.0 ? -to_rotation : to_rotation;
    vec4 turn = normalize(mix(from_rotation, end, part));
    if (change == 1u)
        return occasion(at.time, turned(turn, at.position) + origin,
                        turned(turn, at.velocity) + carried_velocity(at.position),
                        turned(turn, at.normal));

    turn.xyz = -turn.xyz;
    vec3 local = turned(turn, at.position - origin);
    return occasion(at.time, local, turned(turn, at.velocity - carried_velocity(local)),
                    turned(turn, at.normal));
}
