// A point's colour, size and angle: at its first moment, and between two steps.
#include "support/scenes.h"

#include "mote/snapshot.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Both give a size of 2 + age / life, and a green of age / life.
static const char *const over_life[] = {
    "size_over_life: {curve: [2, 3]}, color_over_life: {gradient: ['#ff0000', '#ffff00']}",
    "kernel: {code: 'void main() { heat = age / life; }'},\n"
    "kernel: {name: paint, code: 'void main() { pscale = 2.0 + heat; if (heat < 2.0) Cd.g = heat; "
    "}'}",
};

static void open_system(running *run, const char *keys, bool interpolates) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = interpolates;
    run_open(run, scene_text("mote: 1\nstep_rate: 10\nsystems: [{name: s, %s}]", keys),
             &(run_setup){.sim = &desc});
}

static const float *shown(const running *run, const char *column) {
    return mote_sim_display_column(run->sim, NULL, column);
}

static void check_looks(const running *run, double lag) {
    assert_true(run_count(run) > 0);
    for (int row = 0; row < run_count(run); row++) {
        double age = run_floats(run, "age")[row];
        double life = run_floats(run, "life")[row];
        assert_between(shown(run, "pscale")[row], 2 + fmax(age - lag, 0) / life - 1e-5,
                       2 + age / life + 1e-5);
        assert_between(shown(run, "Cd.g")[row], fmax(age - lag, 0) / life - 1e-5,
                       age / life + 1e-5);
    }
}

TEST(a_point_has_its_look_from_its_first_moment_however_it_was_born) {
    static const char *const emitters[] = {
        "point: {count: 30, respawn: true, life: {between: [0.2, 0.5]}}",
        "point: {count: 30, rate: 70, age: 0.1, life: 0.5}",
        "point: {count: 3, life: 0.25}, box: {source: s, event: death, count: 1, life: 0.25}",
    };
    for (int i = 0; i < 4 * COUNT_OF(emitters); i++) {
        char keys[512];
        snprintf(keys, sizeof keys,
                 "capacity: 200, substeps: 2, attributes: {heat: float}, emit: [%s], update: [%s]",
                 emitters[i / 4], over_life[i % 2]);
        running run;
        bool interpolates = i % 4 >= 2;
        open_system(&run, keys, interpolates);
        for (int frame = 0; frame < 30; frame++) {
            if (frame % 7 == 1)
                require(mote_sim_spawn(run.sim, NULL, 2, NULL, 0, NULL));
            check_looks(&run, interpolates ? 0.1 : 0);
            require(mote_sim_advance(run.sim, 0.03, NULL));
        }
        run_close(&run);
    }
}

TEST(the_first_look_changes_nothing_that_update_builds_on) {
    running run;
    open_system(&run,
                "attributes: {old: float}, emit: [point: {count: 1}],\n"
                "update: [kernel: {code: 'void main() { pscale *= 2.0; old = Cd.r; Cd.r = 0.5;\n"
                "  Cd.g = 1.0 / dt; Cd.b = time; raiseEvent(1u); }'},\n"
                "  kernel: {name: loop, code: 'void main() {\n"
                "  for (float t = 0.0; t < 1.0; t += dt) angle = t; }'}]",
                false);
    assert_near(*run_floats(&run, "Cd.b"), 0, 1e-8);
    assert_int_equal(run_points(&run)->event_count, 0);

    run_steps(&run, 1);
    assert_near(*run_floats(&run, "pscale"), 2, 0);
    assert_near(*run_floats(&run, "old"), 1, 0);
    run_close(&run);
}

TEST(curves_multiply_what_init_or_the_host_gave) {
    const char *curves =
        "update: [size_over_life: {curve: [2, 2]}, opacity_over_life: {curve: [0.5, 0.5]}]";
    static const char *const births[] = {
        "emit: [point: {count: 1, life: 1}],\n"
        "init: [kernel: {code: 'void main() { pscale = 3.0; Cd.a = 0.5; }'}]",
        "emit: [point: {count: 0, life: 1}]"};
    for (int i = 0; i < COUNT_OF(births); i++) {
        char keys[512];
        snprintf(keys, sizeof keys, "%s, %s", births[i], curves);
        running run;
        open_system(&run, keys, false);
        const mote_spawn_column columns[] = {{"pscale", &(float){3}, 0},
                                             {"Cd.a", &(float){0.5f}, 0}};
        require(mote_sim_spawn(run.sim, NULL, i, columns, 2, NULL));
        for (int step = 0; step < 3; step++, run_steps(&run, 1)) {
            assert_near(*run_floats(&run, "pscale"), 6, 1e-6);
            assert_near(*run_floats(&run, "Cd.a"), 0.25, 1e-6);
        }
        run_close(&run);
    }
}

#define SPINNERS                                                \
    "emit: [point: {count: 200, life: {between: [0.1, 2]}}],\n" \
    "update: [size_over_life: {curve: [0, 1]}, opacity_over_life, spin_over_life: {rate: 3000}]"

static void check_spinners(const running *run, double time) {
    assert_between(run_count(run), 100, 200);
    for (int row = 0; row < run_count(run); row++) {
        double part = time / run_floats(run, "life")[row];
        assert_near(shown(run, "pscale")[row], part, 1e-5);
        assert_near(shown(run, "Cd.a")[row], 1 - part, 1e-5);
        assert_near(shown(run, "angle")[row], 3000 * time, 1e-2);
    }
}

TEST(looks_are_interpolated_through_deaths_and_snapshots) {
    running run;
    running restored;
    open_system(&run, SPINNERS, true);
    open_system(&restored, SPINNERS ", draw: [ribbons, sprites: {facing: vel}]", true);
    for (int frame = 0; frame < 20; frame++) {
        run_seek(&run, 0.033 * frame);
        check_spinners(&run, 0.033 * frame);
    }

    size_t size = mote_sim_snapshot_size(run.sim);
    void *bytes = malloc(size);
    require(mote_sim_save(run.sim, bytes, size, NULL));
    require(mote_sim_restore(restored.sim, bytes, size, NULL));
    free(bytes);
    check_spinners(&restored, 0.033 * 19);
    assert_int_equal(mote_sim_hash(restored.sim), mote_sim_hash(run.sim));
    run_close(&run);
    run_close(&restored);
}

TEST(an_angle_that_wraps_and_a_quaternion_that_flips_turn_the_short_way) {
    running run;
    open_system(
        &run,
        "attributes: {turn: vec4}, emit: [point: {count: 1}], draw: [meshes: {facing: turn}],\n"
        "update: [kernel: {code: 'void main() { angle = mod(350.0 + 200.0 * time, 360.0);\n"
        "  turn = vec4(0.0, 0.0, 0.0, time < 0.15 ? 1.0 : -1.0); }'}]",
        true);
    run_seek(&run, 0.025);
    assert_near(remainder(*shown(&run, "angle") - 355.0, 360), 0, 1e-3);
    run_seek(&run, 0.15);
    assert_near(fabsf(*shown(&run, "turn.w")), 1, 1e-6);
    run_close(&run);
}

TEST(a_spin_keeps_its_rate_after_many_turns_and_is_shown_smoothly_as_it_wraps) {
    running run;
    open_system(&run,
                "emit: [point: {count: 1, life: 9, angle: 35999992}], substeps: 40,\n"
                "update: [spin_over_life: {rate: 70}]",
                true);
    for (int frame = 4; frame < 20; frame++) {
        run_seek(&run, 0.03 * frame);
        assert_near(remainder(*shown(&run, "angle") - 70 * 0.03 * frame + 8, 360), 0, 0.3);
    }
    run_close(&run);
}

TEST(a_colour_of_three_expressions_is_opaque) {
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 1, color: [1/2, 0, time + 1.0]}]\n", NULL);
    assert_near(*run_floats(&run, "Cd.r"), 0.5, 0);
    assert_near(*run_floats(&run, "Cd.b"), 1, 0);
    assert_near(*run_floats(&run, "Cd.a"), 1, 0);
    run_close(&run);
}

TEST(a_kernel_with_a_counted_loop_gives_a_first_look) {
    running run;
    run_open(
        &run,
        ONE_SYSTEM
        "    emit: [point: {count: 1}]\n"
        "    update:\n"
        "      - kernel: {code: 'uniform int n = 50; void main() { pscale = 0.0; float a = Cd.a;\n"
        "          float b = 1.0; for (int i = 0; i < n; i++) { pscale += 0.01; Cd.a = 0.9 * b; b "
        "= a; } }'}\n"
        "      - kernel: {name: b, code: 'void main() { for (float t = 0.0; t < 1.0; t += dt) "
        "angle = t; }'}\n",
        NULL);
    assert_near(*run_floats(&run, "pscale"), 0.5, 1e-5);
    assert_near(*run_floats(&run, "Cd.a"), 1, 0);
    run_steps(&run, 1);
    assert_near(*run_floats(&run, "Cd.a"), 0.9, 1e-6);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_has_its_look_from_its_first_moment_however_it_was_born),
        cmocka_unit_test(the_first_look_changes_nothing_that_update_builds_on),
        cmocka_unit_test(curves_multiply_what_init_or_the_host_gave),
        cmocka_unit_test(looks_are_interpolated_through_deaths_and_snapshots),
        cmocka_unit_test(an_angle_that_wraps_and_a_quaternion_that_flips_turn_the_short_way),
        cmocka_unit_test(a_spin_keeps_its_rate_after_many_turns_and_is_shown_smoothly_as_it_wraps),
        cmocka_unit_test(a_colour_of_three_expressions_is_opaque),
        cmocka_unit_test(a_kernel_with_a_counted_loop_gives_a_first_look),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
