// Divides the points of a system that has ribbons into strands, which are drawn apart. An emitter
// ends its strand when it pauses or jumps.
#include "base/simd/float_mode.h"
#include "sim/sim.h"

uint32_t mote_current_strand(const system_state *state, int index) {
    uint32_t lane = (uint32_t)state->system->emitters.items[index].lane;
    return lane << LANE_SHIFT | (state->emitters[index].strand.breaks & ((1u << LANE_SHIFT) - 1));
}

// The last point is born where the emitter was, so that the ribbon stays as it was drawn.
void mote_end_strand(mote_sim *sim, system_state *state, int index, double time) {
    strand_state *strand = &state->emitters[index].strand;
    if (!strand->is_open)
        return;

    if (state->system->emitters.items[index].leads) {
        path_leg current = sim->motion.birth;
        sim->motion.birth.from = sim->motion.birth.to = strand->pose;
        memcpy(sim->inputs + INPUT_EMITTER_VELOCITY, &strand->velocity, sizeof strand->velocity);
        sim->inputs[INPUT_STRAND] = mote_current_strand(state, index);
        sim->executor->spawn(sim, state, index,
                             (spawn_batch){.count = 1, .first_dt = sim->now.end - time});
        sim->motion.birth = current;
    }
    strand->is_open = false;
    strand->breaks++;
}

void mote_extend_strand(mote_sim *sim, system_state *state, int index, double time) {
    strand_state *strand = &state->emitters[index].strand;
    strand->pose = mote_pose_on_leg(&sim->motion.birth, path_time(sim, time));
    if (state->system->emitters.items[index].is_tracked)
        memcpy(&strand->velocity, sim->inputs + INPUT_EMITTER_VELOCITY, sizeof strand->velocity);
}

// A teleport parts a trail from its parents if only one of the two systems moves with the sim.
static bool is_left_behind(const mote_sim *sim, const system_state *state, const emitter *from) {
    bool leader_is_local = !from->source || sim->effect->systems[from->source->system].is_local;
    return leader_is_local != state->system->is_local;
}

void mote_follow_teleports(mote_sim *sim, system_state *state, int index, uint32_t teleports,
                           double time) {
    const emitter *from = &state->system->emitters.items[index];
    strand_state *strand = &state->emitters[index].strand;
    if (teleports != strand->teleports && is_left_behind(sim, state, from)) {
        if (from->source)
            strand->breaks++;
        else
            mote_end_strand(sim, state, index, time);
    }
    strand->teleports = teleports;
}

// Follows the legs that are still due, as far as the strand will go.
static sim_pose latest_pose(const sim_motion *motion, const strand_state *strand) {
    sim_pose pose = strand->pose;
    for (const path_leg *leg = motion->legs; leg < motion->legs + motion->leg_count; leg++) {
        if (leg->is_stopped || leg->teleports != strand->teleports)
            return pose;
        pose = leg->to;
    }
    return motion->is_stopped || motion->teleports != strand->teleports ? pose : motion->goal;
}

// Every step sets the time's inputs afresh, so this can borrow them.
static mote_vec3 position_at(const mote_sim *sim, const emitter *from, double time) {
    float position[3];
    float_mode host_mode = float_mode_enter();
    split_time(time, &sim->inputs[INPUT_TIME_HIGH]);
    sim->inputs[INPUT_SUBSTEP] = 0;
    mote_run_scalars((mote_sim *)sim, from->position, position, COUNT_OF(position));
    float_mode_leave(host_mode);
    return mote_vec3_make(position[0], position[1], position[2]);
}

static ribbon_leader find_leader(const mote_sim *sim, const system_state *state, int index) {
    const emitter *from = &state->system->emitters.items[index];
    const strand_state *strand = &state->emitters[index].strand;
    const sim_motion *motion = &sim->motion;
    ribbon_leader leader = {mote_current_strand(state, index), .lag = (float)shown_lag(sim)};
    if (!from->leads)
        return leader;

    if (from->source) {
        bool has_jumped =
            motion->teleports != strand->teleports && is_left_behind(sim, state, from);
        if (!has_jumped && mote_sim_time(sim) < from->schedule.stop)
            leader.kind = LEADER_PARENT;
        return leader;
    }

    // The host draws its object at the latest pose, which is ahead of every point. And with no
    // `age`, the newest points cannot be hidden.
    sim_pose pose = state->system->is_local ? motion->goal : latest_pose(motion, strand);
    bool is_moving = mote_vec3_length_squared(motion->velocity.linear) > 0 ||
                     mote_vec3_length_squared(motion->velocity.angular) > 0;
    if ((!state->system->is_local && (is_moving || !mote_same_pose(&pose, &strand->pose))) ||
        state->system->events.age_column == NO_COLUMN)
        leader.lag = 0;
    if (strand->is_open) {
        leader.kind = LEADER_EMITTER;
        leader.position = pose_apply(pose, position_at(sim, from, mote_sim_time(sim) - leader.lag));
    }
    return leader;
}

int mote_find_leaders(const mote_sim *sim, const system_state *state,
                      ribbon_leader leaders[EVENT_LANE]) {
    int count = MIN(state->system->emitters.count, EVENT_LANE - 1);
    for (int i = 0; i < count; i++)
        leaders[i] = find_leader(sim, state, i);
    return count;
}

void mote_reset_strands(system_state *state) {
    const particle_system *system = state->system;
    int index = 0;
    while (index + 1 < system->emitters.count && system->emitters.items[index].lane == 0)
        index++;

    uint32_t strand = mote_current_strand(state, index);
    for (int row = 0; system->strand_column != NO_COLUMN && row < state->points.count; row++)
        ((uint32_t *)state->columns[system->strand_column])[row] = strand;
}
