// Emits a trail's points along each row's path through the substep.
#include "event_sink.glsl"

uniform uint remainder, dropped;
uniform uvec2 rate, per_metre;
uniform uint ends_ribbons;

// A row's births, spread evenly along its path. `carry` is the fraction left by the last substep.
struct trail {
    event_sample from, to;
    double flow, carry, births;
    bool is_sound;
};

trail trail_of(uint row) {
    event_sample from = sample_point(row, row_dt(row));
    from.position = load_vec3(start, row);
    trail found = trail(to_sink_space(from), to_sink_space(end_of_path(row)), 0.0lf,
                        load_float(remainder, row), 0.0lf, false);

    float metres = distance(found.from.position, found.to.position);
    precise double flow = AS_DOUBLE(rate) * (found.to.time - found.from.time);
    if (AS_DOUBLE(per_metre) > 0.0lf)
        flow += AS_DOUBLE(per_metre) * double(metres);

    if (is_finite_sample(found.from) && is_finite_sample(found.to) &&
        (is_finite(metres) || AS_DOUBLE(per_metre) == 0.0lf)) {
        found.is_sound = true;
        found.flow = clamp(flow, 0.0lf, 1e15lf);
        found.births = floor(found.carry + found.flow);
    }
    return found;
}

event_sample birth_along(trail path, double k) {
    double fraction = path.flow > 0.0lf ? max(k + 1.0lf - path.carry, 0.0lf) / path.flow : 0.0lf;
    precise double time = path.from.time + (path.to.time - path.from.time) * fraction;
    return event_sample(time, mix(path.from.position, path.to.position, float(fraction)),
                        path.to.velocity, vec3(0.0));
}

// How many of the births come before `time`, by a binary search.
double births_before(trail path, double time) {
    if (path.to.time < time)
        return path.births;

    double low = 0.0lf;
    for (double high = path.from.time < time ? path.births : 0.0lf; low < high;) {
        double middle = floor((low + high) / 2.0lf);
        bool is_earlier = birth_along(path, middle).time < time;
        low = is_earlier ? middle + 1.0lf : low;
        high = is_earlier ? high : middle;
    }
    return low;
}

// The births between the emitter's start and stop times, from the one numbered `first` on.
double due_births(trail path, out double first) {
    first = births_before(path, AS_DOUBLE(window_start));
    return max(births_before(path, AS_DOUBLE(window_end)) - first, 0.0lf);
}

// No more than the queue holds, and so few that the sum over all rows fits 32 bits.
uint kept_births(double due) {
    return uint(min(due, double(min(limit, (0xffffffffu - limit) / extent_count(rows) - 1u))));
}

// Whether a ribbon gets a last point, as its parent dies or the trail stops.
bool ends_ribbon(uint row, trail path, out event_sample at) {
    double stop = AS_DOUBLE(window_end);
    bool stops = path.to.time >= stop && path.from.time < stop;
    at = path.to;
    if (stops) {
        float fraction = float((stop - path.from.time) / (at.time - path.from.time));
        at.position = mix(path.from.position, at.position, fraction);
        at.time = stop - 1e-9lf;
    }

    bool is_dead = (load(dead, row / 32u) >> row % 32u & 1u) != 0u;
    return ends_ribbons != 0u && path.is_sound && (stops || is_dead) && is_listening(at.time);
}

uint count_row_events(uint row) {
    trail path = trail_of(row);
    double first;
    event_sample last;
    return kept_births(due_births(path, first)) + uint(ends_ribbon(row, path, last));
}

void write_row_events(uint row, uint slot) {
    trail path = trail_of(row);
    double first;
    double due = due_births(path, first);
    uint kept = kept_births(due);
    for (uint k = 0u; k < kept && slot + k < limit; k++)
        write_request(row, slot + k, birth_along(path, first + double(k)));

    event_sample last;
    if (ends_ribbon(row, path, last) && slot + kept < limit)
        write_request(row, slot + kept, last);

    precise double carry = path.carry + path.flow - path.births;
    store_float(remainder, row, float(carry));

    double lost = due - double(kept);
    double high = floor(lost / 4294967296.0lf);
    if (lost > 0.0lf)
        atomic_add_long(dropped, uvec2(uint(lost - high * 4294967296.0lf), uint(high)));
}
