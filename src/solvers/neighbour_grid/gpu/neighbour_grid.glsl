// Iterates over a point's candidate neighbours. See solvers/neighbour_grid/gpu/grid.h.
//
//     uint other;
//     for (search near = begin_search(thread_index(), radius); next_candidate(near, other);)
//         ...load_vec3(seen_positions, other)...
#include "finite.glsl"
#include "strain.glsl"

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

// A search first collects what it finds in `matches`, and then hands that out. So the threads of a
// group test candidates together, and later work on neighbours together. There is room for the most
// candidates in batches of 64, when nine runs and the table's end each cut a batch short.
#define MATCH_ROOM (MOTE_NEIGHBOUR_CAP / 64 + 10)
#include "kd_search.glsl"

// A batch is a bit for each of 64 sorted points, low word first, and the index of the first.
struct search {
    uvec3 batch;     // what is left of the one in hand
    uint next, end;  // of the batches in `matches`
    bool is_crowded; // there are only the point's nearest, one in each batch
};

// The sorted points in three cells along x. A run may pass the table's end. It then goes on from
// the first point, with indices past `finite`: the count of searched points that are finite.
uvec2 find_run(uint key, uint run, uint finite) {
    uint first =
        (key - 1u + (run % 3u - 1u) * strides.x + (run / 3u - 1u) * strides.y) & (key_count - 1u);
    uint end = first + 3u;
    bool wraps = end > key_count;
    return uvec2(load(starts, first),
                 load(starts, wraps ? end - key_count : end) + (wraps ? finite : 0u));
}

uint run_count() {
    return axes == 3u ? 9u : 3u;
}

uint first_run() {
    return axes == 3u ? 0u : 3u;
}

// Returns how many batches there are. The middle run comes first, as its matches rule out most of
// the others.
uint collect_nearest(uint key, uint finite, vec3 position, float radius) {
    uint reach = floatBitsToUint(radius * radius);
    for (uint k = 0u; k < match_count(); k++)
        matches[k] = uvec3(reach, 0u, 0u);

    for (uint k = 0u; k < run_count(); k++) {
        uvec2 span = find_run(key, first_run() + (k + run_count() / 2u) % run_count(), finite);
        while (span.x < span.y) {
            uint first = span.x - (span.x < finite ? 0u : finite);
            uint count =
                min(min(span.y - span.x, finite - first), uint(KD_TILE) - first % uint(KD_TILE));
            search_tile(uvec2(first, first + count), position);
            span.x += count;
        }
    }

    uint batches = 0u;
    uint checked = 0u;
    for (; checked < match_count(); checked++)
        if (matches[checked].x < reach)
            matches[batches++] = uvec3(1u, 0u, matches[checked].z);
    if (checked < match_count())
        store(cut_short, 0u, 1u);
    return batches;
}

uint bit_if_near(uint other, vec3 position, float reach, uint bit) {
    vec3 offset = load_vec3(seen_positions, other) - position;
    return dot(offset, offset) <= reach ? bit : 0u;
}

// A bit for each of up to 32 points, set if its squared distance is within `reach`. It reads up to
// three points too many, for which the arrays have room.
uint bits_of_near(uint first, uint count, vec3 position, float reach) {
    uint bits = 0u;
    for (uint k = 0u; k < count; k += 4u)
        bits |= (bit_if_near(first + k, position, reach, 1u) |
                 bit_if_near(first + k + 1u, position, reach, 2u) |
                 bit_if_near(first + k + 2u, position, reach, 4u) |
                 bit_if_near(first + k + 3u, position, reach, 8u))
                << k;
    return count == 32u ? bits : bits & (1u << count) - 1u;
}

// Returns how many batches there are. The reach allows for rounding: the caller has the last word.
uint collect_near(uint key, uint finite, vec3 position, float radius) {
    float reach = radius * radius * 1.00001;
    uint batches = 0u;
    for (uint run = 0u; run < run_count(); run++) {
        uvec2 span = find_run(key, first_run() + run, finite);
        while (span.x < span.y) {
            uint first = span.x - (span.x < finite ? 0u : finite);
            uint count = min(min(span.y - span.x, finite - first), 64u);
            uint low = min(count, 32u);
            uvec2 bits = uvec2(bits_of_near(first, low, position, reach),
                               bits_of_near(first + low, count - low, position, reach));
            if (bits != uvec2(0u))
                matches[batches++] = uvec3(bits, first);
            span.x += count;
        }
    }
    return batches;
}

search begin_search(uint index, float radius) {
    search near = search(uvec3(0u), 0u, 0u, false);
    uint key = load(own_keys, index);
    if (key == key_count)
        return near;

    uint finite = load(starts, key_count);
    uint total = 0u;
    for (uint run = 0u; run < run_count(); run++) {
        uvec2 span = find_run(key, first_run() + run, finite);
        total += span.y - span.x;
    }

    vec3 position = load_vec3(own_positions, index);
    near.is_crowded = total > uint(MOTE_NEIGHBOUR_CAP);
    if (near.is_crowded)
        near.end = collect_nearest(key, finite, position, radius);
    else
        near.end = collect_near(key, finite, position, radius);
    return near;
}

// Counts a point that may see too few, for the warning. A solver that uses all neighbours in range
// does this in one of its sweeps.
void count_if_crowded(search near) {
    if (near.is_crowded && near.end == match_count())
        atomic_add(crowded, 0u, 1u);
}

bool next_candidate(inout search near, out uint other) {
    if (near.batch.xy == uvec2(0u) && near.next < near.end)
        near.batch = matches[near.next++];
    if (near.batch.x == 0u && near.batch.y != 0u)
        near.batch = uvec3(near.batch.y, 0u, near.batch.z + 32u);

    uint bits = near.batch.x;
    near.batch.x &= bits - 1u;
    other = near.batch.z + uint(max(findLSB(bits), 0));
    return bits != 0u;
}
