// Builds a map from rows of characters, as a scene or a Moving AI file holds them.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "mote/map_io.h"

typedef struct map_draft {
    arena *memory; // takes the costs, and any error
    const mote_map_key *legend;
    int key_count;

    int width, height;
    float *costs;
} map_draft;

bool mote_map_check_size(int64_t width, int64_t height, source_location where, mote_error *error);

// Checks the size, and allocates the costs.
bool mote_map_begin(map_draft *draft, int64_t width, int64_t height, source_location where);

// Counts the characters of the UTF-8 text from `start` to the end of its line.
int64_t mote_map_row_width(source_location start);

// Whether the line at `start` is `width` cells wide, ignoring trailing blanks.
bool mote_map_check_row(int width, source_location start, mote_error *error);

// Checks the line at `start` and reads it as one row. What the legend leaves out has its usual
// cost.
bool mote_map_read_row(map_draft *draft, int row, source_location start);

// The start of the next line, or the end of the text.
static inline source_location next_line(source_location at) {
    at.offset += strcspn(at.source->text + at.offset, "\n");
    at.offset += at.offset < at.source->length;
    return at;
}
