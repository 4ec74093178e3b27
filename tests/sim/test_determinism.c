// The promises of a step: the same bits however it is run, and no allocation.
#include "support/scenes.h"

#include <fenv.h>

// Births, deaths, every kind of value, branches, a loop, and gathers among the forces and after.
static const char busy[] =
    "mote: 1\n"
    "seed: 11\n"
    "parameters: {pull: {keys: [[0, 0], [0.3, 2]]}}\n"
    "systems:\n"
    "  - name: s\n"
    "    attributes: {heat: float, hits: uint, pair: vec2}\n"
    "    emit:\n"
    "      - sphere: {count: 9001, life: {between: [0.1, 9]}, mass: {between: [0.5, 2]}}\n"
    "      - disc: {rate: 7013, life: 0.2, speed: 3, spread: 40, pair: [random(), time]}\n"
    "    forces:\n"
    "      - gravity\n"
    "      - curl: {strength: '2.0 + sin(P.x + time)'}\n"
    "      - radial: {strength: pull, falloff: inverse}\n"
    "      - drag: {rate: {between: [0, 20]}}\n"
    "      - kernel: {name: follow, code: 'void main() { force += TDIn_P(0, TDIndex() / 2u) - P; "
    "}'}\n"
    "    update:\n"
    "      - collide_plane: {friction: 0.3}\n"
    "      - limit_speed: {speed: 2.5}\n"
    "      - kernel:\n"
    "          code: |\n"
    "            void main() {\n"
    "                pair = pair.yx;\n"
    "                heat = 0.5 * TDIn_heat(0, TDIndex() + 1u) + TDIn_vel(0, id).y;\n"
    "                if (P.y > 0.5) return;\n"
    "                for (uint i = 0u; i < id % 5u; i++) heat += pow(random(), 1.5);\n"
    "                hits++;\n"
    "            }\n"
    "      - color_by_speed: {gradient: ['#000000', '#ff8000', '#ffffff']}\n";

static const char *const integrators[] = {"s.integrator=semi_implicit", "s.integrator=explicit",
                                          "s.integrator=verlet", "s.integrator=rk4"};

TEST(threads_and_instruction_sets_give_the_same_bits) {
    const int thread_counts[] = {7, 2, 1};
    int tried = is_quick_run() ? 1 : COUNT_OF(thread_counts);
    for (int i = 0; i < COUNT_OF(integrators); i += 3) {
        uint64_t expected = hash_after(busy, &(run_setup){.settings = {integrators[i]}}, 15);
        FOR_EACH_SIMD(simd) {
            for (int k = 0; k < tried; k++)
                assert_int_equal(hash_after(busy,
                                            &(run_setup){.threads = thread_counts[k],
                                                         .simd = simd,
                                                         .settings = {integrators[i]}},
                                            15),
                                 expected);
        }
    }
}

// GCC and clang, at -O0 and -O2, all gave this. It changes only if the arithmetic does, and then
// so does every user's effect.
TEST(every_build_gives_the_same_bits) {
    assert_int_equal(points_hash_after(busy, NULL, 15), 0xffbfcc4430379ec7);
}

TEST(fusion_is_invisible) {
    for (int i = 0; i < COUNT_OF(integrators); i++) {
        running fused;
        running apart;
        run_open(&fused, busy, &(run_setup){.settings = {integrators[i]}});
        run_open(&apart, busy, &(run_setup){.settings = {integrators[i]}, .unfused = true});
        assert_true(mote_effect_system(fused.effect, 0)->passes + 7 <=
                    mote_effect_system(apart.effect, 0)->passes);

        run_steps(&fused, 20);
        run_steps(&apart, 20);
        assert_true(run_count(&fused) > 9000);
        assert_int_equal(mote_sim_hash(fused.sim), mote_sim_hash(apart.sim));
        run_close(&fused);
        run_close(&apart);
    }
}

TEST(operators_without_gathers_take_one_pass) {
    running run;
    run_open(&run, NULL,
             &(run_setup){.path = PROJECT_ROOT "/examples/fountain.yaml",
                          .settings = {"sparks.integrator=rk4"}});
    assert_int_equal(mote_effect_system(run.effect, 0)->passes, 1);
    run_close(&run);
}

TEST(the_hosts_rounding_mode_changes_nothing_on_threads) {
    uint64_t expected = hash_after(busy, NULL, 5);
    fesetround(FE_DOWNWARD);
    uint64_t hash = hash_after(busy, &(run_setup){.threads = 2}, 5);
    int mode = fegetround();
    fesetround(FE_TONEAREST);

    assert_int_equal(mode, FE_DOWNWARD);
    assert_int_equal(hash, expected);
}

TEST(the_seed_decides_the_result) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.seed = 12;
    uint64_t other = points_hash_after(busy, &(run_setup){.sim = &desc}, 2);
    assert_int_not_equal(other, points_hash_after(busy, NULL, 2));
    assert_int_equal(other, points_hash_after(busy, &(run_setup){.settings = {"seed=12"}}, 2));
}

TEST(a_step_never_allocates_on_threads) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;

    running run;
    run_open(&run, busy, &(run_setup){.threads = 2, .sim = &desc, .settings = {integrators[2]}});
    long allocations = run.recorder.allocations;
    assert_true(allocations > 0);

    run_steps(&run, 20);
    assert_true(mote_sim_advance(run.sim, 0.04, NULL));
    assert_true(mote_sim_seek(run.sim, 0.505, NULL));
    assert_true(mote_sim_set(run.sim, "s.limit_speed.speed", &(float){1}, 1, NULL));
    assert_int_equal(run.recorder.allocations, allocations);
    run_close(&run);
}

TEST(sims_of_one_effect_are_independent) {
    running run;
    run_open(&run, busy, NULL);
    mote_sim *other = mote_sim_create(run.effect, NULL, NULL);
    assert_true(mote_sim_set(other, "s.gravity.acceleration", (const float[]){1, 2, 3}, 3, NULL));

    for (int i = 0; i < 4; i++) {
        assert_true(mote_sim_step(other, NULL));
        run_steps(&run, 1);
    }
    assert_int_equal(mote_sim_hash(run.sim), hash_after(busy, NULL, 4));
    assert_int_not_equal(run_points_hash(&run),
                         run_points_hash(&(running){.effect = run.effect, .sim = other}));
    mote_sim_destroy(other);
    run_close(&run);
}

TEST(each_refused_allocation_is_an_error_that_leaks_nothing) {
    mote_scene_desc desc = mote_scene_defaults();
    desc.text = busy;
    desc.settings = (const char *const[]){"s.sphere.count=10", "s.gravity.acceleration=[0, -1, 0]"};
    desc.setting_count = 2;

    // Each try compiles afresh, so only some of the later allocations are tried.
    bool succeeded = false;
    for (long refused = 1; !succeeded; refused += 1 + refused / 24) {
        host recorder;
        host_open(&recorder, 1, MOTE_SIMD_BEST);
        recorder.refuse_at = recorder.allocations + refused;

        mote_error error;
        mote_effect *effect = mote_effect_load(recorder.context, "scene.yaml", &desc, &error);
        mote_sim *sim = effect ? mote_sim_create(effect, NULL, &error) : NULL;
        succeeded = sim != NULL;
        assert_int_equal(succeeded, recorder.allocations < recorder.refuse_at);
        if (!succeeded)
            assert_int_equal(error.status, MOTE_ERROR_MEMORY);

        mote_sim_destroy(sim);
        mote_effect_destroy(effect);
        host_close(&recorder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_instruction_sets_give_the_same_bits),
        cmocka_unit_test(every_build_gives_the_same_bits),
        cmocka_unit_test(fusion_is_invisible),
        cmocka_unit_test(operators_without_gathers_take_one_pass),
        cmocka_unit_test(the_hosts_rounding_mode_changes_nothing_on_threads),
        cmocka_unit_test(the_seed_decides_the_result),
        cmocka_unit_test(a_step_never_allocates_on_threads),
        cmocka_unit_test(sims_of_one_effect_are_independent),
        cmocka_unit_test(each_refused_allocation_is_an_error_that_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
