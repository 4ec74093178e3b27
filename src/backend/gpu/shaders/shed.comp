// Sheds a trail's points along each row's path through the substep.
#include "hearer.glsl"

uniform uint owed, dropped;
uniform uvec2 rate, per_metre;
uniform uint most_each;

// A row's flow of births, spread evenly along its path after the part that it owed.
struct trail {
    occasion from, to;
    double flow, debt, births;
};

trail trail_of(uint row) {
    occasion from = as_it_is(row, row_dt(row));
    from.position = load_vec3(start, row);
    trail found = trail(in_hearers_space(from), in_hearers_space(end_of_path(row)), 0.0lf,
                        load_float(owed, row), 0.0lf);

    float metres = distance(found.from.position, found.to.position);
    precise double flow = LONG(rate) * (found.to.time - found.from.time);
    if (LONG(per_metre) > 0.0lf)
        flow += LONG(per_metre) * double(metres);

    if (is_sound(found.from) && is_sound(found.to) && (is_finite(metres) || LONG(per_metre) == 0.0lf)) {
        found.flow = clamp(flow, 0.0lf, 1e15lf);
        found.births = floor(found.debt + found.flow);
    }
    return found;
}

uint kept_births(trail path) {
    return uint(min(path.births, double(most_each)));
}

occasion birth_along(trail path, uint k) {
    double part = path.flow > 0.0lf ? (double(k) + 1.0lf - path.debt) / path.flow : 0.0lf;
    precise double time = path.from.time + (path.to.time - path.from.time) * part;
    return occasion(time, mix(path.from.position, path.to.position, float(part)), path.to.velocity,
                    vec3(0.0));
}

uint count_news(uint row) {
    trail path = trail_of(row);
    uint news = 0u;
    for (uint k = 0u; k < kept_births(path); k++)
        news += uint(is_listening(birth_along(path, k).time));
    return news;
}

void write_news(uint row, uint place) {
    trail path = trail_of(row);
    for (uint k = 0u; k < kept_births(path) && place < most; k++) {
        occasion at = birth_along(path, k);
        if (is_listening(at.time))
            write_litter(row, place++, at);
    }

    precise double debt = path.debt + path.flow - path.births;
    store_float(owed, row, float(debt));

    double lost = path.births - double(kept_births(path));
    double high = floor(lost / 4294967296.0lf);
    if (lost > 0.0lf)
        atomic_add_long(dropped, uvec2(uint(lost - high * 4294967296.0lf), uint(high)));
}
