// What lies at each pixel, as the parts of a pass renderer find it.
#pragma once

#include "render/drawing.h"
#include "render/software/compositor.h"
#include "render/software/solid_raster.h"

// Vectors are in world space.
typedef struct pass_pixels {
    mote_drawing *drawing; // the copy
    const mote_sim *sim;
    const lighting *lights; // the original's, which place the ground by the scene's own camera
    int width, height;
    float *depths; // MOTE_NO_DEPTH where there is nothing
    mote_vec3 *normals;
    mote_vec3 *velocities;
} pass_pixels;

// From the camera, to what a pixel's centre shows at that depth.
static inline mote_vec3 seen_at(const pass_pixels *pixels, int x, int y, float depth) {
    const frame_camera *lens = &pixels->drawing->lens;
    float size = lens_pixel_at(lens, depth);
    return world_vector(&lens->eye,
                        mote_vec3_make(((float)x - (float)(pixels->width - 1) / 2) * size,
                                       ((float)(pixels->height - 1) / 2 - (float)y) * size, depth));
}

// surfaces.c

// Fills every pixel, from the solids and the ground. `raster` is NULL if there are no solids.
void mote_find_surfaces(const pass_pixels *pixels, solid_raster *raster);

// Gives the pixels that a liquid covers its depth and normal. They keep their particles' velocity.
void mote_find_liquid(const pass_pixels *pixels, const planar_image *surface, float spacing);

// cards.c

// Gives the drawing grey textures, which weigh all data alike. False if memory runs out.
bool mote_make_textures_grey(mote_drawing *drawing);

// Gives the pixels where cards outweigh the surface their weighted mean. The framebuffer is
// scratch, with `coverage` and `depths`; so is `weights`, which has a float for each pixel.
void mote_find_cards(const pass_pixels *pixels, compositor *blender, hdr_framebuffer *framebuffer,
                     float *weights, bool with_velocities);
