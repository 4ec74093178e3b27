// The agents' discs, in the order of the bins.

// Each disc holds what the CPU's solver has in `discs`, `motions`, `ranks` and `parties`.
vec4 quad_at(int disc, uint quad) {
    uint first = DISC_WORDS * uint(disc) + 4u * quad;
    return vec4(load_float(discs, first), load_float(discs, first + 1u),
                load_float(discs, first + 2u), load_float(discs, first + 3u));
}

float rank_at(int disc) {
    return load_float(discs, DISC_WORDS * uint(disc) + 8u);
}

float party_at(int disc) {
    return load_float(discs, DISC_WORDS * uint(disc) + 9u);
}

bool is_always_ranked(int disc) {
    return load(discs, DISC_WORDS * uint(disc) + 10u) != 0u;
}

ivec2 bin_counts() {
    return ivec2(now_int(NOW_BIN_COUNTS), now_int(NOW_BIN_COUNTS + 1u));
}

ivec2 bin_of(vec2 centre) {
    vec2 corner = vec2(now_float(NOW_CORNER), now_float(NOW_CORNER + 1u));
    precise vec2 scaled = (centre - corner) * now_float(NOW_PER_SIDE);
    return ivec2(clamp(scaled, vec2(0.0), vec2(bin_counts() - 1)));
}

int most_in_bins(int count) {
    float side = 1.0 / now_float(NOW_PER_SIDE);
    return 16 + int(min(4.0 * float(count) * side * side * max_density, 1000.0));
}

// The first disc of a row's bins from `left` to `right`, and the one after the last.
ivec2 discs_in(int row, int left, int right) {
    int first = row * bin_counts().x;
    return ivec2(load(starts, uint(first + left)), load(starts, uint(first + right + 1)));
}
