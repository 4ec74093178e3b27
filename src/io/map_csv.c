// Reads a map from a table of whole numbers, such as a layer of tiles from Tiled.
#include "io/map.h"

#include "base/number.h"
#include "io/csv_cells.h"
#include "io/text.h"

// Tiled keeps a tile's flips and turns in the bits above its number.
#define TILE_BITS 0x0fffffff
#define NO_TILE (-1)

#define CELL_ROOM (MOTE_MAP_MAX_SIDE + 2)

typedef struct tile_reader {
    map_draft *draft;
    source text;
    csv_cursor cursor;
    span *cells;
} tile_reader;

static bool scan_tile(span text, int32_t *tile) {
    double number = 0;
    size_t length = mote_scan_double(text.start, text.end, &number);
    if (length == 0 || text.start + length != text.end || number != floor(number) ||
        number < INT32_MIN || number > UINT32_MAX)
        return false;

    *tile = number == NO_TILE ? NO_TILE : (int32_t)((int64_t)number & TILE_BITS);
    return true;
}

static void rewind_rows(tile_reader *reader) {
    const char *text = reader->text.text;
    const char *mark = text + strcspn(text, ",;\t");
    reader->cursor = (csv_cursor){text, *(*mark ? mark : " "), NULL};
}

// The data inside a .tmx file ends each row with a comma.
static int next_row(tile_reader *reader) {
    int count = mote_csv_row(&reader->cursor, reader->cells, CELL_ROOM);
    return count > 1 && count <= CELL_ROOM && span_is_empty(reader->cells[count - 1]) ? count - 1
                                                                                      : count;
}

static place place_of(const tile_reader *reader, const char *at) {
    return (place){&reader->text, (size_t)(at - reader->text.text)};
}

static bool read_row(tile_reader *reader, int32_t *tiles) {
    mote_error *error = reader->draft->memory->error;
    int width = reader->draft->width;
    int count = next_row(reader);
    if (reader->cursor.bad_quote)
        return FAIL_AT(error, place_of(reader, reader->cursor.bad_quote),
                       "this quote is not closed");
    if (count != width)
        return FAIL_AT(error, place_of(reader, reader->cells[MIN(count - 1, width)].start),
                       "this row has %d cells, but the map is %d wide", count, width);

    for (int column = 0; column < width; column++) {
        span cell = reader->cells[column];
        if (!scan_tile(cell, &tiles[column]))
            return FAIL_AT(error, place_of(reader, cell.start),
                           "expected a tile's number, not \"%.*s\"", SPAN_ARGUMENTS(cell));
    }
    return true;
}

// Tiled's export writes -1 for no tile, and counts tiles from 0. Other tables write 0.
static bool give_costs(map_draft *draft, const int32_t *tiles) {
    int count = draft->width * draft->height;
    int32_t empty = 0;
    for (int i = 0; i < count; i++)
        empty = MIN(empty, tiles[i]);
    for (int i = 0; i < count; i++)
        draft->costs[i] = tiles[i] == empty ? 1 : 0;

    for (int key = 0; key < draft->key_count; key++) {
        int32_t tile;
        if (!scan_tile(span_of(draft->legend[key].symbol), &tile))
            return FAIL(draft->memory->error, MOTE_ERROR_INPUT,
                        "the legend of a CSV map needs tiles' numbers, not \"%s\"",
                        draft->legend[key].symbol);

        for (int i = 0; i < count; i++)
            draft->costs[i] = tiles[i] == tile ? draft->legend[key].cost : draft->costs[i];
    }
    return true;
}

bool mote_read_csv_map(map_draft *draft, const char *path) {
    arena *memory = draft->memory;
    tile_reader reader = {.draft = draft, .cells = NEW_ARRAY(memory, span, CELL_ROOM)};
    if (!reader.cells || !mote_read_text(memory, path, &reader.text, memory->error))
        return false;

    rewind_rows(&reader);
    int width = next_row(&reader);
    int64_t height = width > 0;
    while (next_row(&reader) > 0)
        height++;
    if (!mote_map_begin(draft, width, height, (place){&reader.text, 0}))
        return false;

    int32_t *tiles = NEW_ARRAY(memory, int32_t, width * draft->height);
    rewind_rows(&reader);
    for (int row = 0; tiles && row < draft->height; row++)
        if (!read_row(&reader, tiles + row * width))
            return false;
    return tiles && give_costs(draft, tiles);
}
