// Finds the rows' events of one kind: raised, birth, collision or death.
#include "event_sink.glsl"

// A bit for each of the row's events, which all share one sample.
uint find_events(uint row, out event_sample at) {
    uint events = 1u;
    if (number == 0u)
        events = load(raised, row) & raised_mask;
    else if (number == MOTE_EVENT_DEATH)
        events = load(dead, row / 32u) >> row % 32u & 1u;
    else if (number == MOTE_EVENT_COLLISION)
        events = uint(dot(load_vec3(hit_N, row), load_vec3(hit_N, row)) != 0.0);

    at = event_sample(0u, vec3(0.0), vec3(0.0), vec3(0.0));
    if (events == 0u)
        return 0u;

    if (number == MOTE_EVENT_COLLISION) {
        at = sample_point(row, ticks_in(load_float(hit_since, row)));
        at.position = load_vec3(hit_P, row);
        at.normal = load_vec3(hit_N, row);
    } else if (number == MOTE_EVENT_DEATH) {
        at = is_at_birth != 0u ? sample_point(row, TICKS) : end_of_path(row);
    } else {
        at = sample_point(row, is_at_birth != 0u ? row_ticks(row) : 0u);
    }
    return is_finite_sample(at) && is_listening(at.time) ? events : 0u;
}

uint count_row_events(uint row) {
    event_sample at;
    return bitCount(find_events(row, at));
}

void write_row_events(uint row, uint slot) {
    event_sample at;
    for (uint events = find_events(row, at); events != 0u && slot < limit; events &= events - 1u) {
        if (request_size == 0u)
            write_event(row, slot++, number + findLSB(events), to_sink_space(at));
        else
            write_request(row, slot++, to_sink_space(at));
    }
}
