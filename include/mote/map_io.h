// Loads a crowd's map from a file. Part of libmote_io.
//
// The path's extension picks the format, in upper or lower case. Each cell of a file holds a
// symbol, which gives the cell's cost. docs/crowds.md has the details.
//
//     .tmx .tmj .json   Tiled's maps; a symbol is a layer's name or a tile's global number
//     .csv              whole numbers, as Tiled exports a layer; a symbol is a number
//     .map              Moving AI's grid benchmarks; a symbol is a character
//     any image         dark is wall; a symbol is a colour, "#rrggbb"
#ifndef MOTE_MAP_IO_H
#define MOTE_MAP_IO_H

#include "mote/crowd.h"

// A legend entry: cells with this symbol get this cost instead of the format's default.
typedef struct mote_map_key {
    const char *symbol;
    float cost;
} mote_map_key;

// Loads a map, to be freed with mote_map_destroy. `legend` may be NULL if `key_count` is 0.
MOTE_API mote_map *mote_map_load(mote_context *context, const char *path,
                                 const mote_map_key *legend, int key_count, mote_error *error);

// Frees a map that mote_map_load returned. NULL is ignored.
MOTE_API void mote_map_destroy(mote_map *map);

#endif
