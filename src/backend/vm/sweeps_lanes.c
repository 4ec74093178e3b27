// The interpreter's sweeps: for each instruction, the SIMD loop over a block of rows.
#include "backend/vm/program.h"
#include "compiler/ir/compute.h"

#define AT(rows, i) ((const uint32_t *)(rows) + (i))
#define UNROLL_VECTORS MIN(4, VM_GROUP / LANE_COUNT)

// Does a statement for each vector `v`, at `row`, of the unrolled iteration that starts at row `i`.
#define EACH_VECTOR(statement)                                                 \
    UNROLL                                                                     \
    for (ptrdiff_t v = 0, row = i; v < UNROLL_VECTORS; v++, row += LANE_COUNT) \
    statement

FORCE_INLINE vint load_uniform(const void *word) {
    uint32_t bits;
    memcpy(&bits, word, sizeof bits);
    return vi_set(bits);
}

// Cheap operations get a loop for each choice of uniform operands, which stay in CPU registers.
#define OPERAND(name, bit, i) ((uniforms & (bit)) ? name##_once : vi_load(AT(name, i)))

#define FIND_OPERANDS()                                 \
    void *result = pointers[instruction->result];       \
    const void *a = pointers[instruction->operands[0]]; \
    const void *b = pointers[instruction->operands[1]]; \
    const void *c = pointers[instruction->operands[2]]

#define DEFINE_VARIANT(name, variant)                                                 \
    NEVER_INLINE void sweep_##name##_##variant(const vm_instruction *instruction,     \
                                               void *const *pointers, int count) {    \
        FIND_OPERANDS();                                                              \
        const int uniforms = variant;                                                 \
        const vint a_once = load_uniform(a);                                          \
        const vint b_once = load_uniform(b);                                          \
        const vint c_once = load_uniform(c);                                          \
        for (ptrdiff_t i = 0; i < count; i += UNROLL_VECTORS * LANE_COUNT) {          \
            vint x[UNROLL_VECTORS];                                                   \
            EACH_VECTOR(x[v] = compute_##name(OPERAND(a, 1, row), OPERAND(b, 2, row), \
                                              OPERAND(c, 4, row)));                   \
            EACH_VECTOR(vi_store((uint32_t *)result + row, x[v]));                    \
        }                                                                             \
    }

// With every operand uniform an operation belongs to the prologue. Only a copy, which broadcasts a
// uniform to a register, is needed in that form, but all unary operations get it.
#define VARIANTS_1(X, name) X(name, 0) X(name, 1)
#define VARIANTS_2(X, name) VARIANTS_1(X, name) X(name, 2)
#define VARIANTS_3(X, name) VARIANTS_2(X, name) X(name, 3) X(name, 4) X(name, 5) X(name, 6)

#define DEFINE_CHEAP(name, operands, ...) VARIANTS_##operands(DEFINE_VARIANT, name)
IR_CHEAP_ARITHMETIC(DEFINE_CHEAP)

// Costly operations have one loop for all choices. A uniform is broadcast to one group of rows, and
// a mask of 0 keeps the row index inside that group.
typedef struct masked_operands {
    const uint32_t *rows[3];
    ptrdiff_t masks[3];
    uint32_t groups[3][VM_GROUP];
} masked_operands;

FORCE_INLINE void find_masked(const vm_instruction *instruction, void *const *pointers,
                              masked_operands *found) {
    UNROLL
    for (int k = 0; k < 3; k++) {
        bool is_uniform = instruction->uniforms >> k & 1;
        const uint32_t *source_rows = pointers[instruction->operands[k]];
        for (int i = 0; i < VM_GROUP; i += LANE_COUNT)
            vi_store(found->groups[k] + i, load_uniform(source_rows));
        found->rows[k] = is_uniform ? found->groups[k] : source_rows;
        found->masks[k] = is_uniform ? 0 : -1;
    }
}

#define MASKED(k) (in.rows[k] + (i & in.masks[k]))

#define DEFINE_COSTLY(name, ...)                                                                  \
    NEVER_INLINE void sweep_##name(const vm_instruction *instruction, void *const *pointers,      \
                                   int count) {                                                   \
        uint32_t *result = pointers[instruction->result];                                         \
        masked_operands in;                                                                       \
        find_masked(instruction, pointers, &in);                                                  \
        for (ptrdiff_t i = 0; i < count; i += LANE_COUNT)                                         \
            vi_store(result + i,                                                                  \
                     compute_##name(vi_load(MASKED(0)), vi_load(MASKED(1)), vi_load(MASKED(2)))); \
    }
IR_COSTLY_ARITHMETIC(DEFINE_COSTLY)

#define DIVIDE_VECTORS(name)                                                                  \
    EACH_VECTOR(                                                                              \
        vi_store(result + row, compute_##name(vi_load(a + (row - i)), vi_load(b + (row - i)), \
                                              vi_load(c + (row - i)))))

// While the divider works, memory is free. This keeps both busy.
NEVER_INLINE void divide_and_prefetch(const vm_instruction *instruction, void *const *pointers,
                                      int count, lookahead next) {
    const int op = instruction->opcode;
    const int ahead = instruction->ahead[1] - instruction->ahead[0];
    uint32_t *result = pointers[instruction->result];
    masked_operands in;
    find_masked(instruction, pointers, &in);
    next.first += instruction->ahead[0];

    for (ptrdiff_t i = 0; i < count; i += UNROLL_VECTORS * LANE_COUNT) {
        for (int row = (int)i; row < MIN(ahead, i + UNROLL_VECTORS * LANE_COUNT);
             row += CACHE_LINE_ROWS)
            prefetch_row(next, row);

        const uint32_t *a = MASKED(0), *b = MASKED(1), *c = MASKED(2);
        if (op == IR_INVERSE_LENGTH_3)
            DIVIDE_VECTORS(INVERSE_LENGTH_3);
        else if (op == IR_INVERSE_LENGTH)
            DIVIDE_VECTORS(INVERSE_LENGTH);
        else if (op == IR_SQRT)
            DIVIDE_VECTORS(SQRT);
        else
            DIVIDE_VECTORS(DIVIDE);
    }
}

// A sine is one long dependency chain. Split into two loops, more sines are in flight at once.
// False, with nothing written, if any angle is huge.
FORCE_INLINE bool sweep_moderate_sines(const vm_instruction *instruction, void *const *pointers,
                                       int count, bool is_hash) {
    void *result = pointers[instruction->result];
    masked_operands in;
    find_masked(instruction, pointers, &in);
    float rests[VM_BLOCK];

    vint excess = vi_set(0);
    for (ptrdiff_t i = 0; i < count; i += UNROLL_VECTORS * LANE_COUNT) {
        const uint32_t *firsts = MASKED(0);
        const uint32_t *seconds = MASKED(1);
        vfloat x[UNROLL_VECTORS];
        EACH_VECTOR(x[v] = is_hash
                               ? vf_add(vf_load(firsts + (row - i)), vf_load(seconds + (row - i)))
                               : vf_load(firsts + (row - i)));
        EACH_VECTOR(vf_store(rests + row, fold_angle(x[v], &excess)));
    }
    if (vi_lane_bits(is_huge(excess)))
        return false;

    for (ptrdiff_t i = 0; i < count; i += UNROLL_VECTORS * LANE_COUNT) {
        const uint32_t *scales = MASKED(2);
        vfloat x[UNROLL_VECTORS];
        EACH_VECTOR(x[v] = sin_of_reduced(vf_load(rests + row)));
        EACH_VECTOR(x[v] = is_hash ? scaled_fraction(x[v], vf_load(scales + (row - i))) : x[v]);
        EACH_VECTOR(vf_store((float *)result + row, x[v]));
    }
    return true;
}

NEVER_INLINE void sweep_sines(const vm_instruction *instruction, void *const *pointers, int count) {
    if (!sweep_moderate_sines(instruction, pointers, count, false))
        sweep_SIN(instruction, pointers, count);
}

NEVER_INLINE void sweep_hashes(const vm_instruction *instruction, void *const *pointers,
                               int count) {
    if (!sweep_moderate_sines(instruction, pointers, count, true))
        sweep_SINE_HASH(instruction, pointers, count);
}

#define APPLY_LEFT(second, inner, c) compute_##second(inner, c, c)
#define APPLY_KEPT(second, inner, c) compute_##second(c, inner, a)
#define APPLY_RIGHT(second, inner, c) compute_##second(c, inner, c)
#define DEFINE_PAIR(first, second, side)                                            \
    FORCE_INLINE vint compute_##first##_##second##_##side(vint a, vint b, vint c) { \
        return APPLY_##side(second, compute_##first(a, b, b), c);                   \
    }                                                                               \
    VARIANTS_3(DEFINE_VARIANT, first##_##second##_##side)
VM_PAIRS(DEFINE_PAIR)

SPECIALIZED void sweep_chain(const vm_instruction *instruction, void *const *pointers, int count,
                             int stages, int uniforms) {
    float *result = pointers[instruction->result];
    const float *rows[VM_MAX_OPERANDS];
    vfloat once[VM_MAX_OPERANDS];
    UNROLL
    for (int k = 0; k <= 2 * stages; k++) {
        rows[k] = pointers[instruction->operands[k]];
        once[k] = vf_from_bits(load_uniform(rows[k]));
    }

    // Several vectors go through each stage together, or each operation would wait for the one
    // before.
    for (ptrdiff_t i = 0; i < count; i += UNROLL_VECTORS * LANE_COUNT) {
        vfloat x[UNROLL_VECTORS];
        EACH_VECTOR(x[v] = vf_load(rows[0] + row));

        UNROLL
        for (int stage = 1; stage <= stages; stage++) {
            int factor = 2 * stage - 1;
            int term = 2 * stage;
            EACH_VECTOR(x[v] = vf_mul(x[v], stage > 1 || (uniforms & 1)
                                                ? once[factor]
                                                : vf_load(rows[factor] + row)));
            EACH_VECTOR(x[v] = vf_add(x[v], uniforms >> stage & 1 ? once[term]
                                                                  : vf_load(rows[term] + row)));
        }
        EACH_VECTOR(vf_store(result + row, x[v]));
    }
}

// Variants are numbered in octal.
#define EIGHT_VARIANTS(X, name, high) \
    X(name, high##0)                  \
    X(name, high##1)                  \
    X(name, high##2)                  \
    X(name, high##3) X(name, high##4) X(name, high##5) X(name, high##6) X(name, high##7)
#define CHAIN_VARIANTS_2(X, name) EIGHT_VARIANTS(X, name, 00)
#define CHAIN_VARIANTS_3(X, name) CHAIN_VARIANTS_2(X, name) EIGHT_VARIANTS(X, name, 01)
#define CHAIN_VARIANTS_4(X, name) \
    CHAIN_VARIANTS_3(X, name) EIGHT_VARIANTS(X, name, 02) EIGHT_VARIANTS(X, name, 03)
#define CHAINS(X) X(2) X(3) X(4)

#define DEFINE_CHAIN_VARIANT(stages, variant)                                        \
    NEVER_INLINE void sweep_##stages##_##variant(const vm_instruction *instruction,  \
                                                 void *const *pointers, int count) { \
        sweep_chain(instruction, pointers, count, stages, variant);                  \
    }
#define DEFINE_CHAIN(stages) CHAIN_VARIANTS_##stages(DEFINE_CHAIN_VARIANT, stages)
CHAINS(DEFINE_CHAIN)

static void number_rows(void *result, int first, int count) {
    for (int i = 0; i < count; i += LANE_COUNT)
        vi_store((uint32_t *)result + i, vi_add(vi_lane_numbers(), vi_set(first + i)));
}

static void gather(void *result, const void *column, int last_row, const void *rows, int count) {
    for (int i = 0; i < count; i += LANE_COUNT)
        vi_store((uint32_t *)result + i, gather_within(column, last_row, vi_load(AT(rows, i))));
}

static void spread(void *result, const uint32_t *values, const int32_t *indices, int count) {
    for (ptrdiff_t i = 0; i < count; i += VM_GROUP, indices += VM_GROUP / MOTE_KERNEL_GROUP_ROWS) {
        UNROLL
        for (int row = 0; row < VM_GROUP; row += LANE_COUNT) {
            const int32_t *index = indices + row / MOTE_KERNEL_GROUP_ROWS;
            vint lanes = vi_set(values[index[0]]);
            if (LANE_COUNT > MOTE_KERNEL_GROUP_ROWS)
                lanes = vi_select(vi_less(vi_lane_numbers(), vi_set(MOTE_KERNEL_GROUP_ROWS)), lanes,
                                  vi_set(values[index[1]]));
            vi_store((uint32_t *)result + i + row, lanes);
        }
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
static bool all_finite(const vm_job *job, int first, int count) {
    vfloat sums[UNROLL_VECTORS];
    UNROLL
    for (int v = 0; v < UNROLL_VECTORS; v++)
        sums[v] = vf_set(0);

    for (int column = 0; column < job->watched_count; column++) {
        const float *values = (const float *)job->targets[job->watched[column]] + first;
        ptrdiff_t i = 0;
        for (; i + UNROLL_VECTORS * LANE_COUNT <= count; i += UNROLL_VECTORS * LANE_COUNT) {
            EACH_VECTOR(sums[v] = vf_add(sums[v], vf_load(values + row)));
        }

        // The padding rows hold whatever the registers did, which is often NaN.
        for (; i < count; i += LANE_COUNT) {
            vint is_row = vi_less(vi_lane_numbers(), vi_set((uint32_t)(count - i)));
            sums[0] = vf_add(sums[0], vf_keep(is_row, vf_load(values + i)));
        }
    }

    UNROLL
    for (int v = 1; v < UNROLL_VECTORS; v++)
        sums[0] = vf_add(sums[0], sums[v]);
    return vi_lane_bits(vf_is_finite(sums[0])) == ALL_LANE_BITS;
}

#define CASE(opcode, variant, sweep)       \
    case (opcode)*VM_VARIANTS + (variant): \
        sweep(at, pointers, count);        \
        break;

#define CASE_CHEAP(name, variant) CASE(IR_##name, variant, sweep_##name##_##variant)
#define CASE_PAIR(name, variant) CASE(VM_##name, variant, sweep_##name##_##variant)
#define CASE_CHAIN(stages, variant) CASE(VM_CHAIN_##stages, variant, sweep_##stages##_##variant)
#define BEST_SWEEP(name) \
    (IR_##name == IR_SIN ? sweep_sines : IR_##name == IR_SINE_HASH ? sweep_hashes : sweep_##name)
#define LABEL(name, variant) case IR_##name *VM_VARIANTS + variant:

#define CHEAP_CASES(name, operands, ...) VARIANTS_##operands(CASE_CHEAP, name)
#define COSTLY_CASES(name, operands, ...)                                   \
    VARIANTS_##operands(LABEL, name) BEST_SWEEP(name)(at, pointers, count); \
    break;
#define PAIR_CASES(first, second, side) VARIANTS_3(CASE_PAIR, first##_##second##_##side)
#define CHAIN_CASES(stages) CHAIN_VARIANTS_##stages(CASE_CHAIN, stages)

// A switch, and built without a jump table. A CPU that is guarded against Spectre, as most servers
// are, mispredicts a call through a table whenever its target changes, which costs half a sweep.
static const vm_instruction *run_sweeps(const vm_instruction *at, const vm_instruction *end,
                                        void *const *pointers, int count, const lookahead *next) {
    for (; at < end && at->opcode < VM_SWEEP_COUNT; at++) {
        if (next && at->ahead[1] - at->ahead[0] > 2 * VM_GROUP && ir_uses_divider(at->opcode)) {
            divide_and_prefetch(at, pointers, count, *next);
            continue;
        }

        for (int row = at->ahead[0]; next && row < at->ahead[1]; row += CACHE_LINE_ROWS)
            prefetch_row(*next, row);

        switch (at->opcode * VM_VARIANTS + at->uniforms) {
            IR_CHEAP_ARITHMETIC(CHEAP_CASES)
            IR_COSTLY_ARITHMETIC(COSTLY_CASES)
            VM_PAIRS(PAIR_CASES)
            CHAINS(CHAIN_CASES)
        }
    }
    return at;
}

const vm_sweeps LANES_NAME(mote_vm_sweeps) = {
    .lanes = LANE_COUNT,
    .run = run_sweeps,
    .number_rows = number_rows,
    .gather = gather,
    .spread = spread,
    .group_bits = group_bits,
    .any_set = any_set,
    .all_finite = all_finite,
};
