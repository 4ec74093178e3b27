// Reads Tiled's maps. Its XML is first put in the shape of its JSON, so that one reader serves
// both.
#pragma once

#include "io/map/map.h"
#include "io/text/json.h"

#define TILE_BITS 0x0fffffff // the bits above a tile's number hold its flips and turns

// tmx.c

// As mote_parse_json, for a .tmx or a .tsx.
json_t *mote_parse_tmx(json_reader *reader, const file_contents *file);

// tiled_layer.c

// The cells of a map, in Tiled's coordinates.
typedef struct tile_area {
    int64_t x, y, width, height;
} tile_area;

// A layer that has `chunks` is made of those. Any other is its own only chunk.
size_t mote_count_chunks(json_reader *reader, const json_t *layer);
const json_t *mote_find_chunk(json_reader *reader, const json_t *layer, size_t index,
                              tile_area *area);

// The global numbers of a chunk's tiles, in `memory`, with 0 for none. NULL after a fault.
const uint32_t *mote_decode_tiles(json_reader *reader, arena *memory, const json_t *layer,
                                  const json_t *chunk, size_t count);

// tiled_object.c

typedef struct object_painter {
    json_reader *reader;
    map_draft *draft;
    double cell[2];   // in pixels
    double origin[2]; // of the object's layer, in pixels from the draft's first cell
    int64_t effort;   // so far
} object_painter;

// Gives a cost to the cells whose centres an object covers; or, if there are none, to those that
// its outline passes through.
bool mote_paint_object(object_painter *painter, const json_t *object, float cost);
