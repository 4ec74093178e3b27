// Runs the haze's tasks on the CPU, as gpu/shaders/haze.comp and haze_points.comp do on the GPU.
#include "render/lighting/haze_fill.h"

#include "base/threads/parallel.h"
#include "render/point_set.h"

#include "render/lighting/dialect.h"

#include "render/parts/haze_lookup.glsl"
#include "render/parts/light_sources.glsl"

#define PARTS_PER_CHUNK 64

typedef struct haze_job {
    light_uniforms lights;
    const haze_map *haze;
    const grid_layers *grids;
    const mote_sim *sim;
    haze_task work;
    point_set points;
} haze_job;

typedef const haze_job *Splats;

SHARED Splat splatAt(Splats job, int row) {
    float size = point_size(&job->points, row);
    float area = job->work.splat_area * size * size;
    mote_vec4 color = point_premultiplied(&job->points, row);
    return (Splat){sub(vector_at(job->points.sprites.position, row), job->work.stage_centre),
                   size / 2, job->work.ignores_alpha ? area : area * color.w,
                   scaled(mote_vec4_xyz(color), area)};
}

#define task(job, name) ((job)->work.name)
#define addDeposit(job, cell, units) ((job)->haze->deposits[cell] += (uint32_t)(units))
#define depositAt(table, cell) \
    ((float)((const uint32_t *)(const void *)((table) + HAZE_WORDS))[cell])

#include "render/lighting/haze_cells.glsl"
#include "render/lighting/haze_splats.glsl"

// Each task copies the job, so that its stores cannot alias it.

static void measure_points(void *argument, int chunk, int worker) {
    (void)worker;
    const haze_job job = *(Splats)argument;
    for (int part = chunk * PARTS_PER_CHUNK; part < (chunk + 1) * PARTS_PER_CHUNK; part++)
        measureSplats(&job, job.haze->table, part, job.points.sprites.count);
}

static void run_on_points(haze_job *shared, const render_layer *layer) {
    shared->points = mote_layer_points(layer, shared->sim);
    const haze_job job = *shared;
    if (job.work.which == HAZE_MEASURE)
        mote_parallel_for(job.sim->effect->context, MOMENT_PARTS / PARTS_PER_CHUNK, measure_points,
                          shared);
    for (int row = 0; job.work.which == HAZE_DEPOSIT && row < job.points.sprites.count; row++)
        depositSplat(&job, job.haze->table, row);
}

static void run_on_layer_of_cells(void *argument, int z, int worker) {
    (void)worker;
    const haze_job job = *(Splats)argument;
    const haze_task *work = &job.work;
    float *words = job.haze->table;
    int columns = (int)words[HAZE_COUNTS], rows = (int)words[HAZE_COUNTS + 1];
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++)
            runCellTask(&job.lights, words, work->which, work->shading, work->lamp_count,
                        work->lights_smoke, x, y, z);
}

static void run_task(void *own, const haze_task *work, const haze_source *from) {
    haze_job *job = own;
    float *words = job->haze->table;
    job->work = *work;
    if (from && from->layer->grid) {
        mote_splat_grid(job->grids, from->layer, job->sim, job->haze, work);
    } else if (from) {
        run_on_points(job, from->layer);
    } else if (work->which == HAZE_TOTAL) {
        for (int i = work->group * MOMENT_WORDS; i < (1 + work->lamp_count) * MOMENT_WORDS; i++)
            totalMoment(words, i);
    } else if (work->which == HAZE_FIT) {
        fitHaze(words, work->group, work->lamp_count);
        memset(job->haze->deposits, 0, (size_t)words[HAZE_CELLS] * sizeof(uint32_t));
    } else {
        mote_parallel_for(job->sim->effect->context, (int)words[HAZE_COUNTS + 2],
                          run_on_layer_of_cells, job);
    }
}

void mote_fill_haze(const lighting *lights, const grid_layers *grids, const mote_sim *sim) {
    haze_job job = {lights->uniforms, &lights->haze, grids, .sim = sim};
    job.lights.shadow_side = HAZE_SHADOW_SIDE;
    mote_run_haze_tasks(&lights->haze, lights->centre, run_task, &job);
}

mote_vec3 mote_volume_light(const lighting *lights, mote_vec3 position, float strength) {
    vec3 at = sub(position, lights->centre);
    float depth = strength * keyDepthAt(lights->haze.table, at);
    vec3 light = scatteredLight(lights->key.color, lights->key.ambient, depth);
    return has_other_lights(lights) ? add(light, otherLightAt(lights->haze.table, at)) : light;
}
