// The operator `fluid` on the device.
#include "solvers/fluid/fluid.h"
#include "device/shared_constants.h"
#include "solvers/neighbour_grid/gpu/grid.h"

// clang-format off
#define CONSTANTS \
    SHARE(KERNEL_CUBIC) SHARE(SLOPE_SQUARE) SHARE(MAX_COMPRESSION) SHARE(BEARABLE_COMPRESSION) \
    SHARE(SETTLING_RATE) SHARE(SETTLING_COMPRESSION) SHARE(PUMPING_COMPRESSION) SHARE(WALL_GAP)
// clang-format on

typedef struct gpu_fluid {
    gpu_grid grid;
    mote_fluid_desc desc;
    struct {
        gpu_grid_view view;
        gpu_array push[3], P[3], collider_cover[4], density, birth_density;
        gpu_array strain;
        gpu_array pressures, viscosity_scales, next_birth_densities; // in sorted order
        float job[offsetof(fluid_job, dt) / sizeof(float) + 1];
    } in;
    gpu_program *density_program, *force_program;
} gpu_fluid;

static const gpu_binding bindings[] = {
    GPU_BIND(gpu_fluid, desc, spacing),      GPU_BIND(gpu_fluid, desc, sound_speed),
    GPU_BIND(gpu_fluid, desc, viscosity),    GPU_BIND(gpu_fluid, desc, cohesion),
    GPU_BIND(gpu_fluid, desc, tank_min),     GPU_BIND(gpu_fluid, desc, tank_max),
    GPU_BIND(gpu_fluid, in, push),           GPU_BIND(gpu_fluid, in, density),
    GPU_BIND(gpu_fluid, in, birth_density),  GPU_BIND(gpu_fluid, in, P),
    GPU_BIND(gpu_fluid, in, collider_cover), {0},
};

static bool create(void *state, const gpu_solver_call *call) {
    gpu_fluid *self = state;
    gpu_heap *heap = call->heap;
    mote_gpu_make_grid(&self->grid, call, true);
    self->desc.size = sizeof self->desc;
    self->in.view = self->grid.view;
    self->in.pressures = mote_gpu_array(heap, call->own.capacity, NULL);
    self->in.viscosity_scales = mote_gpu_array(heap, call->own.capacity, NULL);
    self->in.next_birth_densities = mote_gpu_array(heap, call->own.capacity, NULL);
    self->density_program =
        mote_gpu_grid_program(heap, "fluid.comp", CONSTANTS "#define DENSITY", sizeof self->in);
    self->force_program = mote_gpu_grid_program(heap, "fluid.comp", CONSTANTS, sizeof self->in);
    return true;
}

static void run(void *state, const gpu_solver_call *call) {
    gpu_fluid *self = state;
    fluid_job job;
    mote_error refusal;
    mote_fluid_desc desc = self->desc;
    desc.sound_speed *= call->host.stiffening;
    if (!mote_plan_fluid(&job, &desc, (int)self->in.view.axes, call->dt, &refusal)) {
        for (int axis = 0; axis < 3; axis++)
            mote_gpu_fill(call->heap, self->in.push[axis], 0, call->own.capacity);
        mote_grid_user_warn(host_grid_user(call), &refusal);
        return;
    }

    self->in.strain = call->strain;
    memcpy(self->in.job, &job, sizeof self->in.job);
    mote_gpu_fill_grid(&self->grid, call, job.reach, FLUID_NUDGE * job.spacing);
    mote_gpu_dispatch_over(self->density_program, &self->in, call->own.rows);
    mote_gpu_dispatch_over(self->force_program, &self->in, call->own.rows);
}

const gpu_solver_kind mote_gpu_fluid_kind = {.name = "fluid",
                                             .state_size = sizeof(gpu_fluid),
                                             .bindings = bindings,
                                             .create = create,
                                             .run = run,
                                             .report = mote_gpu_report_crowded};
