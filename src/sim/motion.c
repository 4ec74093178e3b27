// Lets the host move, rotate, teleport and stop a sim, and shift the world's origin under it.
#include "base/simd/float_mode.h"
#include "effect/solver.h"
#include "sim/sim.h"

#include <math.h>

// Programs extend the pose linearly from the start of the substep, even where the leg starts later.
void mote_set_pose_inputs(mote_sim *sim) {
    const path_leg *leg = &sim->motion.birth;
    const sim_pose ends[2] = {leg->from, leg->to};
    float words[2][POSE_SIZE];
    _Static_assert(sizeof words == sizeof ends, "a pose is its floats");
    memcpy(words, ends, sizeof words);

    bool is_rotated = false;
    for (int k = 3; k < 6; k++)
        is_rotated |= words[0][k] != 0 || words[1][k] != 0;
    sim->inputs[INPUT_IS_ROTATED] = is_rotated ? UINT32_MAX : 0;

    // A quaternion and its negative are one rotation, and births must turn the short way round.
    double side = mote_quat_dot(ends[0].rotation, ends[1].rotation) < 0 ? -1 : 1;
    double per_step = 1 / (leg->end - leg->start);
    double passed = (path_time(sim, sim->now.start) - leg->start) * per_step;
    double rate = per_step * sim->effect->info.step_rate;
    for (int k = 0; k < POSE_SIZE; k++) {
        double change = (k < 3 ? 1 : side) * words[1][k] - words[0][k];
        sim->inputs[INPUT_POSE + k] = bits_of_float((float)(words[0][k] + change * passed));
        sim->inputs[INPUT_POSE_RATE + k] = bits_of_float((float)(change * rate));
    }
}

void mote_change_space(const mote_sim *sim, bool from_local, bool to_local, event_sample *at) {
    if (from_local == to_local || !sim->motion.is_posed)
        return;

    sim_velocity velocity = sim->motion.step.velocity;
    sim_pose pose = mote_pose_on_leg(&sim->motion.step, path_time(sim, at->time));
    mote_quat rotation = from_local ? pose.rotation : mote_quat_inverse(pose.rotation);
    at->normal = mote_quat_rotate(rotation, at->normal);
    if (from_local) {
        mote_vec3 offset = mote_quat_rotate(rotation, at->position);
        at->position = mote_vec3_add(offset, pose.position);
        at->velocity =
            mote_vec3_add(mote_quat_rotate(rotation, at->velocity), velocity_at(velocity, offset));
    } else {
        mote_vec3 offset = mote_vec3_sub(at->position, pose.position);
        at->position = mote_quat_rotate(rotation, offset);
        at->velocity =
            mote_quat_rotate(rotation, mote_vec3_sub(at->velocity, velocity_at(velocity, offset)));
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

    bool has_moved = !mote_same_pose(&goal, &sim->motion.goal);
    sim->motion.goal = goal;
    if (has_moved) {
        sim->motion.is_posed = true;
        sim->motion.moved_in_pause = sim->motion.is_stopped;
        note_change(sim);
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

    mote_jump_to_goal(&sim->motion);
    return true;
}

bool mote_sim_set_velocity(mote_sim *sim, const mote_vec3 *velocity, mote_error *error) {
    if (!sim || (velocity && !is_finite(*velocity)))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL, or the velocity is not finite");

    if (velocity || sim->motion.states_velocity)
        note_change(sim);
    sim->motion.states_velocity = velocity != NULL;
    sim->motion.stated_velocity = velocity ? *velocity : (mote_vec3){0};
    sim->motion.is_posed |= velocity != NULL;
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
            shift_column(previous_columns(state)[k], state->points.count, by[k]);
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
    mote_shift_path(&sim->motion, origin);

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
