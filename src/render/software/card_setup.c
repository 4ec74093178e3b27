// Projects a card into the picture, and works out what blend_lanes.c needs to rasterise it.
#include "render/software/card_setup.h"

#include "render/geometry/card_layer.h"

// A card's ends in the picture.
typedef struct outline {
    projected_point middles[2], sides[2];
    mote_vec2 corners[4];
    bool is_bounded; // all corners are in front of the camera
    bool is_face;
} outline;

bool mote_make_card_textures(arena *memory, const draw_list *list, card_textures *textures) {
    mipmap *mipmaps = NEW_ARRAY(memory, mipmap, list->textures.count + 1);
    if (!mipmaps)
        return false;

    int fixed = list->textures.count - list->grids.all.count;
    for (int i = list->skin_count; i < fixed; i++) {
        if (!mote_make_mipmap(memory, &list->textures.items[i], &mipmaps[i]))
            return false;
        mipmaps[i].is_tile = is_tile_texture(list, i);
    }

    *textures = (card_textures){.mipmaps = mipmaps,
                                .face_texture = list->faces.texture,
                                .images = list->textures.items,
                                .fixed_count = fixed,
                                .grids = list->grids.all.items};
    return true;
}

static mote_vec2 pixel_of(projected_point point) {
    return mote_vec2_scale(mote_vec2_make(point.x, point.y), 1 / point.w);
}

// Draws a volume's corners in to the texels that are not clear. A slab is upright in the picture.
static void trim_slab(const card_textures *textures, const mote_card *card, outline *shape) {
    const grid_layer *layer = &textures->grids[card->texture - textures->fixed_count];
    if (!layer->source->grid->is_volume)
        return;

    const texel_box *box = &layer->filled[(int)card->frame];
    const mote_texture *image = &textures->images[card->texture];
    mote_vec2 start = shape->corners[0], span = mote_vec2_sub(shape->corners[3], start);
    for (int i = 0; i < 4; i++) {
        float x =
            i / 2 ? (float)MAX(box->end[0], box->first[0]) + 0.5f : (float)box->first[0] - 0.5f;
        float y =
            i % 2 ? (float)MAX(box->end[1], box->first[1]) + 0.5f : (float)box->first[1] - 0.5f;
        shape->corners[i] = mote_vec2_make(start.x + span.x * x / (float)image->width,
                                           start.y + span.y * y / (float)image->height);
    }
}

FORCE_INLINE void find_outline(const card_view *seen, const mote_card *card, outline *shape) {
    const projector *to_screen = &seen->to_screen;
    shape->is_face = card->texture == seen->textures->face_texture && card->texture >= 0;
    shape->is_bounded = true;
    UNROLL
    for (int k = 0; k < 2; k++) {
        projected_point middle = shape->middles[k] = project_point(to_screen, card->ends[k].middle);
        projected_point side = shape->sides[k] = project_vector(to_screen, card->ends[k].side);
        shape->corners[2 * k] = pixel_of(projected_sum(middle, side, -1));
        shape->corners[2 * k + 1] = pixel_of(projected_sum(middle, side, 1));
        shape->is_bounded &= middle.w > fabsf(side.w);
    }
    if (card->texture >= seen->textures->fixed_count)
        trim_slab(seen->textures, card, shape);
}

// The pixels from 0 up to `size` whose centres lie between `low` and `high`, give or take rounding.
static void span_of(float low, float high, int size, int *first, int *last) {
    *first = (int)mote_clamp(low + 0.99f, 0, (float)size);
    *last = (int)mote_clamp(high + 1.01f, 0, (float)size) - 1;
}

FORCE_INLINE pixel_box box_of(const outline *shape, const framebuffer_level *level) {
    pixel_box box = {0, level->width - 1, 0, level->height - 1};
    if (!shape->is_bounded)
        return box;

    const mote_vec2 *at = shape->corners;
    mote_vec2 low = mote_vec2_min(mote_vec2_min(at[0], at[1]), mote_vec2_min(at[2], at[3]));
    mote_vec2 high = mote_vec2_max(mote_vec2_max(at[0], at[1]), mote_vec2_max(at[2], at[3]));
    float margin = shape->is_face ? 0.5f : 0; // for its samples
    span_of(low.x - margin, high.x + margin, level->width, &box.left, &box.right);
    span_of(low.y - margin, high.y + margin, level->height, &box.top, &box.bottom);
    return box;
}

band_range mote_card_bands(const card_view *seen, const mote_card *card) {
    outline shape;
    find_outline(seen, card, &shape);
    pixel_box box = box_of(&shape, &seen->framebuffer->levels[0]);
    int first = box.top / CARD_BAND;
    bool shows = box.left <= box.right && box.top <= box.bottom;
    return shows ? (box.bottom / CARD_BAND - first + 1) << BAND_BITS | first : 0;
}

// A long, slanting card fills little of its box, so find where it crosses the box's rows.
static void narrow(const outline *shape, int width, pixel_box *box) {
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < i; k++) {
            bool is_upper = shape->corners[i].y < shape->corners[k].y;
            mote_vec2 from = shape->corners[is_upper ? i : k];
            mote_vec2 to = shape->corners[is_upper ? k : i];
            float top = MAX(from.y, (float)box->top - 0.5f);
            float bottom = MIN(to.y, (float)box->bottom + 0.5f);
            if (top >= bottom)
                continue;

            float lean = (to.x - from.x) / (to.y - from.y);
            float enters = from.x + lean * (top - from.y);
            float leaves = from.x + lean * (bottom - from.y);
            low = MIN(low, MIN(enters, leaves));
            high = MAX(high, MAX(enters, leaves));
        }
    }
    float margin = shape->is_face ? 0.5f : 0;
    span_of(low - margin, high + margin, width, &box->left, &box->right);
}

FORCE_INLINE mote_vec3 from_corner(projected_point point, const pixel_box *box) {
    return mote_vec3_make(point.x - (float)box->left * point.w, point.y - (float)box->top * point.w,
                          point.w);
}

FORCE_INLINE plane_equation plane_of(mote_vec3 a, mote_vec3 b, float sign) {
    mote_vec3 normal = mote_vec3_scale(mote_vec3_cross(a, b), sign);
    return (plane_equation){normal.x, normal.y, normal.z};
}

// Inverts the map from the card to the picture, so nothing needs clipping where it passes the
// camera: the divisor is negative there.
static void set_up_parallelogram(const outline *shape, card_setup *setup) {
    mote_vec3 first = from_corner(shape->middles[0], &setup->box);
    mote_vec3 along =
        mote_vec3_scale(mote_vec3_sub(from_corner(shape->middles[1], &setup->box), first), 0.5f);
    mote_vec3 middle = mote_vec3_add(first, along);
    mote_vec3 side = from_corner(shape->sides[0], &setup->box);

    float sign = mote_vec3_dot(mote_vec3_cross(along, side), middle) < 0 ? -1 : 1;
    setup->along = plane_of(side, middle, sign);
    setup->across = plane_of(middle, along, sign);
    setup->divisor = plane_of(along, side, sign);
}

// As for a parallelogram. Like a tile's, its coverage scales its optical depth, to leave no seam.
static void set_up_face(const mote_card *card, const outline *shape, card_setup *setup) {
    mote_vec3 apex = from_corner(shape->middles[0], &setup->box);
    mote_vec3 along = mote_vec3_sub(from_corner(shape->middles[1], &setup->box), apex);
    mote_vec3 side = from_corner(shape->sides[1], &setup->box);

    float sign = mote_vec3_dot(mote_vec3_cross(along, side), apex) < 0 ? -1 : 1;
    setup->along = plane_of(side, apex, sign);
    setup->across = plane_of(apex, along, sign);
    setup->divisor = plane_of(along, side, sign);
    setup->depth_across = shape->sides[1].depth;
    setup->opacity =
        mote_clamp((card->ends[0].color.w + 2 * card->ends[1].color.w) / 3, 0.001f, 1 - OPAQUE);
    setup->log_transmittance = mote_log2(1 - setup->opacity);
}

static void set_up_strip(const outline *shape, card_setup *setup) {
    for (int k = 0; k < 2; k++) {
        setup->middles[k] = pixel_of(shape->middles[k]);
        setup->sides[k] = mote_vec2_sub(shape->corners[2 * k + 1], setup->middles[k]);
    }
}

// A card's length and width, in pixels.
static mote_vec2 size_of(const outline *shape) {
    const mote_vec2 *at = shape->corners;
    float length = mote_vec2_distance(mote_vec2_add(at[0], at[1]), mote_vec2_add(at[2], at[3]));
    float width = mote_vec2_distance(at[0], at[1]) + mote_vec2_distance(at[2], at[3]);
    return mote_vec2_make(length / 2, width / 2);
}

// How many of a card's texels fall on one pixel, along the axis where they are densest.
static float minification(const mote_card *card, const outline *shape, const mipmap_level *image) {
    mote_vec2 size = size_of(shape);
    float along = (float)image->width * fabsf(card->ends[1].u - card->ends[0].u) / size.x;
    float across = (float)image->height / size.y;
    return shape->is_bounded ? MAX(along, across) : 1;
}

// Two tiles that each hide half of a pixel would let a quarter of the background through their
// seam. So a tile's edge scales its optical depth, which adds up, instead of its opacity. That
// hardens the edge, so it is left out of one that is blurred over more than a few pixels.
static void seal_edges(const mote_card *card, const outline *shape, card_setup *setup) {
    mote_vec2 size = size_of(shape);
    float blur = card->ends[0].blur;
    float ramp = shape->is_bounded ? sqrtf(size.x * size.y) * blur / (1 + blur) : 1;
    float opacity = MIN(card->ends[0].color.w * mote_clamp(2 - ramp / 3, 0, 1), 1 - OPAQUE);
    if (opacity > 0.01f) {
        setup->opacity = opacity;
        setup->log_transmittance = mote_log2(1 - opacity);
    }
}

static void choose_taps(const mipmap *texture, const mote_card *card, const outline *shape,
                        card_setup *setup) {
    const mipmap_level *levels = texture->levels.items;
    float blur = (card->ends[0].blur + card->ends[1].blur) / 2;
    float footprint =
        MAX(minification(card, shape, levels) * (1 + blur), blur * (float)levels->height);

    float level = mipmap_level_for(texture, footprint);

    int frames[2] = {(int)card->frame,
                     (int)card->frame + 1 < texture->frames ? (int)card->frame + 1 : 0};
    float later = card->frame - (float)frames[0];
    float coarser = level - (float)(int)level;
    for (int i = 0; i < 4; i++) {
        float weight = (i / 2 ? coarser : 1 - coarser) * (i % 2 ? later : 1 - later);
        if (weight > 0)
            setup->taps[setup->tap_count++] =
                tap_of(&levels[(int)level + i / 2], frames[i % 2], weight);
    }
}

static card_slope slope_of(float from, float to) {
    return (card_slope){from, to - from};
}

FORCE_INLINE void set_slopes(const mote_card *card, const outline *shape, card_setup *setup) {
    const mote_card_end *ends = card->ends;
    setup->color[0] = slope_of(ends[0].color.x, ends[1].color.x);
    setup->color[1] = slope_of(ends[0].color.y, ends[1].color.y);
    setup->color[2] = slope_of(ends[0].color.z, ends[1].color.z);
    setup->color[3] = slope_of(ends[0].color.w, ends[1].color.w);
    setup->lengthwise = slope_of(2 * ends[0].u - 1, 2 * ends[1].u - 1);
    setup->blur = slope_of(ends[0].blur, ends[1].blur);
    setup->depth = slope_of(shape->middles[0].depth, shape->middles[1].depth);
    setup->depth_across = shape->sides[0].depth;
    setup->hardness = 1 / card->softness;
}

static bool is_parallelogram(const mote_card *card) {
    const mote_card_end *ends = card->ends;
    return ends[0].u == 0 && ends[1].u == 1 && ends[0].side.x == ends[1].side.x &&
           ends[0].side.y == ends[1].side.y && ends[0].side.z == ends[1].side.z;
}

void mote_set_up_card(const card_view *seen, const mote_card *card, int top, card_setup *setup) {
    const framebuffer_level *level = &seen->framebuffer->levels[0];
    outline shape;
    find_outline(seen, card, &shape);
    pixel_box whole = box_of(&shape, level);
    setup->box = (pixel_box){whole.left, whole.right, MAX(whole.top, top),
                             MIN(whole.bottom, top + CARD_BAND - 1)};
    if (shape.is_bounded && whole.right - whole.left > 2 * MAX_LANES &&
        whole.bottom - whole.top > CARD_BAND)
        narrow(&shape, level->width, &setup->box);

    bool hides = card->ends[0].color.w + card->ends[1].color.w > 0;
    setup->first_run = hides && seen->framebuffer->matter ? MATTER_RUN : 0;
    set_slopes(card, &shape, setup);
    setup->tap_count = 0;
    setup->repeats = card->ends[0].u >= REPEATING_U;
    setup->opacity = 0;
    setup->form = shape.is_face ? FORM_FACE : is_parallelogram(card) ? FORM_FLAT : FORM_STRIP;
    if (setup->form == FORM_FACE)
        set_up_face(card, &shape, setup);
    else if (setup->form == FORM_FLAT)
        set_up_parallelogram(&shape, setup);
    else
        set_up_strip(&shape, setup);
    if (card->texture == MOTE_NO_TEXTURE || shape.is_face)
        return;

    if (card->texture >= seen->textures->fixed_count) {
        const mote_texture *image = &seen->textures->images[card->texture];
        setup->taps[setup->tap_count++] =
            (texel_tap){.texels = image->texels + (int)card->frame * image->width * image->height,
                        (float)image->width,
                        (float)image->height,
                        1};
        return;
    }

    const mipmap *texture = &seen->textures->mipmaps[card->texture];
    choose_taps(texture, card, &shape, setup);
    if (texture->is_tile && hides)
        seal_edges(card, &shape, setup);
    for (int k = 0; k < 3; k++)
        setup->color[k] = (card_slope){setup->color[k].start * texture->peak,
                                       setup->color[k].rise * texture->peak};
}
