// Sorts a system's points into the GPU's grid, and also any other system's points that they search.
#include "solvers/neighbour_grid/gpu/grid.h"

#include "base/string_builder.h"
#include "device/shared_constants.h"
#include "solvers/neighbour_grid/grid.h"

// With fewer, two of a point's runs could overlap.
#define MIN_KEY_BITS 7
#define MAX_KEY_BITS 23

#define OVERREAD 3 // positions that a search may read past the last

// kd_forest.glsl lays these out.
#define KD_TILE 2048 // points; kd_build.comp must fit in 16 KB of shared memory
#define KD_TILE_WORDS (3 * KD_TILE)

// 2^32 over the powers of the root of x^3 = x + 1, which spread the rows of cells evenly over the
// table whatever the cloud's shape: Roberts, "The Unreasonable Effectiveness of Quasirandom
// Sequences", 2018.
static const uint32_t strides[2] = {0xc13fa9a9, 0x91e10da5};

typedef enum fill_task {
    MAKE_KEYS,
    GATHER,
    GATHER_AND_FIND_STARTS,
} fill_task;

typedef struct fill_arguments {
    gpu_grid_view view; // whose `points` are those that are being sorted
    uint32_t task;
    gpu_array unsorted_keys;
    gpu_array P[3], vel[3];
    float cells_per_metre;
    float nudge;
} fill_arguments;

// What `crowded` holds: counts of points.
typedef struct crowded_counts {
    uint32_t now;
    uint32_t first; // in the first earlier search that had any
} crowded_counts;

static bool has_others(const gpu_solver_call *call) {
    return call->other.system != call->own.system;
}

static size_t count_tiles(const gpu_solver_call *call) {
    return DIVIDE_UP((size_t)call->other.capacity, KD_TILE);
}

gpu_program *mote_gpu_grid_program(gpu_heap *heap, const char *name, const char *definitions,
                                   size_t argument_size) {
    string_builder text = {.memory = heap->memory};
    mote_string_print(&text, "%s%s",
                      SHARE(MOTE_NEIGHBOUR_CAP) SHARE(MOTE_NEIGHBOUR_SAMPLE) SHARE(KD_TILE)
                          SHARE(KD_TILE_WORDS) SHARE(STRAIN_ONE) SHARE(MAX_STRAIN),
                      definitions);
    heap->failed |= text.failed;
    return mote_gpu_program(heap, name, text.bytes, argument_size);
}

// One more bit makes room for the key of points that are not finite.
static gpu_cloud make_cloud(gpu_heap *heap, gpu_sort *sort, int capacity, int bits,
                            bool with_velocity) {
    *sort = mote_gpu_make_sort(heap, capacity, bits + 1);
    gpu_cloud cloud = {.keys = sort->sorted_keys, .rows = sort->order};
    for (int axis = 0; axis < 3; axis++) {
        cloud.position[axis] = mote_gpu_array(heap, (size_t)capacity + OVERREAD, NULL);
        cloud.velocity[axis] = with_velocity ? mote_gpu_array(heap, capacity, NULL) : GPU_NO_ARRAY;
    }
    return cloud;
}

void mote_gpu_make_grid(gpu_grid *grid, const gpu_solver_call *call, bool with_velocity) {
    int bits = MIN_KEY_BITS;
    while (bits < MAX_KEY_BITS &&
           1 << bits < MAX(nominal_capacity(&call->own), nominal_capacity(&call->other)))
        bits++;

    gpu_heap *heap = call->heap;
    gpu_grid_view *view = &grid->view;
    view->extent = call->own.rows;
    view->points = make_cloud(heap, &grid->sorts[0], call->own.capacity, bits, with_velocity);
    view->seen = has_others(call)
                     ? make_cloud(heap, &grid->sorts[1], call->other.capacity, bits, with_velocity)
                     : view->points;

    view->key_count = 1u << bits;
    view->starts = mote_gpu_array(heap, view->key_count + 1, NULL);
    view->crowded = mote_gpu_atomic_array(heap, sizeof(crowded_counts) / 4, NULL);
    mote_gpu_keep(call->device, view->crowded, sizeof(crowded_counts) / 4);
    grid->has_warned = call->earlier_state && ((const gpu_grid *)call->earlier_state)->has_warned;
    view->cut_short = call->cut_short;
    view->axes = host_grid_user(call)->dimensions;
    for (int i = 0; i < 2; i++)
        view->strides[i] = strides[i] >> (32 - bits) | 1;

    grid->fill = mote_gpu_grid_program(heap, "neighbour_grid.comp", SHARE(NUDGE_STRIDES),
                                       sizeof(fill_arguments));
    if (call->other.capacity > MOTE_NEIGHBOUR_CAP) {
        view->forest = mote_gpu_array(heap, count_tiles(call) * KD_TILE_WORDS, NULL);
        grid->build_forest = mote_gpu_grid_program(heap, "kd_build.comp", "", sizeof *view);
    }
}

static void sort_cloud(const gpu_grid *grid, const gpu_sort *sort, const gpu_points *from,
                       fill_arguments *fill) {
    fill->view.extent = from->rows;
    fill->unsorted_keys = sort->keys;
    memcpy(fill->P, from->columns + COLUMN_P, sizeof fill->P);
    memcpy(fill->vel, from->columns + COLUMN_VEL, sizeof fill->vel);

    fill->task = MAKE_KEYS;
    mote_gpu_dispatch_over(grid->fill, fill, from->rows);
    mote_gpu_sort(sort, from->rows + GPU_EXTENT_COUNT);
}

void mote_gpu_fill_grid(const gpu_grid *grid, const gpu_solver_call *call, float radius,
                        float nudge) {
    fill_arguments fill = {.view = grid->view,
                           .cells_per_metre = (float)cells_per_metre(radius, nudge),
                           .nudge = nudge};
    sort_cloud(grid, &grid->sorts[0], &call->own, &fill);
    if (has_others(call)) {
        fill.task = GATHER;
        mote_gpu_dispatch_over(grid->fill, &fill, call->own.rows);
        fill.view.points = grid->view.seen;
        sort_cloud(grid, &grid->sorts[1], &call->other, &fill);
    }

    fill.task = GATHER_AND_FIND_STARTS;
    mote_gpu_dispatch(grid->fill, &fill,
                      MAX(grid->view.key_count + 1, (uint32_t)call->other.capacity));
    if (grid->build_forest)
        mote_gpu_dispatch(grid->build_forest, &grid->view, count_tiles(call) * GPU_GROUP_SIZE);
    host_grid_user(call)->grid->radius = radius;
}

void mote_gpu_report_crowded(void *state, const gpu_solver_call *call) {
    gpu_grid *grid = state;
    mote_grid *on_cpu = host_grid_user(call)->grid;
    if (grid->has_warned)
        return;

    crowded_counts points;
    mote_gpu_download(call->heap, &points, grid->view.crowded, sizeof points / 4);
    on_cpu->capped = (int)(points.first ? points.first : points.now);
    mote_grid_warn_if_crowded(on_cpu);
    grid->has_warned = on_cpu->has_warned;
}
