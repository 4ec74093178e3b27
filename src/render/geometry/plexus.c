// Joins each point to its nearest neighbours with lines.
//
// A point reaches as far as the nearest neighbour that it has no line to spare for, and a line
// fades out toward that reach. So no line pops in or out as neighbours change places.
#include "render/geometry/plexus.h"

#include "base/threads/parallel.h"
#include "render/geometry/card_layer.h"
#include "render/geometry/ribbons.h"

#define CHUNK 512 // points

typedef struct plexus_job {
    const card_layer *layer;
    int32_t *rows[MOTE_MAX_NEIGHBOURS];
    int32_t *counts;
    float *reaches;
    float radius;
} plexus_job;

bool mote_reserve_plexus(plexus_scratch *scratch, mote_context *context, int capacity, int lines) {
    mote_grid_destroy(scratch->grid);
    scratch->grid = mote_grid_create(context, capacity, 0, NULL);
    return scratch->grid && mote_replace(context, &scratch->words, (size_t)capacity + 1,
                                         (size_t)(lines + 3) * sizeof(int32_t));
}

void mote_release_plexus(plexus_scratch *scratch, const mote_context *context) {
    mote_grid_destroy(scratch->grid);
    mote_release(context, scratch->words);
}

static float distance_between(const point_set *points, int row, int other) {
    return mote_vec3_distance(vector_at(points->sprites.position, row),
                              vector_at(points->sprites.position, other));
}

static void find_reaches(void *argument, int chunk, int worker) {
    (void)worker;
    const plexus_job *job = argument;
    const point_set *points = &job->layer->points;
    int lines = points->style->lines;
    for (int row = chunk * CHUNK; row < MIN((chunk + 1) * CHUNK, points->sprites.count); row++)
        job->reaches[row] = job->counts[row] > lines
                                ? distance_between(points, row, job->rows[lines][row])
                                : job->radius;
}

// Of a line's two ends, the one that reaches further draws it.
static float make_line(const plexus_job *job, int row, int other, mote_card *card) {
    const point_set *points = &job->layer->points;
    float reach = job->reaches[row];
    bool is_own = reach == job->reaches[other] ? points->id[row] < points->id[other]
                                               : reach > job->reaches[other];
    float share = distance_between(points, row, other) / reach;
    if (!is_own || !(share < 1))
        return 0;

    float depth = mote_make_line(job->layer, (const int[]){row, other}, card);
    for (int k = 0; k < 2; k++)
        card->ends[k].color = mote_vec4_scale(card->ends[k].color, 1 - share * share);
    return depth;
}

static void make_lines(void *argument, int chunk, int worker) {
    (void)worker;
    const plexus_job *job = argument;
    const card_layer *layer = job->layer;
    int lines = layer->points.style->lines;
    for (int row = chunk * CHUNK; row < MIN((chunk + 1) * CHUNK, layer->points.sprites.count);
         row++)
        for (int k = 0, slot = row * lines; k < lines; k++, slot++)
            layer->depths[slot] = k < job->counts[row]
                                      ? make_line(job, row, job->rows[k][row], &layer->cards[slot])
                                      : 0;
}

void mote_make_plexus(const card_layer *layer, const mote_context *context,
                      const plexus_scratch *scratch) {
    const sprite_set *sprites = &layer->points.sprites;
    const point_style *style = layer->points.style;
    size_t count = (size_t)sprites->count;
    plexus_job job = {layer, .counts = scratch->words, .reaches = (float *)scratch->words + count,
                      .radius = mote_clamp(style->radius * layer->points.sim_scale, 1e-6f, 1e6f)};
    for (int k = 0; k <= style->lines; k++)
        job.rows[k] = scratch->words + (size_t)(k + 2) * count;

    // The style's ranges lie within the search's, so it cannot refuse.
    mote_cloud cloud = {sprites->count, .position = {sprites->position[0], sprites->position[1],
                                                     sprites->position[2]}};
    mote_find_neighbours(scratch->grid, &cloud, NULL, job.radius, style->lines + 1, job.rows,
                         job.counts, NULL);
    mote_parallel_for(context, DIVIDE_UP(sprites->count, CHUNK), find_reaches, &job);
    mote_parallel_for(context, DIVIDE_UP(sprites->count, CHUNK), make_lines, &job);
}
