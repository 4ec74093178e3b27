// Projects particles to splats, and adds the splats' light to the framebuffer.
#include "render/software/splat.h"

#include "base/simd/lanes.h"

// Bounds that keep every sum in the framebuffer finite. The radius fits on the coarsest level.
#define MAX_COLOR 1e12f
#define MAX_RADIUS_SQUARED ((float)(60ll << 2 * (FRAMEBUFFER_LEVELS - 1)))

// A splat this faint is left out, so that denormals, which are slow, stay rare.
#define FAINTEST 1e-24f

// A splat on its level of the framebuffer.
typedef struct footprint {
    vfloat x, y; // the centre, in that level's pixels
    vfloat radius_squared;
    vfloat disc; // the squared radius of the disc whose light it carries

    vfloat width, height; // of the level
    vint stride, first_tile, tiles_across;
} footprint;

FORCE_INLINE vfloat along(const mote_vec3 *axis, const vfloat offset[3]) {
    vfloat sum = vf_mul_add(offset[1], vf_set(axis->y), vf_mul(offset[0], vf_set(axis->x)));
    return vf_mul_add(offset[2], vf_set(axis->z), sum);
}

FORCE_INLINE vfloat read_factor(const float *column, int row, float constant) {
    vfloat value = column ? vf_mul(vf_load(column + row), vf_set(constant)) : vf_set(constant);
    return vf_clamp(value, vf_set(0), vf_set(MAX_COLOR));
}

// Projects particles onto level 0, and returns how much of their light shows. A sprite fades as it
// comes within two diameters of a perspective camera, rather than fill the picture and then vanish.
FORCE_INLINE vfloat project_to_level_0(const projection *job, int row, footprint *spot) {
    const view *eye = job->eye;
    const sprite_set *sprites = job->sprites;
    const framebuffer_level *level = &job->framebuffer->levels[0];

    vfloat offset[3] = {vf_sub(vf_load(sprites->position[0] + row), vf_set(eye->position.x)),
                        vf_sub(vf_load(sprites->position[1] + row), vf_set(eye->position.y)),
                        vf_sub(vf_load(sprites->position[2] + row), vf_set(eye->position.z))};
    vfloat depth = along(&eye->forward, offset);
    vfloat radius = read_factor(sprites->scale, row, sprites->size / 2);

    vfloat pixels_per_metre = vf_set(eye->zoom * (float)level->height);
    vfloat shown = vf_set(1);
    if (eye->perspective) {
        pixels_per_metre = vf_div(pixels_per_metre, depth);
        vfloat fade = vf_sub(vf_div(depth, vf_mul(radius, vf_set(3))), vf_set(1.0f / 3));
        shown = vf_clamp(fade, vf_set(0), shown);
    }

    spot->x = vf_mul_add(along(&eye->right, offset), pixels_per_metre,
                         vf_set((float)(level->width - 1) / 2));
    spot->y = vf_sub(vf_set((float)(level->height - 1) / 2),
                     vf_mul(along(&eye->up, offset), pixels_per_metre));

    // The bump's variance is R^2 / 12 along each axis, and a disc's is r^2 / 4.
    radius = vf_mul(radius, pixels_per_metre);
    spot->disc = vf_min(vf_mul(radius, radius), vf_set(MAX_RADIUS_SQUARED / 3));
    vfloat spread = spot->disc;
    if (eye->lens_radius > 0) {
        vfloat off_focus = vf_sub(vf_div(depth, vf_set(eye->focus)), vf_set(1));
        vfloat blur = vf_mul(vf_mul(off_focus, vf_set(eye->lens_radius)), pixels_per_metre);
        spread = vf_min(vf_mul_add(blur, blur, spread), vf_set(MAX_RADIUS_SQUARED / 3));
    }
    spot->radius_squared =
        vf_max(vf_mul(spread, vf_set(3)), vf_set(SPLAT_MIN_RADIUS * SPLAT_MIN_RADIUS));

    spot->width = vf_set((float)level->width);
    spot->height = vf_set((float)level->height);
    spot->stride = vi_set(level->stride);
    spot->first_tile = vi_set(0);
    spot->tiles_across = vi_set(job->tiles->across[0]);
    return vf_keep(vf_less(vf_set(0), depth), shown);
}

// Moves each splat that is too large to the next coarser level, until all fit. Upsampling will blur
// it by a variance of 3/4 a level, which is 9 in R^2, so that much is subtracted here.
FORCE_INLINE void move_to_coarser_levels(const projection *job, vint visible, footprint *spot) {
    const float largest = (float)(FRAMEBUFFER_MARGIN * FRAMEBUFFER_MARGIN) / 4;

    for (int i = 1; i < FRAMEBUFFER_LEVELS; i++) {
        vint large = vi_and(visible, vf_less(vf_set(largest), spot->radius_squared));
        if (!vi_lane_bits(large))
            return;

        vfloat scale = vf_select(large, vf_set(0.5f), vf_set(1));
        vfloat area = vf_mul(scale, scale);
        vfloat shift = vf_keep(large, vf_set(0.25f));
        spot->x = vf_mul_add(spot->x, scale, shift);
        spot->y = vf_mul_add(spot->y, scale, shift);
        spot->disc = vf_mul(spot->disc, area);
        spot->radius_squared =
            vf_mul(vf_sub(spot->radius_squared, vf_keep(large, vf_set(9))), area);

        const framebuffer_level *level = &job->framebuffer->levels[i];
        spot->width = vf_select(large, vf_set((float)level->width), spot->width);
        spot->height = vf_select(large, vf_set((float)level->height), spot->height);
        spot->stride = vi_select(large, vi_set(level->stride), spot->stride);
        spot->first_tile = vi_select(large, vi_set(job->tiles->first[i]), spot->first_tile);
        spot->tiles_across = vi_select(large, vi_set(job->tiles->across[i]), spot->tiles_across);
    }
}

// The first pixel that a splat reaches along one axis, counted from the margin's corner. Clears
// `visible` if it misses the level.
FORCE_INLINE vint first_pixel(vfloat centre, vfloat radius, vfloat size, vint *visible,
                              float *from_centre) {
    vfloat edge = vf_sub(centre, radius);
    vfloat first = vf_add(vf_floor(edge), vf_set(1));
    *visible = vi_and(*visible, vi_and(vf_less(vf_neg(radius), centre), vf_less(first, size)));

    // Measured from the edge, so that rounding never lights a pixel outside the box.
    vf_store(from_centre, vf_sub(vf_sub(first, edge), radius));
    return vi_add(vf_to_int(first), vi_set(FRAMEBUFFER_MARGIN));
}

FORCE_INLINE void store_box(const projection *job, const footprint *spot, vint visible,
                            projected *out, int i) {
    vfloat radius = vf_sqrt(spot->radius_squared);
    vf_store(out->radius_squared + i, vf_mul(radius, radius));
    vint x = first_pixel(spot->x, radius, spot->width, &visible, out->x + i);
    vint y = first_pixel(spot->y, radius, spot->height, &visible, out->y + i);

    vint tile = vi_mul(vi_shift_right(y, TILE_HEIGHT_BITS), spot->tiles_across);
    tile = vi_add(vi_add(tile, vi_shift_right(x, TILE_WIDTH_BITS)), spot->first_tile);
    vi_store(out->tile + i,
             vi_select(visible, tile, vi_set(job->tiles->first[FRAMEBUFFER_LEVELS])));

    vint row = vi_and(y, vi_set((1 << TILE_HEIGHT_BITS) - 1));
    vint offset = vi_mul(vi_add(vi_add(row, row), row), spot->stride);
    offset = vi_add(offset, vi_and(x, vi_set((1 << TILE_WIDTH_BITS) - 1)));
    vint span = vf_to_int(vf_neg(vf_floor(vf_mul(radius, vf_set(-2)))));
    vi_store(out->box + i, vi_or(vi_shift_left(offset, 8), span));
}

static void project(const projection *shared, int first_row, int count, projected *out) {
    // Private copies, which the stores below cannot alias.
    const view eye = *shared->eye;
    const sprite_set sprites = *shared->sprites;
    const projection job = {shared->framebuffer, shared->tiles, &eye, &sprites};

    for (int i = 0; i < count; i += LANE_COUNT) {
        int row = first_row + i;
        footprint spot;
        vfloat shown =
            vf_mul(project_to_level_0(&job, row, &spot), read_factor(sprites.color[3], row, 1));
        vint visible = vf_less(vf_set(FAINTEST), vf_mul(shown, spot.disc));
        move_to_coarser_levels(&job, visible, &spot);
        store_box(&job, &spot, visible, out, i);

        // The bump's integral is pi R^10 / 5, and the disc's is pi r^2.
        vfloat fourth = vf_mul(spot.radius_squared, spot.radius_squared);
        vfloat tenth = vf_mul(vf_mul(fourth, fourth), spot.radius_squared);
        vfloat gain = vf_div(vf_mul(vf_mul(shown, spot.disc), vf_set(5)), tenth);
        for (int channel = 0; channel < 3; channel++) {
            vfloat color = read_factor(sprites.color[channel], row, sprites.tint[channel]);
            vf_store(out->light[channel] + i, vf_mul(color, gain));
        }
    }
}

// Lanes past the span add exactly 0, so the width of the vectors changes no bit.
FORCE_INLINE void draw_splat(const splat *one, int span, float *corner, ptrdiff_t stride) {
    vfloat red = vf_set(one->light[0]);
    vfloat green = vf_set(one->light[1]);
    vfloat blue = vf_set(one->light[2]);
    vfloat top = vf_set(one->y);

    for (int x = 0; x < span; x += LANE_COUNT) {
        vfloat dx = vf_add(vf_from_int(vi_add(vi_lane_numbers(), vi_set(x))), vf_set(one->x));
        vfloat falloff = vf_sub(vf_set(one->radius_squared), vf_mul(dx, dx));
        float *at = corner + x;

        UNROLL
        for (int y = 0; y < span; y++, at += 3 * stride) {
            vfloat dy = vf_add(top, vf_set((float)y));
            vfloat bump = vf_max(vf_sub(falloff, vf_mul(dy, dy)), vf_set(0));
            bump = vf_mul(bump, bump);
            bump = vf_mul(bump, bump);
            vf_store(at, vf_mul_add(bump, red, vf_load(at)));
            vf_store(at + stride, vf_mul_add(bump, green, vf_load(at + stride)));
            vf_store(at + 2 * stride, vf_mul_add(bump, blue, vf_load(at + 2 * stride)));
        }
    }
}

static void draw(const splat *splats, int count, float *tile_corner, ptrdiff_t stride) {
    const int smallest = (int)(2 * SPLAT_MIN_RADIUS);

    for (const splat *one = splats; one < splats + count; one++) {
        float *corner = tile_corner + SPLAT_OFFSET(one->box);
        if (SPLAT_SPAN(one->box) == smallest)
            draw_splat(one, smallest, corner, stride); // with its loops unrolled
        else
            draw_splat(one, SPLAT_SPAN(one->box), corner, stride);
    }
}

const splatter LANES_NAME(mote_splatter) = {project, draw};
