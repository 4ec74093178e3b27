// Runs grid_shading.glsl on the CPU, to fill the textures of grids' images and volumes.
#include "render/geometry/grid_layers.h"

#include "base/threads/parallel.h"
#include "sim/sim.h"

#include "collide/dialect.h"

#define ROWS_PER_CHUNK 4

typedef struct paint_job {
    grid_uniforms uniforms;
    const float *columns[GRID_COLUMNS];
    const float *palette;
    mote_vec4 *voxels, *texels;
    int width, height;
} paint_job;

typedef const paint_job *Job;
typedef mote_vec4 vec4;

#define of(job, name) ((job)->uniforms.name)
#define vec4(x, y, z, w) mote_vec4_make(x, y, z, w)
#define scaled4 mote_vec4_scale
#define addScaled4 mote_vec4_add_scaled
#define multiplied4 mote_vec4_mul
#define length4 mote_vec4_length
#define expOf mote_exp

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
            *voxel++ = litVoxel(&job, x, y, z);
}

static void march_rays(void *argument, int chunk, int worker) {
    (void)worker;
    const paint_job job = *(Job)argument;
    for (int y = chunk * ROWS_PER_CHUNK; y < MIN((chunk + 1) * ROWS_PER_CHUNK, job.height); y++) {
        for (int x = 0; x < job.width; x++) {
            Ray ray = rayOfTexel(&job, x, y);
            for (int slab = 0; slab < VOLUME_SLABS; slab++)
                job.texels[(slab * job.height + y) * job.width + x] = marchSlab(&job, ray, slab);
        }
    }
}

void mote_paint_grid_layers(const grid_layers *layers, const mote_sim *sim,
                            const mote_texture *textures) {
    for (int i = 0; i < layers->all.count; i++) {
        const grid_layer *layer = &layers->all.items[i];
        const grid_style *style = layer->source->grid;
        if (!layer->is_seen)
            continue;

        paint_job job = {layer->uniforms,
                         .palette = style->palette,
                         .voxels = layer->voxels,
                         .texels = layers->texels + layer->first_texel,
                         .width = textures[layer->texture].width,
                         .height = textures[layer->texture].height};
        for (int k = 0; k < GRID_COLUMNS; k++)
            if (layer->columns[k] != NO_COLUMN)
                job.columns[k] = sim->systems[layer->source->system].columns[layer->columns[k]];

        if (style->is_volume)
            mote_parallel_for(layers->context, job.uniforms.cells.z, light_voxels, &job);
        mote_parallel_for(layers->context, DIVIDE_UP(job.height, ROWS_PER_CHUNK),
                          style->is_volume ? march_rays : paint_image, &job);
    }
}
