// Draws opaque triangles and round lines into a band of rows, at several samples in each pixel.
//
// Triangles are tested in homogeneous coordinates, so those that pass the camera need no clipping
// (Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997).
#include "render/software/raster.h"

// A line is cut off this near the camera, as a share of the depth of its far end.
#define NEAREST 1e-4f

const float mote_sample_offsets[2][MSAA_SAMPLES] = {
    {0.0625f, -0.0625f, 0.3125f, -0.1875f, -0.3125f, -0.4375f, 0.1875f, 0.4375f},
    {-0.1875f, 0.1875f, 0.0625f, -0.3125f, 0.3125f, -0.0625f, 0.4375f, -0.4375f}};

// The band's pixels that have any part within these bounds.
static pixel_box clip(const sample_band *rows, float left, float right, row_range range) {
    float width = (float)rows->width;
    float top = (float)rows->top;
    float end = (float)rows->bottom + 1;
    return (pixel_box){(int)mote_clamp(left + 0.5f, 0, width),
                       (int)mote_clamp(right + 1.5f, 0, width) - 1,
                       (int)mote_clamp(range.top + 0.5f, top, end),
                       (int)mote_clamp(range.bottom + 1.5f, top, end) - 1};
}

static float line_radius(float radius, float w) {
    return MAX(radius / w, 0.5f);
}

row_range mote_rows_of(const projected_point *const *corners, int count, float radius) {
    row_range range = NO_ROWS;
    int behind = 0;
    for (int k = 0; k < count; k++) {
        const projected_point *corner = corners[k];
        if (isnan(corner->depth))
            return NO_ROWS;

        float y = corner->y / corner->w;
        float margin = count == 2 ? line_radius(radius, corner->w) : 0;
        range = (row_range){MIN(range.top, y - margin), MAX(range.bottom, y + margin)};
        behind += corner->depth <= 0;
    }
    return behind == count ? NO_ROWS : behind > 0 ? ALL_ROWS : range;
}

static edge_function edge_between(const projected_point *a, const projected_point *b) {
    return (edge_function){(double)a->y * b->w - (double)a->w * b->y,
                           (double)a->w * b->x - (double)a->x * b->w,
                           (double)a->x * b->y - (double)a->y * b->x};
}

bool mote_set_up_triangle(const sample_band *rows, const projected_point *const corners[3],
                          bool is_closed, triangle *face) {
    edge_function first = edge_between(corners[1], corners[2]);
    double area =
        first.x * corners[0]->x + first.y * corners[0]->y + first.constant * corners[0]->w;

    // Rows count downward, so an anticlockwise triangle has a negative area.
    face->is_back = area > 0;
    if (!(area < 0 || (area > 0 && !is_closed)))
        return false;

    row_range range = mote_rows_of(corners, 3, 0);
    if (!overlaps_band(rows, range))
        return false;

    float left = range.top == -INFINITY ? -INFINITY : INFINITY;
    float right = -left;
    for (int k = 0; k < 3; k++) {
        const projected_point *next = corners[(k + 1) % 3];
        const projected_point *last = corners[(k + 2) % 3];
        face->edges[k] = face->is_back ? edge_between(next, last) : edge_between(last, next);
        face->depths[k] = corners[k]->depth;

        float x = corners[k]->x / corners[k]->w;
        left = MIN(left, x);
        right = MAX(right, x);
    }

    face->box = clip(rows, left, right, range);
    return face->box.left <= face->box.right;
}

// A line in the picture, with round ends.
typedef struct stroke {
    projected_point ends[2];
    mote_vec3 colors[2];
    float x[2], y[2];
    float radius[2];
    float pixels_per_metre;
} stroke;

// It is shaded as a tube with the light at the upper left, and its middle stands out in depth.
static void stroke_pixel(const sample_band *rows, const stroke *line, int x, int y) {
    const projected_point *ends = line->ends;
    float dx = line->x[1] - line->x[0];
    float dy = line->y[1] - line->y[0];
    float squared = MAX(dx * dx + dy * dy, 1e-12f);

    for (int i = 0; i < MSAA_SAMPLES; i++) {
        float across = (float)x + mote_sample_offsets[0][i] - line->x[0];
        float down = (float)y + mote_sample_offsets[1][i] - line->y[0];
        float t = mote_clamp((across * dx + down * dy) / squared, 0, 1);
        float radius = mote_lerp(line->radius[0], line->radius[1], t);
        across = (across - t * dx) / radius;
        down = (down - t * dy) / radius;
        float falloff = 1 - across * across - down * down;
        if (!(falloff > 0))
            continue;

        float share = t * ends[0].w / (t * ends[0].w + (1 - t) * ends[1].w);
        float bulge = sqrtf(falloff) * radius * mote_lerp(ends[0].w, ends[1].w, share);
        float depth =
            mote_lerp(ends[0].depth, ends[1].depth, share) - bulge / line->pixels_per_metre;
        pixel_samples *samples = touch(rows, x, y);
        if (!(depth < samples->depth[i]))
            continue;

        float lit = 0.75f * sqrtf(falloff) - 0.5f * across - 0.45f * down;
        mote_vec3 light = mote_vec3_scale(mote_vec3_lerp(line->colors[0], line->colors[1], share),
                                          0.2f + MAX(lit, 0));
        samples->depth[i] = depth;
        samples->light[0][i] = light.x;
        samples->light[1][i] = light.y;
        samples->light[2][i] = light.z;
    }
}

void mote_draw_line(const sample_band *rows, const projected_point *const ends[2],
                    const mote_vec3 colors[2], float radius, float pixels_per_metre) {
    row_range range = mote_rows_of(ends, 2, radius);
    if (!overlaps_band(rows, range))
        return;

    stroke line = {.pixels_per_metre = pixels_per_metre};
    for (int k = 0; k < 2; k++) {
        projected_point way = projected_sum(*ends[1 - k], *ends[k], -1);
        float cut =
            ends[k]->depth > 0 ? 0 : (NEAREST * ends[1 - k]->depth - ends[k]->depth) / way.depth;
        line.ends[k] = projected_sum(*ends[k], way, cut);
        line.colors[k] = mote_vec3_lerp(colors[k], colors[1 - k], cut);
        line.x[k] = line.ends[k].x / line.ends[k].w;
        line.y[k] = line.ends[k].y / line.ends[k].w;
        line.radius[k] = line_radius(radius, line.ends[k].w);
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
            stroke_pixel(rows, &line, x, y);
}

static float sum_of(const float values[MSAA_SAMPLES]) {
    return ((values[0] + values[4]) + (values[1] + values[5])) +
           ((values[2] + values[6]) + (values[3] + values[7]));
}

static void resolve_row(const sample_band *rows, const hdr_framebuffer *framebuffer, int y,
                        float weight, bool is_first) {
    const framebuffer_level *level = &framebuffer->levels[0];
    float *light = framebuffer_row(level, y);
    float *coverage = plane_row(framebuffer, framebuffer->coverage, y);
    float *depths = plane_row(framebuffer, framebuffer->depths, y);

    for (int x = 0, pixel = (y - rows->top) * rows->width; x < rows->width; x++, pixel++) {
        if (!rows->is_touched[pixel]) {
            depths[x] = INFINITY;
            continue;
        }

        const pixel_samples *samples = &rows->pixels[pixel];
        float furthest = is_first ? 0 : depths[x];
        int hits = 0;
        for (int i = 0; i < MSAA_SAMPLES; i++) {
            furthest = MAX(furthest, samples->depth[i]);
            hits += samples->depth[i] < INFINITY;
        }

        depths[x] = furthest;
        coverage[x] += (float)hits * weight / MSAA_SAMPLES;
        for (int k = 0; k < 3; k++)
            light[x + k * level->stride] += sum_of(samples->light[k]) * weight / MSAA_SAMPLES;
    }
}

void mote_resolve_band(const sample_band *rows, const hdr_framebuffer *framebuffer, float weight,
                       bool is_first) {
    for (int y = rows->top; y <= rows->bottom; y++)
        resolve_row(rows, framebuffer, y, weight, is_first);
}
