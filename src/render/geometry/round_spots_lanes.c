// Finds the cards that are small, round soft spots.
#include "render/geometry/round_spots.h"

#include "base/simd/lanes.h"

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

// A card is round if it faces the camera, and its side is its length turned by a right angle.
FORCE_INLINE void project(const frame_camera *lens, const card_ends *ends, vfloat spot[4]) {
    const view *eye = &lens->eye;
    const float origin[3] = {eye->position.x, eye->position.y, eye->position.z};
    const vfloat *side = ends->sides[0];
    vfloat along[3], middle[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        along[k] = vf_mul(vf_sub(ends->middles[1][k], ends->middles[0][k]), vf_set(0.5f));
        middle[k] = vf_add(vf_sub(ends->middles[0][k], vf_set(origin[k])), along[k]);
    }

    vfloat depth = dot(middle, eye->forward);
    vfloat scale = vf_div(vf_set(lens->pixels_per_metre), eye->perspective ? depth : vf_set(1));
    spot[0] = vf_mul(dot(middle, eye->right), scale);
    spot[1] = vf_neg(vf_mul(dot(middle, eye->up), scale));

    vfloat side_x = dot(side, eye->right), side_y = dot(side, eye->up);
    vfloat radius = vf_sqrt(vf_mul_add(side_x, side_x, vf_mul(side_y, side_y)));
    vfloat tilt = vf_add(vf_abs(dot(along, eye->forward)), vf_abs(dot(side, eye->forward)));
    vfloat flaw = vf_add(vf_abs(vf_sub(dot(along, eye->right), side_y)),
                         vf_abs(vf_add(dot(along, eye->up), side_x)));

    vint is_round = vf_less(vf_add(flaw, tilt), vf_mul(radius, vf_set(ROUND_ENOUGH)));
    radius = vf_mul(radius, scale);
    is_round = vi_and(
        is_round, vi_and(vf_less(vf_set(1), radius), vf_less(radius, vf_set(LARGEST_SPOT_RADIUS))));
    spot[2] = vf_keep(is_round, radius);
    spot[3] = vf_set(0);
}

void LANES_NAME(mote_find_round_spots)(const frame_camera *lens, const mote_card *cards, int count,
                                       round_spot *spots) {
    const frame_camera own = *lens; // a copy, which the stores below cannot alias

    for (int i = 0; i < count; i += LANE_COUNT) {
        const float *words = (const float *)&cards[i];
        card_ends ends;
        vfloat rest[4], spot[4];
        UNROLL
        for (int k = 0; k < 2; k++) {
            vf_gather_quads(words + 12 * k, card_starts, ends.middles[k]);
            vf_gather_quads(words + 12 * k + 4, card_starts, ends.sides[k]);
            vf_gather_quads(words + 12 * k + 8, card_starts, ends.colors[k]);
        }
        vf_gather_quads(words + 23, card_starts, rest);

        project(&own, &ends, spot);
        spot[2] = vf_keep(is_even_spot(&ends, rest[1]), spot[2]);
        vf_scatter_quads(&spots[i].x, spot_starts, spot);
        vf_scatter_quads(spots[i].color, spot_starts, ends.colors[0]);
    }
}
