// Cuts a text into the rows and cells of RFC 4180, with any separator.
#include "io/text/csv_cells.h"

#include <limits.h>

static bool ends_row(char character) {
    return character == '\n' || character == 0;
}

static bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

static bool ends_cell(char character, char separator) {
    return character == separator || ends_row(character) || (separator == ' ' && character == '\t');
}

static const char *skip_blanks(const char *at, char separator) {
    while (is_blank(*at) && (*at != separator || separator == ' '))
        at++;
    return at;
}

// Two quotes in a row stand for one, and are left as they are: no number or name keeps a quote.
static const char *find_closing_quote(const char *opening) {
    const char *quote = strchr(opening + 1, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote;
}

// Leaves the cursor at what ends the cell.
static span take_cell(csv_cursor *cursor) {
    const char separator = cursor->separator;
    const char *start = skip_blanks(cursor->at, separator);

    if (*start == '"' && !cursor->bad_quote) {
        const char *closing = find_closing_quote(start);
        const char *after = !closing           ? NULL
                            : separator == ' ' ? closing + 1
                                               : skip_blanks(closing + 1, separator);
        if (after && ends_cell(*after, separator)) {
            cursor->at = after;
            return (span){start + 1, closing};
        }
        cursor->bad_quote = start;
    }

    const char *end = start;
    while (!ends_cell(*end, separator))
        end++;
    cursor->at = end;
    return (span){start, end};
}

// Steps over what ends a cell, and returns whether the row goes on.
static bool take_separator(csv_cursor *cursor) {
    const char *next = cursor->separator == ' ' ? skip_blanks(cursor->at, ' ') : cursor->at;
    if (ends_row(*next)) {
        cursor->at = next + (*next == '\n');
        return false;
    }

    cursor->at++;
    return true;
}

int mote_csv_row(csv_cursor *cursor, span *cells, int capacity) {
    while (*cursor->at) {
        int count = 0;
        bool has_content = false;
        do {
            span cell = span_trimmed(take_cell(cursor));
            has_content |= !span_is_empty(cell);
            if (count < capacity)
                cells[count] = cell;
            count += count < INT_MAX;
        } while (take_separator(cursor));

        if (has_content)
            return count;
    }
    return 0;
}
