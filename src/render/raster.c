// Rasterises figures a band of rows at a time, at several samples in each pixel.
//
// Triangles are tested in homogeneous coordinates, so those that pass the camera need no clipping
// (Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997).
#include "render/raster.h"

#include "base/context.h"
#include "base/parallel.h"

#define BAND 8 // rows
#define SAMPLES 8

// A line is cut off this near the camera, as a share of the depth of its far end.
#define NEAREST 1e-4f

// In sixteenths of a pixel. No two share a row or a column.
static const int8_t offsets[SAMPLES][2] = {{1, -3}, {-1, 3},  {5, 1}, {-3, -5},
                                           {-5, 5}, {-7, -1}, {3, 7}, {7, -7}};

typedef struct sample {
    mote_vec3 light;
    float depth;
} sample;

typedef struct raster_job {
    const film *canvas;
    const figure *figures;
    int count;
    float *depths;
} raster_job;

typedef struct band {
    int width;
    int top;
    int bottom; // its last row
    sample *samples;
    bool *is_touched; // for each pixel; the samples of the others hold anything
} band;

typedef struct pixel_box {
    int left, right, top, bottom; // all included
} pixel_box;

size_t mote_raster_scratch_size(const film *canvas) {
    return (size_t)canvas->levels[0].width * BAND * (SAMPLES * sizeof(sample) + sizeof(bool));
}

static sample *touch(const band *rows, int x, int y) {
    int pixel = (y - rows->top) * rows->width + x;
    sample *samples = rows->samples + (size_t)pixel * SAMPLES;
    for (int i = 0; i < SAMPLES && !rows->is_touched[pixel]; i++)
        samples[i] = (sample){.depth = INFINITY};

    rows->is_touched[pixel] = true;
    return samples;
}

// The band's pixels that have any part within these bounds.
static pixel_box clip(const band *rows, float left, float right, row_range range) {
    return (pixel_box){
        (int)ceilf(mote_clamp(left - 0.5f, 0, (float)rows->width)),
        (int)floorf(mote_clamp(right + 0.5f, -1, (float)rows->width - 1)),
        (int)ceilf(mote_clamp(range.top - 0.5f, (float)rows->top, (float)rows->bottom + 1)),
        (int)floorf(mote_clamp(range.bottom + 0.5f, -1, (float)rows->bottom))};
}

static float line_radius(const figure *of, float w) {
    return MAX(of->radius * of->pixels_per_metre / w, 0.5f);
}

// Empty if the primitive cannot be seen.
static row_range rows_of(const figure *of, int index) {
    row_range range = {INFINITY, -INFINITY};
    int behind = 0;
    for (int k = 0; k < of->corners; k++) {
        const vertex *corner = &of->vertices[of->indices[index * of->corners + k]];
        if (isnan(corner->depth))
            return (row_range){INFINITY, -INFINITY};

        float margin = of->corners == 2 ? line_radius(of, corner->w) : 0;
        range.top = MIN(range.top, corner->y / corner->w - margin);
        range.bottom = MAX(range.bottom, corner->y / corner->w + margin);
        behind += corner->depth <= 0;
    }

    if (behind == of->corners)
        return (row_range){INFINITY, -INFINITY};
    return behind ? (row_range){-INFINITY, INFINITY} : range;
}

// Its value at a place is the opposite corner's weight there, up to a common factor.
typedef struct edge_function {
    double x, y, constant;
} edge_function;

static edge_function edge_between(const vertex *a, const vertex *b) {
    return (edge_function){(double)a->y * b->w - (double)a->w * b->y,
                           (double)a->w * b->x - (double)a->x * b->w,
                           (double)a->x * b->y - (double)a->y * b->x};
}

typedef struct triangle {
    const vertex *corners[3];
    edge_function edges[3]; // positive inside
    int side;
} triangle;

static void fill_pixel(const band *rows, const triangle *face, int x, int y) {
    for (int i = 0; i < SAMPLES; i++) {
        double weights[3];
        UNROLL
        for (int k = 0; k < 3; k++)
            weights[k] = face->edges[k].x * (x + offsets[i][0] / 16.0) +
                         face->edges[k].y * (y + offsets[i][1] / 16.0) + face->edges[k].constant;
        if ((weights[0] < 0) | (weights[1] < 0) | (weights[2] < 0))
            continue;

        sample made = {0};
        double scale = 1 / (weights[0] + weights[1] + weights[2]);
        UNROLL
        for (int k = 0; k < 3; k++) {
            float weight = (float)(weights[k] * scale);
            made.depth += weight * face->corners[k]->depth;
            made.light =
                mote_vec3_add_scaled(made.light, face->corners[k]->light[face->side], weight);
        }

        sample *held = touch(rows, x, y) + i;
        if (made.depth > 0 && made.depth < held->depth)
            *held = made;
    }
}

static void draw_triangle(const band *rows, const figure *of, int index, row_range range) {
    triangle face;
    float left = range.top == -INFINITY ? -INFINITY : INFINITY;
    float right = -left;
    for (int k = 0; k < 3; k++) {
        const vertex *corner = face.corners[k] = &of->vertices[of->indices[3 * index + k]];
        left = MIN(left, corner->x / corner->w);
        right = MAX(right, corner->x / corner->w);
    }

    for (int k = 0; k < 3; k++)
        face.edges[k] = edge_between(face.corners[(k + 1) % 3], face.corners[(k + 2) % 3]);
    const vertex *first = face.corners[0];
    double area =
        face.edges[0].x * first->x + face.edges[0].y * first->y + face.edges[0].constant * first->w;
    if (area == 0)
        return;

    // Rows count downward, so an anticlockwise triangle has a negative area.
    face.side = area > 0;
    for (edge_function *edge = face.edges; area < 0 && edge < face.edges + 3; edge++)
        *edge = (edge_function){-edge->x, -edge->y, -edge->constant};

    pixel_box box = clip(rows, left, right, range);
    for (int y = box.top; y <= box.bottom; y++)
        for (int x = box.left; x <= box.right; x++)
            fill_pixel(rows, &face, x, y);
}

static vertex blend(const vertex *a, const vertex *b, float t) {
    return (vertex){mote_lerp(a->x, b->x, t),
                    mote_lerp(a->y, b->y, t),
                    mote_lerp(a->w, b->w, t),
                    mote_lerp(a->depth, b->depth, t),
                    {mote_vec3_lerp(a->light[0], b->light[0], t)}};
}

// A line in the picture, with round ends.
typedef struct stroke {
    vertex ends[2];
    float x[2], y[2];
    float radius[2];
} stroke;

// It is shaded as a tube with the light at the upper left, and its middle stands out in depth.
static void stroke_pixel(const band *rows, const figure *of, const stroke *line, int x, int y) {
    float dx = line->x[1] - line->x[0];
    float dy = line->y[1] - line->y[0];
    float squared = MAX(dx * dx + dy * dy, 1e-12f);

    for (int i = 0; i < SAMPLES; i++) {
        float across = (float)x + (float)offsets[i][0] / 16 - line->x[0];
        float down = (float)y + (float)offsets[i][1] / 16 - line->y[0];
        float t = mote_clamp((across * dx + down * dy) / squared, 0, 1);
        float radius = mote_lerp(line->radius[0], line->radius[1], t);
        across = (across - t * dx) / radius;
        down = (down - t * dy) / radius;
        float room = 1 - across * across - down * down;
        if (!(room > 0))
            continue;

        float nearer = t * line->ends[0].w;
        vertex at =
            blend(&line->ends[0], &line->ends[1], nearer / (nearer + (1 - t) * line->ends[1].w));
        float lit = 0.75f * sqrtf(room) - 0.5f * across - 0.45f * down;
        sample made = {mote_vec3_scale(at.light[0], 0.2f + MAX(lit, 0)),
                       at.depth - sqrtf(room) * radius * at.w / of->pixels_per_metre};

        sample *held = touch(rows, x, y) + i;
        if (made.depth < held->depth)
            *held = made;
    }
}

static void draw_line(const band *rows, const figure *of, int index, row_range range) {
    const vertex *ends[2] = {&of->vertices[of->indices[2 * index]],
                             &of->vertices[of->indices[2 * index + 1]]};
    stroke line;
    for (int k = 0; k < 2; k++) {
        float beyond = NEAREST * ends[1 - k]->depth - ends[k]->depth;
        line.ends[k] = ends[k]->depth > 0 ? *ends[k]
                                          : blend(ends[k], ends[1 - k],
                                                  beyond / (ends[1 - k]->depth - ends[k]->depth));
        line.x[k] = line.ends[k].x / line.ends[k].w;
        line.y[k] = line.ends[k].y / line.ends[k].w;
        line.radius[k] = line_radius(of, line.ends[k].w);
    }

    // Only the part that passes near the band matters.
    float reach = MAX(line.radius[0], line.radius[1]) + 1;
    float rise = line.y[1] - line.y[0];
    float from = fabsf(rise) < 1 ? 0 : ((float)rows->top - reach - line.y[0]) / rise;
    float to = fabsf(rise) < 1 ? 1 : ((float)rows->bottom + reach - line.y[0]) / rise;
    from = mote_lerp(line.x[0], line.x[1], mote_clamp(from, 0, 1));
    to = mote_lerp(line.x[0], line.x[1], mote_clamp(to, 0, 1));

    pixel_box box = clip(rows, MIN(from, to) - reach, MAX(from, to) + reach, range);
    for (int y = box.top; y <= box.bottom; y++)
        for (int x = box.left; x <= box.right; x++)
            stroke_pixel(rows, of, &line, x, y);
}

static bool meets(const band *rows, row_range range) {
    return range.top < (float)rows->bottom + 0.5f && range.bottom > (float)rows->top - 0.5f;
}

static void draw_figure(const band *rows, const figure *of) {
    for (int first = 0; first < of->count; first += RASTER_RUN) {
        if (!meets(rows, of->runs[first / RASTER_RUN]))
            continue;

        for (int i = first; i < MIN(first + RASTER_RUN, of->count); i++) {
            row_range range = rows_of(of, i);
            if (meets(rows, range))
                (of->corners == 3 ? draw_triangle : draw_line)(rows, of, i, range);
        }
    }
}

static void resolve_row(const raster_job *job, const band *rows, int y) {
    const film_level *level = &job->canvas->levels[0];
    float *red = film_row(level, y);
    float *depths = job->depths + (size_t)y * rows->width;

    for (int x = 0; x < rows->width; x++) {
        depths[x] = INFINITY;
        if (!rows->is_touched[(y - rows->top) * rows->width + x])
            continue;

        const sample *samples = touch(rows, x, y);
        mote_vec3 sum = {0};
        depths[x] = 0;
        for (int i = 0; i < SAMPLES; i++) {
            sum = mote_vec3_add(sum, samples[i].light);
            depths[x] = MAX(depths[x], samples[i].depth);
        }

        red[x] += sum.x / SAMPLES;
        red[x + level->stride] += sum.y / SAMPLES;
        red[x + 2 * level->stride] += sum.z / SAMPLES;
    }
}

static void draw_band(void *argument, int chunk, int worker) {
    const raster_job *job = argument;
    const film_level *level = &job->canvas->levels[0];
    band rows = {.width = level->width,
                 .top = chunk * BAND,
                 .bottom = MIN((chunk + 1) * BAND, level->height) - 1,
                 .samples = worker_scratch(job->canvas->context, worker)};
    size_t pixels = (size_t)BAND * rows.width;
    rows.is_touched = memset(rows.samples + pixels * SAMPLES, 0, pixels * sizeof(bool));

    for (int i = 0; i < job->count; i++)
        draw_figure(&rows, &job->figures[i]);
    for (int y = rows.top; y <= rows.bottom; y++)
        resolve_row(job, &rows, y);
}

void mote_raster_figures(film *canvas, const figure *figures, int count, float *depths) {
    for (const figure *of = figures; of < figures + count; of++) {
        for (int i = 0; i < of->count; i++) {
            row_range range = rows_of(of, i);
            row_range *run = &of->runs[i / RASTER_RUN];
            if (i % RASTER_RUN == 0)
                *run = range;
            *run = (row_range){MIN(run->top, range.top), MAX(run->bottom, range.bottom)};
        }
    }

    raster_job job = {.canvas = canvas, .figures = figures, .count = count};
    job.depths = depths;
    mote_parallel_for(canvas->context, DIVIDE_UP(canvas->levels[0].height, BAND), draw_band, &job);
}
