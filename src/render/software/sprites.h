// Draws points into the framebuffer as soft, round sprites whose light adds up.
//
// A sprite has the light and the spread of a flat disc of its size and colour, however few or
// many pixels that is.
#pragma once

#include "render/camera/view.h"
#include "render/software/framebuffer.h"
#include "render/sprite_set.h"

// The working memory for drawing in one framebuffer. It does not depend on the number of points.
typedef struct sprite_pass sprite_pass;

// NULL if memory runs out.
sprite_pass *mote_sprite_pass_create(hdr_framebuffer *framebuffer);
void mote_sprite_pass_destroy(sprite_pass *pass);

// A point with a position that is not finite is left out. A colour, alpha or scale that is
// negative or NaN counts as 0.
void mote_draw_sprites(sprite_pass *pass, const view *eye, const sprite_set *sprites);
