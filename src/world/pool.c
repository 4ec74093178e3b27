// Creates and destroys worlds, and the pool of sims that each keeps for an effect.
#include "world/world.h"

#define MAX_SIMS (1 << 20)

static const mote_world_desc default_desc = {
    .size = sizeof(mote_world_desc), .max_sims = 4096, .interpolate = true};

void mote_world_desc_init(mote_world_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

static bool check_desc(const mote_context *context, const mote_world_desc *desc,
                       mote_error *error) {
    if (!context)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the context is NULL");
    if (desc->max_sims < 1 || desc->max_sims > MAX_SIMS)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "max_sims must be from 1 to %d, not %d", MAX_SIMS,
                    desc->max_sims);
    return desc->max_points >= 0 || FAIL(error, MOTE_ERROR_ARGUMENT, "max_points is below 0");
}

mote_world *mote_world_create(mote_context *context, const mote_world_desc *desc,
                              mote_error *error) {
    mote_world_desc wanted = default_desc;
    if (!mote_read_desc(&wanted, desc, error) || !check_desc(context, &wanted, error))
        return NULL;

    arena memory = {.context = context};
    mote_world *world = NEW(&memory, mote_world);
    playing *slots = NEW_ARRAY(&memory, playing, wanted.max_sims);
    playing **order = NEW_ARRAY(&memory, playing *, wanted.max_sims);
    mote_sim **awake = NEW_ARRAY(&memory, mote_sim *, wanted.max_sims);
    if (!world || !slots || !order || !awake) {
        mote_arena_release(&memory);
        (void)FAIL_MEMORY(error);
        return NULL;
    }

    *world = (mote_world){memory, context, wanted, .slots = slots, .order = order, .awake = awake};
    for (int i = 0; i < wanted.max_sims; i++)
        order[i] = &slots[i];
    return world;
}

void mote_world_destroy(mote_world *world) {
    if (!world)
        return;

    while (world->pools)
        mote_world_release(world, world->pools->effect);
    mote_release(world->context, world->cards.slots.cards);
    mote_arena_release(&world->memory);
}

const mote_world_info *mote_world_describe(const mote_world *world) {
    return world ? &world->info : NULL;
}

static bool emits_for_ever(const mote_effect *effect, const emitter *from) {
    const birth_schedule *times = &from->schedule;
    key_span keys = from->rate_keys;
    bool flows = keys.count > 0
                     ? float_of_bits(effect->inputs.items[keys.first + 2 * keys.count - 1]) > 0
                     : from->rate || from->rate_input != NO_INPUT;
    return !from->source && isinf(times->stop) &&
           (flows || times->per_metre != NO_INPUT || times->every > 0 || times->respawns);
}

static void study_effect(effect_pool *pool) {
    int64_t points = 0;
    for (int i = 0; i < pool->effect->info.system_count; i++) {
        const particle_system *system = &pool->effect->systems[i];
        pool->is_endless |= system->events.life_column == NO_COLUMN;
        for (int k = 0; k < system->emitters.count; k++) {
            pool->is_endless |= emits_for_ever(pool->effect, &system->emitters.items[k]);
            points += system->emitters.items[k].count;
        }
    }
    pool->first_points = (int)MIN(points, MAX_POINTS);
}

effect_pool *mote_find_pool(mote_world *world, const mote_effect *effect, mote_error *error) {
    if (!world || !effect || effect->context != world->context) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT,
                   "the world or the effect is NULL, or they have different contexts");
        return NULL;
    }

    for (effect_pool *pool = world->pools; pool; pool = pool->next)
        if (pool->effect == effect)
            return pool;

    arena memory = {.context = world->context};
    effect_pool *pool = NEW(&memory, effect_pool);
    if (!pool) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }

    *pool = (effect_pool){.memory = memory, .effect = effect, .next = world->pools};
    study_effect(pool);
    return world->pools = pool;
}

bool mote_add_idle_sim(const mote_world *world, effect_pool *pool, mote_error *error) {
    if (pool->sim_count == pool->idle.capacity &&
        !mote_arena_grow(&pool->memory, &pool->idle.items, &pool->idle.capacity,
                         sizeof(mote_sim *)))
        return FAIL_MEMORY(error);

    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = world->desc.interpolate;
    desc.colliders = world->desc.colliders;
    mote_sim *sim = mote_sim_create(pool->effect, &desc, error);
    if (!sim)
        return false;

    pool->sim_count++;
    pool->idle.items[pool->idle.count++] = sim;
    return true;
}

bool mote_world_reserve(mote_world *world, const mote_effect *effect, int count,
                        mote_error *error) {
    effect_pool *pool = mote_find_pool(world, effect, error);
    if (!pool)
        return false;
    if (count < 0 || count > world->desc.max_sims)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the count must be from 0 to max_sims, %d, not %d",
                    world->desc.max_sims, count);

    while (pool->sim_count < count)
        if (!mote_add_idle_sim(world, pool, error))
            return false;
    return mote_prepare_drawing(world, pool, error);
}

void mote_world_release(mote_world *world, const mote_effect *effect) {
    effect_pool **link = world ? &world->pools : NULL;
    while (link && *link && (*link)->effect != effect)
        link = &(*link)->next;
    if (!link || !*link)
        return;

    effect_pool *pool = *link;
    *link = pool->next;
    for (int i = 0; i < world->info.sims; i++)
        if (world->order[i]->pool == pool)
            mote_end_playing(world, world->order[i]);
    mote_close_gaps(world);

    for (int i = 0; i < pool->idle.count; i++)
        mote_sim_destroy(pool->idle.items[i]);
    mote_destroy_drawing(world, pool);
    mote_arena_release(&pool->memory);
}
