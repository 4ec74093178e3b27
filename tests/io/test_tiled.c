// Maps from Tiled load from its XML and its JSON, with walls from properties or from layers.
#include "fixture.h"
#include "mote/map_io.h"
#include "support/scenes.h"

#include <stdio.h>

// Tile 2 collides. The tiles are 1 2 0, and then 3, 2 flipped, and 1.
#define CSV "1,2,0,\n3,2147483650,1"
#define BASE64 "AQAAAAIAAAAAAAAAAwAAAAIAAIABAAAA"
#define ZLIB "eJxjZGBgYGKAAGYIu4ERSAMAAxAAig=="
#define GZIP "H4sIAAAAAAACA2NkYGBgYoAAZgi7gRFIAwDx28vUGAAAAA=="
#define WALLS ".#./.#."

#define TILE_XML                                                      \
    "<tile id='1'><properties><property name='collides' type='bool' " \
    "value='true'/></properties></tile>"
#define TILE_JSON "'tiles': [{'id': 1, 'properties': [{'name': 'collides', 'value': true}]}]"
#define TILESET "<tileset firstgid='1'>" TILE_XML "</tileset>"
#define LAYER(name, data) "<layer name='" name "' width='3' height='2'>" data "</layer>"
#define DATA(encoding, text) "<data encoding='" encoding "'>\n" text "\n</data>"
#define GROUND LAYER("Ground", DATA("csv", CSV))

static const char *tmx(const char *body) {
    return scratch_write(
        &folder, "a.tmx",
        scene_text("<?xml version='1.0' encoding='UTF-8'?>\n<map orientation='orthogonal' "
                   "width='3' height='2' tilewidth='16' tileheight='8'>\n%s</map>",
                   body));
}

// Single quotes become double ones.
static const char *json_file(const char *name, const char *text) {
    char quoted[1024] = "";
    for (size_t i = 0; text[i] && i < sizeof quoted - 1; i++)
        quoted[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    return scratch_write(&folder, name, quoted);
}

static const char *tmj(const char *tileset, const char *layer) {
    return json_file(
        "a.json",
        scene_text("{'width': 3, 'height': 2, 'tilewidth': 16, 'tileheight': 8, 'tilesets': "
                   "[{'firstgid': 1, %s}], 'layers': [{'name': 'a', 'width': 3, 'height': 2, %s}]}",
                   tileset, layer));
}

// `expected` has "#" for a wall, "." for a cost of 1 and digits for others, and "/" between rows.
static void expect_map(const char *path, const mote_map_key *legend, int count,
                       const char *expected) {
    mote_map *map = mote_map_load(recorder.context, path, legend, count, &error);
    require_ok(map, error);

    char drawn[64] = "";
    for (int i = 0, length = 0; i < map->width * map->height && length < 60; i++) {
        if (i > 0 && i % map->width == 0)
            drawn[length++] = '/';
        drawn[length++] = "#.23456789"[(int)map->costs[i]];
    }
    mote_map_destroy(map);
    assert_string_equal(drawn, expected);
}

static void expect_fault(const char *path, const char *cause) {
    assert_null(mote_map_load(recorder.context, path, NULL, 0, &error));
    assert_int_equal(error.status, MOTE_ERROR_INPUT);
    assert_contains(error.message, cause);
}

TEST(each_encoding_gives_the_same_walls) {
    static const char *const layers[] = {
        GROUND,
        LAYER("a", DATA("base64", BASE64)),
        LAYER("a", DATA("base64' compression='zlib", ZLIB)),
        LAYER("a", DATA("base64' compression='gzip", GZIP)),
        LAYER("a", "<data><tile gid='1'/> <tile gid='2'/><tile/><tile gid='3'/><tile "
                   "gid='2'/><tile gid='1'/></data>"),
    };
    for (int i = 0; i < COUNT_OF(layers); i++) {
        char body[512];
        snprintf(body, sizeof body, TILESET "<group name='g'>%s</group>", layers[i]);
        expect_map(tmx(body), NULL, 0, WALLS);
    }

    expect_map(tmj(TILE_JSON, "'data': [" CSV "]"), NULL, 0, WALLS);
    expect_map(tmj(TILE_JSON, "'encoding': 'base64', 'compression': 'zlib', 'data': '" ZLIB "'"),
               NULL, 0, WALLS);
    expect_map(tmj("'tileproperties': {'1': {'collides': true}, '0': {'collides': false}}",
                   "'data': [" CSV "]"),
               NULL, 0, WALLS);
}

TEST(a_tileset_may_be_a_file_of_either_kind) {
    scratch_write(&folder, "art/a.tsx", "<tileset name='a'>" TILE_XML "</tileset>");
    json_file("art/a.tsj", "{" TILE_JSON "}");
    expect_map(tmx("<tileset firstgid='1' source='art/a.tsj'/>" GROUND), NULL, 0, WALLS);
    expect_map(tmj("'source': 'art/a.tsx'", "'data': [" CSV "]"), NULL, 0, WALLS);
    expect_map(tmx("<tileset firstgid='2' source='art/a.tsx'/>" GROUND), NULL, 0, ".../#..");
    assert_int_equal(recorder.warnings, 0);
}

TEST(walls_are_not_lost_with_a_missing_file) {
    const char *path =
        tmx("<tileset firstgid='1' source='lost.tsx'/>" LAYER("Walls", DATA("csv", CSV)));
    for (int keys = 0; keys < 2; keys++) {
        assert_null(mote_map_load(recorder.context, path, &(mote_map_key){"1", 3}, keys, &error));
        assert_contains(error.message, "lost.tsx");
        assert_contains(error.message, "legend");
    }

    expect_map(path, &(mote_map_key){"Walls", 0}, 1, "##./###");
    assert_contains(recorder.last_warning.message, "lost.tsx");

    path = tmx("<objectgroup name='Walls'><object template='lost.tx'/></objectgroup>");
    assert_null(mote_map_load(recorder.context, path, &(mote_map_key){"Walls", 0}, 1, &error));
    assert_contains(error.message, "lost.tx");
}

TEST(the_legend_names_layers_and_tiles) {
    const char *path =
        tmx(GROUND "<group name='Town'>" LAYER("1", DATA("csv", "0,0,9,0,0,9")) "</group>");
    expect_map(path, &(mote_map_key){"town", 0}, 1, "..#/..#");
    expect_map(path, &(mote_map_key){"1", 0}, 1, "..#/..#");
    expect_map(path, (mote_map_key[]){{"Ground", 2}, {"2", 5}, {"Town", 0}}, 3, "25#/25#");

    expect_fault(path, "its layers are \"Ground\", \"Town\", \"1\"");
    assert_null(mote_map_load(recorder.context, path, &(mote_map_key){"Twon", 0}, 1, &error));
    assert_contains(error.message, "Twon");
}

TEST(objects_cover_cells) {
    static const char *const objects[][2] = {
        {"<object x='14' y='-1' width='40' height='10'/>", ".##/..."},
        {"<object x='16' y='0' width='16' height='24' rotation='90'/>", "#../#.."},
        {"<object x='0' y='16' width='16' height='8' gid='5'/>", ".../#.."},
        {"<object x='0' y='8' width='32' height='1'/>", ".../##."},
        {"<object x='-48' y='-16' width='96' height='32'><ellipse/></object>", "###/##."},
        {"<object x='48' y='0'><polygon points='0,0 0,15 -46,0'/></object>", "###/..#"},
        {"<object x='1' y='1'><polyline points='0,0 0,10 20,10'/></object>", "#../##."},
        {"<object x='0' y='1' width='48' height='2' rotation='3'/>", "###/..."},
        {"<object><polygon points='0,0 16,0 16,10 48,10 48,11 0,11'/></object>", "#../.##"},
        {"<object x='1' y='1'><point/></object>", ".../..."},
    };
    for (int i = 0; i < COUNT_OF(objects); i++) {
        char body[256];
        snprintf(body, sizeof body, "<objectgroup name='Collisions'>%s</objectgroup>",
                 objects[i][0]);
        expect_map(tmx(body), NULL, 0, objects[i][1]);
    }

    expect_map(tmj("'name': 'a'",
                   "'offsetx': 16, 'objects': [{'width': 16, 'height': 8, 'properties': "
                   "[{'name': 'collides', 'value': true}]}, {'width': 99, 'height': 99}]"),
               NULL, 0, ".#./...");
}

TEST(templates_offsets_and_alignments_count) {
    scratch_write(&folder, "a.tsx", "<tileset objectalignment='topleft'>" TILE_XML "</tileset>");
    scratch_write(&folder, "things/crate.tx",
                  "<template><tileset firstgid='1' source='../a.tsx'/><object gid='2' width='16' "
                  "height='8'/></template>");
    json_file("rock.tj", "{'object': {'width': 16, 'height': 8, 'properties': [{'name': "
                         "'collides', 'value': true}]}}");
    expect_map(tmx("<tileset firstgid='5' source='a.tsx'/><objectgroup><object "
                   "template='things/crate.tx' x='32' y='8'/><object template='rock.tj'/>"
                   "<object template='rock.tj' x='16'><properties><property name='collides' "
                   "value='false'/></properties></object></objectgroup>"),
               NULL, 0, "#../..#");
    expect_map(tmx(TILESET "<group offsetx='15'>" GROUND "</group>"), NULL, 0, "..#/..#");
}

TEST(an_infinite_map_reaches_as_far_as_its_chunks) {
    expect_map(tmx(TILESET LAYER(
                   "a", DATA("csv", "<chunk x='-2' y='-1' width='2' height='1'>2,1</chunk><chunk "
                                    "x='0' y='0' width='2' height='1'>1,2</chunk>"))),
               NULL, 0, "#.../...#");
}

TEST(faults_are_named) {
    expect_fault(tmx(TILESET LAYER("a", DATA("csv", "1,2,3"))), "layer \"a\" are not the 6 tiles");
    expect_fault(tmx(TILESET LAYER("a", DATA("csv", CSV ",1"))), "not the 6 tiles");
    expect_fault(tmx(TILESET LAYER("a", DATA("base64", "AQ!" BASE64))), "not the 6 tiles");
    expect_fault(tmx(TILESET LAYER("a", DATA("base64' compression='zstd", ZLIB))), "zstd");
    expect_fault(json_file("a.tmj", "{'orientation': 'hexagonal', 'layers': []}"), "hexagonal");
    expect_fault(json_file("a.json", "{'mote': 1}"), "not a map from Tiled");
    expect_fault(json_file("a.json", "{'layers': [\n{'data': [1, 2"), "cut off");
    assert_int_equal(error.line, 2);
    expect_fault(tmx("<layer>"), "damaged or cut off");
    assert_int_equal(error.line, 3);
}

static bool load_map(void) {
    mote_map *map =
        mote_map_load(recorder.context, scratch_path(&folder, "a.tmx"), NULL, 0, &error);
    mote_map_destroy(map);
    return map != NULL;
}

TEST(memory_may_run_out_anywhere) {
    tmx(TILESET GROUND "<objectgroup name='Walls'><object width='9' height='9'/></objectgroup>");
    refuse_each_allocation(load_map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(each_encoding_gives_the_same_walls),
        FILE_TEST(a_tileset_may_be_a_file_of_either_kind),
        FILE_TEST(walls_are_not_lost_with_a_missing_file),
        FILE_TEST(the_legend_names_layers_and_tiles),
        FILE_TEST(objects_cover_cells),
        FILE_TEST(templates_offsets_and_alignments_count),
        FILE_TEST(an_infinite_map_reaches_as_far_as_its_chunks),
        FILE_TEST(faults_are_named),
        FILE_TEST(memory_may_run_out_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
