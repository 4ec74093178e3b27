// Puts a world's cards in order, and writes them as vertices in the host's layout.
#include "base/threads/parallel.h"
#include "render/geometry/card_layer.h"
#include "world/world.h"

#define CHUNK 2048 // quads
#define LOOKAHEAD 8

static const mote_quad_buffer default_buffer = {.size = sizeof(mote_quad_buffer),
                                                .position = MOTE_NO_ATTRIBUTE,
                                                .uv = MOTE_NO_ATTRIBUTE,
                                                .color = MOTE_NO_ATTRIBUTE,
                                                .color8 = MOTE_NO_ATTRIBUTE,
                                                .frame = MOTE_NO_ATTRIBUTE,
                                                .blur = MOTE_NO_ATTRIBUTE,
                                                .softness = MOTE_NO_ATTRIBUTE,
                                                .texture = MOTE_NO_ATTRIBUTE};

void mote_quad_buffer_init(mote_quad_buffer *buffer, size_t size) {
    write_desc(buffer, size, &default_buffer);
}

bool mote_read_quad_buffer(mote_quad_buffer *ours, const mote_quad_buffer *theirs,
                           mote_error *error) {
    *ours = default_buffer;
    if (!mote_read_desc(ours, theirs, error))
        return false;
    if (ours->capacity < 0 || ours->max_batches < 0 ||
        (ours->capacity > 0 && (!ours->vertices || ours->stride < 1)))
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "a buffer needs vertices and a stride, and counts that are not below 0");

    const struct {
        const char *name;
        int at, size;
    } all[] = {{"position", ours->position, 12}, {"uv", ours->uv, 8},
               {"color", ours->color, 16},       {"color8", ours->color8, 4},
               {"frame", ours->frame, 4},        {"blur", ours->blur, 4},
               {"softness", ours->softness, 4},  {"texture", ours->texture, 4}};
    for (int i = 0; i < COUNT_OF(all); i++) {
        if (all[i].at == MOTE_NO_ATTRIBUTE)
            continue;
        if (all[i].at < 0 || (int64_t)all[i].at + all[i].size > ours->stride)
            return FAIL(error, MOTE_ERROR_ARGUMENT, "`%s` at byte %d does not fit a stride of %d",
                        all[i].name, all[i].at, ours->stride);

        for (int k = 0; k < i; k++)
            if (all[k].at >= 0 && all[k].at < all[i].at + all[i].size &&
                all[i].at < all[k].at + all[k].size)
                return FAIL(error, MOTE_ERROR_ARGUMENT, "`%s` and `%s` overlap", all[k].name,
                            all[i].name);
    }
    return true;
}

// Order

// At equal depths, as in a flat game, later sims lie on top, and a sim's own cards go by rank.
static void sort_by_depth(const card_store *store) {
    sort_entry *order = store->order;
    sort_entry *spare = order + store->capacity;
    mote_sort_entries(order, spare, store->visible, NULL);
    for (int first = 0, end; first < store->visible; first = end) {
        end = first + 1;
        while (end < store->visible && sort_key(order[end]) == sort_key(order[first]) &&
               store->owners[sort_item(order[end])] == store->owners[sort_item(order[first])])
            end++;
        if (end - first > 1)
            mote_sort_entries(order + first, spare, end - first, store->slots.ranks);
    }
}

static uint32_t texture_of(sort_entry keyed) {
    return sort_key(keyed) & ~ADDITIVE;
}

static int count_batches(const sort_entry *order, int count) {
    int batches = count > 0;
    for (int i = 1; i < count; i++)
        batches += texture_of(order[i]) != texture_of(order[i - 1]);
    return batches;
}

// Light adds up alike in any order, so each run of additive cards is grouped by texture. From here
// on a card's key is its material.
static void group_light(const card_store *store, sort_entry *order, int count) {
    uint32_t mixes = 0;
    for (uint32_t i = 0, last = 0; i < (uint32_t)count; i++) {
        uint32_t material = store->materials[sort_item(order[i])];
        order[i] = sort_entry_of(material, sort_item(order[i]));
        mixes |= material & last & (material != last ? ADDITIVE : 0);
        last = material;
    }

    for (int i = 1, start = 0, is_mixed = 0; mixes && i <= count; i++) {
        bool goes_on = i < count && (sort_key(order[i]) & sort_key(order[i - 1]) & ADDITIVE);
        is_mixed |= goes_on && sort_key(order[i]) != sort_key(order[i - 1]);
        if (!goes_on && is_mixed)
            mote_sort_entries(order + start, store->order + store->capacity, i - start, NULL);
        is_mixed &= goes_on;
        start = goes_on ? start : i;
    }
}

// Cuts the depths into slabs with equally many cards, and groups each by texture.
static void group_slabs(mote_world *world, sort_entry *order, int count, int max_batches) {
    for (int i = 0; i < world->textures.count; i++)
        world->textures.items[i]->blends = 0;

    int textures = 0;
    for (int i = 0; i < count; i++) {
        world_texture *used = world->textures.items[texture_of(order[i])];
        textures += used->blends == 0;
        used->blends |= sort_key(order[i]) & ADDITIVE ? BLENDS_LIGHT : BLENDS_MATTER;
    }

    // Textures that only add light come last, so that no matter hides light that is before it.
    for (int i = 0; i < count; i++) {
        bool is_light = world->textures.items[texture_of(order[i])]->blends == BLENDS_LIGHT;
        order[i] =
            sort_entry_of(texture_of(order[i]) | (is_light ? ADDITIVE : 0), sort_item(order[i]));
    }

    int slab = DIVIDE_UP(count, MAX(max_batches / MAX(textures, 1), 1));
    for (int first = 0; first < count; first += slab)
        mote_sort_entries(order + first, world->cards.order + world->cards.capacity,
                          MIN(slab, count - first), NULL);
}

// Where textures alternate, no CPU can predict a batch's end. So each card writes a batch, which
// counts only if the card starts one.
static bool list_batches(mote_world *world, const sort_entry *order, int first, int count) {
    const int added = count_batches(order + first, count - first);
    while (world->batches.capacity <= world->batches.count + added)
        if (!mote_arena_grow(&world->memory, &world->batches.items, &world->batches.capacity,
                             sizeof(mote_batch)))
            return false;

    mote_batch *batches = world->batches.items + world->batches.count;
    for (int i = first, listed = 0, last = -1; i < count; i++) {
        int texture = (int)texture_of(order[i]);
        batches[listed] = (mote_batch){i, 0, texture};
        listed += texture != last;
        last = texture;
    }

    batches[added].first = count;
    for (int i = 0; i < added; i++)
        batches[i].count = batches[i + 1].first - batches[i].first;
    world->batches.count += added;
    return true;
}

// Vertices

typedef struct quad_job {
    mote_quad_buffer to;
    const mote_card *cards;
    const sort_entry *order;
    int count;
} quad_job;

// Writes one attribute of a quad's four vertices.
FORCE_INLINE void put_ends(char *quad, int offset, size_t stride, const void *start,
                           const void *end, size_t size) {
    if (offset < 0)
        return;

    memcpy(quad + offset, start, size);
    memcpy(quad + offset + stride, start, size);
    memcpy(quad + offset + 2 * stride, end, size);
    memcpy(quad + offset + 3 * stride, end, size);
}

static uint32_t to_bytes(mote_vec4 color) {
    const float channels[4] = {color.x, color.y, color.z, color.w};
    uint8_t bytes[4];
    for (int k = 0; k < 4; k++)
        bytes[k] = (uint8_t)(mote_clamp(channels[k], 0, 1) * 255 + 0.5f);

    uint32_t packed;
    memcpy(&packed, bytes, sizeof packed);
    return packed;
}

// A float at a time, or the compiler builds each vector on the stack, and waits to read it back.
FORCE_INLINE void put_float(char *attribute, int index, float value) {
    memcpy(attribute + index * sizeof value, &value, sizeof value);
}

FORCE_INLINE void put_position(char *attribute, mote_vec3 position) {
    put_float(attribute, 0, position.x);
    put_float(attribute, 1, position.y);
    put_float(attribute, 2, position.z);
}

FORCE_INLINE void write_end(const mote_quad_buffer *to, const mote_card_end *end, char *pair) {
    if (to->position >= 0) {
        const mote_vec3 middle = end->middle, side = end->side;
        put_position(pair + to->position, mote_vec3_sub(middle, side));
        put_position(pair + to->stride + to->position, mote_vec3_add(middle, side));
    }
    if (to->uv >= 0) {
        float zoom = 0.5f + 0.5f * end->blur;
        float u = end->u >= REPEATING_U ? end->u : 0.5f + (2 * end->u - 1) * zoom;
        put_float(pair + to->uv, 0, u);
        put_float(pair + to->uv, 1, 0.5f - zoom);
        put_float(pair + to->stride + to->uv, 0, u);
        put_float(pair + to->stride + to->uv, 1, 0.5f + zoom);
    }
}

static void write_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const quad_job job = *(const quad_job *)argument;
    const mote_quad_buffer *to = &job.to;
    size_t stride = (size_t)to->stride;
    int end = MIN((chunk + 1) * CHUNK, job.count);

    for (int i = chunk * CHUNK; i < end; i++) {
        const int ahead = MIN(i + LOOKAHEAD, end - 1);
        const mote_card *coming = &job.cards[sort_item(job.order[ahead])];
        PREFETCH(coming);
        PREFETCH(&coming->ends[1]);
        PREFETCH(&coming->softness);
        for (size_t at = 0; at < 4 * stride; at += MEMORY_ALIGNMENT)
            PREFETCH((char *)to->vertices + 4 * stride * (size_t)ahead + at);

        const mote_card *card = &job.cards[sort_item(job.order[i])];
        const mote_card_end *ends = card->ends;
        uint32_t texture = texture_of(job.order[i]);
        char *quad = (char *)to->vertices + 4 * stride * (size_t)i;
        for (size_t at = 0; i + LOOKAHEAD < end && at < 4 * stride; at += MEMORY_ALIGNMENT)
            PREFETCH(quad + 4 * stride * LOOKAHEAD + at);

        write_end(to, &ends[0], quad);
        write_end(to, &ends[1], quad + 2 * stride);
        put_ends(quad, to->color, stride, &ends[0].color, &ends[1].color, sizeof(mote_vec4));
        put_ends(quad, to->frame, stride, &card->frame, &card->frame, sizeof(float));
        put_ends(quad, to->blur, stride, &ends[0].blur, &ends[1].blur, sizeof(float));
        put_ends(quad, to->softness, stride, &card->softness, &card->softness, sizeof(float));
        put_ends(quad, to->texture, stride, &texture, &texture, sizeof texture);
        if (to->color8 >= 0) {
            uint32_t colors[2] = {to_bytes(ends[0].color), to_bytes(ends[1].color)};
            put_ends(quad, to->color8, stride, &colors[0], &colors[1], sizeof *colors);
        }
    }
}

bool mote_write_quads(mote_world *world, const mote_quad_buffer *buffer) {
    const card_store *store = &world->cards;
    int count = MIN(store->visible, buffer->capacity);
    if (count == 0)
        return true;
    if (store->has_alpha || count < store->visible)
        sort_by_depth(store);

    sort_entry *order = store->order + (store->visible - count);
    int tints = count_multiplying(order, count);
    for (int i = 0; i < tints; i++)
        order[i] = sort_entry_of(store->materials[sort_item(order[i])], sort_item(order[i]));
    mote_sort_entries(order, store->order + store->capacity, tints, NULL);
    if (!list_batches(world, order, 0, tints))
        return false;

    world->multiplying_batches = world->batches.count;
    int most = MAX(buffer->max_batches - world->batches.count, 1);
    group_light(store, order + tints, count - tints);
    if (buffer->max_batches > 0 && count_batches(order + tints, count - tints) > most)
        group_slabs(world, order + tints, count - tints, most);
    if (!list_batches(world, order, tints, count))
        return false;

    quad_job job = {*buffer, store->slots.cards, order, count};
    mote_parallel_for(world->context, DIVIDE_UP(count, CHUNK), write_chunk, &job);
    return true;
}
