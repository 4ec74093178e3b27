// Reads a grid's `image` and `volume`.
#include "effect/planning.h"
#include "effect/text.h"

#define LARGEST 1e12

typedef struct color_key {
    float at;
    float color[4];
} color_key;

// Linear. The first runs from night blue to cream, and the second is a fire's.
static const color_key image_keys[] = {{0, {0.001f, 0.002f, 0.006f, 1}},
                                       {0.3f, {0.01f, 0.05f, 0.2f, 1}},
                                       {0.65f, {0.06f, 0.45f, 0.55f, 1}},
                                       {1, {1, 0.95f, 0.75f, 1}}};
static const color_key fire_keys[] = {{0.12f, {0, 0, 0, 1}},
                                      {0.35f, {0.1f, 0.007f, 0.0005f, 1}},
                                      {0.65f, {0.5f, 0.09f, 0.008f, 1}},
                                      {1, {1, 0.42f, 0.08f, 1}}};

static const style_key grid_values[] = {
    {"color", offsetof(grid_style, color), .type = STYLE_COLOR},
    {"extinction", offsetof(grid_style, extinction), STYLE_NUMBER, 0, LARGEST},
    {"glow", offsetof(grid_style, glow), STYLE_NUMBER, 0, LARGEST},
    {"shadow", offsetof(grid_style, shadow), STYLE_NUMBER, 0, 1e6},
    {"light", offsetof(grid_style, light), STYLE_NUMBER, 0, 1e6},
    {"fade", offsetof(grid_style, fade), STYLE_NUMBER, 0, 0.5},
    {0}};

static void fill_palette(const color_key *keys, int count, float *palette) {
    const color_key *key = keys, *last = keys + count - 1;
    for (int i = 0; i < PALETTE_SIZE; i++) {
        float at = (float)i / (PALETTE_SIZE - 1);
        while (key < last && key[1].at <= at)
            key++;

        const color_key *next = MIN(key + 1, last);
        float share = next->at > key->at ? MAX(at - key->at, 0) / (next->at - key->at) : 0;
        for (int k = 0; k < 4; k++)
            *palette++ = mote_clamp(mote_lerp(key->color[k], next->color[k], share), 0,
                                    k < 3 ? (float)LARGEST : 1);
    }
}

bool mote_read_palette(compiler *c, const node *given, float palette[4 * PALETTE_SIZE]) {
    int count = given->entries.count;
    if (given->kind != NODE_LIST || count == 0)
        return mote_node_unexpected(given, "a list of colours", c->error);

    color_key *keys = NEW_ARRAY(c->scratch, color_key, count);
    bool is_even = given->entries.items[0].value->entries.count != 2;
    for (int i = 0; keys && i < count; i++) {
        const node *key = given->entries.items[i].value;
        keys[i].at = (float)i / (float)MAX(count - 1, 1);
        if (!is_even && (key->kind != NODE_LIST || key->entries.count != 2))
            return mote_node_unexpected(key, "a list of 2 values, [t, colour]", c->error);
        if ((!is_even && !mote_node_float(key->entries.items[0].value, i > 0 ? keys[i - 1].at : 0,
                                          1, &keys[i].at, c->error)) ||
            !mote_node_color(is_even ? key : key->entries.items[1].value, keys[i].color, c->error))
            return false;
    }

    if (keys)
        fill_palette(keys, count, palette);
    return keys != NULL;
}

static bool read_palette(compiler *c, const node *given, grid_style *style) {
    if (!given)
        fill_palette(style->is_volume ? fire_keys : image_keys, COUNT_OF(fire_keys),
                     style->palette);
    return !given || mote_read_palette(c, given, style->palette);
}

static bool read_range(const node *given, grid_style *style, mote_error *error) {
    style->has_range = given;
    return !given || (mote_node_vector(given, 2, style->range, error) &&
                      (style->range[0] != style->range[1] ||
                       FAIL_AT(error, given->where, "the two ends of a range must differ")));
}

static const attribute *find_floats(const system_plan *plan, int number, int most) {
    const attribute *found = number >= 0 ? &plan->attributes.items[number] : NULL;
    return found && found->is_stored && is_vector(found->type) &&
                   found->type->scalar == SCALAR_FLOAT && found->type->size <= most
               ? found
               : NULL;
}

static const attribute *read_attribute(const system_plan *plan, const node *name, int most) {
    mote_error *error = plan->compiler->error;
    if (!mote_node_check_kind(name, NODE_SCALAR, error))
        return NULL;

    const attribute *found = find_floats(plan, mote_find_attribute(plan, node_text(name)), most);
    if (!found)
        (void)FAIL_AT(error, name->where, "this grid has no attribute \"%s\" that is a %s",
                      node_text(name), most > 1 ? "float or a vector" : "float");
    return found;
}

static const attribute *default_attribute(const system_plan *plan, bool is_volume) {
    if (is_volume)
        return find_floats(plan, mote_find_attribute(plan, "density"), 1);

    const attribute *found = find_floats(plan, ATTRIBUTE_CD, 4);
    for (int i = STANDARD_ATTRIBUTES; !found && i < plan->attributes.count; i++)
        found = find_floats(plan, i, 4);
    return found;
}

static bool read_attributes(const system_plan *plan, source_location where, const node *map,
                            grid_style *style) {
    const node *given = mote_node_get(map, "attribute");
    const node *emission = mote_node_get(map, "emission");
    const attribute *shown = given ? read_attribute(plan, given, style->is_volume ? 1 : 4)
                                   : default_attribute(plan, style->is_volume);
    const attribute *glowing = emission ? read_attribute(plan, emission, 1) : NULL;
    if ((given && !shown) || (emission && !glowing))
        return false;

    const attribute *colors = find_floats(plan, ATTRIBUTE_CD, 4);
    style->shows_colors = colors && (style->is_volume || shown == colors);
    style->emission = glowing ? glowing->name : NULL;
    if (!shown)
        return glowing || FAIL_AT(plan->compiler->error, where,
                                  "this grid has no %s to draw; name its `attribute`",
                                  style->is_volume ? "`density`" : "colour or value");

    style->components = shown->type->size;
    style->attribute = mote_format_text(plan->compiler->memory, "%s%s", shown->name,
                                        shown == colors         ? ".r"
                                        : style->components > 1 ? ".x"
                                                                : "");
    return style->attribute != NULL;
}

// {y: 0.5} is the layer of cells that has that y.
static bool read_slice(const mote_grid_info *grid, const node *given, grid_style *style,
                       mote_error *error) {
    static const char *const axes[] = {"x", "y", "z", NULL};
    if (!given)
        return true;
    if (grid->dimensions == 2)
        return FAIL_AT(error, given->where, "only a 3D grid has slices");
    if (given->kind != NODE_MAP || given->entries.count != 1)
        return mote_node_unexpected(given, "an axis and a position along it, such as {y: 0.5}",
                                    error);
    if (!mote_node_choice(given->entries.items[0].key, axes, "axis", &style->axis, error))
        return false;

    float at = 0, size = grid->size[style->axis];
    float low = grid->position[style->axis] - size / 2, cells = (float)grid->cells[style->axis];
    bool is_read = mote_node_float(given->entries.items[0].value, low - 1e-6 * size,
                                   low + 1.000001 * size, &at, error);
    style->slice = (int)mote_clamp((at - low) / size * cells, 0, cells - 1);
    return is_read;
}

// The keys of a palette that nothing goes through.
static bool check_unused(const node *map, const grid_style *style, mote_error *error) {
    static const char *const keys[] = {"range", "gradient", "glow", "light"};
    for (int i = 0; !uses_palette(style) && i < COUNT_OF(keys); i++)
        if (mote_node_get(map, keys[i]))
            return FAIL_AT(error, mote_node_get(map, keys[i])->where, "`%s` needs %s", keys[i],
                           style->is_volume ? "an `emission`" : "an `attribute` other than Cd");
    return true;
}

bool mote_read_grid_style(system_plan *plan, bool is_volume, const node *name, const node *map) {
    static const char *const image_names[] = {"attribute", "range", "gradient",
                                              "color",     "slice", NULL};
    static const char *const volume_names[] = {"attribute", "extinction", "color",    "shadow",
                                               "emission",  "range",      "gradient", "glow",
                                               "fade",      "light",      NULL};

    compiler *c = plan->compiler;
    const mote_grid_info *grid = plan->system->info.grid;
    source_location where = name ? name->where : plan->system->where;
    if (!name && (!default_attribute(plan, is_volume) || grid->cells[0] * grid->cells[1] == 1))
        return true;
    if (!grid)
        return FAIL_AT(c->error, where, "only a system with a `grid` can be drawn as an image");
    if (is_volume && grid->dimensions == 2)
        return FAIL_AT(c->error, where, "a 2D grid has no volume; draw it as an `image`");

    float grey = is_volume && !find_floats(plan, ATTRIBUTE_CD, 4) ? 0.45f : 1;
    grid_style style = {is_volume,
                        layer_count(plan->system),
                        .color = {grey, grey, grey, 1},
                        .range = {0, 1},
                        .axis = 2,
                        .slice = grid->cells[2] / 2,
                        .extinction = -1,
                        .glow = -1,
                        .shadow = 1,
                        .light = 1,
                        .fade = grid->wrap == MOTE_GRID_CLOSED ? 0 : 0.1f};
    return mote_node_check_keys(map, is_volume ? volume_names : image_names,
                                is_volume ? "a grid's volume" : "an image", c->error) &&
           read_attributes(plan, where, map, &style) && check_unused(map, &style, c->error) &&
           mote_read_style_values(c, mote_layer_path(plan, name), map, grid_values, &style,
                                  &style.values) &&
           read_range(mote_node_get(map, "range"), &style, c->error) &&
           read_palette(c, mote_node_get(map, "gradient"), &style) &&
           read_slice(grid, mote_node_get(map, "slice"), &style, c->error) &&
           PUSH(c->memory, plan->system->grid_styles, style);
}
