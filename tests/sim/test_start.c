// What the host changes before the first step reaches the points that a sim starts with.
#include "support/scenes.h"

static const mote_quat TURNED = {0, 0, 0.6f, 0.8f};
static const mote_vec3 AWAY = {3, 2, 0};

// Each reads the parameter `power`.
static const char *const systems[] = {
    "emit: [sphere: {count: 50, speed: power, life: 1}], forces: [gravity], integrator: verlet},\n"
    "{name: t, emit: [point: {source: s, event: birth, count: 2, speed: power}]",
    "emit: [box: {count: 50, respawn: true, speed: power, life: {between: [0.01, 0.1]}}]",
    "emit: [rope: {}], forces: [wind: {rate: power}], update: [constraints]",
    "emit: [box: {count: 40, size: [0.3, 0.3, 0.3], speed: power}], forces: [grains]",
    "emit: [box: {count: 9, position: [2, 1, 0], size: [power, 1, 0]}],\n"
    " crowd: {map: {rows: ['........', '........', '...#....', '........', '........']}}",
};

static void open_system(running *run, int index, double prewarm, int power, bool is_away) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.position = is_away ? AWAY : desc.position;
    desc.rotation = is_away ? TURNED : desc.rotation;
    run_open(run,
             scene_text("mote: 1\nprewarm: %g\nparameters: {power: %d}\nsystems: [{name: s, %s}]",
                        prewarm, power, systems[index]),
             &(run_setup){.sim = &desc});
}

TEST(a_sim_that_is_changed_at_once_is_as_if_it_had_been_created_so) {
    for (int i = 0; i < 2 * COUNT_OF(systems); i++) {
        running changed;
        running made;
        open_system(&changed, i / 2, 0.1 * (i % 2), 1, false);
        open_system(&made, i / 2, 0.1 * (i % 2), 2, true);

        long allocations = changed.recorder.allocations;
        require(mote_sim_set(changed.sim, "power", &(float){2}, 1, NULL));
        require(mote_sim_teleport(changed.sim, AWAY, TURNED, NULL));
        assert_int_equal(mote_sim_hash(changed.sim), mote_sim_hash(made.sim));
        assert_int_equal(changed.recorder.allocations, allocations);

        run_steps(&changed, 3);
        run_steps(&made, 3);
        assert_int_equal(mote_sim_hash(changed.sim), mote_sim_hash(made.sim));
        run_close(&changed);
        run_close(&made);
    }
}

#define BURST ONE_SYSTEM "    emit: [point: {count: 1, inherit_velocity: 1}]\n    capacity: 2\n"

TEST(a_first_move_takes_the_burst_along_and_does_not_fling_it) {
    running run;
    run_open(&run, BURST, NULL);
    require(mote_sim_move(run.sim, AWAY, TURNED, NULL));
    run_steps(&run, 1);
    assert_near(run_points(&run)->x[0], AWAY.x, 0);
    assert_int_equal(run_points(&run)->births, 1);
    run_close(&run);
}

TEST(the_burst_stays_once_time_has_passed_or_the_host_has_touched_the_points) {
    for (int way = 0; way < 3; way++) {
        running run;
        run_open(&run, BURST, NULL);
        if (way == 0)
            require(mote_sim_advance(run.sim, 0.001, NULL));
        else if (way == 1)
            require(mote_sim_spawn(run.sim, NULL, 1, NULL, 0, NULL));
        else
            require(mote_sim_edit_column(run.sim, NULL, "P.y", NULL));

        require(mote_sim_teleport(run.sim, AWAY, TURNED, NULL));
        run_steps(&run, 1);
        assert_int_equal(run_count(&run), 1 + (way == 1));
        assert_near(run_points(&run)->x[0], 0, 0);
        run_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sim_that_is_changed_at_once_is_as_if_it_had_been_created_so),
        cmocka_unit_test(a_first_move_takes_the_burst_along_and_does_not_fling_it),
        cmocka_unit_test(the_burst_stays_once_time_has_passed_or_the_host_has_touched_the_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
