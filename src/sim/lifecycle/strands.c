// Divides the points of a system that has ribbons into strands, which are drawn apart. An emitter
// ends its strand when it pauses or jumps.
#include "base/simd/float_mode.h"
#include "sim/sim.h"

// A `position` that the host changes more often than this is being moved, and not teleported.
#define SETTLED_SECONDS 0.25

uint32_t mote_current_strand(const system_state *state, int index) {
    uint32_t lane = (uint32_t)state->system->emitters.items[index].lane;
    return lane << LANE_SHIFT | (state->emitters[index].strand.breaks & ((1u << LANE_SHIFT) - 1));
}

// The last point is born where the emitter was, so that the ribbon stays as it was drawn.
static void end_strand(mote_sim *sim, system_state *state, int index, double time,
                       bool has_last_point) {
    strand_state *strand = &state->emitters[index].strand;
    if (!strand->is_open)
        return;

    if (has_last_point) {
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

void mote_end_strand(mote_sim *sim, system_state *state, int index, double time) {
    end_strand(sim, state, index, time, state->system->emitters.items[index].leads);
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

// An expression of the time differs by its rounding from one substep's end to the next's start.
static bool has_leapt(const strand_state *strand, mote_vec3 position) {
    float rounding =
        1e-4f * (1 + mote_vec3_length(position)) + 2e-3f * mote_vec3_length(strand->velocity);
    return strand->is_open && mote_vec3_distance(position, strand->position) > rounding;
}

static bool is_settled(const strand_state *strand, double time) {
    return time > strand->leap_time + SETTLED_SECONDS;
}

// The last point is born with the new `position`, so its pose makes up for the leap. A local system
// has no pose to do that with.
void mote_follow_position(mote_sim *sim, system_state *state, int index, mote_vec3 first,
                          mote_vec3 last) {
    strand_state *strand = &state->emitters[index].strand;
    if (has_leapt(strand, first)) {
        strand->pose.position =
            pose_apply(strand->pose, with_scale(sim, mote_vec3_sub(strand->position, first)));
        if (is_settled(strand, sim->now.start))
            end_strand(sim, state, index, sim->now.start, !state->system->is_local);
        strand->leap_time = sim->now.start;
    }
    strand->position = last;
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
static mote_vec3 position_at(const mote_sim *sim, const emitter *from, const strand_state *strand,
                             double time) {
    float position[3];
    float_mode host_mode = float_mode_enter();
    split_time(scene_time(sim->effect, time), &sim->inputs[INPUT_TIME_HIGH]);
    sim->inputs[INPUT_SUBSTEP] = 0;
    mote_run_scalars((mote_sim *)sim, from->position, (int)strand->point_count, position,
                     COUNT_OF(position));
    float_mode_leave(host_mode);
    return mote_vec3_make(position[0], position[1], position[2]);
}

// From a trail's parent to where it lays its points, in world space.
static mote_vec3 offset_from_parent(const mote_sim *sim, const system_state *state, int index) {
    const emitter *from = &state->system->emitters.items[index];
    if (!from->position)
        return (mote_vec3){0};

    mote_vec3 offset =
        with_scale(sim, position_at(sim, from, &state->emitters[index].strand, shown_time(sim)));
    return state->system->is_local ? mote_quat_rotate(sim->motion.goal.rotation, offset) : offset;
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
        leader.position = offset_from_parent(sim, state, index);
        bool is_turned = from->source->aligns && mote_vec3_length_squared(leader.position) > 0;
        if (!has_jumped && !is_turned &&
            scene_time(sim->effect, mote_sim_time(sim)) < from->schedule.stop)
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
        double now = mote_sim_time(sim);
        bool will_break = from->position_keys.count == 0 && is_settled(strand, now) &&
                          has_leapt(strand, position_at(sim, from, strand, now));
        mote_vec3 own =
            will_break ? strand->position : position_at(sim, from, strand, now - leader.lag);
        leader.position = pose_apply(pose, with_scale(sim, own));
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

    for (int k = 0; system->events.jumps_column != NO_COLUMN && k < JUMPS_SIZE; k++)
        memset(state->columns[system->events.jumps_column + k], 0,
               (size_t)state->points.count * sizeof(uint32_t));
}
