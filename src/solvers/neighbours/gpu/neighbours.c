// The operator `neighbours` on the device.
#include "base/string_builder.h"
#include "solvers/neighbour_grid/gpu/grid.h"

typedef struct gpu_neighbours {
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
} gpu_neighbours;

static const gpu_binding bindings[] = {GPU_BIND(gpu_neighbours, in, radius),
                                       GPU_BIND(gpu_neighbours, in, NumNebrs),
                                       GPU_BIND(gpu_neighbours, fixed, count),
                                       {0}};

static bool create(void *state, const gpu_solver_call *call) {
    gpu_neighbours *self = state;
    int count = self->fixed.count;
    mote_gpu_make_grid(&self->grid, call, false);
    self->in.view = self->grid.view;
    memcpy(self->in.Nebr, call->own.columns + find_column(call->own.system, "Nebr_0"),
           count * sizeof(gpu_array));

    string_builder text = {.memory = call->heap->memory};
    mote_string_print(&text, "#define COUNT %d\n#define EACH_SLOT(X)", count);
    for (int k = 0; k < count; k++)
        mote_string_print(&text, " X(%d)", k);
    if (!text.failed)
        self->program =
            mote_gpu_grid_program(call->heap, "neighbours.comp", text.bytes, sizeof self->in);
    return !text.failed;
}

static void run(void *state, const gpu_solver_call *call) {
    const gpu_neighbours *self = state;
    mote_gpu_fill_grid(&self->grid, call, self->in.radius, 0);
    mote_gpu_dispatch_over(self->program, &self->in, call->own.rows);
}

const gpu_solver_kind mote_gpu_neighbours_kind = {.name = "neighbours",
                                                  .state_size = sizeof(gpu_neighbours),
                                                  .bindings = bindings,
                                                  .create = create,
                                                  .run = run};
