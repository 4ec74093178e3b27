// Draws a frame's solids on the film: lit, and hiding what is behind them.
//
// A solid with one instance is projected once. The instances of any other are projected anew in
// each band that they meet, so that memory goes with their number and not with their vertices.
#include "render/software/mesh_pass.h"

#include "base/context.h"
#include "base/threads/parallel.h"
#include "render/camera/blur.h"
#include "render/point_set.h"
#include "render/software/raster.h"

#define RUN 64     // primitives that share a range of rows
#define CHUNK 4096 // ranges, or dots

typedef struct figure {
    const mote_solid *solid;
    int corners;
    float radius;            // that holds its vertices, if it has many instances
    projected_point *points; // of its vertices, if it has one
    row_range *ranges;       // for each of its instances, or of its runs if it has one
} figure;

struct figures {
    const mote_drawing *drawing;
    LIST(figure) all;
    int most_vertices; // of a figure with many instances
    float *alphas;
};

typedef struct raster_pass {
    const figures *drawn;
    const hdr_framebuffer *canvas;
    view eye;
    projector onto;
    float seconds; // from the frame's moment
    float weight;
    bool is_first;
    const figure *in_hand;
} raster_pass;

// An instance, ready for its vertices.
typedef struct pose {
    const mote_instance *instance;
    mote_vec3 position;
    mote_mat3 turn;
} pose;

static bool add_figure(arena *memory, figures *drawn, const mote_solid *solid, int capacity) {
    figure made = {.solid = solid, .corners = solid->line_width > 0 ? 2 : 3};
    int ranges = capacity;
    if (capacity <= 1) {
        ranges = solid->index_count / made.corners / RUN + 1;
        made.points = NEW_ARRAY(memory, projected_point, solid->vertex_count + 1);
    } else {
        drawn->most_vertices = MAX(drawn->most_vertices, solid->vertex_count);
        for (int i = 0; i < solid->vertex_count; i++)
            made.radius = MAX(made.radius, mote_vec3_length(solid->vertices[i].position));
    }
    if ((capacity <= 1 && !made.points) || !PUSH(memory, drawn->all, made))
        return false;

    row_range *room = mote_allocate(memory->context, ranges, sizeof *room);
    drawn->all.items[drawn->all.count - 1].ranges = room;
    return room != NULL;
}

figures *mote_figures_create(arena *memory, const mote_drawing *drawing) {
    const mote_geometry *frame = &drawing->frame;
    figures *drawn = NEW(memory, figures);
    if (!drawn)
        return NULL;

    size_t dots = 1;
    for (int i = 0; i < frame->dots_count; i++)
        dots = MAX(dots, (size_t)drawing->effect->systems[frame->dots[i].system].info.capacity);

    drawn->drawing = drawing;
    drawn->alphas = mote_allocate(memory->context, ROUND_UP(dots, 32), sizeof(float));
    bool ok = drawn->alphas != NULL;
    for (int i = 0; ok && i < frame->solid_count; i++)
        ok = add_figure(memory, drawn, &frame->solids[i], solid_capacity(drawing->opaque, i));

    if (!ok)
        mote_figures_destroy(drawn);
    return ok ? drawn : NULL;
}

void mote_figures_destroy(figures *drawn) {
    if (!drawn)
        return;

    const mote_context *context = drawn->drawing->effect->context;
    mote_release(context, drawn->alphas);
    for (int i = 0; i < drawn->all.count; i++)
        mote_release(context, drawn->all.items[i].ranges);
}

size_t mote_figures_scratch_size(const figures *drawn, const hdr_framebuffer *canvas) {
    return (size_t)canvas->levels[0].width * RASTER_BAND * (sizeof(pixel_samples) + sizeof(bool)) +
           drawn->most_vertices * sizeof(projected_point);
}

static mote_vec3 position_in(const raster_pass *job, const mote_instance *instance) {
    return mote_vec3_add_scaled(instance->position, instance->velocity, job->seconds);
}

static pose pose_of(const raster_pass *job, const mote_instance *instance) {
    return (pose){instance, position_in(job, instance), mote_mat3_from_quat(instance->rotation)};
}

static void project_vertices(const raster_pass *job, const mote_solid *solid, const pose *placed,
                             projected_point *points) {
    projected_point origin = project_point(&job->onto, placed->position);
    projected_point axes[3];
    for (int k = 0; k < 3; k++)
        axes[k] = project_vector(&job->onto,
                                 mote_vec3_scale(placed->turn.columns[k], placed->instance->scale));

    // Cloth is in the world's own frame, perhaps far from its origin, so the camera goes first.
    for (int i = 0; i < solid->vertex_count; i++) {
        mote_vec3 at = solid->vertices[i].position;
        points[i] =
            solid->deforms
                ? project_point(&job->onto, at)
                : projected_sum(projected_sum(projected_sum(origin, axes[0], at.x), axes[1], at.y),
                                axes[2], at.z);
    }
}

// A direct light, some of which comes through from behind; the sky's; and a sheen.
static mote_vec3 shade(const mote_light *light, mote_vec3 color, mote_vec3 normal,
                       mote_vec3 to_eye) {
    float facing = mote_vec3_dot(normal, light->from);
    float direct = facing > 0 ? facing * (0.3f + 0.7f * facing) : -0.12f * facing;
    mote_vec3 falling =
        mote_vec3_scale(light->ambient, 1 + 0.6f * mote_vec3_dot(normal, light->sky));
    falling = mote_vec3_add_scaled(falling, light->color, direct);

    float sheen = mote_vec3_dot(normal, mote_vec3_normalize(mote_vec3_add(light->from, to_eye)));
    sheen = sheen > 0.5f ? sheen : 0; // below which its power is all but a denormal
    for (int i = 0; i < 5; i++)
        sheen *= sheen;
    mote_vec3 gloss = mote_vec3_add_scaled(mote_vec3_make(0.03f, 0.03f, 0.03f), color, 0.44f);
    return mote_vec3_add_scaled(mote_vec3_mul(color, falling), mote_vec3_mul(gloss, light->color),
                                sheen);
}

static mote_vec3 light_vertex(const raster_pass *job, const pose *placed, const mote_vertex *vertex,
                              bool is_back) {
    mote_vec3 normal = mote_mat3_mul_vec3(placed->turn, vertex->normal);
    mote_vec3 at =
        mote_vec3_add_scaled(placed->position, mote_mat3_mul_vec3(placed->turn, vertex->position),
                             placed->instance->scale);
    mote_vec3 to_eye = job->eye.perspective
                           ? mote_vec3_normalize(mote_vec3_sub(job->eye.position, at))
                           : mote_vec3_negate(job->eye.forward);
    return shade(&job->drawn->drawing->frame.light,
                 mote_vec3_mul(vertex->color, placed->instance->color),
                 is_back ? mote_vec3_negate(normal) : normal, to_eye);
}

static float line_radius(const raster_pass *job, const mote_solid *solid) {
    return solid->line_width / 2 * job->drawn->drawing->through.pixels_per_metre;
}

static void draw_primitives(const raster_pass *job, const sample_band *rows, const figure *of,
                            const pose *placed, const projected_point *points, int first, int end) {
    fill_function *fill = LANES_CHOOSE(rows->simd, mote_fill_triangle);
    const mote_solid *solid = of->solid;

    for (int i = first; i < end; i++) {
        const uint32_t *at = solid->indices + (size_t)i * of->corners;
        const projected_point *corners[3] = {&points[at[0]], &points[at[1]],
                                             &points[at[of->corners - 1]]};
        triangle face;
        if (of->corners == 2) {
            mote_vec3 colors[2] = {solid->vertices[at[0]].color, solid->vertices[at[1]].color};
            mote_draw_line(rows, corners, colors, line_radius(job, solid),
                           job->drawn->drawing->through.pixels_per_metre);
        } else if (mote_set_up_triangle(rows, corners, solid->is_closed, &face)) {
            for (int k = 0; k < 3; k++)
                face.lights[k] = light_vertex(job, placed, &solid->vertices[at[k]], face.is_back);
            fill(rows, &face);
        }
    }
}

static int primitive_count(const figure *of) {
    return of->solid->instance_count > 0 ? of->solid->index_count / of->corners : 0;
}

static int range_count(const figure *of) {
    return of->points ? DIVIDE_UP(primitive_count(of), RUN) : of->solid->instance_count;
}

// `spare` has room for an instance's vertices.
static void draw_figure(const raster_pass *job, const sample_band *rows, const figure *of,
                        projected_point *spare) {
    int count = primitive_count(of);
    for (int i = 0, end = range_count(of); i < end; i++) {
        if (!meets(rows, of->ranges[i]))
            continue;

        pose placed = pose_of(job, &of->solid->instances[of->points ? 0 : i]);
        if (of->points) {
            draw_primitives(job, rows, of, &placed, of->points, i * RUN, MIN((i + 1) * RUN, count));
        } else {
            project_vertices(job, of->solid, &placed, spare);
            draw_primitives(job, rows, of, &placed, spare, 0, count);
        }
    }
}

static void draw_band(void *argument, int chunk, int worker) {
    const raster_pass *job = argument;
    const framebuffer_level *level = &job->canvas->levels[0];
    size_t pixels = (size_t)RASTER_BAND * level->width;
    sample_band rows = {.width = level->width,
                        .top = chunk * RASTER_BAND,
                        .bottom = MIN((chunk + 1) * RASTER_BAND, level->height) - 1,
                        .pixels = worker_scratch(job->canvas->context, worker),
                        .simd = job->canvas->context->desc.simd};
    projected_point *spare = (projected_point *)(rows.pixels + pixels);
    rows.is_touched = memset(spare + job->drawn->most_vertices, 0, pixels * sizeof(bool));

    for (int i = 0; i < job->drawn->all.count; i++)
        draw_figure(job, &rows, &job->drawn->all.items[i], spare);
    mote_resolve_band(&rows, job->canvas, job->weight, job->is_first);
}

static row_range rows_of_run(const raster_pass *job, const figure *of, int run) {
    row_range all = NO_ROWS;
    for (int i = run * RUN; i < MIN((run + 1) * RUN, primitive_count(of)); i++) {
        const projected_point *corners[3];
        for (int k = 0; k < of->corners; k++)
            corners[k] = &of->points[of->solid->indices[(size_t)i * of->corners + k]];

        row_range range = mote_rows_of(corners, of->corners, line_radius(job, of->solid));
        all = (row_range){MIN(all.top, range.top), MAX(all.bottom, range.bottom)};
    }
    return all;
}

// Those of the ball that holds it. Within that, y - row * w changes by at most the radius times the
// length of its gradient.
static row_range rows_of_instance(const raster_pass *job, const figure *of,
                                  const mote_instance *instance) {
    const projector *onto = &job->onto;
    projected_point centre = project_point(onto, position_in(job, instance));
    float radius = of->radius * instance->scale;
    if (!(radius > 0 && centre.depth + radius > 0 && centre.depth < FARTHEST))
        return NO_ROWS;

    float nearest = job->eye.perspective ? centre.w - radius : 1;
    if (nearest <= 0)
        return ALL_ROWS;

    float row = centre.y / centre.w;
    float reach = radius * mote_vec3_length(mote_vec3_add_scaled(onto->y, onto->w, -row)) / nearest;
    return (row_range){row - reach, row + reach};
}

static void find_ranges(void *argument, int chunk, int worker) {
    (void)worker;
    const raster_pass *job = argument;
    const figure *of = job->in_hand;
    for (int i = chunk * CHUNK; i < MIN((chunk + 1) * CHUNK, range_count(of)); i++)
        of->ranges[i] = of->points ? rows_of_run(job, of, i)
                                   : rows_of_instance(job, of, &of->solid->instances[i]);
}

static void draw_pass(raster_pass *job) {
    const mote_context *context = job->canvas->context;
    for (int i = 0; i < job->drawn->all.count; i++) {
        const figure *of = job->in_hand = &job->drawn->all.items[i];
        if (of->points && of->solid->instance_count > 0) {
            pose placed = pose_of(job, of->solid->instances);
            project_vertices(job, of->solid, &placed, of->points);
        }
        mote_parallel_for(context, DIVIDE_UP(range_count(of), CHUNK), find_ranges, job);
    }
    mote_parallel_for(context, DIVIDE_UP(job->canvas->levels[0].height, RASTER_BAND), draw_band,
                      job);
}

static bool is_blurred(const mote_drawing *drawing) {
    const lens *through = &drawing->through;
    bool moves = mote_vec3_distance(through->eye.position, through->earlier.position) > 0 ||
                 mote_vec3_distance(through->eye.forward, through->earlier.forward) > 0 ||
                 through->eye.zoom != through->earlier.zoom;

    for (int i = 0; through->shutter > 0 && i < drawing->frame.solid_count; i++) {
        const mote_solid *solid = &drawing->frame.solids[i];
        for (int k = 0; !moves && k < solid->instance_count; k++)
            moves = mote_vec3_length_squared(solid->instances[k].velocity) > 0;
    }
    return moves || through->eye.lens_radius > 0;
}

void mote_draw_figures(figures *drawn, hdr_framebuffer *canvas) {
    int passes = is_blurred(drawn->drawing) ? BLUR_PASSES : 1;
    for (int i = 0; i < passes; i++) {
        blur_pass part = mote_blur_pass(&drawn->drawing->through, i, passes);
        raster_pass job = {.drawn = drawn,
                           .canvas = canvas,
                           .eye = part.eye,
                           .onto = projector_of(&part.eye, &canvas->levels[0], part.lens_offset),
                           .seconds = part.seconds,
                           .weight = 1 / (float)passes,
                           .is_first = i == 0};
        draw_pass(&job);
    }
}

typedef struct hiding {
    const hdr_framebuffer *canvas;
    projector onto;
    const sprite_set *dots;
    float *alphas;
} hiding;

// A dot is a ball, so one on a surface shows.
static void hide_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const hiding *job = argument;
    const framebuffer_level *level = &job->canvas->levels[0];
    const sprite_set *dots = job->dots;

    for (int row = chunk * CHUNK; row < MIN((chunk + 1) * CHUNK, dots->count); row++) {
        projected_point at = project_point(&job->onto, vector_at(dots->position, row));
        int x = (int)mote_clamp(at.x / at.w + 0.5f, 0, (float)level->width - 1);
        int y = (int)mote_clamp(at.y / at.w + 0.5f, 0, (float)level->height - 1);
        float radius = dots->size / 2 * (dots->scale ? dots->scale[row] : 1);
        bool shows = at.depth - radius < job->canvas->depths[(size_t)y * level->stride + x];
        job->alphas[row] = !shows ? 0 : dots->color[3] ? dots->color[3][row] : 1;
    }
}

void mote_hide_dots(figures *drawn, const hdr_framebuffer *canvas, sprite_set *dots) {
    const view *eye = &drawn->drawing->through.eye;
    hiding job = {canvas, projector_of(eye, &canvas->levels[0], (mote_vec2){0}), dots,
                  drawn->alphas};
    mote_parallel_for(canvas->context, DIVIDE_UP(dots->count, CHUNK), hide_chunk, &job);
    dots->color[3] = drawn->alphas;
}
