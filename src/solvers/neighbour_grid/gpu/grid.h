// The grid under the device's solvers that search for neighbours.
//
// Cells are one radius wide. A cell's key is x + a y + b z, modulo the length of a table, so there
// are no bounds. Points are sorted by key, and the table says where each key starts. Three cells
// along x are then one run of that order, and a point finds its neighbours in nine runs. Far cells
// may share a key, which costs a few more tests of distance; near ones never do. If the runs hold
// more than MOTE_NEIGHBOUR_CAP points, the trees of kd_forest.glsl pick out the nearest.
//
// A solver's shader includes neighbour_grid.glsl, and has a thread for each sorted point.
#pragma once

#include "backend/gpu/scan.h"
#include "backend/gpu/solver.h"
#include "solvers/neighbour_grid/operator.h"

// Sorted copies. In a plane, z holds zeros.
typedef struct gpu_cloud {
    gpu_array keys;
    gpu_array rows; // where each point came from
    gpu_array position[3];
    gpu_array velocity[3]; // GPU_NO_ARRAY unless the solver asked for them
} gpu_cloud;

// The uniforms of neighbour_grid.glsl, with which a solver's arguments start.
typedef struct gpu_grid_view {
    gpu_array extent; // of the points
    gpu_cloud points;
    gpu_cloud seen;   // the cloud that is searched: the others, or the points again
    gpu_array starts; // for each key, the first point of `seen` whose key is at least that
    gpu_array forest;
    gpu_array crowded;
    gpu_array cut_short;
    uint32_t key_count;
    uint32_t strides[2]; // a and b
    uint32_t axes;
} gpu_grid_view;

// The first member of each such solver's state.
typedef struct gpu_grid {
    gpu_grid_view view;
    gpu_sort sorts[2]; // of the points, and of any others
    gpu_program *fill;
    gpu_program *build_forest; // NULL if too few points are searched to crowd any
    bool has_warned;           // of crowding
} gpu_grid;

// The CPU's state of the same operator, which keeps its warnings.
static inline grid_user *host_grid_user(const gpu_solver_call *call) {
    return call->host_state;
}

// Call before the heap is committed.
void mote_gpu_make_grid(gpu_grid *grid, const gpu_solver_call *call, bool with_velocity);

// A shader that includes neighbour_grid.glsl, after `definitions`.
gpu_program *mote_gpu_grid_program(gpu_heap *heap, const char *name, const char *definitions,
                                   size_t argument_size);

// `nudge` is as in a grid_request.
void mote_gpu_fill_grid(const gpu_grid *grid, const gpu_solver_call *call, float radius,
                        float nudge);

// A gpu_solver_kind's `report`: warns if points have exceeded MOTE_NEIGHBOUR_CAP.
void mote_gpu_report_crowded(void *state, const gpu_solver_call *call);
