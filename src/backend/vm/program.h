// The bytecode format, which the assembler writes and the interpreter reads.
#pragma once

#include "backend/vm/vm.h"
#include "base/simd/dispatch.h"

#define VM_BLOCK MOTE_KERNEL_ROWS
#define BLOCK_GROUPS (VM_BLOCK / MOTE_KERNEL_GROUP_ROWS)

// A cache line more than a block, so that registers do not all fall on the same cache sets.
#define VM_REGISTER_ROWS (VM_BLOCK + CACHE_LINE_ROWS)

// Two operations that run as one instruction, so that the value between them stays out of memory.
// LEFT is second(first(a, b), c), and RIGHT is second(c, first(a, b)). KEPT is
// second(c, first(a, b), a), as a branch that adds to a sum leaves it.
#define VM_PAIRS(X)              \
    X(MULTIPLY, ADD, LEFT)       \
    X(MULTIPLY, ADD, RIGHT)      \
    X(MULTIPLY, SUBTRACT, LEFT)  \
    X(MULTIPLY, SUBTRACT, RIGHT) \
    X(MULTIPLY, MULTIPLY, LEFT)  \
    X(ADD, MULTIPLY, LEFT)       \
    X(SUBTRACT, MULTIPLY, LEFT)  \
    X(ADD, ADD, LEFT)            \
    X(MAX, MIN, LEFT)            \
    X(ADD, SELECT, KEPT)

// A longer run of multiplications and additions is a chain: x, and then for each of its stages
// x = x * factor + term. Its operands are x and each stage's two, with 1 or -0 for one that is
// missing. Only the first factor can differ between points.
#define VM_MAX_STAGES 4
#define VM_MAX_OPERANDS (1 + 2 * VM_MAX_STAGES)
#define VM_VARIANTS (2 << VM_MAX_STAGES)

#define VM_ENUMERATE_PAIR(first, second, side) VM_##first##_##second##_##side,

// The first opcodes are the IR's arithmetic.
typedef enum vm_opcode {
    VM_LAST_SINGLE = IR_ARITHMETIC_COUNT - 1,
    VM_PAIRS(VM_ENUMERATE_PAIR) //
    VM_CHAIN_2,                 // by their stages
    VM_CHAIN_3,
    VM_CHAIN_4,
    VM_SWEEP_COUNT,

    // `n` is the immediate, and `a` the first operand.
    VM_ROW,
    VM_GATHER,
    VM_FETCH,
    VM_CALL, // of calls[n]
    VM_CANDIDATE,
    VM_KILL,
    VM_SCATTER,
    VM_TAKE_CANDIDATE, // as VM_SKIP, but also if there are no more
    VM_SKIP,           // to instruction n, unless a holds for some point
    VM_BRANCH,         // as VM_SKIP, but may compact the rows; its `result` indexes `branches`
    VM_REPEAT,         // from instruction n; `a` is the loop's number
} vm_opcode;

// Operands are indices into a table of pointers: first to the columns, which move with the block,
// then to the uniforms, of one word each, and to the registers, of VM_BLOCK values.
typedef struct vm_instruction {
    int opcode;
    // A bit for each operand that is a uniform among registers, and is read only once. For a chain,
    // they stand for the first factor and the terms.
    int uniforms;
    int result;
    int operands[VM_MAX_OPERANDS];
    uint32_t immediate;
    int16_t ahead[2]; // the first of the next block's rows that it prefetches, and their end
} vm_instruction;

typedef struct vm_call {
    int function;
    int input_count;
    int output_count;
    int inputs[NATIVE_MAX_INPUTS];
    int outputs[NATIVE_MAX_OUTPUTS];
} vm_call;

typedef struct vm_branch_input {
    int operand;
    int spare; // the register that stands in for it
} vm_branch_input;

// A branch that is long enough to run on only the rows that take it.
typedef struct vm_branch {
    int work; // in instructions
    LIST(vm_branch_input) inputs;
    LIST(int) outputs;
} vm_branch;

typedef struct vm_column {
    int column;
    int shifted; // its index among the program's shifted loads, or -1
    bool is_target;
    bool is_repeat; // an earlier operand is the same column
} vm_column;

// What a uniform follows from. The further bits are those of inputs, several of which may share
// one.
#define VM_READS_CONSTANTS 1u
#define VM_READS_JOB 2u // its columns or its tables
#define VM_INPUT_BIT(index) ((uint64_t)4 << (index) % 62)

// An IR instruction that is the same for all points. Operands index the uniforms; a call's
// immediate indexes `calls`, whose operands do so too.
typedef struct vm_uniform {
    ir_op op;
    int result;
    int operands[3];
    uint32_t immediate;
    uint64_t reads;
} vm_uniform;

typedef struct vm_input {
    int uniform;
    uint32_t word;
    uint64_t bit; // in `reads`
} vm_input;

typedef struct vm_shifted {
    uint32_t immediate;
    int offset[3];
} vm_shifted;

struct vm_program {
    // Uniforms are computed once per job: `constants` are copied, then `inputs`, and then the
    // `prologue` runs.
    uint32_t *constants;
    LIST(vm_input) inputs;
    LIST(vm_uniform) prologue;

    LIST(vm_instruction) body;
    LIST(vm_call) calls;
    LIST(vm_branch) branches;
    LIST(vm_column) columns;
    LIST(vm_shifted) shifted; // its shifted loads, in the order of their first use
    int reach[3];             // their largest offset along each axis
    int uniform_count;
    int register_count;
    bool has_body_calls;          // the calls then prefetch the next block
    const source_location *loops; // where each loop is in the source, for errors

    const mote_kernel *kernel; // runs in place of all the above, unless NULL
    uint64_t stored_floats;    // a bit for each of the first 64 columns that it stores floats in
};

// Returns 1 if the point was alive until now.
static inline int mark_dead(const vm_job *job, int row) {
    uint32_t bit = 1u << row % 32;
    return !(atomic_fetch_or_explicit(&job->dead[row / 32], bit, memory_order_relaxed) & bit);
}

// uniforms.c

// Fills in the prologue's `reads`, and the inputs' bits. False if memory runs out.
bool mote_vm_trace_uniforms(vm_program *program, arena *scratch);

void mote_vm_compute_uniforms(const vm_job *job, mote_simd simd, uint32_t *uniforms);

// The same, where they hold those of another job of this program.
void mote_vm_update_uniforms(const vm_job *job, mote_simd simd, uint32_t *uniforms);

// scatter.c

// Returns how many of the values saturated.
int mote_vm_scatter(const mote_context *context, int worker, vm_sums *sums, const uint32_t *rows,
                    const uint32_t *values, int count);

// shift.c

// Finds the values of the shifted loads for a block of at most `rows`, and returns how many rows it
// has. Load k may be copied to `room + k * VM_REGISTER_ROWS`.
int mote_vm_shift(const vm_job *job, int first, int rows, uint32_t *room, const uint32_t **found);

// The vector code of one instruction set.
typedef struct vm_sweeps {
    int lanes;

    // Runs arithmetic up to `end` or another kind of instruction, and returns where it stopped.
    // Each instruction computes `count` rows, a multiple of VM_GROUP up to VM_BLOCK, and its result
    // may be one of its operands. `next` may be NULL.
    const vm_instruction *(*run)(const vm_instruction *first, const vm_instruction *end,
                                 void *const *pointers, int count, const lookahead *next);
    void (*number_rows)(void *result, int first, int count);
    void (*gather)(void *result, const void *column, int last_row, const void *rows, int count);
    void (*spread)(void *result, const uint32_t *values, const int32_t *indices,
                   int count);                 // an index for each group of rows
    uint32_t (*group_bits)(const void *masks); // a bit for each of VM_GROUP rows
    bool (*any_set)(const void *masks, int count);
    bool (*all_finite)(const vm_job *job, int first, int count); // in the job's watched columns
} vm_sweeps;

LANES_DECLARE(const vm_sweeps, mote_vm_sweeps);

// compact.c

// Lists the rows whose masks are set, and returns how many there are. Returns 0 if the branch is
// quicker to run on all rows.
int mote_vm_list_rows(const vm_sweeps *sweeps, const vm_branch *branch, const uint32_t *masks,
                      int rows, uint16_t *list);

// Between these two, the branch's operands hold the listed rows alone.
void mote_vm_compact(const vm_branch *branch, void **operands, const uint16_t *list, int count);
void mote_vm_expand(const vm_branch *branch, void **operands, const uint16_t *list, int count);
