// Sets cards up for the compositor: where each lies in the picture, and which texels it reads.
#pragma once

#include "render/geometry/draw_list.h"
#include "render/software/blend.h"

typedef struct card_textures {
    mipmap *mipmaps;
    int face_texture;
    const mote_texture *images;
    int fixed_count;         // the others have no mipmap
    const grid_layer *grids; // for each of those
} card_textures;

// False if memory runs out.
bool mote_make_card_textures(arena *memory, const draw_list *list, card_textures *textures);

// What all the cards of a picture share.
typedef struct card_view {
    const card_textures *textures;
    const hdr_framebuffer *framebuffer;
    projector to_screen;
} card_view;

// 0 if the card is outside the picture.
band_range mote_card_bands(const card_view *seen, const mote_card *card);

// For the band whose first row is `top`.
void mote_set_up_card(const card_view *seen, const mote_card *card, int top, card_setup *setup);
