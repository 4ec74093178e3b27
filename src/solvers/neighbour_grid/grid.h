// The sorted grid under every solver of mote/neighbours.h.
//
// Space is cut into pencils: tubes along x that are one search radius wide and high. Points are
// sorted by pencil and then along it, and nothing is stored for empty space. The neighbours of a
// few consecutive points then lie in nine runs of that order, which only ever move forward.
//
// A solver gets a group of points, one to a lane, and their candidates, which it takes one at a
// time. Each point thus adds up its neighbours in the same order, however many lanes there are.
//
// A group whose runs hold more than MOTE_NEIGHBOUR_CAP points is crowded. Its points are visited
// afterwards, one by one, and a k-d tree gives each its nearest as candidates.
#pragma once

#include "base/error.h"
#include "base/simd/dispatch.h"
#include "mote/neighbours.h"
#include "solvers/neighbour_grid/kd_tree.h"

#include <stdatomic.h>

#define GROUP_SIZE MAX_LANES
#define GRID_PADDING (2 * MAX_LANES) // rows that can be read past the end of a sorted array
#define SLICES_PER_RADIUS 16         // along a pencil

#define SWEEP_CHUNK 1024 // points
#define LOG_SIZE (24 * SWEEP_CHUNK)

#define SORT_DIGIT_BITS 11
#define SORT_PARTS 16 // the most that the sort is cut into

typedef struct sorted_cloud {
    int capacity;
    int count;
    int axes; // 2 or 3; in a plane, z holds zeros
    void *storage;

    uint64_t *pencils; // the z cell above the y cell
    uint64_t *spare;
    int32_t *slices;
    int32_t *rows; // where each point came from
    float *position[3];
    float *velocity[3];
    float *work[2]; // for a solver's own use
    float *result[3];
} sorted_cloud;

struct mote_grid {
    mote_context *context;
    sorted_cloud points;
    sorted_cloud others;
    const sorted_cloud *seen; // the cloud that is searched: `points` or `others`
    float radius;
    int most;
    int *digit_counts; // for each part of the sort

    // For each chunk, the groups that a first sweep leaves for a second: each as its count, its
    // number of candidates and their indices. A crowded group has none. A chunk's log starts with a
    // 0 if they did not fit.
    int32_t *logs;

    // For each mask of lanes, those that are set and how many they are.
    int32_t set_lanes[1 << MAX_LANES][MAX_LANES];
    uint8_t set_counts[1 << MAX_LANES];

    atomic_bool has_crowded;
    bool *is_crowded; // for each of `points`
    kd_tree tree;     // of `seen`, if any point is crowded
    int32_t *indices; // in `seen`, of each of its rows, likewise

    atomic_int capped; // points that saw only MOTE_NEIGHBOUR_SAMPLE neighbours, and wanted all
    bool has_warned;
    source_location where; // of the warning
};

typedef struct point_group {
    const sorted_cloud *points;
    int first;
    int count;

    // Every point within the radius of any of the group, and some more, in sorted order.
    const sorted_cloud *seen;
    const int32_t *candidates;
    int candidate_count;

    // In a first sweep: room for the visitor to list the candidates that the second one will need.
    int32_t *kept;

    void *scratch; // the worker's, past GRID_SCRATCH
} point_group;

// Returns how many candidates it kept.
typedef int group_visitor(const void *job, const point_group *group);

typedef enum sweep_pass {
    ONLY_SWEEP,
    FIRST_SWEEP,
    SECOND_SWEEP,
} sweep_pass;

typedef struct sweep {
    mote_grid *grid;
    sweep_pass pass;
    group_visitor *visit;
    const void *job;
} sweep;

typedef struct grid_request {
    const mote_cloud *points;
    const mote_cloud *others; // or NULL
    float radius;
    bool with_velocity;
    float nudge; // m: each row is moved by up to this, always alike, so that no two coincide
    int most;    // the solver uses only this many of a point's nearest; 0 if it uses all in range
} grid_request;

// How many candidates a crowded point gets, for a request's `most`.
static inline int count_nearest(int most, bool finds_itself) {
    return (most > 0 ? most : MOTE_NEIGHBOUR_SAMPLE) + finds_itself;
}

// Cells are a little wider than the radius, so that no rounding puts neighbours two cells apart.
static inline double cells_per_metre(float radius, float nudge) {
    return 1 / (1.0001 * radius + 4 * nudge);
}

// A row times these is its nudge along each axis. They are 2^32 over the powers of the root of
// x^4 = x + 1, which spread rows evenly in 3D.
#define NUDGE_STRIDES 0xd1b54a33u, 0xabc98389u, 0x8cb92ba7u

// grid.c

// Checks the request, and sorts its points.
bool mote_grid_fill(mote_grid *grid, const grid_request *request, mote_error *error);

// Visits all points, on the context's workers.
void mote_grid_sweep(mote_grid *grid, sweep_pass pass, group_visitor *visit, const void *job);

// Warns if any points are `capped`, the first time.
MOTE_PRIVATE_API void mote_grid_warn_if_crowded(mote_grid *grid);

// Each fails with MOTE_ERROR_ARGUMENT.
bool mote_check_within(float value, float low, float high, const char *name, mote_error *error);
bool mote_check_results(const mote_cloud *points, float *const results[3], mote_error *error);

// Squares and cubes of what lies between these stay well inside a float.
#define MIN_MAGNITUDE 1e-9f
#define MAX_MAGNITUDE 1e9f

static inline bool check_positive(float value, const char *name, mote_error *error) {
    return mote_check_within(value, MIN_MAGNITUDE, MAX_MAGNITUDE, name, error);
}

static inline bool check_not_negative(float value, const char *name, mote_error *error) {
    return mote_check_within(value, 0.0f, MAX_MAGNITUDE, name, error);
}

// crowded.c

void mote_grid_visit_crowded(sweep *all);

// sort.c

void mote_grid_sort(mote_grid *grid, const grid_request *request, const mote_cloud *cloud,
                    sorted_cloud *sorted);

// Copies the points' sorted `result` to the rows that they came from.
void mote_grid_scatter_results(const mote_grid *grid, float *const results[3]);

// columns_lanes.c

typedef struct extent {
    float low;
    float high;
} extent;

typedef struct column_sweeps {
    // A NaN counts as infinity.
    extent (*find_extent)(const float *values, int count);

    // These take whole vectors, and so reach into the padding.
    void (*clear_non_finite)(float *values, int count);
    void (*nudge)(float *values, const int32_t *rows, int count, int axis, float most);
} column_sweeps;

LANES_DECLARE(const column_sweeps, mote_column_sweeps);

// grid_lanes.c

#define SCRATCH_LIST (MOTE_NEIGHBOUR_CAP + 2 * MAX_LANES)
#define GRID_SCRATCH (3 * sizeof(int32_t[SCRATCH_LIST]))

// Visits a chunk's points, or marks them as crowded.
typedef void grid_walk(const sweep *all, int chunk, int32_t *scratch);
LANES_DECLARE(grid_walk, mote_grid_walk);
