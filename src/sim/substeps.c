// Gives a fluid or a heap more substeps, and so more stiffness, for as long as it is squashed, and
// cloth for as long as it is fast.
//
// What bears on it cannot be told from the scene: the host may spawn it, or colliders may funnel it
// into a shaft. So its solver measures the strain in each step, which falls with the square of the
// substeps. Their number changes slowly, since a spring that stiffens at once gains energy, and so
// that a brief impact changes little. Cloth must be ready before it strikes, so it gets them at
// once.
#include "effect/solver.h"
#include "sim/sim.h"

#include <math.h>

#define MAX_STIFFENING 10 // times the least substeps

// The relative change in a second is the strain's excess over 1, within these.
#define SLOWEST_RISE 0.3
#define FASTEST_RISE 3.0

// It falls at this rate, if the strain would still be so low with a substep fewer.
#define FALL 0.2
#define SLACK_STRAIN 0.8

#define FORESEEN_FALL 2.0 // slowly enough to outlast the rebound from an impact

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

// Returns the root mean square of the last step's, and clears it. A speed that the host has set is
// kept, as one that the scene gives is.
static double take_strain(const mote_sim *sim, system_state *state) {
    int speed = state->system->varying.speed_input;
    double sum = (double)atomic_exchange(&state->strain, 0) / STRAIN_ONE;
    int points = state->strained_points;
    state->strained_points = 0;
    bool is_default = sim->inputs[speed] == sim->effect->inputs.items[speed];
    return points > 0 && is_default ? sqrt(sum / points) : 0;
}

static float next_extra(const mote_sim *sim, system_state *state) {
    const particle_system *system = state->system;
    double strain = take_strain(sim, state);
    double least = system->info.substeps;
    double scale = (least + state->extra_substeps) / fmax(sim->effect->info.step_rate, 10);
    if (system->solvers.items[system->varying.solver]->kind->foresees_strain)
        return (float)fmax(least * (strain - 1), state->extra_substeps - scale * FORESEEN_FALL);

    double taken = substep_count(state);
    double rate = 0;
    if (strain > 1)
        rate = fmin(fmax(strain - 1, SLOWEST_RISE), FASTEST_RISE);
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
        for (system_state *joined = first; joined <= last; joined++)
            mote_set_extra_substeps(sim, joined, extra);
        first = last;
    }
}
