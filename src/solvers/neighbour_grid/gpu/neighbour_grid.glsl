// Iterates over a point's candidate neighbours. See solvers/neighbour_grid/gpu/grid.h.
//
//     uint other;
//     for (search near = begin_search(thread_index(), radius); next_candidate(near, other);)
//         ...load_vec3(seen_positions, other)...
#include "finite.glsl"

uniform uint extent;
uniform uint own_keys, own_rows;
uniform uvec3 own_positions, own_velocities;
uniform uint seen_keys, seen_rows;
uniform uvec3 seen_positions, seen_velocities;
uniform uint starts, forest, crowded, cut_short, key_count;
uniform uvec2 strides;
uniform uint axes;

// Rounded just as the CPU's is, so that both find the same neighbours.
float exact_square(vec3 v) {
    precise float squared = v.z * v.z + (v.y * v.y + v.x * v.x);
    return squared;
}

#include "kd_search.glsl"

// A run may pass the table's end. It then goes on from the first point, with indices past `finite`.
struct search {
    uint key;
    uint finite; // how many searched points are finite; the rest are sorted after them
    uint run, last_run;
    uint next, end;
    bool is_crowded; // if so, each of the matches is a run
};

uvec2 find_run(search near, uint run) {
    uint first = (near.key - 1u + (run % 3u - 1u) * strides.x + (run / 3u - 1u) * strides.y) &
                 (key_count - 1u);
    uint end = first + 3u;
    bool wraps = end > key_count;
    return uvec2(load(starts, first),
                 load(starts, wraps ? end - key_count : end) + (wraps ? near.finite : 0u));
}

// Turns a search that has not begun into one over the point's nearest. The middle run comes first,
// as its matches rule out most of the others.
void narrow_to_nearest(inout search near, vec3 position, float radius) {
    uint reach = floatBitsToUint(radius * radius);
    for (uint k = 0u; k < match_count(); k++)
        matches[k] = uvec3(reach, 0u, 0u);

    uint runs = near.last_run - near.run;
    for (uint k = 0u; k < runs; k++) {
        uvec2 span = find_run(near, near.run + (k + runs / 2u) % runs);
        while (span.x < span.y) {
            uint first = span.x - (span.x < near.finite ? 0u : near.finite);
            uint count = min(min(span.y - span.x, near.finite - first),
                             uint(KD_TILE) - first % uint(KD_TILE));
            search_tile(uvec2(first, first + count), position);
            span.x += count;
        }
    }

    near.run = near.last_run = 0u;
    uint checked = 0u;
    for (; checked < match_count(); checked++)
        if (matches[checked].x < reach)
            matches[near.last_run++] = matches[checked];
    if (checked < match_count())
        store(cut_short, 0u, 1u);
    near.is_crowded = true;
}

search begin_search(uint index, float radius) {
    uint key = load(own_keys, index);
    search near = search(key, load(starts, key_count), axes == 3u ? 0u : 3u, axes == 3u ? 9u : 6u,
                         0u, 0u, false);
    if (key == key_count)
        near.run = near.last_run;

    uint total = 0u;
    for (uint run = near.run; run < near.last_run; run++) {
        uvec2 span = find_run(near, run);
        total += span.y - span.x;
    }

    if (total > uint(MOTE_NEIGHBOUR_CAP))
        narrow_to_nearest(near, load_vec3(own_positions, index), radius);
    return near;
}

// Counts a point that may see too few, for the warning. A solver that uses all neighbours in range
// does this in one of its sweeps.
void count_if_crowded(search near) {
    if (near.is_crowded && near.last_run == match_count())
        atomic_add(crowded, 0u, 1u);
}

// All runs are walked in the caller's one loop, so threads do not wait for each other between them.
bool next_candidate(inout search near, out uint other) {
    while (near.next >= near.end && near.run < near.last_run) {
        uvec2 span =
            near.is_crowded ? matches[near.run].z + uvec2(0u, 1u) : find_run(near, near.run);
        near.run++;
        near.next = span.x;
        near.end = span.y;
    }

    bool is_found = near.next < near.end;
    other = near.next - (near.next < near.finite ? 0u : near.finite);
    near.next++;
    return is_found;
}
