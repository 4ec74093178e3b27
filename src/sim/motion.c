// Lets the host move, rotate, teleport and stop a sim, and shift the world's origin under it.
#include "base/simd/float_mode.h"
#include "effect/solver.h"
#include "sim/sim.h"

#include <math.h>

static bool same_pose(const sim_pose *a, const sim_pose *b) {
    return a->position.x == b->position.x && a->position.y == b->position.y &&
           a->position.z == b->position.z && a->rotation.x == b->rotation.x &&
           a->rotation.y == b->rotation.y && a->rotation.z == b->rotation.z &&
           a->rotation.w == b->rotation.w;
}

static sim_pose blend_poses(const sim_pose *from, const sim_pose *to, float fraction) {
    if (fraction == 1 || same_pose(from, to))
        return *to;
    return (sim_pose){mote_vec3_lerp(from->position, to->position, fraction),
                      mote_quat_nlerp(from->rotation, to->rotation, fraction)};
}

sim_pose mote_pose_at(const mote_sim *sim, double time) {
    return blend_poses(&sim->motion.from, &sim->motion.to,
                       (float)(time * sim->effect->info.step_rate - (double)sim->steps));
}

void mote_plan_motion(mote_sim *sim, double steps) {
    if (sim->motion.is_fresh)
        sim->motion.goal_step = (double)sim->steps + steps;
    sim->motion.is_fresh = false;
}

void mote_step_motion(mote_sim *sim) {
    sim_motion *motion = &sim->motion;
    double left = motion->goal_step - (double)sim->steps;
    motion->from = motion->to;
    motion->to =
        left > 1 ? blend_poses(&motion->from, &motion->goal, (float)(1 / left)) : motion->goal;
}

void mote_set_pose_inputs(mote_sim *sim) {
    sim_pose ends[2] = {mote_pose_at(sim, sim->now.start), mote_pose_at(sim, sim->now.end)};
    float words[2][POSE_SIZE];
    _Static_assert(sizeof words == sizeof ends, "a pose is its floats");
    memcpy(words, ends, sizeof words);

    bool is_rotated = false;
    for (int k = 3; k < 6; k++)
        is_rotated |= words[0][k] != 0 || words[1][k] != 0;
    sim->inputs[INPUT_IS_ROTATED] = is_rotated ? UINT32_MAX : 0;

    // A quaternion and its negative are one rotation, and births must turn the short way round.
    float side = mote_quat_dot(ends[0].rotation, ends[1].rotation) < 0 ? -1.0f : 1.0f;
    float rate = (float)(1 / sim->now.length);
    for (int k = 0; k < POSE_SIZE; k++) {
        float end = k < 3 ? words[1][k] : side * words[1][k];
        sim->inputs[INPUT_POSE + k] = bits_of_float(words[0][k]);
        sim->inputs[INPUT_POSE_RATE + k] = bits_of_float((end - words[0][k]) * rate);
    }
}

// The velocity, over this step, of a position that is fixed in the sim's frame.
static mote_vec3 frame_velocity(const mote_sim *sim, mote_vec3 local) {
    return mote_vec3_scale(
        mote_vec3_sub(pose_apply(sim->motion.to, local), pose_apply(sim->motion.from, local)),
        (float)sim->effect->info.step_rate);
}

void mote_change_space(const mote_sim *sim, bool from_local, bool to_local, event_sample *at) {
    if (from_local == to_local || !sim->motion.is_posed)
        return;

    sim_pose pose = mote_pose_at(sim, at->time);
    mote_quat rotation = from_local ? pose.rotation : mote_quat_inverse(pose.rotation);
    at->normal = mote_quat_rotate(rotation, at->normal);
    if (from_local) {
        at->velocity = mote_vec3_add(mote_quat_rotate(rotation, at->velocity),
                                     frame_velocity(sim, at->position));
        at->position = pose_apply(pose, at->position);
    } else {
        at->position = mote_quat_rotate(rotation, mote_vec3_sub(at->position, pose.position));
        at->velocity = mote_quat_rotate(
            rotation, mote_vec3_sub(at->velocity, frame_velocity(sim, at->position)));
    }
}

static bool is_finite(mote_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

// A sim that is being created has no systems yet.
static void show_local_points(mote_sim *sim) {
    bool has_local = false;
    for (int i = 0; sim->systems && i < sim->effect->info.system_count; i++)
        has_local |= sim->effect->systems[i].is_local;
    if (has_local)
        sim->executor->show(sim, sim->blend);
}

static bool set_goal(mote_sim *sim, mote_vec3 position, mote_quat rotation, mote_error *error) {
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");

    float_mode host_mode = float_mode_enter();
    bool is_rotation = isnormal(mote_quat_dot(rotation, rotation));
    sim_pose goal = {position, mote_quat_normalize(rotation)};
    float_mode_leave(host_mode);
    if (!is_finite(position) || !is_rotation)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "a sim needs a finite position, and a rotation that is finite and not 0");

    bool has_moved = !same_pose(&goal, &sim->motion.goal);
    sim->motion.goal = goal;
    if (has_moved) {
        sim->motion.is_fresh = sim->motion.is_posed = true;
        show_local_points(sim);
    }
    return true;
}

bool mote_sim_move(mote_sim *sim, mote_vec3 position, mote_quat rotation, mote_error *error) {
    return set_goal(sim, position, rotation, error);
}

bool mote_sim_teleport(mote_sim *sim, mote_vec3 position, mote_quat rotation, mote_error *error) {
    if (!set_goal(sim, position, rotation, error))
        return false;

    sim->motion.from = sim->motion.to = sim->motion.goal;
    return true;
}

static void shift_column(float *column, int count, float by) {
    for (int row = 0; row < count; row++)
        column[row] -= by;
}

static void shift_points(const mote_sim *sim, system_state *state, mote_vec3 origin) {
    const float by[3] = {origin.x, origin.y, origin.z};
    for (int k = 0; k < 3; k++) {
        shift_column(state->columns[COLUMN_P + k], state->points.count, by[k]);
        if (sim->interpolates)
            shift_column(previous_positions(state)[k], state->points.count, by[k]);
        for (int i = 0; i < state->system->emitters.count; i++)
            for (int n = 0; n < state->emitters[i].waiting; n++)
                state->emitters[i].requests[n].frame[FRAME_P + k] -= by[k];
    }
}

// Whether an input holds a parameter of a local-space system. Its name starts with the system's.
static bool is_local_input(const mote_effect *effect, int input) {
    for (int i = 0; i < effect->parameters.count; i++) {
        const live_parameter *each = &effect->parameters.items[i];
        if (input < each->input || input >= each->input + each->info.count)
            continue;

        for (int k = 0; k < effect->info.system_count; k++) {
            const char *name = effect->systems[k].info.name;
            size_t length = strlen(name);
            if (strncmp(each->info.name, name, length) == 0 && each->info.name[length] == '.')
                return effect->systems[k].is_local;
        }
    }
    return false;
}

// Colliders jump to where the host has set them, and must not sweep there from the old origin.
static void teleport_colliders(mote_sim *sim) {
    for (int i = 0; i < sim->effect->interpolated_inputs.count; i++) {
        interpolated_input kept = sim->effect->interpolated_inputs.items[i];
        if (!is_local_input(sim->effect, kept.input))
            sim->inputs[kept.earlier] = sim->inputs[kept.input];
    }
}

// A solver with a spawn filter has a map, which cannot move.
static bool check_can_shift(const particle_system *system, mote_error *error) {
    for (int i = 0; !system->is_local && i < system->solvers.count; i++)
        if (system->solvers.items[i]->kind->allows)
            return FAIL(error, MOTE_ERROR_ARGUMENT,
                        "the map of \"%s\" cannot be shifted; give the system `space: local`",
                        system->info.name);
    return true;
}

bool mote_sim_shift_origin(mote_sim *sim, mote_vec3 origin, mote_error *error) {
    if (!sim || !is_finite(origin))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL, or the origin is not finite");
    for (int i = 0; i < sim->effect->info.system_count; i++)
        if (!check_can_shift(&sim->effect->systems[i], error))
            return false;

    mote_begin_edit(sim);
    float_mode host_mode = float_mode_enter();
    sim_pose *poses[] = {&sim->motion.from, &sim->motion.to, &sim->motion.goal};
    for (int i = 0; i < COUNT_OF(poses); i++)
        poses[i]->position = mote_vec3_sub(poses[i]->position, origin);
    sim->motion.is_posed = true;

    teleport_colliders(sim);
    for (int i = 0; i < sim->effect->info.system_count; i++)
        if (!sim->effect->systems[i].is_local)
            shift_points(sim, &sim->systems[i], origin);
    sim->executor->show(sim, sim->blend);
    float_mode_leave(host_mode);
    return true;
}

bool mote_sim_set_emitting(mote_sim *sim, bool emitting, mote_error *error) {
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");

    sim->motion.is_stopped = !emitting;
    return true;
}

bool mote_sim_is_over(const mote_sim *sim) {
    sync_counts(sim);
    for (int i = 0; sim && i < sim->effect->info.system_count; i++) {
        const system_state *state = &sim->systems[i];
        if (state->points.count > 0)
            return false;
        for (int k = 0; k < state->system->emitters.count; k++)
            if (mote_may_spawn(sim, state, k))
                return false;
    }
    return true;
}
