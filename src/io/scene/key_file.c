// Reads keys from a CSV file: a row for each key, with its time in seconds first, unless a
// header names another column as the time.
#include "io/scene/key_file.h"

#include "base/number.h"
#include "io/text/csv_cells.h"

#include <ctype.h>
#include <math.h>

#define MAX_COLUMNS 256

// A spreadsheet separates with semicolons or tabs where the decimal mark is a comma.
static bool read_number(span cell, char separator, float *number) {
    char digits[64];
    size_t length = (size_t)(cell.end - cell.start);
    if (length == 0 || length > sizeof digits)
        return false;

    for (size_t i = 0; i < length; i++)
        digits[i] = (char)(cell.start[i] == ',' && separator != ',' ? '.' : cell.start[i]);
    return mote_scan_float(digits, digits + length, number) == length && isfinite(*number);
}

static bool read_names(arena *memory, const span *cells, key_rows *rows) {
    rows->names = NEW_ARRAY(memory, const char *, rows->column_count + 1);
    for (int k = 0; rows->names && k < rows->column_count; k++)
        if (!(rows->names[k] =
                  mote_arena_text(memory, cells[k].start, (size_t)(cells[k].end - cells[k].start))))
            return false;
    return rows->names != NULL;
}

static int find_time(const span *header, int count) {
    for (int k = 0; k < count; k++) {
        char name[sizeof "time"] = "";
        for (int i = 0; header[k].end - header[k].start == 4 && i < 4; i++)
            name[i] = (char)tolower((unsigned char)header[k].start[i]);
        if (same_text(name, "time"))
            return k;
    }
    return 0;
}

static void move_to_front(span *cells, int index) {
    span moved = cells[index];
    memmove(cells + 1, cells, index * sizeof *cells);
    cells[0] = moved;
}

static source_location place_of(const source *text, const char *at) {
    return (source_location){text, (size_t)(at - text->text)};
}

bool mote_read_key_file(arena *memory, const source *text, key_rows *rows) {
    mote_error *error = memory->error;
    const char *first = text->text + strspn(text->text, " \n");
    char mark = first[strcspn(first, ";\t\n")];
    csv_cursor cursor = {.at = text->text,
                         .separator = (char)(mark == ';' || mark == '\t' ? mark : ',')};
    LIST(float) values = {0};
    span cells[MAX_COLUMNS];
    int time_column = 0;
    *rows = (key_rows){0};

    for (int count; (count = mote_csv_row(&cursor, cells, MAX_COLUMNS)) > 0;) {
        // Rows may end with a separator.
        while (count > MAX(rows->column_count, 1) && count <= MAX_COLUMNS &&
               cells[count - 1].start == cells[count - 1].end)
            count--;

        source_location where = place_of(text, cells[0].start);
        bool is_first = rows->column_count == 0;
        float number = 0;
        rows->column_count = is_first ? count : rows->column_count;
        if (count > MAX_COLUMNS || rows->row_count == MAX_KEY_ROWS)
            return FAIL_LIMIT(error, where, "keys have at most %d columns and %d rows", MAX_COLUMNS,
                              MAX_KEY_ROWS);
        if (count != rows->column_count)
            return FAIL_AT(error, where, "this row has %d cells, and the first has %d", count,
                           rows->column_count);

        bool is_header = is_first && !read_number(cells[0], cursor.separator, &number);
        time_column = is_header ? find_time(cells, count) : time_column;
        move_to_front(cells, time_column);
        if (is_header) {
            if (!read_names(memory, cells, rows))
                return false;
            continue;
        }

        for (int k = 0; k < count; k++) {
            if (!read_number(cells[k], cursor.separator, &number))
                return FAIL_AT(error, place_of(text, cells[k].start),
                               "expected a number, not \"%.*s\"", SPAN_ARGUMENTS(cells[k]));
            if (k == 0 && values.items && number < values.items[values.count - count])
                return FAIL_AT(error, where,
                               "keys must be in order, and this one is earlier than the last");
            if (!PUSH(memory, values, number))
                return false;
        }
        rows->row_count++;
    }

    rows->values = values.items;
    return (rows->row_count > 0 && rows->column_count > 1) ||
           FAIL_AT(error, place_of(text, first),
                   "expected rows of a time and its values, separated by commas");
}
