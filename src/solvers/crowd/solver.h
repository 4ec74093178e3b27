// The crowd solver, over columns that it does not own.
#pragma once

#include "base/error.h"
#include "solvers/crowd/motion/bins.h"
#include "solvers/crowd/motion/census.h"
#include "solvers/crowd/motion/pressure.h"
#include "solvers/crowd/navigation/route.h"

#define MAX_AGENTS 200000000
#define MAX_CONGESTION 16
#define CHUNK_AGENTS 4096
#define MIN_SORTED_AGENTS 32768 // fewer fit in the cache in any order

// The lowest density limit, per cell. Below this, one agent covers so many cells that the blur
// takes hundreds of passes.
#define MIN_AGENTS_PER_CELL 0.01f

// What the sweeps of one substep share.
typedef struct substep_state {
    agent_columns agents;
    int substep; // from 0
    float seconds;
    float speed;    // the typical agent's
    uint32_t clock; // counts all substeps

    bool has_barriers;       // some agent cannot be pushed by another, or all anticipate
    uint32_t resting_groups; // a bit for each with a goal that is no exit
} substep_state;

typedef struct chunk_report {
    int arrivals; // how many; listed from the chunk's first row in the solver's `arrivals`
    int relocated;
} chunk_report;

typedef struct crowd_solver {
    const mote_context *context;
    arena memory;
    arena row_memory;      // for the arrays that are as long as the capacity
    source_location where; // for warnings, which the owner may set
    bool is_quiet;         // or turn off

    bool has_obstacles; // the owner may set this, to make the immovable solid without contacts

    // Between steps, the owner may give max_density, acceleration and congestion new values that
    // mote_crowd_check accepts, and change `speeds`.
    mote_crowd_desc desc;
    float speeds[MOTE_CROWD_MAX_GROUPS];
    float radii[MOTE_CROWD_MAX_GROUPS];
    float skins[MOTE_CROWD_MAX_GROUPS]; // copied from the map, contiguous for gathers
    float calms[MOTE_CROWD_MAX_GROUPS]; // the crush that each group ignores
    float largest_radius;               // of a group
    float least_radius;                 // in this step
    float usual_radius;                 // in this step, no disc is larger but a few wide ones

    nav_grid map;
    planner plan;
    pressure press;
    census tally;
    bins grid; // scratch within a call, so the owner may use it between them

    // Quads in the order of the bins. The grid's `keys` then give each row's place among them.
    float *discs;                   // x and y at the end of the substep, radius and mass
    float *motions;                 // with barriers: x, y, vx and vy now
    float *ranks;                   // one for each disc: the lower has right of way
    uint32_t *parties;              // one for each disc
    float *contact_vx, *contact_vy; // by row, in m/s
    float *row_ranks;               // before the sort
    uint32_t *row_parties;

    // If set, called before each substep to update the agents' wishes.
    void (*guide)(void *owner, const agent_columns *agents, float seconds);
    void *owner;

    substep_state now;
    chunk_report *reports;
    bool started;
    float since_replan;      // seconds
    float walked_since_sort; // in cells, by the typical agent
    int sorted_count;
    bool overfull;

    int32_t *arrivals; // the rows that arrived in the last step
    int arrival_count;
    uint64_t relocated;
} crowd_solver;

// Each fails with MOTE_ERROR_ARGUMENT, and names the field at fault.
bool mote_crowd_check(const mote_crowd_desc *desc, mote_error *error);
bool mote_goal_check(const mote_goal *goal, const mote_crowd_desc *desc, mote_error *error);

crowd_solver *mote_crowd_solver_create(const mote_context *context, const mote_crowd_desc *desc,
                                       mote_error *error);
void mote_crowd_solver_destroy(crowd_solver *solver);

// Between steps. If there is no memory for that many agents, returns false and changes nothing.
bool mote_crowd_solver_grow(crowd_solver *solver, int capacity);

// Moves an agent that is in a wall or off the map to the nearest free cell. True if it moved.
bool mote_crowd_solver_relocate(const crowd_solver *solver, int group, float *x, float *y);

// Relocates the new rows from `first` on, counts those that moved, and pushes all their discs clear
// of walls.
void mote_crowd_solver_admit(crowd_solver *solver, const agent_columns *agents, int first);

// Rows with a position or velocity that is not finite are left as they are.
void mote_crowd_solver_step(crowd_solver *solver, const agent_columns *agents, float seconds);

// The parts of a step that need no agents, for the GPU solver, which moves the agents itself. The
// tuning is for the seconds and the speed in `now`.
MOTE_PRIVATE_API void mote_crowd_solver_plan(crowd_solver *solver, float seconds);
MOTE_PRIVATE_API pressure_tuning mote_crowd_solver_tune(const crowd_solver *solver);
MOTE_PRIVATE_API void mote_crowd_solver_check_overfull(crowd_solver *solver, int count);

// For a step in which the typical agent walks `stride` cells.
static inline int substeps_for(float stride) {
    return (int)mote_clamp(ceilf(stride / MAX_SUBSTEP_STRIDE), 1, MAX_CROWD_SUBSTEPS);
}

// Whether an agent with this value in `arrived` must now be removed.
static inline bool has_left(const crowd_solver *solver, int32_t arrived) {
    return arrived > 0 && arrived <= solver->plan.target_count &&
           solver->plan.targets[arrived - 1].exit;
}

// A large crowd steps faster with neighbours close in memory. Call this before each step: now and
// then it returns the old row of each new row, for the owner to gather its columns by.
const int32_t *mote_crowd_solver_order(crowd_solver *solver, const agent_columns *agents);

// The side of bins in which touching agents are neighbours.
static inline float bin_side(const crowd_solver *solver) {
    return fmaxf(2 * solver->usual_radius, 1 / sqrtf(solver->desc.max_density));
}

static inline float sight_limit(const crowd_solver *solver) {
    return SIGHT_BINS * bin_side(solver);
}

// Agents who anticipate feel each other before they touch, or none could nudge another aside.
static inline float contact_scale(const crowd_solver *solver) {
    return solver->desc.anticipation > 0 ? PERSONAL_SPACE : 1;
}

// How far a group's route goes on from a cell, in cells times cost.
static inline float route_left(const crowd_solver *solver, int group, int cell) {
    return (float)(solver->plan.distances[group][cell] % ISLAND_DISTANCE) / CELL_LENGTH;
}

static inline float radius_of(const crowd_solver *solver, const agent_columns *agents, int row) {
    return agents->radius ? agents->radius[row]
                          : solver->radii[group_of(agents, row, solver->map.group_count)];
}

// What is left of an agent's radius beyond the growth of its group's walls, in cells.
static inline float skin_of(const crowd_solver *solver, const agent_columns *agents, int row) {
    const clearance *room = &solver->map.groups[group_of(agents, row, solver->map.group_count)];
    return mote_clamp(radius_of(solver, agents, row) / solver->map.cell - (float)room->growth,
                      MIN_SKIN, MAX_SKIN);
}

MOTE_PRIVATE_API mote_crowd_sample mote_crowd_solver_probe(const crowd_solver *solver,
                                                           mote_vec2 point, int group);

// Each works on the rows from `start` to `end`.
typedef void motion_sweep(const crowd_solver *solver, int start, int end, chunk_report *report);
typedef void contact_sweep(const crowd_solver *solver, int start, int end);

LANES_DECLARE(motion_sweep, mote_move_agents);
LANES_DECLARE(contact_sweep, mote_rank_agents);
LANES_DECLARE(contact_sweep, mote_separate_agents);

// Sets `least_radius`, `usual_radius`, `has_barriers` and the planner's `occupied` for the agents
// in `now`.
void mote_crowd_solver_survey(crowd_solver *solver);

// Lays out the discs for the substep in `now`, and with contacts fills `contact_vx` and
// `contact_vy`.
void mote_crowd_solver_contacts(crowd_solver *solver);
