// Lets the host move, rotate, teleport and stop a sim.
#include "base/simd/float_mode.h"
#include "sim/sim.h"

#include <math.h>

// Programs extend the pose linearly from the start of the substep, even where the leg starts later.
void mote_set_pose_inputs(mote_sim *sim, const path_leg *leg) {
    if (!sim->motion.is_posed && mote_vec3_length_squared(leg->from.position) == 0) {
        memset(sim->inputs + INPUT_IS_ROTATED, 0, (1 + 2 * POSE_SIZE) * sizeof *sim->inputs);
        sim->inputs[INPUT_POSE + POSE_SIZE - 1] = bits_of_float(1);
        return;
    }

    const sim_pose ends[2] = {leg->from, leg->to};
    float words[2][POSE_SIZE];
    _Static_assert(sizeof words == sizeof ends, "a pose is its floats");
    memcpy(words, ends, sizeof words);

    bool is_rotated = sim_scale(sim).x != 1;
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

sim_frame mote_sim_frame(const mote_sim *sim, sim_pose pose, bool is_inverse) {
    mote_vec3 scale = sim_scale(sim);
    sim_frame frame = {mote_mat3_from_quat(pose.rotation), scale.y, pose.position};
    frame.axes.columns[0] = mote_vec3_scale(frame.axes.columns[0], scale.x / scale.y);
    if (!is_inverse)
        return frame;

    frame = (sim_frame){.axes = mote_mat3_transpose(frame.axes), .scale = 1 / scale.y};
    frame.offset = frame_apply(&frame, mote_vec3_negate(pose.position));
    return frame;
}

static void cross_sim_frame(const mote_sim *sim, bool from_local, event_sample *at) {
    sim_velocity velocity = sim->motion.step.velocity;
    sim_pose pose = mote_pose_on_leg(&sim->motion.step, path_time(sim, at->time));
    mote_quat rotation = from_local ? pose.rotation : mote_quat_inverse(pose.rotation);
    mote_vec3 scale = sim_scale(sim);
    mote_vec3 flip = {scale.x / scale.y, 1, 1};
    if (from_local) {
        mote_vec3 offset = mote_quat_rotate(rotation, with_scale(sim, at->position));
        at->normal = mote_quat_rotate(rotation, mote_vec3_mul(at->normal, flip));
        at->position = mote_vec3_add(offset, pose.position);
        at->velocity = mote_vec3_add(mote_quat_rotate(rotation, with_scale(sim, at->velocity)),
                                     velocity_at(velocity, offset));
    } else {
        mote_vec3 offset = mote_vec3_sub(at->position, pose.position);
        mote_vec3 inverse = {1 / scale.x, 1 / scale.y, 1 / scale.z};
        mote_vec3 relative = mote_vec3_sub(at->velocity, velocity_at(velocity, offset));
        at->normal = mote_vec3_mul(mote_quat_rotate(rotation, at->normal), flip);
        at->position = mote_vec3_mul(mote_quat_rotate(rotation, offset), inverse);
        at->velocity = mote_vec3_mul(mote_quat_rotate(rotation, relative), inverse);
    }
}

void mote_change_space(const mote_sim *sim, const particle_system *from, const particle_system *to,
                       event_sample *at) {
    bool to_local = to && to->is_local;
    bool to_map = to && to->has_map;
    if (!sim->motion.is_posed || (from->has_map && to_map))
        return;

    if (from->has_map)
        at->position = mote_vec3_add(at->position, scene_origin(sim));
    if (from->is_local != to_local)
        cross_sim_frame(sim, from->is_local, at);
    if (to_map)
        at->position = mote_vec3_sub(at->position, scene_origin(sim));
}

static bool is_finite(mote_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

// A sim that is being created has no systems yet.
static void show_local_points(mote_sim *sim) {
    bool has_local = false;
    for (int i = 0; sim->systems && i < sim->effect->info.system_count; i++)
        has_local |= sim->effect->systems[i].is_local;
    if (has_local && !sim->start.is_stale)
        sim->executor->show(sim, sim->blend);
}

bool mote_read_pose(mote_vec3 position, mote_quat rotation, sim_pose *pose, mote_error *error) {
    float_mode host_mode = float_mode_enter();
    bool is_rotation = isnormal(mote_quat_dot(rotation, rotation));
    *pose = (sim_pose){position, mote_quat_normalize(rotation)};
    float_mode_leave(host_mode);
    return (is_finite(position) && is_rotation) ||
           FAIL(error, MOTE_ERROR_ARGUMENT,
                "a sim needs a finite position, and a rotation that is finite and not 0");
}

static bool set_goal(mote_sim *sim, mote_vec3 position, mote_quat rotation, mote_error *error) {
    sim_pose goal;
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");
    if (!mote_read_pose(position, rotation, &goal, error))
        return false;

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

bool mote_sim_set_emitting(mote_sim *sim, bool emitting, mote_error *error) {
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");

    sim->motion.is_stopped = !emitting;
    return true;
}

bool mote_sim_set_detail(mote_sim *sim, float share, mote_error *error) {
    if (!sim || !(share >= 0 && share <= 1))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL, or the share is not from 0 to 1");

    if (sim->inputs[INPUT_DETAIL] != bits_of_float(share))
        note_change(sim);
    sim->inputs[INPUT_DETAIL] = bits_of_float(share);
    return true;
}

bool mote_sim_is_over(const mote_sim *sim) {
    sync_counts(sim);
    for (int i = 0; sim && i < listed_system_count(sim->effect); i++) {
        const system_state *state = &sim->systems[i];
        if (state->points.count > 0)
            return false;
        for (int k = 0; k < state->system->emitters.count; k++)
            if (mote_may_spawn(sim, state, k))
                return false;
    }
    return true;
}
