// Rasterises a frame's solids, with a task for each band of rows.
//
// A solid with one instance is projected once. The instances of any other are projected anew in
// each band that they overlap, so that memory grows with their number and not with their vertices.
#include "render/software/solid_raster.h"

#include "base/context.h"
#include "base/threads/parallel.h"
#include "render/point_set.h"

// A piece is an instance, or a run of the primitives of a solid that has only one.
#define RUN 64
#define CHUNK 4096 // pieces
#define MOST_BANDS (FRAMEBUFFER_MAX_SIZE / RASTER_BAND)
#define AHEAD 6 // pieces, whose instances are prefetched

typedef struct piece {
    uint16_t first_band, last_band;
    uint16_t number; // within its chunk
} piece;

// The pieces of a chunk that can be seen, in the order of their first bands.
typedef struct piece_chunk {
    int count;
    int tallest; // of their differences between the last band and the first
    piece pieces[CHUNK];
} piece_chunk;

typedef struct raster_mesh {
    const mote_solid *solid;
    int corners;
    bool is_sphere;
    float radius;            // of its bounding sphere, if it has no `points`
    projected_point *points; // of its vertices, if it has one instance
    piece_chunk *chunks;
    const mesh_skin *skin; // NULL if it has no texture
    mipmap texture;
} raster_mesh;

struct solid_raster {
    const mote_drawing *drawing;
    LIST(raster_mesh) all;
    int max_vertices; // of a mesh with many instances
};

typedef struct raster_job {
    const solid_raster *raster;
    const mote_context *context;
    const solid_view *seen;
    projector to_screen;
    sample_band rows; // what all bands have in common
    const raster_fills *fills;
    band_sink *sink;
    const void *argument;
    const raster_mesh *current;
} raster_job;

// An instance, ready for its vertices.
typedef struct pose {
    const mote_instance *instance;
    mote_vec3 position;
    mote_mat3 rotation;
    mote_mat3 to_view; // of its normals
} pose;

static bool add_mesh(arena *memory, solid_raster *raster, int number) {
    const mote_solid *solid = &raster->drawing->frame.solids[number];
    const solid_source *from = &raster->drawing->opaque->sources.items[number];
    raster_mesh added = {solid, solid->line_width > 0 ? 2 : 3, from->is_sphere, 0.5f,
                         .skin = from->skin.uvs ? &from->skin : NULL};
    if (added.skin && !mote_make_mipmap(memory, &added.skin->image, &added.texture))
        return false;

    bool is_single = from->capacity <= 1 && !added.is_sphere;
    if (is_single) {
        added.points = NEW_ARRAY(memory, projected_point, solid->vertex_count + 1);
    } else if (!added.is_sphere) {
        raster->max_vertices = MAX(raster->max_vertices, solid->vertex_count);
        for (int i = 0; i < solid->vertex_count; i++)
            added.radius = MAX(added.radius, mote_vec3_length(solid->vertices[i].position));
    }
    return (!is_single || added.points) && PUSH(memory, raster->all, added);
}

solid_raster *mote_solid_raster_create(arena *memory, const mote_drawing *drawing) {
    solid_raster *raster = NEW(memory, solid_raster);
    if (!raster)
        return NULL;

    raster->drawing = drawing;
    for (int i = 0; i < drawing->frame.solid_count; i++)
        if (!add_mesh(memory, raster, i))
            return NULL;
    return raster;
}

bool mote_solid_raster_reserve(solid_raster *raster) {
    const mote_drawing *drawing = raster->drawing;
    for (int i = 0; i < raster->all.count; i++) {
        raster_mesh *item = &raster->all.items[i];
        int pieces = item->points ? item->solid->index_count / item->corners / RUN
                                  : solid_capacity(drawing->opaque, i);
        if (!mote_replace(drawing->effect->context, &item->chunks, pieces / CHUNK + 1,
                          sizeof *item->chunks))
            return false;
    }
    return true;
}

void mote_solid_raster_destroy(solid_raster *raster) {
    for (int i = 0; raster && i < raster->all.count; i++)
        mote_release(raster->drawing->effect->context, raster->all.items[i].chunks);
}

size_t mote_solid_raster_scratch_size(const solid_raster *raster, int width) {
    size_t band = (size_t)width * RASTER_BAND * (sizeof(pixel_samples) + sizeof(bool)) +
                  raster->max_vertices * sizeof(projected_point);
    return MAX(band, sizeof(piece_chunk) + (MOST_BANDS + 1) * sizeof(int));
}

static mote_vec3 position_in(const raster_job *job, const mote_instance *instance) {
    return mote_vec3_add_scaled(instance->position, instance->velocity, job->seen->seconds);
}

static pose pose_of(const raster_job *job, const mote_instance *instance) {
    pose placed = {instance, position_in(job, instance),
                   .rotation = mote_mat3_from_quat(instance->rotation)};
    for (int k = 0; k < 3; k++)
        placed.to_view.columns[k] = view_vector(&job->seen->eye, placed.rotation.columns[k]);
    return placed;
}

static void project_vertices(const raster_job *job, const mote_solid *solid, const pose *placed,
                             projected_point *points) {
    projected_point origin = project_point(&job->to_screen, placed->position);
    projected_point axes[3];
    for (int k = 0; k < 3; k++)
        axes[k] = project_vector(
            &job->to_screen, mote_vec3_scale(placed->rotation.columns[k], placed->instance->scale));

    // Cloth is in world space, perhaps far from the origin, so the camera's position is subtracted
    // first.
    for (int i = 0; i < solid->vertex_count; i++) {
        mote_vec3 at = solid->vertices[i].position;
        points[i] =
            solid->deforms
                ? project_point(&job->to_screen,
                                mote_vec3_add_scaled(placed->position,
                                                     mote_mat3_mul_vec3(placed->rotation, at),
                                                     placed->instance->scale))
                : projected_sum(projected_sum(projected_sum(origin, axes[0], at.x), axes[1], at.y),
                                axes[2], at.z);
    }
}

// An instance has one level of its mipmap, which suits its centre.
static skin_taps taps_of(const raster_job *job, const raster_mesh *item, const pose *placed) {
    float pixel = project_point(&job->to_screen, placed->position).w / job->rows.pixels_per_metre;
    float level =
        mipmap_level_for(&item->texture, item->skin->density * pixel / placed->instance->scale);
    const mipmap_level *finer = item->texture.levels.items + (int)level;
    float coarser = level - (float)(int)level;
    return (skin_taps){{tap_of(finer, 0, 1 - coarser), tap_of(finer + (coarser > 0), 0, coarser)},
                       item->texture.peak};
}

static mote_vec3 color_of(const sample_band *rows, const mote_instance *instance, mote_vec3 own) {
    return rows->shows_velocity ? instance->velocity : mote_vec3_mul(own, instance->color);
}

static void dress_triangle(const sample_band *rows, const mote_solid *solid, const pose *placed,
                           const uint32_t at[3], triangle *face) {
    for (int k = 0; k < 3; k++) {
        const mote_vertex *vertex = &solid->vertices[at[k]];
        mote_vec3 normal = mote_mat3_mul_vec3(placed->to_view, vertex->normal);
        face->colors[k] = color_of(rows, placed->instance, vertex->color);
        face->normals[k] = face->is_back ? mote_vec3_negate(normal) : normal;
    }
}

static void draw_primitives(const raster_job *job, const sample_band *rows, const raster_mesh *item,
                            const pose *placed, const projected_point *points, int first, int end) {
    const mote_solid *solid = item->solid;
    skin_taps taps;
    if (item->skin)
        taps = taps_of(job, item, placed);

    for (int i = first; i < end; i++) {
        const uint32_t *at = solid->indices + (size_t)i * item->corners;
        const projected_point *corners[3] = {&points[at[0]], &points[at[1]],
                                             &points[at[item->corners - 1]]};
        triangle face;
        if (item->corners == 2) {
            mote_vec3 colors[2] = {color_of(rows, placed->instance, solid->vertices[at[0]].color),
                                   color_of(rows, placed->instance, solid->vertices[at[1]].color)};
            mote_draw_line(rows, corners, colors, solid->line_width);
        } else if (mote_set_up_triangle(rows, corners, solid->is_closed, &face)) {
            if (!rows->heights)
                dress_triangle(rows, solid, placed, at, &face);
            face.skin = item->skin ? &taps : NULL;
            for (int k = 0; item->skin && k < 3; k++)
                face.uvs[k] = item->skin->uvs[at[k]];
            job->fills->triangle(rows, &face);
        }
    }
}

static int primitive_count(const raster_mesh *item) {
    return item->solid->instance_count > 0 ? item->solid->index_count / item->corners : 0;
}

static int piece_count(const raster_mesh *item) {
    return item->points ? DIVIDE_UP(primitive_count(item), RUN) : item->solid->instance_count;
}

// `spare` has room for an instance's vertices.
static void draw_piece(const raster_job *job, const sample_band *rows, const raster_mesh *item,
                       int number, projected_point *spare) {
    const mote_instance *instance = &item->solid->instances[item->points ? 0 : number];
    if (item->is_sphere) {
        sphere ball;
        ball.color = rows->shows_velocity ? instance->velocity : instance->color;
        if (mote_set_up_sphere(rows, project_point(&job->to_screen, position_in(job, instance)),
                               instance->scale / 2, &ball))
            job->fills->sphere(rows, &ball);
        return;
    }

    int count = primitive_count(item);
    pose placed = pose_of(job, instance);
    if (item->points) {
        draw_primitives(job, rows, item, &placed, item->points, number * RUN,
                        MIN((number + 1) * RUN, count));
    } else {
        project_vertices(job, item->solid, &placed, spare);
        draw_primitives(job, rows, item, &placed, spare, 0, count);
    }
}

static const piece *first_from(const piece_chunk *chunk, int band) {
    int low = 0;
    for (int high = chunk->count; low < high;) {
        int middle = (low + high) / 2;
        if (chunk->pieces[middle].first_band < band)
            low = middle + 1;
        else
            high = middle;
    }
    return chunk->pieces + low;
}

static void draw_mesh(const raster_job *job, const sample_band *rows, const raster_mesh *item,
                      projected_point *spare) {
    int band = rows->top / RASTER_BAND;
    for (int first = 0; first < piece_count(item); first += CHUNK) {
        const piece_chunk *chunk = &item->chunks[first / CHUNK];
        const piece *end = first_from(chunk, band + 1);
        for (const piece *next = first_from(chunk, band - chunk->tallest); next < end; next++) {
            if (!item->points && end - next > AHEAD) {
                PREFETCH(&item->solid->instances[first + next[AHEAD].number]);
                PREFETCH(&item->solid->instances[first + next[AHEAD].number].velocity.z);
            }
            if (next->last_band >= band)
                draw_piece(job, rows, item, first + next->number, spare);
        }
    }
}

static void draw_band(void *argument, int band, int worker) {
    const raster_job *job = argument;
    sample_band rows = job->rows;
    size_t pixels = rows.heights ? 0 : (size_t)RASTER_BAND * rows.width;
    rows.top = band * RASTER_BAND;
    rows.bottom = MIN(rows.top + RASTER_BAND, job->seen->height) - 1;
    rows.pixels = worker_scratch(job->context, worker);
    projected_point *spare = (projected_point *)(rows.pixels + pixels);
    rows.is_touched = memset(spare + job->raster->max_vertices, 0, pixels * sizeof(bool));
    for (int y = rows.top; rows.heights && y <= rows.bottom; y++)
        memset(rows.heights + (ptrdiff_t)y * rows.stride, 0, rows.width * sizeof(float));

    for (int i = 0; i < job->raster->all.count; i++) {
        rows.solid = (float)i;
        draw_mesh(job, &rows, &job->raster->all.items[i], spare);
    }
    if (job->sink)
        job->sink(job->argument, &rows);
}

static row_range rows_of_run(const raster_job *job, const raster_mesh *item, int run) {
    float radius = item->solid->line_width / 2 * job->rows.pixels_per_metre;
    row_range all = NO_ROWS;
    for (int i = run * RUN; i < MIN((run + 1) * RUN, primitive_count(item)); i++) {
        const projected_point *corners[3];
        for (int k = 0; k < item->corners; k++)
            corners[k] = &item->points[item->solid->indices[(size_t)i * item->corners + k]];

        row_range range = mote_rows_of(corners, item->corners, radius);
        all = (row_range){MIN(all.top, range.top), MAX(all.bottom, range.bottom)};
    }
    return all;
}

// The rows of the instance's bounding sphere. Within the sphere, y - row * w changes by at most the
// radius times the length of its gradient.
static row_range rows_of_instance(const raster_job *job, const raster_mesh *item,
                                  const mote_instance *instance) {
    const projector *to_screen = &job->to_screen;
    projected_point centre = project_point(to_screen, position_in(job, instance));
    float radius = item->radius * instance->scale;
    if (!(radius > 0 && centre.depth + radius > 0 && centre.depth < FARTHEST))
        return NO_ROWS;

    float nearest = job->rows.perspective ? centre.w - radius : 1;
    if (nearest <= 0)
        return ALL_ROWS;

    float row = centre.y / centre.w;
    float reach =
        radius * mote_vec3_length(mote_vec3_add_scaled(to_screen->y, to_screen->w, -row)) / nearest;
    return (row_range){row - reach, row + reach};
}

// A counting sort.
static void sort_pieces(void *argument, int number, int worker) {
    const raster_job *job = argument;
    const raster_mesh *item = job->current;
    piece_chunk *found = worker_scratch(job->context, worker), *sorted = &item->chunks[number];
    int bands = DIVIDE_UP(job->seen->height, RASTER_BAND);
    int *starts = memset(found + 1, 0, (bands + 1) * sizeof *starts);
    float last_row = (float)(job->seen->height - 1);
    int count = 0, tallest = 0;

    for (int i = number * CHUNK; i < MIN((number + 1) * CHUNK, piece_count(item)); i++) {
        row_range range = item->points ? rows_of_run(job, item, i)
                                       : rows_of_instance(job, item, &item->solid->instances[i]);
        if (!(range.top < last_row + 0.5f && range.bottom > -0.5f))
            continue;

        int first = (int)mote_clamp(range.top + 0.5f, 0, last_row) / RASTER_BAND;
        int last = (int)mote_clamp(range.bottom + 0.5f, 0, last_row) / RASTER_BAND;
        found->pieces[count++] = (piece){(uint16_t)first, (uint16_t)last, (uint16_t)(i % CHUNK)};
        starts[first + 1]++;
        tallest = MAX(tallest, last - first);
    }

    for (int band = 0; band < bands; band++)
        starts[band + 1] += starts[band];
    for (int i = 0; i < count; i++)
        sorted->pieces[starts[found->pieces[i].first_band]++] = found->pieces[i];
    sorted->count = count;
    sorted->tallest = tallest;
}

static raster_job job_of(const solid_raster *raster, const solid_view *seen) {
    const mote_context *context = raster->drawing->effect->context;
    framebuffer_level level = {.width = seen->width, .height = seen->height};
    return (raster_job){
        raster, context, seen, projector_of(&seen->eye, &level, seen->lens_offset),
        .rows = {.width = seen->width,
                 .shows_velocity = seen->shows_velocity,
                 .shows_textures = !seen->shows_velocity && !raster->drawing->is_sharp,
                 .perspective = seen->eye.perspective,
                 .pixels_per_metre = seen->eye.zoom * (float)seen->height,
                 .centre = {(float)(seen->width - 1) / 2, (float)(seen->height - 1) / 2}}};
}

static void rasterise(raster_job *job) {
    for (int i = 0; i < job->raster->all.count; i++) {
        const raster_mesh *item = job->current = &job->raster->all.items[i];
        if (item->points && item->solid->instance_count > 0) {
            pose placed = pose_of(job, item->solid->instances);
            project_vertices(job, item->solid, &placed, item->points);
        }
        mote_parallel_for(job->context, DIVIDE_UP(piece_count(item), CHUNK), sort_pieces, job);
    }
    mote_parallel_for(job->context, DIVIDE_UP(job->seen->height, RASTER_BAND), draw_band, job);
}

void mote_rasterise_solids(solid_raster *raster, const solid_view *seen, band_sink *sink,
                           const void *argument) {
    raster_job job = job_of(raster, seen);
    job.fills = LANES_CHOOSE(job.context->desc.simd, mote_sample_fills);
    job.sink = sink;
    job.argument = argument;
    rasterise(&job);
}

void mote_rasterise_shadows(solid_raster *raster, float seconds, const planar_image *maps) {
    shadow_tile tiles[MAX_SHADOWS * CUBE_FACES];
    int count = mote_list_shadow_tiles(&raster->drawing->lights, maps->width, tiles);
    for (const shadow_tile *tile = tiles; tile < tiles + count; tile++) {
        solid_view seen = {tile->eye, .seconds = seconds, tile->side, tile->side};
        raster_job job = job_of(raster, &seen);
        job.fills = LANES_CHOOSE(job.context->desc.simd, mote_shadow_fills);
        job.rows.heights = planar_row(maps, 0, tile->top) + tile->left;
        job.rows.stride = maps->stride;
        job.rows.end = tile->end;
        rasterise(&job);
    }
}
