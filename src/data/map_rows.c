// Builds a map from rows of characters, as a scene or a Moving AI file holds them.
#include "data/map_rows.h"

#include <inttypes.h>

#define OPEN ". GS"
#define WALLS "#@OTW"

bool mote_map_check_size(int64_t width, int64_t height, source_location where, mote_error *error) {
    bool is_too_large = MAX(width, height) > MOTE_MAP_MAX_SIDE;
    if (MIN(width, height) >= 1 && !is_too_large)
        return true;

    mote_report(error, is_too_large ? MOTE_ERROR_LIMIT : MOTE_ERROR_INPUT, where,
                "the map is %" PRId64 " x %" PRId64 " cells, but each side must be from 1 to %d",
                width, height, MOTE_MAP_MAX_SIDE);
    return false;
}

bool mote_map_begin(map_draft *draft, int64_t width, int64_t height, source_location where) {
    if (!mote_map_check_size(width, height, where, draft->memory->error))
        return false;

    draft->width = (int)width;
    draft->height = (int)height;
    draft->costs = NEW_ARRAY(draft->memory, float, (size_t)(width * height));
    return draft->costs != NULL;
}

static int character_length(const char *text) {
    int length = 1;
    while ((text[length] & 0xc0) == 0x80)
        length++;
    return length;
}

int64_t mote_map_row_width(source_location start) {
    int64_t width = 0;
    for (const char *at = start.source->text + start.offset; *at && *at != '\n'; width++)
        at += character_length(at);
    return width;
}

bool mote_map_check_row(int width, source_location start, mote_error *error) {
    const char *text = start.source->text;
    int64_t cells = mote_map_row_width(start);
    source_location end = start;
    for (int column = 0; column < MIN(cells, width); column++)
        end.offset += (size_t)character_length(text + end.offset);

    char next = text[end.offset + strspn(text + end.offset, " \t")];
    return (cells >= width && (next == '\n' || next == 0)) ||
           FAIL_AT(error, end, "this row has %" PRId64 " cells, but the map is %d wide", cells,
                   width);
}

// Negative if the character means nothing.
static float cost_of(const map_draft *draft, const char *character, int length) {
    for (int i = 0; i < draft->key_count; i++) {
        const char *symbol = draft->legend[i].symbol;
        if (strncmp(symbol, character, (size_t)length) == 0 && !symbol[length])
            return draft->legend[i].cost;
    }

    if (*character >= '1' && *character <= '9')
        return (float)(*character - '0');
    return strchr(OPEN, *character) ? 1.0f : strchr(WALLS, *character) ? 0.0f : -1.0f;
}

bool mote_map_read_row(map_draft *draft, int row, source_location start) {
    if (!mote_map_check_row(draft->width, start, draft->memory->error))
        return false;

    source_location at = start;
    for (int column = 0; column < draft->width; column++) {
        const char *character = at.source->text + at.offset;
        int length = character_length(character);
        float cost = cost_of(draft, character, length);
        if (cost < 0)
            return FAIL_AT(
                draft->memory->error, at,
                "\"%.*s\" means nothing in a map; use . for ground, # for a wall or 1 to "
                "9 for a cost, or give it a cost in the legend",
                length, (unsigned char)*character < ' ' ? "?" : character);

        draft->costs[row * draft->width + column] = cost;
        at.offset += (size_t)length;
    }
    return true;
}
