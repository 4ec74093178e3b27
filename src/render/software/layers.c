// Merges each pixel's samples into two layers, as gpu/shaders/layers.glsl does.
#include "render/software/layers.h"

// Samples are parted by depth if they span more than this many pixels, and else at a crease.
#define LAYER_DEPTH 4
#define CREASE 0.8f // a cosine

static float sum_of(const float values[MSAA_SAMPLES], const uint32_t masks[MSAA_SAMPLES]) {
    float kept[MSAA_SAMPLES];
    for (int i = 0; i < MSAA_SAMPLES; i++)
        kept[i] = float_of_bits(bits_of_float(values[i]) & masks[i]);
    return ((kept[0] + kept[4]) + (kept[2] + kept[6])) +
           ((kept[1] + kept[5]) + (kept[3] + kept[7]));
}

// The rows of a layer's eight channels.
typedef struct layer_row {
    float *colors[4], *normals[4];
} layer_row;

static layer_row row_of(const planar_image layer[2], int y) {
    layer_row row;
    for (int k = 0; k < 4; k++) {
        row.colors[k] = planar_row(&layer[0], k, y);
        row.normals[k] = planar_row(&layer[1], k, y);
    }
    return row;
}

static void store_layer(const layer_row *row, int x, const pixel_samples *samples,
                        const uint32_t masks[MSAA_SAMPLES]) {
    int count = 0, last = 0;
    for (int i = 0; i < MSAA_SAMPLES; i++) {
        count += masks[i] != 0;
        last = masks[i] ? i : last;
    }
    if (count == 0)
        return;

    float share = 1 / (float)count;
    for (int k = 0; k < 3; k++) {
        row->colors[k][x] = sum_of(samples->color[k], masks) * share;
        row->normals[k][x] = sum_of(samples->normal[k], masks) * share;
    }
    row->colors[3][x] = (float)count / MSAA_SAMPLES + 2 * samples->solid[last];
    row->normals[3][x] = sum_of(samples->depth, masks) * share;
}

// Returns the depth behind which nothing shows.
static float merge_pixel(const sample_band *rows, const layer_row layers[2], int x,
                         const pixel_samples *samples, float limit) {
    const float *depths = samples->depth;
    float nearest = limit, furthest = 0;
    int front = 0;
    bool has_gap = false;
    for (int i = 0; i < MSAA_SAMPLES; i++) {
        front = depths[i] < nearest ? i : front;
        nearest = MIN(nearest, depths[i]);
        furthest = depths[i] < limit ? MAX(furthest, depths[i]) : furthest;
        has_gap |= depths[i] >= limit;
    }

    float pixel = (rows->perspective ? nearest : 1) / rows->pixels_per_metre;
    bool is_deep = furthest - nearest > LAYER_DEPTH * pixel;
    float split = is_deep ? (nearest + furthest) / 2 : furthest;
    float least = is_deep ? -INFINITY : CREASE;
    uint32_t masks[2][MSAA_SAMPLES];
    for (int i = 0; i < MSAA_SAMPLES; i++) {
        bool shows = depths[i] < limit;
        float agreement = samples->normal[0][i] * samples->normal[0][front] +
                          samples->normal[1][i] * samples->normal[1][front] +
                          samples->normal[2][i] * samples->normal[2][front];
        bool is_near = shows & (depths[i] <= split) & ((agreement >= least) | (i == front)) &
                       (samples->solid[i] == samples->solid[front]);
        masks[0][i] = is_near ? UINT32_MAX : 0;
        masks[1][i] = shows && !is_near ? UINT32_MAX : 0;
    }

    store_layer(&layers[0], x, samples, masks[0]);
    store_layer(&layers[1], x, samples, masks[1]);
    return has_gap ? limit : furthest;
}

static void merge_row(const layer_job *job, const sample_band *rows, int y) {
    const layer_row layers[2] = {row_of(job->layers, y), row_of(job->layers + 2, y)};
    const float *limits = job->limits ? planar_row(job->limits, 0, y) : NULL;
    float *depths = job->depths ? planar_row(job->depths, 0, y) : NULL;
    for (int i = 0; i < 2; i++)
        memset(layers[i].colors[3], 0, rows->width * sizeof(float));

    for (int x = 0, pixel = (y - rows->top) * rows->width; x < rows->width; x++, pixel++) {
        float depth = layers[0].normals[3][x] = limits ? limits[x] : INFINITY;
        if (rows->is_touched[pixel])
            depth = merge_pixel(rows, layers, x, &rows->pixels[pixel], depth);
        if (depths)
            depths[x] = job->keeps_further ? MAX(depths[x], depth) : depth;
    }
}

void mote_merge_samples(const void *job, const sample_band *rows) {
    for (int y = rows->top; y <= rows->bottom; y++)
        merge_row(job, rows, y);
}
