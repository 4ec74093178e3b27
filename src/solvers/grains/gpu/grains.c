// The operator `grains` on the device.
#include "solvers/grains/grains.h"
#include "device/shared_constants.h"
#include "solvers/grains/operator.h"
#include "solvers/neighbour_grid/gpu/grid.h"

#define MEMORY_WORDS (sizeof(grain_memory) / 4)

static const char constants[] = SHARE(MAX_CONTACTS) SHARE(STIFFNESS) SHARE(DAMPING)
    SHARE(SHEAR_STIFFNESS) SHARE(SHEAR_DAMPING) SHARE(DEPENETRATION_SPEED) SHARE(BEARABLE_OVERLAP);

typedef struct gpu_grains {
    gpu_grid grid;
    struct {
        gpu_grid_view view;
        gpu_array push[3], ids;
        gpu_array memories;     // a grain_memory for each row
        gpu_array memory_count; // the number of rows at the last run
        gpu_array strain;
        float radius, friction, dt;
    } in;
    gpu_program *program;
} gpu_grains;

static const gpu_binding bindings[] = {GPU_BIND(gpu_grains, in, push),
                                       GPU_BIND(gpu_grains, in, radius),
                                       GPU_BIND(gpu_grains, in, friction),
                                       {0}};

static bool create(void *state, const gpu_solver_call *call) {
    gpu_grains *self = state;
    mote_gpu_make_grid(&self->grid, call, true);
    self->in.view = self->grid.view;
    self->in.ids = call->own.columns[COLUMN_ID];
    self->in.memories = mote_gpu_kept_array(call->device, call->own.capacity * MEMORY_WORDS);
    self->in.memory_count = mote_gpu_kept_array(call->device, 1);
    self->program = mote_gpu_grid_program(call->heap, "grains.comp", constants, sizeof self->in);
    return true;
}

static void run(void *state, const gpu_solver_call *call) {
    gpu_grains *self = state;
    self->in.dt = call->dt;
    self->in.strain = call->strain;
    mote_gpu_fill_grid(&self->grid, call, 2 * self->in.radius, GRAIN_NUDGE * self->in.radius);
    mote_gpu_dispatch_over(self->program, &self->in, call->own.rows);
}

static void transfer(void *state, const gpu_solver_call *call, bool to_host) {
    const gpu_grains *self = state;
    grains_state *on_cpu = call->host_state;
    if (to_host) {
        mote_gpu_download(call->heap, &on_cpu->memory_count, self->in.memory_count, 1);
        mote_gpu_download(call->heap, on_cpu->memories, self->in.memories,
                          on_cpu->memory_count * MEMORY_WORDS);
    } else {
        mote_gpu_upload(call->heap, self->in.memory_count, &on_cpu->memory_count, 1);
        mote_gpu_fill(call->heap, self->in.memories, 0, call->own.capacity * MEMORY_WORDS);
        mote_gpu_upload(call->heap, self->in.memories, on_cpu->memories,
                        on_cpu->memory_count * MEMORY_WORDS);
    }
}

const gpu_solver_kind mote_gpu_grains_kind = {.name = "grains",
                                              .state_size = sizeof(gpu_grains),
                                              .bindings = bindings,
                                              .create = create,
                                              .run = run,
                                              .transfer = transfer};
