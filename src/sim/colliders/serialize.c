// Serializes what a sim keeps of its colliders, the host's set included. Version 1 has none of it.
//
// What is empty adds nothing to the hash.
#include "sim/colliders/state.h"

#include <float.h>

#define MAX_POSITION 1e300

static int serialize_size(serializer *stream, int count, int max, const char *what) {
    stream->is_unhashed = count == 0;
    count = mote_serialize_count(stream, &count, max, what);
    stream->is_unhashed = false;
    return count;
}

static bool is_fast(const collider_progress *progress) {
    return mote_vec3_length_squared(progress->fast_velocity) > 0;
}

static void forget_speeds(mote_sim *sim) {
    for (int i = 0; i < sim->effect->colliders.count; i++)
        sim->colliders->colliders[i].fast_velocity = mote_vec3_make(0, 0, 0);
}

static void serialize_speeds(serializer *stream, mote_sim *sim) {
    collider_progress *all = sim->colliders->colliders;
    int total = sim->effect->colliders.count;
    int count = 0;
    for (int i = 0; i < total; i++)
        count += is_fast(&all[i]);

    count = serialize_size(stream, count, total, "the number of fast colliders");
    uint64_t start = stream->at;
    for (int i = 0, index = -1; i < serializer_run(stream, count); i++) {
        bool is_own = !serializer_reads(stream) && !serializer_measures(stream);
        do
            index++;
        while (is_own && !is_fast(&all[index]));

        index = mote_serialize_int(stream, &index, 0, total - 1, "a fast collider");
        mote_serialize_require(stream,
                               mote_serialize_long(stream, (uint64_t *)&all[index].fast_step) +
                                       ((uint64_t)1 << 53) <=
                                   (uint64_t)1 << 54,
                               "a collider's time");
        mote_serialize_floats(stream, &all[index].fast_velocity.x, 3, -FLT_MAX, FLT_MAX,
                              "a collider's velocity");
    }
    serializer_end_run(stream, start, count);
}

// The host's set

static void serialize_pose(serializer *stream, world_pose *pose) {
    for (int axis = 0; axis < 3; axis++)
        mote_serialize_double(stream, &pose->position[axis], -MAX_POSITION, MAX_POSITION,
                              "a collider's position");
    mote_serialize_floats(stream, &pose->rotation.x, 4, -2, 2, "a collider's rotation");
}

// A snapshot knows a mesh by its contents, as ids depend on the order of loading.
static int32_t serialize_mesh(serializer *stream, const mote_colliders *set, int32_t id,
                              bool is_needed) {
    const host_mesh *own = mote_find_host_mesh(set, id);
    uint64_t digest = mote_serialize_long(stream, &(uint64_t){own ? own->digest : 0});
    if (!is_needed || !serializer_reads(stream) || (own && own->digest == digest))
        return is_needed ? id : 0;

    for (int i = 0; i < set->mesh_count; i++)
        if (set->meshes[i].digest == digest)
            return set->meshes[i].id;
    mote_serialize_refuse(stream, "the snapshot has a collider whose mesh is not in the sim's set; "
                                  "add the mesh before restoring");
    return 0;
}

// If restoring moves a collider, the set's other sims see a teleport.
static void serialize_slot(serializer *stream, followed_set *world, int slot) {
    host_collider *goal = &world->set->slots[slot];
    followed_collider *own = &world->slots[slot];
    host_collider before = *goal;

    bool is_there = mote_serialize_flag(stream, &(bool){goal->id != 0});
    mote_serialize_int(stream, &goal->generation, 1, MAX_GENERATION, "a collider's id");
    int shape = mote_serialize_int(stream, &goal->shape, 0, SHAPE_MESH, "a collider's shape");
    mote_serialize_flag(stream, &goal->contains);
    mote_serialize_word(stream, &goal->layers);
    mote_serialize_floats(stream, &goal->size.x, 3, 0, FLT_MAX, "a collider's size");
    int32_t mesh_id =
        serialize_mesh(stream, world->set, goal->mesh, is_there && shape == SHAPE_MESH);
    serialize_pose(stream, &goal->pose);

    bool is_followed = !serializer_reads(stream) && goal->id && own->id == goal->id;
    world_pose reached = is_followed ? own->to : (world_pose){0};
    bool jumps =
        mote_serialize_flag(stream, &(bool){is_followed && own->teleports != goal->teleports});
    is_followed = mote_serialize_flag(stream, &is_followed);
    serialize_pose(stream, &reached);
    if (!serializer_restores(stream))
        return;

    goal->id = is_there ? collider_id(goal->generation, slot) : 0;
    goal->mesh = mesh_id;
    goal->teleports += goal->id != before.id || !same_world_pose(&goal->pose, &before.pose);
    *own = (followed_collider){
        .id = is_followed ? goal->id : 0, .teleports = goal->teleports - jumps, .to = reached};
}

// Slots beyond the snapshot's are emptied, and their records with them, but they stay in use.
static int count_slots(const mote_colliders *set) {
    int count = set->slots_used;
    while (count > 0 && set->slots[count - 1].generation == 0)
        count--;
    return count;
}

static void serialize_set(serializer *stream, followed_set *world) {
    mote_colliders *set = world->set;
    int count = serialize_size(stream, count_slots(set),
                               serializer_reads(stream) ? MAX_COLLIDERS : set->desc.max_colliders,
                               "the number of colliders");
    if (count > set->desc.max_colliders) {
        mote_serialize_refuse(stream, "the snapshot needs a set with max_colliders of %d or more",
                              count);
        return;
    }

    uint64_t start = stream->at;
    for (int i = 0; i < serializer_run(stream, count) && !stream->has_failed; i++)
        serialize_slot(stream, world, i);
    serializer_end_run(stream, start, count);
    for (int axis = 0; axis < 3; axis++)
        mote_serialize_double(stream, &world->origin[axis], -MAX_POSITION, MAX_POSITION,
                              "the colliders' origin");

    stream->is_unhashed = true;
    bool is_planned = mote_serialize_flag(stream, &(bool){world->planned_version == set->version});
    mote_serialize_double(stream, &world->goal_step, -DBL_MAX, DBL_MAX,
                          "the time of the colliders' goal");
    stream->is_unhashed = false;
    if (!serializer_restores(stream))
        return;

    for (int i = count; i < set->slots_used; i++)
        set->slots[i] = (host_collider){.teleports = set->slots[i].teleports};
    set->slots_used = MAX(set->slots_used, count);
    memcpy(set->origin, world->origin, sizeof set->origin);
    set->version++;
    world->planned_version = set->version - !is_planned;
}

void mote_serialize_colliders(serializer *stream, mote_sim *sim) {
    collider_state *state = sim->colliders;
    if (!state)
        return;

    if (serializer_restores(stream)) {
        forget_speeds(sim);
        mote_reset_easing(sim);
        state->has_shifted = false;
        state->world.is_stale = true;
        if (state->world.set)
            memset(state->world.slots, 0,
                   state->world.set->slots_used * sizeof *state->world.slots);
    }
    if (stream->version == 1)
        return;

    serialize_speeds(stream, sim);
    mote_serialize_easing(stream, sim);
    stream->is_unhashed = !state->has_shifted;
    mote_serialize_flag(stream, &state->has_shifted);
    stream->is_unhashed = true;
    bool has_set = mote_serialize_flag(stream, &(bool){state->world.set != NULL});
    stream->is_unhashed = false;

    if (has_set && state->world.set)
        serialize_set(stream, &state->world);
    else if (has_set)
        mote_serialize_refuse(stream, "the snapshot is of a sim with a set of colliders, and this "
                                      "sim has none");
}
