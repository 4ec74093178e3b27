// One pass of a radix sort. With HISTOGRAM each group counts the digits in its slice. A prefix sum,
// by digit and then by group, turns those into the offsets where the group puts its keys.
#include "work_group.glsl"

uniform uint count, histograms, histogram_length;
uniform uvec2 keys, order; // from, and to
uniform uint shift;

const uint MASK_WORDS = GROUP_SIZE / 32u;

// For each digit: its count or its next offset, and a bit for each thread whose key has it.
shared uint offsets[GROUP_SIZE];
shared uint digit_masks[MASK_WORDS][GROUP_SIZE];

uint digit_of(uint key) {
    return key >> shift & 255u;
}

void count_digits(uvec2 slice, uint lane, uint bin) {
    offsets[lane] = 0u;
    group_barrier();
    for (uint i = slice.x + lane; i < slice.y; i += GROUP_SIZE)
        atomicAdd(offsets[digit_of(load(keys.x, i))], 1u);
    group_barrier();

    store(histograms, bin, offsets[lane]);
    if (thread_index() == 0u)
        store(histogram_length, 0u, gl_NumWorkGroups.x * GROUP_SIZE);
}

uint rank_in_tile(uint digit, uint lane) {
    uint before = bitCount(digit_masks[lane / 32u][digit] & ((1u << lane % 32u) - 1u));
    for (uint word = 0u; word < MASK_WORDS; word++)
        before += word < lane / 32u ? bitCount(digit_masks[word][digit]) : 0;
    return before;
}

void scatter(uvec2 slice, uint lane, uint bin) {
    offsets[lane] = load(histograms, bin);
    for (uint word = 0u; word < MASK_WORDS; word++)
        digit_masks[word][lane] = 0u;

    for (uint tile = slice.x; tile < slice.y; tile += GROUP_SIZE) {
        uint index = tile + lane;
        bool has_key = index < slice.y;
        uint key = has_key ? load(keys.x, index) : 0u;
        uint digit = digit_of(key);
        group_barrier();

        if (has_key)
            atomicOr(digit_masks[lane / 32u][digit], 1u << lane % 32u);
        group_barrier();

        if (has_key) {
            uint slot = offsets[digit] + rank_in_tile(digit, lane);
            store(keys.y, slot, key);
            store(order.y, slot, shift == 0u ? index : load(order.x, index));
        }
        group_barrier();

        for (uint word = 0u; word < MASK_WORDS; word++) {
            offsets[lane] += bitCount(digit_masks[word][lane]);
            digit_masks[word][lane] = 0u;
        }
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uvec2 slice = group_slice(load(count, 0u), GROUP_SIZE);
    uint bin = lane * gl_NumWorkGroups.x + gl_WorkGroupID.x;
#ifdef HISTOGRAM
    count_digits(slice, lane, bin);
#else
    scatter(slice, lane, bin);
#endif
}
