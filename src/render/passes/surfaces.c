// Finds the nearest surface at each pixel: a solid's, the ground's or a liquid's.
#include "render/passes/pixels.h"

#include "render/point_set.h"

#define LEAST_OPACITY 0.5f // of a surface that counts

// Samples whose depths differ by less than this many pixels' widths are of one surface.
#define STEEPEST 8

#define GROUND_REACH 3 // radii, at which it has faded away

static bool is_faint(const solid_source *from, float alpha) {
    return !from->material->is_holdout && from->opacity * alpha < LEAST_OPACITY;
}

static void color_links_by_velocity(const solid_source *from, const mote_sim *sim) {
    const system_links *links = &sim->effect->systems[from->layer.system].links;
    point_set points = mote_layer_points(&from->layer, sim);
    for (int row = 0; row < points.sprites.count; row++) {
        uint32_t point = points.id[row] - links->first_id;
        if (point >= (uint32_t)links->parts.point_count)
            continue;

        from->vertices[point].color = point_motion(&points, row);
        if (is_faint(from, from->alphas[point]))
            from->vertices[point].position = mote_vec3_make(NAN, NAN, NAN);
    }
}

static void color_by_velocity(const solid_source *from, int count, const mote_sim *sim) {
    point_set points = mote_layer_points(&from->layer, sim);
    for (int row = 0; row < count; row++) {
        mote_instance *instance = &from->instances[row];
        instance->color = instance->velocity;
        if (from->layer.style && is_faint(from, point_opacity(&points, row)))
            instance->scale = 0;
    }
}

static mote_vec3 sample_vector(const float values[3][MSAA_SAMPLES], int i) {
    return mote_vec3_make(values[0][i], values[1][i], values[2][i]);
}

// Of those that hit anything; or -1.
static int most_central(const pixel_samples *samples) {
    int best = -1;
    float least = INFINITY;
    for (int i = 0; i < MSAA_SAMPLES; i++) {
        float offset = fabsf(mote_sample_offsets[0][i]) + fabsf(mote_sample_offsets[1][i]);
        if (samples->depth[i] < INFINITY && offset < least) {
            least = offset;
            best = i;
        }
    }
    return best;
}

// Within a surface, the mean of the samples is the value at the pixel's centre. At an edge a mean
// would lie between two things, so there one sample stands for the pixel.
static void store_samples(const pass_pixels *pixels, size_t pixel, const pixel_samples *samples) {
    const frame_camera *lens = &pixels->drawing->lens;
    int own = most_central(samples);
    if (own < 0 || samples->depth[own] >= pixels->depths[pixel])
        return;

    float depth = samples->depth[own], sum = 0;
    mote_vec3 normals = {0};
    bool is_whole = true;
    for (int i = 0; i < MSAA_SAMPLES && is_whole; i++) {
        is_whole = fabsf(samples->depth[i] - depth) < STEEPEST * lens_pixel_at(lens, depth) &&
                   samples->solid[i] == samples->solid[own];
        sum += samples->depth[i];
        normals = is_whole ? mote_vec3_add(normals, sample_vector(samples->normal, i))
                           : sample_vector(samples->normal, own);
    }

    pixels->depths[pixel] = is_whole ? sum / MSAA_SAMPLES : depth;
    pixels->normals[pixel] = mote_vec3_normalize(world_vector(&lens->eye, normals));
    pixels->velocities[pixel] = sample_vector(samples->color, own);
}

static void store_band(const void *argument, const sample_band *rows) {
    size_t first = (size_t)rows->top * rows->width;
    for (int i = 0; i < (rows->bottom + 1 - rows->top) * rows->width; i++)
        if (rows->is_touched[i])
            store_samples(argument, first + i, &rows->pixels[i]);
}

// As in parts/surface_pass.glsl.
static float ground_depth(const pass_pixels *pixels, int x, int y) {
    const lighting *lights = pixels->lights;
    mote_vec3 eye = mote_vec3_sub(mote_vec3_sub(pixels->drawing->lens.eye.position, lights->centre),
                                  lights->ground_centre);
    mote_vec3 start = seen_at(pixels, x, y, 0),
              ray = mote_vec3_sub(seen_at(pixels, x, y, 1), start);
    start = mote_vec3_add(start, eye);

    float height = mote_vec3_dot(start, lights->up), fall = -mote_vec3_dot(ray, lights->up);
    bool is_seen = height > 0 && fall > 1e-6f &&
                   mote_vec3_length(mote_vec3_add_scaled(start, ray, height / fall)) <
                       GROUND_REACH * lights->ground_radius;
    return is_seen ? height / fall : MOTE_NO_DEPTH;
}

void mote_find_surfaces(const pass_pixels *pixels, solid_raster *raster) {
    const mote_drawing *drawing = pixels->drawing;
    bool has_ground = drawing->settings.style.ground.is_shown;
    size_t pixel = 0;
    for (int y = 0; y < pixels->height; y++) {
        for (int x = 0; x < pixels->width; x++, pixel++) {
            pixels->depths[pixel] = has_ground ? ground_depth(pixels, x, y) : MOTE_NO_DEPTH;
            pixels->normals[pixel] =
                pixels->depths[pixel] < MOTE_NO_DEPTH ? pixels->lights->up : (mote_vec3){0};
            pixels->velocities[pixel] = (mote_vec3){0};
        }
    }

    for (int i = 0; i < drawing->frame.solid_count; i++) {
        const solid_source *from = &drawing->opaque->sources.items[i];
        if (from->linked)
            color_links_by_velocity(from, pixels->sim);
        else
            color_by_velocity(from, drawing->frame.solids[i].instance_count, pixels->sim);
    }

    solid_view seen = {drawing->lens.eye, .width = pixels->width, .height = pixels->height};
    if (raster)
        mote_rasterise_solids(raster, &seen, store_band, pixels);
}

// Its particles are cards, which lie a little before or behind the surface.
void mote_find_liquid(const pass_pixels *pixels, const planar_image *surface, float spacing) {
    size_t pixel = 0;
    for (int y = 0; y < pixels->height; y++) {
        for (int x = 0; x < pixels->width; x++, pixel++) {
            mote_vec3 covered = {planar_row(surface, 0, y)[x], planar_row(surface, 1, y)[x],
                                 planar_row(surface, 2, y)[x]};
            float depth = planar_row(surface, 3, y)[x];
            float slack = mote_vec3_length_squared(pixels->normals[pixel]) > 0 ? 0 : 2 * spacing;
            if (mote_vec3_length(covered) < LEAST_OPACITY || depth > pixels->depths[pixel] + slack)
                continue;

            pixels->depths[pixel] = depth;
            pixels->normals[pixel] =
                mote_vec3_normalize(world_vector(&pixels->drawing->lens.eye, covered));
        }
    }
}
