// Finds the pixels of a band that triangles and spheres may cover, and draws round lines.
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

// Within the sphere, x - column * w changes by at most the radius times the length of its gradient.
bool mote_set_up_sphere(const sample_band *rows, projected_point centre, float radius,
                        sphere *ball) {
    ball->centre = mote_vec2_make(centre.x / centre.w, centre.y / centre.w);
    ball->depth = centre.depth;
    ball->radius = radius;
    ball->pixel = centre.w / rows->pixels_per_metre;

    float squared = rows->pixels_per_metre * rows->pixels_per_metre;
    mote_vec2 lean = rows->perspective ? mote_vec2_sub(ball->centre, rows->centre) : (mote_vec2){0};
    float scale = rows->perspective ? radius / MAX(centre.w - radius, 1e-20f) : radius;
    float across = scale * sqrtf(squared + lean.x * lean.x);
    float down = scale * sqrtf(squared + lean.y * lean.y);

    // A shadow map has samples only at its texels' centres.
    float margin = rows->heights ? 0.5f : 0;
    ball->box = clip(rows, ball->centre.x - across + margin, ball->centre.x + across - margin,
                     (row_range){ball->centre.y - down + margin, ball->centre.y + down - margin});
    return centre.depth > 0 && ball->box.left <= ball->box.right &&
           ball->box.top <= ball->box.bottom;
}

// A line in the picture, with round ends.
typedef struct stroke {
    projected_point ends[2];
    mote_vec3 colors[2];
    float x[2], y[2];
    float radius[2];
    float per_square; // 1 over its squared length
    float lean;       // the sine of its slope in depth, over its length
} stroke;

// A point on a line's tube, whose middle stands out in depth.
typedef struct stroke_hit {
    float depth; // infinite beside the line
    float share; // of the way along it
    mote_vec3 normal;
} stroke_hit;

// The tube is a row of balls. The one that shows is toward the nearer end from the closest one, so
// the joints of a rope do not show.
FORCE_INLINE stroke_hit hit_stroke(const sample_band *rows, const stroke *line, float x, float y) {
    const projected_point *ends = line->ends;
    float dx = line->x[1] - line->x[0], dy = line->y[1] - line->y[0];
    float across = x - line->x[0], down = y - line->y[0];
    float t = (across * dx + down * dy) * line->per_square, aside = across * dy - down * dx;
    float radius = mote_lerp(line->radius[0], line->radius[1], mote_clamp(t, 0, 1));
    float chord = radius * radius - aside * aside * line->per_square;
    if (!(chord > 0))
        return (stroke_hit){.depth = INFINITY};

    t = mote_clamp(t - line->lean * sqrtf(chord), 0, 1);
    radius = mote_lerp(line->radius[0], line->radius[1], t);
    across = (across - t * dx) / radius;
    down = (down - t * dy) / radius;
    float falloff = 1 - across * across - down * down;
    if (!(falloff > 0))
        return (stroke_hit){.depth = INFINITY};

    float share = t * ends[0].w / (t * ends[0].w + (1 - t) * ends[1].w);
    float bulge = sqrtf(falloff) * radius * mote_lerp(ends[0].w, ends[1].w, share);
    return (stroke_hit){mote_lerp(ends[0].depth, ends[1].depth, share) -
                            bulge / rows->pixels_per_metre,
                        share,
                        {across, -down, -sqrtf(falloff)}};
}

static void store_sample(float stored[3][MSAA_SAMPLES], int sample, mote_vec3 value) {
    stored[0][sample] = value.x;
    stored[1][sample] = value.y;
    stored[2][sample] = value.z;
}

static void stroke_pixel(const sample_band *rows, const stroke *line, int x, int y) {
    pixel_samples *samples = touch(rows, x, y);
    for (int i = 0; i < MSAA_SAMPLES; i++) {
        stroke_hit hit = hit_stroke(rows, line, (float)x + mote_sample_offsets[0][i],
                                    (float)y + mote_sample_offsets[1][i]);
        if (!(hit.depth < samples->depth[i]))
            continue;

        samples->depth[i] = hit.depth;
        samples->solid[i] = rows->solid;
        store_sample(samples->color, i,
                     mote_vec3_lerp(line->colors[0], line->colors[1], hit.share));
        store_sample(samples->normal, i, hit.normal);
    }
}

static void stroke_texel(const sample_band *rows, const stroke *line, int x, int y) {
    float height = rows->end - hit_stroke(rows, line, (float)x, (float)y).depth;
    float *stored = rows->heights + (ptrdiff_t)y * rows->stride + x;
    *stored = MAX(height, *stored);
}

void mote_draw_line(const sample_band *rows, const projected_point *const ends[2],
                    const mote_vec3 colors[2], float width) {
    float radius = width / 2 * rows->pixels_per_metre;
    row_range range = mote_rows_of(ends, 2, radius);
    if (!overlaps_band(rows, range))
        return;

    stroke line;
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

    float run = line.x[1] - line.x[0], rise = line.y[1] - line.y[0];
    float square = MAX(run * run + rise * rise, 1e-12f);
    float away = (line.ends[1].depth - line.ends[0].depth) * rows->pixels_per_metre /
                 MAX(line.ends[0].w, line.ends[1].w);
    line.per_square = 1 / square;
    line.lean = away / (sqrtf(square + away * away) * sqrtf(square));

    // Only the part that passes near the band matters.
    float reach = MAX(line.radius[0], line.radius[1]) + 1;
    float from = fabsf(rise) < 1 ? 0 : ((float)rows->top - reach - line.y[0]) / rise;
    float to = fabsf(rise) < 1 ? 1 : ((float)rows->bottom + reach - line.y[0]) / rise;
    from = mote_lerp(line.x[0], line.x[1], mote_clamp(from, 0, 1));
    to = mote_lerp(line.x[0], line.x[1], mote_clamp(to, 0, 1));

    pixel_box box = clip(rows, MIN(from, to) - reach, MAX(from, to) + reach, range);
    for (int y = box.top; y <= box.bottom; y++)
        for (int x = box.left; x <= box.right; x++)
            (rows->heights ? stroke_texel : stroke_pixel)(rows, &line, x, y);
}
