// What a map from Tiled refers to: its tilesets, and its objects' templates.
#include "io/map/tiled.h"

#include "base/ascii.h"
#include "io/os/asset.h"
#include "io/os/file_type.h"
#include "io/os/path.h"
#include "io/text/text.h"

#include <stdlib.h>

#define MAX_FILES 255 // of tilesets, and of templates

json_t *mote_parse_tiled(json_reader *reader) {
    file_contents file;
    if (!json_track(reader, mote_read_asset(reader->work, reader->path, MAX_TEXT_SIZE, &file,
                                            reader->work->error)))
        return NULL;
    if (!mote_path_has_extension(file.path, ".tmx") &&
        !mote_path_has_extension(file.path, ".tsx") && !mote_path_has_extension(file.path, ".tx"))
        return mote_parse_json(reader, &file);

#ifdef MOTE_HAS_TMX
    return mote_parse_tmx(reader, &file);
#else
    json_track(reader, mote_check_library("Expat", file.path, reader->work->error));
    return NULL;
#endif
}

static bool is_true(const json_t *value) {
    return json_is_true(value) || json_real_value(value) == 1 ||
           (json_is_string(value) && span_is(span_of(json_string_value(value)), "true"));
}

// Before Tiled 1.2, properties were an object and not a list.
static bool says_collides(const json_t *properties) {
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *property = json_array_get(properties, i);
        const char *name = json_string_value(json_object_get(property, "name"));
        if (name && span_is(span_of(name), "collides"))
            return is_true(json_object_get(property, "value"));
    }
    return is_true(json_object_get(properties, "collides"));
}

bool mote_collides(const json_t *thing) {
    return says_collides(json_object_get(thing, "properties"));
}

static json_t *parse_other(const tile_catalog *catalog, const char *name, json_reader *reader) {
    arena *work = catalog->json->work;
    *reader = (json_reader){work, mote_locate_asset(work, catalog->json->path, name), false};
    return reader->path ? mote_parse_tiled(reader) : NULL;
}

// Tilesets

static void add_solid_tile(tile_catalog *catalog, int64_t number) {
    json_track(catalog->json, PUSH(catalog->json->work, catalog->solid_tiles, (uint32_t)number));
}

static void find_solid_tiles(tile_catalog *catalog, json_reader *reader, json_t *tileset,
                             int64_t first) {
    const json_t *tiles = json_object_get(tileset, "tiles");
    for (size_t i = 0; i < json_array_size(tiles); i++)
        if (mote_collides(json_array_get(tiles, i)))
            add_solid_tile(catalog, first + mote_json_whole(reader, json_array_get(tiles, i), "id",
                                                            0, TILE_BITS, REQUIRED));

    const char *key;
    const json_t *properties;
    json_object_foreach(json_object_get(tileset, "tileproperties"), key, properties) {
        double id;
        if (says_collides(properties) && span_to_whole(span_of(key), &id) && fabs(id) <= TILE_BITS)
            add_solid_tile(catalog, first + (int64_t)id);
    }
}

// An alignment is "center", or is made of "top", "bottom", "left" and "right".
static void read_anchor(const char *alignment, double anchor[2]) {
    anchor[0] = strstr(alignment, "left") ? 0 : strstr(alignment, "right") ? 1 : 0.5;
    anchor[1] = strstr(alignment, "top") ? 0 : strstr(alignment, "bottom") ? 1 : 0.5;
}

// A map is often passed on without its art. Then only the user can say where its walls are.
static json_t *parse_tileset(const tile_catalog *catalog, const char *name, json_reader *reader) {
    json_t *root = parse_other(catalog, name, reader);
    mote_error *error = reader->work->error;
    if (root || error->status != MOTE_ERROR_SYSTEM)
        json_track(catalog->json, root != NULL);
    else if (catalog->legend_has_walls)
        mote_warn(reader->work->context, NOWHERE, "\"%s\" loads without a tileset: %s",
                  catalog->json->path, error->message);
    else
        json_track(catalog->json,
                   FAIL(error, MOTE_ERROR_SYSTEM,
                        "%s; a tileset says which tiles are walls, so add it, or name the walls in "
                        "the legend, as in `legend: {LAYER: 0}`",
                        error->message));
    return root;
}

static void read_tileset(tile_catalog *catalog, json_t *given) {
    tileset_entry entry = {
        (uint32_t)mote_json_whole(catalog->json, given, "firstgid", 1, TILE_BITS, 1),
        mote_json_text(catalog->json, given, "source", ""),
        {0}};
    json_reader reader = *catalog->json;
    json_t *tileset = entry.source[0] && !reader.has_failed
                          ? parse_tileset(catalog, entry.source, &reader)
                          : json_incref(given);

    const char *alignment = mote_json_text(&reader, tileset, "objectalignment", "unspecified");
    read_anchor(same_text(alignment, "unspecified") ? catalog->alignment : alignment, entry.anchor);
    find_solid_tiles(catalog, &reader, tileset, entry.first);
    json_track(catalog->json,
               !(tileset && reader.has_failed) && PUSH(reader.work, catalog->tilesets, entry));
    json_decref(tileset);
}

static int compare_tiles(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

bool mote_read_tilesets(tile_catalog *catalog, const json_t *map) {
    const json_t *tilesets = json_list(catalog->json, map, "tilesets");
    if (json_array_size(tilesets) > MAX_FILES)
        return mote_json_fail(catalog->json, "a map may have at most %d tilesets", MAX_FILES);

    for (size_t i = 0; i < json_array_size(tilesets) && !catalog->json->has_failed; i++)
        read_tileset(catalog, json_array_get(tilesets, i));
    if (catalog->solid_tiles.items)
        qsort(catalog->solid_tiles.items, (size_t)catalog->solid_tiles.count, sizeof(uint32_t),
              compare_tiles);
    return !catalog->json->has_failed;
}

bool mote_is_solid_tile(const tile_catalog *catalog, uint32_t tile) {
    return catalog->solid_tiles.items &&
           bsearch(&tile, catalog->solid_tiles.items, (size_t)catalog->solid_tiles.count,
                   sizeof tile, compare_tiles);
}

void mote_find_tile_anchor(const tile_catalog *catalog, uint32_t tile, double anchor[2]) {
    read_anchor(tile ? catalog->alignment : "topleft", anchor);
    for (int i = 0; i < catalog->tilesets.count; i++)
        if (catalog->tilesets.items[i].first <= (tile & TILE_BITS))
            memcpy(anchor, catalog->tilesets.items[i].anchor, sizeof(double[2]));
}

// Templates

// A template numbers its tile by a tileset of its own, which the map has too.
static void renumber_tile(const tile_catalog *catalog, json_reader *reader, const json_t *tileset,
                          const json_t *object) {
    const char *name = mote_path_name(mote_json_text(reader, tileset, "source", ""));
    json_t *tile = json_object_get(object, "gid");
    for (int i = 0; json_is_real(tile) && i < catalog->tilesets.count; i++) {
        if (same_text(mote_path_name(catalog->tilesets.items[i].source), name)) {
            json_real_set(
                tile, json_real_value(tile) + catalog->tilesets.items[i].first -
                          (double)mote_json_whole(reader, tileset, "firstgid", 1, TILE_BITS, 1));
            return;
        }
    }
}

// XML gives lists, where JSON has a single object and tileset.
static json_t *only_member(const json_t *of, const char *key, const char *list) {
    json_t *member = json_object_get(of, key);
    return member ? member : json_array_get(json_object_get(of, list), 0);
}

static json_t *find_template(tile_catalog *catalog, const char *name) {
    json_t *known = json_object_get(catalog->templates, name);
    if (known)
        return known;
    if (json_object_size(catalog->templates) == MAX_FILES)
        mote_json_fail(catalog->json, "a map may have at most %d templates", MAX_FILES);

    json_reader reader = *catalog->json;
    json_t *root = reader.has_failed ? NULL : parse_other(catalog, name, &reader);
    json_t *object = only_member(root, "object", "objects");
    renumber_tile(catalog, &reader, only_member(root, "tileset", "tilesets"), object);

    catalog->templates = catalog->templates ? catalog->templates : json_object();
    json_track(catalog->json,
               root && !reader.has_failed &&
                   (json_object_set(catalog->templates, name, object ? object : json_null()) == 0 ||
                    FAIL_MEMORY(reader.work->error)));
    json_decref(root);
    return json_object_get(catalog->templates, name);
}

bool mote_apply_template(tile_catalog *catalog, json_t *object) {
    const char *name = mote_json_text(catalog->json, object, "template", NULL);
    json_t *model = name ? find_template(catalog, name) : NULL;
    if (!json_is_object(model))
        return !catalog->json->has_failed;

    // The first property of a name counts, so the object's own do.
    json_t *own = json_object_get(object, "properties");
    json_t *inherited = json_object_get(model, "properties");
    bool has_both = json_is_array(own) && json_is_array(inherited);
    return json_track(catalog->json, ((!has_both || json_array_extend(own, inherited) == 0) &&
                                      json_object_update_missing(object, model) == 0) ||
                                         FAIL_MEMORY(catalog->json->work->error));
}
