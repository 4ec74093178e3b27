// Starts and ends the sims of a world, within its budget.
#include "base/simd/float_mode.h"
#include "world/world.h"

static const mote_play_desc default_desc = {.size = sizeof(mote_play_desc),
                                            .rotation = {0, 0, 0, 1},
                                            .scale = 1,
                                            .seed = MOTE_NEW_SEED,
                                            .priority = 5};

void mote_play_desc_init(mote_play_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

// An id is a slot's generation, which is never 0, above its index.
static playing *find_playing(const mote_world *world, mote_sim_id id) {
    uint32_t index = (uint32_t)id;
    if (!world || index >= (uint32_t)world->desc.max_sims)
        return NULL;

    playing *found = &world->slots[index];
    return found->sim && found->generation == id >> 32 ? found : NULL;
}

static bool has_warned(const mote_sim *sim) {
    bool has = false;
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        const mote_points *points = &sim->systems[i].points;
        has |= points->dropped > 0 || points->dropped_events > 0 || points->non_finite > 0;
    }
    return has;
}

void mote_end_playing(mote_world *world, playing *ended) {
    effect_pool *pool = ended->pool;
    pool->idle.items[pool->idle.count++] = ended->sim;
    pool->has_warned |= has_warned(ended->sim);
    world->points[ended->priority] -= ended->points;
    world->info.points -= ended->points;
    world->info.sleeping -= ended->is_asleep;
    ended->sim = NULL;
}

void mote_close_gaps(mote_world *world) {
    int kept = 0;
    for (int i = 0; i < world->info.sims; i++) {
        playing *slot = world->order[i];
        if (slot->sim) {
            world->order[i] = world->order[kept];
            world->order[kept++] = slot;
        }
    }
    world->info.sims = kept;
}

bool mote_locate(const mote_world *world, uint64_t object, sim_pose offset, sim_pose *pose) {
    sim_pose parent = {.rotation = mote_quat_identity()};
    if (!world->desc.locate(world->desc.user, object, &parent.position, &parent.rotation))
        return false;

    parent.rotation = mote_quat_normalize(parent.rotation);
    *pose = (sim_pose){pose_apply(parent, offset.position),
                       mote_quat_mul(parent.rotation, offset.rotation)};
    return true;
}

float mote_allowed_detail(const mote_world *world, int priority, float detail_distance,
                          mote_vec3 position) {
    int64_t points = 0;
    for (int i = priority; world->desc.max_points > 0 && i <= MOTE_MAX_PRIORITY; i++)
        points += world->points[i];
    if (world->desc.max_points > 0 && points >= world->desc.max_points)
        return 0;
    if (!world->has_view || detail_distance == 0)
        return 1;

    float distance = mote_vec3_distance(position, world->camera.position);
    return distance > detail_distance ? MAX(detail_distance / distance, 1e-6f) : 1;
}

static bool find_pose(const mote_world *world, const mote_play_desc *desc, sim_pose *offset,
                      sim_pose *pose, mote_error *error) {
    if (!mote_read_pose(desc->position, desc->rotation, offset, error))
        return false;

    *pose = *offset;
    if (desc->object && !world->desc.locate)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "to follow an object, the world needs `locate`");
    return !desc->object || mote_locate(world, desc->object, *offset, pose) ||
           FAIL(error, MOTE_ERROR_ARGUMENT, "`locate` does not find the object to follow");
}

static bool check_desc(const mote_play_desc *desc, mote_error *error) {
    if (desc->priority < 0 || desc->priority > MOTE_MAX_PRIORITY)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a priority must be from 0 to %d, not %d",
                    MOTE_MAX_PRIORITY, desc->priority);
    return desc->detail_distance >= 0 ||
           FAIL(error, MOTE_ERROR_ARGUMENT, "detail_distance must be 0 or more");
}

// The oldest of the lowest priority.
static playing *least_important(const mote_world *world) {
    playing *least = world->order[0];
    for (int i = 1; i < world->info.sims; i++)
        if (world->order[i]->priority < least->priority)
            least = world->order[i];
    return least;
}

static bool start_sim(mote_world *world, effect_pool *pool, const mote_play_desc *desc,
                      sim_pose pose, mote_error *error) {
    mote_sim_desc start = mote_sim_defaults();
    start.position = pose.position;
    start.rotation = pose.rotation;
    start.scale = desc->scale;
    start.mirrored = desc->mirrored;
    start.seed = desc->seed;
    if (desc->seed == MOTE_NEW_SEED)
        start.seed = (uint32_t)(mix_hash(mix_hash(1, world->desc.seed), world->plays) >> 32);

    return (pool->idle.count > 0 || mote_add_idle_sim(world, pool, error)) &&
           mote_sim_restart(pool->idle.items[pool->idle.count - 1], &start, error);
}

// Nothing is evicted until the new sim is sure to start.
static playing *play(mote_world *world, effect_pool *pool, const mote_play_desc *desc,
                     mote_error *error) {
    sim_pose offset;
    sim_pose pose;
    if (!check_desc(desc, error) || !find_pose(world, desc, &offset, &pose, error))
        return NULL;

    float detail = mote_allowed_detail(world, desc->priority, desc->detail_distance, pose.position);
    playing *evicted = world->info.sims == world->desc.max_sims ? least_important(world) : NULL;
    if (detail == 0 || (evicted && evicted->priority > desc->priority)) {
        world->info.refused++;
        (void)FAIL(error, MOTE_ERROR_LIMIT, "the world's %s has no room at priority %d",
                   detail == 0 ? "max_points" : "max_sims", desc->priority);
        return NULL;
    }
    if (!start_sim(world, pool, desc, pose, error))
        return NULL;

    mote_sim *sim = pool->idle.items[--pool->idle.count];
    sim->is_quiet = pool->has_warned;
    mote_sim_set_detail(sim, detail, NULL);
    if (evicted) {
        world->info.evicted++;
        mote_end_playing(world, evicted);
        mote_close_gaps(world);
    }

    playing *slot = world->order[world->info.sims++];
    *slot = (playing){.sim = sim,
                      .pool = pool,
                      .generation = MAX(slot->generation + 1, 1),
                      .object = desc->object,
                      .offset = offset,
                      .priority = desc->priority,
                      .points = (int)((float)pool->first_points * detail),
                      .detail_distance = desc->detail_distance,
                      .detail = detail,
                      .may_sleep = pool->is_endless && !desc->never_sleeps};
    world->points[slot->priority] += slot->points;
    world->info.points += slot->points;
    world->plays++;
    return slot;
}

mote_sim_id mote_world_play(mote_world *world, const mote_effect *effect,
                            const mote_play_desc *desc, mote_error *error) {
    mote_play_desc wanted = default_desc;
    effect_pool *pool = mote_find_pool(world, effect, error);
    if (!pool || !mote_read_desc(&wanted, desc, error))
        return MOTE_NO_SIM;

    float_mode host_mode = float_mode_enter();
    const playing *slot = play(world, pool, &wanted, error);
    float_mode_leave(host_mode);
    return slot ? (uint64_t)slot->generation << 32 | (uint32_t)(slot - world->slots) : MOTE_NO_SIM;
}

mote_sim *mote_world_sim(const mote_world *world, mote_sim_id id) {
    const playing *found = find_playing(world, id);
    return found ? found->sim : NULL;
}

void mote_world_stop(mote_world *world, mote_sim_id id) {
    mote_sim_set_emitting(mote_world_sim(world, id), false, NULL);
}

void mote_world_kill(mote_world *world, mote_sim_id id) {
    playing *found = find_playing(world, id);
    if (found) {
        mote_end_playing(world, found);
        mote_close_gaps(world);
    }
}
