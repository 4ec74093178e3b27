// The mesh pass: draws a frame's solids into the framebuffer, lit and depth tested.
//
// A solid with one instance is projected once. The instances of any other are projected anew in
// each band that they overlap, so that memory grows with their number and not with their vertices.
#include "render/software/mesh_pass.h"

#include "base/context.h"
#include "base/threads/parallel.h"
#include "render/camera/blur.h"
#include "render/geometry/lighting.h"
#include "render/point_set.h"
#include "render/software/raster.h"

#define RUN 64     // primitives that share a range of rows
#define CHUNK 4096 // ranges, or dots

typedef struct raster_mesh {
    const mote_solid *solid;
    int corners;
    float radius;            // of its bounding sphere, if it has many instances
    projected_point *points; // of its vertices, if it has one
    row_range *ranges;       // for each of its instances, or of its runs if it has one
} raster_mesh;

struct mesh_pass {
    const mote_drawing *drawing;
    LIST(raster_mesh) all;
    int max_vertices; // of a mesh with many instances
    float *alphas;
};

typedef struct raster_job {
    const mesh_pass *meshes;
    const hdr_framebuffer *framebuffer;
    view eye;
    projector to_screen;
    float seconds; // after the frame's time
    float weight;
    bool is_first;
    const raster_mesh *current;
} raster_job;

// An instance, ready for its vertices.
typedef struct pose {
    const mote_instance *instance;
    mote_vec3 position;
    mote_mat3 rotation;
} pose;

static bool add_mesh(arena *memory, mesh_pass *meshes, const mote_solid *solid, int capacity) {
    raster_mesh added = {.solid = solid, .corners = solid->line_width > 0 ? 2 : 3};
    if (capacity <= 1) {
        added.points = NEW_ARRAY(memory, projected_point, solid->vertex_count + 1);
    } else {
        meshes->max_vertices = MAX(meshes->max_vertices, solid->vertex_count);
        for (int i = 0; i < solid->vertex_count; i++)
            added.radius = MAX(added.radius, mote_vec3_length(solid->vertices[i].position));
    }
    return (capacity > 1 || added.points) && PUSH(memory, meshes->all, added);
}

mesh_pass *mote_mesh_pass_create(arena *memory, const mote_drawing *drawing) {
    const mote_geometry *frame = &drawing->frame;
    mesh_pass *meshes = NEW(memory, mesh_pass);
    if (!meshes)
        return NULL;

    meshes->drawing = drawing;
    for (int i = 0; i < frame->solid_count; i++)
        if (!add_mesh(memory, meshes, &frame->solids[i], solid_capacity(drawing->opaque, i)))
            return NULL;
    return meshes;
}

bool mote_mesh_pass_reserve(mesh_pass *meshes) {
    const mote_drawing *drawing = meshes->drawing;
    const mote_context *context = drawing->effect->context;
    for (int i = 0; i < meshes->all.count; i++) {
        raster_mesh *item = &meshes->all.items[i];
        int ranges = item->points ? item->solid->index_count / item->corners / RUN + 1
                                  : solid_capacity(drawing->opaque, i);
        if (!mote_replace(context, &item->ranges, ranges, sizeof *item->ranges))
            return false;
    }

    size_t dots = 1;
    for (int i = 0; i < drawing->frame.dots_count; i++)
        dots = MAX(dots, (size_t)drawing->capacities[drawing->frame.dots[i].system]);
    return mote_replace(context, &meshes->alphas, ROUND_UP(dots, 32), sizeof(float));
}

void mote_mesh_pass_destroy(mesh_pass *meshes) {
    if (!meshes)
        return;

    const mote_context *context = meshes->drawing->effect->context;
    mote_release(context, meshes->alphas);
    for (int i = 0; i < meshes->all.count; i++)
        mote_release(context, meshes->all.items[i].ranges);
}

size_t mote_mesh_pass_scratch_size(const mesh_pass *meshes, const hdr_framebuffer *framebuffer) {
    return (size_t)framebuffer->levels[0].width * RASTER_BAND *
               (sizeof(pixel_samples) + sizeof(bool)) +
           meshes->max_vertices * sizeof(projected_point);
}

static mote_vec3 position_in(const raster_job *job, const mote_instance *instance) {
    return mote_vec3_add_scaled(instance->position, instance->velocity, job->seconds);
}

static pose pose_of(const raster_job *job, const mote_instance *instance) {
    return (pose){instance, position_in(job, instance), mote_mat3_from_quat(instance->rotation)};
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

static mote_vec3 light_vertex(const raster_job *job, const pose *placed, const mote_vertex *vertex,
                              bool is_back) {
    mote_vec3 normal = mote_mat3_mul_vec3(placed->rotation, vertex->normal);
    mote_vec3 at = mote_vec3_add_scaled(placed->position,
                                        mote_mat3_mul_vec3(placed->rotation, vertex->position),
                                        placed->instance->scale);
    return shade_surface(
        &job->meshes->drawing->frame.light, mote_vec3_mul(vertex->color, placed->instance->color),
        is_back ? mote_vec3_negate(normal) : normal, direction_to_eye(&job->eye, at));
}

static float line_radius(const raster_job *job, const mote_solid *solid) {
    return solid->line_width / 2 * job->meshes->drawing->lens.pixels_per_metre;
}

static void draw_primitives(const raster_job *job, const sample_band *rows, const raster_mesh *item,
                            const pose *placed, const projected_point *points, int first, int end) {
    fill_function *fill = LANES_CHOOSE(rows->simd, mote_fill_triangle);
    const mote_solid *solid = item->solid;

    for (int i = first; i < end; i++) {
        const uint32_t *at = solid->indices + (size_t)i * item->corners;
        const projected_point *corners[3] = {&points[at[0]], &points[at[1]],
                                             &points[at[item->corners - 1]]};
        triangle face;
        if (item->corners == 2) {
            mote_vec3 colors[2] = {solid->vertices[at[0]].color, solid->vertices[at[1]].color};
            mote_draw_line(rows, corners, colors, line_radius(job, solid),
                           job->meshes->drawing->lens.pixels_per_metre);
        } else if (mote_set_up_triangle(rows, corners, solid->is_closed, &face)) {
            for (int k = 0; k < 3; k++)
                face.lights[k] = light_vertex(job, placed, &solid->vertices[at[k]], face.is_back);
            fill(rows, &face);
        }
    }
}

static int primitive_count(const raster_mesh *item) {
    return item->solid->instance_count > 0 ? item->solid->index_count / item->corners : 0;
}

static int range_count(const raster_mesh *item) {
    return item->points ? DIVIDE_UP(primitive_count(item), RUN) : item->solid->instance_count;
}

// `spare` has room for an instance's vertices.
static void draw_mesh(const raster_job *job, const sample_band *rows, const raster_mesh *item,
                      projected_point *spare) {
    int count = primitive_count(item);
    for (int i = 0, end = range_count(item); i < end; i++) {
        if (!overlaps_band(rows, item->ranges[i]))
            continue;

        pose placed = pose_of(job, &item->solid->instances[item->points ? 0 : i]);
        if (item->points) {
            draw_primitives(job, rows, item, &placed, item->points, i * RUN,
                            MIN((i + 1) * RUN, count));
        } else {
            project_vertices(job, item->solid, &placed, spare);
            draw_primitives(job, rows, item, &placed, spare, 0, count);
        }
    }
}

static void draw_band(void *argument, int chunk, int worker) {
    const raster_job *job = argument;
    const framebuffer_level *level = &job->framebuffer->levels[0];
    size_t pixels = (size_t)RASTER_BAND * level->width;
    sample_band rows = {.width = level->width,
                        .top = chunk * RASTER_BAND,
                        .bottom = MIN((chunk + 1) * RASTER_BAND, level->height) - 1,
                        .pixels = worker_scratch(job->framebuffer->context, worker),
                        .simd = job->framebuffer->context->desc.simd};
    projected_point *spare = (projected_point *)(rows.pixels + pixels);
    rows.is_touched = memset(spare + job->meshes->max_vertices, 0, pixels * sizeof(bool));

    for (int i = 0; i < job->meshes->all.count; i++)
        draw_mesh(job, &rows, &job->meshes->all.items[i], spare);
    mote_resolve_band(&rows, job->framebuffer, job->weight, job->is_first);
}

static row_range rows_of_run(const raster_job *job, const raster_mesh *item, int run) {
    row_range all = NO_ROWS;
    for (int i = run * RUN; i < MIN((run + 1) * RUN, primitive_count(item)); i++) {
        const projected_point *corners[3];
        for (int k = 0; k < item->corners; k++)
            corners[k] = &item->points[item->solid->indices[(size_t)i * item->corners + k]];

        row_range range = mote_rows_of(corners, item->corners, line_radius(job, item->solid));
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

    float nearest = job->eye.perspective ? centre.w - radius : 1;
    if (nearest <= 0)
        return ALL_ROWS;

    float row = centre.y / centre.w;
    float reach =
        radius * mote_vec3_length(mote_vec3_add_scaled(to_screen->y, to_screen->w, -row)) / nearest;
    return (row_range){row - reach, row + reach};
}

static void find_ranges(void *argument, int chunk, int worker) {
    (void)worker;
    const raster_job *job = argument;
    const raster_mesh *item = job->current;
    for (int i = chunk * CHUNK; i < MIN((chunk + 1) * CHUNK, range_count(item)); i++)
        item->ranges[i] = item->points ? rows_of_run(job, item, i)
                                       : rows_of_instance(job, item, &item->solid->instances[i]);
}

static void draw_pass(raster_job *job) {
    const mote_context *context = job->framebuffer->context;
    for (int i = 0; i < job->meshes->all.count; i++) {
        const raster_mesh *item = job->current = &job->meshes->all.items[i];
        if (item->points && item->solid->instance_count > 0) {
            pose placed = pose_of(job, item->solid->instances);
            project_vertices(job, item->solid, &placed, item->points);
        }
        mote_parallel_for(context, DIVIDE_UP(range_count(item), CHUNK), find_ranges, job);
    }
    mote_parallel_for(context, DIVIDE_UP(job->framebuffer->levels[0].height, RASTER_BAND),
                      draw_band, job);
}

static bool is_blurred(const mote_drawing *drawing) {
    const frame_camera *lens = &drawing->lens;
    bool moves = mote_vec3_distance(lens->eye.position, lens->earlier.position) > 0 ||
                 mote_vec3_distance(lens->eye.forward, lens->earlier.forward) > 0 ||
                 lens->eye.zoom != lens->earlier.zoom;

    for (int i = 0; lens->shutter > 0 && i < drawing->frame.solid_count; i++) {
        const mote_solid *solid = &drawing->frame.solids[i];
        for (int k = 0; !moves && k < solid->instance_count; k++)
            moves = mote_vec3_length_squared(solid->instances[k].velocity) > 0;
    }
    return moves || lens->eye.lens_radius > 0;
}

void mote_mesh_pass_draw(mesh_pass *meshes, hdr_framebuffer *framebuffer) {
    int passes = is_blurred(meshes->drawing) ? BLUR_PASSES : 1;
    for (int i = 0; i < passes; i++) {
        blur_pass blur = mote_blur_pass(&meshes->drawing->lens, i, passes);
        raster_job job = {.meshes = meshes,
                          .framebuffer = framebuffer,
                          .eye = blur.eye,
                          .to_screen =
                              projector_of(&blur.eye, &framebuffer->levels[0], blur.lens_offset),
                          .seconds = blur.seconds,
                          .weight = 1 / (float)passes,
                          .is_first = i == 0};
        draw_pass(&job);
    }
}

typedef struct occlusion_job {
    const hdr_framebuffer *framebuffer;
    projector to_screen;
    const sprite_set *dots;
    float *alphas;
} occlusion_job;

// A dot is a ball, so one on a surface shows.
static void occlude_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const occlusion_job *job = argument;
    const framebuffer_level *level = &job->framebuffer->levels[0];
    const sprite_set *dots = job->dots;

    for (int row = chunk * CHUNK; row < MIN((chunk + 1) * CHUNK, dots->count); row++) {
        projected_point at = project_point(&job->to_screen, vector_at(dots->position, row));
        int x = (int)mote_clamp(at.x / at.w + 0.5f, 0, (float)level->width - 1);
        int y = (int)mote_clamp(at.y / at.w + 0.5f, 0, (float)level->height - 1);
        float radius = dots->size / 2 * (dots->scale ? dots->scale[row] : 1);
        bool shows = at.depth - radius < job->framebuffer->depths[(size_t)y * level->stride + x];
        job->alphas[row] = !shows ? 0 : dots->color[3] ? dots->color[3][row] : 1;
    }
}

void mote_occlude_dots(mesh_pass *meshes, const hdr_framebuffer *framebuffer, sprite_set *dots) {
    const view *eye = &meshes->drawing->lens.eye;
    occlusion_job job = {framebuffer, projector_of(eye, &framebuffer->levels[0], (mote_vec2){0}),
                         dots, meshes->alphas};
    mote_parallel_for(framebuffer->context, DIVIDE_UP(dots->count, CHUNK), occlude_chunk, &job);
    dots->color[3] = meshes->alphas;
}
