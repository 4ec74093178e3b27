// Maps load from Moving AI, CSV and PNG files, and a bad one is refused at its fault.
#include "fixture.h"
#include "mote/map_io.h"

#define HEADER "type octile\nheight 2\nwidth 3\nmap\n"

// Every map here is 3 x 2.
static void check_map(const char *path, const mote_map_key *key, const float costs[6]) {
    mote_map *map = mote_map_load(recorder.context, path, key, key != NULL, &error);
    require_ok(map, error);
    assert_int_equal(map->width, 3);
    assert_int_equal(map->height, 2);
    assert_memory_equal(map->costs, costs, 6 * sizeof *costs);
    mote_map_destroy(map);
}

static void check_refused(const char *path, int line, int column, const char *message) {
    assert_null(mote_map_load(recorder.context, path, NULL, 0, &error));
    assert_contains(error.message, message);
    assert_int_equal(error.line, line);
    assert_int_equal(error.column, column);
}

static const char *as_map(const char *text) {
    return scratch_write(&folder, "a.MAP", text);
}

static const char *as_csv(const char *text) {
    return scratch_write(&folder, "a.csv", text);
}

TEST(reads_moving_ai) {
    check_map(as_map(HEADER ".GS\n@TW"), NULL, (const float[]){1, 1, 1, 0, 0, 0});
    check_map(as_map("type octile\r\nwidth 3\r\nheight 2\r\nmap\r\n.S.\r\nO..\r\n\r\n"),
              &(mote_map_key){"S", 2.5f}, (const float[]){1, 2.5f, 1, 0, 1, 1});
}

TEST(refuses_a_ragged_or_cut_off_map) {
    check_refused(as_map(HEADER "...\n..\n"), 6, 3, "this row has 2 cells, but the map is 3 wide");
    check_refused(as_map(HEADER "....\n...\n"), 5, 4, "this row has 4 cells");
    check_refused(as_map(HEADER "...\n"), 6, 1, "cut off after 1 of its 2 rows");
    check_refused(as_map(HEADER "...\n...\n...\n"), 7, 1, "more rows than the height of 2");
    check_refused(as_map(HEADER "...\n.x.\n"), 6, 2, "\"x\" means nothing");
    check_refused(as_map("type octile\nheight 2\n"), 3, 1, "ends before");
    check_refused(as_map("height two\n"), 1, 1, "not \"two\"");
    check_refused(as_map("height 2\nmap\n"), 2, 1, "no width");
    check_refused(as_map("height 99999\nwidth 99999\nmap\n"), 3, 1, "from 1 to 4096");
    check_refused(scratch_path(&folder, "none.map"), 0, 0, "none.map");
    check_refused(scratch_write(&folder, "a.txt", "..."), 0, 0,
                  "unknown type for a map, which must be .tmx");
}

TEST(reads_tables_and_tiled_layers) {
    check_map(as_csv("0,1,0\n0,0,7\n"), NULL, (const float[]){1, 0, 1, 1, 1, 0});
    check_map(as_csv("0 1 0\n0 0 7"), NULL, (const float[]){1, 0, 1, 1, 1, 0});

    // Tiled's export, with tile 5 plain and flipped; then the same from inside a .tmx file.
    const float costs[] = {1, 0, 3, 3, 1, 0};
    check_map(as_csv("-1,0,5\r\n-2147483643,-1,12\r\n"), &(mote_map_key){"5", 3}, costs);
    check_map(as_csv("0,1,6,\n2147483654,0,13\n"), &(mote_map_key){"6", 3}, costs);

    check_refused(as_csv("0,0,0\n0,0"), 2, 3, "this row has 2 cells, but the map is 3 wide");
    check_refused(as_csv("0,0,0\n0,0,"), 2, 3, "this row has 2 cells");
    check_refused(as_csv("0,0,0\n0,0.5,0\n"), 2, 3, "not \"0.5\"");
    check_refused(as_csv(""), 1, 1, "0 x 0");
}

TEST(reads_pictures) {
    const uint8_t pixels[6][4] = {{0, 0, 0, 255},      {255, 255, 255, 255}, {0, 0, 0, 0},
                                  {48, 128, 255, 255}, {100, 100, 100, 255}, {150, 150, 150, 255}};
    const char *path =
        scratch_write_image(&folder, "a.png", (mote_image){3, 2, MOTE_PIXEL_RGBA8, pixels});
    check_map(path, &(mote_map_key){"#3080FF", 4}, (const float[]){0, 1, 1, 4, 0, 1});

    const uint16_t grays[] = {0, 65535, 30000, 35000, 0, 0};
    scratch_write_image(&folder, "a.png", (mote_image){3, 2, MOTE_PIXEL_GRAY16, grays});
    check_map(path, NULL, (const float[]){0, 1, 0, 1, 0, 0});

    size_t size;
    const char *bytes = scratch_read(&folder, "a.png", &size);
    check_refused(scratch_write_bytes(&folder, "b.png", bytes, size - 24), 0, 0, "cut off");
    check_refused(scratch_write(&folder, "b.png", "text"), 0, 0, "not a PNG");
}

TEST(a_refused_allocation_leaks_nothing) {
    const char *path = as_csv("0,1\n");
    long held = recorder.live_blocks;
    mote_map *map = NULL;
    for (int call = 1; !map; call++) {
        recorder.refuse_at = recorder.allocations + call;
        map = mote_map_load(recorder.context, path, NULL, 0, &error);
        require(map ? call > 2 : error.status == MOTE_ERROR_MEMORY);
    }
    recorder.refuse_at = 0;
    mote_map_destroy(map);
    assert_int_equal(recorder.live_blocks, held);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(reads_moving_ai),
        FILE_TEST(refuses_a_ragged_or_cut_off_map),
        FILE_TEST(reads_tables_and_tiled_layers),
        FILE_TEST(reads_pictures),
        FILE_TEST(a_refused_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
