// The loops that the interpreter's instructions run.
#include "ir/compute.h"
#include "vm/program.h"

#define AT(rows, i) ((const uint32_t *)(rows) + (i))
#define VECTORS_A_ROUND 4

// Cheap operations get a loop for each choice of uniform operands, which stay in CPU registers.
#define OPERAND(name, bit, i) ((uniforms & (bit)) ? name##_once : vi_load(AT(name, i)))
#define STEP(name, i)                  \
    vi_store((uint32_t *)result + (i), \
             compute_##name(OPERAND(a, 1, i), OPERAND(b, 2, i), OPERAND(c, 4, i)))

#define DEFINE_VARIANT(name, variant)                                                \
    static void sweep_##name##_##variant(void *result, const void *a, const void *b, \
                                         const void *c, int count) {                 \
        const int uniforms = variant;                                                \
        const vint a_once = vi_load(a);                                              \
        const vint b_once = vi_load(b);                                              \
        const vint c_once = vi_load(c);                                              \
        for (ptrdiff_t i = 0; i < count; i += VECTORS_A_ROUND * LANE_COUNT) {        \
            STEP(name, i);                                                           \
            STEP(name, i + LANE_COUNT);                                              \
            STEP(name, i + 2 * LANE_COUNT);                                          \
            STEP(name, i + 3 * LANE_COUNT);                                          \
        }                                                                            \
    }

// With every operand uniform an operation belongs to the prologue. Only a copy, which spreads a
// uniform over a register, is needed in that form, but all of one operand get it.
#define VARIANTS_1(X, name) X(name, 0) X(name, 1)
#define VARIANTS_2(X, name) VARIANTS_1(X, name) X(name, 2)
#define VARIANTS_3(X, name) VARIANTS_2(X, name) X(name, 3) X(name, 4) X(name, 5) X(name, 6)

#define DEFINE_CHEAP(name, operands, ...) VARIANTS_##operands(DEFINE_VARIANT, name)
IR_CHEAP_ARITHMETIC(DEFINE_CHEAP)

#define DEFINE_COSTLY(name, ...)                                                               \
    static void sweep_##name##_0(void *result, const void *a, const void *b, const void *c,    \
                                 int count) {                                                  \
        for (ptrdiff_t i = 0; i < count; i += LANE_COUNT)                                      \
            vi_store((uint32_t *)result + i,                                                   \
                     compute_##name(vi_load(AT(a, i)), vi_load(AT(b, i)), vi_load(AT(c, i)))); \
    }
IR_COSTLY_ARITHMETIC(DEFINE_COSTLY)

#define APPLY_LEFT(second, inner, c) compute_##second(inner, c, c)
#define APPLY_RIGHT(second, inner, c) compute_##second(c, inner, c)
#define DEFINE_PAIR(first, second, side)                                            \
    FORCE_INLINE vint compute_##first##_##second##_##side(vint a, vint b, vint c) { \
        return APPLY_##side(second, compute_##first(a, b, b), c);                   \
    }                                                                               \
    VARIANTS_3(DEFINE_VARIANT, first##_##second##_##side)
VM_PAIRS(DEFINE_PAIR)

static void number_rows(void *result, int first, int count) {
    for (int i = 0; i < count; i += LANE_COUNT)
        vi_store((uint32_t *)result + i, vi_add(vi_lane_numbers(), vi_set(first + i)));
}

static void gather(void *result, const void *column, int last_row, const void *rows, int count) {
    vint last = vi_set(last_row);
    for (int i = 0; i < count; i += LANE_COUNT) {
        vint row = vi_load(AT(rows, i));
        row = vi_select(unsigned_less(row, last), row, last);
        vi_store((uint32_t *)result + i, vi_gather(column, row));
    }
}

static uint32_t group_bits(const void *masks) {
    uint32_t bits = 0;
    for (int i = 0; i < VM_GROUP; i += LANE_COUNT)
        bits |= vi_lane_bits(vi_load(AT(masks, i))) << i;
    return bits;
}

static bool any_set(const void *masks, int count) {
    int i = 0;
    for (; i + VM_GROUP <= count; i += VM_GROUP) {
        vint any = vi_set(0);
        for (int k = 0; k < VM_GROUP; k += 2 * LANE_COUNT)
            any = vi_or(any,
                        vi_or(vi_load(AT(masks, i + k)), vi_load(AT(masks, i + k + LANE_COUNT))));
        if (vi_lane_bits(any))
            return true;
    }
    return i < count && (group_bits(AT(masks, i)) & ((1u << (count - i)) - 1));
}

// A sum is finite only if all its terms are. Large terms can raise a false alarm.
static bool all_finite(const void *values, int count) {
    vfloat sums[2] = {vf_set(0.0f), vf_set(0.0f)};
    for (ptrdiff_t i = 0; i < count; i += VECTORS_A_ROUND * LANE_COUNT) {
        vfloat low = vf_add(vf_load(AT(values, i)), vf_load(AT(values, i + LANE_COUNT)));
        vfloat high = vf_add(vf_load(AT(values, i + 2 * LANE_COUNT)),
                             vf_load(AT(values, i + 3 * LANE_COUNT)));
        sums[0] = vf_add(sums[0], low);
        sums[1] = vf_add(sums[1], high);
    }
    return vi_lane_bits(vf_is_finite(vf_add(sums[0], sums[1]))) == ALL_LANE_BITS;
}

#define NAME_VARIANT(name, variant) sweep_##name##_##variant,
#define LIST_CHEAP(name, operands, ...) {VARIANTS_##operands(NAME_VARIANT, name)},
#define LIST_COSTLY(name, ...) {sweep_##name##_0},
#define LIST_PAIR(first, second, side) {VARIANTS_3(NAME_VARIANT, first##_##second##_##side)},

const vm_sweeps LANES_NAME(mote_vm_sweeps) = {
    .arithmetic = {IR_CHEAP_ARITHMETIC(LIST_CHEAP) IR_COSTLY_ARITHMETIC(LIST_COSTLY)
                       VM_PAIRS(LIST_PAIR)},
    .number_rows = number_rows,
    .gather = gather,
    .group_bits = group_bits,
    .any_set = any_set,
    .all_finite = all_finite,
};
