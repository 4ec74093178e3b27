// One pass of a radix sort. With TALLY each group counts the digits in its stretch. A prefix sum,
// by digit and then by group, turns those into the places where the group puts its keys.
#include "group.glsl"

uniform uint count, tallies, tally_count;
uniform uvec2 keys, order; // from, and to
uniform uint shift;

const uint MASK_WORDS = GROUP_SIZE / 32u;

// For each digit: its tally or its next place, and a bit for each thread whose key has it.
shared uint places[GROUP_SIZE];
shared uint holders[MASK_WORDS][GROUP_SIZE];

uint digit_of(uint key) {
    return key >> shift & 255u;
}

void tally(uvec2 share, uint lane, uint own_tally) {
    places[lane] = 0u;
    meet();
    for (uint i = share.x + lane; i < share.y; i += GROUP_SIZE)
        atomicAdd(places[digit_of(load(keys.x, i))], 1u);
    meet();

    store(tallies, own_tally, places[lane]);
    if (thread_index() == 0u)
        store(tally_count, 0u, gl_NumWorkGroups.x * GROUP_SIZE);
}

uint holders_before(uint digit, uint lane) {
    uint before = bitCount(holders[lane / 32u][digit] & ((1u << lane % 32u) - 1u));
    for (uint word = 0u; word < MASK_WORDS; word++)
        before += word < lane / 32u ? bitCount(holders[word][digit]) : 0;
    return before;
}

void scatter(uvec2 share, uint lane, uint own_tally) {
    places[lane] = load(tallies, own_tally);
    for (uint word = 0u; word < MASK_WORDS; word++)
        holders[word][lane] = 0u;

    for (uint tile = share.x; tile < share.y; tile += GROUP_SIZE) {
        uint index = tile + lane;
        bool has_key = index < share.y;
        uint key = has_key ? load(keys.x, index) : 0u;
        uint digit = digit_of(key);
        meet();

        if (has_key)
            atomicOr(holders[lane / 32u][digit], 1u << lane % 32u);
        meet();

        if (has_key) {
            uint place = places[digit] + holders_before(digit, lane);
            store(keys.y, place, key);
            store(order.y, place, shift == 0u ? index : load(order.x, index));
        }
        meet();

        for (uint word = 0u; word < MASK_WORDS; word++) {
            places[lane] += bitCount(holders[word][lane]);
            holders[word][lane] = 0u;
        }
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uvec2 share = own_share(load(count, 0u), GROUP_SIZE);
    uint own_tally = lane * gl_NumWorkGroups.x + gl_WorkGroupID.x;
#ifdef TALLY
    tally(share, lane, own_tally);
#else
    scatter(share, lane, own_tally);
#endif
}
