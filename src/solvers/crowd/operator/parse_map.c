// Reads a crowd's `map`: a file, rows of text or open ground, and the patches over it.
#include "solvers/crowd/operator/operator.h"

#include "data/map_rows.h"
#include "effect/assets/assets.h"
#include "effect/planning.h"

static bool check_cost(float cost, source_location where, mote_error *error) {
    return is_cost(cost) ||
           FAIL_AT(error, where, "a cost must be 0 for a wall, or from 1 to %d", MOTE_MAP_MAX_COST);
}

static bool read_legend(map_draft *draft, const node *legend) {
    mote_error *error = draft->memory->error;
    int count = legend ? legend->entries.count : 0;
    mote_map_key *keys = NEW_ARRAY(draft->memory, mote_map_key, count);
    if (!keys || !mote_node_check_kind(legend, NODE_MAP, error))
        return false;

    for (int i = 0; i < count; i++) {
        entry item = legend->entries.items[i];
        keys[i].symbol = node_text(item.key);
        if (!mote_node_float(item.value, -INFINITY, INFINITY, &keys[i].cost, error) ||
            !check_cost(keys[i].cost, item.value->where, error))
            return false;
    }

    draft->legend = keys;
    draft->key_count = count;
    return true;
}

// Either a list of texts, or one text of several lines.
static bool read_rows(map_draft *draft, const node *rows) {
    LIST(source_location) starts = {0};
    for (int i = 0; i < (rows->kind == NODE_LIST ? rows->entries.count : 1); i++) {
        const node *text = rows->kind == NODE_LIST ? rows->entries.items[i].value : rows;
        if (text->kind != NODE_SCALAR)
            return mote_node_unexpected(text, "rows of text, in quotes if they start with #",
                                        draft->memory->error);

        source_location at = {&text->scalar, 0};
        do {
            if (!PUSH(draft->memory, starts, at))
                return false;
            at = next_line(at);
        } while (at.offset < text->scalar.length);
    }

    int64_t width = starts.count > 0 ? mote_map_row_width(starts.items[0]) : 0;
    if (!mote_map_begin(draft, width, starts.count, rows->where))
        return false;
    for (int row = 0; row < starts.count; row++)
        if (!mote_map_read_row(draft, row, starts.items[row]))
            return false;
    return true;
}

static bool read_whole_numbers(const node *list, int count, const char *wanted, int *numbers,
                               mote_error *error) {
    if (list->kind != NODE_LIST || list->entries.count != count)
        return mote_node_unexpected(list, wanted, error);

    for (int i = 0; i < count; i++)
        if (!mote_node_int(list->entries.items[i].value, 0, MOTE_MAP_MAX_SIDE, &numbers[i], error))
            return false;
    return true;
}

static bool read_open_ground(map_draft *draft, const node *size) {
    int sides[2] = {0, 0};
    if (!read_whole_numbers(size, 2, "[columns, rows]", sides, draft->memory->error) ||
        !mote_map_begin(draft, sides[0], sides[1], size->where))
        return false;

    for (int i = 0; i < draft->width * draft->height; i++)
        draft->costs[i] = 1;
    return true;
}

static bool read_cells(compiler *c, map_draft *draft, const node *map) {
    const node *file = mote_node_get(map, "file");
    const node *rows = mote_node_get(map, "rows");
    const node *size = mote_node_get(map, "size");
    const node *legend = mote_node_get(map, "legend");
    if (!!file + !!rows + !!size != 1)
        return FAIL_AT(c->error, map->where, "a map needs just one of `file`, `rows` and `size`");
    if (size && legend)
        return FAIL_AT(c->error, legend->where, "a legend needs a `file` or `rows`");

    if (size)
        return read_open_ground(draft, size);
    if (!read_legend(draft, legend))
        return false;
    if (rows)
        return read_rows(draft, rows);
    return mote_node_check_kind(file, NODE_SCALAR, c->error) && mote_read_map_asset(c, file, draft);
}

static bool read_patch(crowd_reader *reader, const node *patch, const map_draft *drawn, int parts) {
    static const char *const keys[] = {"cells", "cost", NULL};
    static const uint32_t wall = 0;

    const node *cells = mote_node_get(patch, "cells");
    int at[4] = {0};
    if (!mote_node_check_keys(patch, keys, "a patch", reader->error))
        return false;
    if (!cells)
        return FAIL_AT(reader->error, patch->where, "a patch needs `cells`");
    if (!read_whole_numbers(cells, 4, "[column, row, width, height]", at, reader->error))
        return false;
    if (at[0] + at[2] > drawn->width || at[1] + at[3] > drawn->height)
        return FAIL_AT(reader->error, cells->where, "these cells are not all on the map of %d x %d",
                       drawn->width, drawn->height);

    parameter cost = mote_plain_parameter("cost", vector_type(SCALAR_FLOAT, 1));
    cost.info.min = 0;
    cost.info.max = MOTE_MAP_MAX_COST;
    cost.default_bits = &wall;
    cost.is_cost = true;

    crowd_setup *setup = reader->setup;
    const parameter_value *value =
        mote_read_crowd_value(reader, "map.patches", setup->patches.count, &cost, patch);
    const uint32_t *constant = value ? mote_crowd_constant(reader, value) : NULL;
    cell_box box = {at[0] * parts, at[1] * parts, (at[0] + at[2]) * parts, (at[1] + at[3]) * parts};
    return value &&
           (!constant || check_cost(float_of_bits(*constant), value->where, reader->error)) &&
           PUSH(reader->plan->compiler->memory, setup->patches, box);
}

// Copies the map to the effect's memory, with each cell cut into `parts` each way.
static bool keep_map(crowd_reader *reader, const map_draft *drawn, int parts,
                     source_location where) {
    map_draft kept = {.memory = reader->plan->compiler->memory};
    if (!mote_map_begin(&kept, drawn->width * parts, drawn->height * parts, where))
        return false;

    for (int row = 0; row < drawn->height * parts; row++)
        for (int column = 0; column < drawn->width * parts; column++)
            kept.costs[row * kept.width + column] =
                drawn->costs[row / parts * drawn->width + column / parts];

    reader->setup->desc.map = (mote_map){kept.width, kept.height, kept.costs};
    reader->setup->desc.cell /= (float)parts;
    return true;
}

bool mote_read_crowd_map(crowd_reader *reader, const node *map) {
    static const char *const keys[] = {"file",   "rows",      "size",    "cell",
                                       "legend", "subdivide", "patches", NULL};

    compiler *c = reader->plan->compiler;
    const node *patches = mote_node_get(map, "patches");
    map_draft drawn = {.memory = c->scratch};
    int parts = 1;
    if (!mote_node_check_keys(map, keys, "a map", c->error) ||
        !mote_node_float(mote_node_get(map, "cell"), 1e-3, 1e4, &reader->setup->desc.cell,
                         c->error) ||
        !mote_node_int(mote_node_get(map, "subdivide"), 1, 256, &parts, c->error) ||
        !mote_node_check_kind(patches, NODE_LIST, c->error) || !read_cells(c, &drawn, map))
        return false;

    for (int i = 0; patches && i < patches->entries.count; i++)
        if (!read_patch(reader, patches->entries.items[i].value, &drawn, parts))
            return false;
    return keep_map(reader, &drawn, parts, map->where);
}
