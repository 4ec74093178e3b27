// A sim's costs name its operators, and account for its time.
#include "support/scenes.h"

#include "mote/profile.h"

#define SCENE                                                             \
    ONE_SYSTEM "    substeps: 2\n"                                        \
               "    emit: [box: {count: 30, rate: 600, life: 1}]\n"       \
               "    forces: [curl: {}, nbody: {name: stars}, drag: {}]\n" \
               "    update: [kernel: {code: 'void main() { P.x += TDIn_P(0, 0u).x; }'}]\n"

static double ticks;

static double tick(void) {
    return ++ticks;
}

TEST(costs_are_listed_in_order_and_each_is_charged_its_laps) {
    running run;
    run_open(&run, SCENE, NULL);
    assert_null(mote_sim_cost(run.sim, 0));
    require(mote_sim_profile(run.sim, tick, NULL));
    run_steps(&run, 3);

    static const mote_cost expected[] = {
        {"s", MOTE_COST_BIRTHS, "births", 0},          {"s", MOTE_COST_SOLVER, "stars", 0},
        {"s", MOTE_COST_PASS, "curl, stars, drag", 0}, {"s", MOTE_COST_PASS, "kernel", 0},
        {"s", MOTE_COST_DEATHS, "deaths", 0},
    };
    for (int i = 0; i < COUNT_OF(expected); i++) {
        const mote_cost *cost = mote_sim_cost(run.sim, i);
        require(cost);
        assert_string_equal(cost->system, expected[i].system);
        assert_string_equal(cost->name, expected[i].name);
        assert_int_equal(cost->kind, expected[i].kind);
        assert_near(cost->seconds, 3 * 2, 0);
    }
    assert_null(mote_sim_cost(run.sim, COUNT_OF(expected)));
    assert_null(mote_sim_cost(run.sim, -1));

    require(mote_sim_profile(run.sim, NULL, NULL));
    run_steps(&run, 1);
    assert_near(mote_sim_cost(run.sim, 1)->seconds, 3 * 2, 0);
    assert_int_equal(mote_sim_hash(run.sim), hash_after(SCENE, NULL, 4));

    require(mote_sim_profile(run.sim, tick, NULL));
    assert_near(mote_sim_cost(run.sim, 1)->seconds, 0, 0);
    require(!mote_sim_profile(NULL, tick, NULL));
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costs_are_listed_in_order_and_each_is_charged_its_laps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
