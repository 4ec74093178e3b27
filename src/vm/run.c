// Runs a program over rows, block by block, on the context's workers.
#include "base/context.h"
#include "base/parallel.h"
#include "noise/natives.h"
#include "vm/program.h"

#include <math.h>

#define CHUNK (16 * VM_BLOCK) // rows that a worker takes at a time

// A longer loop spends more of the budget on each round, so that any endless one ends in seconds.
#define INSTRUCTIONS_A_ROUND 64

// A cache line more than a block, so that registers do not all fall on the same cache sets.
#define REGISTER_ROWS (VM_BLOCK + CACHE_LINE_ROWS)

// What the workers of a job share.
typedef struct shared {
    const mote_context *context;
    const vm_job *job;
    atomic_int killed;
    atomic_int non_finite;
    atomic_int endless_loop; // its number + 1
    bool prepared[MAX_THREADS];
} shared;

typedef struct machine {
    shared *all;
    const vm_job *job;
    const vm_sweeps *sweeps;
    void **operands;
    int first; // the block's first row
    int count; // its rows
} machine;

static size_t table_size(const vm_program *program) {
    int operands = program->columns.count + program->uniform_count + program->register_count;
    return ROUND_UP((operands + 1) * sizeof(void *), MEMORY_ALIGNMENT);
}

size_t mote_vm_scratch_size(const vm_program *program) {
    size_t rows =
        (size_t)program->uniform_count * VM_GROUP + (size_t)program->register_count * REGISTER_ROWS;
    return table_size(program) + rows * sizeof(uint32_t);
}

static void fill_group(void *group, uint32_t bits) {
    for (int i = 0; i < VM_GROUP; i++)
        memcpy((uint32_t *)group + i, &bits, sizeof bits);
}

// Returns 1 if the point was alive until now.
static int mark_dead(const vm_job *job, int row) {
    uint32_t bit = 1u << row % 32;
    return !(atomic_fetch_or_explicit(&job->dead[row / 32], bit, memory_order_relaxed) & bit);
}

static void kill_rows(const machine *m, const uint32_t *masks) {
    if (!m->sweeps->any_set(masks, m->count))
        return;

    int killed = 0;
    for (int group = 0; group < m->count; group += VM_GROUP) {
        for (uint32_t bits = m->sweeps->group_bits(masks + group); bits; bits &= bits - 1) {
            int row = group + lowest_bit(bits);
            killed += row < m->count && mark_dead(m->job, m->first + row);
        }
    }
    atomic_fetch_add(&m->all->killed, killed);
}

static void kill_non_finite_rows(const machine *m) {
    if (m->sweeps->all_finite(m->job, m->first, ROUND_UP(m->count, VM_GROUP)))
        return;

    for (int i = 0; i < m->job->watched_count; i++) {
        const float *values = (const float *)m->job->targets[m->job->watched[i]] + m->first;
        for (int row = 0; row < m->count; row++)
            if (!isfinite(values[row]) && mark_dead(m->job, m->first + row))
                atomic_fetch_add(&m->all->non_finite, 1);
    }
}

static void call_native(const machine *m, const vm_call *call, int padded) {
    const void *inputs[NATIVE_MAX_INPUTS];
    void *outputs[NATIVE_MAX_OUTPUTS];
    for (int i = 0; i < call->input_count; i++)
        inputs[i] = m->operands[call->inputs[i]];
    for (int i = 0; i < call->output_count; i++)
        outputs[i] = m->operands[call->outputs[i]];

    const native_library *library = LANES_CHOOSE(m->all->context->desc.simd, mote_noise_library);
    library->functions[call->function].sweep(inputs, outputs, padded);
}

static void fetch(const machine *m, vm_table from, void *result, const void *indices, int padded) {
    if (from.count > 0)
        m->sweeps->gather(result, from.words, from.count - 1, indices, padded);
    else
        memset(result, 0, padded * sizeof(uint32_t));
}

// The instructions that neither compute arithmetic nor jump.
static void run_special(const machine *m, const vm_instruction *instruction, int padded) {
    const vm_job *job = m->job;
    void *result = m->operands[instruction->result];
    const void *a = m->operands[instruction->operands[0]];
    uint32_t n = instruction->immediate;

    switch (instruction->opcode) {
    case VM_CONSTANT:
        fill_group(result, n);
        break;
    case VM_INPUT:
        fill_group(result, job->inputs[n]);
        break;
    case VM_COUNT:
        fill_group(result, (uint32_t)job->count);
        break;
    case VM_ROW:
        m->sweeps->number_rows(result, m->first, padded);
        break;
    case VM_GATHER:
        m->sweeps->gather(result, job->sources[n], job->count - 1, a, padded);
        break;
    case VM_FETCH:
        fetch(m, job->tables[n], result, a, padded);
        break;
    case VM_LENGTH:
        fill_group(result, (uint32_t)job->tables[n].count);
        break;
    case VM_CALL:
        call_native(m, &job->program->calls.items[n], padded);
        break;
    default:
        kill_rows(m, a);
    }
}

static void run_code(const machine *m, const vm_code *code) {
    void *const *operands = m->operands;
    const int padded = ROUND_UP(m->count, VM_GROUP);
    const vm_instruction *suspect = code->items;
    int64_t iterations = 0;

    for (int next = 0; next < code->count;) {
        const vm_instruction *instruction = &code->items[next++];
        const int *in = instruction->operands;

        if (instruction->opcode < VM_SWEEP_COUNT) {
            next = (int)(m->sweeps->run(instruction, code->items + code->count, operands, padded) -
                         code->items);
        } else if (instruction->opcode == VM_SKIP) {
            if (!m->sweeps->any_set(operands[in[0]], instruction->uniforms ? 1 : m->count))
                next = (int)instruction->immediate;
        } else if (instruction->opcode == VM_REPEAT) {
            int weight = 1 + (next - (int)instruction->immediate) / INSTRUCTIONS_A_ROUND;
            next = (int)instruction->immediate;

            // A loop that ends may use up the budget inside one that does not. So the blame goes
            // to the outermost that went round in the budget's second half.
            if (iterations <= m->job->max_iterations / 2 || instruction > suspect)
                suspect = instruction;
            iterations += weight;
            if (iterations > m->job->max_iterations) {
                atomic_store(&m->all->endless_loop, suspect->operands[0] + 1);
                return;
            }
        } else {
            run_special(m, instruction, padded);
        }
    }
}

// Each worker computes the uniforms for itself, which is quicker than waiting for one to do it.
static void prepare(machine *m) {
    const vm_program *program = m->job->program;
    uint32_t *rows = (uint32_t *)((char *)m->operands + table_size(program));
    void **operand = m->operands + program->columns.count;

    for (int i = 0; i < program->uniform_count; i++, rows += VM_GROUP)
        *operand++ = rows;
    for (int i = 0; i < program->register_count; i++, rows += REGISTER_ROWS)
        *operand++ = rows;

    m->count = VM_GROUP;
    run_code(m, &program->prologue);
}

static void run_block(machine *m) {
    const vm_job *job = m->job;
    for (int i = 0; i < job->program->columns.count; i++) {
        vm_column bound = job->program->columns.items[i];
        uint32_t *column = (bound.is_target ? job->targets : job->sources)[bound.column];
        m->operands[i] = column + m->first;
    }

    run_code(m, &job->program->body);
    kill_non_finite_rows(m);
}

static void run_chunk(void *argument, int chunk, int worker) {
    shared *all = argument;
    machine m = {
        .all = all,
        .job = all->job,
        .sweeps = LANES_CHOOSE(all->context->desc.simd, mote_vm_sweeps),
        .operands = worker_scratch(all->context, worker),
    };
    if (!all->prepared[worker]) {
        prepare(&m);
        all->prepared[worker] = true;
    }

    int first = all->job->first + chunk * CHUNK;
    int end = MIN(first + CHUNK, all->job->end);
    for (m.first = first; m.first < end && !atomic_load(&all->endless_loop); m.first += VM_BLOCK) {
        m.count = MIN(VM_BLOCK, end - m.first);
        run_block(&m);
    }
}

vm_outcome mote_vm_run(const mote_context *context, const vm_job *job) {
    shared all = {.context = context, .job = job};
    mote_parallel_for(context, DIVIDE_UP(job->end - job->first, CHUNK), run_chunk, &all);

    int loop = atomic_load(&all.endless_loop);
    return (vm_outcome){.killed = atomic_load(&all.killed),
                        .non_finite = atomic_load(&all.non_finite),
                        .endless_loop = loop ? &job->program->function.loops[loop - 1] : NULL};
}
