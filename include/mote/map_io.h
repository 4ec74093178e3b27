// Loads a crowd's map from a file. Part of libmote_io.
//
// A name's extension picks the format, in any case. docs/crowds.md says how each is read.
//
//     .map   Moving AI's grid benchmarks; a symbol is a character
//     .csv   whole numbers, as Tiled exports a layer; a symbol is a number
//     .png   dark is wall; a symbol is a colour, "#rrggbb"
#ifndef MOTE_MAP_IO_H
#define MOTE_MAP_IO_H

#include "mote/crowd.h"

// Gives the cells with one symbol a cost, in place of the format's own.
typedef struct mote_map_key {
    const char *symbol;
    float cost;
} mote_map_key;

// `legend` may be NULL if `key_count` is 0.
MOTE_API mote_map *mote_map_load(mote_context *context, const char *path,
                                 const mote_map_key *legend, int key_count, mote_error *error);

// Only for a map from mote_map_load, or NULL.
MOTE_API void mote_map_destroy(mote_map *map);

#endif
