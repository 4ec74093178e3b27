// Reads the scene's `audio`, and the parameters that follow it. A file's levels become tracks, so a
// run is the same every time. Live sound leaves them constants, which the host sets.
#include "effect/assets/assets.h"
#include "effect/planning.h"

#define HIGHEST_PITCH 96000 // Hz
#define SLOWEST 60          // seconds, of an attack or a release

static bool read_band(compiler *c, const node *map, sound_band *band) {
    static const char *const keys[] = {"audio", "bands", "attack", "release", "onsets", NULL};

    mote_error *error = c->error;
    const node *range = mote_node_get(map, "audio");
    const node *attack = mote_node_get(map, "attack");
    *band = (sound_band){.attack = 0.01f, .release = 0.15f, .count = 1, .parameter = -1};
    if (range->kind != NODE_LIST || range->entries.count != 2)
        return mote_node_unexpected(range, "a band in Hz, such as [20, 150]", error);

    return mote_node_check_keys(map, keys, "a band of sound", error) &&
           mote_node_float(range->entries.items[0].value, 1, HIGHEST_PITCH, &band->low, error) &&
           mote_node_float(range->entries.items[1].value, band->low + 1, HIGHEST_PITCH, &band->high,
                           error) &&
           mote_node_int(mote_node_get(map, "bands"), 2, MAX_SOUND_BANDS, &band->count, error) &&
           mote_node_float(attack, 0, SLOWEST, &band->attack, error) &&
           mote_node_float(mote_node_get(map, "release"), 0, SLOWEST, &band->release, error) &&
           mote_node_bool(mote_node_get(map, "onsets"), "onsets", &band->is_onsets, error) &&
           (!attack || !band->is_onsets ||
            FAIL_AT(error, attack->where, "an onset is at once, so it has no `attack`"));
}

bool mote_read_sound(compiler *c, const node *scene, scene_sound *sound) {
    mote_effect *effect = c->effect;
    const node *file = mote_node_get(scene, "audio");
    int count = c->parameter_map ? c->parameter_map->entries.count : 0;
    sound->band_of = NEW_ARRAY(c->scratch, int, count);
    if (!sound->band_of || !mote_node_check_kind(file, NODE_SCALAR, c->error))
        return false;

    for (int i = 0; i < count; i++) {
        const node *given = c->parameter_map->entries.items[i].value;
        sound_band band;
        if (!mote_node_get(given, "audio"))
            continue;
        if (!file)
            return FAIL_AT(c->error, given->where,
                           "the scene has no sound: give it `audio: FILE`, or `audio: live`");

        sound->band_of[i] = effect->bands.count;
        if (!read_band(c, given, &band) || !PUSH(c->memory, effect->bands, band))
            return false;
    }
    if (!file || same_text(node_text(file), "live"))
        return true;

    const char *path = c->assets->sound(c->scratch, node_text(file), file->where,
                                        effect->bands.items, effect->bands.count, &sound->levels);
    effect->info.audio = path ? mote_arena_text(c->memory, path, strlen(path)) : NULL;
    return effect->info.audio && mote_digest_rows(c, file, &sound->levels);
}

const parameter_value *mote_read_heard_value(const value_site *site, const scene_sound *sound,
                                             int index, parameter *wanted) {
    static const uint32_t silence[MAX_SOUND_BANDS] = {0};

    compiler *c = site->compiler;
    sound_band *band = &c->effect->bands.items[sound->band_of[index]];
    source_location where = c->parameter_map->entries.items[index].value->where;
    const glsl_type *number = vector_type(SCALAR_FLOAT, 1);
    wanted->type = band->count > 1 ? mote_glsl_array_type(c->scratch, number, band->count) : number;
    if (wanted->type && !c->effect->info.audio) {
        band->parameter = c->effect->parameters.count;
        wanted->default_bits = silence;
        wanted->info.min = 0;
        return mote_read_value(site, wanted, NULL, where);
    }

    parameter_value *value = wanted->type ? NEW(c->scratch, parameter_value) : NULL;
    if (!value)
        return NULL;

    int column = 1;
    for (const sound_band *earlier = c->effect->bands.items; earlier < band; earlier++)
        column += earlier->count;
    *value = (parameter_value){.type = wanted->type, .where = where};
    return mote_track_columns(c, &sound->levels, column, value) ? value : NULL;
}
