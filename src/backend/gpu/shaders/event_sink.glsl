// Appends the rows' events to a sink, in row order: the host's event list, or a sub-emitter's spawn
// requests. With COUNT, each work group only counts its events.
#include "work_group.glsl"
#include "event_sample.glsl"

uniform uint group_counts, sums, list, list_length, limit;
uniform uint request_size; // 0 for the host's list
uniform uvec2 window_start, window_end, children_rate, first_substep, last_substep;
uniform uint aligns, inherited_count, inherited, inherited_columns;

const double END_TOLERANCE = 1e-6lf; // as in sim/lifecycle/children.c

uint count_row_events(uint row);
void write_row_events(uint row, uint slot);

bool is_listening(double time) {
    return request_size == 0u || (time >= AS_DOUBLE(window_start) && time < AS_DOUBLE(window_end));
}

void store_vector(uint words, vec3 v) {
    store_vec3(uvec3(words, words + 1u, words + 2u), 0u, v);
}

void write_event(uint row, uint slot, uint event, event_sample at) {
    uint words = list + slot * EVENT_WORDS;
    store(words, EVENT_NUMBER, event);
    store(words, EVENT_ID, load(id, row));
    store(words, EVENT_TIME, unpackDouble2x32(at.time).x);
    store(words, EVENT_TIME + 1u, unpackDouble2x32(at.time).y);
    store_vector(words + EVENT_POSITION, at.position);
    store_vector(words + EVENT_VELOCITY, at.velocity);
    store_vector(words + EVENT_NORMAL, at.normal);
}

// The shortest rotation from the y axis, as a quaternion of any length.
vec4 rotation_from_y(vec3 axis) {
    axis *= dot(axis, axis) > 0.0 ? inversesqrt(dot(axis, axis)) : 0.0;
    return axis.y < -0.999999 ? vec4(1.0, 0.0, 0.0, 0.0) : vec4(axis.z, 0.0, -axis.x, 1.0 + axis.y);
}

void schedule_request(uint words, double time) {
    precise double substeps = time * AS_DOUBLE(children_rate);
    double substep = clamp(ceil(substeps - END_TOLERANCE) - 1.0lf, AS_DOUBLE(first_substep),
                           AS_DOUBLE(last_substep));
    double high = floor(substep / 4294967296.0lf);
    store(words, REQUEST_SUBSTEP, uint(substep - high * 4294967296.0lf));
    store(words, REQUEST_SUBSTEP + 1u, uint(int(high)));

    double left = clamp(substep + 1.0lf - substeps, 0.0lf, 1.0lf);
    store_float(words, REQUEST_DT, float(left / AS_DOUBLE(children_rate)));
}

void write_request(uint row, uint slot, event_sample at) {
    uint words = list + slot * REQUEST_WORDS;
    schedule_request(words, at.time);
    store(words, REQUEST_COUNT, request_size);
    store(words, REQUEST_PARENT, load(id, row));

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
    if (has_rows && load(sums, group + 1u) > load(sums, group)) {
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
