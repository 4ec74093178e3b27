// Collects the cards and solids of a world's sims that are in view.
#include "base/simd/float_mode.h"
#include "render/geometry/textures.h"
#include "sim/prefetch.h"
#include "world/world.h"

#include <limits.h>

// Textures

static bool same_name(const char *a, const char *b) {
    return a && b ? same_text(a, b) : a == b;
}

// Equal textures of one context share their texels. Returns -1 if memory runs out.
static int use_texture(mote_world *world, mote_texture image, const char *name) {
    for (int i = 0; i < world->textures.count; i++) {
        world_texture *known = world->textures.items[i];
        if (known->users > 0 && known->image.texels == image.texels &&
            same_name(known->name, name)) {
            known->users++;
            return i;
        }
    }

    world_texture *added = NEW(&world->memory, world_texture);
    const char *copy = name ? mote_arena_text(&world->memory, name, strlen(name)) : NULL;
    if (!added || (name && !copy) || !PUSH(&world->memory, world->textures, added))
        return -1;

    *added = (world_texture){image, copy, .users = 1};
    return world->textures.count - 1;
}

static const world_texture *find_texture(const mote_world *world, int index) {
    bool exists = world && index >= 0 && index < world->textures.count;
    return exists && world->textures.items[index]->users > 0 ? world->textures.items[index] : NULL;
}

const mote_texture *mote_world_texture(const mote_world *world, int texture) {
    const world_texture *found = find_texture(world, texture);
    return found ? &found->image : NULL;
}

const char *mote_world_texture_name(const mote_world *world, int texture) {
    const world_texture *found = find_texture(world, texture);
    return found ? found->name : NULL;
}

// An effect's drawing

static bool list_parts(mote_world *world, effect_pool *pool) {
    const mote_geometry *frame = &pool->drawing->frame;
    mote_texture spot;
    pool->textures = NEW_ARRAY(&pool->memory, int, 1 + frame->texture_count);
    pool->solids = NEW_ARRAY(&pool->memory, solid_copies, 1 + frame->solid_count);
    if (!pool->textures || !pool->solids ||
        !mote_make_texture(&pool->memory, &(point_style){.shape = SHAPE_SPOT}, &spot))
        return false;

    for (int i = -1; i < frame->texture_count - frame->changing_texture_count; i++) {
        int index = i < 0 ? use_texture(world, spot, NULL)
                          : use_texture(world, frame->textures[i], frame->texture_names[i]);
        if (index < 0)
            return false;
        pool->textures[pool->texture_count++] = index;
    }

    for (int i = 0; i < frame->solid_count; i++)
        for (int k = 0; !frame->solids[i].deforms && k < frame->solids[i].vertex_count; k++)
            pool->solids[i].radius = MAX(pool->solids[i].radius,
                                         mote_vec3_length(frame->solids[i].vertices[k].position));
    return true;
}

// What is automatic is fitted to a sim with the scene's own parameters.
bool mote_prepare_drawing(mote_world *world, effect_pool *pool, mote_error *error) {
    if (pool->drawing)
        return true;

    mote_sim *sample = mote_sim_create(pool->effect, NULL, error);
    pool->drawing = sample ? mote_drawing_create(sample, NULL, error) : NULL;
    mote_sim_destroy(sample);
    if (pool->drawing && pool->drawing->frame.changing_texture_count > 0)
        mote_warn(world->context, NOWHERE,
                  "a world leaves out a grid's image or volume; draw that with a mote_drawing");
    if (!pool->drawing || list_parts(world, pool))
        return pool->drawing != NULL;

    mote_destroy_drawing(world, pool);
    return FAIL_MEMORY(error);
}

void mote_destroy_drawing(mote_world *world, effect_pool *pool) {
    while (pool->texture_count > 0)
        world->textures.items[pool->textures[--pool->texture_count]]->users--;
    mote_drawing_destroy(pool->drawing);
    pool->drawing = NULL;
}

// Cards

// All the arrays are in one block.
static bool reserve_cards(const mote_context *context, card_store *store, int64_t wanted) {
    wanted += MAX_LANES;
    if (wanted <= store->capacity)
        return true;

    size_t count = ROUND_UP((size_t)(wanted + wanted / 2), 2);
    size_t each = sizeof(mote_card) + 4 * sizeof(uint32_t) + 2 * sizeof(sort_entry);
    mote_card *cards = wanted < INT_MAX / 2 ? mote_allocate(context, count, each) : NULL;
    if (!cards)
        return false;

    card_store old = *store;
    store->slots =
        (card_slots){cards, (float *)(cards + count), (uint32_t *)(cards + count) + count};
    store->materials = store->slots.ranks + count;
    store->owners = store->materials + count;
    store->order = (void *)(store->owners + count);
    store->capacity = (int)count;
    if (old.used > 0) {
        memcpy(cards, old.slots.cards, old.used * sizeof *cards);
        memcpy(store->slots.ranks, old.slots.ranks, old.used * sizeof(uint32_t));
        memcpy(store->materials, old.materials, old.used * sizeof(uint32_t));
        memcpy(store->owners, old.owners, old.used * sizeof(uint32_t));
        memcpy(store->order, old.order, old.visible * sizeof(sort_entry));
    }
    mote_release(context, old.slots.cards);
    return true;
}

static bool is_card_in_view(const frustum *sides, const mote_card *card, playing *owner) {
    const mote_card_end *ends = card->ends;
    if (is_in_view(sides, ends[0].middle, 0))
        return true;

    float widest =
        MAX(mote_vec3_length_squared(ends[0].side), mote_vec3_length_squared(ends[1].side));
    float radius = mote_vec3_distance(ends[0].middle, ends[1].middle) / 2 + sqrtf(widest);
    owner->margin = MAX(owner->margin, 2 * radius);
    return is_in_view(sides, mote_vec3_lerp(ends[0].middle, ends[1].middle, 0.5f), radius);
}

// NULL if there is none at that place in the order, or it sleeps.
static const mote_sim *awake_sim(const mote_world *world, uint32_t place) {
    bool is_awake = place < (uint32_t)world->info.sims && !world->order[place]->is_asleep;
    return is_awake ? world->order[place]->sim : NULL;
}

// It prefetches for the next two sims, in two parts that each have work to hide behind.
static bool add_cards(mote_world *world, playing *slot, uint32_t place) {
    card_store *store = &world->cards;
    mote_drawing *drawing = slot->pool->drawing;
    const draw_list *list = drawing->draw_list;
    int faces = (int)list->faces.count;
    int64_t wanted = (int64_t)store->used + faces;
    for (int i = 0; i < list->batches.count; i++)
        wanted += (int64_t)slots_per_point(&list->batches.items[i]) *
                  slot->sim->systems[list->batches.items[i].layer->system].points.count;
    if (!reserve_cards(world->context, store, wanted))
        return false;

    if (awake_sim(world, place + 1))
        prefetch_shown_columns(awake_sim(world, place + 1));

    int first = store->used;
    card_slots own = slots_from(store->slots, first);
    for (int i = 0; i < faces; i++) {
        own.cards[i] = list->faces.cards[i];
        own.depths[i] = list->faces.depths[i];
        own.ranks[i] = list->faces.ranks[i];
    }
    store->used += faces + mote_draw_list_fill(list, slot->sim, &drawing->lens, &drawing->lights,
                                               slots_from(own, faces));

    if (awake_sim(world, place + 2))
        prefetch_sim(awake_sim(world, place + 2), slot->sim);

    const frustum sides = world->sides;
    const int *textures = slot->pool->textures + 1;
    int visible = store->visible;
    bool has_alpha = false;
    for (int i = 0, count = store->used - first; i < count; i++) {
        const mote_card *card = &own.cards[i];
        if (!(own.depths[i] > 0) || !is_card_in_view(&sides, card, slot))
            continue;

        bool hides = card->ends[0].color.w + card->ends[1].color.w > 0;
        has_alpha |= hides;
        store->materials[first + i] = (uint32_t)textures[card->texture] | (hides ? 0 : ADDITIVE);
        store->owners[first + i] = place;
        store->order[visible++] = sort_entry_of(depth_key(own.depths[i]), first + i);
    }
    store->visible = visible;
    store->has_alpha |= has_alpha;
    return true;
}

// Solids

static bool copy_solid(const mote_world *world, playing *slot, const mote_solid *solid,
                       solid_copies *copies) {
    arena *memory = &slot->pool->memory;
    for (int i = 0; i < solid->instance_count; i++) {
        const mote_instance *instance = &solid->instances[i];
        float radius = copies->radius * instance->scale;
        slot->margin = MAX(slot->margin, radius);
        if ((solid->deforms || is_in_view(&world->sides, instance->position, radius)) &&
            !PUSH(memory, copies->instances, *instance))
            return false;

        for (int k = 0; solid->deforms && k < solid->vertex_count; k++)
            if (!PUSH(memory, copies->vertices, solid->vertices[k]))
                return false;
    }
    return true;
}

// All instances of a rigid mesh are one solid.
static bool list_solids(mote_world *world, const effect_pool *pool) {
    for (int i = 0; pool->drawing && i < pool->drawing->frame.solid_count; i++) {
        const solid_copies *copies = &pool->solids[i];
        mote_solid solid = pool->drawing->frame.solids[i];
        mote_skin skin = pool->drawing->frame.skins[i];
        skin.texture = skin.uvs ? pool->textures[1 + skin.texture] : MOTE_NO_TEXTURE;
        solid.instance_count = solid.deforms ? 1 : copies->instances.count;
        for (int k = 0; k < copies->instances.count; k += solid.instance_count) {
            solid.instances = copies->instances.items + k;
            if (solid.deforms)
                solid.vertices = copies->vertices.items + (size_t)k * solid.vertex_count;
            if (!PUSH(&world->memory, world->solids, solid) ||
                !PUSH(&world->memory, world->skins, skin))
                return false;
        }
    }
    return true;
}

// Frames

static bool add_sim(mote_world *world, playing *slot, uint32_t place, mote_error *error) {
    effect_pool *pool = slot->pool;
    if (!pool->is_aimed &&
        (!mote_prepare_drawing(world, pool, error) ||
         !mote_aim_drawing(pool->drawing, slot->sim, &world->camera, world->height, error)))
        return false;

    if (pool->is_aimed)
        mote_restyle_drawing(pool->drawing, slot->sim);
    pool->is_aimed = true;
    const mote_geometry *frame = &pool->drawing->frame;
    bool ok = mote_update_drawn_solids(pool->drawing, slot->sim) && add_cards(world, slot, place);
    for (int i = 0; ok && i < frame->solid_count; i++)
        ok = copy_solid(world, slot, &frame->solids[i], &pool->solids[i]);
    return ok || FAIL_MEMORY(error);
}

static void clear_frame(mote_world *world) {
    world->cards.used = world->cards.visible = world->solids.count = world->batches.count = 0;
    world->cards.has_alpha = false;
    world->multiplying_batches = world->skins.count = 0;
    for (effect_pool *pool = world->pools; pool; pool = pool->next) {
        pool->is_aimed = false;
        for (int i = 0; pool->drawing && i < pool->drawing->frame.solid_count; i++)
            pool->solids[i].instances.count = pool->solids[i].vertices.count = 0;
    }
}

// The columns that most cards are made from.
FORCE_INLINE void prefetch_looks(const mote_sim *sim) {
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        const system_state *state = &sim->systems[i];
        const look_columns *looks = &state->system->looks;
        const int columns[] = {COLUMN_P,        COLUMN_P + 1,    COLUMN_P + 2,    looks->color[0],
                               looks->color[1], looks->color[2], looks->color[3], looks->pscale,
                               looks->angle,    looks->age};
        int rows = has_host_copy(sim) ? MIN(state->points.count, SHORT_COLUMN) : 0;
        for (int k = 0; k < COUNT_OF(columns); k++)
            for (int row = 0; columns[k] != NO_COLUMN && row < rows; row += MAX_LANES)
                PREFETCH((const float *)state->columns[columns[k]] + row);
    }
}

static bool draw(mote_world *world, const mote_quad_buffer *buffer, mote_error *error) {
    clear_frame(world);
    for (int i = 0, last = world->info.sims - 1; i <= last; i++) {
        playing *slot = world->order[i];
        if (slot->is_asleep)
            continue;

        prefetch_sim(world->order[MIN(i + 2, last)]->sim, slot->sim);
        prefetch_looks(world->order[MIN(i + 1, last)]->sim);
        if (!add_sim(world, slot, (uint32_t)i, error))
            return false;
    }

    bool ok = mote_write_quads(world, buffer);
    for (const effect_pool *pool = world->pools; ok && pool; pool = pool->next)
        ok = list_solids(world, pool);
    return ok || FAIL_MEMORY(error);
}

const mote_world_frame *mote_world_draw(mote_world *world, const mote_quad_buffer *buffer,
                                        mote_error *error) {
    mote_quad_buffer wanted;
    if (!world || !world->has_view) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT,
                   "the world is NULL, or mote_world_set_view has not been called");
        return NULL;
    }
    if (!mote_read_quad_buffer(&wanted, buffer, error))
        return NULL;

    float_mode host_mode = float_mode_enter();
    bool ok = draw(world, &wanted, error);
    float_mode_leave(host_mode);

    int quads = MIN(world->cards.visible, wanted.capacity);
    world->frame = (mote_world_frame){.solids = world->solids.items,
                                      .batches = world->batches.items,
                                      .solid_count = world->solids.count,
                                      .batch_count = world->batches.count,
                                      .quad_count = quads,
                                      .dropped = world->cards.visible - quads,
                                      .solid_stride = sizeof(mote_solid),
                                      .batch_stride = sizeof(mote_batch),
                                      .multiplying_batch_count = world->multiplying_batches,
                                      .skins = world->skins.items,
                                      .skin_stride = sizeof(mote_skin)};
    return ok ? &world->frame : NULL;
}
