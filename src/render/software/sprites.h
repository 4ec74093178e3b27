// Draws points on the film as soft, round sprites whose light adds up.
//
// A sprite has the light and the spread of a flat disc of its size and colour, however few or
// many pixels that is.
#pragma once

#include "render/camera/view.h"
#include "render/software/framebuffer.h"
#include "render/sprite_set.h"

// The working memory for drawing on one film. It does not depend on the number of points.
typedef struct painter painter;

// NULL if the allocator refuses.
painter *mote_painter_create(hdr_framebuffer *canvas);
void mote_painter_destroy(painter *brush);

// A point with a position that is not finite is left out. A colour, alpha or scale that is
// negative or NaN counts as 0.
void mote_draw_sprites(painter *brush, const view *eye, const sprite_set *sprites);
