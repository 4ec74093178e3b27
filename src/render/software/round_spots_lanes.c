// The quick way for cards that are small, round soft spots: finding them, and blending them.
#include "render/software/blend.h"

#include "base/simd/lanes.h"

// A larger one gains more from skipping what is hidden than it loses in setup.
#define LARGEST_RADIUS 16.0f // pixels

#define ROUND_ENOUGH 0.002f // of the radius

FORCE_INLINE vfloat dot(const vfloat v[3], mote_vec3 row) {
    return vf_mul_add(v[2], vf_set(row.z),
                      vf_mul_add(v[1], vf_set(row.y), vf_mul(v[0], vf_set(row.x))));
}

// A card's ends, each as the three quads of a mote_card_end.
typedef struct card_ends {
    vfloat middles[2][4], sides[2][4], colors[2][4];
} card_ends;

FORCE_INLINE vint is_even_spot(const card_ends *ends, vfloat texture) {
    vint is = vi_equal(vf_bits(texture), vi_set((uint32_t)MOTE_NO_TEXTURE));
    is = vi_and(is, vi_and(vf_equal(ends->middles[0][3], vf_set(0)),
                           vf_equal(ends->middles[1][3], vf_set(1))));
    UNROLL
    for (int k = 0; k < 4; k++)
        is = vi_and(is, vi_and(vf_equal(ends->sides[0][k], ends->sides[1][k]),
                               vf_equal(ends->colors[0][k], ends->colors[1][k])));
    return is;
}

// The bands of the pixels that a spot reaches.
FORCE_INLINE vint range_of(const vfloat spot[4], const framebuffer_level *level) {
    vfloat top = vf_max(vf_add(vf_sub(spot[1], spot[2]), vf_set(1)), vf_set(0));
    vfloat bottom = vf_min(vf_add(spot[1], spot[2]), vf_set((float)level->height - 1));
    vint shows = vi_and(vf_less(vf_neg(spot[2]), spot[0]),
                        vf_less(vf_sub(spot[0], spot[2]), vf_set((float)level->width - 1)));
    shows = vi_and(shows, vf_less_equal(vf_floor(top), bottom));

    vint first = vf_to_int(vf_mul(top, vf_set(1.0f / CARD_BAND)));
    vint last = vf_to_int(vf_mul(bottom, vf_set(1.0f / CARD_BAND)));
    vint count = vi_add(vi_sub(last, first), vi_set(1));
    return vi_and(shows, vi_or(vi_shift_left(count, BAND_BITS), first));
}

// A card is round if it faces the camera, and its side is its length turned by a right angle.
FORCE_INLINE void project(const projector *to_screen, const card_ends *ends, vfloat spot[4]) {
    const float origin[3] = {to_screen->origin.x, to_screen->origin.y, to_screen->origin.z};
    const vfloat *side = ends->sides[0];
    vfloat along[3], middle[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        along[k] = vf_mul(vf_sub(ends->middles[1][k], ends->middles[0][k]), vf_set(0.5f));
        middle[k] = vf_add(vf_sub(ends->middles[0][k], vf_set(origin[k])), along[k]);
    }

    vfloat divisor = vf_add(dot(middle, to_screen->w), vf_set(to_screen->constant.w));
    vfloat scale = vf_div(vf_set(1), divisor);
    spot[0] = vf_mul(vf_add(dot(middle, to_screen->x), vf_set(to_screen->constant.x)), scale);
    spot[1] = vf_mul(vf_add(dot(middle, to_screen->y), vf_set(to_screen->constant.y)), scale);
    spot[3] = dot(middle, to_screen->depth);

    // Pixels to the metre, times the divisor; and the axes of the picture.
    mote_vec3 forward = to_screen->depth;
    mote_vec3 right =
        mote_vec3_add_scaled(to_screen->x, forward, -mote_vec3_dot(to_screen->x, forward));
    mote_vec3 up = mote_vec3_cross(right, forward);
    vfloat side_x = dot(side, right), side_y = dot(side, up);
    vfloat radius = vf_sqrt(vf_mul_add(side_x, side_x, vf_mul(side_y, side_y)));
    vfloat tilt = vf_add(vf_abs(dot(along, forward)), vf_abs(dot(side, forward)));
    vfloat flaw =
        vf_add(vf_abs(vf_sub(dot(along, right), side_y)), vf_abs(vf_add(dot(along, up), side_x)));
    flaw = vf_mul_add(tilt, vf_set(mote_vec3_length(right)), flaw);

    vint is_round = vf_less(flaw, vf_mul(radius, vf_set(ROUND_ENOUGH)));
    radius = vf_mul(radius, scale);
    is_round = vi_and(is_round,
                      vi_and(vf_less(vf_set(1), radius), vf_less(radius, vf_set(LARGEST_RADIUS))));
    spot[2] = vf_keep(is_round, radius);
}

static void find(const projector *shared, const framebuffer_level *level, const mote_card *cards,
                 const int32_t *starts, round_spot *spots, band_range *ranges) {
    static const int32_t places[MAX_LANES] = {0, 8, 16, 24, 32, 40, 48, 56};
    const projector to_screen = *shared; // a copy, which the stores below cannot alias
    const float *words = (const float *)cards;

    for (int i = 0; i < MAX_LANES; i += LANE_COUNT) {
        card_ends ends;
        vfloat rest[4], spot[4];
        UNROLL
        for (int k = 0; k < 2; k++) {
            vf_gather_quads(words + 12 * k, starts + i, ends.middles[k]);
            vf_gather_quads(words + 12 * k + 4, starts + i, ends.sides[k]);
            vf_gather_quads(words + 12 * k + 8, starts + i, ends.colors[k]);
        }
        vf_gather_quads(words + 23, starts + i, rest);

        project(&to_screen, &ends, spot);
        spot[2] = vf_keep(is_even_spot(&ends, rest[1]), spot[2]);
        vf_scatter_quads(&spots[i].x, places, spot);
        vf_scatter_quads(spots[i].color, places, ends.colors[0]);
        vi_store(ranges + i, range_of(spot, level));
    }
}

// Lanes past the spot add exactly 0, so the width of the vectors changes no bit.
SPECIALIZED void blend_rows(const round_spot *spot, float hardness, int first_run,
                            const card_band *band, bool has_depths) {
    int left = MAX((int)(spot->x - spot->radius + 1), 0);
    int right = MIN((int)(spot->x + spot->radius), band->width - 1);
    int top = MAX((int)(spot->y - spot->radius + 1), band->top);
    int bottom = MIN((int)(spot->y + spot->radius), band->top + band->height - 1);
    const ptrdiff_t stride = band->stride, pitch = band->pitch;
    const vfloat one = vf_set(1), zero = vf_set(0), inverse = vf_set(1 / spot->radius);
    const vfloat color[4] = {vf_set(spot->color[0]), vf_set(spot->color[1]), vf_set(spot->color[2]),
                             vf_set(spot->color[3])};
    const vfloat first_dy = vf_set((float)top - spot->y), depth = vf_set(spot->depth);

    for (int x = left; x <= right; x += LANE_COUNT) {
        vint columns = vi_add(vi_lane_numbers(), vi_set(x));
        vfloat dx = vf_mul(vf_sub(vf_from_int(columns), vf_set(spot->x)), inverse);
        vfloat falloff = vf_keep(vi_less(columns, vi_set(right + 1)), vf_sub(one, vf_mul(dx, dx)));
        float *row = band->rows + (top - band->top) * pitch + x;
        vfloat dy = first_dy;

        for (int y = top; y <= bottom; y++, row += pitch, dy = vf_add(dy, one)) {
            vfloat down = vf_mul(dy, inverse);
            vfloat weight = vf_max(vf_sub(falloff, vf_mul(down, down)), zero);
            vfloat through = vf_load(row + 3 * stride);
            weight = vf_mul(weight, weight);
            weight = vf_mul(vf_mul(weight, weight), through);
            if (has_depths) {
                vfloat gap = vf_sub(vf_load(band->depths + y * stride + x), depth);
                weight =
                    vf_mul(weight, vf_clamp(vf_mul_add(gap, vf_set(hardness), one), zero, one));
            }

            float *light = row + first_run * stride;
            UNROLL
            for (int k = 0; k < 3; k++, light += stride)
                vf_store(light, vf_mul_add(weight, color[k], vf_load(light)));
            through = vf_sub(through, vf_mul(weight, color[3]));
            vf_store(row + 3 * stride, vf_keep(vf_less(vf_set(OPAQUE), through), through));
        }
    }
}

static void blend(const round_spot *spot, float hardness, int first_run, const card_band *band) {
    if (band->depths)
        blend_rows(spot, hardness, first_run, band, true);
    else
        blend_rows(spot, hardness, first_run, band, false);
}

const spot_functions LANES_NAME(mote_spot_functions) = {find, blend};
