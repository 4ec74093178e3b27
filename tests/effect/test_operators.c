// The built-in forces and updates against their formulas.
#include "support/scenes.h"

#include "mote/noise.h"

#include <math.h>

// One step of 1 s from rest leaves the force in the velocity.
static double radial_pull(const char *parameters, double distance) {
    running run;
    run_open(&run,
             scene_text(ONE_SYSTEM "    emit: [point: {count: 1, position: [%g, 1, 0]}]\n    "
                                   "forces: [radial: {position: [0, 1, 0], %s}]\nstep_rate: 1\n",
                        distance, parameters),
             NULL);
    run_steps(&run, 1);
    require(run_count(&run) == 1);
    assert_near(*run_floats(&run, "vel.y"), 0, 0);

    double pull = -*run_floats(&run, "vel.x");
    run_close(&run);
    return pull;
}

TEST(radial_falls_off_as_it_says) {
    assert_near(radial_pull("strength: 3", 5), 3, 1e-6);
    assert_near(radial_pull("strength: -3", 5), -3, 1e-6);
    assert_near(radial_pull("falloff: linear, radius: 8", 2), 0.75, 1e-6);
    assert_near(radial_pull("falloff: linear, radius: 8", 9), 0, 0);
    assert_near(radial_pull("falloff: inverse", 4), 0.25, 1e-5);
    assert_near(radial_pull("falloff: inverse_square, radius: 2", 4), 0.25, 1e-5);
    assert_near(radial_pull("falloff: none", 0), 0, 0);
    assert_near(radial_pull("falloff: inverse_square, softening: 0", 0), 0, 0);
}

#define SITES 3000
#define NUDGE 0.01

// Six points around each site, two on each axis.
static void open_curl_probe(running *run) {
    run_open(run,
             ONE_SYSTEM
             "    emit: [point: {count: 18000}]\n"
             "    init:\n"
             "      - kernel:\n"
             "          code: |\n"
             "            void main() {\n"
             "                uint site = id / 6u;\n"
             "                P = 1.37 * vec3(site % 15u, site / 15u % 15u, site / 225u) - 9.0;\n"
             "                vec3 nudge = vec3(0.0);\n"
             "                nudge[id % 6u / 2u] = id % 2u == 0u ? 0.01 : -0.01;\n"
             "                P += nudge;\n"
             "            }\n"
             "    forces: [curl: {frequency: 1.3, strength: 2}]\nstep_rate: 1\n",
             NULL);
    run_steps(run, 1);
}

TEST(curl_has_no_divergence_and_pushes_every_way) {
    running run;
    open_curl_probe(&run);
    const float *force[] = {run_floats(&run, "vel.x"), run_floats(&run, "vel.y"),
                            run_floats(&run, "vel.z")};

    double divergence = 0;
    double slopes = 0;
    double moments[3][3] = {{0}};
    for (int site = 0; site < SITES; site++) {
        double sum = 0;
        for (int k = 0; k < 3; k++) {
            double slope =
                (force[k][6 * site + 2 * k] - force[k][6 * site + 2 * k + 1]) / (2 * NUDGE);
            sum += slope;
            slopes += slope * slope;
            for (int other = 0; other < 3; other++)
                moments[k][other] += (double)force[k][6 * site] * force[other][6 * site] / SITES;
        }
        divergence += sum * sum;
    }

    // Equal moments on the diagonal and none off it: the mean square is the same along any line.
    assert_between(sqrt(divergence / slopes), 0, 0.002);
    for (int i = 0; i < 9; i++)
        assert_near(moments[i / 3][i % 3], i % 4 == 0 ? 4.0 / 3 : 0, 0.2);
    run_close(&run);
}

// With a third of a period in each step, every third step finds the field as it was.
TEST(curl_drifts_and_wraps_with_the_noises_period) {
    running run;
    run_open(&run,
             scene_text(ONE_SYSTEM "    attributes: {push: float}\n    emit: [point: {count: 1, "
                                   "position: [0.3, 0.4, 0.5]}]\n    forces: [curl: {drift: %d}]\n"
                                   "    integrator: explicit\n    update: [kernel: {code: 'void "
                                   "main() { push = vel.x; vel = vec3(0.0); }'}]\nstep_rate: 1\n",
                        MOTE_CURL_PERIOD),
             NULL);
    float pushes[4];
    for (int i = 0; i < 4; i++) {
        run_steps(&run, 1);
        pushes[i] = *run_floats(&run, "push");
    }
    assert_true(fabsf(pushes[1] - pushes[0]) > 0.01f);
    assert_near(pushes[3], pushes[0], 2e-3);
    run_close(&run);
}

TEST(limit_speed_keeps_the_direction) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [point: {count: 3, velocity: 'vec3(3, 4, 0) * float(id)'}]\n    "
                        "update: [limit_speed: {speed: 6}]\n",
             NULL);
    run_steps(&run, 1);
    const double scale[] = {0, 1, 1.2};
    for (int i = 0; i < 3; i++) {
        assert_near(run_floats(&run, "vel.x")[i], 3 * scale[i], 1e-6);
        assert_near(run_floats(&run, "vel.y")[i], 4 * scale[i], 1e-6);
    }
    run_close(&run);
}

static void open_on_plane(running *run, const char *start, const char *plane,
                          const char *integrator, int step_rate) {
    run_open(run,
             scene_text(ONE_SYSTEM
                        "    emit: [point: {count: 1, %s}]\n    integrator: %s\n    forces: "
                        "[gravity]\n    update: [collide_plane: {%s}]\nstep_rate: %d\n",
                        start, integrator, plane, step_rate),
             NULL);
}

TEST(a_ball_rebounds_to_bounce_squared_and_then_rests) {
    for (int step_rate = 30; step_rate <= 240; step_rate *= 2) {
        running run;
        open_on_plane(&run, "position: [0, 1, 0]", "bounce: 0.5", "verlet", step_rate);
        run_steps(&run, step_rate * 6 / 10);
        assert_near(*run_floats(&run, "P.y") + pow(*run_floats(&run, "vel.y"), 2) / (2 * 9.81),
                    0.25, 1e-3);

        run_steps(&run, 2 * step_rate);
        for (int i = 0; i < 5; i++, run_steps(&run, 1)) {
            assert_near(*run_floats(&run, "P.y"), 0, 0);
            assert_near(*run_floats(&run, "vel.y"), 0, 0);
        }
        run_close(&run);
    }
}

// On a slope of 3 in 4 a point slides at g (0.6 - 0.8 friction), or else holds still.
TEST(friction_is_coulombs) {
    const char *const integrators[] = {"semi_implicit", "explicit", "verlet", "rk4"};
    for (int i = 0; i < COUNT_OF(integrators); i++) {
        running run;
        open_on_plane(&run, "", "normal: [3, 4, 0], friction: 0.5", integrators[i], 60);
        run_steps(&run, 60);
        assert_near(hypotf(*run_floats(&run, "vel.x"), *run_floats(&run, "vel.y")), 9.81 * 0.2,
                    0.01);
        run_close(&run);

        open_on_plane(&run, "", "normal: [3, 4, 0], friction: 0.8", integrators[i], 60);
        run_steps(&run, 600);
        assert_near(*run_floats(&run, "P.x"), 0, 1e-3);
        run_close(&run);
    }
}

TEST(gradients_blend_in_linear_light) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [point: {count: 1, life: 1}]\n    update: [color_over_life: "
                        "{gradient: ['#ff0000', '#00ff00', '#0000ff00']}]\nstep_rate: 8\n",
             NULL);
    run_steps(&run, 1);
    assert_near(*run_floats(&run, "Cd.r"), 0.75, 1e-6);
    run_steps(&run, 5);
    assert_near(*run_floats(&run, "Cd.g"), 0.5, 1e-6);
    assert_near(*run_floats(&run, "Cd.a"), 0.5, 1e-6);
    run_close(&run);

    run_open(&run,
             ONE_SYSTEM
             "    emit: [point: {count: 4, speed: 2 * id}]\n    update: [color_by_speed: {range: "
             "[1, 5], gradient: [[0, '#000000'], [0.5, [4, 0, 0]]]}]\n",
             NULL);
    run_steps(&run, 1);
    for (int i = 0; i < 4; i++)
        assert_near(run_floats(&run, "Cd.r")[i], fmin(2 * i, 4), 1e-5);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(radial_falls_off_as_it_says),
        cmocka_unit_test(curl_has_no_divergence_and_pushes_every_way),
        cmocka_unit_test(curl_drifts_and_wraps_with_the_noises_period),
        cmocka_unit_test(limit_speed_keeps_the_direction),
        cmocka_unit_test(a_ball_rebounds_to_bounce_squared_and_then_rests),
        cmocka_unit_test(friction_is_coulombs),
        cmocka_unit_test(gradients_blend_in_linear_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
