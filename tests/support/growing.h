// Scenes whose system "s" has no bound on its points, and passes 600 within GROWING_STEPS.
#pragma once

#include "support/scenes.h"

#define GROWING_STEPS 12
#define AMPLE_ROOM "s.capacity=20000"

#define CLOUD \
    "    emit: [box: {rate: \"5000.0 + 900.0 * time\", position: [8, 8, 0], size: [1, 1, 0.3]}]\n"
#define PARENTS(keys) "  - {name: p, emit: [sphere: {speed: 9, " keys "}]"

enum {
    GROWS_BY_RATE,
    GROWS_BY_TRAIL,
    GROWS_WITH_GRAINS,
    GROWS_AS_CROWD,
    GROWS_WITH_ITS_PARENTS
};

static const char *const growing_scenes[] = {
    ONE_SYSTEM CLOUD "    forces: [gravity]\n    integrator: verlet\n",

    ONE_SYSTEM "    emit: [point: {source: p, per_metre: 150, inherit: [color]}]\n" //
    PARENTS("count: 20, color: \"#ff8000\"") "}\n",

    ONE_SYSTEM CLOUD "    forces: [grains: {radius: 0.03, max_speed: 1}]\n",

    ONE_SYSTEM CLOUD "    crowd: {map: {size: [32, 32]}, goals: [position: [20, 20]]}\n",

    // Its parents grow too, and come first in a step.
    "mote: 1\nsystems:\n" PARENTS(
        "rate: \"3000.0 + time\"") "}\n"
                                   "  - {name: s, substeps: 3, emit: [point: {source: p, event: "
                                   "birth, count: 2}]}\n",

    // It grows between two emitters, while some of the newborn are marked as dead.
    ONE_SYSTEM "    emit: [point: {rate: 3000}, sphere: {count: 100, every: 0.03}]\n"
               "    init: [kernel: {code: 'void main() { if (id % 7u == 0u) kill(); }'}]\n"
               "    events: [birth, death]\n"
               "    space: local\n",

    // It feeds itself, in substeps, and its parents come and go.
    ONE_SYSTEM
    "    substeps: 2\n"
    "    emit:\n"
    "      - point: {count: 60, life: 0.03}\n"
    "      - sphere: {source: s, event: death, count: 2, life: {between: [0.02, 0.04]}}\n",

    ONE_SYSTEM "    emit: [point: {source: p, event: collision, count: 3, align: true}]\n" //
    PARENTS("count: 900, direction: [0, -1, 0]") ", update: [collide_plane: {position: [0, -1.2, "
                                                 "0]}]}\n",

    // Other systems read it.
    ONE_SYSTEM CLOUD "    forces: [nbody: {constant: 0.0001, softening: 0.1}]\n" //
    PARENTS(
        "count: 30") ", forces: [nbody: {from: s, constant: 0.001}, chase: {prey: s, radius: 0.1}],"
                     " update: [kernel: {inputs: [s], code: 'void main() { P.z = TDIn_P(1, 30u * "
                     "id).x; }'}]}\n",
};

// Settings for the scene GROWS_BY_TRAIL.
static const char *const growing_styles[] = {
    "s.draw=[sprites: {blend: alpha}, ribbons]",
    "s.draw=[meshes: {size: 0.05}, sprites]",
};

// Both capacities are derived, until the host raises a rate or a life.
#define DERIVED_CAPACITIES                                   \
    ONE_SYSTEM "    emit: [point: {rate: 60, life: 0.05}]\n" \
               "  - name: t\n    emit: [point: {source: s, event: birth, count: 2, life: 1}]\n"

// Each of the host's points has two children, as has each of the emitter's.
static inline void check_host_spawns(running *run) {
    run_steps(run, 2);
    require(mote_sim_spawn(run->sim, "s", 500, NULL, 0, NULL));
    run_steps(run, 2);
    assert_int_equal(mote_sim_points(run->sim, "s")->births, 504);
    assert_int_equal(mote_sim_points(run->sim, "t")->count, 1008);
    assert_int_equal(run->recorder.warnings, 0);
}

static inline void check_raised_rate(running *run) {
    run_steps(run, 2);
    require(mote_sim_set(run->sim, "s.point.rate", &(float){3000}, 1, NULL));
    run_steps(run, 4);
    assert_int_equal(mote_sim_points(run->sim, "s")->births, 202);
    assert_int_equal(mote_sim_points(run->sim, "t")->count, 404);
    assert_int_equal(run->recorder.warnings, 0);
}
