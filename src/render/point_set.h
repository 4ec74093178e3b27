// A layer's points as the sim shows them, and what each looks like.
#pragma once

#include "render/settings.h"
#include "render/sprite_set.h"
#include "sim/sim.h"

// Bounds that keep all sums and products finite.
#define FARTHEST 1e12f  // metres
#define BRIGHTEST 1e12f // of a colour

// Valid until the sim advances. A column that the system lacks is NULL.
typedef struct point_set {
    const point_style *style;
    sprite_set sprites;
    const uint32_t *id, *seed;
    const float *velocity[3], *motion[3];
    const float *scales[2]; // of a sprite's width and height
    const float *facing[4];
    const float *age, *life, *angle, *frame;
    const uint32_t *parent;
    int system;
    uint32_t next_id;
    bool is_rotated; // vectors are in the sim's frame; the next two take them to the world's
    mote_quat rotation;
    mote_vec3 scale;
    float sim_scale; // multiplies the lengths in its style
    float lag;       // seconds by which the positions are behind the state
    double time;
} point_set;

point_set mote_layer_points(const render_layer *layer, const mote_sim *sim);

// The orientation of a particle's sprite or mesh, whose face is +y. `to_camera` is a unit vector.
mote_quat mote_point_rotation(const point_set *points, int row, mote_vec3 to_camera);

// A flipbook's frame, from 0 up to `frames`.
float mote_point_frame(const point_set *points, int row, int frames);

// The first column of the positions that a trail's ribbons extend to. A trail with no `age` cannot
// hide its newest points between two steps, so it needs its parents' newest positions.
static inline int head_column(const mote_sim *sim, const particle_system *trails,
                              const particle_system *parents) {
    bool is_newest = trails->events.age_column == NO_COLUMN && !is_carried(sim, parents);
    return is_newest ? COLUMN_P : shown_column(sim, parents, COLUMN_P);
}

static inline mote_vec3 vector_at(const float *const columns[3], int row) {
    return mote_vec3_make(columns[0][row], columns[1][row], columns[2][row]);
}

static inline mote_vec3 to_world(const point_set *points, mote_vec3 v) {
    return points->is_rotated ? mote_quat_rotate(points->rotation, mote_vec3_mul(v, points->scale))
                              : v;
}

static inline mote_vec3 point_velocity(const point_set *points, int row) {
    return to_world(points, vector_at(points->velocity, row));
}

// Its `vel`, or how it really moves if a kernel moves it. Blur follows this.
static inline mote_vec3 point_motion(const point_set *points, int row) {
    return to_world(points, vector_at(points->motion, row));
}

// A key that rises with the time of birth, even where ids have wrapped.
static inline uint32_t point_rank(const point_set *points, int row) {
    return points->id[row] - points->next_id;
}

static inline float point_size(const point_set *points, int row) {
    const sprite_set *sprites = &points->sprites;
    return mote_clamp(sprites->size * (sprites->scale ? sprites->scale[row] : 1), 0, FARTHEST);
}

// Cd times the tint, without Cd's alpha.
static inline mote_vec3 point_color(const point_set *points, int row) {
    const sprite_set *sprites = &points->sprites;
    float color[3];
    for (int k = 0; k < 3; k++)
        color[k] = mote_clamp(sprites->tint[k] * (sprites->color[k] ? sprites->color[k][row] : 1),
                              0, BRIGHTEST);
    return vec3_of(color);
}

// Cd's alpha, as the share of what is behind that a surface hides. Blending two colours may leave
// it a rounding short of 1.
static inline float point_opacity(const point_set *points, int row) {
    float alpha = points->sprites.color[3] ? points->sprites.color[3][row] : 1;
    return alpha > 0.9999f ? 1 : mote_clamp(alpha, 0, 1);
}

// The colour with premultiplied alpha, as mote_card_end holds it.
static inline mote_vec4 point_premultiplied(const point_set *points, int row) {
    const float *alphas = points->sprites.color[3];
    bool hides = points->style->is_alpha;
    float alpha = mote_clamp(alphas ? alphas[row] : 1, 0, hides ? 1 : BRIGHTEST);
    return mote_vec4_from_vec3(mote_vec3_scale(point_color(points, row), alpha),
                               hides ? alpha * mote_clamp(points->style->color[3], 0, 1) : 0);
}
