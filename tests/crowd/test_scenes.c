// `crowd:` in a scene: births, forces, kernels, live values, errors and pictures.
#include "support/scenes.h"
#include "support/scratch.h"

#include "mote/render.h"

#include <stdio.h>

// `keys` are those of the only system, "s", and start on line 5.
#define CROWD_SCENE "mote: 1\nparameters: {spot: [2, 2]}\nsystems:\n- {name: s,\n  %s}\n"

static void open_crowd(running *run, const char *keys, const run_setup *setup) {
    run_open(run, scene_text(CROWD_SCENE, keys), setup);
}

TEST(shape_emitters_resample_until_the_cell_is_free) {
    running run;
    open_crowd(&run,
               "attributes: {born: vec3, tag: uint}, init: [kernel: {code: 'void main() {born = P; "
               "tag = id;}'}],"
               "emit: [box: {position: [4, 1, 0], size: [12, 2, 0], count: 3000, rate: 600}],"
               "crowd: {map: {rows: ['.#####..', '########']}, radius: 0.05, max_density: 1e5}",
               NULL);
    run_seek(&run, 1);

    int counts[8] = {0};
    const uint32_t *tags = mote_sim_column(run.sim, NULL, "tag");
    for (int i = 0; i < run_count(&run); i++) {
        assert_int_equal(run_points(&run)->id[i], i);
        assert_int_equal(tags[i], i);
        assert_near(run_floats(&run, "born.x")[i], run_points(&run)->x[i], 0.051);
        assert_between(run_points(&run)->y[i], 0.049, 0.951);
        counts[(int)run_points(&run)->x[i]]++;
    }

    // Each is binomial, with a deviation of 28.
    for (int column = 0; column < 8; column++)
        assert_near(counts[column], column == 0 || column > 5 ? 1200 : 0,
                    column == 0 || column > 5 ? 110 : 0);
    assert_int_equal(run_points(&run)->relocated, 0);
    run_close(&run);
}

TEST(a_kernel_counts_all_births_during_resampling) {
    running run;
    open_crowd(&run,
               "emit: [box: {size: [4, 1, 0], count: 300}], crowd: {map: {rows: '#.'}},"
               "init: [kernel: {code: 'void main() {mass = float(TDNumElements());}'}]",
               NULL);
    for (int i = 0; i < 300; i++)
        assert_near(run_floats(&run, "mass")[i], 300, 0);
    run_close(&run);
}

TEST(a_goal_and_a_rate_count_the_agents) {
    running run;
    open_crowd(
        &run,
        "emit: [point: {count: 2, position: [1, 4, 0], rate: 'TDNumElements() < 5u ? 60.0 : 0.0'}],"
        "crowd: {map: {size: [16, 8]}, goals: [{position: ['2.0 * TDNumElements()', 4]}]}",
        NULL);
    run_steps(&run, 600);
    assert_int_equal(run_count(&run), 5);
    for (int i = 0; i < 5; i++)
        assert_near(run_points(&run)->x[i], 10, 1.5);
    run_close(&run);
}

TEST(agents_placed_in_a_wall_move_and_are_counted) {
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "a.csv", "x,y,z\n1.2,0.5,0\n0.5,0.5,0\n9,0.5,0\n");
    scratch_write(&folder, "maps/a.csv", "0,4,4,9\n");

    running run;
    open_crowd(&run,
               "emit: [points: {file: a.csv}, point: {position: [2.9, 0.5, 0], count: 1}],"
               "crowd: {map: {file: maps/a.csv, legend: {9: 2}}}",
               &(run_setup){.path = scratch_path(&folder, "a.yaml")});

    const float expected[] = {0.8f, 0.5f, 3.8f, 3.2f};
    for (int i = 0; i < 4; i++)
        assert_near(run_points(&run)->x[i], expected[i], 1e-5);
    assert_int_equal(run_points(&run)->relocated, 3);
    run_close(&run);
    scratch_close(&folder);
}

TEST(forces_move_agents_but_not_through_walls) {
    running run;
    open_crowd(&run,
               "emit: [point: {position: [1, 0.5, 0], count: 1}],"
               "forces: [kernel: {code: 'void main() {force.x += 6.0; accel.z += 1.0;}'}],"
               "init: [kernel: {name: heavy, code: 'void main() {mass = 2.0;}'}],"
               "crowd: {map: {rows: '........#...'}, acceleration: 1}",
               NULL);
    run_seek(&run, 1);

    // v' = force / mass - v x 2 acceleration / speed, while steering is below its limit.
    assert_near(run_floats(&run, "vel.x")[0], 6 * (1 - exp(-0.5)), 0.02);
    run_seek(&run, 5);
    assert_near(run_points(&run)->x[0], 7.8, 1e-4);
    assert_near(run_points(&run)->z[0], 0, 0);
    run_close(&run);
}

TEST(groups_have_their_own_goals_speeds_and_sizes) {
    running run;
    open_crowd(&run,
               "emit: [point: {position: [20, 3, 0], count: 1}, point: {name: big, position: [20, "
               "7, 0], count: 1, group: 1}],"
               "update: [kernel: {code: 'void main() {Cd.r = float(arrived);}'}],"
               "crowd: {map: {size: [40, 10]}, speed: 5, groups: [{}, {speed: 2, radius: 0.8}],"
               "goals: [{group: 0, position: [0, 5], size: [2, 10], exit: true}, {group: 1, "
               "position: [30, 7]}]}",
               NULL);
    run_seek(&run, 2);
    assert_near(run_floats(&run, "vel.x")[0], -5, 0.02);
    assert_near(run_floats(&run, "vel.x")[1], 2, 0.02);

    run_seek(&run, 8);
    assert_int_equal(run_count(&run), 1);
    assert_int_equal(run_points(&run)->id[0], 1);
    assert_near(run_floats(&run, "Cd.r")[0], 2, 0);
    assert_near(run_floats(&run, "pscale")[0], 4, 0);
    run_close(&run);
}

TEST(goals_and_doors_follow_parameters_and_time) {
    running run;
    open_crowd(
        &run,
        "emit: [point: {position: [9, 9, 0], count: 1}],"
        "crowd: {map: {size: [10, 5], cell: 2, subdivide: 2, patches: [{cells: [5, 0, 1, 5]},"
        "{cells: [5, 2, 1, 1], cost: 'time > 8.0 ? 1.0 : 0.0'}]}, goals: [{position: spot, "
        "radius: 0.3}]}",
        NULL);
    run_seek(&run, 4);
    assert_near(hypotf(run_points(&run)->x[0] - 2, run_points(&run)->y[0] - 2), 0, 0.3);

    require(mote_sim_set(run.sim, "spot", (const float[]){18, 2}, 2, NULL));
    run_seek(&run, 8);
    assert_between(run_points(&run)->x[0], 9, 9.81);
    run_seek(&run, 13);
    assert_near(hypotf(run_points(&run)->x[0] - 18, run_points(&run)->y[0] - 2), 0, 0.3);
    assert_int_equal(run.recorder.warnings, 0);

    require(mote_sim_set(run.sim, "spot", (const float[]){50, 2}, 2, NULL));
    run_seek(&run, 15);
    assert_int_equal(run.recorder.warnings, 1);
    assert_contains(run.recorder.last_warning.message, "(50, 2) is outside the map");
    assert_between(run_points(&run)->x[0], 19.5, 19.81);
    run_close(&run);
}

static uint64_t hash_of_large_crowd(int threads, mote_simd simd) {
    running run;
    open_crowd(&run,
               "attributes: {tag: uint}, init: [kernel: {code: 'void main() {tag = id;}'}],"
               "emit: [box: {position: [64, 64, 0], size: [128, 128, 0], count: 33001, rate: 900,"
               "mass: {between: [1, 3]}}], capacity: 40000, crowd: {speed: {between: [2, 5]},"
               "map: {size: [128, 128], patches: [{cells: [30, 30, 9, 40]}]},"
               "goals: [{position: ['60.0 + time', 60], radius: 3, exit: true}]}",
               &(run_setup){.threads = threads, .simd = simd});

    long allocations = run.recorder.allocations;
    run_seek(&run, 0.2);
    assert_int_equal(run.recorder.allocations, allocations);

    // The rows have been sorted by position, each with all of its columns.
    assert_between(run_points(&run)->y[0], 0, 6);
    assert_between(run_count(&run), 32000, 33150);
    assert_memory_equal(run_floats(&run, "tag"), run_points(&run)->id,
                        sizeof(uint32_t) * run_count(&run));

    uint64_t hash = mote_sim_hash(run.sim);
    run_close(&run);
    return hash;
}

TEST(a_scene_has_one_hash_and_its_steps_allocate_nothing_on_threads) {
    uint64_t reference = hash_of_large_crowd(1, MOTE_SIMD_BEST);
    FOR_EACH_SIMD(simd) {
        require(hash_of_large_crowd(1 + (int)simd, simd) == reference);
    }
}

// The run's host must be open. Some faults show only as the sim is made.
static bool try_crowd(running *run, const char *keys, mote_error *error) {
    mote_scene_desc desc = mote_scene_defaults();
    desc.text = scene_text(CROWD_SCENE, keys);
    run->effect = mote_effect_load(run->recorder.context, "scene.yaml", &desc, error);
    run->sim = run->effect ? mote_sim_create(run->effect, NULL, error) : NULL;
    return run->sim != NULL;
}

static void check_refused(const char *keys, const char *message) {
    char text[512];
    snprintf(text, sizeof text, "emit: [point: {count: 1}],\n  %s", keys);

    running run;
    mote_error error;
    host_open(&run.recorder, 1, MOTE_SIMD_BEST);
    require(!try_crowd(&run, text, &error));
    assert_contains(error.message, message);
    assert_int_equal(error.line, 6);
    run_close(&run);
}

TEST(a_bad_crowd_is_refused_with_its_line) {
    check_refused("crowd: {}", "needs a `map`");
    check_refused("events: [death], crowd: {map: {size: [4, 4]}}", "nothing in \"s\" dies");
    check_refused("crowd: 3", "expected");
    check_refused("crowd: {map: {cell: 1}}", "just one of");
    check_refused("crowd: {map: {file: none.map}}", "none.map");
    check_refused("crowd: {map: {rows: ['...', '..']}}", "this row has 2 cells");
    check_refused("crowd: {map: {rows: '##'}}", "no free cell");
    check_refused("crowd: {map: {rows: '.~', legend: {'~': 0.5}}}", "a cost must be");
    check_refused("crowd: {map: {size: [4096, 1], subdivide: 2}}", "8192 x 2");
    check_refused("crowd: {map: {size: [4, 4], patches: [{cells: [3, 0, 2, 1]}]}}",
                  "not all on the map");
    check_refused("crowd: {map: {size: [4, 4]}, goals: [{position: [5, 1]}]}", "outside the map");
    check_refused("crowd: {map: {size: [4, 4]}, goals: [{position: 'spot * 3.0'}]}",
                  "outside the map");
    check_refused("crowd: {map: {size: [4, 4]}, goals: [{position: P.xy}]}", "from point to point");
    check_refused("crowd: {map: {size: [4, 4]}, goals: [{position: [1, 1], group: 1}]}",
                  "at most 0");
    check_refused("crowd: {map: {size: [4, 4]}, max_densty: 2}", "did you mean \"max_density\"");
    check_refused("crowd: {map: {size: [4, 4]}, overlays: [flwo]}", "flow");
    check_refused("integrator: rk4, crowd: {map: {size: [4, 4]}}", "takes no `integrator`");
    check_refused("update: [crowd: {map: {size: [4, 4]}}]", "a key of the system");
}

TEST(a_refused_allocation_leaks_nothing) {
    const char *keys =
        "emit: [box: {count: 2000}], crowd: {map: {rows: ['.#', '..'], subdivide: 20,"
        "cell: 20, patches: [{cells: [0, 1, 1, 1]}]}, goals: [{position: spot}]}";

    bool started = false;
    for (int call = 1; !started; call++) {
        running run;
        mote_error error;
        host_open(&run.recorder, 1, MOTE_SIMD_BEST);
        run.recorder.refuse_at = run.recorder.allocations + call;
        started = try_crowd(&run, keys, &error);
        require(started ? call > 20 : error.status == MOTE_ERROR_MEMORY);
        run_close(&run);
    }
}

// The mean of a channel over a square of a picture of 80 x 80.
static double brightness(const mote_image *picture, int left, int top, int side, int channel) {
    double sum = 0;
    for (int y = top; y < top + side; y++)
        for (int x = left; x < left + side; x++)
            sum += ((const uint8_t *)picture->pixels)[3 * (80 * y + x) + channel];
    return sum / side / side;
}

// The map has a wall at the top left, a crush at the bottom left, and open ground on the right.
static void measure_picture(const char *overlays, double *wall, double *crush, double *open) {
    char keys[512];
    snprintf(keys, sizeof keys,
             "emit: [box: {position: [5, 15, 0], size: [4, 4, 0], count: 200, color: '#0000ff'}],"
             "crowd: {map: {rows: ['#.', '..'], cell: 10, subdivide: 10}, overlays: [%s],"
             "goals: [{position: [1, 19], radius: 0.1}]}",
             overlays);
    running run;
    open_crowd(&run, keys, NULL);
    run_seek(&run, 0.1);

    mote_error error;
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = desc.height = 80;
    mote_renderer *renderer = mote_renderer_create(run.sim, &desc, &error);
    require_ok(renderer, error);
    const mote_image *picture = mote_render(renderer, run.sim, &error);

    *wall = brightness(picture, 8, 8, 24, 0);
    *open = brightness(picture, 46, 8, 28, 0);
    for (int channel = 0; channel < 3; channel++)
        crush[channel] = brightness(picture, 17, 55, 8, channel);
    mote_renderer_destroy(renderer);
    run_close(&run);
}

TEST(a_crowd_is_drawn_from_above_over_its_map) {
    double wall, open, plain[3], marked[3], stroked;
    measure_picture("", &wall, plain, &open);
    assert_between(wall, 2 * open, 100);
    assert_between(plain[2], 200, 255);

    measure_picture("pressure", &wall, marked, &stroked);
    assert_between(marked[0], plain[0] + 20, 255);
    measure_picture("density", &wall, marked, &stroked);
    assert_between(marked[1], plain[1] + 20, 255);
    measure_picture("flow", &wall, marked, &stroked);
    assert_between(stroked, open + 1, 100);
}

TEST(the_examples_run_without_warnings) {
    const char *const paths[] = {PROJECT_ROOT "/examples/chase.yaml",
                                 PROJECT_ROOT "/examples/crossing.yaml",
                                 PROJECT_ROOT "/examples/evacuation.yaml"};
    for (int i = 0; i < COUNT_OF(paths); i++) {
        running run;
        run_open(&run, NULL, &(run_setup){.path = paths[i]});
        run_seek(&run, 1);
        assert_between(run_count(&run), 80, 14000);
        assert_int_equal(run.recorder.warnings + run_points(&run)->relocated, 0);
        run_close(&run);
    }
}

TEST(a_host_can_give_a_patch_only_a_cost_that_a_scene_can) {
    static const char name[] = "s.crowd.map.patches.0.cost";
    running run;
    mote_error error;
    open_crowd(&run,
               "emit: [point: {position: [3, 3, 0], count: 1}],"
               "crowd: {map: {size: [4, 4], patches: [{cells: [0, 0, 1, 1], cost: 2}]}}",
               NULL);

    assert_false(mote_sim_set(run.sim, name, (const float[]){0.5f}, 1, &error));
    assert_contains(error.message, "cost must be 0 for a wall, or from 1 to 64, not 0.5");
    require_ok(mote_sim_set(run.sim, name, (const float[]){0}, 1, &error), error);
    require_ok(mote_sim_set(run.sim, name, (const float[]){1}, 1, &error), error);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shape_emitters_resample_until_the_cell_is_free),
        cmocka_unit_test(a_kernel_counts_all_births_during_resampling),
        cmocka_unit_test(a_goal_and_a_rate_count_the_agents),
        cmocka_unit_test(agents_placed_in_a_wall_move_and_are_counted),
        cmocka_unit_test(forces_move_agents_but_not_through_walls),
        cmocka_unit_test(groups_have_their_own_goals_speeds_and_sizes),
        cmocka_unit_test(goals_and_doors_follow_parameters_and_time),
        cmocka_unit_test(a_scene_has_one_hash_and_its_steps_allocate_nothing_on_threads),
        cmocka_unit_test(a_bad_crowd_is_refused_with_its_line),
        cmocka_unit_test(a_refused_allocation_leaks_nothing),
        cmocka_unit_test(a_crowd_is_drawn_from_above_over_its_map),
        cmocka_unit_test(the_examples_run_without_warnings),
        cmocka_unit_test(a_host_can_give_a_patch_only_a_cost_that_a_scene_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
