// The haze: the shadows that soft matter casts, and the light that glowing matter gives.
//
// The particles and cells of volumes, alpha-blended sprites and liquids are splatted into one grid
// of densities, and from each cell a ray to each light sums the optical depth. Surfaces and smoke
// then only look that up. A layer that glows becomes a lamp: a ball with its light, at its centre
// and as wide as its spread.
//
// All of it is in one table of floats, which the CPU or the GPU fills by the same texts, so a GPU
// sim needs no read-back.
#pragma once

#include "render/parts/haze_layout.glsl"
#include "render/settings.h"

// The uniforms of gpu/shaders/haze_task.glsl, after its arrays.
typedef struct haze_task {
    int32_t which;
    int32_t group;    // 0 for the soft matter, and else 1 more than a lamp's number
    int32_t is_first; // of the group's layers
    mote_vec3 stage_centre;
    mote_vec3 splat_gain; // multiplies a splat's area, for each colour, or else its light
    float splat_area;     // of a particle, over its squared size
    int32_t ignores_alpha;

    int32_t shading; // a bit for each light that soft matter shadows
    int32_t lamp_count;
    int32_t lights_smoke; // there are volumes, which need more than surfaces do
} haze_task;

// A layer that shades, or one that glows. One that does both has two.
typedef struct haze_source {
    const render_layer *layer;
    int group;
    float area; // as `splat_area`
} haze_source;

typedef struct haze_map {
    LIST(haze_source) sources;
    bool has_matter, has_smoke; // anything shades; and volumes are among that
    int lamp_count, shading;
    float *table;       // NULL if there are no sources
    uint32_t *deposits; // for each cell; they follow the table
} haze_map;

// Lists the sources. False if memory runs out.
bool mote_haze_init(haze_map *haze, arena *memory, const render_settings *settings,
                    bool has_surfaces);

// Runs a task: over a source's splats, or with none over the table.
typedef void haze_runner(void *own, const haze_task *work, const haze_source *from);

// Runs all the tasks, in their order. The deposits must be zero, and the coarse shadow maps drawn.
MOTE_PRIVATE_API void mote_run_haze_tasks(const haze_map *haze, mote_vec3 stage_centre,
                                          haze_runner *run, void *own);

// Floats of the table that surfaces read, once the CPU has filled it.
static inline int haze_words_in_use(const haze_map *haze) {
    return HAZE_PLANES + PLANE_KEY * (haze->has_matter ? (int)haze->table[HAZE_CELLS] : 0);
}

// And the rows of its image that they can fill.
static inline int haze_rows(const haze_map *haze) {
    return DIVIDE_UP(HAZE_PLANES + PLANE_KEY * MOST_HAZE_CELLS * haze->has_matter, HAZE_WIDTH);
}
