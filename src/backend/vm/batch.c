// Makes blocks of the groups of points that a search finds, and runs a program on them.
#include "backend/vm/batch.h"

#include "backend/vm/program.h"
#include "base/context.h"

#define GROUP_ROWS MOTE_KERNEL_GROUP_ROWS
#define COPY_ROWS (VM_BLOCK + CACHE_LINE_ROWS) // as a register's

// After it in memory come the copies of the program's columns, the two tables of them, and the
// program's scratch.
struct vm_batch {
    // A short group repeats its last row, so that every lane holds a point.
    uint32_t rows[VM_BLOCK];
    uint32_t idle[VM_BLOCK];
    mote_kernel_group groups[BLOCK_GROUPS];
    int group_count;
    int32_t candidates[BATCH_CANDIDATES + WIDEST_LANES];
    int candidate_count;

    const vm_job *whole;
    vm_job block;
    mote_kernel_search search;
    int32_t current[BLOCK_GROUPS];
    atomic_uint dead[VM_BLOCK / 32];
    mote_context context; // of one thread
    vm_outcome outcome;
};

static size_t copies_start(void) {
    return ROUND_UP(sizeof(vm_batch), MEMORY_ALIGNMENT);
}

static size_t tables_start(const vm_program *program) {
    return copies_start() + program->columns.count * sizeof(uint32_t[COPY_ROWS]);
}

static int table_length(const vm_program *program) {
    int length = 0;
    for (int i = 0; i < program->columns.count; i++)
        length = MAX(length, program->columns.items[i].column + 1);
    return length;
}

static size_t scratch_start(const vm_program *program) {
    return tables_start(program) +
           ROUND_UP(table_length(program) * sizeof(void *[2]), MEMORY_ALIGNMENT);
}

size_t mote_vm_batch_size(const vm_program *program) {
    return scratch_start(program) + mote_vm_scratch_size(program);
}

static uint32_t *copy_of(vm_batch *batch, int operand) {
    return (uint32_t *)((char *)batch + copies_start()) + (size_t)operand * COPY_ROWS;
}

void mote_vm_begin_batch(vm_batch *memory, const mote_context *context, int worker,
                         const vm_job *job, const uint32_t *const *sorted, int32_t nobody) {
    vm_batch *batch = memory;
    const vm_program *program = job->program;
    void **sources = (void **)((char *)batch + tables_start(program));
    void **targets = sources + table_length(program);
    for (int i = 0; i < program->columns.count; i++) {
        vm_column bound = program->columns.items[i];
        (bound.is_target ? targets : sources)[bound.column] = copy_of(batch, i);
    }

    batch->group_count = batch->candidate_count = 0;
    batch->outcome = (vm_outcome){0};
    batch->search = (mote_kernel_search){batch->rows, batch->groups, sorted, nobody};
    batch->context =
        (mote_context){.desc = context->desc, .scratch = (char *)batch + scratch_start(program)};
    batch->whole = job;
    batch->block = *job;
    batch->block.sources = sources;
    batch->block.targets = targets;
    batch->block.first = 0;
    batch->block.dead = batch->dead;
    batch->block.first_copy = worker;
    batch->block.idle = batch->idle;
    batch->block.search = &batch->search;
    batch->block.candidates = batch->current;
}

// With the most candidates first, the rows that still have some are always the block's first.
static void sort_groups(vm_batch *batch) {
    int32_t keys[BLOCK_GROUPS];
    mote_kernel_group groups[BLOCK_GROUPS];
    uint32_t rows[BLOCK_GROUPS][GROUP_ROWS];
    memcpy(groups, batch->groups, sizeof groups);
    memcpy(rows, batch->rows, sizeof rows);
    for (int i = 0; i < BLOCK_GROUPS; i++)
        keys[i] = (i < batch->group_count ? groups[i].count : 0) * BLOCK_GROUPS - i;

    for (int i = 0; i < batch->group_count; i++) {
        int rank = 0;
        for (int other = 0; other < BLOCK_GROUPS; other++)
            rank += keys[other] > keys[i];
        batch->groups[rank] = groups[i];
        memcpy(batch->rows + rank * GROUP_ROWS, rows[i], sizeof rows[i]);
    }
    for (int i = batch->group_count; i < BLOCK_GROUPS; i++)
        batch->groups[i] = (mote_kernel_group){0};
}

static bool is_wanted(const vm_job *job, uint32_t row) {
    return row - (uint32_t)job->first < (uint32_t)(job->end - job->first);
}

static void copy_rows(vm_batch *batch, bool is_target) {
    const vm_job job = *batch->whole;
    const int count = batch->block.end;
    for (int k = 0; k < job.program->columns.count; k++) {
        vm_column bound = job.program->columns.items[k];
        if (bound.is_target != is_target)
            continue;

        uint32_t *column = (is_target ? job.targets : job.sources)[bound.column];
        uint32_t *copy = copy_of(batch, k);
        for (int i = 0; !is_target && i < count; i++)
            copy[i] = column[batch->rows[i]];
        for (int i = 0; is_target && i < count; i++)
            if (is_wanted(&job, batch->rows[i]))
                column[batch->rows[i]] = copy[i];
    }
}

static void run_block(vm_batch *batch) {
    for (int i = 0; i < COUNT_OF(batch->dead); i++)
        atomic_init(&batch->dead[i], 0);
    batch->block.end = batch->group_count * GROUP_ROWS;
    sort_groups(batch);
    copy_rows(batch, false);
    for (int i = 0; batch->whole->sums && i < batch->block.end; i++) {
        bool is_repeat = i > 0 && batch->rows[i] == batch->rows[i - 1];
        batch->idle[i] = is_repeat || !is_wanted(batch->whole, batch->rows[i]) ? UINT32_MAX : 0;
    }

    vm_outcome outcome = mote_vm_run(&batch->context, &batch->block);
    batch->outcome.endless_loop = outcome.endless_loop;
    batch->outcome.saturated += outcome.saturated;
    if (!outcome.endless_loop)
        copy_rows(batch, true);
    for (int i = 0; outcome.killed && i < batch->block.end; i++)
        if (atomic_load(&batch->dead[i / 32]) >> i % 32 & 1 &&
            is_wanted(batch->whole, batch->rows[i]))
            batch->outcome.killed += mark_dead(batch->whole, (int)batch->rows[i]);
}

vm_outcome mote_vm_finish_batch(vm_batch *batch) {
    if (batch->group_count > 0 && !batch->outcome.endless_loop)
        run_block(batch);
    batch->group_count = batch->candidate_count = 0;
    return batch->outcome;
}

int32_t *mote_vm_reserve_candidates(vm_batch *batch, int count) {
    if (batch->group_count == BLOCK_GROUPS || batch->candidate_count + count > BATCH_CANDIDATES)
        mote_vm_finish_batch(batch);
    return batch->candidates + batch->candidate_count;
}

void mote_vm_add_group(vm_batch *batch, const int32_t *rows, int row_count, int candidate_count) {
    uint32_t *lanes = batch->rows + batch->group_count * GROUP_ROWS;
    bool has_wanted = false;
    for (int i = 0; i < GROUP_ROWS; i++) {
        lanes[i] = (uint32_t)rows[MIN(i, row_count - 1)];
        has_wanted |= is_wanted(batch->whole, lanes[i]);
    }
    if (!has_wanted)
        return;

    batch->groups[batch->group_count++] =
        (mote_kernel_group){batch->candidates + batch->candidate_count, candidate_count};
    batch->candidate_count += candidate_count;
}
