// Density on the nodes of the map, and the pressure that holds it to the limit.
//
// Lengths here are in cells and times in steps, so a gradient of pressure is a change of velocity.
#pragma once

#include "solvers/crowd/agents.h"
#include "solvers/crowd/constants.h"
#include "solvers/crowd/navigation/nav_grid.h"

// Density is splatted in fixed point, with this much for one agent, so that the sums are the same
// in any order.
#define SPLAT_SCALE 1024

// What a cell's agents give to a node and to the next one east. Agents in neighbouring cells then
// add to different pairs, and each pair takes one addition.
typedef struct splat_pair {
    uint32_t west, east;
} splat_pair;

// The most threads that splat at once, each into a grid (a layer) of its own.
#define MAX_LAYERS 16

// What an agent reads at each node.
enum {
    FIELD_PUSH_X,
    FIELD_PUSH_Y,
    FIELD_PRESSURE,
    FIELD_CRUSH, // how far the density peaks above the limit and its surroundings, from 0 to 1
    FIELD_CHANNELS,
};

typedef struct pressure_tuning {
    float limit;    // agents per cell
    int blurs;      // passes that widen an agent's footprint
    int view_blurs; // the same for `view`: 0 to leave it alone, and else more than `blurs`
    int iterations;
    float stride;         // how far an agent walks in a step
    float stiffness;      // the weight of the density's excess and growth against the pressure
    float compliance;     // lets the crowd give a little, which damps long waves
    float braking;        // the pressure at which agents give up half their speed
    float mean_fill_rate; // how fast `mean_fill` follows the density; 0 to leave it alone
} pressure_tuning;

// The variance of an agent's footprint on the nodes, in cells squared.
static inline float footprint_variance(int blurs) {
    return 1.0f / 6 + 0.25f * (float)blurs;
}

// The window's margin around the agents: three standard deviations of the blur, and room for the
// pressure to fall to zero.
static inline int window_margin(const pressure_tuning *tuning) {
    return 3 + (int)(1.5f * sqrtf((float)MAX(tuning->blurs, tuning->view_blurs)));
}

// The bounds and sums of a layer's agents, gathered during the splat.
typedef struct agent_stats {
    float left, top, right, bottom;
    uint64_t mass_bits; // the sum of floats' bits, whose mean is close to their geometric mean
    uint64_t speed_bits;
} agent_stats;

typedef struct pressure {
    const mote_context *context;
    nav_grid *map;
    pressure_tuning tuning;

    int layer_count, layers_used;
    int layer_rows;                 // how many agents each has
    splat_pair *layers[MAX_LAYERS]; // zero between steps
    agent_stats stats[MAX_LAYERS], all;
    float typical_mass, typical_speed; // 0 without the column

    // Only these nodes are swept. Outside them, every grid is zero.
    cell_box window;

    float *fill;      // density divided by the limit
    float *view;      // blurred further: the density that pedestrians perceive
    float *last_fill; // `fill` at the previous step
    float *mean_fill; // the running mean of `fill`, for congestion
    float *source;    // the pressure equation's right-hand side
    float *values;    // the pressure itself
    float *spare;     // what a sweep writes before it is swapped in
    float *field;     // FIELD_CHANNELS for each node
} pressure;

bool mote_pressure_init(pressure *press, nav_grid *map, arena *memory);

// Splats the agents onto the nodes, and finds their typical mass and speed.
void mote_pressure_count(pressure *press, const agent_columns *agents);

// Solves for the pressure from the splatted density, and makes `field`.
void mote_pressure_solve(pressure *press, pressure_tuning tuning);

// For restoring a snapshot: `clear` zeroes all grids and sets the window, and `make_field` makes
// `field` from `fill` and `values`.
void mote_pressure_clear(pressure *press, cell_box window);
void mote_pressure_make_field(pressure *press);

// The cells that a layer's agents are in.
static inline cell_box cells_of(const agent_stats *stats) {
    if (stats->left > stats->right)
        return (cell_box){0, 0, 0, 0};
    return (cell_box){(int)stats->left, (int)stats->top, (int)stats->right + 1,
                      (int)stats->bottom + 1};
}

// Works on the nodes from `start` to `end`, of one row. It may read the rows on either side.
typedef void node_sweep(const pressure *press, const float *from, float *to, int start, int end);

typedef struct pressure_sweeps {
    void (*splat)(pressure *press, int layer, const agent_columns *agents, int start, int end);
    node_sweep *merge, *blur, *make_source, *relax, *make_field;
} pressure_sweeps;

LANES_DECLARE(const pressure_sweeps, mote_pressure_sweeps);
