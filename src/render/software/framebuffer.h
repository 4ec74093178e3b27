// The HDR framebuffer: linear light in floats, at the picture's size and at ever coarser levels.
//
// Large sprites land on the coarse levels, where they cover few pixels. Once their light has been
// passed up to level 0, the same levels spread the bloom.
#pragma once

#include "render/framebuffer_layout.h"
#include "render/software/image_pass.h"

// Pixel centres are at whole coordinates. Pixel c of the next level lies at 2c - 1/2 in this one,
// so that level reaches a little past this one on all sides and no filter meets an edge.
typedef struct framebuffer_level {
    int width, height;
    int stride;    // in floats: from a row's red to its green, to its blue, to the next row's red
    float *origin; // the red of pixel (0, 0)
} framebuffer_level;

typedef struct hdr_framebuffer {
    mote_context *context;
    framebuffer_level levels[FRAMEBUFFER_LEVELS];
    int open_levels; // levels in use since the last clear; the others hold garbage
    float *memory;

    // For each pixel of level 0, with rows that are its `stride` apart; NULL until they are added.
    float *coverage; // how much of the background is hidden
    float *depths;   // behind which nothing shows

    // For a transparent picture: the light of what hides the background, kept apart from additive
    // light so that it can be divided by the coverage. Laid out as level 0, with no margin.
    float *matter;

    planar_image backdrop;  // stands in for the background's colour, if it has a size; not owned
    planar_image *surfaces; // the mesh pass's, by surface_image; one that it lacks has no width
    arena surface_memory;
} hdr_framebuffer;

// False if memory runs out. A zeroed framebuffer may be released.
bool mote_framebuffer_create(hdr_framebuffer *framebuffer, mote_context *context, int width,
                             int height);
void mote_framebuffer_release(hdr_framebuffer *framebuffer);

// Adds `coverage`, and `depths` and `matter` if asked. False if memory runs out.
bool mote_framebuffer_add_planes(hdr_framebuffer *framebuffer, bool with_depths, bool with_matter);

// Starts a picture. `depths` is left for the mesh pass to fill.
void mote_framebuffer_clear(hdr_framebuffer *framebuffer);

// Moves level 0's light to `matter`, if the framebuffer has that.
void mote_framebuffer_move_to_matter(const hdr_framebuffer *framebuffer);

// Clears those of the first `count` levels that are not yet in use.
void mote_framebuffer_open_levels(hdr_framebuffer *framebuffer, int count);

// Adds the coarse levels' light to level 0.
void mote_framebuffer_flatten(hdr_framebuffer *framebuffer);

// Moves `share` of level 0's light into a glow around it, whose width goes with the picture's
// height. The glow is left on level 1; level 0 keeps all its light, and the caller should scale it
// by the result before adding the two.
float mote_framebuffer_bloom(hdr_framebuffer *framebuffer, float share);

static inline float *framebuffer_row(const framebuffer_level *level, int y) {
    return level->origin + (ptrdiff_t)y * 3 * level->stride;
}

static inline float *matter_row(const hdr_framebuffer *framebuffer, int y) {
    return framebuffer->matter + (ptrdiff_t)y * 3 * framebuffer->levels[0].stride;
}

// A row of `coverage` or `depths`; NULL if the framebuffer lacks that plane.
static inline float *plane_row(const hdr_framebuffer *framebuffer, float *plane, int y) {
    return plane ? plane + (ptrdiff_t)y * framebuffer->levels[0].stride : NULL;
}

// A level, for an image pass. Level 0 has the coverage as its alpha, as on the GPU.
static inline planar_image level_image(const hdr_framebuffer *framebuffer, int index) {
    const framebuffer_level *level = &framebuffer->levels[index];
    float *red = level->origin, *green = red + level->stride, *blue = green + level->stride;
    return (planar_image){level->width,
                          level->height,
                          {red, green, blue, index == 0 ? framebuffer->coverage : NULL},
                          3 * level->stride,
                          level->stride};
}

// `coverage` or `depths`, as the first channel of an image.
static inline planar_image plane_image(const hdr_framebuffer *framebuffer, float *plane) {
    const framebuffer_level *level = &framebuffer->levels[0];
    return (planar_image){level->width, level->height, {plane}, level->stride, 0};
}
