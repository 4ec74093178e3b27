// A world's frame: takes back the sims that are over, moves those that are attached, puts those
// that are out of view to sleep, and advances the rest.
#include "base/simd/float_mode.h"
#include "render/camera/rig.h"
#include "world/world.h"

// A sim sleeps once it has been out of view, and has not spread, for this long.
#define SLEEP_SECONDS 2.0
#define SPREAD 1.2f

static frustum frustum_of(const mote_camera *camera, float aspect) {
    frustum sides = {.eye = view_of(camera)};
    for (int k = 0; k < 2; k++) {
        float half = (k == 0 ? aspect : 1) / (2 * sides.eye.zoom);
        (sides.eye.perspective ? sides.slope : sides.extent)[k] = half;
        sides.tilt[k] = sqrtf(1 + sides.slope[k] * sides.slope[k]);
    }
    return sides;
}

bool mote_world_set_view(mote_world *world, const mote_camera *camera, int width, int height,
                         mote_error *error) {
    mote_camera read;
    if (!world || !camera)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the world or the camera is NULL");
    if (width < 1 || height < 1)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a view cannot be %d x %d pixels", width, height);
    if (!mote_read_camera(&read, camera, error))
        return false;

    float_mode host_mode = float_mode_enter();
    world->has_view = true;
    world->camera = read;
    world->height = height;
    world->sides = frustum_of(&read, (float)width / (float)height);
    float_mode_leave(host_mode);
    return true;
}

// A pose that is not finite leaves the sim where it is.
static bool follow_object(const mote_world *world, playing *slot, mote_error *error) {
    sim_pose pose;
    if (mote_locate(world, slot->object, slot->offset, &pose))
        return mote_sim_move(slot->sim, pose.position, pose.rotation, error);

    slot->object = 0;
    return mote_sim_set_emitting(slot->sim, false, error);
}

// The distance from the sim to the farthest corner of its points' bounds.
static float measure_reach(const mote_sim *sim) {
    mote_aabb3 box;
    if (!mote_sim_bounds(sim, NULL, &box, NULL) || box.min.x > box.max.x)
        return 0;

    mote_vec3 at = sim->motion.goal.position;
    return mote_vec3_length(mote_vec3_max(mote_vec3_sub(box.max, at), mote_vec3_sub(at, box.min)));
}

static bool should_sleep(const mote_world *world, playing *slot, double seconds) {
    mote_vec3 position = slot->sim->motion.goal.position;
    bool is_needed = !world->has_view || !slot->may_sleep || slot->sim->motion.is_stopped ||
                     is_in_view(&world->sides, position, 0);
    if (!is_needed && !slot->is_asleep) {
        float reach = measure_reach(slot->sim);
        is_needed = reach > slot->reach;
        slot->reach = is_needed ? SPREAD * reach : MIN(slot->reach, 2 * reach);
        slot->centre = position;
    }

    float radius = slot->reach + slot->margin;
    is_needed = is_needed || is_in_view(&world->sides, position, radius) ||
                is_in_view(&world->sides, slot->centre, radius);
    slot->unseen_seconds = is_needed ? 0 : slot->unseen_seconds + seconds;
    return slot->unseen_seconds > SLEEP_SECONDS;
}

static void set_asleep(mote_world *world, playing *slot, bool is_asleep) {
    world->info.sleeping += is_asleep ? 1 : -1;
    slot->is_asleep = is_asleep;

    // A sleeper reports no events, and does not spawn along the way that it was carried.
    for (int i = 0; i < slot->sim->effect->info.system_count; i++)
        slot->sim->systems[i].points.event_count = 0;
    if (!is_asleep)
        mote_jump_to_goal(&slot->sim->motion);
}

static bool prepare(mote_world *world, playing *slot, double seconds, mote_error *error) {
    bool ok = !slot->object || follow_object(world, slot, error);
    if (should_sleep(world, slot, seconds) != slot->is_asleep)
        set_asleep(world, slot, !slot->is_asleep);

    // A sim that has yet to step was admitted with its detail, and is already counted.
    float detail = mote_allowed_detail(world, slot->priority, slot->detail_distance,
                                       slot->sim->motion.goal.position);
    if (detail != slot->detail && !slot->sim->start.is_open) {
        slot->detail = detail;
        mote_sim_set_detail(slot->sim, detail, NULL);
    }
    return ok;
}

// The sims of one effect come together, as they run the same code. The oldest go last, and so are
// still in the cache when drawing starts with them.
static int list_awake(mote_world *world) {
    int count = 0;
    for (effect_pool *pool = world->pools; pool; pool = pool->next) {
        int own = pool->listed;
        pool->listed = count;
        count += own;
    }

    for (int i = world->info.sims - 1; i >= 0; i--)
        if (!world->order[i]->is_asleep)
            world->awake[world->order[i]->pool->listed++] = world->order[i]->sim;
    for (effect_pool *pool = world->pools; pool; pool = pool->next)
        pool->listed = 0;
    return count;
}

static void count_points(mote_world *world) {
    memset(world->points, 0, sizeof world->points);
    world->info.points = 0;
    for (int i = 0; i < world->info.sims; i++) {
        playing *slot = world->order[i];
        slot->points = 0;
        for (int k = 0; !slot->is_asleep && k < slot->sim->effect->info.system_count; k++)
            slot->points += slot->sim->systems[k].points.count;
        world->points[slot->priority] += slot->points;
        world->info.points += slot->points;
        if (slot->sim->endless_loop)
            mote_end_playing(world, slot);
    }
    mote_close_gaps(world);
}

// A sim outlasts its last step by a frame, so that the host can read its last events.
static bool is_over(const playing *slot) {
    return slot->points == 0 && !slot->sim->start.is_stale && mote_sim_is_over(slot->sim);
}

bool mote_world_advance(mote_world *world, double seconds, mote_error *error) {
    if (!world || !(seconds >= 0 && isfinite(seconds)))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the world is NULL, or cannot advance by %g s",
                    seconds);

    float_mode host_mode = float_mode_enter();
    bool ok = true;
    for (int i = 0; i < world->info.sims; i++) {
        playing *slot = world->order[i];
        if (is_over(slot)) {
            mote_end_playing(world, slot);
        } else {
            ok &= prepare(world, slot, seconds, ok ? error : NULL);
            slot->pool->listed += !slot->is_asleep;
        }
    }
    mote_close_gaps(world);
    float_mode_leave(host_mode);

    ok &= mote_sims_advance(world->awake, list_awake(world), seconds, ok ? error : NULL);
    count_points(world);
    return ok;
}
