// Joins each point to its nearest neighbours with lines.
#pragma once

#include "mote/neighbours.h"

struct card_layer;

// For the search of any plexus layer. It starts zeroed.
typedef struct plexus_scratch {
    mote_grid *grid;
    int32_t *words; // for each point: its count of neighbours, its reach, and then their rows
} plexus_scratch;

// For up to `capacity` points that each start up to `lines`. False if memory runs out.
bool mote_reserve_plexus(plexus_scratch *scratch, mote_context *context, int capacity, int lines);
void mote_release_plexus(plexus_scratch *scratch, const mote_context *context);

// Fills `style->lines` slots for each row, one row after another.
void mote_make_plexus(const struct card_layer *layer, const mote_context *context,
                      const plexus_scratch *scratch);
