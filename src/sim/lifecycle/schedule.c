// Decides how many points each emitter spawns, and when. It never reads the points.
#include "sim/sim.h"

#include <math.h>

// Programs have the time as a float, for which this share of it earlier is surely before a jump.
#define JUMP_MARGIN 1e-6

// The integral of keys that are linear between their times, and constant before and after them.
static double integrate_keys(const uint32_t *keys, int count, double start, double end) {
    double sum = 0;
    for (int i = 0; i <= count; i++) {
        const uint32_t *before = keys + 2 * MAX(i - 1, 0);
        const uint32_t *after = keys + 2 * MIN(i, count - 1);
        double from = i == 0 ? start : fmax(start, float_of_bits(before[0]));
        double to = i == count ? end : fmin(end, float_of_bits(after[0]));
        if (to <= from)
            continue;

        double rate = float_of_bits(before[1]);
        if (before != after) {
            double span = (double)float_of_bits(after[0]) - float_of_bits(before[0]);
            rate += (float_of_bits(after[1]) - rate) *
                    ((from + to) / 2 - float_of_bits(before[0])) / span;
        }
        sum += rate * (to - from);
    }
    return sum;
}

static double finite_or_zero(const mote_sim *sim, system_state *state, double births) {
    if (isfinite(births))
        return MAX(births, 0);

    if (!state->warned_of_rate && !sim->is_quiet)
        mote_warn(sim->context, state->system->where,
                  "a rate of \"%s\" is infinite or NaN at %g s, and counts as 0",
                  state->system->info.name, sim->now.start);
    state->warned_of_rate = true;
    return 0;
}

double mote_integrate_rate(mote_sim *sim, system_state *state, const emitter *from,
                           time_span over) {
    if (from->rate_keys.count > 0)
        return integrate_keys(sim->inputs + from->rate_keys.first, from->rate_keys.count,
                              over.start, over.start + over.length);

    float rate = from->rate_input == NO_INPUT ? 0 : float_of_bits(sim->inputs[from->rate_input]);
    if (from->rate)
        mote_run_scalars(sim, from->rate, sim->executor->count_points(sim, state), &rate, 1);
    return finite_or_zero(sim, state, rate * over.length);
}

// When the emitter's position jumps in or next to this substep, as two of its keys share a time.
// Infinity if it does not.
static double time_of_jump(const mote_sim *sim, key_span keys) {
    for (int i = 1; i < keys.count; i++) {
        const uint32_t *key = sim->inputs + keys.first + 4 * i;
        float time = float_of_bits(key[0]);
        if (key[0] == key[-4] && time >= (float)sim->now.start && time <= (float)sim->now.end)
            return time;
    }
    return INFINITY;
}

// An emitter's own `position`, at both ends of the substep.
typedef struct emitter_travel {
    mote_vec3 first;
    mote_vec3 last;
} emitter_travel;

static emitter_travel find_travel(mote_sim *sim, system_state *state, int index) {
    const emitter *from = &state->system->emitters.items[index];
    strand_state *strand = &state->emitters[index].strand;
    if (state->system->counts_on_cpu)
        strand->point_count = (uint32_t)sim->executor->count_points(sim, state);

    float ends[6] = {0};
    if (from->position)
        mote_run_scalars(sim, from->position, (int)strand->point_count, ends, COUNT_OF(ends));

    mote_vec3 first = mote_vec3_make(ends[0], ends[1], ends[2]);
    mote_vec3 last = mote_vec3_make(ends[3], ends[4], ends[5]);
    return (emitter_travel){first, isinf(time_of_jump(sim, from->position_keys)) ? last : first};
}

// Sets the emitter's velocity input, in its system's space, and returns how far the emitter moves
// through the world during a part of this substep, over the sim's scale.
static double track_emitter(mote_sim *sim, const system_state *state, emitter_travel own,
                            time_span part) {
    mote_vec3 change = mote_vec3_sub(own.last, own.first);
    mote_vec3 velocity = mote_vec3_scale(change, (float)(1 / sim->now.length));
    double distance = mote_vec3_length(change) * (part.length / sim->now.length);

    if (sim->motion.is_posed) {
        const path_leg *leg = &sim->motion.birth;
        const double times[] = {part.start, (part.start + part.end) / 2, part.end};
        sim_pose poses[3];
        mote_vec3 offsets[3];
        for (int k = 0; k < 3; k++) {
            float elapsed = (float)(times[k] - sim->now.start);
            poses[k] = mote_pose_on_leg(leg, path_time(sim, times[k]));
            offsets[k] = mote_quat_rotate(
                poses[k].rotation,
                with_scale(sim, mote_vec3_add_scaled(own.first, velocity, elapsed)));
        }

        distance =
            mote_vec3_length(mote_vec3_add(mote_vec3_sub(poses[2].position, poses[0].position),
                                           mote_vec3_sub(offsets[2], offsets[0]))) /
            sim_scale(sim).y;
        if (!state->system->is_local)
            velocity = mote_vec3_add(mote_quat_rotate(poses[1].rotation, with_scale(sim, velocity)),
                                     velocity_at(leg->velocity, offsets[1]));
    }

    memcpy(sim->inputs + INPUT_EMITTER_VELOCITY, &velocity, sizeof velocity);
    return distance;
}

// The share of an emitter's births that the sim's detail leaves.
static double kept_share(const mote_sim *sim, const system_state *state, int index) {
    const particle_system *system = state->system;
    float detail = float_of_bits(sim->inputs[INPUT_DETAIL]);
    if (detail == 1 || system->info.grid || system->links.parts.point_count > 0)
        return 1;

    bool is_whole =
        system->emitters.items[index].is_ordered || system->uses_rows || system->solvers.count > 0;
    return is_whole ? (float)(detail > 0) : detail;
}

static int kept_burst(const mote_sim *sim, const system_state *state, int index, int count) {
    double kept = count * kept_share(sim, state, index);
    return kept > 0 ? MAX((int)(kept + 0.5), 1) : 0;
}

// A thinned system keeps every nth birth of all the bursts together.
static int64_t thinned_burst(const system_state *state, int count, int64_t number) {
    int64_t before = number % state->thinning * count;
    return DIVIDE_UP(before + count, state->thinning) - DIVIDE_UP(before, state->thinning);
}

static void spawn(mote_sim *sim, system_state *state, int index, spawn_batch births) {
    sim->inputs[INPUT_STRAND] = mote_current_strand(state, index);
    sim->executor->spawn(sim, state, index, births);
}

static void emit_burst(mote_sim *sim, system_state *state, int index, int64_t number, double time) {
    int count = kept_burst(sim, state, index, state->system->emitters.items[index].schedule.burst);
    state->emitters[index].strand.is_open = true;
    spawn(
        sim, state, index,
        (spawn_batch){thinned_burst(state, count, number), fmax(sim->now.end - time, 0), 0, false});
}

// A burst at the very end of a substep belongs to it, so that the state at that time shows it. So
// a loop's burst at time 0 belongs to the lap before.
static void emit_bursts(mote_sim *sim, system_state *state, int index, time_span part) {
    const birth_schedule *times = &state->system->emitters.items[index].schedule;
    bool ends_lap = times->loops && part.end > loop_seconds(sim->effect) - TIME_EPSILON;
    int64_t last = (int64_t)bursts_by(times, ends_lap ? part.end - 2 * TIME_EPSILON : part.end);
    for (int64_t k = (int64_t)bursts_by(times, part.start); k < last; k++)
        emit_burst(sim, state, index, k, times->start + (double)k * times->every);
    if (ends_lap && bursts_by(times, 0) > 0)
        emit_burst(sim, state, index, 0, part.end);
}

// Whether the emitter has a rate that cannot be known ahead. The host can change even a constant.
static bool has_unknown_rate(const emitter *from) {
    return from->rate || from->rate_input != NO_INPUT || from->schedule.per_metre != NO_INPUT;
}

static double per_metre(const mote_sim *sim, const emitter *from) {
    int input = from->schedule.per_metre;
    return input == NO_INPUT ? 0 : float_of_bits(sim->inputs[input]);
}

// Returns false if its rate and `per_metre` are both 0.
static bool emit_flow(mote_sim *sim, system_state *state, int index, time_span part,
                      double distance) {
    const emitter *from = &state->system->emitters.items[index];
    double early = MAX(from->schedule.start - part.start, 0);
    double late = MAX(part.end - from->schedule.stop, 0);
    time_span open = {part.start + early, part.length - early - late, part.end - late};
    if (open.length <= 0)
        return true;

    double due = mote_integrate_rate(sim, state, from, open);
    if (from->schedule.per_metre != NO_INPUT)
        due +=
            finite_or_zero(sim, state, per_metre(sim, from) * distance * open.length / part.length);

    emitter_state *progress = &state->emitters[index];
    double flow = MIN(due * kept_share(sim, state, index) / state->thinning, MAX_BIRTHS);
    int64_t whole = (int64_t)(progress->spawn_remainder + flow);
    late += sim->now.end - part.end;
    if (whole > 0)
        spawn(sim, state, index,
              (spawn_batch){
                  whole, late + open.length - (1 - progress->spawn_remainder) * open.length / flow,
                  open.length / flow, false});
    progress->spawn_remainder += flow - (double)whole;
    progress->strand.is_open |= whole > 0;
    return due > 0 || per_metre(sim, from) > 0;
}

// The part of this substep that a leg covers. Its length is not above 0 if there is none.
static time_span part_on_leg(const mote_sim *sim, const path_leg *leg) {
    double rate = sim->effect->info.step_rate;
    double steps = (double)(sim->steps - lap_start(sim));
    double start = leg->start <= 0 ? -INFINITY : (steps + leg->start) / rate;
    double end = leg->end >= 1 ? INFINITY : (steps + leg->end) / rate;
    start = MAX(start, sim->now.start);
    end = MIN(end, sim->now.end);

    bool is_whole = start == sim->now.start && end == sim->now.end;
    return (time_span){start, is_whole ? sim->now.length : end - start, end};
}

// Returns whether the emitter is still going.
static bool emit_part(mote_sim *sim, system_state *state, int index, emitter_travel own,
                      time_span part) {
    const emitter *from = &state->system->emitters.items[index];
    double distance = from->is_tracked ? track_emitter(sim, state, own, part) : 0;
    if (from->schedule.every > 0 || from->schedule.burst > from->count)
        emit_bursts(sim, state, index, part);

    bool flows = (has_unknown_rate(from) || from->rate_keys.count > 0) &&
                 emit_flow(sim, state, index, part, distance);
    return flows || from->schedule.every > 0;
}

static void lay_strand(mote_sim *sim, system_state *state, int index, emitter_travel own,
                       time_span part) {
    double stop = state->system->emitters.items[index].schedule.stop;
    if (part.length <= 0)
        return;
    if (sim->motion.birth.is_stopped || !emit_part(sim, state, index, own, part)) {
        mote_end_strand(sim, state, index, part.start);
        return;
    }

    mote_extend_strand(sim, state, index, MIN(part.end, stop));
    if (part.end >= stop)
        mote_end_strand(sim, state, index, MAX(stop, part.start));
}

// As emit_part, for an emitter that has a lane.
static void lay_strands(mote_sim *sim, system_state *state, int index, emitter_travel own,
                        time_span part) {
    double jump = time_of_jump(sim, state->system->emitters.items[index].position_keys);
    mote_follow_teleports(sim, state, index, sim->motion.birth.teleports, part.start);
    if (jump > part.start && jump <= part.end) {
        lay_strand(sim, state, index, own, (time_span){part.start, jump - part.start, jump});
        mote_end_strand(sim, state, index, jump - JUMP_MARGIN * fmax(fabs(jump), 1));
        part = (time_span){jump, part.end - jump, part.end};
    }
    lay_strand(sim, state, index, own, part);
}

// Leaves `birth` as the leg on which the substep ends.
static void emit_along_path(mote_sim *sim, system_state *state, int index) {
    const emitter *from = &state->system->emitters.items[index];
    sim_motion *motion = &sim->motion;
    emitter_travel own = from->is_tracked ? find_travel(sim, state, index) : (emitter_travel){0};
    if (from->leads && from->position_keys.count == 0)
        mote_follow_position(sim, state, index, own.first, own.last);

    for (int i = 0; i < motion->leg_count && motion->legs[i].start < 1; i++) {
        time_span part = part_on_leg(sim, &motion->legs[i]);
        if (part.length <= 0)
            continue;

        motion->birth = motion->legs[i];
        if (from->lane > 0)
            lay_strands(sim, state, index, own, part);
        else if (!motion->birth.is_stopped)
            emit_part(sim, state, index, own, part);
    }
}

static void emit_children(mote_sim *sim, system_state *state, int index) {
    const emitter *from = &state->system->emitters.items[index];
    strand_state *strand = &state->emitters[index].strand;
    if (from->leads)
        mote_follow_teleports(sim, state, index, sim->motion.step.teleports, sim->now.start);
    sim->inputs[INPUT_STRAND] = mote_current_strand(state, index);
    sim->executor->spawn_children(sim, state, index);
    if (!from->leads)
        return;

    bool flows = per_metre(sim, from) > 0 || mote_integrate_rate(sim, state, from, sim->now) > 0;
    strand->breaks += strand->is_open && !flows;
    strand->is_open = flows;
}

void mote_emit(mote_sim *sim, system_state *state) {
    for (int i = 0; i < state->system->emitters.count; i++)
        (state->system->emitters.items[i].source ? emit_children : emit_along_path)(sim, state, i);
}

static bool is_late_trail(const mote_sim *sim, const system_state *state, const emitter *from) {
    return from->leads && from->source && from->source->system > state - sim->systems;
}

bool mote_has_late_trails(const mote_sim *sim, const system_state *state) {
    for (int i = 0; i < state->system->emitters.count; i++)
        if (is_late_trail(sim, state, &state->system->emitters.items[i]))
            return true;
    return false;
}

void mote_emit_late_trails(mote_sim *sim, system_state *state) {
    for (int i = 0; i < state->system->emitters.count; i++) {
        if (!is_late_trail(sim, state, &state->system->emitters.items[i]))
            continue;

        sim->inputs[INPUT_STRAND] = mote_current_strand(state, i);
        sim->executor->spawn_children(sim, state, i);
    }
}

static void emit_at_once(mote_sim *sim, system_state *state, int index, int count, bool tops_up) {
    const emitter *from = &state->system->emitters.items[index];
    if (from->is_tracked)
        track_emitter(sim, state, find_travel(sim, state, index), sim->now);
    spawn(sim, state, index,
          (spawn_batch){thinned_burst(state, count, 0), sim->now.length, 0, tops_up});
}

void mote_emit_at_once(mote_sim *sim, system_state *state, int index, int count) {
    emit_at_once(sim, state, index, count, false);
}

// A point spawns each time that the rate's integral passes a half. So the count is the integral
// rounded to nearest, and rounding errors cannot lose a birth at a whole number.
void mote_reset_emitters(system_state *state) {
    for (int i = 0; i < state->system->emitters.count; i++) {
        state->emitters[i].spawn_remainder = 0.5;
        state->emitters[i].born = 0;
        state->emitters[i].waiting = 0;
        state->emitters[i].strand = (strand_state){.pose.rotation.w = 1, .leap_time = -INFINITY};
    }
}

void mote_begin_lap(mote_sim *sim) {
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        system_state *state = &sim->systems[i];
        for (int k = 0; k < state->system->emitters.count; k++)
            state->emitters[k].spawn_remainder = 0.5;
        sim->executor->restart_births(sim, state);
    }
}

void mote_emit_counts(mote_sim *sim, system_state *state) {
    for (int i = 0; i < state->system->emitters.count; i++)
        mote_emit_at_once(sim, state, i,
                          kept_burst(sim, state, i, state->system->emitters.items[i].count));
}

void mote_refill_pool(mote_sim *sim, system_state *state) {
    const birth_schedule *times = &state->system->emitters.items[0].schedule;
    if (!sim->motion.birth.is_stopped && bursts_by(times, sim->now.start) > 0 &&
        sim->now.start < times->stop)
        emit_at_once(sim, state, 0, kept_burst(sim, state, 0, times->burst), true);
}

static bool may_flow(const mote_sim *sim, const emitter *from) {
    if (has_unknown_rate(from))
        return true;

    const uint32_t *keys = sim->inputs + from->rate_keys.first;
    int count = from->rate_keys.count;
    return count > 0 && (float_of_bits(keys[2 * count - 1]) > 0 ||
                         integrate_keys(keys, count, mote_sim_time(sim),
                                        float_of_bits(keys[2 * count - 2])) > 0);
}

// The steps may not yet have reached the moment when the host stopped the sim.
static bool is_stopped_for_good(const sim_motion *motion) {
    bool is_stopped = motion->is_stopped;
    for (int i = 0; i < motion->leg_count; i++)
        is_stopped &= motion->legs[i].is_stopped;
    return is_stopped;
}

bool mote_may_spawn(const mote_sim *sim, const system_state *state, int index) {
    const emitter *from = &state->system->emitters.items[index];
    const birth_schedule *times = &from->schedule;
    double now = mote_sim_time(sim);
    if (from->source)
        return state->emitters[index].waiting > 0;
    if (from->leads && state->emitters[index].strand.is_open)
        return true;
    if (sim->effect->loop_steps > 0 &&
        (times->loops || has_unknown_rate(from) || from->rate_keys.count > 0))
        return !is_stopped_for_good(&sim->motion);
    return !is_stopped_for_good(&sim->motion) && now < times->stop &&
           (times->respawns || bursts_by(times, now) < total_bursts(times) || may_flow(sim, from));
}
