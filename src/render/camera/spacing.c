// Measures how far apart a layer's particles lie, from its framing samples.
#include "render/camera/percentile.h"
#include "render/camera/samples.h"

#define PROBES 32 // in each set
#define NEIGHBOURS 8

// The side of the cube or the square that a real particle has near a sample.
static float spacing_at(const sample_set *set, int probe, weighted *distances) {
    const sprite_set *sprites = &set->sprites;
    mote_vec3 centre = sample_position(sprites, probe);
    bool is_flat = true;
    for (int row = 0; row < sprites->count; row++) {
        distances[row] = (weighted){mote_vec3_distance(sample_position(sprites, row), centre), 1};
        is_flat &= sprites->position[2][row] == centre.z;
    }

    // The sample itself is the nearest, and the set is one of two halves.
    float reach = mote_percentile(distances, sprites->count, (NEIGHBOURS + 0.5) / sprites->count);
    float share = MOTE_PI / (2 * NEIGHBOURS * set->points_per_sample);
    return reach * (is_flat ? sqrtf(share) : mote_pow(share * 4 / 3, 1.0f / 3));
}

bool mote_auto_spacing(framing_samples *samples, int layer, float *spacing) {
    weighted *distances = NEW_ARRAY(&samples->memory, weighted, samples->sample_count + 1);
    weighted *spacings = NEW_ARRAY(&samples->memory, weighted, PROBES * samples->sets.count + 1);
    if (!distances || !spacings)
        return false;

    int count = 0;
    for (int i = 0; i < samples->sets.count; i++) {
        const sample_set *set = &samples->sets.items[i];
        int rows = set->sprites.count;
        for (int k = 0; k < PROBES && set->layer == layer && rows > NEIGHBOURS; k++)
            spacings[count++] = (weighted){spacing_at(set, k * rows / PROBES, distances),
                                           (float)rows * set->points_per_sample};
    }

    float median = mote_percentile(spacings, count, 0.5);
    *spacing = median > 0 ? median : *spacing;
    return true;
}
