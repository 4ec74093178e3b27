// Emits a trail's points along each row's path through the substep.
#include "event_sink.glsl"

uniform uint remainder, dropped;
uniform uvec2 rate, per_metre;
uniform uint max_per_row;

// A row's births, spread evenly along its path. `carry` is the fraction left by the last substep.
struct trail {
    event_sample from, to;
    double flow, carry, births;
};

trail trail_of(uint row) {
    event_sample from = sample_point(row, row_dt(row));
    from.position = load_vec3(start, row);
    trail found = trail(to_sink_space(from), to_sink_space(end_of_path(row)), 0.0lf,
                        load_float(remainder, row), 0.0lf);

    float metres = distance(found.from.position, found.to.position);
    precise double flow = AS_DOUBLE(rate) * (found.to.time - found.from.time);
    if (AS_DOUBLE(per_metre) > 0.0lf)
        flow += AS_DOUBLE(per_metre) * double(metres);

    if (is_finite_sample(found.from) && is_finite_sample(found.to) &&
        (is_finite(metres) || AS_DOUBLE(per_metre) == 0.0lf)) {
        found.flow = clamp(flow, 0.0lf, 1e15lf);
        found.births = floor(found.carry + found.flow);
    }
    return found;
}

uint kept_births(trail path) {
    return uint(min(path.births, double(max_per_row)));
}

event_sample birth_along(trail path, uint k) {
    double fraction = path.flow > 0.0lf ? (double(k) + 1.0lf - path.carry) / path.flow : 0.0lf;
    precise double time = path.from.time + (path.to.time - path.from.time) * fraction;
    return event_sample(time, mix(path.from.position, path.to.position, float(fraction)),
                        path.to.velocity, vec3(0.0));
}

uint count_row_events(uint row) {
    trail path = trail_of(row);
    uint count = 0u;
    for (uint k = 0u; k < kept_births(path); k++)
        count += uint(is_listening(birth_along(path, k).time));
    return count;
}

void write_row_events(uint row, uint slot) {
    trail path = trail_of(row);
    for (uint k = 0u; k < kept_births(path) && slot < limit; k++) {
        event_sample at = birth_along(path, k);
        if (is_listening(at.time))
            write_request(row, slot++, at);
    }

    precise double carry = path.carry + path.flow - path.births;
    store_float(remainder, row, float(carry));

    double lost = path.births - double(kept_births(path));
    double high = floor(lost / 4294967296.0lf);
    if (lost > 0.0lf)
        atomic_add_long(dropped, uvec2(uint(lost - high * 4294967296.0lf), uint(high)));
}
