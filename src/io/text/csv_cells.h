// Cuts a text into the rows and cells of RFC 4180, with any separator.
#pragma once

#include "base/ascii.h"

#define MAX_TITLE_ROWS 100

typedef struct csv_cursor {
    const char *at;        // in a text from mote_decode_text
    char separator;        // a space stands for any run of blanks
    const char *bad_quote; // the first that is not closed at its cell's end, or NULL
} csv_cursor;

// Reads the next row, and returns its number of cells, of which the first `capacity` are stored; or
// 0 at the end of the text. Cells come without their quotes and outer blanks. Rows with nothing in
// them are passed over.
int mote_csv_row(csv_cursor *cursor, span *cells, int capacity);
