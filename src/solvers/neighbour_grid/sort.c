// Puts a cloud in the grid's order, by a stable radix sort on as many bits as its extent needs.
#include "solvers/neighbour_grid/grid.h"

#include "base/context.h"
#include "base/threads/parallel.h"

#define MIN_PART_SIZE 8192 // points
#define FIRST_CELL SLICES_PER_RADIUS
#define MIDDLE_CELL 0x1p30
#define LAST_CELL (2 * MIDDLE_CELL - 2 * SLICES_PER_RADIUS)

typedef struct sorter {
    const grid_request *request;
    const mote_cloud *cloud;
    sorted_cloud *sorted;
    const column_sweeps *sweeps;
    int *digit_counts;
    int parts;
    double scales[3]; // cells in a metre

    extent extents[SORT_PARTS][3];
    uint32_t first_cell[3];
    int bits[3];     // needed for the range of cells from `first_cell` on
    bool is_compact; // one key holds all axes, and no point lies beyond the cells

    // An item is a key above a row. The key holds as many axes as fit, from `first_axis` on.
    uint64_t *items;
    uint64_t *moved;
    int first_axis;
    int end_axis;
    int digit_shift;
    int digit_bits;
} sorter;

// Parts are whole vectors, the last aside.
static int part_start(const sorter *s, int part) {
    int count = s->cloud->count;
    return part == s->parts ? count
                            : (int)((int64_t)count * part / s->parts) / MAX_LANES * MAX_LANES;
}

// What lies beyond the last cell shares it, and so does a NaN.
static uint32_t cell_of(float coordinate, double scale) {
    double cell = coordinate * scale + MIDDLE_CELL;
    cell = MIN(cell, LAST_CELL);
    return (uint32_t)MAX(cell, FIRST_CELL);
}

static void measure_part(void *job, int part, int worker) {
    (void)worker;
    sorter *s = job;
    int first = part_start(s, part);
    for (int axis = 0; axis < s->sorted->axes; axis++)
        s->extents[part][axis] = s->sweeps->find_extent(s->cloud->position[axis] + first,
                                                        part_start(s, part + 1) - first);
}

static void measure(const mote_context *context, sorter *s) {
    mote_parallel_for(context, s->parts, measure_part, s);
    s->is_compact = true;
    for (int axis = 0; axis < s->sorted->axes; axis++) {
        uint32_t first = UINT32_MAX;
        uint32_t last = 0;
        for (int part = 0; part < s->parts; part++) {
            first = MIN(first, cell_of(s->extents[part][axis].low, s->scales[axis]));
            last = MAX(last, cell_of(s->extents[part][axis].high, s->scales[axis]));
        }

        s->first_cell[axis] = first;
        while ((last - first) >> s->bits[axis])
            s->bits[axis]++;
        s->is_compact &= first > FIRST_CELL && last < LAST_CELL;
    }
    s->is_compact &= s->bits[0] + s->bits[1] + s->bits[2] <= 32;
}

FORCE_INLINE uint64_t make_item(const sorter *s, uint32_t row) {
    uint64_t key = 0;
    for (int axis = s->end_axis - 1; axis >= s->first_axis; axis--)
        key = key << s->bits[axis] |
              (cell_of(s->cloud->position[axis][row], s->scales[axis]) - s->first_cell[axis]);
    return key << 32 | row;
}

// The same for MAX_LANES rows of a compact cloud, in loops that compilers vectorise.
FORCE_INLINE void make_compact_items(const sorter *s, int first) {
    uint32_t keys[MAX_LANES] = {0};
    for (int axis = s->sorted->axes - 1; axis >= 0; axis--) {
        const float *coordinates = s->cloud->position[axis] + first;
        for (int i = 0; i < MAX_LANES; i++) {
            int32_t cell = (int32_t)(coordinates[i] * s->scales[axis] + MIDDLE_CELL);
            keys[i] = keys[i] << s->bits[axis] | ((uint32_t)cell - s->first_cell[axis]);
        }
    }
    for (int i = 0; i < MAX_LANES; i++)
        s->items[first + i] = (uint64_t)keys[i] << 32 | (uint32_t)(first + i);
}

static void make_keys(void *job, int part, int worker) {
    (void)worker;
    const sorter s = *(const sorter *)job;
    int first = part_start(&s, part);
    int end = part_start(&s, part + 1);

    for (; s.is_compact && first + MAX_LANES <= end; first += MAX_LANES)
        make_compact_items(&s, first);
    for (int i = first; i < end; i++)
        s.items[i] = make_item(&s, s.first_axis == 0 ? (uint32_t)i : (uint32_t)s.items[i]);
}

static void count_digits(void *job, int part, int worker) {
    (void)worker;
    const sorter s = *(const sorter *)job;
    int *counts = s.digit_counts + (part << s.digit_bits);
    memset(counts, 0, sizeof *counts << s.digit_bits);

    uint32_t mask = (1u << s.digit_bits) - 1;
    for (int i = part_start(&s, part), end = part_start(&s, part + 1); i < end; i++)
        counts[s.items[i] >> s.digit_shift & mask]++;
}

static void move_items(void *job, int part, int worker) {
    (void)worker;
    const sorter s = *(const sorter *)job;
    int *offsets = s.digit_counts + (part << s.digit_bits);

    uint32_t mask = (1u << s.digit_bits) - 1;
    for (int i = part_start(&s, part), end = part_start(&s, part + 1); i < end; i++)
        s.moved[offsets[s.items[i] >> s.digit_shift & mask]++] = s.items[i];
}

static void sort_by_digit(const mote_context *context, sorter *s) {
    mote_parallel_for(context, s->parts, count_digits, s);

    int total = 0;
    for (int digit = 0; digit < 1 << s->digit_bits; digit++) {
        for (int part = 0; part < s->parts; part++) {
            int *count = &s->digit_counts[(part << s->digit_bits) + digit];
            total += *count;
            *count = total - *count;
        }
    }

    mote_parallel_for(context, s->parts, move_items, s);
    uint64_t *emptied = s->items;
    s->items = s->moved;
    s->moved = emptied;
}

// Most clouds fit one key. One with a far outlier takes up to three.
static void sort_items(const mote_context *context, sorter *s) {
    for (; s->first_axis < s->sorted->axes; s->first_axis = s->end_axis) {
        int bits = 0;
        while (s->end_axis < s->sorted->axes && bits + s->bits[s->end_axis] <= 32)
            bits += s->bits[s->end_axis++];
        mote_parallel_for(context, s->parts, make_keys, s);

        int digits = DIVIDE_UP(bits, SORT_DIGIT_BITS);
        for (int digit = 0; digit < digits; digit++) {
            s->digit_bits = DIVIDE_UP(bits, digits);
            s->digit_shift = 32 + digit * s->digit_bits;
            sort_by_digit(context, s);
        }
    }
}

// One array is done before the next, so that its scattered reads stay in the cache.
static void gather(void *job, int chunk, int worker) {
    (void)worker;
    const sorter *s = job;
    int axis = chunk / s->parts % 3;
    bool is_velocity = chunk / s->parts >= 3;
    const float *from = (is_velocity ? s->cloud->velocity : s->cloud->position)[axis];
    float *to = (is_velocity ? s->sorted->velocity : s->sorted->position)[axis];

    int first = part_start(s, chunk % s->parts);
    int end = part_start(s, chunk % s->parts + 1);
    if (axis >= s->sorted->axes) {
        memset(to + first, 0, (end - first) * sizeof *to);
        return;
    }

    const uint64_t *items = s->items;
    UNROLL
    for (int i = first; i < end; i++)
        to[i] = from[(uint32_t)items[i]];
    if (is_velocity)
        s->sweeps->clear_non_finite(to + first, end - first);
}

// Each item is read before its pencil may overwrite it.
static void store_cells(void *job, int part, int worker) {
    (void)worker;
    const sorter s = *(const sorter *)job;
    const sorted_cloud sorted = *s.sorted;
    int first = part_start(&s, part);
    int end = part_start(&s, part + 1);

    for (int i = first; i < end; i++) {
        uint64_t key = s.items[i] >> 32;
        uint32_t cells[3];
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            cells[axis] = s.is_compact
                              ? s.first_cell[axis] + ((uint32_t)key & ((1u << s.bits[axis]) - 1))
                              : cell_of(sorted.position[axis][i], s.scales[axis]);
            key >>= s.bits[axis];
        }

        sorted.rows[i] = (int32_t)(uint32_t)s.items[i];
        sorted.slices[i] = (int32_t)cells[0];
        sorted.pencils[i] = (uint64_t)cells[2] << 32 | cells[1];
    }
    for (int axis = 0; axis < sorted.axes && s.request->nudge > 0; axis++)
        s.sweeps->nudge(sorted.position[axis] + first, sorted.rows + first, end - first, axis,
                        s.request->nudge);
}

static void clear_padding(const sorted_cloud *sorted) {
    const size_t size = GRID_PADDING * sizeof(float);
    memset(sorted->slices + sorted->count, 0, size);
    memset(sorted->rows + sorted->count, 0, size);
    for (int axis = 0; axis < 3; axis++) {
        memset(sorted->position[axis] + sorted->count, 0, size);
        memset(sorted->velocity[axis] + sorted->count, 0, size);
    }
    for (int i = 0; i < COUNT_OF(sorted->work); i++)
        memset(sorted->work[i] + sorted->count, 0, size);
}

void mote_grid_sort(mote_grid *grid, const grid_request *request, const mote_cloud *cloud,
                    sorted_cloud *sorted) {
    sorted->count = cloud->count;
    sorted->axes = cloud->position[2] ? 3 : 2;
    clear_padding(sorted);
    if (cloud->count == 0)
        return;

    double scale = cells_per_metre(request->radius, request->nudge);
    sorter s = {.request = request,
                .cloud = cloud,
                .sorted = sorted,
                .digit_counts = grid->digit_counts,
                .parts = MIN(DIVIDE_UP(cloud->count, MIN_PART_SIZE), SORT_PARTS),
                .scales = {SLICES_PER_RADIUS * scale, scale, scale},
                .sweeps = LANES_CHOOSE(grid->context->desc.simd, mote_column_sweeps),
                .first_cell = {[2] = (uint32_t)MIDDLE_CELL},
                .items = sorted->pencils,
                .moved = sorted->spare};

    measure(grid->context, &s);
    sort_items(grid->context, &s);
    mote_parallel_for(grid->context, s.parts * (request->with_velocity ? 6 : 3), gather, &s);
    mote_parallel_for(grid->context, s.parts, store_cells, &s);
}

typedef struct scatter_job {
    const sorted_cloud *sorted;
    float *const *results;
    int parts;
} scatter_job;

static void scatter_part(void *job, int chunk, int worker) {
    (void)worker;
    const scatter_job *all = job;
    const int32_t *rows = all->sorted->rows;
    const float *from = all->sorted->result[chunk / all->parts];
    float *to = all->results[chunk / all->parts];

    int first = chunk % all->parts * MIN_PART_SIZE;
    int end = MIN(first + MIN_PART_SIZE, all->sorted->count);
    UNROLL
    for (int i = first; i < end; i++)
        to[rows[i]] = from[i];
}

void mote_grid_scatter_results(const mote_grid *grid, float *const results[3]) {
    scatter_job all = {&grid->points, results, DIVIDE_UP(grid->points.count, MIN_PART_SIZE)};
    mote_parallel_for(grid->context, grid->points.axes * all.parts, scatter_part, &all);
}
