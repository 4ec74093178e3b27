// Loads a map, in the format that its name's extension picks.
#include "io/map/map.h"

#include "io/os/file_type.h"
#include "solvers/crowd/navigation/nav_grid.h"

// The readers of pictures and of Tiled's files report the libraries that they lack.
static const struct map_format {
    file_type type;
    bool (*read)(map_draft *draft, const char *path);
} formats[] = {
    {{".tmx", NULL}, mote_read_tiled_map},     {{".tmj", NULL}, mote_read_tiled_map},
    {{".json", NULL}, mote_read_tiled_map},    {{".csv", NULL}, mote_read_csv_map},
    {{".map", NULL}, mote_read_moving_ai_map}, {{".png", NULL}, mote_read_picture_map},
    {{".jpg", NULL}, mote_read_picture_map},   {{".jpeg", NULL}, mote_read_picture_map},
    {{".hdr", NULL}, mote_read_picture_map},   {{".exr", NULL}, mote_read_picture_map},
};

bool mote_read_map(map_draft *draft, const char *path) {
    const struct map_format *format = FIND_FILE_TYPE(formats, path, "a map", draft->memory->error);
    return format && format->read(draft, path);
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

static mote_map *copy_map(const map_draft *draft) {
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

    // Readers look at their own errors, so they always need somewhere to put them.
    mote_error failure;
    arena memory = {.context = context, .error = error ? error : &failure};
    map_draft draft = {.memory = &memory, .legend = legend, .key_count = key_count};
    mote_map *map = NULL;
    if (check_legend(legend, key_count, error) && mote_read_map(&draft, path))
        map = copy_map(&draft);

    mote_arena_release(&memory);
    return map;
}

void mote_map_destroy(mote_map *map) {
    if (map)
        mote_release(((loaded_map *)map)->context, map);
}
