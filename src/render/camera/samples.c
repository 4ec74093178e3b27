// Collects sample points, and chooses a size for their sprites.
#include "render/camera/samples.h"

#include "math/hash.h"
#include "render/camera/percentile.h"

#define SWATCH_SAMPLES 4096

// Samples stay below this, so that their squares and products are finite.
#define LARGEST 1e9f

// A layer's sprites together cover about as much as one of this diameter, in picture heights.
// Then each layer gives about the same light, however many points it has.
#define COVER 0.2f
#define WIDEST_SPRITE 0.02f

static bool is_sound(const sprite_set *sprites, int row) {
    mote_vec3 position = sample_position(sprites, row);
    return fabsf(position.x) < LARGEST && fabsf(position.y) < LARGEST &&
           fabsf(position.z) < LARGEST;
}

// Replaces a column, if there is one, by a copy of some of its rows.
static bool pick(arena *memory, const float **column, const int *rows, int count, float origin,
                 float least) {
    if (!*column)
        return true;

    float *copy = NEW_ARRAY(memory, float, ROUND_UP(count, 32));
    if (!copy)
        return false;

    for (int i = 0; i < count; i++)
        copy[i] = mote_clamp((*column)[rows[i]] - origin, least, LARGEST);
    *column = copy;
    return true;
}

static bool add_swatch(survey *samples, swatch part, const int *rows) {
    arena *memory = &samples->memory;
    sprite_set *sprites = &part.sprites;
    const float origin[3] = {samples->origin.x, samples->origin.y, samples->origin.z};
    bool ok = pick(memory, &sprites->scale, rows, sprites->count, 0, 0);
    for (int i = 0; i < 3; i++)
        ok = ok && pick(memory, &sprites->position[i], rows, sprites->count, origin[i], -LARGEST);
    for (int i = 0; i < 4; i++)
        ok = ok && pick(memory, &sprites->color[i], rows, sprites->count, 0, 0);

    samples->sample_count += sprites->count;
    return ok && PUSH(memory, samples->swatches, part);
}

// Any row of one of so many equal shares. Even steps could fall in with a pattern in the rows.
static int row_in_share(int share, int shares, int rows) {
    int first = (int)((int64_t)share * rows / shares);
    int end = (int)((int64_t)(share + 1) * rows / shares);
    return first + (int)(vi_hash(share + 1) % (uint32_t)(end - first));
}

bool mote_survey_add(survey *samples, int moment, int layer, const sprite_set *sprites,
                     float stands_for) {
    int *rows = mote_allocate(samples->memory.context, SWATCH_SAMPLES, sizeof *rows);
    bool ok = rows != NULL;
    int taken = MIN(sprites->count, 2 * SWATCH_SAMPLES);
    samples->layer_count = MAX(samples->layer_count, layer + 1);

    for (int half = 0; ok && half < MIN(taken, 2); half++) {
        swatch part = {moment, layer, half, stands_for * (float)sprites->count / (float)taken,
                       *sprites};
        part.sprites.count = 0;
        for (int i = half; i < taken; i += 2) {
            int row = row_in_share(i, taken, sprites->count);
            if (is_sound(sprites, row))
                rows[part.sprites.count++] = row;
        }
        ok = add_swatch(samples, part, rows);
    }

    mote_release(samples->memory.context, rows);
    return ok;
}

bool mote_survey_size(survey *samples, int layer, const view *eye, float *size) {
    weighted *scales = NEW_ARRAY(&samples->memory, weighted, samples->sample_count);
    if (!scales)
        return false;

    int count = 0;
    float most_points = 1;
    float points = 0;
    for (int i = 0; i < samples->swatches.count; i++) {
        const swatch *part = &samples->swatches.items[i];
        if (part->layer != layer)
            continue;

        points = (part->half ? points : 0) + part->stands_for * (float)part->sprites.count;
        most_points = MAX(most_points, points);
        for (int row = 0; row < part->sprites.count; row++) {
            float scale = view_scale_at(eye, sample_position(&part->sprites, row));
            scales[count++] = (weighted){scale, scale > 0 ? part->stands_for : 0};
        }
    }

    float scale = mote_percentile(scales, count, 0.5);
    *size = MIN(COVER / sqrtf(most_points), WIDEST_SPRITE) / (scale > 0 ? scale : eye->zoom);

    for (int i = 0; i < samples->swatches.count; i++)
        if (samples->swatches.items[i].layer == layer)
            samples->swatches.items[i].sprites.size = *size;
    return true;
}
