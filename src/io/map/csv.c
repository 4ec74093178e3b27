// Reads a map from a table of whole numbers, such as a layer of tiles from Tiled.
#include "io/map/tiled.h"

#include "base/number.h"
#include "io/text/csv_cells.h"
#include "io/text/text.h"

#define NO_TILE (-1)

#define CELL_CAPACITY (MOTE_MAP_MAX_SIDE + 2)

typedef struct tile_reader {
    map_draft *draft;
    source text;
    csv_cursor cursor;
    span *cells;
} tile_reader;

static bool scan_tile(span text, int32_t *tile) {
    double number = 0;
    if (!span_to_whole(text, &number) || number < INT32_MIN || number > UINT32_MAX)
        return false;

    *tile = number == NO_TILE ? NO_TILE : (int32_t)((int64_t)number & TILE_BITS);
    return true;
}

// The separator is taken from the last row, since a title may hold anything.
static char find_separator(const source *text) {
    span content = span_trimmed(span_of(text->text));
    const char *row = content.end;
    while (row > content.start && row[-1] != '\n')
        row--;

    const char *mark = row + strcspn(row, ",;\t\n");
    if (mark >= content.end)
        mark = text->text + strcspn(text->text, ",;\t");
    return *(*mark ? mark : " ");
}

// The data inside a .tmx file ends each row with a comma.
static int next_row(tile_reader *reader) {
    int count = mote_csv_row(&reader->cursor, reader->cells, CELL_CAPACITY);
    return count > 1 && count <= CELL_CAPACITY && span_is_empty(reader->cells[count - 1])
               ? count - 1
               : count;
}

static source_location location_of(const tile_reader *reader, const char *at) {
    return (source_location){&reader->text, (size_t)(at - reader->text.text)};
}

// Titles are the rows at the top that have no number.
static void skip_titles(tile_reader *reader) {
    csv_cursor *cursor = &reader->cursor;
    for (int row = 0; row < MAX_TITLE_ROWS; row++) {
        csv_cursor before = *cursor;
        int count = next_row(reader);
        bool is_title = count > 0 && *cursor->at && !cursor->bad_quote;
        for (int i = 0; i < MIN(count, CELL_CAPACITY); i++) {
            double number;
            span cell = reader->cells[i];
            is_title = is_title && mote_scan_double(cell.start, cell.end, &number) == 0;
        }

        if (!is_title) {
            *cursor = before;
            return;
        }
        mote_warn(reader->draft->memory->context, location_of(reader, reader->cells[0].start),
                  "this row has no tiles, and is skipped as a title");
    }
}

// The rows are checked before allocating, so that memory use is bounded by the file's size.
static bool measure(tile_reader *reader) {
    mote_error *error = reader->draft->memory->error;
    source_location start = location_of(reader, reader->cursor.at);
    int width = next_row(reader);
    int64_t height = 0;
    for (int count = width; count > 0; count = next_row(reader)) {
        if (reader->cursor.bad_quote)
            return FAIL_AT(error, location_of(reader, reader->cursor.bad_quote),
                           "this quote is not closed");
        if (count != width && width <= MOTE_MAP_MAX_SIDE)
            return FAIL_AT(error, location_of(reader, reader->cells[MIN(count - 1, width)].start),
                           "this row has %d cells, but the map is %d wide", count, width);
        height++;
    }
    return mote_map_begin(reader->draft, width, height, start);
}

static bool read_row(tile_reader *reader, int32_t *tiles) {
    mote_error *error = reader->draft->memory->error;
    next_row(reader);
    for (int column = 0; column < reader->draft->width; column++) {
        span cell = reader->cells[column];
        if (span_is_empty(cell))
            return FAIL_AT(error, location_of(reader, cell.start),
                           "an empty cell; give it a tile's number");
        if (!scan_tile(cell, &tiles[column]))
            return FAIL_AT(error, location_of(reader, cell.start),
                           "expected a tile's number, not \"%.*s\"", SPAN_ARGUMENTS(cell));
    }
    return true;
}

// Tiled's export writes -1 for no tile, and counts tiles from 0. Other tables write 0.
static bool assign_costs(map_draft *draft, const int32_t *tiles) {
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
    tile_reader reader = {.draft = draft, .cells = NEW_ARRAY(memory, span, CELL_CAPACITY)};
    if (!reader.cells || !mote_read_text(memory, path, &reader.text, memory->error))
        return false;

    reader.cursor = (csv_cursor){reader.text.text, find_separator(&reader.text), NULL};
    skip_titles(&reader);
    csv_cursor first_row = reader.cursor;
    if (!measure(&reader))
        return false;

    int32_t *tiles = NEW_ARRAY(memory, int32_t, draft->width * draft->height);
    reader.cursor = first_row;
    for (int row = 0; tiles && row < draft->height; row++)
        if (!read_row(&reader, tiles + row * draft->width))
            return false;
    return tiles && assign_costs(draft, tiles);
}
