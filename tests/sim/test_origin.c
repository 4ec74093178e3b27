// A shift of the origin moves all that the scene places in the world.
#include "support/scenes.h"

#include "mote/live.h"
#include "mote/snapshot.h"

#include <stdlib.h>

static const mote_vec3 SHIFT = {16, -8, 4};

#define CLOUD "emit: [box: {count: 20, rate: 100, position: [0, 1, 0], speed: 1, spread: 180}], "

static void open_systems(running *run, const char *keys) {
    run_open(run,
             scene_text("mote: 1\nparameters: {centre: [1, 2, 0]}\nsystems: [{name: s, %s},\n"
                        "{name: other, emit: [point: {count: 1, position: centre}]}]",
                        keys),
             NULL);
}

static void restore_itself(running *run) {
    size_t size = mote_sim_snapshot_size(run->sim);
    void *bytes = malloc(size);
    require(mote_sim_save(run->sim, bytes, size, NULL));
    require(mote_sim_shift_origin(run->sim, SHIFT, NULL));
    require(mote_sim_restore(run->sim, bytes, size, NULL));
    free(bytes);
}

static void assert_shifted(const running *shifted, const running *still, const char *system) {
    const mote_points *found = mote_sim_points(shifted->sim, system);
    const mote_points *expected = mote_sim_points(still->sim, system);
    assert_true(expected->count > 0);
    assert_int_equal(found->count, expected->count);
    for (int row = 0; row < found->count; row++) {
        assert_near(found->x[row] + SHIFT.x, expected->x[row], 2e-3);
        assert_near(found->y[row] + SHIFT.y, expected->y[row], 2e-3);
        assert_near(found->z[row] + SHIFT.z, expected->z[row], 2e-3);
    }
}

// Leaves both sims open.
static void compare_with_unshifted(running runs[2], const char *keys) {
    for (int i = 0; i < 2; i++) {
        open_systems(&runs[i], keys);
        run_steps(&runs[i], 5);
    }
    require(mote_sim_shift_origin(runs[1].sim, SHIFT, NULL));
    restore_itself(&runs[1]);
    for (int i = 0; i < 2; i++)
        run_steps(&runs[i], 20);
    assert_shifted(&runs[1], &runs[0], "s");
    assert_shifted(&runs[1], &runs[0], "other");
}

TEST(a_shifted_sim_goes_on_as_an_unshifted_one) {
    static const char *const systems[] = {
        CLOUD
        "forces: [radial: {strength: 9, falloff: inverse, softening: 0.3}, axial, planar, vortex]",
        CLOUD "forces: [spring: {position: centre}, conform: {shape: height, height: 0.3 * P.x}]",
        CLOUD "forces: [follow_curve: {points: [[0, 0, 0], [9, 1, 0]]}]",
        CLOUD "forces: [spring: {position: {keys: [[0, [0, 0, 0]], [1, [3, 0, 0]]]}},\n"
              "spring: {name: b, position: [sin(time), 0, {between: [0, 1]}]}]",
        CLOUD "forces: [curl: {strength: 5}, wind: {gusts: 1}]",
        CLOUD "forces: [field: {vector: 'vec3(-P.z, -P.y, P.x)'},\n"
              "gravity: {region: {shape: plane, position: [0, 1, 0], falloff: 0.5}}]",
        CLOUD "attributes: {home: vec3}, init: [kernel: {code: 'void main() { home = P; }'}],\n"
              "forces: [spring: {position: home}]",
        CLOUD
        "forces: [kernel: {inputs: [other], uniforms: {hub: [0, 3, 0]}, code: 'void main() {\n"
        "accel += hub - 3.0 * P + TDIn_P(0, 0) + TDIn_P(1, 0); }'}]",
        CLOUD "update: [kernel: {code: 'void main() { P.y = min(P.y, sceneOrigin.y + 1.0); }'}]",
        CLOUD "forces: [gravity],\n"
              "update: [kernel: {code: 'void main() { if (P.y < 0.7) P.y = 0.7; }'}]",
        CLOUD "attributes: {home: vec3}, init: [kernel: {code: 'void main() { P *= 2.0; }'},\n"
              "kernel: {name: b, code: 'void main() { home = P; }'}],\n"
              "update: [kernel: {name: c, code: 'void main() { P += 0.1 * (home - TDIn_P()); }'}]",
        CLOUD "forces: [gravity], update: [collide_plane: {position: [0, 0.4, 0]},\n"
              "collide_sphere: {position: [0, 1, time], radius: 2, container: true}]",
        CLOUD "space: local, forces: [spring, curl]",
        "emit: [rope: {}], forces: [gravity],\n"
        "update: [constraints: {pin: id == 0u, anchor: [time, 0, 0]}]",
        "emit: [lattice: {size: [0.2, 0.2, 0.2], spacing: 0.1}], forces: [gravity,\n"
        "fluid: {spacing: 0.1, tank_min: [-1, -0.2, -1], tank_max: [1, 1, 1]}]",
    };
    for (int i = 0; i < COUNT_OF(systems); i++) {
        running runs[2];
        compare_with_unshifted(runs, systems[i]);
        for (int k = 0; k < 2; k++)
            run_close(&runs[k]);
    }
}

TEST(a_crowd_and_its_children_follow_a_shift) {
    running runs[2];
    compare_with_unshifted(
        runs, "emit: [point: {rate: 20, position: [1, 1, 0]},\n"
              "       point: {name: b, source: nest, event: birth, count: 1}], events: [birth],\n"
              "crowd: {map: {size: [8, 6]}, goals: [{position: [7, 5]}]}},\n"
              "{name: nest, emit: [point: {rate: 10, position: [1, 4, 0]}]},\n"
              "{name: dust, emit: [point: {source: s, rate: 20}]");
    assert_shifted(&runs[1], &runs[0], "dust");

    for (int i = 0; i < 2; i++)
        run_seek(&runs[i], 0.6);
    const mote_points *agents = mote_sim_points(runs[1].sim, "s");
    assert_true(agents->event_count > 0);
    for (int i = 0; i < agents->event_count; i++)
        assert_near(agents->events[i].position[0], 1 - SHIFT.x, 1e-5);
    for (int i = 0; i < 2; i++)
        run_close(&runs[i]);
}

#define KERNEL_ON_OTHER(code) "kernel: {inputs: [other], code: 'void main() {" code "}'}"

TEST(a_crowd_and_another_system_find_each_other_after_a_shift) {
    static const char *const forces[] = {
        "flee: {from: other, radius: 9}, spring: {stiffness: 1}",
        "nbody: {from: other, constant: 3, softening: 1}, chase: {prey: other, radius: 9}",
        KERNEL_ON_OTHER("accel += TDIn_P(1, 0) - P;"),
        KERNEL_ON_OTHER("accel += TDIn_P(1, 0) - P + 1e-9 * sceneOrigin;"),
        KERNEL_ON_OTHER("for (uint near : neighbours(1, 6.0))"
                        "    accel += TDIn_P(1, near) - P;")};
    for (int i = 0; i < 2 * COUNT_OF(forces); i++) {
        const char *cloud =
            "emit: [box: {count: 9, rate: 90, position: [6, 8, 0]}], integrator: verlet";
        const char *crowd =
            "emit: [point: {count: 1, position: [8, 8, 0]}], crowd: {map: {size: [16, 16]}}";
        running runs[2];
        for (int k = 0; k < 2; k++) {
            run_open(
                &runs[k],
                scene_text("mote: 1\nsystems: [{name: s, %s, forces: [%s]}, {name: other, %s}]",
                           i % 2 ? crowd : cloud, forces[i / 2], i % 2 ? cloud : crowd),
                NULL);
            run_steps(&runs[k], 2);
            require(k == 0 || mote_sim_shift_origin(runs[k].sim, SHIFT, NULL));
            run_steps(&runs[k], 20);
        }
        assert_shifted(&runs[1], &runs[0], "s");
        assert_shifted(&runs[1], &runs[0], "other");
        run_close(&runs[0]);
        run_close(&runs[1]);
    }
}

TEST(the_host_sets_and_gets_positions_in_the_present_coordinates) {
    static const struct {
        const char *keys;
        const char *parameter;
    } cases[] = {
        {CLOUD "forces: [spring]", "s.spring.position"},
        {CLOUD "forces: [spring: {position: 'centre + vec3(0, 1, 0)'}]", "centre"},
        {CLOUD "forces: [kernel: {uniforms: {hub: [0, 0, 0]}, code: 'void main() { accel += hub - "
               "P; }'}]",
         "s.kernel.hub"},
        {CLOUD "update: [collide_sphere: {position: centre, radius: 2, container: true}]",
         "centre"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running runs[2];
        compare_with_unshifted(runs, cases[i].keys);
        mote_vec3 moved[] = {{1, 2.02f, 0}, mote_vec3_sub((mote_vec3){1, 2.02f, 0}, SHIFT)};
        if (i == 0) {
            mote_vec3 position;
            require(mote_sim_get(runs[1].sim, cases[i].parameter, &position.x, 3, NULL));
            assert_near(position.x, -SHIFT.x, 0);
        }

        for (int k = 0; k < 2; k++) {
            require(mote_sim_set(runs[k].sim, cases[i].parameter, &moved[k].x, 3, NULL));
            run_steps(&runs[k], 10);
        }
        assert_shifted(&runs[1], &runs[0], "s");
        for (int k = 0; k < 2; k++)
            run_close(&runs[k]);
    }
}

TEST(a_reloaded_scene_keeps_the_shift) {
    running runs[2];
    compare_with_unshifted(runs, CLOUD "forces: [spring, curl]");
    mote_sim *reloaded = mote_sim_create(runs[1].effect, NULL, NULL);
    assert_int_equal(mote_sim_inherit(reloaded, runs[1].sim, NULL), 2);
    mote_sim_destroy(runs[1].sim);
    runs[1].sim = reloaded;

    for (int i = 0; i < 2; i++)
        run_steps(&runs[i], 10);
    assert_shifted(&runs[1], &runs[0], "s");
    for (int i = 0; i < 2; i++)
        run_close(&runs[i]);
}

// A float's step is 6 cm at 1,000 km.
TEST(a_kernel_that_displaces_a_point_keeps_its_precision_far_from_the_scenes_origin) {
    const mote_vec3 far = {1e6f, 0, 0};
    running run;
    open_systems(&run, "emit: [point: {count: 1, position: [1e6, 0, 0]}], update: [kernel: {code: "
                       "'void main() { P.x += 0.003; if (P.x > 9e5) P.x -= 0.002; }'}]");
    require(mote_sim_shift_origin(run.sim, far, NULL));
    run_steps(&run, 10);
    assert_near(*mote_sim_points(run.sim, "s")->x, 0.01, 1e-6);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shifted_sim_goes_on_as_an_unshifted_one),
        cmocka_unit_test(a_crowd_and_its_children_follow_a_shift),
        cmocka_unit_test(a_crowd_and_another_system_find_each_other_after_a_shift),
        cmocka_unit_test(the_host_sets_and_gets_positions_in_the_present_coordinates),
        cmocka_unit_test(a_reloaded_scene_keeps_the_shift),
        cmocka_unit_test(
            a_kernel_that_displaces_a_point_keeps_its_precision_far_from_the_scenes_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
