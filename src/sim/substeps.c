// Gives a fluid or a heap more substeps, and so more stiffness, for as long as it is squashed, and
// cloth for as long as it or a collider is fast.
//
// What bears on it cannot be told from the scene: the host may spawn it, or colliders may funnel it
// into a shaft. So its solver measures the strain in each step, which falls with the square of the
// substeps. Their number changes slowly, since a spring that stiffens at once gains energy, and so
// that a brief impact changes little. Cloth must be ready before it strikes, so it gets them at
// once.
#include "effect/solver.h"
#include "sim/lifecycle/host_spawn.h"
#include "sim/sim.h"

#include <float.h>
#include <math.h>

#define MAX_STIFFENING 10 // times the least substeps

// The relative change in a second is RISE (strain - 1) / strain^4, which peaks at 1.3. It is slow
// again at a great strain, whose energy it would multiply.
#define RISE 12.0
#define SLOWEST_RISE 0.3

// It falls at this rate, if the strain would still be so low with a substep fewer.
#define FALL 0.2
#define SLACK_STRAIN 0.8

#define SUDDEN_RISE 1.1 // of gravity: for less, the strain gives warning enough

#define FORESEEN_FALL 2.0 // slowly enough to outlast the rebound from an impact

// A collider throws cloth at up to twice its own speed, and may then turn and meet it. So it takes
// this many small steps to travel a spacing, unless that is too many times the least.
#define STEPS_TO_BEAT 40
#define HARDEST_BLOW 5

// Then cloth travels at most a fifth of its spacing in a substep, and a tip cannot get through.
#define HURRY_AT_TIPS 3.2

#define SPACING_DOUBT 0.8f // a measured spacing may be this share of the true one

void mote_set_extra_substeps(mote_sim *sim, system_state *state, float extra) {
    const particle_system *system = state->system;
    if (!system->varying.inputs)
        return;

    int least = system->info.substeps;
    int most = MIN(MAX_STIFFENING * least, MAX_SUBSTEPS);
    state->extra_substeps = fminf(fmaxf(extra, 0), (float)(most - least));
    sim->inputs[system->varying.inputs] = bits_of_float((float)substep_length(sim, state));
    sim->inputs[system->varying.inputs + 1] = (uint32_t)substep_count(state);
}

// A speed that the host has set is kept, as one that the scene gives is.
static bool has_default_speed(const mote_sim *sim, const system_state *state) {
    int speed = state->system->varying.speed_input;
    return speed && sim->inputs[speed] == sim->effect->inputs.items[speed];
}

// Gives them to all the systems that are joined to this one.
static void set_joined(mote_sim *sim, system_state *state, float extra) {
    while (state > sim->systems && state[-1].system->steps_with_next)
        state--;
    do
        mote_set_extra_substeps(sim, state, extra);
    while (state++->system->steps_with_next);
}

void mote_note_spawn(system_state *state, const mote_spawn_column *const P[3], int count) {
    const varying_substeps *own = &state->system->varying;
    if (own->spacing == 0 || !P[0] || !P[1] || (own->dimensions == 3 && !P[2]))
        return;

    for (int k = 0; k < own->dimensions; k++) {
        float *low = &state->spawned.low[k];
        float *high = &state->spawned.high[k];
        for (int i = 0; i < count; i++) {
            float at = float_of_bits(host_value(P[k], i));
            bool is_first = i == 0 && state->spawned.count == 0;
            *low = is_first ? at : MIN(*low, at);
            *high = is_first ? at : MAX(*high, at);
        }
    }
    state->spawned.count += (float)count;
}

// The host's new points will lie at least as deep as they would if they were spread over their
// bounds. Points that are born on top of each other will spread sideways.
static double take_spawned_depth(system_state *state, int down) {
    const varying_substeps *own = &state->system->varying;
    double depth = (double)own->spacing * state->spawned.count;
    double height = 0;
    for (int k = 0; k < own->dimensions; k++) {
        double side = (double)state->spawned.high[k] - state->spawned.low[k] + own->spacing;
        height = k == down ? side : height;
        depth *= k == down ? 1 : own->spacing / side;
    }
    memset(&state->spawned, 0, sizeof state->spawned);
    return fmin(fmin(depth, height), 1e9);
}

// Returns its strength, and the axis that it is nearest to.
static double measure_gravity(mote_sim *sim, const system_state *state, int *down) {
    float pull[3];
    double squared = 0;
    mote_run_scalars(sim, state->system->weight, 1, pull, 3);

    *down = 1;
    for (int k = 0; k < 3; k++) {
        *down = fabsf(pull[k]) > fabsf(pull[*down]) ? k : *down;
        squared += (double)pull[k] * pull[k];
    }
    return squared < FLT_MAX ? sqrt(squared) : 0;
}

// The part of a weight that comes at once squashes twice as far.
static void bear_load(mote_sim *sim, system_state *state, double gravity, double borne,
                      double depth) {
    double softness = depth * state->system->varying.softness;
    if (gravity * softness <= 1 || !has_default_speed(sim, state))
        return;

    double times = sqrt((2 * gravity - borne) * softness);
    double least = state->system->info.substeps;
    double extra = ceil((least + state->live_substeps) * fmin(times, MAX_STIFFENING) - least);
    set_joined(sim, state, fmaxf((float)extra, state->extra_substeps));
}

static double count_needed_substeps(mote_sim *sim, const system_state *state) {
    const stage *step = &state->system->step;
    double needed = state->system->info.substeps;
    for (const pass *fused = step->passes.items; fused < step->passes.items + step->passes.count;
         fused++) {
        for (int i = 0; i < fused->solver_runs.count; i++) {
            const solver_run *run = fused->solver_runs.items[i];
            if (!run->solver->kind->longest_substep)
                continue;

            mote_fill_solver_values(sim, state, run, 1);
            float longest =
                run->solver->kind->longest_substep(state->solvers[run->solver->index].data);
            if (longest > 0)
                needed = fmax(needed, ceil(1 / (sim->effect->info.step_rate * longest)));
        }
    }
    return needed;
}

// The host may have made the material finer, stiffer or more viscous. It stays as many times
// stiffened as it was.
static void follow_material(mote_sim *sim, system_state *state) {
    double least = state->system->info.substeps;
    double needed =
        fmin(count_needed_substeps(sim, state), fmin(MAX_STIFFENING * least, MAX_SUBSTEPS));
    double before = least + state->live_substeps;
    if (needed == least && before == least)
        return;

    double stiffening = fmax((least + state->extra_substeps) / before, 1);
    state->live_substeps = (float)(needed - least);
    set_joined(sim, state, (float)(needed * stiffening - least));
}

void mote_foresee_load(mote_sim *sim, system_state *state) {
    follow_material(sim, state);

    const varying_substeps *own = &state->system->varying;
    int down;
    double gravity = measure_gravity(sim, state, &down);
    double spawned = take_spawned_depth(state, down);
    state->spawned_depth = fmaxf((float)spawned, state->spawned_depth);
    bear_load(sim, state, gravity, 0, spawned);

    // The default speed was chosen for the scene's own gravity, on points that start at rest.
    bool is_first = sim->steps == -sim->effect->warm_steps;
    double borne = is_first ? own->gravity : state->borne_gravity;
    bool has_risen = gravity > SUDDEN_RISE * borne;
    if (has_risen)
        bear_load(sim, state, gravity, is_first ? 0 : borne,
                  fmaxf(own->depth, state->spawned_depth));
    state->borne_gravity = (float)(has_risen ? gravity : fmin(gravity, borne));
}

// How many times its least rate cloth needs for that pace. That is any number while its spacing is
// not known.
static double strain_of_pace(const mote_sim *sim, const system_state *state, double pace) {
    const varying_substeps *own = &state->system->varying;
    float measured = state->cloth_spacing;
    bool is_finer = measured > 0 && measured < SPACING_DOUBT * own->cloth_spacing;
    double spacing = is_finer || own->cloth_spacing == 0 ? measured : own->cloth_spacing;
    return pace > 0 ? pace / (float_of_bits(sim->inputs[own->speed_input]) * spacing) : 0;
}

// The extra substeps for a strain, of which speed gives `hurry`. Among tips and poles, the first
// doubling of the substeps comes early, and leaves the rate as it is.
static double extra_for(const particle_system *system, double strain, double hurry) {
    double spare = system->varying.meets_tips;
    double times = strain > 1.01 ? fmin(strain, MAX_STIFFENING) + spare
                                 : fmin(HURRY_AT_TIPS * hurry, 1 + spare);
    return system->info.substeps * (times - 1);
}

void mote_foresee_blow(mote_sim *sim, system_state *state, float speed) {
    double strain = fmin(strain_of_pace(sim, state, STEPS_TO_BEAT * (double)speed), HARDEST_BLOW);
    if (sim->steps == -sim->effect->warm_steps)
        strain = fmax(strain, strain_of_pace(sim, state, state->system->varying.launch_pace));

    float extra = (float)extra_for(state->system, strain, strain);
    if (extra > state->extra_substeps && has_default_speed(sim, state))
        set_joined(sim, state, extra);
}

// Returns the last step's, and clears its words. `hurry` is what cloth's speed alone would give.
static double take_strain(const mote_sim *sim, system_state *state, double *hurry) {
    uint32_t words[STRAIN_WORDS];
    for (int i = 0; i < STRAIN_WORDS; i++)
        words[i] = atomic_exchange(&state->strain[i], 0);

    float spacing = float_of_bits(words[STRAIN_SPACING]);
    state->cloth_spacing = spacing > 0 ? fminf(spacing, FLT_MAX) : 0;
    double points = fmax(words[STRAIN_POINTS], 1);
    double at_rest =
        spacing > 0 ? strain_of_pace(sim, state, state->system->varying.least_pace) : 0;
    *hurry = strain_of_pace(sim, state, PACE_ONE * sqrt(words[STRAIN_PACES] / points));
    return fmax(sqrt(words[STRAIN_SUM] / (double)STRAIN_ONE / points), fmax(at_rest, *hurry));
}

static float next_extra(const mote_sim *sim, system_state *state) {
    const particle_system *system = state->system;
    double hurry;
    double strain = take_strain(sim, state, &hurry);
    if (!has_default_speed(sim, state))
        return 0;

    // What a first step took in doubt is not kept.
    double least = system->info.substeps;
    double scale = (least + state->extra_substeps) / fmax(sim->effect->info.step_rate, 10);
    bool was_guess =
        sim->steps == 1 - sim->effect->warm_steps && system->varying.cloth_spacing == 0;
    if (system->solvers.items[system->varying.solver]->kind->foresees_strain)
        return (float)fmax(extra_for(system, strain, hurry),
                           was_guess ? 0 : state->extra_substeps - scale * FORESEEN_FALL);

    double taken = substep_count(state);
    double rate = 0;
    if (strain > 1)
        rate = fmax(RISE * (strain - 1) / (strain * strain * strain * strain), SLOWEST_RISE);
    else if (strain * taken * taken <= SLACK_STRAIN * (taken - 1) * (taken - 1))
        rate = -FALL;
    return (float)(state->extra_substeps + scale * rate);
}

// Systems that are joined follow the most strained of them.
void mote_adapt_substeps(mote_sim *sim) {
    system_state *end = sim->systems + sim->effect->info.system_count;
    for (system_state *first = sim->systems; first < end; first++) {
        if (!first->system->varying.inputs)
            continue;

        system_state *last = first;
        while (last->system->steps_with_next)
            last++;

        float extra = 0;
        for (system_state *joined = first; joined <= last; joined++)
            if (joined->system->varying.speed_input)
                extra = fmaxf(extra, next_extra(sim, joined));
        set_joined(sim, first, extra);
        first = last;
    }
}
