// Draws a scene's `lines` and `surface`: opaque and lit, and hiding the sprites behind them.
#pragma once

#include "render/shot.h"

typedef struct solids solids;

// All of it lives in `memory`. NULL if the allocator refuses.
solids *mote_solids_create(arena *memory, const mote_effect *effect, const shot *plan,
                           film *canvas);

void mote_draw_solids(solids *drawn, const view *eye, const mote_sim *sim);

// After that, gives sprites an alpha of 0 where their centres are hidden, until the next call.
void mote_hide_sprites(solids *drawn, const view *eye, sprite_set *sprites);
