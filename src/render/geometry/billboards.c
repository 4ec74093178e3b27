// Makes a card of each point: a sprite, a streak or a splat of a volume.
//
// Motion blur, depth of field and antialiasing all spread a card's light. Spreads add as variances,
// so a card is stretched until it has the sum, and dimmed by the area that it gains.
#include "render/geometry/card_layer.h"

#include "math/elementary.h"
#include "render/geometry/textures.h"
#include "render/lighting/haze_fill.h"

// A card's squared reach over its variance: that of the soft spot, and of a disc that fills it.
#define SPOT_SPREAD 12.0
#define TEXTURE_SPREAD 4.0

// Strokes that are blurred this much further than they move overlap to an even line.
#define STROKE_OVERLAP 1.35f

// The light along a line through a card's middle, over its peak and reach.
#define SPOT_CHORD 0.8127f
#define TEXTURE_CHORD 1.5f

typedef struct billboard {
    mote_vec3 at; // in the camera's frame
    mote_vec3 middle, along, side;
    float gain;
    float slope;   // of the gain, from the middle to the head
    float defocus; // the lens's share of its spread, over the rest
} billboard;

typedef struct symmetric {
    double xx, xy, yy;
} symmetric;

static symmetric add_outer(symmetric sum, mote_vec2 v, double weight) {
    return (symmetric){sum.xx + weight * v.x * v.x, sum.xy + weight * v.x * v.y,
                       sum.yy + weight * v.y * v.y};
}

static mote_vec2 times(symmetric m, double x, double y) {
    return mote_vec2_make((float)(m.xx * x + m.xy * y), (float)(m.xy * x + m.yy * y));
}

// Stretches two axes so that their matrix of squared reaches is `wanted`, keeping their rotation.
// Returns their area.
static double stretch(mote_vec2 *along, mote_vec2 *side, symmetric wanted) {
    double handedness = mote_vec2_cross(*along, *side) < 0 ? -1 : 1;
    double cosine = along->x + handedness * side->y;
    double sine = along->y - handedness * side->x;

    // The root of a 2 x 2 matrix M is (M + sqrt(det M) I) / sqrt(trace M + 2 sqrt(det M)).
    double area = sqrt(wanted.xx * wanted.yy - wanted.xy * wanted.xy);
    double scale = 1 / sqrt((wanted.xx + wanted.yy + 2 * area) * (cosine * cosine + sine * sine));
    symmetric root = {(wanted.xx + area) * scale, wanted.xy * scale, (wanted.yy + area) * scale};

    *along = times(root, cosine, sine);
    *side = times(root, -handedness * sine, handedness * cosine);
    return area;
}

// How far a point crosses the picture while the shutter is open, in metres at its depth.
static mote_vec2 smear_of(const card_layer *layer, int row, const billboard *card) {
    const frame_camera *lens = layer->lens;
    if (lens->shutter == 0)
        return mote_vec2_make(0, 0);

    mote_vec3 earlier =
        mote_vec3_add_scaled(card->middle, point_motion(&layer->points, row), -lens->shutter);
    mote_vec3 was = view_point(&lens->earlier, earlier);
    float zoomed = lens->earlier.zoom / lens->eye.zoom;
    was = mote_vec3_make(was.x * zoomed, was.y * zoomed, was.z);
    return vector_to_view_plane(&lens->eye, card->at,
                                mote_vec3_sub(view_point(&lens->eye, card->middle), was));
}

// Turns a card into the stroke that it has painted, which is as bright as its middle however fast
// it moves. Returns the smear that blurs it.
static mote_vec2 paint_stroke(const card_layer *layer, int row, mote_vec2 smear, mote_vec2 along,
                              mote_vec2 side, billboard *card) {
    const point_set *points = &layer->points;
    if (points->age)
        smear = mote_vec2_scale(
            smear, mote_clamp((points->age[row] - points->lag) / layer->lens->shutter, 0, 1));

    mote_vec2 reaches = {mote_vec2_cross(smear, side), mote_vec2_cross(smear, along)};
    float chord = fabsf(mote_vec2_cross(along, side)) * (layer->image ? TEXTURE_CHORD : SPOT_CHORD);
    card->gain *= layer->lens->paint * mote_vec2_length(reaches) / chord;
    card->slope = 0;
    card->middle =
        mote_vec3_add_scaled(card->middle, from_view_plane(&layer->lens->eye, smear), -0.5f);
    return mote_vec2_scale(smear, STROKE_OVERLAP);
}

// A tile is filtered with a box, which leaves a trapezoid along each axis: a plateau, and a ramp
// across each edge. Abutting tiles add up to a flat field if either is a whole number of tiles
// wide.
typedef struct trapezoid {
    float scale; // the plateau's width, in tiles
    float ramp;  // its width, in plateaus
} trapezoid;

// `width` is the tile's and `blur` the lens's radius, both in pixels. A small tile gets a wider
// filter, so that it does not shimmer; one that hides stays opaque down to a pixel.
static trapezoid filter_tile(float width, float blur, bool hides) {
    float least = mote_clamp(2 * CARD_MIN_REACH - (hides ? 3 * width : width), 1, 3);
    float filter = sqrtf(least * least + 3 * blur * blur);
    if (width >= filter)
        return (trapezoid){1, filter / width};

    float tiles = MAX(floorf(filter / (3 * width) + 0.5f), 1);
    return (trapezoid){filter / width, tiles * width / filter};
}

// Widens and dims a card for motion blur, depth of field and antialiasing. Returns the blur of its
// texture.
static float spread(const card_layer *layer, int row, billboard *card) {
    const view *eye = &layer->lens->eye;
    mote_vec2 own_along = vector_to_view_plane(eye, card->at, view_vector(eye, card->along));
    mote_vec2 own_side = vector_to_view_plane(eye, card->at, view_vector(eye, card->side));
    float own_area = fabsf(mote_vec2_cross(own_along, own_side));
    mote_vec2 smear = smear_of(layer, row, card);
    if (layer->lens->paint > 0)
        smear = paint_stroke(layer, row, smear, own_along, own_side, card);
    float blur = view_blur_at(eye, card->at.z);
    float pixel = lens_pixel_at(layer->lens, card->at.z);

    // A disc's variance is r^2 / 4, and a line's is l^2 / 12.
    double per_variance = layer->image ? TEXTURE_SPREAD : SPOT_SPREAD;
    double defocus = per_variance / 4 * blur * blur;
    double least = CARD_MIN_REACH * pixel;
    trapezoid tile = {1, 0};
    if (layer->is_tile) {
        // That leaves only a tile that is seen nearly edge on to be widened below.
        float longest = MAX(mote_vec2_length(own_along), mote_vec2_length(own_side));
        tile = filter_tile(MAX(2 * sqrtf(own_area), longest) / pixel, blur / pixel,
                           layer->points.style->is_alpha);
        least = 0.85f * MAX(pixel, blur) / (1 + tile.ramp);
        defocus = 0;
    }

    mote_vec2 along = mote_vec2_scale(own_along, tile.scale);
    mote_vec2 side = mote_vec2_scale(own_side, tile.scale);
    symmetric reach = add_outer(add_outer((symmetric){0}, along, 1), side, 1);
    reach = add_outer(reach, smear, per_variance / 12);

    double lean = (reach.xx - reach.yy) / 2;
    double thinnest = (reach.xx + reach.yy) / 2 - sqrt(lean * lean + reach.xy * reach.xy);
    double all_round = MAX(defocus, least * least - thinnest);
    double area = own_area * tile.scale * tile.scale;
    card->defocus = (float)(defocus / MAX(reach.xx + reach.yy - thinnest, least * least));
    bool is_spread = all_round > 0 || layer->lens->shutter > 0;
    if (is_spread)
        area = stretch(&along, &side,
                       (symmetric){reach.xx + all_round, reach.xy, reach.yy + all_round});

    if (is_spread || tile.scale > 1) {
        card->gain *= (float)(own_area / area);
        card->along =
            mote_vec3_add(card->along, from_view_plane(eye, mote_vec2_sub(along, own_along)));
        card->side = mote_vec3_add(card->side, from_view_plane(eye, mote_vec2_sub(side, own_side)));
    }

    float moved = mote_vec2_length(smear) / 4;
    float radius = (float)sqrt(area);
    return layer->is_tile ? MIN(tile.ramp + 0.7f * moved / radius, 1)
                          : texture_blur(layer, blur + moved, radius, card->at.z);
}

static void lay_flat(const view *eye, mote_vec2 direction, float length, float width,
                     billboard *card) {
    card->along = from_view_plane(eye, mote_vec2_scale(direction, length));
    card->side = from_view_plane(eye, mote_vec2_make(-direction.y * width, direction.x * width));
}

static void shape_streak(const card_layer *layer, int row, float radius, float reach,
                         billboard *card) {
    const view *eye = &layer->lens->eye;
    mote_vec3 velocity = view_vector(eye, point_velocity(&layer->points, row));
    mote_vec2 half = mote_vec2_scale(vector_to_view_plane(eye, card->at, velocity),
                                     layer->points.style->seconds / 2);
    float length = mote_vec2_length(half);

    mote_vec2 way = half;
    if (layer->points.facing[0]) {
        mote_vec3 heading = to_world(&layer->points, vector_at(layer->points.facing, row));
        way = vector_to_view_plane(eye, card->at, view_vector(eye, heading));
    }

    float size = mote_vec2_length(way);
    lay_flat(eye, size > 0 ? mote_vec2_scale(way, 1 / size) : mote_vec2_make(1, 0),
             reach * (radius + length), reach * radius, card);
    card->middle = mote_vec3_sub(card->middle, from_view_plane(eye, half));
    card->slope = layer->image ? 0 : STREAK_SLOPE * length / (length + radius);
    if (layer->points.style->is_alpha)
        card->gain /= 1 + card->slope;
}

static void scale_about_pivot(const card_layer *layer, int row, billboard *card) {
    const point_set *points = &layer->points;
    const point_style *style = points->style;
    mote_vec3 *axes[2] = {&card->along, &card->side};
    for (int k = 0; k < 2; k++) {
        *axes[k] =
            mote_vec3_scale(*axes[k], points->scales[k] ? points->scales[k][row] : style->scale[k]);
        card->middle = mote_vec3_add_scaled(card->middle, *axes[k],
                                            -2 * style->pivot[k] / (layer->image ? 1 : SPOT_REACH));
    }
    card->at = view_point(&layer->lens->eye, card->middle);
}

static void shape_sprite(const card_layer *layer, int row, float reach, billboard *card) {
    const point_set *points = &layer->points;
    const view *eye = &layer->lens->eye;
    float width =
        layer->image ? reach * (float)layer->image->width / (float)layer->image->height : reach;

    if (points->style->facing.kind == FACING_CAMERA) {
        bool turns = points->angle && (layer->image || layer->is_adjusted);
        float angle = turns ? mote_radians(points->angle[row]) : 0;
        mote_vec2 direction = {1, 0};
        if (angle != 0)
            direction = mote_vec2_make(mote_fast_cos(angle), mote_fast_sin(angle));
        lay_flat(eye, direction, width, reach, card);
    } else {
        mote_quat rotation = mote_point_rotation(points, row, mote_vec3_negate(eye->forward));
        card->along = mote_quat_rotate(rotation, mote_vec3_make(width, 0, 0));
        card->side = mote_quat_rotate(rotation, mote_vec3_make(0, 0, -reach));
    }
    if (layer->is_adjusted)
        scale_about_pivot(layer, row, card);
}

// The frames of the bokeh go from the soft spot to the bare aperture, each with an edge half as
// wide. A sharper one spreads its light further, so its card shrinks.
static float choose_bokeh(billboard *card) {
    float frame = MIN(mote_log2(card->defocus) / 2, BOKEH_FRAMES - 1);
    float growth = 1 + BOKEH_GROWTH * frame;
    card->along = mote_vec3_scale(card->along, 1 / sqrtf(growth));
    card->side = mote_vec3_scale(card->side, 1 / sqrtf(growth));
    card->gain *= growth;
    return frame;
}

static mote_vec4 color_of(const card_layer *layer, int row) {
    mote_vec4 color = point_premultiplied(&layer->points, row);
    if (!layer->lights)
        return color;

    mote_vec3 light = mote_volume_light(
        layer->lights, vector_at(layer->points.sprites.position, row), layer->points.style->shadow);
    return mote_vec4_mul(color, mote_vec4_from_vec3(light, 1));
}

// Returns the card's depth, or 0 if it cannot be seen.
static float make_billboard(const card_layer *layer, int row, mote_card *out) {
    const point_style *style = layer->points.style;
    const view *eye = &layer->lens->eye;
    float size = point_size(&layer->points, row);
    billboard card = {.middle = vector_at(layer->points.sprites.position, row)};
    card.at = view_point(eye, card.middle);
    card.gain =
        near_fade(layer, card.at.z, size) * (layer->image || style->is_alpha ? 1 : SPOT_PEAK);
    if (!is_in_front(card.at) || !(card.gain * size > 0))
        return 0;

    float reach = layer->image ? 1 : SPOT_REACH;
    if (style->kind == STYLE_STREAKS)
        shape_streak(layer, row, size / 2, reach, &card);
    else
        shape_sprite(layer, row, reach * size / 2, &card);
    if (!(card.at.z > 0))
        return 0;

    float blur = spread(layer, row, &card);
    bool is_bokeh = layer->bokeh != MOTE_NO_TEXTURE && card.defocus > 1;
    float frame = is_bokeh ? choose_bokeh(&card) : 0;
    card.along = mote_vec3_scale(card.along, 1 + blur);
    card.side = mote_vec3_scale(card.side, 1 + blur);

    mote_vec4 color = mote_vec4_scale(color_of(layer, row), card.gain);
    float extent = mote_vec3_length_squared(card.along) + mote_vec3_length_squared(card.side);
    if (!(color.x + color.y + color.z + color.w > 0 && extent < FARTHEST * FARTHEST))
        return 0;

    if (layer->image && layer->image->frames > 1)
        frame = mote_point_frame(&layer->points, row, layer->image->frames);
    float thickness = style->facing.kind == FACING_CAMERA ? size / 2 : size / 16;
    *out = (mote_card){{{mote_vec3_sub(card.middle, card.along), 0, card.side, blur,
                         mote_vec4_scale(color, 1 - card.slope)},
                        {mote_vec3_add(card.middle, card.along), 1, card.side, blur,
                         mote_vec4_scale(color, 1 + card.slope)}},
                       is_bokeh ? layer->bokeh : layer->texture,
                       frame,
                       card_softness(layer, thickness, card.at.z)};
    return card.at.z;
}

void mote_make_billboards(const card_layer *layer, int first, int end, mote_card *cards) {
    bool is_flat = layer->points.style->facing.kind == FACING_CAMERA && !layer->is_tile &&
                   !layer->is_adjusted && !layer->lights && layer->lens->shutter == 0 &&
                   layer->lens->eye.lens_radius == 0;
    if (!is_flat) {
        for (int row = first; row < end; row++)
            layer->depths[row] = make_billboard(layer, row, &cards[row - first]);
        return;
    }

    LANES_CHOOSE(layer->simd, mote_make_flat_cards)(layer, first, end, cards);
    int frames = layer->image ? layer->image->frames : 1;
    for (int row = first; frames > 1 && row < end; row++)
        cards[row - first].frame = mote_point_frame(&layer->points, row, frames);
}
