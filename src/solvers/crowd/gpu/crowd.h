// What a crowd keeps on the device besides its grids, as both C and its shaders see it.
#pragma once

#include "device/device.h"
#include "solvers/crowd/solver.h"

#define DISC_WORDS 11 // see crowd_discs.glsl

// The state of the current substep, which the device computes and the CPU does not read back.
typedef struct crowd_progress {
    // Dispatch extents. They have no threads in a substep that is not needed.
    uint32_t agents[GPU_EXTENT_WORDS], next_agents[GPU_EXTENT_WORDS];
    uint32_t nodes[GPU_EXTENT_WORDS], both_nodes[GPU_EXTENT_WORDS];
    uint32_t bins[GPU_EXTENT_WORDS];

    // Statistics of the agents, which are zero between uses.
    uint32_t bounds[4];
    uint32_t mass_sum[2], speed_sum[2];

    cell_box window;
    cell_box both_windows; // the box around this window and the previous one

    uint32_t substeps, clock;
    float seconds, speed, mass; // the typical agent's
    pressure_tuning tuning;     // only the fields that depend on the speed

    mote_vec2 corner; // of the bins
    float per_side;
    int bin_counts[2];

    int invalid_group; // one that an agent had and the crowd lacks, or 0
} crowd_progress;

// What the agents of one group share.
typedef struct group_params {
    float speed; // negative if each has its own
    float radius, skin;
    float free_cells;
} group_params;

// Each function returns GLSL allocated in `memory`, or NULL if memory runs out.

// The constants of the crowd's shaders.
const char *mote_gpu_crowd_definitions(arena *memory);

// `bool allows(uint row)`, for an emitter's pass. `groups` may be GPU_NO_ARRAY.
const char *mote_gpu_crowd_allows(arena *memory, const nav_grid *map, gpu_array words,
                                  const gpu_array *P, gpu_array groups);
