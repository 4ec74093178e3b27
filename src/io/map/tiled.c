// Finds the walls and costs in a map from Tiled.
//
// A wall is a tile, an object or a layer with the property `collides`, or a layer with a name such
// as "walls". The legend then gives costs, in its order, to other layers and to tiles by number.
#include "io/map/tiled.h"

#include "base/ascii.h"

#include <stdio.h>

#define MAX_LAYERS 1024

typedef struct tiled_layer {
    const json_t *description;
    const struct tiled_layer *group; // or NULL
    const char *name;
    double offset[2]; // in pixels
} tiled_layer;

typedef struct tiled_map {
    json_reader json;
    map_draft *draft;
    const json_t *root;
    tiled_layer *layers; // with groups, and what is in them
    int layer_count;
    tile_catalog catalog;
    tile_area area;
    object_painter painter;
    bool has_walls;
} tiled_map;

// Layers

static bool list_layers(tiled_map *map, const json_t *holder, const tiled_layer *group) {
    json_reader *json = &map->json;
    const json_t *layers = json_list(json, holder, "layers");
    for (size_t i = 0; i < json_array_size(layers) && !json->has_failed; i++) {
        if (map->layer_count == MAX_LAYERS)
            return mote_json_fail(json, "a map may have at most %d layers", MAX_LAYERS);

        const json_t *given = json_array_get(layers, i);
        tiled_layer *layer = &map->layers[map->layer_count++];
        *layer = (tiled_layer){
            given, group, mote_json_text(json, given, "name", ""),
            .offset = {mote_json_number(json, given, "offsetx", 0) + (group ? group->offset[0] : 0),
                       mote_json_number(json, given, "offsety", 0) +
                           (group ? group->offset[1] : 0)}};
        list_layers(map, given, layer);
    }
    return !json->has_failed;
}

static bool apply_templates(tiled_map *map) {
    for (int i = 0; i < map->layer_count; i++) {
        const json_t *objects = json_list(&map->json, map->layers[i].description, "objects");
        for (size_t k = 0; k < json_array_size(objects); k++)
            if (!mote_apply_template(&map->catalog, json_array_get(objects, k)))
                return false;
    }
    return true;
}

// An infinite map reaches as far as its chunks do.
static bool find_area(tiled_map *map) {
    json_reader *json = &map->json;
    int64_t low[] = {INT32_MAX, INT32_MAX};
    int64_t high[] = {INT32_MIN, INT32_MIN};
    for (int i = 0; i < map->layer_count; i++) {
        const json_t *layer = map->layers[i].description;
        for (size_t k = 0; k < json_array_size(json_list(json, layer, "chunks")); k++) {
            tile_area chunk;
            mote_find_chunk(json, layer, k, &chunk);
            low[0] = MIN(low[0], chunk.x);
            low[1] = MIN(low[1], chunk.y);
            high[0] = MAX(high[0], chunk.x + chunk.width);
            high[1] = MAX(high[1], chunk.y + chunk.height);
        }
    }

    map->area = (tile_area){low[0], low[1], high[0] - low[0], high[1] - low[1]};
    if (high[0] < low[0])
        map->area =
            (tile_area){0, 0, mote_json_whole(json, map->root, "width", 0, INT32_MAX, REQUIRED),
                        mote_json_whole(json, map->root, "height", 0, INT32_MAX, REQUIRED)};
    return !json->has_failed;
}

static bool is_same_name(const char *a, const char *b) {
    for (; *a && ascii_lower(*a) == ascii_lower(*b); a++)
        b++;
    return !*a && !*b;
}

static bool is_named(const tiled_layer *layer, const char *name) {
    return layer && (is_same_name(layer->name, name) || is_named(layer->group, name));
}

static bool is_wall_layer(const tiled_layer *layer) {
    static const char *const names[] = {"wall", "walls", "collision", "collisions"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (is_named(layer, names[i]))
            return true;
    return mote_collides(layer->description) || (layer->group && is_wall_layer(layer->group));
}

// Painting

// What to give a cost in one layer.
typedef struct brush {
    float cost;
    bool takes_all;
    bool takes_solids;
    uint32_t tile; // or 0
} brush;

static bool takes_tile(const tiled_map *map, const brush *with, uint32_t tile) {
    tile &= TILE_BITS;
    return tile && (with->takes_all || tile == with->tile ||
                    (with->takes_solids && mote_is_solid_tile(&map->catalog, tile)));
}

static bool paint_chunk(tiled_map *map, const json_t *layer, size_t index, const brush *with) {
    arena memory = {.context = map->json.work->context, .error = map->json.work->error};
    tile_area area;
    const json_t *chunk = mote_find_chunk(&map->json, layer, index, &area);
    const uint32_t *tiles =
        mote_decode_tiles(&map->json, &memory, layer, chunk, (size_t)(area.width * area.height));

    int64_t shift[2];
    for (int k = 0; k < 2; k++)
        shift[k] = (int64_t)fmin(
            fmax(round(map->painter.origin[k] / map->painter.cell[k]), INT32_MIN), INT32_MAX);

    for (int64_t i = 0; tiles && i < area.width * area.height; i++) {
        int64_t x = area.x + shift[0] + i % area.width;
        int64_t y = area.y + shift[1] + i / area.width;
        if (x >= 0 && x < map->area.width && y >= 0 && y < map->area.height &&
            takes_tile(map, with, tiles[i]))
            map->draft->costs[y * map->area.width + x] = with->cost;
    }
    mote_arena_release(&memory);
    return tiles != NULL;
}

static bool paint_layer(tiled_map *map, const tiled_layer *layer, brush with) {
    json_reader *json = &map->json;
    map->painter.origin[0] = layer->offset[0] - (double)map->area.x * map->painter.cell[0];
    map->painter.origin[1] = layer->offset[1] - (double)map->area.y * map->painter.cell[1];

    bool wants_tiles =
        with.takes_all || with.tile || (with.takes_solids && map->catalog.solid_tiles.items);
    for (size_t i = 0; wants_tiles && i < mote_count_chunks(json, layer->description); i++)
        if (!paint_chunk(map, layer->description, i, &with))
            return false;

    const json_t *objects = json_list(json, layer->description, "objects");
    for (size_t i = 0; i < json_array_size(objects) && !json->has_failed; i++) {
        const json_t *object = json_array_get(objects, i);
        uint32_t tile = (uint32_t)mote_json_whole(json, object, "gid", 0, UINT32_MAX, 0);
        map->has_walls |= mote_collides(object);
        mote_find_tile_anchor(&map->catalog, tile, map->painter.anchor);
        if (with.takes_all || takes_tile(map, &with, tile) ||
            (with.takes_solids && mote_collides(object)))
            mote_paint_object(&map->painter, object, with.cost);
    }
    return !json->has_failed;
}

static bool fail_with_layers(tiled_map *map, const char *fault, const char *symbol) {
    char names[200] = "";
    for (int i = 0; i < map->layer_count; i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s\"%.*s\"", i ? ", " : "",
                 SPAN_ARGUMENTS(span_of(map->layers[i].name)));
    return mote_json_fail(&map->json, "%s%.*s; its layers are %s", fault,
                          SPAN_ARGUMENTS(span_of(symbol)), names[0] ? names : "none");
}

static bool apply_key(tiled_map *map, mote_map_key key) {
    bool names_layer = false;
    for (int i = 0; i < map->layer_count; i++)
        names_layer |= is_named(&map->layers[i], key.symbol);

    double tile = 0;
    if (!names_layer &&
        !(span_to_whole(span_of(key.symbol), &tile) && tile >= 1 && tile <= TILE_BITS))
        return fail_with_layers(map, "the legend names no layer or tile's number: ", key.symbol);

    for (int i = 0; i < map->layer_count; i++) {
        brush with = {key.cost, is_named(&map->layers[i], key.symbol), false, (uint32_t)tile};
        if (!paint_layer(map, &map->layers[i], with))
            return false;
    }
    return true;
}

static bool paint(tiled_map *map) {
    map_draft *draft = map->draft;
    for (int i = 0; i < draft->width * draft->height; i++)
        draft->costs[i] = 1;

    map->has_walls = map->catalog.solid_tiles.count > 0;
    for (int i = 0; i < map->layer_count; i++) {
        map->has_walls |= is_wall_layer(&map->layers[i]);
        if (!paint_layer(map, &map->layers[i], (brush){0, is_wall_layer(&map->layers[i]), true, 0}))
            return false;
    }

    for (int i = 0; i < draft->key_count; i++)
        if (!apply_key(map, draft->legend[i]))
            return false;
    return map->has_walls || draft->key_count > 0 ||
           fail_with_layers(map,
                            "nothing in this map has the property `collides`; name its walls "
                            "in the legend, as in `legend: {LAYER: 0}`",
                            "");
}

// In an isometric map, both of an object's coordinates are in tiles' heights.
static bool read_map(tiled_map *map) {
    json_reader *json = &map->json;
    const char *orientation = mote_json_text(json, map->root, "orientation", "orthogonal");
    bool is_isometric = same_text(orientation, "isometric");
    if (!json_object_get(map->root, "layers"))
        return mote_json_fail(json, "this is not a map from Tiled, or it has no layers");
    if (!is_isometric && !same_text(orientation, "orthogonal"))
        return mote_json_fail(json,
                              "this map is %.*s, and a crowd's cells must be in straight rows",
                              SPAN_ARGUMENTS(span_of(orientation)));

    map->catalog =
        (tile_catalog){.json = json, .alignment = is_isometric ? "bottom" : "bottomleft"};
    for (int i = 0; i < map->draft->key_count; i++)
        map->catalog.legend_has_walls |= map->draft->legend[i].cost == 0;
    map->painter = (object_painter){.reader = json, .draft = map->draft};
    map->painter.cell[0] =
        mote_json_number(json, map->root, is_isometric ? "tileheight" : "tilewidth", 1);
    map->painter.cell[1] = mote_json_number(json, map->root, "tileheight", 1);
    map->layers = NEW_ARRAY(json->work, tiled_layer, MAX_LAYERS);
    return map->layers && list_layers(map, map->root, NULL) && find_area(map) &&
           mote_read_tilesets(&map->catalog, map->root) && apply_templates(map) &&
           mote_map_begin(map->draft, map->area.width, map->area.height, NOWHERE) && paint(map);
}

bool mote_read_tiled_map(map_draft *draft, const char *path) {
    arena work = {.context = draft->memory->context, .error = draft->memory->error};
    tiled_map map = {.json = {&work, path, false}, .draft = draft};
    json_t *root = mote_parse_tiled(&map.json);
    map.root = root;
    bool is_read = root && read_map(&map);

    json_decref(map.catalog.templates);
    json_decref(root);
    mote_arena_release(&work);
    return is_read;
}
