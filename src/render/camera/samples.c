// Collects the framing samples, and chooses an automatic size for their sprites.
#include "render/camera/samples.h"

#include "math/hash.h"
#include "render/camera/percentile.h"

#define SAMPLES_PER_SET 4096

// Samples stay below this, so that their squares and products are finite.
#define LARGEST 1e9f

// A layer's sprites together cover about as much as one of this diameter, in picture heights.
// Then each layer gives about the same light, however many points it has.
#define COVER 0.2f

#define THIN_SHARE 0.1f // of the highest density, above which all cells weigh the same

static bool is_in_range(const sprite_set *sprites, int row) {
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

static bool add_set(framing_samples *samples, sample_set set, const int *rows) {
    arena *memory = &samples->memory;
    sprite_set *sprites = &set.sprites;
    const float origin[3] = {samples->origin.x, samples->origin.y, samples->origin.z};
    bool ok = pick(memory, &sprites->scale, rows, sprites->count, 0, 0);
    for (int i = 0; i < 3; i++)
        ok = ok && pick(memory, &sprites->position[i], rows, sprites->count, origin[i], -LARGEST);
    for (int i = 0; i < 4; i++)
        ok = ok && pick(memory, &sprites->color[i], rows, sprites->count, 0, 0);

    samples->sample_count += sprites->count;
    return ok && PUSH(memory, samples->sets, set);
}

// Stratified sampling: a random row of one of `strata` equal parts. Even steps could alias with a
// pattern in the rows.
static int row_in_stratum(int stratum, int strata, int rows) {
    int first = (int)((int64_t)stratum * rows / strata);
    int end = (int)((int64_t)(stratum + 1) * rows / strata);
    return first + (int)(vi_hash(stratum + 1) % (uint32_t)(end - first));
}

bool mote_add_framing_samples(framing_samples *samples, int moment, int layer,
                              const sprite_set *sprites, float points_per_sample) {
    int *rows = mote_allocate(samples->memory.context, SAMPLES_PER_SET, sizeof *rows);
    bool ok = rows != NULL;
    int taken = MIN(sprites->count, 2 * SAMPLES_PER_SET);
    samples->layer_count = MAX(samples->layer_count, layer + 1);

    for (int half = 0; ok && half < MIN(taken, 2); half++) {
        sample_set set = {moment, layer, half,
                          points_per_sample * (float)sprites->count / (float)taken, *sprites};
        set.sprites.count = 0;
        for (int i = half; i < taken; i += 2) {
            int row = row_in_stratum(i, taken, sprites->count);
            if (is_in_range(sprites, row))
                rows[set.sprites.count++] = row;
        }
        ok = add_set(samples, set, rows);
    }

    mote_release(samples->memory.context, rows);
    return ok;
}

void mote_weigh_by_density(framing_samples *samples, int layer) {
    const sample_set *end = samples->sets.items + samples->sets.count;
    float peak = 1e-30f;
    for (const sample_set *set = samples->sets.items; set < end; set++)
        for (int row = 0; set->layer == layer && row < set->sprites.count; row++)
            peak = MAX(peak, set->sprites.color[3][row]);

    for (const sample_set *set = samples->sets.items; set < end; set++)
        for (int row = 0; set->layer == layer && row < set->sprites.count; row++)
            ((float *)set->sprites.color[3])[row] /= THIN_SHARE * peak;
}

bool mote_auto_size(framing_samples *samples, int layer, const view *eye, float *size,
                    float *picture_height) {
    weighted *scales = NEW_ARRAY(&samples->memory, weighted, samples->sample_count);
    if (!scales)
        return false;

    int count = 0;
    float max_points = 1;
    float points = 0;
    for (int i = 0; i < samples->sets.count; i++) {
        const sample_set *set = &samples->sets.items[i];
        if (set->layer != layer)
            continue;

        points = (set->half ? points : 0) + set->points_per_sample * (float)set->sprites.count;
        max_points = MAX(max_points, points);
        for (int row = 0; row < set->sprites.count; row++) {
            float zoom = view_scale_at(eye, sample_position(&set->sprites, row));
            scales[count++] = (weighted){zoom, zoom > 0 ? set->points_per_sample : 0};
        }
    }

    float median = mote_percentile(scales, count, 0.5);
    float zoom = median > 0 ? median : eye->zoom;
    *size = MIN(COVER / sqrtf(max_points), WIDEST_SPRITE) / zoom;
    *picture_height = 1 / zoom;

    for (int i = 0; i < samples->sets.count; i++)
        if (samples->sets.items[i].layer == layer)
            samples->sets.items[i].sprites.size = *size;
    return true;
}
