// Appends the rows' events to a sink, in row order: the host's event list, or a sub-emitter's spawn
// requests. With COUNT, each work group only counts its events.
#include "work_group.glsl"
#include "event_sample.glsl"

uniform uint group_counts, sums, list, list_length, limit;
uniform uint request_size; // 0 for the host's list
uniform uint window_start, window_end;

// The sink's clock, in fixed point, at the substep's start and over its length. The host's counts
// seconds. A sub-emitter's counts substeps from `first_substep`, less END_TOLERANCE.
uniform uvec2 clock_start, clock_span;
uniform uvec2 first_substep;
uniform int last_substep; // by that clock
uniform float substep_seconds;
uniform uint aligns, inherited_count, inherited, inherited_columns, jumps;

const float END_TOLERANCE = 1e-6; // as in sim/lifecycle/children.c

uint count_row_events(uint row);
void write_row_events(uint row, uint slot);

bool is_listening(uint time) {
    return request_size == 0u || (time >= window_start && time < window_end);
}

uvec2 sink_clock(uint time) {
    return fixed_sum(clock_start, share_of(clock_span, time));
}

void store_vector(uint words, vec3 v) {
    store_vec3(uvec3(words, words + 1u, words + 2u), 0u, v);
}

void write_event(uint row, uint slot, uint event, event_sample at) {
    uint words = list + slot * EVENT_WORDS;
    store(words, EVENT_NUMBER, event);
    store(words, EVENT_ID, load(id, row));
    uvec2 time = fixed_as_double(sink_clock(at.time));
    store(words, EVENT_TIME, time.x);
    store(words, EVENT_TIME + 1u, time.y);
    store_vector(words + EVENT_POSITION, at.position);
    store_vector(words + EVENT_VELOCITY, at.velocity);
    store_vector(words + EVENT_NORMAL, at.normal);
}

// The shortest rotation from the y axis, as a quaternion of any length.
vec4 rotation_from_y(vec3 axis) {
    axis *= dot(axis, axis) > 0.0 ? inversesqrt(dot(axis, axis)) : 0.0;
    return axis.y < -0.999999 ? vec4(1.0, 0.0, 0.0, 0.0) : vec4(axis.z, 0.0, -axis.x, 1.0 + axis.y);
}

void schedule_request(uint words, uint time) {
    uvec2 clock = sink_clock(time);
    int substep = clamp(int(clock.y), 0, last_substep);
    uvec2 number = fixed_sum(first_substep, uvec2(substep, 0u));
    store(words, REQUEST_SUBSTEP, number.x);
    store(words, REQUEST_SUBSTEP + 1u, number.y);

    float left = float(substep - int(clock.y)) + float(~clock.x) / FIXED_ONE - END_TOLERANCE;
    store_float(words, REQUEST_DT, clamp(left, 0.0, 1.0) * substep_seconds);
}

uint jump_halves(uint row) {
    return jumps == NO_ARRAY ? 0u : load(jumps, row);
}

void write_request(uint row, uint slot, event_sample at) {
    uint words = list + slot * REQUEST_WORDS;
    schedule_request(words, at.time);
    store(words, REQUEST_COUNT, request_size);
    store(words, REQUEST_PARENT, load(id, row));
    store(words, REQUEST_JUMPS, jump_halves(row) / 2u);

    vec4 rotation = vec4(0.0, 0.0, 0.0, 1.0);
    if (aligns != 0u)
        rotation = rotation_from_y(dot(at.normal, at.normal) > 0.0 ? at.normal : at.velocity);
    store_vector(words + REQUEST_FRAME + FRAME_P, at.position);
    store_vector(words + REQUEST_FRAME + FRAME_VEL, at.velocity);
    store_vector(words + REQUEST_FRAME + FRAME_ROTATION, rotation.xyz);
    store_float(words, REQUEST_FRAME + FRAME_ROTATION + 3u, rotation.w);

    for (uint k = 0u; k < inherited_count; k++)
        store(inherited, slot * inherited_count + k, load(load(inherited_columns, k), row));
}

void main() {
    uint row;
    uint group = group_index();
    bool has_row = thread_row(rows, row);

#ifdef COUNT
    uint count = has_row ? count_row_events(row) : 0u;
    if (count > 0u)
        atomic_add(group_counts, group, count);
#else
    uint slot = 0u;
    bool has_rows = group * GROUP_SIZE < extent_count(rows);
    if (group_uniform(has_rows ? load(sums, group + 1u) - load(sums, group) : 0u) > 0u) {
        uint total;
        slot = load(list_length, 0u) + load(sums, group) +
                group_exclusive_sum(has_row ? count_row_events(row) : 0u, total);
        if (gl_LocalInvocationIndex == 0u)
            store(group_counts, group, 0u);
    }
    if (has_row)
        write_row_events(row, slot);
#endif
}
