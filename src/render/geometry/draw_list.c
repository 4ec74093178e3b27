// The deck: the cards of all layers, in the order in which they are drawn.
#include "render/geometry/draw_list.h"

#include "base/threads/parallel.h"
#include "render/geometry/card_layer.h"
#include "render/geometry/textures.h"
#include "render/geometry/volume.h"

#include <limits.h>

#define RANK_BITS 24

static float shaded_area(const mote_texture *image) {
    if (!image)
        return MOTE_PI / 5 * SPOT_REACH * SPOT_REACH / 4;

    double sum = 0;
    int count = image->width * image->height * image->frames;
    for (int i = 0; i < count; i++)
        sum += image->texels[i].w;
    return (float)(sum / count * image->width / image->height);
}

// Layers with the same built-in shape share its texture.
static bool add_suit(arena *memory, draw_list *cards, const layer *part) {
    suit added = {part, MOTE_NO_TEXTURE, shaded_area(NULL)};
    card_shape shape = part->look->shape;
    for (int i = 0; i < cards->suits.count && shape != SHAPE_FROM_FILE; i++)
        if (cards->suits.items[i].part->look->shape == shape)
            added = (suit){part, cards->suits.items[i].texture, cards->suits.items[i].area};

    if (shape != SHAPE_SPOT && added.texture == MOTE_NO_TEXTURE) {
        mote_texture image;
        if (!mote_make_texture(memory, part->look, &image) || !PUSH(memory, cards->textures, image))
            return false;
        added = (suit){part, cards->textures.count - 1, shaded_area(&image)};
    }
    return PUSH(memory, cards->suits, added);
}

static bool sort_layers(arena *memory, draw_list *cards, const render_settings *plan,
                        bool keeps_dots) {
    const layer *end = plan->layers.items + plan->layers.count;
    for (const layer *part = plan->layers.items; part < end; part++)
        cards->is_sorted |= part->look && part->look->is_alpha;

    for (const layer *part = plan->layers.items; part < end; part++) {
        const point_style *look = part->look;
        if (!look || look->kind == STYLE_MESHES)
            continue;

        bool is_dots = keeps_dots && !cards->is_sorted && look->kind == STYLE_SPRITES &&
                       look->shape == SHAPE_SPOT && look->facing.kind == FACING_CAMERA;
        mote_dots dots = {part->system, part->size, vec3_of(part->tint)};
        if (is_dots ? !PUSH(memory, cards->dots, dots) : !add_suit(memory, cards, part))
            return false;
    }
    return true;
}

static bool make_room(arena *memory, draw_list *cards, const mote_effect *effect) {
    int64_t slots = 0;
    int heads = 0;
    bool has_volume = false;
    for (int i = 0; i < cards->suits.count; i++) {
        const layer *part = cards->suits.items[i].part;
        slots += effect->systems[part->system].info.capacity;
        has_volume |= part->look->kind == STYLE_VOLUME;
        if (part->look->head >= 0)
            heads = MAX(heads, effect->systems[part->look->head].info.capacity);
    }
    if (slots > INT_MAX - CARD_CHUNK)
        return false;

    if (has_volume) {
        cards->shadows = mote_volume_create(memory);
        cards->clouds = NEW_ARRAY(memory, splat_cloud, cards->suits.count);
        if (!cards->shadows || !cards->clouds)
            return false;
    }

    size_t count = (size_t)slots + 1;
    size_t longest = MAX(count, (size_t)heads);
    cards->capacity = (int)slots;
    cards->slots = mote_allocate(cards->context, count, 2 * sizeof(mote_card));
    cards->depths = mote_allocate(cards->context, count, sizeof(float));
    cards->ranks = mote_allocate(cards->context, count, sizeof(uint32_t));
    cards->room.order = mote_allocate(cards->context, longest, 3 * sizeof(sort_entry));
    if (!cards->slots || !cards->depths || !cards->ranks || !cards->room.order)
        return false;

    cards->dealt = cards->slots + count;
    cards->room.spare = cards->room.order + longest;
    cards->room.parents = cards->room.spare + longest;
    return true;
}

draw_list *mote_draw_list_create(arena *memory, const mote_effect *effect,
                                 const render_settings *plan, bool keeps_dots,
                                 mote_geometry *frame) {
    draw_list *cards = NEW(memory, draw_list);
    if (!cards)
        return NULL;

    cards->context = effect->context;
    if (!sort_layers(memory, cards, plan, keeps_dots && effect->look.shutter == 0) ||
        !make_room(memory, cards, effect)) {
        mote_draw_list_destroy(cards);
        return NULL;
    }

    frame->textures = cards->textures.items;
    frame->texture_count = cards->textures.count;
    frame->dots = cards->dots.items;
    frame->dots_count = cards->dots.count;
    return cards;
}

void mote_draw_list_destroy(draw_list *cards) {
    if (!cards)
        return;

    mote_release(cards->context, cards->slots);
    mote_release(cards->context, cards->depths);
    mote_release(cards->context, cards->ranks);
    mote_release(cards->context, cards->room.order);
}

static void cast_shadows(const draw_list *cards, const mote_sim *sim, const mote_light *light) {
    int count = 0;
    for (const suit *of = cards->suits.items; of < cards->suits.items + cards->suits.count; of++)
        if (of->part->look->kind == STYLE_VOLUME)
            cards->clouds[count++] = (splat_cloud){mote_layer_points(of->part, sim), of->area};
    mote_volume_cast(cards->shadows, cards->context, light, cards->clouds, count);
}

static void make_chunk(void *job, int chunk, int worker) {
    (void)worker;
    const card_layer *of = job;
    mote_make_billboards(of, chunk * CARD_CHUNK,
                         MIN((chunk + 1) * CARD_CHUNK, of->points.sprites.count));
}

// Fills the slots from `first` on, and gives how many it took.
static int make_suit(const draw_list *cards, int number, const mote_sim *sim, const lens *through,
                     int first) {
    const suit *from = &cards->suits.items[number];
    style_kind kind = from->part->look->kind;
    card_layer of = {mote_layer_points(from->part, sim),
                     through,
                     from->texture,
                     from->texture < 0 ? NULL : &cards->textures.items[from->texture],
                     kind == STYLE_VOLUME ? cards->shadows : NULL,
                     cards->slots + first,
                     cards->depths + first};

    int count = of.points.sprites.count;
    uint32_t *ranks = cards->ranks + first;
    for (int row = 0; row < count; row++)
        ranks[row] = point_rank(&of.points, row);

    if (kind == STYLE_RIBBONS)
        mote_make_ribbons(&of, sim, ranks, &cards->room);
    else
        mote_parallel_for(cards->context, DIVIDE_UP(count, CARD_CHUNK), make_chunk, &of);

    // At equal depths, as in a flat scene, later layers and later births lie on top. Rows would not
    // do, since deaths move them.
    for (int row = 0; row < count; row++)
        ranks[row] = (uint32_t)number << RANK_BITS | (ranks[row] & ((1u << RANK_BITS) - 1));
    return count;
}

static void deal_chunk(void *job, int chunk, int worker) {
    (void)worker;
    const draw_list *cards = job;
    const sort_entry *order = cards->room.order;
    int end = MIN((chunk + 1) * CARD_CHUNK, cards->dealt_count);

    for (int i = chunk * CARD_CHUNK; i < end; i++) {
        const mote_card *coming = &cards->slots[sort_item(order[MIN(i + 16, end - 1)])];
        PREFETCH(coming);
        PREFETCH(&coming->softness);
        cards->dealt[i] = cards->slots[sort_item(order[i])];
    }
}

void mote_deal_cards(draw_list *cards, const mote_sim *sim, const lens *through,
                     mote_geometry *frame) {
    if (cards->shadows)
        cast_shadows(cards, sim, &frame->light);

    int slots = 0;
    for (int i = 0; i < cards->suits.count; i++)
        slots += make_suit(cards, i, sim, through, slots);

    // The bits of positive floats rise with their values.
    int count = 0;
    for (int slot = 0; slot < slots; slot++) {
        cards->room.order[count] = sort_entry_of(~bits_of_float(cards->depths[slot]), slot);
        count += cards->depths[slot] > 0;
    }

    frame->card_count = cards->dealt_count = count;
    frame->cards = cards->slots;
    if (count == slots && !cards->is_sorted)
        return;

    if (cards->is_sorted)
        mote_sort_entries(cards->room.order, cards->room.spare, count, cards->ranks);
    mote_parallel_for(cards->context, DIVIDE_UP(count, CARD_CHUNK), deal_chunk, cards);
    frame->cards = cards->dealt;
}
