// Makes a card of each point: a sprite, a streak or a splat of a volume.
//
// Motion blur, depth of field and antialiasing all spread a card's light. Spreads add as variances,
// so a card is stretched until it has the sum, and dimmed by the area that it gains.
#include "render/geometry/card_layer.h"

#include "render/geometry/volume.h"

// A card's squared reach over its variance: that of the soft spot, and of a disc that fills it.
#define SPOT_SPREAD 12.0
#define TEXTURE_SPREAD 4.0

// The soft spot has the light of a flat disc if its middle is this much brighter.
#define SPOT_PEAK (5.0f / 3)

// How much brighter than its middle a long streak's head is, and its tail dimmer.
#define COMET 0.8f

typedef struct billboard {
    mote_vec3 at; // in the camera's frame
    mote_vec3 middle, along, side;
    float gain;
    float slope; // of the gain, from the middle to the head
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

// Gives two axes the matrix of squared reaches `wanted`, and keeps their turn. Gives their area.
static double stretch(mote_vec2 *along, mote_vec2 *side, symmetric wanted) {
    double hand = mote_vec2_cross(*along, *side) < 0 ? -1 : 1;
    double cosine = along->x + hand * side->y;
    double sine = along->y - hand * side->x;

    // The root of a 2 x 2 matrix M is (M + sqrt(det M) I) / sqrt(trace M + 2 sqrt(det M)).
    double area = sqrt(wanted.xx * wanted.yy - wanted.xy * wanted.xy);
    double scale = 1 / sqrt((wanted.xx + wanted.yy + 2 * area) * (cosine * cosine + sine * sine));
    symmetric root = {(wanted.xx + area) * scale, wanted.xy * scale, (wanted.yy + area) * scale};

    *along = times(root, cosine, sine);
    *side = times(root, -hand * sine, hand * cosine);
    return area;
}

// How far a point crosses the picture while the shutter is open, in metres at its depth.
static mote_vec2 smear_of(const card_layer *of, int row, mote_vec3 at) {
    const lens *through = of->through;
    if (through->shutter == 0)
        return mote_vec2_make(0, 0);

    mote_vec3 earlier = mote_vec3_add_scaled(vector_at(of->points.sprites.position, row),
                                             point_velocity(&of->points, row), -through->shutter);
    mote_vec3 was = view_point(&through->earlier, earlier);
    float zoomed = through->earlier.zoom / through->eye.zoom;
    was = mote_vec3_make(was.x * zoomed, was.y * zoomed, was.z);
    return flatten_vector(&through->eye, at, mote_vec3_sub(at, was));
}

// Gives the blur of its texture.
static float spread(const card_layer *of, int row, billboard *card) {
    const view *eye = &of->through->eye;
    mote_vec2 along = flatten_vector(eye, card->at, view_vector(eye, card->along));
    mote_vec2 side = flatten_vector(eye, card->at, view_vector(eye, card->side));
    mote_vec2 smear = smear_of(of, row, card->at);
    float blur = view_blur_at(eye, card->at.z);

    // A disc's variance is r^2 / 4, and a line's is l^2 / 12.
    double per_variance = of->image ? TEXTURE_SPREAD : SPOT_SPREAD;
    symmetric reach = add_outer(add_outer((symmetric){0}, along, 1), side, 1);
    reach = add_outer(reach, smear, per_variance / 12);

    double lean = (reach.xx - reach.yy) / 2;
    double thinnest = (reach.xx + reach.yy) / 2 - sqrt(lean * lean + reach.xy * reach.xy);
    double least = CARD_MIN_REACH * lens_pixel_at(of->through, card->at.z);
    double all_round = MAX(per_variance / 4 * blur * blur, least * least - thinnest);
    if (all_round == 0 && of->through->shutter == 0)
        return texture_blur(of, 0, sqrtf(fabsf(mote_vec2_cross(along, side))), card->at.z);

    mote_vec2 longer = along, wider = side;
    double area =
        stretch(&longer, &wider, (symmetric){reach.xx + all_round, reach.xy, reach.yy + all_round});
    card->gain *= (float)(fabsf(mote_vec2_cross(along, side)) / area);
    card->along = mote_vec3_add(card->along, across_view(eye, mote_vec2_sub(longer, along)));
    card->side = mote_vec3_add(card->side, across_view(eye, mote_vec2_sub(wider, side)));
    return texture_blur(of, blur + mote_vec2_length(smear) / 4, (float)sqrt(area), card->at.z);
}

static void lay_flat(const view *eye, mote_vec2 direction, float length, float width,
                     billboard *card) {
    card->along = across_view(eye, mote_vec2_scale(direction, length));
    card->side = across_view(eye, mote_vec2_make(-direction.y * width, direction.x * width));
}

static void shape_streak(const card_layer *of, int row, float radius, float reach,
                         billboard *card) {
    const view *eye = &of->through->eye;
    mote_vec3 velocity = view_vector(eye, point_velocity(&of->points, row));
    mote_vec2 half =
        mote_vec2_scale(flatten_vector(eye, card->at, velocity), of->points.look->seconds / 2);
    float length = mote_vec2_length(half);

    lay_flat(eye, length > 0 ? mote_vec2_scale(half, 1 / length) : mote_vec2_make(1, 0),
             reach * (radius + length), reach * radius, card);
    card->middle = mote_vec3_sub(card->middle, across_view(eye, half));
    card->slope = of->image ? 0 : COMET * length / (length + radius);
    if (of->points.look->is_alpha)
        card->gain /= 1 + card->slope;
}

static void shape_sprite(const card_layer *of, int row, float reach, billboard *card) {
    const point_set *points = &of->points;
    const view *eye = &of->through->eye;
    float width = of->image ? reach * (float)of->image->width / (float)of->image->height : reach;

    if (points->look->facing.kind == FACING_CAMERA) {
        float angle = points->angle && of->image ? mote_radians(points->angle[row]) : 0;
        mote_vec2 direction = {1, 0};
        if (angle != 0)
            direction = mote_vec2_make(mote_fast_cos(angle), mote_fast_sin(angle));
        lay_flat(eye, direction, width, reach, card);
        return;
    }

    mote_quat turn = mote_point_rotation(points, row, mote_vec3_negate(eye->forward));
    card->along = mote_quat_rotate(turn, mote_vec3_make(width, 0, 0));
    card->side = mote_quat_rotate(turn, mote_vec3_make(0, 0, -reach));
}

static mote_vec4 color_of(const card_layer *of, int row) {
    mote_vec4 color = point_premultiplied(&of->points, row);
    if (!of->shadows)
        return color;

    mote_vec3 light = mote_volume_light(of->shadows, vector_at(of->points.sprites.position, row),
                                        of->points.look->shadow);
    return mote_vec4_mul(color, mote_vec4_from_vec3(light, 1));
}

// Gives the card's depth, or 0 if it cannot be seen.
static float make_billboard(const card_layer *of, int row, mote_card *made) {
    const point_style *look = of->points.look;
    const view *eye = &of->through->eye;
    float size = point_size(&of->points, row);
    billboard card = {.middle = vector_at(of->points.sprites.position, row)};
    card.at = view_point(eye, card.middle);
    card.gain = near_fade(eye, card.at.z, size) * (of->image || look->is_alpha ? 1 : SPOT_PEAK);
    if (!is_before(card.at) || !(card.gain * size > 0))
        return 0;

    float reach = of->image ? 1 : SPOT_REACH;
    if (look->kind == STYLE_STREAKS)
        shape_streak(of, row, size / 2, reach, &card);
    else
        shape_sprite(of, row, reach * size / 2, &card);
    float blur = spread(of, row, &card);
    card.along = mote_vec3_scale(card.along, 1 + blur);
    card.side = mote_vec3_scale(card.side, 1 + blur);

    mote_vec4 color = mote_vec4_scale(color_of(of, row), card.gain);
    float extent = mote_vec3_length_squared(card.along) + mote_vec3_length_squared(card.side);
    if (!(color.x + color.y + color.z + color.w > 0 && extent < FARTHEST * FARTHEST))
        return 0;

    bool is_flipbook = of->image && of->image->frames > 1;
    float thickness = look->facing.kind == FACING_CAMERA ? size / 2 : size / 16;
    *made = (mote_card){{{mote_vec3_sub(card.middle, card.along), 0, card.side, blur,
                          mote_vec4_scale(color, 1 - card.slope)},
                         {mote_vec3_add(card.middle, card.along), 1, card.side, blur,
                          mote_vec4_scale(color, 1 + card.slope)}},
                        of->texture,
                        is_flipbook ? mote_point_frame(&of->points, row, of->image->frames) : 0,
                        card_softness(of, thickness, card.at.z)};
    return card.at.z;
}

void mote_make_billboards(const card_layer *of, int first, int end) {
    for (int row = first; row < end; row++)
        of->depths[row] = make_billboard(of, row, &of->cards[row]);
}
