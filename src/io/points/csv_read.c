// Reads points from CSV, as programs and spreadsheets of any country save it, and from the XYZ and
// PTS of scanners, which are much the same but need no header.
//
// The header is the row that names a position; finding it also finds the separator. Whether a
// column holds numbers or text, and what a comma means, is judged only after the last row.
#include "io/points/point_formats.h"

#include "io/text/csv_cells.h"
#include "io/text/text.h"

#include <math.h>

// One more than a header can use, so that the first cell too many can be shown.
#define CELL_CAPACITY (MAX_COLUMNS + 1)

// Statistics of a column's cells. A span that is not yet found starts at NULL.
typedef struct column_stats {
    int numbers, texts; // counts of cells
    span first_empty, first_text, first_not_finite;

    span first_ambiguous;           // a number whose mark may be a thousands separator
    bool has_point, has_comma;      // in any number
    bool has_certain_decimal_comma; // in one that is not doubtful
} column_stats;

typedef struct csv_reader {
    parsed_cloud *cloud;
    csv_cursor cursor;
    span *cells; // of the current row
    int cell_count;
    column_stats *stats;

    // In a PTS file, each scan starts with a line that counts its points.
    bool is_scan;
    span count_line;
    double promised_rows;
} csv_reader;

static bool next_row(csv_reader *reader) {
    reader->cell_count = mote_csv_row(&reader->cursor, reader->cells, CELL_CAPACITY);
    return reader->cell_count > 0;
}

static int stored_cells(const csv_reader *reader) {
    return MIN(reader->cell_count, CELL_CAPACITY);
}

// A "#" that runs on, as in "#N/A", is a spreadsheet's error and must not hide its row.
static void skip_comments(csv_cursor *cursor) {
    for (;;) {
        const char *line = cursor->at + strspn(cursor->at, "\n");
        if (line[0] != '#' || (line[1] != ' ' && line[1] != '\n'))
            return;
        cursor->at = line + strcspn(line, "\n");
    }
}

// The header

// Takes the current row for the header, and returns whether it names a position.
static bool label_columns(csv_reader *reader) {
    parsed_cloud *cloud = reader->cloud;
    span *cells = reader->cells;
    int count = stored_cells(reader);

    // numpy starts its header with "# ", which is a cell of its own if spaces separate them.
    if (reader->cursor.separator == ' ' && span_is(cells[0], "#")) {
        cells++;
        count--;
    }
    while (count > 0 && span_is_empty(cells[count - 1]))
        count--;

    cloud->column_count = count;
    for (int i = 0; i < count; i++)
        cloud->columns[i] = (file_column){.label = cells[i]};
    return mote_name_columns(cloud->columns, count, cloud->declared);
}

static bool row_has_number(const csv_reader *reader) {
    double value;
    for (int i = 0; i < stored_cells(reader); i++)
        if (mote_read_number(reader->cells[i], false, &value) != NOT_A_NUMBER)
            return true;
    return false;
}

// A title may mention x and y too, so this takes the last such row before the numbers begin.
static const char *search_for_header(csv_reader *reader, char separator) {
    const char *header = NULL;
    reader->cursor = (csv_cursor){reader->cloud->text.text, separator, NULL};

    for (int row = 0; row <= MAX_TITLE_ROWS; row++) {
        const char *start = reader->cursor.at;
        if (!next_row(reader))
            break;
        if (label_columns(reader))
            header = start;
        else if (header && row_has_number(reader))
            break;
    }
    return header;
}

static bool fail_without_header(const parsed_cloud *cloud) {
    span content = span_trimmed(span_of(cloud->text.text));
    if (span_is_empty(content))
        return FAIL_AT(cloud->error, location_in(cloud, cloud->text.text), "the file is empty");
    return FAIL_AT(cloud->error, location_in(cloud, content.start),
                   "no header names the position; the file needs a line such as x,y,z above its "
                   "numbers (z may be left out)");
}

// False for a title such as "Stars by name, x, y" in a file of semicolons.
static bool separates_next_row(csv_reader *reader, csv_cursor header) {
    reader->cursor = header;
    next_row(reader);
    skip_comments(&reader->cursor);
    return !next_row(reader) || reader->cell_count > 1;
}

// The result's `at` is NULL if there is no header.
static csv_cursor find_header(csv_reader *reader) {
    csv_cursor first = {0};
    for (const char *separator = ",;\t| "; *separator; separator++) {
        csv_cursor found = {search_for_header(reader, *separator), *separator, NULL};
        if (found.at && separates_next_row(reader, found))
            return found;
        if (!first.at)
            first = found;
    }
    return first;
}

static bool is_count_line(const csv_reader *reader, double *count) {
    return reader->is_scan && reader->cell_count == 1 && span_to_whole(reader->cells[0], count);
}

static bool starts_with_position(const csv_reader *reader) {
    double value;
    int numbers = 0;
    while (numbers < MIN(reader->cell_count, 3) &&
           mote_read_number(reader->cells[numbers], false, &value) != NOT_A_NUMBER &&
           reader->cells[numbers].end[-1] != ',')
        numbers++;
    return numbers >= MAX(MIN(reader->cell_count, 3), 2);
}

// Finds the first row of numbers, and its separator. Commas come last, as they may be decimal ones.
// The cursor stops before that row, or before a count just above it.
static bool find_first_point(csv_reader *reader) {
    for (const char *separator = ";| ,"; *separator; separator++) {
        csv_cursor start = reader->cursor =
            (csv_cursor){reader->cloud->text.text, *separator, NULL};
        double count;
        for (int row = 0; row <= MAX_TITLE_ROWS && next_row(reader); row++) {
            if (starts_with_position(reader)) {
                reader->cursor = start;
                return true;
            }
            start = is_count_line(reader, &count) ? start : reader->cursor;
        }
    }
    return FAIL_AT(reader->cloud->error, location_in(reader->cloud, reader->cloud->text.text),
                   "the file has no points: each needs a line that starts with its x, y and z");
}

// Until their values have been seen, the columns after the position have no names.
static bool imply_header(csv_reader *reader) {
    static const char *const labels[] = {"x", "y", "z", "unnamed"};
    parsed_cloud *cloud = reader->cloud;
    if (!find_first_point(reader))
        return false;

    cloud->column_count = MIN(reader->cell_count, MAX_COLUMNS);
    while (span_is_empty(reader->cells[cloud->column_count - 1]))
        cloud->column_count--;
    for (int i = 0; i < cloud->column_count; i++)
        cloud->columns[i] = (file_column){.label = span_of(labels[MIN(i, 3)])};
    return mote_name_columns(cloud->columns, cloud->column_count, NULL);
}

static bool read_header(csv_reader *reader, bool *is_implied) {
    parsed_cloud *cloud = reader->cloud;
    reader->cursor = find_header(reader);
    *is_implied = !reader->cursor.at;
    if (*is_implied)
        return reader->is_scan ? imply_header(reader) : fail_without_header(cloud);

    next_row(reader);
    label_columns(reader);
    if (reader->cell_count <= MAX_COLUMNS)
        return true;

    mote_report(cloud->error, MOTE_ERROR_LIMIT,
                location_in(cloud, reader->cells[MAX_COLUMNS].start),
                "a point file may have at most %d columns", MAX_COLUMNS);
    return false;
}

// The rows

// A row takes a line, and a byte or more for each column. So the file's size bounds memory use.
static bool allocate_columns(csv_reader *reader) {
    parsed_cloud *cloud = reader->cloud;
    const char *end = cloud->text.text + cloud->text.length;
    size_t rows = 1;
    for (const char *at = reader->cursor.at; (at = memchr(at, '\n', end - at)); at++)
        rows++;
    rows = MIN(rows, (size_t)(end - reader->cursor.at) / cloud->column_count + 1);

    for (int i = 0; i < cloud->column_count; i++) {
        cloud->columns[i].values = NEW_ARRAY(&cloud->work, double, rows);
        if (!cloud->columns[i].values)
            return false;
    }

    reader->stats = NEW_ARRAY(&cloud->work, column_stats, cloud->column_count);
    return reader->stats != NULL;
}

static bool check_row_shape(const csv_reader *reader) {
    const parsed_cloud *cloud = reader->cloud;
    const char *model = reader->is_scan ? "file" : "header";
    if (reader->cursor.bad_quote)
        return FAIL_AT(cloud->error, location_in(cloud, reader->cursor.bad_quote),
                       "this quote is not closed at the end of its cell");

    if (reader->cell_count < cloud->column_count)
        return FAIL_AT(cloud->error, location_in(cloud, reader->cells[reader->cell_count - 1].end),
                       "the %s has %d columns, but this row ends after %d", model,
                       cloud->column_count, reader->cell_count);

    for (int i = cloud->column_count; i < stored_cells(reader); i++)
        if (!span_is_empty(reader->cells[i]) || i == MAX_COLUMNS)
            return FAIL_AT(cloud->error, location_in(cloud, reader->cells[i].start),
                           "the %s has %d columns, but this row has %d%s", model,
                           cloud->column_count, reader->cell_count,
                           reader->cursor.separator == ','
                               ? "; if numbers have decimal commas, separate them with semicolons"
                               : "");

    if (cloud->row_count == MAX_POINTS)
        return FAIL(cloud->error, MOTE_ERROR_LIMIT, "\"%s\" has more than %d points",
                    cloud->text.name, MAX_POINTS);
    return true;
}

static void note_first(span *first, span cell) {
    if (!first->start)
        *first = cell;
}

// "1,234" may be a thousand and more, where "0,234", "1,23" and "1234,567" cannot.
static bool may_group_thousands(span number, char mark) {
    const char *digits = number.start + !ascii_is_digit(*number.start);
    ptrdiff_t length = number.end - digits;
    return length >= 5 && length <= 7 && number.end[-4] == mark && *digits != '0';
}

static void note_mark(column_stats *seen, span number, char mark) {
    bool is_ambiguous = may_group_thousands(number, mark);
    if (is_ambiguous)
        note_first(&seen->first_ambiguous, number);

    seen->has_comma |= mark == ',';
    seen->has_certain_decimal_comma |= mark == ',' && !is_ambiguous;
    seen->has_point = seen->has_point || memchr(number.start, '.', number.end - number.start);
}

static void read_cell(file_column *column, column_stats *seen, span cell, int row) {
    number_form form = mote_read_number(cell, is_position(column), &column->values[row]);
    if (form == NOT_A_NUMBER) {
        seen->texts += !span_is_empty(cell);
        note_first(span_is_empty(cell) ? &seen->first_empty : &seen->first_text, cell);
        return;
    }

    seen->numbers++;
    if (!isfinite((float)column->values[row]))
        note_first(&seen->first_not_finite, cell);

    if (form != NUMBER_WHOLE) {
        column->has_fractions = true;
        note_mark(seen, cell, form == NUMBER_WITH_COMMA ? ',' : '.');
    }
}

static bool check_promised_rows(const csv_reader *reader) {
    const parsed_cloud *cloud = reader->cloud;
    double missing = reader->promised_rows - cloud->row_count;
    return !reader->count_line.start || missing == 0 ||
           FAIL_AT(cloud->error, location_in(cloud, reader->count_line.start),
                   "this counts the points that follow, but there are %.0f %s", fabs(missing),
                   missing > 0 ? "fewer: is the file cut off?" : "more");
}

static bool read_rows(csv_reader *reader) {
    parsed_cloud *cloud = reader->cloud;
    for (skip_comments(&reader->cursor); next_row(reader); skip_comments(&reader->cursor)) {
        double count;
        if (is_count_line(reader, &count) && (reader->count_line.start || cloud->row_count == 0)) {
            if (!check_promised_rows(reader))
                return false;
            reader->count_line = reader->cells[0];
            reader->promised_rows = cloud->row_count + count;
            continue;
        }
        if (!check_row_shape(reader))
            return false;

        for (int i = 0; i < cloud->column_count; i++)
            read_cell(&cloud->columns[i], &reader->stats[i], reader->cells[i], cloud->row_count);
        cloud->row_count++;
    }
    return check_promised_rows(reader);
}

// Validation

// Drops a column of the user's that has no name, no values, or more text than numbers.
static void drop_if_unusable(const parsed_cloud *cloud, file_column *column,
                             const column_stats *seen) {
    if (column->role != ROLE_USER)
        return;

    const mote_context *context = cloud->work.context;
    source_location where = location_in(cloud, column->label.start);
    bool is_empty = seen->numbers + seen->texts == 0;

    if (span_is_empty(column->label)) {
        if (!is_empty)
            mote_warn(context, where, "a column with no name is skipped");
    } else if (is_empty && cloud->row_count > 0) {
        mote_warn(context, where, "column \"%.*s\" is empty, and is skipped",
                  SPAN_ARGUMENTS(column->label));
    } else if (seen->texts > seen->numbers) {
        mote_warn(context, where, "column \"%.*s\" holds text, such as \"%.*s\", and is skipped",
                  SPAN_ARGUMENTS(column->label), SPAN_ARGUMENTS(seen->first_text));
    } else {
        return;
    }
    column->role = ROLE_DROPPED;
}

// For a cell that looks like a number to its author.
static const char *number_hint(span cell) {
    size_t length = cell.end - cell.start;
    if (memchr(cell.start, ',', length) && memchr(cell.start, '.', length))
        return "; remove its thousands separators";

    for (const char *at = cell.start; at < cell.end; at++)
        if ((unsigned char)*at >= 0x80)
            return "; use plain ASCII digits and signs, with no spaces";
    return "";
}

static bool check_cells(const parsed_cloud *cloud, const file_column *column,
                        const column_stats *seen) {
    if (seen->first_text.start)
        return FAIL_AT(cloud->error, location_in(cloud, seen->first_text.start),
                       "\"%.*s\" in column \"%.*s\" is not a number%s",
                       SPAN_ARGUMENTS(seen->first_text), SPAN_ARGUMENTS(column->label),
                       number_hint(seen->first_text));
    if (seen->first_empty.start)
        return FAIL_AT(cloud->error, location_in(cloud, seen->first_empty.start),
                       "an empty cell in column \"%.*s\"; give it a number, or remove the row",
                       SPAN_ARGUMENTS(column->label));
    if (seen->first_not_finite.start)
        return FAIL_AT(cloud->error, location_in(cloud, seen->first_not_finite.start),
                       "\"%.*s\" in column \"%.*s\" is not a finite 32-bit number",
                       SPAN_ARGUMENTS(seen->first_not_finite), SPAN_ARGUMENTS(column->label));
    return true;
}

// Semicolons are chosen because the comma is the decimal mark. With other separators, some number
// must show that it is.
static bool check_decimal_marks(const csv_reader *reader, const column_stats *all) {
    bool comma_is_decimal = reader->cursor.separator == ';' || all->has_certain_decimal_comma;
    if (!all->has_comma || !all->first_ambiguous.start || (comma_is_decimal && !all->has_point))
        return true;

    return FAIL_AT(reader->cloud->error, location_in(reader->cloud, all->first_ambiguous.start),
                   "the mark in \"%.*s\" may be a decimal mark or a thousands separator; use "
                   "decimal points throughout, and no thousands separators",
                   SPAN_ARGUMENTS(all->first_ambiguous));
}

static bool validate_columns(const csv_reader *reader) {
    const parsed_cloud *cloud = reader->cloud;
    column_stats all = {0};

    for (int i = 0; i < cloud->column_count; i++) {
        file_column *column = &cloud->columns[i];
        const column_stats *seen = &reader->stats[i];
        drop_if_unusable(cloud, column, seen);
        if (column->role == ROLE_DROPPED)
            continue;
        if (!check_cells(cloud, column, seen))
            return false;

        note_first(&all.first_ambiguous, seen->first_ambiguous);
        all.has_point |= seen->has_point;
        all.has_comma |= seen->has_comma;
        all.has_certain_decimal_comma |= seen->has_certain_decimal_comma;
    }
    return check_decimal_marks(reader, &all);
}

static bool read_table(parsed_cloud *cloud, const file_contents *file, bool is_scan) {
    csv_reader reader = {
        .cloud = cloud, .cells = NEW_ARRAY(&cloud->work, span, CELL_CAPACITY), .is_scan = is_scan};
    cloud->columns = NEW_ARRAY(&cloud->work, file_column, CELL_CAPACITY);

    bool is_implied = false;
    bool is_read = reader.cells && cloud->columns &&
                   mote_decode_text(&cloud->work, file, &cloud->text, cloud->error) &&
                   read_header(&reader, &is_implied) && allocate_columns(&reader) &&
                   read_rows(&reader) && validate_columns(&reader);
    return is_read && (!is_implied || mote_label_scan_columns(cloud));
}

bool mote_read_csv(parsed_cloud *cloud, const file_contents *file) {
    return read_table(cloud, file, false);
}

bool mote_read_xyz(parsed_cloud *cloud, const file_contents *file) {
    return read_table(cloud, file, true);
}
