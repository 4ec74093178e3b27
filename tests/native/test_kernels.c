// Native code gives the interpreter's bits.
#include "cache.h"
#include "support/examples.h"
#include "support/neighbour_loops.h"

#include "backend/vm/program.h"
#include "effect/effect.h"

static void compare(const char *text, run_setup setup, int steps) {
    uint64_t expected = hash_after(text, &setup, steps);

    running run;
    setup.native = true;
    run_open(&run, text, &setup);
    for (int i = 0; i < run.effect->programs.count; i++)
        require(run.effect->programs.items[i]->bytecode->kernel);
    run_steps(&run, steps);
    if (mote_sim_hash(run.sim) != expected)
        fail_test(__FILE__, __LINE__, "%s differs on %s", setup.path ? setup.path : "the scene",
                  mote_simd_name(setup.simd));
    run_close(&run);
}

static void compare_example(const char *path, const char *text) {
    compare(text, (run_setup){.path = path, .threads = 2}, 20);
}

TEST(every_example_has_the_same_state) {
    for_each_example(8, compare_example);
}

// Branches and loops both inside a segment and around calls, a segment long enough to be cut, a
// uniform call, a gather, a table, deaths and non-finite values.
#define TANGLE                                                                                    \
    ONE_SYSTEM                                                                                    \
    "    emit: [sphere: {count: 4501, radius: 3, rate: 700}]\n"                                   \
    "    capacity: 6000\n"                                                                        \
    "    update:\n"                                                                               \
    "      - kernel:\n"                                                                           \
    "          code: |\n"                                                                         \
    "            const float steps[5] = float[](0.5, -1.0, 2.0, 0.25, 3.0);\n"                    \
    "            void main() {\n"                                                                 \
    "                vec3 sum = curlNoise(vec3(time), 3u).zzx + TDIn_P(0, TDIndex() / 2u);\n"     \
    "                for (uint i = 0u; i < id % 5u; i++) {\n"                                     \
    "                    if (sum.x > 0.5) sum.y += curlNoise(sum, i).y;\n"                        \
    "                    float x = sum.y;\n"                                                      \
    "                    while (abs(x) > 0.1) { x *= 0.5; if (x > 1.0) sum.z += pow(x, 0.3); }\n" \
    "                    if (x < -0.07) break;\n"                                                 \
    "                    sum.x += x * steps[i];\n"                                                \
    "                }\n"                                                                         \
    "                if (time > 0.03) sum += simplexNoiseGradient(P, id);\n"                      \
    "                for (int i = 0; i < 12; i++) sum = sum.yzx + sin(sum * 1e5) * cos(sum.x);\n" \
    "                if (id % 97u == 5u) kill();\n"                                               \
    "                vel = id % 101u == 7u ? vec3(1.0 / floor(dt)) : sum;\n"                      \
    "                P += sum * 0.01;\n"                                                          \
    "            }\n"

TEST(tangled_control_flow_has_the_same_state_on_each_instruction_set) {
    FOR_EACH_SIMD(simd)
    compare(TANGLE, (run_setup){.simd = simd, .threads = 2}, 4);

    running run;
    run_open(&run, TANGLE, &(run_setup){.native = true});
    run_steps(&run, 1);
    const mote_points *points = mote_sim_points(run.sim, NULL);
    assert_int_equal(points->non_finite, 45); // the ids up to 4512 that are 7 modulo 101
    run_close(&run);
}

// Long branches that few rows take, which the interpreter runs on those rows alone. They nest, hold
// a loop, a call and a gather, and lie in a loop whose sum they add to.
#define RARE_BRANCHES                                                                  \
    ONE_SYSTEM                                                                         \
    "    emit: [sphere: {count: 3001, radius: 3, speed: 1}]\n"                         \
    "    update:\n"                                                                    \
    "      - kernel:\n"                                                                \
    "          code: |\n"                                                              \
    "            vec3 stir(vec3 v) { return sin(v.yzx * 3.0) + cos(v) * v.z; }\n"      \
    "            void main() {\n"                                                      \
    "                vec3 sum = vel * 2.0;\n"                                          \
    "                for (uint i = 0u; i < 2u + id % 2u; i++) {\n"                     \
    "                    if ((id + i) % 5u != 0u) continue;\n"                         \
    "                    vec3 v = stir(sum) + curlNoise(P, i) + TDIn_P(0, id / 2u);\n" \
    "                    if (id % 7u == 3u) v += stir(stir(v + P));\n"                 \
    "                    for (uint k = 0u; k < id % 4u; k++) v = v.yzx * 0.5 + vel;\n" \
    "                    sum += v;\n"                                                  \
    "                }\n"                                                              \
    "                if (P.x > 2.0) P = stir(P + sum);\n"                              \
    "                vel = sum * 0.4;\n"                                               \
    "            }\n"

TEST(rare_branches_have_the_same_state_on_each_instruction_set) {
    FOR_EACH_SIMD(simd)
    compare(RARE_BRANCHES, (run_setup){.simd = simd}, 3);

    running run;
    run_open(&run, RARE_BRANCHES, &(run_setup){0});
    require(run.effect->systems[0]
                .step.passes.items[run.effect->systems[0].step.passes.count - 1]
                .program->bytecode->branches.count >= 3);
    run_close(&run);
}

static void expect_endless(const char *inner_step) {
    running run;
    run_open(&run,
             scene_text(ONE_SYSTEM "    emit: [point: {count: 3}]\n"
                                   "    update:\n"
                                   "      - kernel:\n"
                                   "          code: |\n"
                                   "            void main() {\n"
                                   "                while (P.y < 1.0)\n"
                                   "                    for (uint i = 0u; i < id + 9u; i++)\n"
                                   "                        P.x += %s;\n"
                                   "            }\n"
                                   "max_iterations: 5000\n",
                        inner_step),
             &(run_setup){.native = true});

    mote_error error;
    require(!mote_sim_step(run.sim, &error));
    assert_contains(error.message, "this loop was still going");
    assert_int_equal(error.line, 9);
    run_close(&run);
}

TEST(loops_over_neighbours_have_the_same_state) {
    compare(loops_over_neighbours(BY_SEARCH, 700), (run_setup){0}, 3);
}

// Cloth's probes leave some of a search's outputs unread, and find both the top and a leg.
TEST(a_tablecloth_has_the_same_state) {
    compare(ONE_SYSTEM
            "    emit: [cloth: {columns: 12, rows: 12, position: [-0.8, 0.03, -0.8], across: [1.6, "
            "0, 0.1], down: [-0.1, 0, 1.6]}]\n"
            "    forces: [gravity]\n"
            "    update: [constraints, collide_box: {size: [1, 0.04, 1]},\n"
            "      collide_capsule: {name: a, radius: 0.03, position: [0.42, -0.55, 0.42]},\n"
            "      collide_capsule: {name: b, radius: 0.03, position: [-0.42, -0.55, 0.42]},\n"
            "      collide_capsule: {name: c, radius: 0.03, position: [0.42, -0.55, -0.42]},\n"
            "      collide_capsule: {name: d, radius: 0.03, position: [-0.42, -0.55, -0.42]}]\n",
            (run_setup){0}, 15);
}

TEST(an_endless_loop_is_reported_at_its_line) {
    expect_endless("1.0");
    expect_endless("perlinNoise(P.x, 1u)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_has_the_same_state),
        cmocka_unit_test(tangled_control_flow_has_the_same_state_on_each_instruction_set),
        cmocka_unit_test(rare_branches_have_the_same_state_on_each_instruction_set),
        cmocka_unit_test(loops_over_neighbours_have_the_same_state),
        cmocka_unit_test(a_tablecloth_has_the_same_state),
        cmocka_unit_test(an_endless_loop_is_reported_at_its_line),
    };
    scratch cache;
    open_cache(&cache);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scratch_close(&cache);
    return failures;
}
