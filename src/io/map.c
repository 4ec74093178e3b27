// Loads a map by its extension, and reads Moving AI's format.
#include "io/map.h"

#include "base/number.h"
#include "crowd/ground.h"
#include "io/ascii.h"
#include "io/path.h"
#include "io/text.h"

static span line_at(place at) {
    const char *start = at.source->text + at.offset;
    return span_trimmed((span){start, start + strcspn(start, "\n")});
}

static bool read_side(span value, place where, int64_t *side, mote_error *error) {
    double number = 0;
    size_t length = mote_scan_double(value.start, value.end, &number);
    if (length == 0 || value.start + length != value.end || number != floor(number) ||
        fabs(number) > 1e15)
        return FAIL_AT(error, where, "expected a whole number, not \"%.*s\"",
                       SPAN_ARGUMENTS(value));

    *side = (int64_t)number;
    return true;
}

// This comes before any room is made, so that a header alone cannot take memory.
static bool check_rows(int width, int height, place at, mote_error *error) {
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
static bool read_header(map_draft *draft, place *at) {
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

static bool read_moving_ai(map_draft *draft, const char *path) {
    mote_error *error = draft->memory->error;
    source text;
    place at = {&text, 0};
    if (!mote_read_text(draft->memory, path, &text, error) || !read_header(draft, &at))
        return false;

    for (int row = 0; row < draft->height; row++) {
        at = next_line(at);
        if (!mote_map_read_row(draft, row, at))
            return false;
    }
    return true;
}

static const struct {
    const char *extension;
    bool (*read)(map_draft *draft, const char *path);
} formats[] = {{".map", read_moving_ai}, {".csv", mote_read_csv_map}, {".png", mote_read_png_map}};

bool mote_read_map(map_draft *draft, const char *path) {
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (mote_path_has_extension(path, formats[i].extension))
            return formats[i].read(draft, path);

    return FAIL(draft->memory->error, MOTE_ERROR_INPUT,
                "cannot tell what kind of map \"%s\" is; its name must end in .map, .csv or .png",
                path);
}

typedef struct loaded_map {
    mote_map map; // first, and followed by its costs
    const mote_context *context;
} loaded_map;

static bool check_legend(const mote_map_key *legend, int count, mote_error *error) {
    if (count < 0 || (count > 0 && !legend))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the legend is NULL, or its count is negative");

    for (int i = 0; i < count; i++)
        if (!legend[i].symbol || !is_cost(legend[i].cost))
            return FAIL(error, MOTE_ERROR_ARGUMENT,
                        "key %d of the legend needs a symbol, and a cost of 0 or from 1 to %d", i,
                        MOTE_MAP_MAX_COST);
    return true;
}

static mote_map *keep(const map_draft *draft) {
    size_t bytes = sizeof(float) * draft->width * draft->height;
    loaded_map *kept = mote_allocate(draft->memory->context, 1, sizeof *kept + bytes);
    if (!kept) {
        (void)FAIL_MEMORY(draft->memory->error);
        return NULL;
    }

    *kept = (loaded_map){{draft->width, draft->height, memcpy(kept + 1, draft->costs, bytes)},
                         draft->memory->context};
    return &kept->map;
}

mote_map *mote_map_load(mote_context *context, const char *path, const mote_map_key *legend,
                        int key_count, mote_error *error) {
    if (!context || !path) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the context or the path is NULL");
        return NULL;
    }

    arena memory = {.context = context, .error = error};
    map_draft draft = {.memory = &memory, .legend = legend, .key_count = key_count};
    mote_map *map = NULL;
    if (check_legend(legend, key_count, error) && mote_read_map(&draft, path))
        map = keep(&draft);

    mote_arena_release(&memory);
    return map;
}

void mote_map_destroy(mote_map *map) {
    if (map)
        mote_release(((loaded_map *)map)->context, map);
}
