// Runs a program over rows, block by block, on the context's workers.
#include "backend/vm/program.h"
#include "base/context.h"
#include "base/threads/parallel.h"
#include "compiler/ir/budget.h"
#include "compiler/ir/natives.h"

#include <limits.h>
#include <math.h>

#define CHUNK (4 * VM_BLOCK) // rows that a worker takes at a time
#define MAX_SERIAL_ROWS (4 * CHUNK)

#define MIN_PREFETCH_ROWS (1 << 18) // shorter columns are near enough in the cache

// What the workers of a job share.
typedef struct job_state {
    const mote_context *context;
    vm_job parts[2];  // with one program each
    int first_chunks; // those of the first part
    atomic_int killed;
    atomic_int non_finite;
    _Atomic uint64_t saturated;
    _Atomic(const source_location *) endless_loop;
    uint8_t prepared[MAX_THREADS]; // 1 + the part that each worker is ready for
} job_state;

// One worker's interpreter state during a job.
typedef struct machine {
    mote_kernel_block block; // first, so that a kernel's callback can cast it to the machine
    const mote_context *context;
    int worker;
    const vm_job *job;
    mote_simd simd;
    const vm_sweeps *sweeps;
    void **operands;
    uint32_t *shift_room;
    const uint32_t **shifted;
    int prefetched_columns; // how many of the next block's columns have been prefetched
    int killed;
    int non_finite;
    uint64_t saturated;
} machine;

static int operand_count(const vm_program *program) {
    return program->columns.count + program->uniform_count + program->register_count;
}

static size_t table_size(const vm_program *program) {
    return ROUND_UP((operand_count(program) + 1) * sizeof(void *), MEMORY_ALIGNMENT);
}

static size_t uniform_words(const vm_program *program) {
    return ROUND_UP((size_t)program->uniform_count, CACHE_LINE_ROWS);
}

// A worker's scratch starts with room for each shifted load's values, and then a pointer to each.
static size_t shift_room_size(const vm_program *program) {
    return (size_t)program->shifted.count * VM_REGISTER_ROWS * sizeof(uint32_t);
}

static size_t shift_size(const vm_program *program) {
    return shift_room_size(program) +
           ROUND_UP(program->shifted.count * sizeof(void *), MEMORY_ALIGNMENT);
}

size_t mote_vm_scratch_size(const vm_program *program) {
    if (program->kernel)
        return shift_size(program) +
               ROUND_UP(program->kernel->scratch_words * sizeof(uint32_t) + 1, MEMORY_ALIGNMENT);

    size_t words = uniform_words(program) + (size_t)program->register_count * VM_REGISTER_ROWS;
    return shift_size(program) + table_size(program) + words * sizeof(uint32_t);
}

// A locked instruction waits for all earlier stores, and a job of a series shares no word.
static int kill_row(const vm_job *job, int row) {
    if (!job->series)
        return mark_dead(job, row);

    uint32_t word = atomic_load_explicit(&job->dead[row / 32], memory_order_relaxed);
    atomic_store_explicit(&job->dead[row / 32], word | 1u << row % 32, memory_order_relaxed);
    return !(word >> row % 32 & 1);
}

static void kill_rows(machine *m, const uint32_t *masks) {
    if (!m->sweeps->any_set(masks, m->block.rows))
        return;

    for (int group = 0; group < m->block.rows; group += VM_GROUP) {
        for (uint32_t bits = m->sweeps->group_bits(masks + group); bits; bits &= bits - 1) {
            int row = group + lowest_bit(bits);
            m->killed += row < m->block.rows && kill_row(m->job, m->block.first + row);
        }
    }
}

static void kill_non_finite_rows(machine *m) {
    if (m->sweeps->all_finite(m->job, m->block.first, m->block.rows))
        return;

    for (int i = 0; i < m->job->watched_count; i++) {
        float *values = (float *)m->job->targets[m->job->watched[i]] + m->block.first;
        for (int row = 0; row < m->block.rows; row++) {
            if (isfinite(values[row]))
                continue;

            m->non_finite += m->job->grid || mark_dead(m->job, m->block.first + row);
            if (m->job->grid)
                values[row] = 0;
        }
    }
}

static uint32_t *find_column(const vm_job *job, int operand) {
    vm_column bound = job->program->columns.items[operand];
    return (bound.is_target ? job->targets : job->sources)[bound.column];
}

// The next block's columns that have yet to be prefetched, as many as fit.
static lookahead next_prefetch_columns(machine *m, const uint32_t *columns[MAX_PREFETCH_COLUMNS]) {
    const vm_program *program = m->job->program;
    lookahead next = {columns, 0, m->block.first + VM_BLOCK};
    for (; m->prefetched_columns < program->columns.count && next.count < MAX_PREFETCH_COLUMNS;
         m->prefetched_columns++)
        if (!program->columns.items[m->prefetched_columns].is_repeat)
            columns[next.count++] = find_column(m->job, m->prefetched_columns);
    return next;
}

// A block's first native calls prefetch the next block, or else what later jobs need.
static void call_library(mote_kernel_block *block, int function, const void *const *inputs,
                         void *const *outputs) {
    machine *m = (machine *)block;
    const uint32_t *columns[MAX_PREFETCH_COLUMNS];
    lookahead next = next_prefetch_columns(m, columns);
    if (m->job->series && next.count == 0) {
        next = m->job->series->ahead;
        m->job->series->ahead.count = 0;
    }

    int rows = m->simd == MOTE_SIMD_AVX512 ? ROUND_UP(block->rows, WIDEST_LANES)
                                           : ROUND_UP(block->rows, MAX_LANES);
    mote_native_sweep(m->simd, function, block->tables, inputs, outputs, rows, next);
}

static void call_native(machine *m, const vm_call *call) {
    const void *inputs[NATIVE_MAX_INPUTS];
    void *outputs[NATIVE_MAX_OUTPUTS];
    for (int i = 0; i < call->input_count; i++)
        inputs[i] = m->operands[call->inputs[i]];
    for (int i = 0; i < call->output_count; i++)
        outputs[i] = m->operands[call->outputs[i]];
    call_library(&m->block, call->function, inputs, outputs);
}

static void scatter(mote_kernel_block *block, int target, const uint32_t *rows,
                    const uint32_t *values) {
    machine *m = (machine *)block;
    uint32_t wanted[VM_BLOCK];
    for (int i = 0; m->job->idle && i < block->rows; i++)
        wanted[i] = rows[i] | m->job->idle[block->first + i];
    rows = m->job->idle ? wanted : rows;

    m->saturated += (uint64_t)mote_vm_scatter(m->context, m->job->first_copy + m->worker,
                                              &m->job->sums[target], rows, values, block->rows);
}

static void fetch(const machine *m, vm_table from, void *result, const void *indices, int padded) {
    if (from.count > 0)
        m->sweeps->gather(result, from.words, from.count - 1, indices, padded);
    else
        memset(result, 0, padded * sizeof(uint32_t));
}

// The instructions that neither compute arithmetic nor jump.
static void run_special(machine *m, const vm_instruction *instruction, int padded) {
    const vm_job *job = m->job;
    void *result = m->operands[instruction->result];
    const void *a = m->operands[instruction->operands[0]];
    uint32_t n = instruction->immediate;

    switch (instruction->opcode) {
    case VM_ROW:
        if (job->search)
            memcpy(result, job->search->rows, padded * sizeof(uint32_t));
        else
            m->sweeps->number_rows(result, m->block.first, padded);
        break;
    case VM_CANDIDATE:
        m->sweeps->spread(result, job->search->sorted[n], job->candidates, padded);
        break;
    case VM_GATHER:
        m->sweeps->gather(result, job->sources[n], job->count - 1, a, padded);
        break;
    case VM_FETCH:
        fetch(m, job->tables[n], result, a, padded);
        break;
    case VM_CALL:
        call_native(m, &job->program->calls.items[n]);
        break;
    case VM_SCATTER:
        scatter(&m->block, (int)n, a, m->operands[instruction->operands[1]]);
        break;
    default:
        kill_rows(m, a);
    }
}

static bool holds_for_any(const machine *m, const vm_instruction *test) {
    const uint32_t *condition = m->operands[test->operands[0]];
    return test->uniforms ? *condition : m->sweeps->any_set(condition, m->block.rows);
}

// The block shrinks to the groups that have candidates left, and is whole again after the last.
static bool take_candidate(machine *m, const vm_instruction *test) {
    const mote_kernel_search *search = m->job->search;
    int turn = m->block.turn++;
    int group = 0;
    for (; group < BLOCK_GROUPS && turn < search->groups[group].count; group++)
        m->job->candidates[group] = search->groups[group].candidates[turn];

    m->block.rows = group * MOTE_KERNEL_GROUP_ROWS;
    for (; group * MOTE_KERNEL_GROUP_ROWS % VM_GROUP; group++)
        m->job->candidates[group] = search->nobody;
    if (group > 0 && holds_for_any(m, test))
        return true;

    m->block.turn = 0;
    m->block.rows = m->job->end;
    return false;
}

static void run_code(machine *m, int next, int end, loop_budget *budget, const lookahead *ahead);

// Returns whether the branch has run, on the few rows that take it.
NEVER_INLINE bool run_compacted(machine *m, int test_index, loop_budget *budget,
                                const lookahead *ahead) {
    const vm_instruction *test = &m->job->program->body.items[test_index];
    const vm_branch *branch = &m->job->program->branches.items[test->result];
    uint16_t list[VM_BLOCK];
    int rows = m->block.rows;
    int taken = mote_vm_list_rows(m->sweeps, branch, m->operands[test->operands[0]], rows, list);
    if (taken == 0)
        return false;

    mote_vm_compact(branch, m->operands, list, taken);
    m->block.rows = taken;
    run_code(m, test_index + 1, (int)test->immediate, budget, ahead);
    m->block.rows = rows;
    mote_vm_expand(branch, m->operands, list, taken);
    return true;
}

// Runs the instructions from `next` to `end`. `ahead` may be NULL.
static void run_code(machine *m, int next, int end, loop_budget *budget, const lookahead *ahead) {
    const vm_instruction *code = m->job->program->body.items;
    while (next < end && !m->block.endless_loop) {
        const vm_instruction *instruction = &code[next++];
        const int *in = instruction->operands;
        const int padded = ROUND_UP(m->block.rows, VM_GROUP);

        if (instruction->opcode < VM_SWEEP_COUNT) {
            next =
                (int)(m->sweeps->run(instruction, code + end, m->operands, padded, ahead) - code);
        } else if (instruction->opcode == VM_BRANCH) {
            if (!holds_for_any(m, instruction) || run_compacted(m, next - 1, budget, ahead))
                next = (int)instruction->immediate;
        } else if (instruction->opcode == VM_SKIP) {
            if (!holds_for_any(m, instruction))
                next = (int)instruction->immediate;
        } else if (instruction->opcode == VM_TAKE_CANDIDATE) {
            if (!take_candidate(m, instruction))
                next = (int)instruction->immediate;
        } else if (instruction->opcode == VM_REPEAT) {
            int weight = 1 + (next - (int)instruction->immediate) / INSTRUCTIONS_PER_ITERATION;
            if (!charge_iteration(budget, m->job->max_iterations, in[0], next, weight))
                m->block.endless_loop = budget->blamed_loop + 1;
            next = (int)instruction->immediate;
        } else {
            run_special(m, instruction, padded);
        }
    }
}

static void run_body(machine *m) {
    const uint32_t *columns[MAX_PREFETCH_COLUMNS];
    bool prefetches = m->job->count >= MIN_PREFETCH_ROWS && !m->job->program->has_body_calls;
    lookahead ahead = prefetches ? next_prefetch_columns(m, columns) : (lookahead){0};
    run_code(m, 0, m->job->program->body.count, &(loop_budget){0}, prefetches ? &ahead : NULL);
}

// Each worker computes the uniforms for itself, which is quicker than waiting for one to do it.
static void prepare(machine *m) {
    const vm_program *program = m->job->program;
    if (program->kernel) {
        m->block.rows = MIN(VM_BLOCK, m->job->end - m->job->first);
        program->kernel->prepare(&m->block);
        return;
    }

    uint32_t *uniforms = (uint32_t *)((char *)m->operands + table_size(program));
    uint32_t *registers = uniforms + uniform_words(program);
    vm_series *series = m->job->series;
    if (series && operand_count(program) < MAX_SERIES_OPERANDS) {
        m->operands = series->operands;
        uniforms = series->uniforms;
        if (series->program == program) {
            mote_vm_update_uniforms(m->job, m->simd, uniforms);
            return;
        }
        series->program = program;
    }

    void **operand = m->operands + program->columns.count;
    for (int i = 0, count = program->uniform_count; i < count; i++)
        *operand++ = uniforms + i;
    for (int i = 0, count = program->register_count; i < count; i++)
        *operand++ = registers + (size_t)i * VM_REGISTER_ROWS;

    mote_vm_compute_uniforms(m->job, m->simd, uniforms);
}

static void interpret_block(machine *m) {
    void *const *const sources = m->job->sources, *const *const targets = m->job->targets;
    const vm_column *bound = m->job->program->columns.items;
    const int first = m->block.first;
    void **operand = m->operands;
    for (int left = m->job->program->columns.count; left > 0; left--, bound++) {
        if (UNLIKELY(bound->shifted >= 0))
            *operand++ = (void *)m->shifted[bound->shifted];
        else
            *operand++ = (uint32_t *)(bound->is_target ? targets : sources)[bound->column] + first;
    }

    run_body(m);
    kill_non_finite_rows(m);
}

// A kernel looks for non-finite values in what it stores, but an earlier pass may have left others.
static bool stores_all_watched(const vm_job *job) {
    for (int i = 0; i < job->watched_count; i++)
        if (job->watched[i] >= 64 || !(job->program->stored_floats >> job->watched[i] & 1))
            return false;
    return true;
}

static void run_kernel(machine *m) {
    m->block.killed = NULL;
    m->block.may_have_faults = false;
    m->job->program->kernel->run(&m->block);
    if (m->block.killed)
        kill_rows(m, m->block.killed);
    if (m->block.may_have_faults || !stores_all_watched(m->job))
        kill_non_finite_rows(m);
}

static machine start_machine(const mote_context *context, const vm_job *job, int worker) {
    char *start = worker_scratch(context, worker);
    const uint32_t **shifted = (void *)(start + shift_room_size(job->program));
    void *scratch = start + shift_size(job->program);
    return (machine){.block = {.inputs = job->inputs,
                               .tables = job->tables,
                               .sources = job->sources,
                               .targets = job->targets,
                               .count = job->count,
                               .max_iterations = job->max_iterations,
                               .scratch = scratch,
                               .call = call_library,
                               .shifted = shifted,
                               .search = job->search,
                               .scatter = scatter},
                     .context = context,
                     .worker = worker,
                     .job = job,
                     .simd = context->desc.simd,
                     .sweeps = WIDE_LANES_CHOOSE(context->desc.simd, mote_vm_sweeps),
                     .operands = scratch,
                     .shift_room = (void *)start,
                     .shifted = shifted};
}

static void run_rows(machine *m, int first, int end) {
    for (; first < end && !m->block.endless_loop; first += m->block.rows) {
        m->block.first = first;
        m->prefetched_columns = first + 2 * VM_BLOCK <= m->job->end ? 0 : INT_MAX;
        m->block.rows = MIN(VM_BLOCK, end - first);
        if (m->job->program->shifted.count > 0)
            m->block.rows = mote_vm_shift(m->job, first, m->block.rows, m->shift_room, m->shifted);
        if (m->job->program->kernel)
            run_kernel(m);
        else
            interpret_block(m);
    }
}

static const source_location *endless_loop_of(const machine *m) {
    return m->block.endless_loop ? &m->job->program->loops[m->block.endless_loop - 1] : NULL;
}

static void run_chunk(void *argument, int chunk, int worker) {
    job_state *all = argument;
    if (atomic_load(&all->endless_loop))
        return;

    const int part = chunk >= all->first_chunks;
    const vm_job *job = &all->parts[part];
    machine m = start_machine(all->context, job, worker);
    if (all->prepared[worker] != 1 + part) {
        prepare(&m);
        all->prepared[worker] = (uint8_t)(1 + part);
    }

    int first = job->first + (chunk - part * all->first_chunks) * CHUNK;
    run_rows(&m, first, MIN(first + CHUNK, job->end));
    if (m.killed)
        atomic_fetch_add(&all->killed, m.killed);
    if (m.non_finite)
        atomic_fetch_add(&all->non_finite, m.non_finite);
    if (m.saturated)
        atomic_fetch_add(&all->saturated, m.saturated);
    if (m.block.endless_loop)
        atomic_store(&all->endless_loop, endless_loop_of(&m));
}

vm_outcome mote_vm_run_split(const mote_context *context, const vm_job *job,
                             const vm_program *later, int split) {
    job_state all = {.context = context,
                     .parts = {*job, *job},
                     .first_chunks = DIVIDE_UP(split - job->first, CHUNK)};
    all.parts[0].end = all.parts[1].first = split;
    all.parts[1].program = later;

    mote_parallel_for(context, all.first_chunks + DIVIDE_UP(job->end - split, CHUNK), run_chunk,
                      &all);
    return (vm_outcome){atomic_load(&all.killed), atomic_load(&all.non_finite),
                        atomic_load(&all.saturated), atomic_load(&all.endless_loop)};
}

static bool is_serial(const mote_context *context, const vm_job *job) {
    return job->end - job->first <= MAX_SERIAL_ROWS || context->desc.threads == 1;
}

vm_outcome mote_vm_run(const mote_context *context, const vm_job *job) {
    if (!is_serial(context, job))
        return mote_vm_run_split(context, job, NULL, job->end);

    machine m = start_machine(context, job, 0);
    prepare(&m);
    run_rows(&m, job->first, job->end);
    return (vm_outcome){m.killed, m.non_finite, m.saturated, endless_loop_of(&m)};
}

bool mote_vm_can_split(const mote_context *context, const vm_job *job, int split) {
    return !is_serial(context, job) && (split - job->first) % VM_GROUP == 0;
}
