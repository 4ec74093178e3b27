// Finds the rows' events of one kind: raised, birth, collision or death.
#include "hearer.glsl"

// A bit for each of the row's events, which all have one occasion.
uint find_events(uint row, out occasion at) {
    uint events = 1u;
    if (number == 0u)
        events = load(raised, row) & raised_mask;
    else if (number == MOTE_EVENT_DEATH)
        events = load(dead, row / 32u) >> row % 32u & 1u;
    else if (number == MOTE_EVENT_COLLISION)
        events = uint(dot(load_vec3(hit_N, row), load_vec3(hit_N, row)) != 0.0);

    at = occasion(0.0lf, vec3(0.0), vec3(0.0), vec3(0.0));
    if (events == 0u)
        return 0u;

    if (number == MOTE_EVENT_COLLISION) {
        at = as_it_is(row, load_float(hit_since, row));
        at.position = load_vec3(hit_P, row);
        at.normal = load_vec3(hit_N, row);
    } else if (number == MOTE_EVENT_DEATH) {
        at = is_at_birth != 0u ? as_it_is(row, LONG(now_length)) : end_of_path(row);
    } else {
        at = as_it_is(row, is_at_birth != 0u ? row_dt(row) : 0.0lf);
    }
    return is_sound(at) && is_listening(at.time) ? events : 0u;
}

uint count_news(uint row) {
    occasion at;
    return bitCount(find_events(row, at));
}

void write_news(uint row, uint place) {
    occasion at;
    for (uint events = find_events(row, at); events != 0u && place < most; events &= events - 1u) {
        if (litter_size == 0u)
            write_event(row, place++, number + findLSB(events), in_hearers_space(at));
        else
            write_litter(row, place++, in_hearers_space(at));
    }
}
