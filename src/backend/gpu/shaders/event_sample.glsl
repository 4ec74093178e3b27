// Samples a point at the time of an event, as sim/lifecycle/events.c does. Both use double times,
// so that both put a child in the same substep.
#include "finite.glsl"
#include "quaternion.glsl"

uniform uint rows, counters, dead, id;
uniform uvec3 P, vel, start, hit_P, hit_N;
uniform uint hit_since, age, life, dt, raised;
uniform uint number, raised_mask, is_at_birth;
uniform uvec2 now_start, now_length, now_end, step_number, step_rate;
uniform uint change; // of space: none, into the world, or out of it
uniform vec3 source_map, sink_map;
uniform vec3 from_position;
uniform vec4 from_rotation;
uniform vec3 to_position;
uniform vec4 to_rotation;
uniform vec3 sim_velocity, sim_spin;

#define AS_DOUBLE packDouble2x32

struct event_sample {
    double time;
    vec3 position, velocity, normal;
};

bool is_finite_sample(event_sample at) {
    return is_finite(at.position) && is_finite(at.velocity) && is_finite(at.normal);
}

double row_dt(uint row) {
    if (dt != NO_ARRAY && row >= load(counters + NEWBORN, 4u))
        return load_float(dt, row);
    return AS_DOUBLE(now_length);
}

// The point as its columns have it, `since` seconds before the substep's end.
event_sample sample_point(uint row, double since) {
    double time = since < AS_DOUBLE(now_length) ? AS_DOUBLE(now_end) - max(since, 0.0lf)
                                                : AS_DOUBLE(now_start);
    return event_sample(time, load_vec3(P, row), load_vec3(vel, row), vec3(0.0));
}

// A point that died of age stopped partway through the substep.
event_sample end_of_path(uint row) {
    if (life == NO_ARRAY || !(load_float(age, row) > load_float(life, row)))
        return sample_point(row, 0.0lf);

    double overdue = double(load_float(age, row)) - double(load_float(life, row));
    double whole = row_dt(row);
    event_sample at = sample_point(row, min(overdue, whole));
    at.position =
        mix(at.position, load_vec3(start, row), overdue < whole ? float(overdue / whole) : 1.0);
    return at;
}

// `offset` leads from the sim's position to a point that moves with the sim.
vec3 velocity_at(vec3 offset) {
    return sim_velocity + cross(sim_spin, offset);
}

event_sample cross_sim_frame(event_sample at) {
    float fraction = clamp(float(at.time * AS_DOUBLE(step_rate) - AS_DOUBLE(step_number)), 0.0, 1.0);
    vec3 origin = mix(from_position, to_position, fraction);
    vec4 end = dot(from_rotation, to_rotation) < 0.0 ? -to_rotation : to_rotation;
    vec4 rotation = normalize(mix(from_rotation, end, fraction));
    if (change == 1u) {
        vec3 offset = rotate_vector(rotation, at.position);
        return event_sample(at.time, offset + origin,
                            rotate_vector(rotation, at.velocity) + velocity_at(offset),
                            rotate_vector(rotation, at.normal));
    }

    rotation.xyz = -rotation.xyz;
    vec3 offset = at.position - origin;
    return event_sample(at.time, rotate_vector(rotation, offset),
                        rotate_vector(rotation, at.velocity - velocity_at(offset)),
                        rotate_vector(rotation, at.normal));
}

event_sample to_sink_space(event_sample at) {
    at.position += source_map;
    if (change != 0u)
        at = cross_sim_frame(at);
    at.position -= sink_map;
    return at;
}
