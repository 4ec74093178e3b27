// The operator `fluid` on the device.
#include "solvers/fluid/fluid.h"
#include "device/shared_constants.h"
#include "solvers/neighbour_grid/gpu/grid.h"

#define CONSTANTS SHARE(MOST_SQUEEZE) SHARE(WALL_GAP)

typedef struct liquid {
    gpu_grid grid;
    mote_fluid_desc desc;
    struct {
        gpu_grid_view view;
        gpu_array push[3], density;
        gpu_array pressures, calms; // in sorted order
        float job[offsetof(fluid_job, dt) / sizeof(float) + 1];
    } in;
    gpu_program *weigh, *push;
} liquid;

static const gpu_binding bindings[] = {
    GPU_BIND(liquid, desc, spacing),
    GPU_BIND(liquid, desc, sound_speed),
    GPU_BIND(liquid, desc, viscosity),
    GPU_BIND(liquid, desc, cohesion),
    GPU_BIND(liquid, desc, tank_min),
    GPU_BIND(liquid, desc, tank_max),
    GPU_BIND(liquid, in, push),
    GPU_BIND(liquid, in, density),
    {0},
};

static bool create(void *state, const gpu_solver_call *call) {
    liquid *own = state;
    gpu_heap *heap = call->heap;
    mote_gpu_make_grid(&own->grid, call, true);
    own->desc.size = sizeof own->desc;
    own->in.view = own->grid.view;
    own->in.pressures = mote_gpu_array(heap, call->own.capacity, NULL);
    own->in.calms = mote_gpu_array(heap, call->own.capacity, NULL);
    own->weigh =
        mote_gpu_grid_program(heap, "fluid.comp", CONSTANTS "#define WEIGH", sizeof own->in);
    own->push = mote_gpu_grid_program(heap, "fluid.comp", CONSTANTS, sizeof own->in);
    return true;
}

static void run(void *state, const gpu_solver_call *call) {
    liquid *own = state;
    fluid_job job;
    mote_error refusal;
    if (!mote_plan_fluid(&job, &own->desc, (int)own->in.view.axes, call->dt, &refusal)) {
        for (int axis = 0; axis < 3; axis++)
            mote_gpu_fill(call->heap, own->in.push[axis], 0, call->own.capacity);
        mote_grid_user_refuse(host_grid_user(call), &refusal);
        return;
    }

    memcpy(own->in.job, &job, sizeof own->in.job);
    mote_gpu_fill_grid(&own->grid, call, job.reach, FLUID_NUDGE * job.spacing);
    mote_gpu_dispatch_over(own->weigh, &own->in, call->own.rows);
    mote_gpu_dispatch_over(own->push, &own->in, call->own.rows);
}

const gpu_solver_kind mote_gpu_fluid_kind = {.name = "fluid",
                                             .state_size = sizeof(liquid),
                                             .bindings = bindings,
                                             .create = create,
                                             .run = run,
                                             .report = mote_gpu_report_crowding};
