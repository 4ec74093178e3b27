// Blends cards onto the film.
#pragma once

#include "base/memory.h"
#include "mote/drawing.h"
#include "render/camera/view.h"
#include "render/software/framebuffer.h"

typedef struct compositor compositor;

// For up to `capacity` cards with the frame's textures. NULL if the allocator refuses.
compositor *mote_compositor_create(arena *memory, const mote_geometry *frame, int capacity);
void mote_compositor_destroy(compositor *blender);

// For mote_reserve_scratch.
size_t mote_compositor_scratch_size(const hdr_framebuffer *canvas);

// Cards lie over all that is on level 0, except where the film's depths hide them. It needs
// `cover`.
void mote_composite(compositor *blender, hdr_framebuffer *canvas, const view *eye,
                    const mote_card *cards, int count);
