// Reads Tiled's maps. Its XML is first put in the shape of its JSON, so that one reader serves
// both.
#pragma once

#include "io/map/map.h"
#include "io/text/json.h"

#define TILE_BITS 0x0fffffff // the bits above a tile's number hold its flips and turns

// tmx.c

// As mote_parse_json, for a .tmx, a .tsx or a .tx.
json_t *mote_parse_tmx(json_reader *reader, const file_contents *file);

// tiled_catalog.c

// Reads the reader's file, which its extension shows to be XML or JSON.
json_t *mote_parse_tiled(json_reader *reader);

// Whether a tile, an object or a layer has the property `collides`.
bool mote_collides(const json_t *thing);

typedef struct tileset_entry {
    uint32_t first; // the global number of its first tile
    const char *source;
    double anchor[2];
} tileset_entry;

typedef struct tile_catalog {
    json_reader *json;     // of the map
    const char *alignment; // of tiles as objects, if their tileset gives none
    bool legend_has_walls;
    LIST(tileset_entry) tilesets;
    LIST(uint32_t) solid_tiles; // in rising order
    json_t *templates;          // their objects, by the names of their files; for json_decref
} tile_catalog;

bool mote_read_tilesets(tile_catalog *catalog, const json_t *map);
bool mote_is_solid_tile(const tile_catalog *catalog, uint32_t tile);

// The point that an object's position gives, as fractions of its size from its top left corner.
// `tile` is 0 for an object that is no tile.
void mote_find_tile_anchor(const tile_catalog *catalog, uint32_t tile, double anchor[2]);

// Gives an object what it takes from its template, if it has one.
bool mote_apply_template(tile_catalog *catalog, json_t *object);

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
    double anchor[2]; // of the object
    int64_t effort;   // so far
} object_painter;

// Gives a cost to the cells whose centres an object covers, and to those where it is too thin for
// that but would stand in an agent's way.
bool mote_paint_object(object_painter *painter, const json_t *object, float cost);
