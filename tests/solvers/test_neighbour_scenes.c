// The operators that search for neighbours: their behaviour and their errors.
#include "mote/neighbours.h"
#include "support/scenes.h"

#include <math.h>

static double spread_of(const running *run, const char *column) {
    double sum = 0;
    for (int i = 0; i < run_count(run); i++)
        sum += pow(run_floats(run, column)[i], 2);
    return sqrt(sum / run_count(run));
}

// A tank 1 m wide holds water 0.5 m deep. After 2 s the collider goes, and frees the water that it
// had pressed against its surface. The plane sinks slowly, as water that it dropped would splash.
TEST(slow_water_that_is_born_too_close_stays_calm_and_keeps_its_volume) {
#define LATTICE "lattice: {size: [1, 0.5, 0], position: [0.5, 0.25, 0]}"
#define UNTIL_TWO "position: [0.5, 'time < 2.0 ? 0.2 : -9.0', 0]"
    static const char *const cases[][2] = {
        {LATTICE, "collide_sphere: {radius: 0.15, " UNTIL_TWO "}"},
        {LATTICE, "collide_box: {size: [0.4, 0.3, 1], " UNTIL_TWO "}"},
        {LATTICE,
         "collide_box: {size: [0.3, 0.3, 1], position: [0.1, 'time < 2.0 ? 0.1 : -9.0', 0]}"},
        {LATTICE, "collide_plane: {position: [0, 'min(0.2, 0.8 - 0.3 * time)', 0]}"},
        {"box: {size: [1, 0.5, 0], position: [0.5, 0.25, 0], count: 200}", ""}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        run_open(&run,
                 scene_text(ONE_SYSTEM "    emit: [%s]\n"
                                       "    forces: [gravity, fluid: {dimensions: 2, tank_min: [0, "
                                       "0, -1], tank_max: [1, 9, 1]}]\n"
                                       "    update: [%s]\n",
                            cases[i][0], cases[i][1]),
                 NULL);
        double level = strstr(cases[i][1], "plane") ? 0.2 + 0.5 : 0.65;
        double top = 0;
        for (int step = 0; step < 300; step++) {
            run_steps(&run, 1);
            top = 0;
            for (int row = 0; row < run_count(&run); row++)
                top = fmax(top, run_floats(&run, "P.y")[row]);
            assert_between(top, 0.2, level);
        }
        assert_int_equal(run_count(&run), 200);
        assert_near(top, 0.475, 0.05);
        for (int row = 0; row < run_count(&run); row++)
            assert_near(run_floats(&run, "birth_density")[row], 1, 0);
        run_close(&run);
    }
}

TEST(a_fluid_or_grains_born_in_one_spot_come_apart) {
    static const char *const forces[] = {"fluid: {sound_speed: 2}", "grains"};
    for (int i = 0; i < COUNT_OF(forces); i++) {
        running run;
        run_open(
            &run,
            scene_text(ONE_SYSTEM "    emit: [point: {count: 100}]\n    forces: [%s]\n", forces[i]),
            NULL);
        run_steps(&run, 180);
        assert_between(spread_of(&run, "P.x"), 0.05, 3);
        assert_between(spread_of(&run, "P.z"), 0.05, 3);
        run_close(&run);
    }
}

// The length of the mean velocity.
static double drift_after(const char *rules) {
    running run;
    run_open(&run,
             scene_text(ONE_SYSTEM
                        "    emit: [sphere: {radius: 1.5, count: 300, speed: 3, spread: 120}]\n"
                        "    forces: [flock: {%s}]\n",
                        rules),
             NULL);
    run_steps(&run, 300);

    double sum[3] = {0};
    for (int i = 0; i < 3 * run_count(&run); i++)
        sum[i % 3] += run_floats(&run, (const char *[]){"vel.x", "vel.y", "vel.z"}[i % 3])[i / 3];
    run_close(&run);
    return hypot(hypot(sum[0], sum[1]), sum[2]) / 300;
}

TEST(a_flock_comes_to_fly_one_way_at_its_speed) {
    assert_near(drift_after("radius: 4, field_of_view: 360"), 3, 0.2);
    assert_between(drift_after("alignment: 0, cohesion: 0"), 0, 1.5);
}

static float first_of(const running *run, const char *system, const char *column) {
    return *(const float *)mote_sim_column(run->sim, system, column);
}

static void open_hunt(running *run, double hawk_x) {
    run_open(
        run,
        scene_text("mote: 1\nsystems:\n"
                   "  - name: dove\n"
                   "    emit: [point: {count: 1, velocity: [1, 0, 0]}]\n"
                   "    forces: [flee: {from: hawk, radius: 2, field_of_view: 180, strength: 6}]\n"
                   "  - name: hawk\n"
                   "    emit: [point: {count: 1, position: [%g, 0, 0]}]\n"
                   "    forces: [chase: {prey: dove, radius: 3, strength: 12}]\n",
                   hawk_x),
        NULL);
    run_steps(run, 1);
}

TEST(prey_flee_what_they_see_and_predators_chase) {
    static const struct {
        double hawk_x, dove_acceleration, hawk_acceleration;
    } cases[] = {{0.5, -6, -12}, {1.6, -6 * (2 / 1.6 - 1.6 / 2), -12}, {-0.5, 0, 12}, {4, 0, 0}};

    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        open_hunt(&run, cases[i].hawk_x);
        assert_near(first_of(&run, "dove", "vel.x"), 1 + cases[i].dove_acceleration / 60, 1e-5);
        assert_near(first_of(&run, "hawk", "vel.x"), cases[i].hawk_acceleration / 60, 1e-5);
        run_close(&run);
    }
}

// Two searches share Nebr, in a system whose points move, die and are born.
static const char search_scene[] =
    "mote: 1\n"
    "systems:\n"
    "  - name: posts\n"
    "    emit: [box: {count: 200}]\n"
    "  - name: s\n"
    "    attributes: {near: float, post: float}\n"
    "    emit: [box: {count: 600, rate: 600, speed: 2, spread: 180, life: {between: [0.01, 1]}}]\n"
    "    update:\n"
    "      - neighbours: {radius: 0.15, count: 64}\n"
    "      - kernel:\n"
    "          code: |\n"
    "            void main() {\n"
    "                near = 0.0;\n"
    "                for (int i = 0; i < NumNebrs; i++)\n"
    "                    near += distance(P, TDIn_P(0, Nebr[TDIndex()][i]));\n"
    "            }\n"
    "      - neighbours: {name: nearest_post, from: posts, radius: 0.1, count: 64}\n"
    "      - kernel:\n"
    "          name: touch\n"
    "          inputs: [posts]\n"
    "          code: |\n"
    "            void main() {\n"
    "                uint row = TDIn_Nebr(0, TDIndex(), 0);\n"
    "                post = row == 4294967295u ? 0.1 : distance(P, TDIn_P(1, row));\n"
    "                life = time > 0.06 ? 9.0 : life;\n"
    "            }\n";

static double distance_to(const running *run, int row, const char *system, int other) {
    const mote_points *own = mote_sim_points(run->sim, "s");
    const mote_points *others = mote_sim_points(run->sim, system);
    return hypotf(hypotf(own->x[row] - others->x[other], own->y[row] - others->y[other]),
                  own->z[row] - others->z[other]);
}

TEST(kernels_loop_over_neighbours) {
    running run;
    run_open(&run, search_scene, NULL);
    run_steps(&run, 6);
    const mote_points *points = mote_sim_points(run.sim, "s");
    const float *near = mote_sim_column(run.sim, "s", "near");
    const float *post = mote_sim_column(run.sim, "s", "post");
    require(points->count > 500 && (uint64_t)points->count < points->births);

    for (int i = 0; i < points->count; i++) {
        double sum = 0;
        double nearest = 0.1;
        for (int j = 0; j < points->count; j++)
            sum += distance_to(&run, i, "s", j) < 0.15 ? distance_to(&run, i, "s", j) : 0;
        for (int j = 0; j < 200; j++)
            nearest = fmin(nearest, distance_to(&run, i, "posts", j));
        assert_near(near[i], sum, 1e-5);
        assert_near(post[i], nearest, 1e-6);
    }

    uint64_t hash = mote_sim_hash(run.sim);
    run_close(&run);
    require(hash == hash_after(search_scene, &(run_setup){.unfused = true}, 6));
}

TEST(a_lattice_fills_each_of_its_sites_once) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit:\n"
                        "      - point: {count: 7, position: [9, 9, 9]}\n"
                        "      - lattice: {size: [3, 4, 5], spacing: 1, position: [1, 1.5, 2]}\n",
             NULL);
    assert_int_equal(run_count(&run), 7 + 60);

    uint64_t taken = 0;
    for (int i = 7; i < 67; i++) {
        float place = run_floats(&run, "P.x")[i] + 3 * run_floats(&run, "P.y")[i] +
                      12 * run_floats(&run, "P.z")[i];
        require(place == floorf(place) && place >= 0 && place < 60);
        taken |= (uint64_t)1 << (int)place;
    }
    require(taken == ((uint64_t)1 << 60) - 1);
    run_close(&run);
}

#define ONE_POINT ONE_SYSTEM "    emit: [point: {count: 1}]\n"

#define CROWD "    crowd: {map: {size: [4, 4]}, goals: [{position: [1, 1]}]}\n"

TEST(wrong_scenes_say_why) {
    static const char *const cases[][2] = {
        {ONE_POINT "    forces: [flee]\n", "flee needs `from`"},
        {ONE_POINT "    forces: [chase: {prey: nobody}]\n", "nobody"},
        {ONE_POINT "    forces: [flock: {dimensions: 4}]\n", "3"},
        {ONE_POINT "    forces: [fluid]\n    integrator: rk4\n", "semi_implicit"},
        {ONE_POINT CROWD "    forces: [grains]\n",
         "a crowd moves its own points, so it takes no grains"},
        {ONE_SYSTEM "    emit: [rope]\n" CROWD "    update: [constraints]\n",
         "takes no constraints"},
        {ONE_POINT "    forces: [fluid: {spacing: 0.00001}]\n", "would need 32259 substeps"},
        {ONE_POINT "    forces: [fluid: {tank_min: [0, 2, 0], tank_max: [1, 1, 1]}]\n",
         "tank_min.y"},
        {ONE_POINT "    forces: [grains: {radius: '0.1 + time'}]\n", "radius that varies"},
        {ONE_POINT "    update: [neighbours, neighbours: {name: b, count: 3}]\n",
         "has it as int[8]"},
        {ONE_POINT "    update: [neighbours: {count: 65}]\n", "64"},
        {ONE_SYSTEM "    emit: [lattice: {spacing: 0.0001}]\n", "1e+12 points"},
        {ONE_SYSTEM "    emit: [lattice: {spacing: '0.1 + time'}]\n", "needs a `count`"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        mote_error error = scene_error(cases[i][0], NULL);
        assert_contains(error.message, cases[i][1]);
        require(error.line >= 4);
    }
}

TEST(a_tank_that_turns_inside_out_is_a_warning) {
    running run;
    run_open(&run,
             ONE_POINT
             "    forces: [fluid: {tank_min: [-1, -1, -1], tank_max: 'vec3(1.0 - 60.0 * time)'}]\n",
             NULL);
    run_steps(&run, 5);
    assert_int_equal(run.recorder.warnings, 1);
    assert_contains(run.recorder.last_warning.message, "tank_min.x must not be above");
    run_close(&run);
}

TEST(a_search_may_come_before_constraints) {
    running run;
    run_open(&run,
             ONE_SYSTEM
             "    emit: [rope: {count: 3}]\n    forces: [gravity]\n"
             "    update: [neighbours: {radius: 0.6}, constraints: {pin: uv.x == 0.0}]\n",
             NULL);
    run_steps(&run, 3);
    assert_int_equal(((const int32_t *)mote_sim_column(run.sim, NULL, "NumNebrs"))[1], 2);
    assert_near(run_floats(&run, "P.y")[0], 0, 0);
    run_close(&run);
}

// A field has no slope at its middle, and takes two substeps to push out the point that is born
// there.
TEST(water_that_is_born_in_the_middle_of_a_field_is_not_shot_out) {
    running run;
    run_open(
        &run,
        ONE_SYSTEM
        "    emit: [lattice: {size: [0.45, 0.45, 0.45], position: [0, 0.225, 0]}]\n"
        "    forces: [gravity, fluid: {tank_min: [-0.225, 0, -0.225], tank_max: [0.225, 9, "
        "0.225]}]\n"
        "    update: [collide_field: {distance: 'length(P) - 0.17', position: [0, 0.225, 0]}]\n",
        NULL);
    run_steps(&run, 10);
    for (int row = 0; row < run_count(&run); row++)
        assert_between(run_floats(&run, "P.y")[row], 0, 0.55);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_water_that_is_born_too_close_stays_calm_and_keeps_its_volume),
        cmocka_unit_test(a_fluid_or_grains_born_in_one_spot_come_apart),
        cmocka_unit_test(a_flock_comes_to_fly_one_way_at_its_speed),
        cmocka_unit_test(prey_flee_what_they_see_and_predators_chase),
        cmocka_unit_test(kernels_loop_over_neighbours),
        cmocka_unit_test(a_lattice_fills_each_of_its_sites_once),
        cmocka_unit_test(wrong_scenes_say_why),
        cmocka_unit_test(a_tank_that_turns_inside_out_is_a_warning),
        cmocka_unit_test(a_search_may_come_before_constraints),
        cmocka_unit_test(water_that_is_born_in_the_middle_of_a_field_is_not_shot_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
