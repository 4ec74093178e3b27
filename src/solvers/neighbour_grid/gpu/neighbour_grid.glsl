// Iterates over a point's candidate neighbours. See solvers/neighbour_grid/gpu/grid.h.
//
//     uint other;
//     for (search near = begin_search(thread_index()); next_candidate(near, other);)
//         ...load_vec3(seen_positions, other)...
#include "finite.glsl"

uniform uint extent;
uniform uint own_keys, own_rows;
uniform uvec3 own_positions, own_velocities;
uniform uint seen_keys, seen_rows;
uniform uvec3 seen_positions, seen_velocities;
uniform uint starts, crowded, key_count;
uniform uvec2 strides;
uniform uint axes;

// A run may pass the table's end. It then goes on from the first point, with indices past `finite`.
struct search {
    uint key;
    uint finite; // how many searched points are finite; the rest are sorted after them
    uint run, last_run;
    uint next, end;
    uint stride; // above 1 if it sees only a sample
};

uvec2 find_run(search near, uint run) {
    uint first = (near.key - 1u + (run % 3u - 1u) * strides.x + (run / 3u - 1u) * strides.y) &
                 (key_count - 1u);
    uint end = first + 3u;
    bool wraps = end > key_count;
    return uvec2(load(starts, first),
                 load(starts, wraps ? end - key_count : end) + (wraps ? near.finite : 0u));
}

search begin_search(uint index) {
    uint key = load(own_keys, index);
    search near = search(key, load(starts, key_count), axes == 3u ? 0u : 3u, axes == 3u ? 9u : 6u,
                         0u, 0u, 1u);
    if (key == key_count)
        near.run = near.last_run;

    uint total = 0u;
    for (uint run = near.run; run < near.last_run; run++) {
        uvec2 span = find_run(near, run);
        total += span.y - span.x;
    }

    // Each point starts its sample somewhere else, so that none is favoured.
    if (total > uint(MOTE_NEIGHBOUR_CAP)) {
        near.stride = (total - 1u) / uint(MOTE_NEIGHBOUR_SAMPLE) + 1u;
        near.next = index % near.stride;
    }
    return near;
}

// Counts a crowded point, for the warning. A solver does this in one of its sweeps.
void count_if_crowded(search near) {
    if (near.stride > 1u)
        atomic_add(crowded, 0u, 1u);
}

// All runs are walked in the caller's one loop, so threads do not wait for each other between them.
bool next_candidate(inout search near, out uint other) {
    while (near.next >= near.end && near.run < near.last_run) {
        uvec2 span = find_run(near, near.run++);
        near.next += span.x - near.end;
        near.end = span.y;
    }

    bool is_found = near.next < near.end;
    other = near.next - (near.next < near.finite ? 0u : near.finite);
    near.next += near.stride;
    return is_found;
}

// Rounded just as the CPU's is, so that both find the same neighbours.
float exact_square(vec3 v) {
    precise float squared = v.z * v.z + (v.y * v.y + v.x * v.x);
    return squared;
}
