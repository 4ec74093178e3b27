// The operator `grains` on the device.
#include "solvers/grains/grains.h"
#include "device/shared_constants.h"
#include "solvers/grains/operator.h"
#include "solvers/neighbour_grid/gpu/grid.h"

#define MEMORY_WORDS (sizeof(grain_memory) / 4)

static const char constants[] = SHARE(MOST_CONTACTS) SHARE(STIFFNESS) SHARE(DAMPING)
    SHARE(SHEAR_STIFFNESS) SHARE(SHEAR_DAMPING) SHARE(PARTING_SPEED);

typedef struct pile {
    gpu_grid grid;
    struct {
        gpu_grid_view view;
        gpu_array push[3], ids;
        gpu_array memories;   // a grain_memory for each row
        gpu_array remembered; // the number of rows at the last run
        float radius, friction, dt;
    } in;
    gpu_program *program;
} pile;

static const gpu_binding bindings[] = {
    GPU_BIND(pile, in, push), GPU_BIND(pile, in, radius), GPU_BIND(pile, in, friction), {0}};

static bool create(void *state, const gpu_solver_call *call) {
    pile *own = state;
    mote_gpu_make_grid(&own->grid, call, true);
    own->in.view = own->grid.view;
    own->in.ids = call->own.columns[COLUMN_ID];
    own->in.memories = mote_gpu_array(call->heap, call->own.capacity * MEMORY_WORDS, NULL);
    own->in.remembered = mote_gpu_array(call->heap, 1, NULL);
    own->program = mote_gpu_grid_program(call->heap, "grains.comp", constants, sizeof own->in);
    return true;
}

static void run(void *state, const gpu_solver_call *call) {
    pile *own = state;
    own->in.dt = call->dt;
    mote_gpu_fill_grid(&own->grid, call, 2 * own->in.radius, GRAIN_NUDGE * own->in.radius);
    mote_gpu_dispatch_over(own->program, &own->in, call->own.rows);
}

static void transfer(void *state, const gpu_solver_call *call, bool to_host) {
    const pile *own = state;
    sand *hosts = call->host_state;
    if (to_host) {
        mote_gpu_download(call->heap, &hosts->remembered, own->in.remembered, 1);
        mote_gpu_download(call->heap, hosts->memories, own->in.memories,
                          hosts->remembered * MEMORY_WORDS);
    } else {
        mote_gpu_upload(call->heap, own->in.remembered, &hosts->remembered, 1);
        mote_gpu_fill(call->heap, own->in.memories, 0, call->own.capacity * MEMORY_WORDS);
        mote_gpu_upload(call->heap, own->in.memories, hosts->memories,
                        hosts->remembered * MEMORY_WORDS);
    }
}

const gpu_solver_kind mote_gpu_grains_kind = {.name = "grains",
                                              .state_size = sizeof(pile),
                                              .bindings = bindings,
                                              .create = create,
                                              .run = run,
                                              .report = mote_gpu_report_crowding,
                                              .transfer = transfer};
