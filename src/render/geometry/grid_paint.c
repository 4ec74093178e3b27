// Runs grid_shading.glsl on the CPU, to fill the textures of grids' images and volumes.
#include "render/geometry/grid_layers.h"

#include "base/threads/parallel.h"
#include "sim/sim.h"

#include "render/lighting/dialect.h"

#include "render/parts/haze_lookup.glsl"

#define ROWS_PER_CHUNK 4
#define PARTS_PER_CHUNK 64
#define BRICK 4 // cells along each side

typedef struct paint_job {
    grid_uniforms uniforms;
    const float *columns[GRID_COLUMNS];
    const float *palette;
    mote_vec4 *voxels, *texels;
    int width, height;
    const texel_box *filled;
    const haze_map *haze;
    haze_task work;
} paint_job;

typedef const paint_job *Job, *Splats;
typedef mote_vec4 vec4;

#define of(job, name) ((job)->uniforms.name)
#define vec4(x, y, z, w) mote_vec4_make(x, y, z, w)
#define scaled4 mote_vec4_scale
#define addScaled4 mote_vec4_add_scaled
#define multiplied4 mote_vec4_mul
#define length4 mote_vec4_length
#define task(job, name) ((job)->work.name)
#define addDeposit(job, cell, units) ((job)->haze->deposits[cell] += (uint32_t)(units))

SHARED vec4 mix4(vec4 a, vec4 b, float share) {
    return addScaled4(a, mote_vec4_sub(b, a), share);
}

SHARED float columnAt(Job job, int column, int row) {
    return job->columns[column][row];
}

SHARED vec4 paletteAt(Job job, int index) {
    const float *color = job->palette + 4 * index;
    return vec4(color[0], color[1], color[2], color[3]);
}

SHARED vec4 voxelAt(Job job, int row) {
    return job->voxels[row];
}

#include "render/geometry/grid_shading.glsl"
#include "render/lighting/haze_splats.glsl"

// Each task copies the job, so that its stores cannot alias it.

static void paint_image(void *argument, int chunk, int worker) {
    (void)worker;
    const paint_job job = *(Job)argument;
    for (int y = chunk * ROWS_PER_CHUNK; y < MIN((chunk + 1) * ROWS_PER_CHUNK, job.height); y++)
        for (int x = 0; x < job.width; x++)
            job.texels[y * job.width + x] = imageTexel(&job, x, y);
}

static void light_voxels(void *argument, int z, int worker) {
    (void)worker;
    const paint_job job = *(Job)argument;
    vec4 *voxel = job.voxels + (size_t)z * job.uniforms.strides.z;
    for (int y = 0; y < job.uniforms.cells.y; y++)
        for (int x = 0; x < job.uniforms.cells.x; x++)
            *voxel++ = litVoxel(&job, job.haze->table, x, y, z);
}

static void march_rays(void *argument, int chunk, int worker) {
    (void)worker;
    const paint_job job = *(Job)argument;
    for (int y = chunk * ROWS_PER_CHUNK; y < MIN((chunk + 1) * ROWS_PER_CHUNK, job.height); y++) {
        for (int slab = 0; slab < VOLUME_SLABS; slab++)
            memset(job.texels + (slab * job.height + y) * job.width, 0, job.width * sizeof(vec4));

        for (int x = 0; x < job.width; x++) {
            Ray ray = rayOfTexel(&job, x, y);
            for (int slab = 0; slab < VOLUME_SLABS; slab++) {
                const texel_box *box = &job.filled[slab];
                if (x >= box->first[0] && x < box->end[0] && y >= box->first[1] && y < box->end[1])
                    job.texels[(slab * job.height + y) * job.width + x] =
                        marchSlab(&job, ray, slab);
            }
        }
    }
}

// Most of a grid is empty air. The rest is found by bricks, and bounded in each slab.

static bool is_brick_empty(Job job, int3 first) {
    int3 cells = job->uniforms.cells;
    for (int z = first.z; z < MIN(first.z + BRICK, cells.z); z++) {
        for (int y = first.y; y < MIN(first.y + BRICK, cells.y); y++) {
            const vec4 *row = job->voxels + (z * cells.y + y) * cells.x;
            for (int x = first.x; x < MIN(first.x + BRICK, cells.x); x++)
                if (row[x].x + row[x].y + row[x].z + row[x].w > 0)
                    return false;
        }
    }
    return true;
}

static int index_within(float at, int count) {
    return (int)mote_clamp(at, 0, (float)count);
}

// `low` and `high` are a brick's bounds in the camera's frame.
static void add_brick(Job job, mote_vec3 low, mote_vec3 high, texel_box *filled) {
    const grid_uniforms *slabs = &job->uniforms;
    const float ends[2][2] = {{low.x, high.x}, {low.y, high.y}};
    const float starts[2] = {slabs->window.x, slabs->window.y},
                steps[2] = {slabs->window.z, slabs->window.w};
    float front = slabs->perspective > 0 ? MAX(low.z, 1e-20f) : 1,
          back = slabs->perspective > 0 ? high.z : 1;
    int end = index_within((high.z - slabs->nearest) / slabs->thickness + 1, VOLUME_SLABS);

    for (int k = 0; k < 2; k++) {
        int size = k == 0 ? job->width : job->height;
        float least = ends[k][0] / (ends[k][0] < 0 ? front : back),
              most = ends[k][1] / (ends[k][1] > 0 ? front : back);
        int first_texel = index_within((least - starts[k]) / steps[k], size);
        int end_texel = index_within((most - starts[k]) / steps[k] + 2, size);
        for (int i = index_within((low.z - slabs->nearest) / slabs->thickness, VOLUME_SLABS);
             i < end; i++) {
            filled[i].first[k] = MIN(filled[i].first[k], first_texel);
            filled[i].end[k] = MAX(filled[i].end[k], end_texel);
        }
    }
}

// A voxel reaches one cell beyond its centre.
static void bound_slabs(Job job, grid_layer *layer) {
    const mote_vec3 *axes = layer->cell_axes;
    mote_vec3 reach = {0};
    for (int k = 0; k < 3; k++)
        reach = addScaled(reach, mote_vec3_max(axes[k], negated(axes[k])), (BRICK + 1) / 2.0f);
    for (int slab = 0; slab < VOLUME_SLABS; slab++)
        layer->filled[slab] = (texel_box){.first = {job->width, job->height}};

    int3 cells = job->uniforms.cells;
    mote_mat3 to_view = mat3(axes[0], axes[1], axes[2]);
    for (int z = 0; z < cells.z; z += BRICK) {
        for (int y = 0; y < cells.y; y += BRICK) {
            for (int x = 0; x < cells.x; x += BRICK) {
                mote_vec3 middle = addScaled(vec3((float)x, (float)y, (float)z), vec3(1, 1, 1),
                                             (BRICK - 1) / 2.0f);
                middle = add(layer->first_cell, transformed(to_view, middle));
                if (!is_brick_empty(job, (int3){x, y, z}))
                    add_brick(job, sub(middle, reach), add(middle, reach), layer->filled);
            }
        }
    }
}

static paint_job job_of(const grid_layer *layer, const mote_sim *sim, const haze_map *haze) {
    paint_job job = {layer->uniforms, .palette = layer->source->grid->palette,
                     .voxels = layer->voxels, .filled = layer->filled, .haze = haze};
    for (int k = 0; k < GRID_COLUMNS; k++)
        if (layer->columns[k] != NO_COLUMN)
            job.columns[k] = sim->systems[layer->source->system].columns[layer->columns[k]];
    return job;
}

static void measure_cells(void *argument, int chunk, int worker) {
    (void)worker;
    const paint_job job = *(Job)argument;
    for (int part = chunk * PARTS_PER_CHUNK; part < (chunk + 1) * PARTS_PER_CHUNK; part++)
        measureSplats(&job, job.haze->table, part, job.uniforms.strides.z * job.uniforms.cells.z);
}

void mote_splat_grid(const grid_layers *layers, const render_layer *drawn, const mote_sim *sim,
                     const haze_map *haze, const haze_task *work) {
    paint_job job = job_of(&layers->all.items[grid_layer_number(layers, drawn)], sim, haze);
    job.work = *work;
    if (work->which == HAZE_MEASURE)
        mote_parallel_for(layers->context, MOMENT_PARTS / PARTS_PER_CHUNK, measure_cells, &job);

    int count = work->which == HAZE_DEPOSIT ? job.uniforms.strides.z * job.uniforms.cells.z : 0;
    for (int row = 0; row < count; row++)
        depositSplat(&job, haze->table, row);
}

void mote_paint_grid_layers(grid_layers *layers, const mote_sim *sim, const haze_map *haze,
                            const mote_texture *textures) {
    for (int i = 0; i < layers->all.count; i++) {
        grid_layer *layer = &layers->all.items[i];
        const grid_style *style = layer->source->grid;
        if (!layer->is_seen)
            continue;

        paint_job job = job_of(layer, sim, haze);
        job.texels = layers->texels + layer->first_texel;
        job.width = textures[layer->texture].width;
        job.height = textures[layer->texture].height;
        if (style->is_volume) {
            mote_parallel_for(layers->context, job.uniforms.cells.z, light_voxels, &job);
            bound_slabs(&job, layer);
        }
        mote_parallel_for(layers->context, DIVIDE_UP(job.height, ROWS_PER_CHUNK),
                          style->is_volume ? march_rays : paint_image, &job);
    }
}
