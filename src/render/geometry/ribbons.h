// Joins the particles of equal `parent` into ribbons that face the camera.
#pragma once

#include "mote/sim.h"
#include "render/sort.h"

struct card_layer;

// Sort buffers for the particles of any ribbon layer, and for their parents.
typedef struct ribbon_scratch {
    sort_entry *order, *spare, *parents;
} ribbon_scratch;

// Fills all slots with segments. `ranks` has each row's point_rank.
void mote_make_ribbons(const struct card_layer *layer, const mote_sim *sim, const uint32_t *ranks,
                       const ribbon_scratch *scratch);
