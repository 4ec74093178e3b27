// Follows the host's set of colliders, and fills each system's list of them.
//
// Sims that share a set may step at different rates, or not at all, so each keeps the poses that it
// has reached.
#include "sim/colliders/state.h"

static world_pose blend(const world_pose *from, const world_pose *to, double fraction) {
    if (fraction <= 0 || fraction >= 1 || same_world_pose(from, to))
        return fraction <= 0 ? *from : *to;

    world_pose blended = {.rotation =
                              mote_quat_slerp(from->rotation, to->rotation, (float)fraction)};
    for (int axis = 0; axis < 3; axis++)
        blended.position[axis] =
            from->position[axis] + (to->position[axis] - from->position[axis]) * fraction;
    return blended;
}

// Before the first step, a pose that the host sets just places a collider.
void mote_follow_set(mote_sim *sim) {
    followed_set *world = &sim->colliders->world;
    const mote_colliders *set = world->set;
    world->has_changed =
        world->is_moving || world->is_stale || world->followed_version != set->version;
    world->followed_version = set->version;
    world->is_moving = world->is_stale = false;

    double left = world->goal_step - (double)sim->steps;
    for (int i = 0; world->has_changed && i < set->slots_used; i++) {
        const host_collider *goal = &set->slots[i];
        followed_collider *own = &world->slots[i];
        own->from = own->id == goal->id ? own->to : goal->pose;
        own->jumps = own->teleports != goal->teleports || sim->steps <= 0;
        own->to = blend(&own->from, &goal->pose, left > 1 && !own->jumps ? 1 / left : 1);
        own->id = goal->id;
        own->teleports = goal->teleports;
        world->is_moving |= own->jumps || !same_world_pose(&own->from, &own->to);
    }
}

static bool has_frame(const mote_sim *sim, const system_state *state) {
    return state->system->is_local && sim->motion.is_posed;
}

// In the system's space, at the start of one of the step's substeps. A jump takes only the first.
static sim_pose pose_before(const mote_sim *sim, const system_state *state,
                            const followed_collider *own, int substep, double time) {
    int substeps = own->jumps ? 1 : substep_count(state);
    world_pose blended = blend(&own->from, &own->to, (double)substep / substeps);
    sim_pose pose = {position_from(sim->colliders->world.origin, &blended), blended.rotation};
    if (state->system->has_map)
        pose.position = mote_vec3_sub(pose.position, scene_origin(sim));
    if (!has_frame(sim, state))
        return pose;

    sim_pose frame = mote_pose_on_leg(&sim->motion.step, path_time(sim, time));
    mote_quat back = mote_quat_inverse(frame.rotation);
    return (sim_pose){mote_quat_rotate(back, mote_vec3_sub(pose.position, frame.position)),
                      mote_quat_mul(back, pose.rotation)};
}

static placed_collider place(const mote_sim *sim, const system_state *state, int slot) {
    const mote_colliders *set = sim->colliders->world.set;
    const followed_collider *own = &sim->colliders->world.slots[slot];
    const host_collider *goal = &set->slots[slot];
    int substep = substep_in_step(sim, state);
    const sim_pose ends[] = {pose_before(sim, state, own, substep, sim->now.start),
                             pose_before(sim, state, own, substep + 1, sim->now.end)};

    mote_quat from = ends[0].rotation;
    mote_quat to = ends[1].rotation;
    placed_collider placed = {
        .id = goal->id,
        .layers = goal->layers,
        .shape = goal->shape,
        .contains = goal->contains,
        .size = goal->size,
        .earlier_size = goal->size,
        .field = NO_DATA,
        .tree = goal->shape == SHAPE_MESH ? mote_find_host_mesh(set, goal->mesh)->offset : NO_DATA,
        .position = ends[1].position,
        .axes = mote_mat3_from_quat(to),
        .earlier_position = ends[0].position,
        .turns = from.x != to.x || from.y != to.y || from.z != to.z || from.w != to.w,
        .jumps = own->jumps && substep == 0};
    if (placed.turns) {
        placed.turning = mote_turning_between(mote_mat3_from_quat(from), placed.axes);
        placed.spin = mote_spin_of(placed.turning);
    }
    return placed;
}

void mote_place_world_colliders(mote_sim *sim, const system_state *state) {
    const followed_set *world = &sim->colliders->world;
    const mote_colliders *set = world->set;
    if (!has_frame(sim, state) && !world->is_moving &&
        !(world->has_changed && substep_in_step(sim, state) == 0))
        return;

    collider_list *list = &sim->colliders->lists[state - sim->systems].world;
    for (int i = 0; i < set->slots_used; i++)
        mote_set_record(list, i,
                        world->slots[i].id ? (placed_collider[]){place(sim, state, i)} : NULL,
                        set->shapes);
    mote_index_colliders(list, set->slots_used);
}

float mote_world_travel(mote_sim *sim, const system_state *state) {
    const followed_set *world = &sim->colliders->world;
    bool may_move = has_frame(sim, state) || world->is_moving;
    float longest = 0;
    for (int i = 0; may_move && i < world->set->slots_used; i++) {
        if (world->slots[i].id) {
            placed_collider placed = place(sim, state, i);
            longest = fmaxf(longest, mote_surface_travel(&placed, world->set->shapes));
        }
    }
    return longest;
}
