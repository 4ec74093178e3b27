// Joins the particles of equal `parent` into ribbons.
#pragma once

#include "mote/drawing.h"
#include "render/sort.h"

struct card_layer;

// Sort buffers for the particles of any ribbon layer, and for their parents.
typedef struct ribbon_scratch {
    sort_entry *order, *spare, *parents;
} ribbon_scratch;

// Fills all slots with segments. `ranks` has each row's point_rank.
void mote_make_ribbons(const struct card_layer *layer, const mote_sim *sim, const uint32_t *ranks,
                       const ribbon_scratch *scratch);

// A ribbon of one segment, between two rows. Returns its depth, or 0 if it cannot be seen.
float mote_make_line(const struct card_layer *layer, const int rows[2], mote_card *card);
