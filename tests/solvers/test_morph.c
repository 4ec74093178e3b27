// The operator `morph`: where particles end, when, and by how short a way.
#include "mote/snapshot.h"
#include "solvers/morph/matching.h"
#include "support/scenes.h"

#include <math.h>
#include <stdio.h>

#define COUNT 500

static const char *scene(const char *target, const char *emit, const char *morphs) {
    return scene_text("mote: 1\nsystems:\n"
                      "  - {name: a, draw: [], %s}\n"
                      "  - {name: b, emit: [sphere: {count: 500, position: [0, 9, 0]}]}\n"
                      "  - name: s\n"
                      "    emit: [%s]\n"
                      "    forces: [gravity, curl: {strength: 5}]\n"
                      "    update: [%s]\n",
                      target, emit, morphs);
}

#define STILL "emit: [torus: {count: 500, position: [5, 0, 0], color: [1, 0, 0], pscale: 3}]"
#define BOX "box: {count: 500}"

static mote_vec3 vector(const running *run, const char *system, const char *name, int row) {
    float found[3];
    for (int k = 0; k < 3; k++) {
        char column[16];
        snprintf(column, sizeof column, "%s.%c", name, "xyz"[k]);
        found[k] = ((const float *)mote_sim_column(run->sim, system, column))[row];
    }
    return mote_vec3_make(found[0], found[1], found[2]);
}

// How many of the target's particles have one of "s" at their very place.
static int count_reached(const running *run, const char *target) {
    static mote_vec3 own[4 * COUNT];
    int count = mote_sim_points(run->sim, "s")->count, reached = 0;
    require(count <= COUNT_OF(own));
    for (int i = 0; i < count; i++)
        own[i] = vector(run, "s", "P", i);

    for (int i = 0; i < mote_sim_points(run->sim, target)->count; i++) {
        mote_vec3 goal = vector(run, target, "P", i);
        bool is_reached = false;
        for (int k = 0; k < count; k++)
            is_reached |= mote_vec3_distance(own[k], goal) < 1e-5f;
        reached += is_reached;
    }
    return reached;
}

TEST(each_reaches_a_partner_of_its_own_on_time_whatever_the_forces) {
    running run;
    run_open(&run, scene(STILL, BOX, "morph: {to: a, start: 0.5, seconds: 1, looks: true}"), NULL);
    run_steps(&run, 70);
    assert_int_equal(count_reached(&run, "a"), 0);
    run_steps(&run, 11);
    assert_between(count_reached(&run, "a"), 0.4 * COUNT, 0.6 * COUNT); // half of the stagger
    run_steps(&run, 12);
    assert_int_equal(count_reached(&run, "a"), COUNT);

    assert_near(mote_vec3_length(vector(&run, "s", "vel", 7)), 0, 0.2);
    assert_near(((const float *)mote_sim_column(run.sim, "s", "Cd.g"))[7], 0, 1e-6);
    assert_near(((const float *)mote_sim_column(run.sim, "s", "pscale"))[7], 3, 1e-6);
    run_close(&run);
}

// From rest and with no forces, the cubic is smoothstep.
TEST(the_path_eases_in_and_out) {
    running run;
    run_open(&run,
             "mote: 1\nsystems:\n  - {name: a, emit: [point: {count: 1, position: [8, 0, 0]}]}\n"
             "  - {name: s, emit: [point: {count: 1}], update: [morph: {to: a, stagger: 0}]}\n",
             NULL);
    run_steps(&run, 30);
    assert_near(vector(&run, "s", "P", 0).x, 8 * (3 / 16.0 - 2 / 64.0), 1e-3);
    run_steps(&run, 30);
    assert_near(vector(&run, "s", "vel", 0).x, 1.5 * 8 / 2, 1e-3);
    run_close(&run);
}

TEST(a_later_morph_takes_over_and_lets_go_and_a_new_start_repeats_one) {
    running run;
    run_open(&run,
             scene(STILL, BOX,
                   "morph: {name: second, to: b, start: 1, seconds: 0.5, hold: 0.5}, "
                   "morph: {name: first, to: a, seconds: 0.5}"),
             NULL);
    run_steps(&run, 55);
    assert_int_equal(count_reached(&run, "a"), COUNT);
    run_steps(&run, 55);
    assert_int_equal(count_reached(&run, "b"), COUNT);
    run_steps(&run, 30);
    assert_int_equal(count_reached(&run, "b") + count_reached(&run, "a"), 0);

    require(mote_sim_set(run.sim, "s.first.start", &(float){2.5f}, 1, NULL));
    run_steps(&run, 45);
    assert_int_equal(count_reached(&run, "a"), COUNT);
    run_close(&run);
}

TEST(partners_are_followed_as_they_move_and_others_die) {
    running run;
    run_open(&run,
             scene("emit: [box: {count: 500, speed: 1, life: 'id % 2 == 0 ? 0.3 : 9.0'}]", BOX,
                   "morph: {to: a, seconds: 0.5}"),
             NULL);
    run_steps(&run, 40);
    assert_int_equal(mote_sim_points(run.sim, "a")->count, COUNT / 2);
    assert_int_equal(count_reached(&run, "a"), COUNT / 2);
    run_close(&run);
}

TEST(any_number_of_particles_spread_over_the_target_whenever_they_are_born) {
    const struct {
        const char *emit;
        int least, most;
    } cases[] = {{"box: {count: 100}", 100, 100},
                 {"box: {count: 1300}", COUNT, COUNT},
                 {"point: {rate: 200, stop_time: 0.5}", 85, 100}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        run_open(&run, scene(STILL, cases[i].emit, "morph: {to: a, seconds: 0.25}"), NULL);
        run_steps(&run, 50);
        assert_between(count_reached(&run, "a"), cases[i].least, cases[i].most);
        run_close(&run);
    }
}

TEST(a_sim_that_is_rolled_back_matches_again) {
    running run;
    run_open(&run, scene(STILL, BOX, "morph: {to: a, start: 0.1, seconds: 0.2}"), NULL);
    static char bytes[1 << 18];
    size_t size = mote_sim_save(run.sim, bytes, sizeof bytes, NULL);
    run_steps(&run, 30);
    uint64_t hash = mote_sim_hash(run.sim);
    require(mote_sim_restore(run.sim, bytes, size, NULL));
    run_steps(&run, 30);
    assert_int_equal(mote_sim_hash(run.sim), hash);
    run_close(&run);
}

// Stretching along the axes is the best transport onto a stretched copy: it is the gradient of a
// convex function (Brenier). Here the two sets are drawn apart, so the matching can only come
// close.
TEST(the_matching_is_near_the_best_on_any_number_of_threads) {
    enum {
        SITES = 20000
    };
    static site from[2][SITES], to[2][SITES];
    const float stretch[] = {3, 0.5f, 1};
    for (int run = 0; run < 2; run++) {
        uint64_t state = 1;
        for (int i = 0; i < SITES; i++) {
            from[run][i].row = to[run][i].row = i;
            for (int k = 0; k < 3; k++) {
                from[run][i].at[k] = (float)(next_random(&state) >> 40) / (1 << 24) - 0.5f;
                to[run][i].at[k] =
                    ((float)(next_random(&state) >> 40) / (1 << 24) - 0.5f) * stretch[k];
            }
        }

        host recorder;
        host_open(&recorder, 1 + 2 * run, MOTE_SIMD_BEST);
        mote_match_sites(recorder.context, from[run], to[run], SITES);
        host_close(&recorder);
    }
    assert_memory_equal(from[0], from[1], sizeof from[0]);
    assert_memory_equal(to[0], to[1], sizeof to[0]);

    double cost = 0;
    for (int i = 0; i < SITES; i++)
        for (int k = 0; k < 3; k++)
            cost += pow(from[0][i].at[k] - to[0][i].at[k], 2) / SITES;
    assert_between(cost / ((2 * 2 + 0.5 * 0.5) / 12), 0.97, 1.05);
}

TEST(faults_are_named) {
    assert_contains(scene_error(scene(STILL, BOX, "morph"), NULL).message, "needs a `to`");
    assert_contains(scene_error(scene(STILL, BOX, "morph: {to: c}"), NULL).message, "\"c\"");
    assert_contains(scene_error(scene(STILL, BOX, "morph: {to: s}"), NULL).message, "own system");
    assert_contains(scene_error(scene("space: local, " STILL, BOX, "morph: {to: a}"), NULL).message,
                    "`space`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_reaches_a_partner_of_its_own_on_time_whatever_the_forces),
        cmocka_unit_test(the_path_eases_in_and_out),
        cmocka_unit_test(a_later_morph_takes_over_and_lets_go_and_a_new_start_repeats_one),
        cmocka_unit_test(partners_are_followed_as_they_move_and_others_die),
        cmocka_unit_test(any_number_of_particles_spread_over_the_target_whenever_they_are_born),
        cmocka_unit_test(a_sim_that_is_rolled_back_matches_again),
        cmocka_unit_test(the_matching_is_near_the_best_on_any_number_of_threads),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
