// Races many small sims of one effect against one large sim, and times the start of a sim.
#include "battle.h"
#include "support/engine.h"
#include "support/race.h"

#define SIMS 1000
#define WARM_STEPS 180
#define ROUNDS 40

typedef struct effect_case {
    const char *title;
    const char *path;
    const char *smaller; // the setting for 100 points, in place of 100,000
    bool is_native;
} effect_case;

#define EMBERS PROJECT_ROOT "/bench/peers/embers.yaml", "embers.point.rate=50"
#define DUST PROJECT_ROOT "/bench/effects/dust.yaml", "dust.point.count=100"

static const effect_case cases[] = {
    {"Six steps of embers with births, deaths, drag and curl", EMBERS, false},
    {"Six native steps of those embers", EMBERS, true},
    {"Six steps of one burst with drag and curl", DUST, false},
    {"Six native steps of that burst", DUST, true},
};

typedef struct swarm {
    engine shared;
    mote_sim *sims[SIMS];
} swarm;

// As in a game, each has its own place and seed.
static void start_all(swarm *all) {
    for (int i = 0; i < SIMS; i++) {
        mote_error error;
        mote_sim_desc desc = mote_sim_defaults();
        desc.seed = i;
        desc.position.x = (float)i / 10;
        all->sims[i] = mote_sim_create(all->shared.effect, &desc, &error);
        race_require(all->sims[i], &error);
    }
}

static void end_all(swarm *all) {
    for (int i = 0; i < SIMS; i++)
        mote_sim_destroy(all->sims[i]);
}

static void start_and_end(void *all) {
    start_all(all);
    end_all(all);
}

static void step_all(void *state) {
    swarm *all = state;
    mote_error error;
    race_require(mote_sims_advance(all->sims, SIMS, 1.0 / 60, &error), &error);
}

// A sim has a birth in only five steps of six, so the fastest single step would flatter them.
static void step_many(void *all) {
    for (int i = 0; i < 6; i++)
        step_all(all);
}

static void step_one(void *large) {
    for (int i = 0; i < 6; i++)
        engine_step(large);
}

static void load(void *context) {
    mote_error error;
    mote_effect *effect = mote_effect_load(context, cases[0].path, NULL, &error);
    race_require(effect, &error);
    mote_effect_destroy(effect);
}

static void race_starts(swarm *all) {
    contender runners[] = {{"loading the effect", load, all->shared.context, 0},
                           {"creating and destroying 1,000 sims", start_and_end, all, 0}};
    race("Starting a sim", runners, 2, 5);
}

static bool race_steps(const char *title, swarm *all, engine *large) {
    size_t before = all->shared.bytes;
    start_all(all);
    for (int i = 0; i < WARM_STEPS; i++) {
        step_all(all);
        engine_step(large);
    }

    int points = 0;
    for (int i = 0; i < SIMS; i++)
        points += mote_sim_points(all->sims[i], NULL)->count;
    double ratio = (double)points / mote_sim_points(large->sim, NULL)->count;
    race_demand(ratio > 0.98 && ratio < 1.02, "the two sides differ in their number of points");

    contender runners[] = {{"one sim of 100,000 points", step_one, large, 0},
                           {"1,000 sims of 100 points", step_many, all, 0}};
    race(title, runners, 2, ROUNDS);
    race_figure("memory of a small sim", (double)(all->shared.bytes - before) / SIMS / 1024, "KiB");
    end_all(all);
    return race_at_most("many sims / one", runners[1].seconds / runners[0].seconds, 1.5);
}

int main(void) {
    static swarm all;
    bool met = race_battle();
    for (const effect_case *one = cases; one < cases + sizeof cases / sizeof *cases; one++) {
        engine large;
        engine_options options = {.path = one->path, .is_native = one->is_native};
        engine_open(&large, options);
        options.setting = one->smaller;
        engine_open(&all.shared, options);
        if (one == cases)
            race_starts(&all);
        met &= race_steps(one->title, &all, &large);

        engine_close(&large);
        engine_close(&all.shared);
    }
    return !met;
}
