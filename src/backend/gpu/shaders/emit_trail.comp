// Emits a trail's points along each row's path through the substep.
#include "event_sink.glsl"

uniform uint remainder, dropped;
uniform uvec2 per_substep; // births, in fixed point
uniform float per_metre;
uniform uint ends_ribbons;
uniform uvec3 previous; // P, to interpolate from

const uvec2 BIRTH_TOLERANCE = uvec2(4u, 0u); // as in sim/lifecycle/events.c

// A row's births, spread evenly along its path. `carry` is the fraction left by the last substep.
// It and `flow` are in fixed point.
struct trail {
    event_sample from, to;
    uvec2 flow, carry;
    bool is_sound;
};

bool has_just_jumped(uint row) {
    return jump_halves(row) % 2u == 1u;
}

trail trail_of(uint row) {
    uint whole = row_ticks(row);
    event_sample to = event_sample(TICKS, load_vec3(P, row), load_vec3(vel, row), vec3(0.0));
    event_sample from = event_sample(TICKS - whole, load_vec3(start, row), to.velocity, vec3(0.0));
    if (has_just_jumped(row))
        to.position = from.position;
    trail found = trail(to_sink_space(from), to_sink_space(stop_at_death(row, to, whole)), uvec2(0u),
                        fixed_product(load_float(remainder, row), 1.0), false);

    float metres = per_metre > 0.0 ? distance(found.from.position, found.to.position) : 0.0;
    found.is_sound = is_finite_sample(found.from) && is_finite_sample(found.to) && is_finite(metres);
    if (found.is_sound)
        found.flow = fixed_sum(share_of(per_substep, found.to.time - found.from.time),
                               per_metre * metres < float(MAX_FLOW) ? fixed_product(per_metre, metres)
                                                                    : uvec2(0u, MAX_FLOW));
    return found;
}

uint birth_count(trail path) {
    return path.is_sound ? fixed_sum(fixed_sum(path.carry, path.flow), BIRTH_TOLERANCE).y : 0u;
}

event_sample birth_along(trail path, uint k) {
    float flowed = max(fixed_to_float(fixed_difference(uvec2(0u, k + 1u), path.carry)), 0.0);
    float flow = fixed_to_float(path.flow);
    float fraction = flowed == 0.0 ? 0.0 : flowed < flow ? flowed / flow : 1.0;

    uint span = path.to.time - path.from.time;
    uint time = path.from.time + min(fixed_scaled(fixed_product(fraction, 1.0), span, 0).y, span);
    return event_sample(time, mix(path.from.position, path.to.position, fraction),
                        path.to.velocity, vec3(0.0));
}

// How many of the births come before `time`, by a binary search.
uint births_before(trail path, uint time) {
    if (path.to.time < time)
        return birth_count(path);

    uint low = 0u;
    for (uint high = path.from.time < time ? birth_count(path) : 0u; low < high;) {
        uint middle = low + (high - low) / 2u;
        bool is_earlier = birth_along(path, middle).time < time;
        low = is_earlier ? middle + 1u : low;
        high = is_earlier ? high : middle;
    }
    return low;
}

// The births between the emitter's start and stop times, from the one numbered `first` on.
uint due_births(trail path, out uint first) {
    first = births_before(path, window_start);
    return max(births_before(path, window_end), first) - first;
}

// No more than the queue holds, and so few that the sum over all rows fits 32 bits.
uint kept_births(uint due) {
    return min(due, min(limit, (0xffffffffu - limit) / extent_count(rows) - 1u));
}

// Whether a ribbon gets a last point, as its parent dies or jumps, or the trail stops.
bool ends_ribbon(uint row, trail path, out event_sample at) {
    bool stops = path.to.time >= window_end && path.from.time < window_end;
    at = path.to;
    if (stops) {
        at.position = mix(path.from.position, at.position,
                          part_of(window_end - path.from.time, at.time - path.from.time));
        at.time = window_end - 1u;
    }

    bool is_dead = (load(dead, row / 32u) >> row % 32u & 1u) != 0u;
    return ends_ribbons != 0u && path.is_sound && (stops || is_dead || has_just_jumped(row)) &&
           is_listening(at.time);
}

uint count_row_events(uint row) {
    trail path = trail_of(row);
    uint first;
    event_sample last;
    return kept_births(due_births(path, first)) + uint(ends_ribbon(row, path, last));
}

void write_row_events(uint row, uint slot) {
    trail path = trail_of(row);
    uint first;
    uint due = due_births(path, first);
    uint kept = kept_births(due);
    for (uint k = 0u; k < kept && slot + k < limit; k++)
        write_request(row, slot + k, birth_along(path, first + k));

    event_sample last;
    if (ends_ribbon(row, path, last) && slot + kept < limit)
        write_request(row, slot + kept, last);

    uvec2 carry = fixed_difference(fixed_sum(path.carry, path.flow), uvec2(0u, birth_count(path)));
    store_float(remainder, row, has_just_jumped(row) ? 1.0 : max(fixed_to_float(carry), 0.0));
    if (has_just_jumped(row) && previous.x != NO_ARRAY)
        store_vec3(previous, row, load_vec3(P, row));
    if (due > kept)
        atomic_add_long(dropped, uvec2(due - kept, 0u));
}
