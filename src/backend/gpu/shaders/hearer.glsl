// Appends what the rows have to tell to a list, in their order: the host's events, or a
// sub-emitter's litters. With COUNT each group only tallies its own.
#include "group.glsl"
#include "occasions.glsl"

uniform uint tallies, sums, list, list_length, most;
uniform uint litter_size; // 0 for the host's list
uniform uvec2 opens, closes, children_rate, first_substep, last_substep;
uniform uint aligns, inherited_count, inherited, inherited_columns;

const double ON_THE_END = 1e-6lf; // as in sim/lifecycle/children.c

uint count_news(uint row);
void write_news(uint row, uint place);

bool is_listening(double time) {
    return litter_size == 0u || (time >= LONG(opens) && time < LONG(closes));
}

void store_vector(uint words, vec3 v) {
    store_vec3(uvec3(words, words + 1u, words + 2u), 0u, v);
}

void write_event(uint row, uint place, uint event, occasion at) {
    uint words = list + place * EVENT_WORDS;
    store(words, EVENT_NUMBER, event);
    store(words, EVENT_ID, load(id, row));
    store(words, EVENT_TIME, unpackDouble2x32(at.time).x);
    store(words, EVENT_TIME + 1u, unpackDouble2x32(at.time).y);
    store_vector(words + EVENT_POSITION, at.position);
    store_vector(words + EVENT_VELOCITY, at.velocity);
    store_vector(words + EVENT_NORMAL, at.normal);
}

// The shortest turn from the y axis, as a quaternion of any length.
vec4 turn_from_y(vec3 axis) {
    axis *= dot(axis, axis) > 0.0 ? inversesqrt(dot(axis, axis)) : 0.0;
    return axis.y < -0.999999 ? vec4(1.0, 0.0, 0.0, 0.0) : vec4(axis.z, 0.0, -axis.x, 1.0 + axis.y);
}

void time_litter(uint words, double time) {
    precise double substeps = time * LONG(children_rate);
    double substep =
        clamp(ceil(substeps - ON_THE_END) - 1.0lf, LONG(first_substep), LONG(last_substep));
    double high = floor(substep / 4294967296.0lf);
    store(words, LITTER_SUBSTEP, uint(substep - high * 4294967296.0lf));
    store(words, LITTER_SUBSTEP + 1u, uint(int(high)));

    double left = clamp(substep + 1.0lf - substeps, 0.0lf, 1.0lf);
    store_float(words, LITTER_DT, float(left / LONG(children_rate)));
}

void write_litter(uint row, uint place, occasion at) {
    uint words = list + place * LITTER_WORDS;
    time_litter(words, at.time);
    store(words, LITTER_COUNT, litter_size);
    store(words, LITTER_PARENT, load(id, row));

    vec4 turn = vec4(0.0, 0.0, 0.0, 1.0);
    if (aligns != 0u)
        turn = turn_from_y(dot(at.normal, at.normal) > 0.0 ? at.normal : at.velocity);
    store_vector(words + LITTER_FRAME + FRAME_P, at.position);
    store_vector(words + LITTER_FRAME + FRAME_VEL, at.velocity);
    store_vector(words + LITTER_FRAME + FRAME_TURN, turn.xyz);
    store_float(words, LITTER_FRAME + FRAME_TURN + 3u, turn.w);

    for (uint k = 0u; k < inherited_count; k++)
        store(inherited, place * inherited_count + k, load(load(inherited_columns, k), row));
}

void main() {
    uint row;
    uint group = group_index();
    bool has_row = own_row(rows, row);

#ifdef COUNT
    uint news = has_row ? count_news(row) : 0u;
    if (news > 0u)
        atomic_add(tallies, group, news);
#else
    uint place = 0u;
    bool has_rows = group * GROUP_SIZE < extent_count(rows);
    if (has_rows && load(sums, group + 1u) > load(sums, group)) {
        uint total;
        place = load(list_length, 0u) + load(sums, group) +
                sum_before(has_row ? count_news(row) : 0u, total);
        if (gl_LocalInvocationIndex == 0u)
            store(tallies, group, 0u);
    }
    if (has_row)
        write_news(row, place);
#endif
}
