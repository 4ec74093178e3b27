// Sorts the agents' discs into bins as solvers/crowd/motion/bins.c does, and pushes them apart as
// solvers/crowd/motion/contacts_lanes.c does. The sort is stable, so each sum has one order.
#include "crowd.glsl"
#include "crowd_bounds.glsl"

// Where the agent will be at the end of the substep, its radius and its mass.
vec4 disc_of(uint row) {
    float radius = group_param(group_of(row), PARAM_RADIUS);
    vec2 move = load_vec2(vel, row) * now_float(NOW_SECONDS);
    precise vec2 centre = load_vec2(P, row) + vec2(clamp_nan(move.x, -radius, radius),
                                                   clamp_nan(move.y, -radius, radius));

    // A disc that is not finite is put where it touches nothing.
    return vec4(is_finite(centre) ? clamp(centre, -1e18, 1e18) : vec2(0.0),
                is_finite(centre) ? radius : -1e18, mass_of(row));
}

vec4 disc_at(int index) {
    uint first = 4u * uint(index);
    return vec4(load_float(discs, first), load_float(discs, first + 1u),
                load_float(discs, first + 2u), load_float(discs, first + 3u));
}

ivec2 bin_counts() {
    return ivec2(now_int(NOW_BIN_COUNTS), now_int(NOW_BIN_COUNTS + 1u));
}

ivec2 bin_of(vec2 centre) {
    vec2 corner = vec2(now_float(NOW_CORNER), now_float(NOW_CORNER + 1u));
    precise vec2 scaled = (centre - corner) * now_float(NOW_PER_SIDE);
    return ivec2(clamp(scaled, vec2(0.0), vec2(bin_counts() - 1)));
}

void lay_out(uint count) {
    vec4 bounds = consume_bounds(now + NOW_BOUNDS);
    float per_side;
    vec2 counts;
    float side = max(bin_side, cell_size / 64.0);
    do {
        per_side = 1.0 / side;
        counts = 1.0 + floor((bounds.zw - bounds.xy) * per_side);
        side *= 1.1;
    } while (counts.x * counts.y > 1e9 ||
             uint(counts.x) * uint(counts.y) > BINS_PER_AGENT * count + SPARE_BINS);

    store_float(now, NOW_CORNER, bounds.x);
    store_float(now, NOW_CORNER + 1u, bounds.y);
    store_float(now, NOW_PER_SIDE, per_side);
    store(now, NOW_BIN_COUNTS, uint(counts.x));
    store(now, NOW_BIN_COUNTS + 1u, uint(counts.y));
    set_extent(now + NOW_BINS, uint(counts.x) * uint(counts.y) + 1u);
}

// There are more bins than agents as a rule, and a binary search costs no more for an empty bin
// than for a full one.
uint find_start(uint bin, uint count) {
    uint low = 0u;
    for (uint high = count; low < high;) {
        uint middle = low + (high - low) / 2u;
        if (load(sorted_keys, middle) < bin)
            low = middle + 1u;
        else
            high = middle;
    }
    return low;
}

vec2 separate(int self) {
    float side = 1.0 / now_float(NOW_PER_SIDE);
    int most = 16 + int(min(12.0 * side * side * max_density, 1000.0));
    vec4 own = disc_at(self);
    ivec2 counts = bin_counts();
    ivec2 first = max(bin_of(own.xy) - 1, 0);
    ivec2 end = min(bin_of(own.xy) + 2, counts);

    vec2 sum = vec2(0.0);
    int contacts = 1;
    for (int row = first.y; row < end.y; row++) {
        int start = int(load(starts, uint(row * counts.x + first.x)));
        int stop = int(load(starts, uint(row * counts.x + end.x)));
        start = max(start, min(self - most / 2, stop - most));

        for (int other = start; other < min(stop, start + most); other++) {
            vec4 disc = disc_at(other);
            float reach = own.z + disc.z;
            vec2 apart = own.xy - disc.xy;
            apart.x += reach * (self < other ? -1e-4 : 1e-4);

            float gap = length(apart);
            if (gap < reach && other != self) {
                sum += apart * ratio((reach - gap) * disc.w, gap * (own.w + disc.w));
                contacts++;
            }
        }
    }
    return sum * (1.5 / float(max(contacts, 3)));
}

void main() {
    uint index = thread_index();
    uint count = extent_count(now + NOW_AGENTS);

#if defined(BOUND)
    vec2 centre = index < count ? disc_of(index).xy : vec2(0.0);
    vec2 far = vec2(width, height) * cell_size;
    extend_bounds(now + NOW_BOUNDS, index < count, clamp(centre, vec2(0.0), far));
#elif defined(LAY_OUT)
    if (index == 0u && count > 0u)
        lay_out(count);
    else if (index == 0u)
        set_extent(now + NOW_BINS, 0u);
#elif defined(KEY)
    if (index < count) {
        ivec2 bin = bin_of(disc_of(index).xy);
        store(keys, index, uint(bin.y * bin_counts().x + bin.x));
    }
#elif defined(GATHER)
    if (index < count) {
        vec4 disc = disc_of(load(order, index));
        for (uint i = 0u; i < 4u; i++)
            store_float(discs, 4u * index + i, disc[i]);
    }
#elif defined(FIND_STARTS)
    if (index < extent_count(now + NOW_BINS))
        store(starts, index, find_start(index, count));
#else
    if (index < count) {
        vec2 push = separate(int(index)) * (1.0 / now_float(NOW_SECONDS));
        push += vec2(-push.y, push.x) * SIDESTEP;
        store_float(contact_pushes, 2u * load(order, index), push.x);
        store_float(contact_pushes, 2u * load(order, index) + 1u, push.y);
    }
#endif
}
