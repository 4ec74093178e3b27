// Sorts the agents' discs into bins as solvers/crowd/motion/bins.c does, and pushes them apart as
// solvers/crowd/motion/contacts_lanes.c does. The sort is stable, so each sum has one order.
#include "crowd.glsl"
#include "crowd_bounds.glsl"
#include "crowd_discs.glsl"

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

float rank_of(uint row) {
    int group = group_of(row);
    cell_location at = locate(load_vec2(P, row));
    if (belonging(at.point, group) < 0.5)
        return -1.0;

    uint word = word_at(group, at.cell);
    vec2 heading = heading_of((word & IN_GOAL) != 0u ? 0u : word);
    return (route_left(group, at.cell) - dot(heading, at.within - 0.5)) * cell_size;
}

void gather(uint index) {
    uint row = load(order, index);
    vec4 disc = disc_of(row);
    vec4 motion = vec4(load_vec2(P, row), load_vec2(vel, row));
    if (!is_finite(motion.xy) || !is_finite(motion.zw))
        motion = vec4(-1e18, -1e18, 0.0, 0.0);

    for (uint i = 0u; i < 4u; i++) {
        store_float(discs, DISC_WORDS * index + i, disc[i]);
        store_float(discs, DISC_WORDS * index + 4u + i, motion[i]);
    }
    float rank = rank_of(row);
    uint word = word_at(group_of(row), locate(load_vec2(P, row)).cell);
    store_float(discs, DISC_WORDS * index + 8u, rank);
    store_float(discs, DISC_WORDS * index + 9u, float(party_of(group_of(row))));
    store(discs, DISC_WORDS * index + 10u, uint(rank == -1.0 || (word & WALLS_AROUND) != 0u));
    store(places, row, index);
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
    int most = most_in_bins(3);
    vec4 own = quad_at(self, 0u);
    ivec2 first = max(bin_of(own.xy) - 1, 0);
    ivec2 last = min(bin_of(own.xy) + 1, bin_counts() - 1);

    vec2 sum = vec2(0.0);
    int contacts = 1;
    for (int row = first.y; row <= last.y; row++) {
        ivec2 span = discs_in(row, first.x, last.x);
        int start = max(span.x, min(self - most / 2, span.y - most));

        for (int other = start; other < min(span.y, start + most); other++) {
            vec4 disc = quad_at(other, 0u);
            float reach = (own.z + disc.z) * contact_scale;
            vec2 apart = own.xy - disc.xy;
            apart.x += reach * (self < other ? -1e-4 : 1e-4);

            float gap = length(apart);
            if (gap < reach && other != self) {
                vec2 weights = vec2(own.w, disc.w);
                bool is_ranked = party_at(other) == party_at(self) || is_always_ranked(other) ||
                                 is_always_ranked(self);
                if (is_ranked && max(own.w, disc.w) < min(own.w, disc.w) * PEER_MASS_RATIO)
                    weights *= vec2(rank_at(other) < rank_at(self) ? GIVING_WAY : 1.0,
                                    rank_at(self) < rank_at(other) ? GIVING_WAY : 1.0);
                sum += apart * ratio((reach - gap) * weights.y, gap * (weights.x + weights.y));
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
    if (index < count)
        gather(index);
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
