// The solver behind a kernel's loops over neighbours. It sorts the points, and what the kernel
// reads of them, and then hands the kernel's pass each group of points with its candidates.
#include "solvers/neighbour_grid/operator.h"

#include "backend/vm/batch.h"
#include "base/context.h"
#include "base/threads/parallel.h"
#include "solvers/neighbour_loop/candidates.h"

#include <math.h>

#define PART_ROWS 8192 // that a worker sorts at a time

_Static_assert(GROUP_SIZE == MOTE_KERNEL_GROUP_ROWS, "a group of the grid is one of a block");
_Static_assert(MOTE_NEIGHBOUR_CAP <= BATCH_CANDIDATES, "a batch holds any group");
_Static_assert(GRID_SCRATCH % MEMORY_ALIGNMENT == 0, "a batch follows the grid's scratch");

typedef struct neighbour_loop {
    grid_user base;
    float radius;
    const solver_instance *instance;
    uint32_t **sorted; // by the immediates of IR_CANDIDATE
    solver_points searched;
} neighbour_loop;

static const solver_binding bindings[] = {BIND(neighbour_loop, radius, SOLVER_VALUE), {0}};

static bool reserve_batches(const solver_call *call, const stage *passes) {
    for (int i = 0; i < passes->passes.count; i++) {
        const pass *fused = &passes->passes.items[i];
        const effect_program *programs[] = {fused->program, fused->newborn};
        for (int k = 0; fused->searches && k < COUNT_OF(programs) && programs[k]; k++)
            if (!mote_reserve_scratch(call->context,
                                      GRID_SCRATCH + mote_vm_batch_size(programs[k]->bytecode)))
                return false;
    }
    return true;
}

static bool create(void *state, const solver_call *call, arena *memory) {
    neighbour_loop *self = state;
    self->base.dimensions = 3;
    self->instance = call->instance;
    self->sorted =
        NEW_ARRAY(memory, uint32_t *, IR_CANDIDATE_COLUMN(call->other.system->info.column_count));
    if (!self->sorted || !mote_grid_user_create(state, call, memory))
        return false;

    const column_list *columns = &self->instance->searched_columns;
    for (int i = 0; i < columns->count; i++)
        if (!(self->sorted[IR_CANDIDATE_COLUMN(columns->items[i])] =
                  NEW_ARRAY(memory, uint32_t, (size_t)call->other.capacity + GRID_PADDING)))
            return false;

    return (reserve_batches(call, &call->own.system->prime) &&
            reserve_batches(call, &call->own.system->step)) ||
           FAIL_MEMORY(memory->error);
}

static int count_parts(const neighbour_loop *self) {
    return DIVIDE_UP(self->searched.count, PART_ROWS);
}

static void sort_part(void *state, int task, int worker) {
    (void)worker;
    const neighbour_loop *self = state;
    const mote_grid *grid = self->base.grid;
    int column = self->instance->searched_columns.items[task / count_parts(self)];
    int first = task % count_parts(self) * PART_ROWS;
    int count = MIN(PART_ROWS, self->searched.count - first);

    const int32_t *rows = grid->seen->rows + first;
    const uint32_t *from = self->searched.columns[column];
    uint32_t *to = self->sorted[IR_CANDIDATE_COLUMN(column)] + first;
    UNROLL
    for (int i = 0; i < count; i++)
        to[i] = from[rows[i]];

    if (holds_floats(self->searched.system, column))
        LANES_CHOOSE(grid->context->desc.simd, mote_column_sweeps)
            ->clear_non_finite((float *)to, count);
}

static void run(void *state, const solver_call *call) {
    neighbour_loop *self = state;
    mote_grid *grid = self->base.grid;
    mote_cloud points = mote_grid_user_cloud(&self->base, &call->own);
    mote_cloud others = mote_grid_user_cloud(&self->base, &call->other);
    bool is_same_system = call->other.system == call->own.system;

    // The grid was made for these clouds, so it cannot refuse them.
    grid_request request = {&points, is_same_system ? NULL : &others, .radius = self->radius};
    mote_grid_fill(grid, &request, NULL);

    // The candidate that is near no point comes after the last.
    grid->seen->position[0][grid->seen->count] = NAN;
    self->sorted[IR_CANDIDATE_ROW] = (uint32_t *)grid->seen->rows;
    for (int k = 0; k < 3; k++)
        self->sorted[IR_CANDIDATE_COLUMN(COLUMN_P + k)] = (uint32_t *)grid->seen->position[k];

    self->searched = call->other;
    mote_parallel_for(call->context, self->instance->searched_columns.count * count_parts(self),
                      sort_part, self);
}

static vm_batch *batch_of(const mote_context *context, int worker) {
    return (vm_batch *)((char *)worker_scratch(context, worker) + GRID_SCRATCH);
}

// Any worker may finish any other's batch.
static void finish_batch(void *context, int owner, int worker) {
    (void)worker;
    mote_vm_finish_batch(batch_of(context, owner));
}

static vm_outcome run_pass(void *state, const solver_call *call, const vm_job *job) {
    const neighbour_loop *self = state;
    mote_grid *grid = self->base.grid;
    mote_context *context = call->context;
    for (int i = 0; i < context->desc.threads; i++)
        mote_vm_begin_batch(batch_of(context, i), context, i, job,
                            (const uint32_t *const *)self->sorted, grid->seen->count);

    mote_grid_sweep(grid, ONLY_SWEEP, LANES_CHOOSE(context->desc.simd, mote_batch_group), grid);
    mote_parallel_for(context, context->desc.threads, finish_batch, context);

    vm_outcome all = {0};
    for (int i = 0; i < context->desc.threads; i++) {
        vm_outcome one = mote_vm_finish_batch(batch_of(context, i));
        all.killed += one.killed;
        all.saturated += one.saturated;
        all.endless_loop = all.endless_loop ? all.endless_loop : one.endless_loop;
    }
    return all;
}

const solver_kind mote_neighbour_loop_kind = {.name = "neighbour_loop",
                                              .state_size = sizeof(neighbour_loop),
                                              .bindings = bindings,
                                              .create = create,
                                              .destroy = mote_grid_user_destroy,
                                              .run = run,
                                              .run_pass = run_pass};
