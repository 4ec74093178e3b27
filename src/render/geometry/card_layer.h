// What billboards.c, ribbons.c and plexus.c share: a layer's particles, and slots for their cards.
#pragma once

#include "render/geometry/round_spots.h"
#include "render/point_set.h"

#define CARD_CHUNK 2048 // slots

// At equal depths cards go by their rank, which has the layer above these bits of their birth.
#define RANK_BITS 24
#define RANK_MASK ((1u << RANK_BITS) - 1)

// No card is thinner than twice this many pixels, so none shimmers.
#define CARD_MIN_REACH 2.0f

// The soft spot has the spread of a flat disc if it reaches this many of its radii.
#define SPOT_REACH 1.7320508f

// The soft spot has the light of a flat disc if its middle is this much brighter.
#define SPOT_PEAK (5.0f / 3)

// How much brighter than its middle a long streak's head is, and its tail dimmer.
#define STREAK_SLOPE 0.8f

// From this u on, a card's texture repeats along it.
#define REPEATING_U 2

typedef struct card_layer {
    point_set points;
    const frame_camera *lens;
    int texture;
    const mote_texture *image;     // NULL for the soft spot
    const struct lighting *lights; // NULL unless it is lit
    mote_card *cards;
    float *depths; // 0 for a slot with no card
    bool is_tile, is_adjusted;
    mote_simd simd;
    int bokeh; // the texture of its spots when they are out of focus, or MOTE_NO_TEXTURE
} card_layer;

// Makes the sprites, streaks or splats of the rows from `first` up to `end`. The first goes to
// `cards[0]`.
void mote_make_billboards(const card_layer *layer, int first, int end, mote_card *cards);

// The same, for cards that face the camera and that only antialiasing spreads. It leaves their
// frames at 0, and may write up to MAX_LANES slots too many.
typedef void flat_card_maker(const card_layer *layer, int first, int end, mote_card *cards);
LANES_DECLARE(flat_card_maker, mote_make_flat_cards);

// By default a card fades as it comes within two sizes of a perspective camera, as dots do.
static inline float near_fade(const card_layer *layer, float depth, float size) {
    float given = layer->points.style->near_fade;
    float span = given < 0 ? 1.5f * size : 0.75f * given;
    return layer->lens->eye.perspective ? mote_clamp(depth / span - 1.0f / 3, 0, 1) : 1;
}

static inline bool is_in_front(mote_vec3 in_view) {
    return in_view.z > 0 && mote_vec3_length_squared(in_view) < FARTHEST * FARTHEST;
}

// Converts a vector in the plane of the picture to world space.
static inline mote_vec3 from_view_plane(const view *eye, mote_vec2 v) {
    return mote_vec3_add_scaled(mote_vec3_scale(eye->right, v.x), eye->up, v.y);
}

// Where in the picture a point of the camera's frame lies; in perspective, at a depth of one metre.
static inline mote_vec2 to_view_plane(const view *eye, mote_vec3 at) {
    float scale = eye->perspective ? 1 / at.z : 1;
    return mote_vec2_make(at.x * scale, at.y * scale);
}

// The projection of a short vector at the point `at`, in metres at that depth.
static inline mote_vec2 vector_to_view_plane(const view *eye, mote_vec3 at, mote_vec3 v) {
    float lean = eye->perspective ? v.z / at.z : 0;
    return mote_vec2_make(v.x - at.x * lean, v.y - at.y * lean);
}

// The blur of a texture that reaches `reach` from its middle, and is spread over a further
// `radius`. Its card must be larger by that share, to hold the soft edge.
static inline float texture_blur(const card_layer *layer, float radius, float reach, float depth) {
    float smear = 1.4f * radius + lens_pixel_at(layer->lens, depth);
    return layer->image ? mote_clamp(smear / (2 * reach), 0, 1) : 0;
}

// A solid's depth is known only to about a pixel, so a card that lies on it needs that much slack.
static inline float card_softness(const card_layer *layer, float thickness, float depth) {
    float given = layer->points.style->softness;
    return MAX(given < 0 ? thickness : given, 2 * lens_pixel_at(layer->lens, depth));
}
