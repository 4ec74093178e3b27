// Blends cards into the framebuffer, a band of rows at a time and from the nearest to the furthest.
#include "render/software/compositor.h"

#include "base/context.h"
#include "base/threads/parallel.h"
#include "render/geometry/card_layer.h"
#include "render/software/spot_bins.h"

#define CHUNK_WORDS (SORTED_CHUNK / 32)
#define FETCH_AHEAD 24 // cards
#define BATCH 64       // cards that a band picks out, and fetches ahead

struct compositor {
    const mote_context *context;
    mipmap *textures;
    int face_texture;
    const mote_texture *images;
    int fixed_textures;      // the others have no mipmap
    const grid_layer *grids; // for each of those

    // For each chunk of cards, from the nearest. Each band has a bit for each card, which is set if
    // they overlap and it is not in the bins.
    spot_bins *bins;
    uint32_t *bits;
    bool *has_bits;
};

typedef struct composition {
    const compositor *compositor;
    const hdr_framebuffer *framebuffer;
    projector to_screen;
    card_queue queue;
    spot_source spots;     // with no `functions` if all cards are set up in full
    int bit_rows, sharing; // a band's row is its number, shifted right by `sharing`
} composition;

static uint32_t *bits_of(const composition *job, int chunk, int row) {
    return job->compositor->bits + ((size_t)chunk * job->bit_rows + row) * CHUNK_WORDS;
}

// Counted from the nearest.
static int slot_at(const composition *job, int index) {
    return sort_item(job->queue.order[job->queue.count - 1 - index]);
}

static const mote_card *card_at(const composition *job, int index) {
    return &job->queue.cards[slot_at(job, index)];
}

FORCE_INLINE void fetch_card(const mote_card *card) {
    PREFETCH(card);
    PREFETCH(&card->ends[1].side);
    PREFETCH(&card->softness);
}

// A card's ends in the picture.
typedef struct outline {
    projected_point middles[2], sides[2];
    mote_vec2 corners[4];
    bool is_bounded; // all corners are in front of the camera
    bool is_face;
} outline;

compositor *mote_compositor_create(arena *memory, const draw_list *list) {
    compositor *self = NEW(memory, compositor);
    mipmap *textures = NEW_ARRAY(memory, mipmap, list->textures.count + 1);
    if (!self || !textures)
        return NULL;

    int fixed = list->textures.count - list->grids.all.count;
    for (int i = list->skin_count; i < fixed; i++) {
        if (!mote_make_mipmap(memory, &list->textures.items[i], &textures[i]))
            return NULL;
        textures[i].is_tile = is_tile_texture(list, i);
    }

    *self = (compositor){.context = memory->context,
                         .textures = textures,
                         .face_texture = list->faces.texture,
                         .images = list->textures.items,
                         .fixed_textures = fixed,
                         .grids = list->grids.all.items};
    return self;
}

bool mote_compositor_reserve(compositor *self, const draw_list *list) {
    size_t chunks = (size_t)list->capacity / SORTED_CHUNK + 1;
    return mote_replace(self->context, &self->bits, chunks, MAX_BAND_GROUPS * SORTED_CHUNK / 8) &&
           mote_replace(self->context, &self->has_bits, chunks, sizeof(bool)) &&
           (!list->spots || mote_replace(self->context, &self->bins, chunks, sizeof(spot_bins)));
}

void mote_compositor_destroy(compositor *self) {
    if (!self)
        return;

    mote_release(self->context, self->bits);
    mote_release(self->context, self->has_bits);
    mote_release(self->context, self->bins);
}

static int band_pitch(const hdr_framebuffer *framebuffer) {
    return framebuffer->levels[0].stride * (MATTER_RUN + (framebuffer->matter ? 3 : 0));
}

size_t mote_compositor_scratch_size(const hdr_framebuffer *framebuffer) {
    return MAX((size_t)band_pitch(framebuffer) * CARD_BAND * sizeof(float), sizeof(spot_scratch));
}

static mote_vec2 pixel_of(projected_point point) {
    return mote_vec2_scale(mote_vec2_make(point.x, point.y), 1 / point.w);
}

// Draws a volume's corners in to the texels that are not clear. A slab is upright in the picture.
static void trim_slab(const compositor *self, const mote_card *card, outline *shape) {
    const grid_layer *layer = &self->grids[card->texture - self->fixed_textures];
    if (!layer->source->grid->is_volume)
        return;

    const texel_box *box = &layer->filled[(int)card->frame];
    const mote_texture *image = &self->images[card->texture];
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

FORCE_INLINE void find_outline(const composition *job, const mote_card *card, outline *shape) {
    const projector *to_screen = &job->to_screen;
    shape->is_face = card->texture == job->compositor->face_texture && card->texture >= 0;
    shape->is_bounded = true;
    UNROLL
    for (int k = 0; k < 2; k++) {
        projected_point middle = shape->middles[k] = project_point(to_screen, card->ends[k].middle);
        projected_point side = shape->sides[k] = project_vector(to_screen, card->ends[k].side);
        shape->corners[2 * k] = pixel_of(projected_sum(middle, side, -1));
        shape->corners[2 * k + 1] = pixel_of(projected_sum(middle, side, 1));
        shape->is_bounded &= middle.w > fabsf(side.w);
    }
    if (card->texture >= job->compositor->fixed_textures)
        trim_slab(job->compositor, card, shape);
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

static band_range range_of(const composition *job, const mote_card *card) {
    outline shape;
    find_outline(job, card, &shape);
    pixel_box box = box_of(&shape, &job->framebuffer->levels[0]);
    int first = box.top / CARD_BAND;
    bool shows = box.left <= box.right && box.top <= box.bottom;
    return shows ? (box.bottom / CARD_BAND - first + 1) << BAND_BITS | first : 0;
}

// Most cards lie in one band or two, which then takes no branch.
FORCE_INLINE void mark_bands(uint32_t *words, uint32_t bit, band_range range, int sharing) {
    if (range == 0)
        return;

    uint32_t first = first_group(range, sharing), last = last_group(range, sharing);
    words[first * CHUNK_WORDS] |= bit;
    words[last * CHUNK_WORDS] |= bit;
    for (uint32_t row = first + 1; row < last; row++)
        words[row * CHUNK_WORDS] |= bit;
}

// Bins the spots, and marks the other cards. Those lie scattered in memory, so each is fetched
// early.
static void find_bands(void *argument, int chunk, int worker) {
    const composition *job = argument;
    const compositor *self = job->compositor;
    spot_scratch *scratch = worker_scratch(job->framebuffer->context, worker);
    if (job->spots.functions)
        mote_bin_spots(&job->spots, chunk, scratch, &self->bins[chunk]);

    int first = chunk * SORTED_CHUNK, end = MIN(first + SORTED_CHUNK, job->queue.count);
    uint32_t *bits = bits_of(job, chunk, 0);
    bool has_bits = false;
    for (int i = first; i < end; i++) {
        if (job->spots.functions && scratch->ranges[i - first] != NOT_A_SPOT)
            continue;
        if (!has_bits)
            memset(bits, 0, (size_t)job->bit_rows * CHUNK_WORDS * sizeof *bits);

        has_bits = true;
        fetch_card(card_at(job, MIN(i + FETCH_AHEAD, end - 1)));
        mark_bands(bits + (i - first) / 32, 1u << i % 32, range_of(job, card_at(job, i)),
                   job->sharing);
    }
    self->has_bits[chunk] = has_bits;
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

FORCE_INLINE void set_up_card(const composition *job, const mote_card *card, int top,
                              card_setup *setup) {
    const framebuffer_level *level = &job->framebuffer->levels[0];
    outline shape;
    find_outline(job, card, &shape);
    pixel_box whole = box_of(&shape, level);
    setup->box = (pixel_box){whole.left, whole.right, MAX(whole.top, top),
                             MIN(whole.bottom, top + CARD_BAND - 1)};
    if (shape.is_bounded && whole.right - whole.left > 2 * MAX_LANES &&
        whole.bottom - whole.top > CARD_BAND)
        narrow(&shape, level->width, &setup->box);

    bool hides = card->ends[0].color.w + card->ends[1].color.w > 0;
    setup->first_run = hides && job->framebuffer->matter ? MATTER_RUN : 0;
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

    if (card->texture >= job->compositor->fixed_textures) {
        const mote_texture *image = &job->compositor->images[card->texture];
        setup->taps[setup->tap_count++] =
            (texel_tap){.texels = image->texels + (int)card->frame * image->width * image->height,
                        (float)image->width,
                        (float)image->height,
                        1};
        return;
    }

    const mipmap *texture = &job->compositor->textures[card->texture];
    choose_taps(texture, card, &shape, setup);
    if (texture->is_tile && hides)
        seal_edges(card, &shape, setup);
    for (int k = 0; k < 3; k++)
        setup->color[k] = (card_slope){setup->color[k].start * texture->peak,
                                       setup->color[k].rise * texture->peak};
}

static void clear_band(const card_band *band) {
    for (float *row = band->rows; row < band->rows + CARD_BAND * band->pitch; row += band->pitch) {
        memset(row, 0, (size_t)band->pitch * sizeof *row);
        for (int x = 0; x < band->stride; x++)
            row[3 * band->stride + x] = 1;
    }
}

static void composite_row(const float *light, const float *transmittance,
                          const framebuffer_level *level, float *behind) {
    for (int k = 0; k < 3; k++, light += level->stride, behind += level->stride)
        for (int x = 0; x < level->width; x++)
            behind[x] = behind[x] * transmittance[x] + light[x];
}

static void composite_band(const hdr_framebuffer *framebuffer, const card_band *band) {
    const framebuffer_level *level = &framebuffer->levels[0];
    for (int y = band->top; y < MIN(band->top + CARD_BAND, level->height); y++) {
        const float *light = band->rows + (y - band->top) * band->pitch;
        const float *transmittance = light + 3 * band->stride;
        composite_row(light, transmittance, level, framebuffer_row(level, y));
        if (framebuffer->matter)
            composite_row(light + MATTER_RUN * band->stride, transmittance, level,
                          matter_row(framebuffer, y));

        float *coverage = plane_row(framebuffer, framebuffer->coverage, y);
        for (int x = 0; x < level->width; x++)
            coverage[x] = 1 - (1 - coverage[x]) * transmittance[x];
    }
}

static void tint_band(const hdr_framebuffer *framebuffer, const card_band *band) {
    const planar_image behind[2] = {level_image(framebuffer, 0), framebuffer->backdrop};
    for (int i = 0; i < 2 && behind[i].width > 0; i++) {
        for (int run = 0; run < 3 * band->height; run++) {
            const float *absorbed = band->rows + run / 3 * band->pitch + run % 3 * band->stride;
            float *row = planar_row(&behind[i], run % 3, band->top + run / 3);
            for (int x = 0; x < band->width; x++)
                row[x] *= MAX(1 - absorbed[x], 0);
        }
    }
}

typedef struct picking {
    int cards[BATCH + 32];
    int count;
} picking;

// Picks a band's next cards, from the word `*next` of a chunk's bits on. Few bits of a word are
// set, so the first two are taken with no branch.
static void pick_cards(const composition *job, int chunk, int row, int *next, picking *picked) {
    const uint32_t *words = bits_of(job, chunk, row);
    int count = 0, word = *next;
    for (; word < CHUNK_WORDS && count < BATCH; word++) {
        uint32_t bits = words[word];
        int first = chunk * SORTED_CHUNK + 32 * word;
        UNROLL
        for (int i = 0; i < 2; i++, bits &= bits - 1) {
            picked->cards[count] = first + lowest_bit(bits | 1u << 31);
            count += bits != 0;
        }
        for (; bits; bits &= bits - 1)
            picked->cards[count++] = first + lowest_bit(bits);
    }
    *next = word;
    picked->count = count;
}

typedef struct band_job {
    card_band band;
    int row;
    bool is_cleared;
    const round_spot *spot, *spots_end; // what is left of the chunk's bin
    card_setup setup;
} band_job;

static void clear_once(band_job *own) {
    if (!own->is_cleared)
        clear_band(&own->band);
    own->is_cleared = true;
}

static void blend_spots_before(const composition *job, band_job *own, int index) {
    for (; own->spot != own->spots_end && own->spot->index < index; own->spot++) {
        const round_spot *spot = own->spot;
        float depth = 0, hardness = 0;
        if (own->band.depths) {
            fetch_card(card_at(job, spot[MIN(own->spots_end - spot - 1, 4)].index));
            const mote_card *card = card_at(job, spot->index);
            depth = project_point(&job->to_screen, card->ends[0].middle).depth;
            hardness = 1 / card->softness;
        }

        clear_once(own);
        int first_run = job->framebuffer->matter && spot->color[3] > 0 ? MATTER_RUN : 0;
        job->spots.functions->blend(spot, depth, hardness, first_run, &own->band);
    }
}

static void blend_chunk(const composition *job, band_job *own, int chunk) {
    card_blender *blend = LANES_CHOOSE(job->framebuffer->context->desc.simd, mote_blend_card);
    if (job->spots.functions) {
        const spot_bins *bins = &job->compositor->bins[chunk];
        own->spot = bins->spots + bins->starts[own->row];
        own->spots_end = bins->spots + bins->starts[own->row + 1];
        for (const round_spot *spot = own->spot; spot < own->spots_end; spot += 2)
            PREFETCH(spot);
    }

    for (int next = 0; job->compositor->has_bits[chunk] && next < CHUNK_WORDS;) {
        picking picked;
        pick_cards(job, chunk, own->row, &next, &picked);
        for (int i = 0; i < picked.count; i++)
            fetch_card(card_at(job, picked.cards[i]));

        for (int i = 0; i < picked.count; i++) {
            blend_spots_before(job, own, picked.cards[i]);
            clear_once(own);
            set_up_card(job, card_at(job, picked.cards[i]), own->band.top, &own->setup);
            blend(&own->setup, &own->band);
        }
    }
    blend_spots_before(job, own, job->queue.count);
}

static void blend_band(void *argument, int number, int worker) {
    const composition *job = argument;
    const hdr_framebuffer *framebuffer = job->framebuffer;
    const framebuffer_level *level = &framebuffer->levels[0];
    card_band band = {number * CARD_BAND,
                      level->width,
                      MIN(CARD_BAND, level->height - number * CARD_BAND),
                      level->stride,
                      band_pitch(framebuffer),
                      worker_scratch(framebuffer->context, worker),
                      framebuffer->depths,
                      job->queue.multiplies};
    band_job own = {band, .row = number >> job->sharing};
    for (int chunk = 0; chunk < DIVIDE_UP(job->queue.count, SORTED_CHUNK); chunk++)
        blend_chunk(job, &own, chunk);
    if (own.is_cleared)
        (band.multiplies ? tint_band : composite_band)(framebuffer, &band);
}

void mote_composite(compositor *self, hdr_framebuffer *framebuffer, const view *eye,
                    card_queue queue) {
    const mote_context *context = framebuffer->context;
    const framebuffer_level *level = &framebuffer->levels[0];
    composition job = {self, framebuffer, projector_of(eye, level, (mote_vec2){0}), .queue = queue};
    if (queue.count == 0)
        return;

    while ((job.bit_rows = ((level->height - 1) / CARD_BAND >> job.sharing) + 1) > MAX_BAND_GROUPS)
        job.sharing++;
    if (queue.spots)
        job.spots = (spot_source){LANES_CHOOSE(context->desc.simd, mote_spot_functions),
                                  level,
                                  queue.spots,
                                  queue.order,
                                  queue.count,
                                  job.sharing};

    mote_parallel_for(context, DIVIDE_UP(queue.count, SORTED_CHUNK), find_bands, &job);
    mote_parallel_for(context, DIVIDE_UP(level->height, CARD_BAND), blend_band, &job);
}
