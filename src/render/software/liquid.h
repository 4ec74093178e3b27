// Draws the `liquid` layers into the framebuffer. See render/liquid.h.
#pragma once

#include "render/drawing.h"
#include "render/software/framebuffer.h"

typedef struct liquid_renderer liquid_renderer;

// NULL if memory runs out.
liquid_renderer *mote_liquid_create(mote_drawing *drawing);

// Its images, which depend on the picture's size.
typedef struct liquid_images liquid_images;

// They live in the arena. NULL if memory runs out.
liquid_images *mote_liquid_images_create(arena *memory, const mote_drawing *drawing, int width,
                                         int height);

// Finds the surface alone, as parts/liquid_normals.glsl gives it. The framebuffer is not drawn in.
const planar_image *mote_liquid_surface(liquid_renderer *self, const liquid_images *images,
                                        hdr_framebuffer *framebuffer, const mote_sim *sim);

// Draws all sprites into a framebuffer, except where its depths hide them.
typedef void sprite_drawer(const void *user, const mote_sim *sim);

// The framebuffer must have its `coverage` and `depths`, and hold everything else. Afterwards its
// depths include the liquid's.
void mote_liquid_draw(liquid_renderer *self, const liquid_images *images,
                      hdr_framebuffer *framebuffer, const mote_sim *sim,
                      sprite_drawer *draw_sprites, const void *user);
