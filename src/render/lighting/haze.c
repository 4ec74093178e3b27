// Chooses the layers that shade and those that glow, and puts the haze's tasks in order.
#include "render/lighting/haze.h"

// A liquid also bends light into its own shadow, which is therefore lighter than it.
#define LIQUID_SHADE 0.6f

// Of a key that may be left out, and is then below 0.
static float value_or(float value, float otherwise) {
    return value >= 0 ? value : otherwise;
}

static bool may_be_positive(const style_values *values, size_t offset, float value, bool fallback) {
    return is_animated(values, offset) || value_or(value, fallback) > 0;
}

static bool is_smoke(const render_layer *layer) {
    return layer->grid ? layer->grid->is_volume && layer->grid->attribute
                       : layer->style && layer->style->kind == STYLE_VOLUME;
}

// Sprites and streaks cost so little that they do either unasked only over a ground.
static bool shades(const render_layer *layer, bool has_ground) {
    const point_style *style = layer->style;
    if (is_smoke(layer) || is_liquid(layer))
        return true;
    return style && style->kind <= STYLE_STREAKS && style->is_alpha &&
           may_be_positive(&style->values, offsetof(point_style, cast), style->cast, has_ground);
}

static bool glows(const render_layer *layer, bool has_ground) {
    const point_style *style = layer->style;
    const grid_style *grid = layer->grid;
    if (grid)
        return grid->is_volume && grid->emission &&
               may_be_positive(&grid->values, offsetof(grid_style, light), grid->light, true);
    if (!style)
        return false;

    bool is_glowing_mesh = style->kind == STYLE_MESHES &&
                           may_be_positive(&style->values, offsetof(point_style, material.emission),
                                           style->material.emission, false);
    bool adds = style->kind <= STYLE_STREAKS && !style->is_alpha && !style->multiplies;
    return (is_glowing_mesh || style->kind <= STYLE_STREAKS) &&
           may_be_positive(&style->values, offsetof(point_style, light), style->light,
                           is_glowing_mesh || (adds && has_ground));
}

// A lone grid volume under one directional light shadows itself, with no haze.
static bool needs_haze(const haze_map *haze, const scene_style *style, bool has_surfaces) {
    if (has_surfaces || !haze->has_smoke)
        return has_surfaces && haze->sources.count > 0;
    return haze->sources.count > 1 || !haze->sources.items[0].layer->grid ||
           style->light_count != 1 || style->lights[0].kind != LIGHT_DIRECTIONAL ||
           !style->lights[0].casts_shadows;
}

bool mote_haze_init(haze_map *haze, arena *memory, const render_settings *settings,
                    bool has_surfaces) {
    const scene_style *style = &settings->style;
    bool has_liquid = false;
    for (int i = 0; i < settings->layers.count; i++) {
        const render_layer *layer = &settings->layers.items[i];
        bool is_matter = shades(layer, style->ground.is_shown);
        bool is_lamp = glows(layer, style->ground.is_shown);
        has_liquid |= is_liquid(layer);
        haze->has_smoke |= is_smoke(layer);
        haze->has_matter |= is_matter;
        haze->lamp_count += is_lamp && haze->lamp_count < MAX_LAMPS;
        if ((is_matter && !PUSH(memory, haze->sources, (haze_source){layer, 0, MOTE_PI / 4})) ||
            (is_lamp &&
             !PUSH(memory, haze->sources, (haze_source){layer, haze->lamp_count, MOTE_PI / 4})))
            return false;
    }

    // A liquid takes light from lamps, but no shadows.
    if (!needs_haze(haze, style, has_surfaces || (has_liquid && haze->lamp_count > 0))) {
        *haze = (haze_map){0};
        return true;
    }

    for (int i = 0; i < style->light_count; i++)
        haze->shading |= style->lights[i].casts_shadows << i;
    haze->table = RESERVE_ARRAY(memory, float, HAZE_WORDS + MOST_HAZE_CELLS);
    haze->deposits = haze->table ? (void *)(haze->table + HAZE_WORDS) : NULL;
    return haze->table;
}

// Through its `clarity`, a liquid passes half of its strongest colour.
static mote_vec3 liquid_absorption(const render_layer *layer) {
    float strongest = MAX(MAX(layer->tint[0], layer->tint[1]), MAX(layer->tint[2], 1e-6f));
    float absorption[3];
    for (int k = 0; k < 3; k++)
        absorption[k] = -mote_log(MAX(layer->tint[k] / strongest, 1e-3f) / 2);
    return mote_vec3_scale(vec3_of(absorption),
                           LIQUID_SHADE * layer->size / layer->style->clarity * 4 / MOTE_PI);
}

static mote_vec3 gain_of(const haze_source *from) {
    const render_layer *layer = from->layer;
    const point_style *style = layer->style;
    if (is_liquid(layer))
        return liquid_absorption(layer);

    float gain = from->group > 0 ? value_or(style ? style->light : layer->grid->light, 1)
                 : style         ? value_or(style->cast, 1)
                                 : 1;
    gain *= style && style->kind == STYLE_MESHES ? style->material.emission : 1;
    return mote_vec3_make(gain, gain, gain);
}

static void run_sources(const haze_map *haze, haze_task work, haze_runner *run, void *own) {
    int started = 0; // a bit for each group
    for (int i = 0; i < haze->sources.count; i++) {
        const haze_source *from = &haze->sources.items[i];
        work.group = from->group;
        work.is_first = !(started >> from->group & 1);
        work.splat_gain = gain_of(from);
        work.splat_area = from->area;
        work.ignores_alpha = is_liquid(from->layer);
        started |= 1 << from->group;
        if (work.which == HAZE_MEASURE || from->group == 0)
            run(own, &work, from);
    }
}

void mote_run_haze_tasks(const haze_map *haze, mote_vec3 stage_centre, haze_runner *run,
                         void *own) {
    haze_task work = {.stage_centre = stage_centre,
                      .shading = haze->shading,
                      .lamp_count = haze->lamp_count,
                      .lights_smoke = haze->has_smoke};

    // The tasks over the table take the groups from this one on.
    work.group = !haze->has_matter;
    int last = haze->has_matter ? HAZE_MARCH : HAZE_FIT;
    for (work.which = HAZE_MEASURE; work.which <= last; work.which++) {
        if (work.which == HAZE_MEASURE || work.which == HAZE_DEPOSIT)
            run_sources(haze, work, run, own);
        else
            run(own, &work, NULL);
    }
}
