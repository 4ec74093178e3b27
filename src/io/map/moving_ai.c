// Reads a map in the format of Moving AI's grid benchmarks.
#include "io/map/map.h"

#include "base/ascii.h"
#include "io/text/text.h"

static span line_at(source_location at) {
    const char *start = at.source->text + at.offset;
    return span_trimmed((span){start, start + strcspn(start, "\n")});
}

static bool read_side(span value, source_location where, int64_t *side, mote_error *error) {
    double number = 0;
    if (!span_to_whole(value, &number) || fabs(number) > 1e15)
        return FAIL_AT(error, where, "expected a whole number, not \"%.*s\"",
                       SPAN_ARGUMENTS(value));

    *side = (int64_t)number;
    return true;
}

// Runs before allocating, so that a header alone cannot use up memory.
static bool check_rows(int width, int height, source_location at, mote_error *error) {
    for (int row = 0; row < height; row++) {
        at = next_line(at);
        if (at.offset == at.source->length)
            return FAIL_AT(error, at, "the file is cut off after %d of its %d rows", row, height);
        if (!mote_map_check_row(width, at, error))
            return false;
    }

    at = next_line(at);
    at.offset += strspn(at.source->text + at.offset, " \t\n");
    return at.offset == at.source->length ||
           FAIL_AT(error, at, "there are more rows than the height of %d", height);
}

// header = {"type" name | "height" number | "width" number} "map", each on a line
static bool read_header(map_draft *draft, source_location *at) {
    mote_error *error = draft->memory->error;
    int64_t width = -1, height = -1;

    for (; !span_is(line_at(*at), "map"); *at = next_line(*at)) {
        if (at->offset == at->source->length)
            return FAIL_AT(error, *at, "the file ends before the line \"map\"");

        span line = line_at(*at);
        span key = {line.start, MIN(line.start + strcspn(line.start, " \t"), line.end)};
        span value = span_trimmed((span){key.end, line.end});
        int64_t *side = span_is(key, "width") ? &width : span_is(key, "height") ? &height : NULL;
        if (side && !read_side(value, *at, side, error))
            return false;
        if (!side && !span_is(key, "type") && !span_is_empty(line))
            return FAIL_AT(error, *at, "expected \"type\", \"height\", \"width\" or \"map\"");
    }

    if (width == -1 || height == -1)
        return FAIL_AT(error, *at, "the header gives no %s", width == -1 ? "width" : "height");
    return mote_map_check_size(width, height, *at, error) &&
           check_rows((int)width, (int)height, *at, error) &&
           mote_map_begin(draft, width, height, *at);
}

bool mote_read_moving_ai_map(map_draft *draft, const char *path) {
    mote_error *error = draft->memory->error;
    source text;
    source_location at = {&text, 0};
    if (!mote_read_text(draft->memory, path, &text, error) || !read_header(draft, &at))
        return false;

    for (int row = 0; row < draft->height; row++) {
        at = next_line(at);
        if (!mote_map_read_row(draft, row, at))
            return false;
    }
    return true;
}
