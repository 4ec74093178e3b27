// The support code of generated C kernels. The build embeds this text, and all that it includes.
#pragma once

#include "compiler/ir/budget.h"
#include "compiler/ir/compute.h"
#include "mote/kernel.h"

// A cache line more than a block, so that arrays do not all fall on the same cache sets.
#define ARRAY_WORDS (MOTE_KERNEL_ROWS + 16)
#define ARRAY(number) (scratch + (size_t)(number)*ARRAY_WORDS)

// The rows by which a segment trails the one before it.
#define LAG (4 * LANE_COUNT)

#define SOURCE(column) ((const uint32_t *)block->sources[column] + block->first)
#define TARGET(column) ((uint32_t *)block->targets[column] + block->first)

FORCE_INLINE uint32_t first_lane(vint a) {
    uint32_t lanes[LANE_COUNT];
    vi_store(lanes, a);
    return lanes[0];
}

FORCE_INLINE void broadcast(uint32_t *array, vint a, int rows) {
    for (int i = 0; i < rows; i += LANE_COUNT)
        vi_store(array + i, a);
}

// Prefetches only a few cache lines ahead. A whole block ahead is slower on Zen 4 than no help at
// all.
FORCE_INLINE void prefetch_column(const uint32_t *column, int row) {
    if (row % 16 == 0)
        PREFETCH(column + row + 64);
}

FORCE_INLINE vint row_numbers(int first) {
    return vi_add(vi_lane_numbers(), vi_set((uint32_t)first));
}

FORCE_INLINE vint fetch(mote_kernel_table table, vint indices) {
    return table.count > 0 ? gather_within(table.words, table.count - 1, indices) : vi_set(0);
}

// Padding rows hold garbage, and must not keep a loop going.
FORCE_INLINE bool any_lane(vint mask, int rows_left) {
    return vi_lane_bits(mask) & (rows_left < LANE_COUNT ? (1u << rows_left) - 1 : ALL_LANE_BITS);
}

FORCE_INLINE bool any_row(const uint32_t *masks, int rows) {
    for (int i = 0; i < rows; i += LANE_COUNT)
        if (any_lane(vi_load(masks + i), rows - i))
            return true;
    return false;
}

// Of the group that holds this row of the block.
FORCE_INLINE int candidate_count(const mote_kernel_block *block, int row) {
    return block->search->groups[(unsigned)row / MOTE_KERNEL_GROUP_ROWS].count;
}

FORCE_INLINE vint candidate_of(const mote_kernel_block *block, int array, int row, int turn) {
    const mote_kernel_search *search = block->search;
    const int32_t *all = search->groups[(unsigned)row / MOTE_KERNEL_GROUP_ROWS].candidates;
    return vi_set(
        search->sorted[array][turn < candidate_count(block, row) ? all[turn] : search->nobody]);
}

// The widest vectors hold two groups.
FORCE_INLINE vint candidate(const mote_kernel_block *block, int array, int row, int turn) {
    vint first = candidate_of(block, array, row, turn);
    if (LANE_COUNT <= MOTE_KERNEL_GROUP_ROWS)
        return first;
    return vi_select(vi_less(vi_lane_numbers(), vi_set(MOTE_KERNEL_GROUP_ROWS)), first,
                     candidate_of(block, array, row + MOTE_KERNEL_GROUP_ROWS, turn));
}

// The halves of compute_SIN and compute_SINE_HASH.
FORCE_INLINE folded_angle begin_SIN(vint a) {
    return begin_sine(vf_from_bits(a));
}

FORCE_INLINE folded_angle begin_SINE_HASH(vint a, vint b) {
    return begin_SIN(compute_ADD(a, b, b));
}

FORCE_INLINE vint finish_SIN(folded_angle half) {
    return vf_bits(finish_sine(half));
}

FORCE_INLINE vint finish_SINE_HASH(folded_angle half, vint scale) {
    return vf_bits(scaled_fraction(finish_sine(half), vf_from_bits(scale)));
}

FORCE_INLINE vint add_floats(vint a, vint b) {
    return compute_ADD(a, b, b);
}

// A sum is finite only if all its terms are.
FORCE_INLINE bool has_non_finite(vint sum) {
    return vi_lane_bits(vf_is_finite(vf_from_bits(sum))) != ALL_LANE_BITS;
}

// Counts an iteration of a loop. False, with the loop to blame in the block, once there are too
// many.
FORCE_INLINE bool next_iteration(mote_kernel_block *block, loop_budget *budget, int loop, int end,
                                 int weight) {
    if (charge_iteration(budget, block->max_iterations, loop, end, weight))
        return true;

    block->endless_loop = budget->blamed_loop + 1;
    return false;
}

// Costly operations also come as functions, which take less time to compile. A file uses only some.
#if defined(__GNUC__)
#define SHARED_FUNCTION static __attribute__((noinline, unused))
#else
#define SHARED_FUNCTION static inline
#endif

#define DEFINE_CALL(name, ...)                                 \
    SHARED_FUNCTION vint call_##name(vint a, vint b, vint c) { \
        return compute_##name(a, b, c);                        \
    }
IR_COSTLY_ARITHMETIC(DEFINE_CALL)
