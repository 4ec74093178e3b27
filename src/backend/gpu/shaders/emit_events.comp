// Finds the rows' events of one kind: raised, birth, collision or death.
#include "event_sink.glsl"

// A bit for each of the row's events, and the sample that they share. A driver's time to compile
// grows quickly with the number of places that load or store, so the row is sampled only here.
uint row_events = 0u;
event_sample row_sample = event_sample(0u, vec3(0.0), vec3(0.0), vec3(0.0));

uint count_row_events(uint row) {
    bool is_hit = number == MOTE_EVENT_COLLISION;
    bool is_death = number == MOTE_EVENT_DEATH;
    vec3 normal = is_hit ? load_vec3(hit_N, row) : vec3(0.0);
    uint events = is_hit ? uint(dot(normal, normal) != 0.0) : 1u;
    if (number == 0u || is_death) {
        uint word = load(is_death ? dead : raised, is_death ? row / 32u : row);
        events = is_death ? word >> row % 32u & 1u : word & raised_mask;
    }
    if (events == 0u)
        return 0u;

    uint whole = row_ticks(row);
    row_sample = event_sample(TICKS, load_vec3(is_hit ? hit_P : P, row), load_vec3(vel, row), normal);
    if (is_hit)
        row_sample.time -= ticks_in(load_float(hit_since, row));
    else if (is_at_birth != 0u)
        row_sample.time -= is_death ? TICKS : whole;
    else if (is_death)
        row_sample = stop_at_death(row, row_sample, whole);

    row_events = is_finite_sample(row_sample) && is_listening(row_sample.time) ? events : 0u;
    return bitCount(row_events);
}

// Follows count_row_events, unless the row's group has no events.
void write_row_events(uint row, uint slot) {
    event_sample at = to_sink_space(row_sample);
    for (uint events = row_events; events != 0u && slot < limit; events &= events - 1u) {
        if (request_size == 0u)
            write_event(row, slot++, number + findLSB(events), at);
        else
            write_request(row, slot++, at);
    }
}
