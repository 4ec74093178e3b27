// Runs the sweeps of the pressure solve over the part of the map that has agents.
#include "solvers/crowd/motion/pressure.h"

#include "base/context.h"
#include "base/threads/parallel.h"

#define AGENTS_PER_LAYER 8192 // at least
#define NODES_PER_BAND 4096   // at least
#define BANDS_PER_THREAD 2
#define MAX_QUEUED 10 // sweeps

bool mote_pressure_init(pressure *press, nav_grid *map, arena *memory) {
    *press = (pressure){.context = memory->context,
                        .map = map,
                        .layer_count = MIN(memory->context->desc.threads, MAX_LAYERS)};

    for (int i = 0; i < press->layer_count; i++)
        if (!(press->layers[i] = new_grid(map, memory, 2 * (size_t)map->size)))
            return false;

    float **grids[] = {&press->fill,   &press->last_fill, &press->mean_fill, &press->source,
                       &press->values, &press->spare,     &press->view};
    for (int i = 0; i < COUNT_OF(grids); i++)
        if (!(*grids[i] = new_grid(map, memory, (size_t)map->size)))
            return false;
    return (press->field = new_grid(map, memory, FIELD_CHANNELS * (size_t)map->size));
}

static const pressure_sweeps *sweeps_of(const pressure *press) {
    return LANES_CHOOSE(press->context->desc.simd, mote_pressure_sweeps);
}

typedef struct count_job {
    pressure *press;
    const agent_columns *agents;
} count_job;

static void count_layer(void *argument, int layer, int worker) {
    (void)worker;
    const count_job *job = argument;
    int count = job->agents->count;
    int share = job->press->layer_rows;
    sweeps_of(job->press)
        ->splat(job->press, layer, job->agents, layer * share, MIN((layer + 1) * share, count));
}

// How the agents are divided among layers does not change the result, as all sums are integers.
void mote_pressure_count(pressure *press, const agent_columns *agents) {
    count_job job = {press, agents};
    press->layers_used = MIN(1 + agents->count / AGENTS_PER_LAYER, press->layer_count);
    press->layer_rows = ROUND_UP(DIVIDE_UP(agents->count, press->layers_used), MAX_LANES);
    mote_parallel_for(press->context, press->layers_used, count_layer, &job);

    agent_stats *all = &press->all;
    *all = press->stats[0];
    for (int i = 1; i < press->layers_used; i++) {
        const agent_stats *part = &press->stats[i];
        all->left = MIN(all->left, part->left);
        all->top = MIN(all->top, part->top);
        all->right = MAX(all->right, part->right);
        all->bottom = MAX(all->bottom, part->bottom);
        all->mass_bits += part->mass_bits;
        all->speed_bits += part->speed_bits;
    }

    uint64_t count = (uint64_t)MAX(agents->count, 1);
    press->typical_mass = float_of_bits((uint32_t)(all->mass_bits / count));
    press->typical_speed = float_of_bits((uint32_t)(all->speed_bits / count));
}

static cell_box window_around(const nav_grid *map, const agent_stats *all, int margin) {
    if (all->left > all->right)
        return (cell_box){0, 0, 0, 0};

    int right = MIN((int)all->right + 2 + margin, map->width + 1);
    return (cell_box){MAX((int)all->left - margin, 0) / MAX_LANES * MAX_LANES,
                      MAX((int)all->top - margin, 0), ROUND_UP(right, MAX_LANES),
                      MIN((int)all->bottom + 2 + margin, map->height + 1)};
}

static void clear_nodes(pressure *press, int row, int left, int right) {
    if (left >= right)
        return;

    int start = cell_index(press->map, left, row);
    size_t bytes = (size_t)(right - left) * sizeof(float);
    float *grids[] = {press->fill,   press->last_fill, press->mean_fill,
                      press->values, press->spare,     press->view};
    for (int i = 0; i < COUNT_OF(grids); i++)
        memset(grids[i] + start, 0, bytes);
    memset(press->field + FIELD_CHANNELS * start, 0, FIELD_CHANNELS * bytes);
}

static void move_window(pressure *press, cell_box fresh) {
    cell_box old = press->window;
    for (int row = old.top; row < old.bottom; row++) {
        if (row < fresh.top || row >= fresh.bottom) {
            clear_nodes(press, row, old.left, old.right);
            continue;
        }
        clear_nodes(press, row, old.left, MIN(fresh.left, old.right));
        clear_nodes(press, row, MAX(fresh.right, old.left), old.right);
    }
    press->window = fresh;
    mote_nav_grid_link(press->map,
                       grow_box(fresh, 1, press->map->width + 1, press->map->height + 1));
}

// The grids outgrow the cache, so several sweeps run together, each a row behind the one before.
// In a band of rows, each also stays one row further from the next band. Then the wedges that this
// leaves between the bands are filled in.

typedef struct queued_sweep {
    node_sweep *run;
    const float *from;
    float *to;
} queued_sweep;

typedef struct sweep_queue {
    const pressure *press;
    queued_sweep sweeps[MAX_QUEUED];
    int count, bands;
} sweep_queue;

static void sweep_row(const sweep_queue *queue, int index, int row) {
    const pressure *press = queue->press;
    queued_sweep sweep = queue->sweeps[index];
    int start = cell_index(press->map, 0, row);
    sweep.run(press, sweep.from, sweep.to, start + press->window.left, start + press->window.right);
}

static int band_top(const sweep_queue *queue, int band) {
    cell_box window = queue->press->window;
    return window.top + (window.bottom - window.top) * band / queue->bands;
}

static void sweep_band(void *argument, int band, int worker) {
    (void)worker;
    const sweep_queue *queue = argument;
    int top = band_top(queue, band);
    int bottom = band_top(queue, band + 1);
    for (int lead = top; lead < bottom + queue->count; lead++)
        for (int i = 0; i < queue->count; i++)
            if (lead - i >= top + (band > 0 ? i : 0) &&
                lead - i < bottom - (band + 1 < queue->bands ? i : 0))
                sweep_row(queue, i, lead - i);
}

static void sweep_wedge(void *argument, int wedge, int worker) {
    (void)worker;
    const sweep_queue *queue = argument;
    int middle = band_top(queue, wedge + 1);
    for (int i = 1; i < queue->count; i++)
        for (int row = middle - i; row < middle + i; row++)
            sweep_row(queue, i, row);
}

static void run_queue(sweep_queue *queue) {
    const pressure *press = queue->press;
    int rows = press->window.bottom - press->window.top;
    int most = MIN(rows / (2 * MAX_QUEUED), box_area(press->window) / NODES_PER_BAND);
    int threads = press->context->desc.threads;
    queue->bands = threads > 1 ? MAX(MIN(most, BANDS_PER_THREAD * threads), 1) : 1;
    mote_parallel_for(press->context, queue->bands, sweep_band, queue);
    mote_parallel_for(press->context, queue->bands - 1, sweep_wedge, queue);
    queue->count = 0;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the sweep writes through `to`
static void enqueue(sweep_queue *queue, node_sweep *run, const float *from, float *to) {
    if (queue->count == MAX_QUEUED)
        run_queue(queue);
    queue->sweeps[queue->count++] = (queued_sweep){run, from, to};
}

static void swap(float **a, float **b) {
    float *was = *a;
    *a = *b;
    *b = was;
}

static void iterate(sweep_queue *queue, pressure *press, node_sweep *run, const float *from,
                    float **to, int passes) {
    for (int i = 0; i < passes; i++) {
        enqueue(queue, run, i == 0 ? from : *to, press->spare);
        swap(to, &press->spare);
    }
}

void mote_pressure_solve(pressure *press, pressure_tuning tuning) {
    const pressure_sweeps *sweeps = sweeps_of(press);
    press->tuning = tuning;
    move_window(press, window_around(press->map, &press->all, window_margin(&tuning)));
    swap(&press->fill, &press->last_fill);

    sweep_queue queue = {.press = press};
    enqueue(&queue, sweeps->merge, NULL, press->fill);
    iterate(&queue, press, sweeps->blur, press->fill, &press->fill, tuning.blurs);
    iterate(&queue, press, sweeps->blur, press->fill, &press->view,
            tuning.view_blurs - tuning.blurs);
    enqueue(&queue, sweeps->make_source, press->fill, press->source);
    iterate(&queue, press, sweeps->relax, press->values, &press->values, tuning.iterations);
    enqueue(&queue, sweeps->make_field, press->values, press->field);
    run_queue(&queue);
}

void mote_pressure_make_field(pressure *press) {
    sweep_queue queue = {.press = press};
    enqueue(&queue, sweeps_of(press)->make_field, press->values, press->field);
    run_queue(&queue);
}

void mote_pressure_clear(pressure *press, cell_box window) {
    move_window(press, (cell_box){0, 0, 0, 0});
    move_window(press, window);
}
