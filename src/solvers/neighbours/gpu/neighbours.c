// The operator `neighbours` on the device.
#include "base/string_builder.h"
#include "solvers/neighbour_grid/gpu/grid.h"

typedef struct search {
    gpu_grid grid;
    struct {
        gpu_grid_view view;
        float radius;
        gpu_array NumNebrs;
        gpu_array Nebr[MOTE_MAX_NEIGHBOURS];
    } in;
    struct {
        int count;
    } fixed;
    gpu_program *program;
} search;

static const gpu_binding bindings[] = {GPU_BIND(search, in, radius),
                                       GPU_BIND(search, in, NumNebrs),
                                       GPU_BIND(search, fixed, count),
                                       {0}};

static bool create(void *state, const gpu_solver_call *call) {
    search *own = state;
    int count = own->fixed.count;
    mote_gpu_make_grid(&own->grid, call, false);
    own->in.view = own->grid.view;
    memcpy(own->in.Nebr, call->own.columns + find_column(call->own.system, "Nebr_0"),
           count * sizeof(gpu_array));

    string_builder text = {.memory = call->heap->memory};
    mote_string_print(&text, "#define COUNT %d\n#define EACH_PLACE(X)", count);
    for (int k = 0; k < count; k++)
        mote_string_print(&text, " X(%d)", k);
    if (!text.failed)
        own->program =
            mote_gpu_grid_program(call->heap, "neighbours.comp", text.bytes, sizeof own->in);
    return !text.failed;
}

static void run(void *state, const gpu_solver_call *call) {
    const search *own = state;
    mote_gpu_fill_grid(&own->grid, call, own->in.radius, 0);
    mote_gpu_dispatch_over(own->program, &own->in, call->own.rows);
}

const gpu_solver_kind mote_gpu_neighbours_kind = {.name = "neighbours",
                                                  .state_size = sizeof(search),
                                                  .bindings = bindings,
                                                  .create = create,
                                                  .run = run,
                                                  .report = mote_gpu_report_crowding};
