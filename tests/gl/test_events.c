// Events, sub-emitters and trails on the device, against the CPU.
#include "sim_pair.h"

#define TOLERANCE 1e-4

#define ROCKETS                                                                       \
    "  - name: rockets\n"                                                             \
    "    emit:\n"                                                                     \
    "      - box: {rate: 700, speed: 4, spread: 40, life: {between: [0.001, 0.3]},\n" \
    "              color: {between: ['#ff0000', '#0000ff']}}\n"                       \
    "    forces: [gravity]\n"

// Returns the number of events that the first system reported to the host.
static int run_pair(sim_pair *pair, int steps) {
    int events = 0;
    for (int i = 0; i < steps; i++) {
        assert_int_equal(pair_count_read_backs(pair, 1), 0);
        assert_between(pair_difference(pair), 0, TOLERANCE);
        assert_between(pair_event_difference(pair), 0, TOLERANCE);
        events += mote_sim_points(pair->gpu.sim, mote_effect_system(pair->gpu.effect, 0)->name)
                      ->event_count;
    }
    return events;
}

static double births_of(const sim_pair *pair, const char *system) {
    return (double)mote_sim_points(pair->gpu.sim, system)->births;
}

TEST(the_host_gets_the_same_events_in_the_same_order) {
    sim_pair pair;
    pair_open(&pair,
              "mote: 1\nsystems:\n" ROCKETS "    events: [birth, death, 2, 5]\n"
              "    max_events: 40\n"
              "    init: [kernel: {code: 'void main() { if (id % 9u == 0u) raiseEvent(5u); }'}]\n"
              "    update:\n"
              "      - raise_event: {when: 'id % 11u == 0u', number: 5}\n"
              "      - raise_event: {name: again, when: 'id % 22u == 0u', number: 2}\n",
              NULL);
    assert_between(run_pair(&pair, 25), 500, 25 * 40);
    assert_true(mote_sim_points(pair.gpu.sim, NULL)->dropped_events > 0);
    assert_contains(pair.gpu.recorder.last_warning.message, "max_events");
    pair_close(&pair);
}

TEST(children_come_in_their_own_substeps_with_what_they_inherit) {
    sim_pair pair;
    pair_open(&pair,
              "mote: 1\nsystems:\n"
              "  - name: early\n"
              "    emit: [point: {source: rockets, event: birth, count: 2, life: 0.1}]\n" ROCKETS
              "  - name: stars\n"
              "    substeps: 3\n"
              "    capacity: 900\n"
              "    emit:\n"
              "      - point: {source: rockets, event: death, count: 9, speed: 1, spread: 20,\n"
              "                life: 0.2, inherit: [color], inherit_velocity: 0.5, align: true,\n"
              "                start_time: 0.055, stop_time: 0.41}\n",
              NULL);
    run_pair(&pair, 30);
    assert_between(births_of(&pair, "early"), 600, 700);
    assert_true(births_of(&pair, "stars") > 900);
    assert_true(mote_sim_points(pair.gpu.sim, "stars")->dropped > 0);
    check_with_glslang(pair.gpu.sim);
    pair_close(&pair);
}

TEST(a_child_resampled_out_of_a_wall_inherits_again) {
    running run;
    run_open(&run,
             "mote: 1\nsystems:\n"
             "  - name: hatchlings\n    crowd: {map: {rows: ['####....', '####....']}}\n"
             "    emit: [box: {source: nest, event: birth, count: 300, size: [7, 1, 0],\n"
             "                 inherit: [pscale], pscale: 0.5 * pscale}]\n"
             "  - {name: nest, emit: [point: {count: 1, position: [4, 1, 0], pscale: 8}]}\n",
             &(run_setup){.create = create_on_gpu});
    run_steps(&run, 2);

    moments size = column_moments(run.sim, "hatchlings", "pscale");
    assert_int_equal(mote_sim_points(run.sim, "hatchlings")->count, 300);
    assert_near(size.mean, 4, 0);
    assert_near(size.deviation, 0, 0);
    run_close(&run);
}

TEST(a_system_can_feed_itself) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    capacity: 1000\n"
                         "    substeps: 2\n"
                         "    emit:\n"
                         "      - box: {count: 3, life: {between: [0.01, 0.05]}}\n"
                         "      - box: {name: young, source: s, event: death, count: 2,\n"
                         "              life: {between: [0.01, 0.05]}}\n",
              NULL);
    run_pair(&pair, 25);
    assert_true(births_of(&pair, "s") > 2000);
    pair_close(&pair);
}

TEST(collisions_splash) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM
              "    emit: [box: {count: 400, position: [0, 1, 0], velocity: [1, -5, 0]}]\n"
              "    update: [collide_plane]\n"
              "    events: [collision]\n"
              "  - name: drops\n"
              "    capacity: 2000\n"
              "    emit: [point: {source: s, event: collision, count: 3, speed: 1,\n"
              "                   align: true}]\n",
              NULL);
    assert_int_equal(run_pair(&pair, 25), 400);
    assert_near(births_of(&pair, "drops"), 1200, 0);
    pair_close(&pair);
}

TEST(trails_from_a_moving_sim_agree) {
    sim_pair pair;
    pair_open(&pair,
              "mote: 1\nsystems:\n" ROCKETS "    space: local\n"
              "    events: [death]\n"
              "  - name: timed\n"
              "    substeps: 2\n"
              "    emit: [point: {source: rockets, rate: 90, life: 0.1, inherit: [color],\n"
              "                   inherit_velocity: 1}]\n"
              "  - name: measured\n"
              "    space: local\n"
              "    capacity: 9000\n"
              "    emit: [point: {source: timed, per_metre: 3, life: 0.05}]\n",
              NULL);
    for (int i = 0; i < 12; i++) {
        mote_vec3 position = mote_vec3_make(0.1f * (float)i, 0, 1);
        mote_quat turn = mote_quat_normalize(mote_quat_make(0, 0, 0.03f * (float)i, 1));
        require(mote_sim_move(pair.cpu.sim, position, turn, NULL));
        require(mote_sim_move(pair.gpu.sim, position, turn, NULL));
        run_pair(&pair, 1);
    }

    assert_true(births_of(&pair, "timed") > 900 && births_of(&pair, "measured") > 1500);
    check_with_glslang(pair.gpu.sim);
    pair_close(&pair);
}

// One substep of this trail has more births than its system has room for.
TEST(a_dense_trail_that_starts_and_stops_within_a_substep_agrees) {
    static const int capacities[] = {100, 30};
    for (int i = 0; i < COUNT_OF(capacities); i++) {
        sim_pair pair;
        pair_open(&pair,
                  scene_text(ONE_SYSTEM "    emit: [point: {count: 1, velocity: [1, 0, 0]}]\n"
                                        "  - name: t\n    capacity: %d\n"
                                        "    emit: [point: {source: s, rate: 10000,\n"
                                        "           start_time: 0.008, stop_time: 0.01505}]\n",
                             capacities[i]),
                  NULL);
        run_pair(&pair, 2);

        // At 8.0, 8.1 and so on up to 15.0 ms.
        int born = MIN(71, capacities[i]);
        assert_near(births_of(&pair, "t"), born, 0);
        assert_int_equal(mote_sim_points(pair.gpu.sim, "t")->dropped, 71 - born);
        assert_int_equal(mote_sim_points(pair.cpu.sim, "t")->dropped, 71 - born);
        pair_close(&pair);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_gets_the_same_events_in_the_same_order),
        cmocka_unit_test(children_come_in_their_own_substeps_with_what_they_inherit),
        cmocka_unit_test(a_child_resampled_out_of_a_wall_inherits_again),
        cmocka_unit_test(a_system_can_feed_itself),
        cmocka_unit_test(collisions_splash),
        cmocka_unit_test(trails_from_a_moving_sim_agree),
        cmocka_unit_test(a_dense_trail_that_starts_and_stops_within_a_substep_agrees),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
