// Fluids and grains in scenes, against measurements and textbook results.
#include "mote/neighbours.h"
#include "support/scenes.h"
#include "support/scratch.h"
#include "support/water.h"

#include <math.h>

#define G 9.81

typedef struct summary {
    double least;
    double most;
    double mean;
    double rms;
} summary;

static summary summarise(const running *run, const char *column) {
    summary all = {INFINITY, -INFINITY, 0, 0};
    const float *values = run_floats(run, column);
    int count = run_count(run);
    for (int i = 0; i < count; i++) {
        all.least = fmin(all.least, values[i]);
        all.most = fmax(all.most, values[i]);
        all.mean += values[i] / (double)count;
        all.rms += values[i] * values[i] / (double)count;
    }
    all.rms = sqrt(all.rms);
    return all;
}

static double rms_speed(const running *run) {
    return hypot(hypot(summarise(run, "vel.x").rms, summarise(run, "vel.y").rms),
                 summarise(run, "vel.z").rms);
}

// A tank 0.5 m wide, filled 0.5 m deep.
static void check_resting_tank(int dimensions, double spacing) {
    running run;
    run_open(
        &run,
        scene_text(ONE_SYSTEM
                   "    emit: [lattice: {size: [0.5, 0.5, %g], spacing: %g, jitter: 0.01,\n"
                   "                     position: [0, 0.25, 0]}]\n"
                   "    forces: [gravity, fluid: {spacing: %g, sound_speed: 30, dimensions: %d,\n"
                   "        tank_min: [-0.25, 0, -0.25], tank_max: [0.25, 9, 0.25]}]\n",
                   dimensions == 3 ? 0.5 : 0, spacing, spacing, dimensions),
        NULL);
    int count = run_count(&run);
    run_steps(&run, 120);
    double earlier_speed = rms_speed(&run);
    run_steps(&run, 360);

    // Points at the surface have fewer neighbours, and so less density, at any pressure.
    double worst = 0;
    for (int i = 0; i < count; i++)
        if (run_floats(&run, "P.y")[i] < 0.5 - 2 * spacing)
            worst = fmax(worst, fabsf(run_floats(&run, "density")[i] - 1));
    double depth = 2 * summarise(&run, "P.y").mean;
    print_message("%dD tank: density off by at most %.2f%%, depth by %.2f%%; %.4f then %.4f m/s\n",
                  dimensions, 100 * worst, 100 * (depth / 0.5 - 1), earlier_speed, rms_speed(&run));

    assert_between(worst, 0, 0.02);
    assert_near(depth, 0.5, 0.02 * 0.5);
    assert_between(rms_speed(&run), 0, fmin(earlier_speed, 0.01 * sqrt(G * 0.5)));
    assert_int_equal(run_count(&run), count);
    assert_between(summarise(&run, "P.y").least, 0, spacing);
    assert_between(summarise(&run, "P.y").most, 0, 0.5);
    assert_between(fmax(summarise(&run, "P.x").most, summarise(&run, "P.z").most), 0, 0.25);
    assert_between(fmin(summarise(&run, "P.x").least, summarise(&run, "P.z").least), -0.25, 0);
    run_close(&run);
}

TEST(slow_a_tank_rests_at_its_density) {
    check_resting_tank(2, 0.02);
    check_resting_tank(3, 0.05);
}

// Ten substeps are each the longest that the solver allows. A little past that, a tank simmers.
TEST(water_rests_at_the_longest_substep) {
    for (int is_viscous = 0; is_viscous <= 1; is_viscous++) {
        mote_fluid_desc water = mote_fluid_defaults();
        water.viscosity = is_viscous ? 0.055f : 0;
        double rate = 1.0001 / (10 * mote_fluid_max_step(&water, NULL));

        running run;
        run_open(
            &run,
            scene_text(
                "step_rate: %g\n" ONE_SYSTEM
                "    emit: [lattice: {size: [0.25, 2, 0.25], position: [0, 1, 0], jitter: 0.1}]\n"
                "    forces: [gravity, fluid: {sound_speed: 30, viscosity: %g,\n"
                "        tank_min: [-0.125, 0, -0.125], tank_max: [0.125, 9, 0.125]}]\n",
                rate, water.viscosity),
            NULL);
        assert_int_equal(mote_effect_system(run.effect, 0)->substeps, 10);
        run_steps(&run, (int)(4 * rate));
        assert_between(rms_speed(&run), 0, 0.015);
        assert_near(summarise(&run, "P.y").mean, 1, 0.025);
        run_close(&run);
    }
}

// Martin and Moyce, "An experimental study of the collapse of liquid columns on a rigid horizontal
// plane", 1952, figure 3, for a column a = 2.25 inches wide and twice as high: t sqrt(2 g / a), and
// the front's distance from the back wall over a. PySPH's db_exp_data.py has them read off the
// plot.
static const double measured_front[][2] = {
    {0.832, 1.217}, {1.219, 1.474},  {1.997, 2.292},  {2.547, 2.995},  {3.345, 4.134},
    {4.034, 4.944}, {4.418, 5.881},  {5.091, 6.980},  {5.685, 7.945},  {6.306, 8.966},
    {6.822, 9.986}, {7.439, 10.963}, {8.031, 11.977}, {8.633, 13.005}, {9.237, 13.970}};

static void check_dam_break(int dimensions, int points_across) {
    const double a = 0.05715;
    double spacing = a / points_across;
    double depth = dimensions == 3 ? a : 0;
    running run;
    run_open(
        &run,
        scene_text("step_rate: 1000\n" ONE_SYSTEM
                   "    emit: [lattice: {size: [%g, %g, %g], position: [%g, %g, 0], spacing: %g}]\n"
                   "    forces: [gravity, fluid: {spacing: %g, sound_speed: 11, dimensions: %d,\n"
                   "        tank_min: [0, 0, %g], tank_max: [9, 9, %g]}]\n",
                   a, 2 * a, depth, a / 2, a, spacing, spacing, dimensions, -depth / 2, depth / 2),
        NULL);

    double worst = 0;
    for (int i = 0; i < COUNT_OF(measured_front); i++) {
        double time = measured_front[i][0] / sqrt(2 * G / a);
        run_steps(&run, (int)lround(1000 * (time - mote_sim_time(run.sim))));
        double front = (summarise(&run, "P.x").most + spacing / 2) / a;
        double error = front / measured_front[i][1] - 1;
        print_message("%+.0f%% ", 100 * error);
        worst = fmax(worst, fabs(error));
    }
    print_message("\n%dD dam break: the front is off by at most %.1f%%\n", dimensions, 100 * worst);
    assert_between(worst, 0, 0.15);
    run_close(&run);
}

TEST(slow_a_dam_breaks_as_martin_and_moyce_measured) {
    check_dam_break(2, 24);
    check_dam_break(3, 12);
}

// Between two walls a width w apart, a steady flow has the mean speed g w^2 / (12 viscosity).
TEST(viscosity_gives_poiseuilles_flow) {
    static const char *const walls[][2] = {
        {"tank_min: [-0.1, -9, 0], tank_max: [0.1, 9, 0]", ""},
        {"", "collide_box: {size: [0.2, 9, 9], container: true}"}};
    for (int i = 0; i < COUNT_OF(walls); i++) {
        running run;
        run_open(
            &run,
            scene_text(ONE_SYSTEM
                       "    emit: [lattice: {size: [0.2, 1.2, 0], spacing: 0.0125}]\n"
                       "    forces: [gravity: {acceleration: [0, -1, 0]}, fluid: {spacing: 0.0125, "
                       "sound_speed: 2,\n        viscosity: 0.03, dimensions: 2, %s}]\n"
                       "    update: [%s]\n",
                       walls[i][0], walls[i][1]),
            NULL);
        run_steps(&run, 40);
        double ratio = -summarise(&run, "vel.y").mean / (0.2 * 0.2 / (12 * 0.03));
        print_message("flow over Poiseuille's: %.3f\n", ratio);
        assert_near(ratio, 1, 0.15);
        run_close(&run);
    }
}

static double bar_aspect_after(double cohesion) {
    running run;
    run_open(
        &run,
        scene_text(
            ONE_SYSTEM
            "    emit: [lattice: {size: [0.4, 0.1, 0], spacing: 0.02, jitter: 0.01, velocity: [0, "
            "0.1, 0]}]\n"
            "    forces: [fluid: {spacing: 0.02, sound_speed: 5, dimensions: 2, cohesion: %g}]\n",
            cohesion),
        NULL);
    run_steps(&run, 240);

    summary x = summarise(&run, "P.x");
    summary y = summarise(&run, "P.y");
    assert_near(summarise(&run, "vel.x").mean, 0, 1e-3);
    assert_near(summarise(&run, "vel.y").mean, 0.1, 1e-3);
    run_close(&run);
    return (x.most - x.least) / (y.most - y.least);
}

TEST(cohesion_rounds_a_drop_and_keeps_its_momentum) {
    assert_between(bar_aspect_after(0), 2.5, 5);
    assert_between(bar_aspect_after(10), 0.8, 1.25);
}

TEST(no_drop_passes_through_a_wall) {
    running run;
    run_open(
        &run,
        "substeps: 2\n" ONE_SYSTEM
        "    emit: [box: {size: [0.9, 0.9, 0.9], count: 500, speed: 300, spread: 180}]\n"
        "    forces: [fluid: {tank_min: [-0.5, -0.5, -0.5], tank_max: [0.5, 0.5, 0.5]}, gravity]\n",
        NULL);
    for (int step = 0; step < 30; step++) {
        run_steps(&run, 1);
        for (const char *const *axis = (const char *[]){"P.x", "P.y", "P.z", NULL}; *axis; axis++)
            assert_between(fmax(summarise(&run, *axis).most, -summarise(&run, *axis).least), 0,
                           0.5);
    }
    assert_int_equal(run_count(&run), 500);
    run_close(&run);
}

TEST(water_that_is_pumped_in_or_born_outside_its_tank_is_calm) {
    for (int i = 0; i < COUNT_OF(crowded_births); i++) {
        running run;
        run_open(&run, scene_text(CROWDED_WATER, crowded_births[i]), NULL);
        check_calm_water(&run, 4 * 60);
        assert_int_equal(run_count(&run), 100);
        assert_near(2 * summarise(&run, "P.y").mean, 0.5, 0.02);
        run_close(&run);
    }
}

TEST(grains_and_water_rest_on_a_collider) {
    const struct {
        const char *force, *collider;
        double height;
    } cases[] = {{"grains", "collide_plane: {", 0.025},
                 {"grains: {radius: 0.1}", "collide_box: {position: [0, -0.5, 0], ", 0.1},
                 {"grains: {radius: 2 * size}", "collide_plane: {", 0.08},
                 {"grains: {radius: 0.1}", "collide_plane: {point_radius: 0, ", 0},
                 {"fluid: {spacing: 0.2}", "collide_plane: {", 0.1},
                 {"fluid: {spacing: size}", "collide_plane: {", 0.02}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        run_open(&run,
                 scene_text("parameters: {size: 0.04}\n" ONE_SYSTEM "    substeps: 16\n"
                            "    emit: [point: {count: 1, position: [0, 0.3, 0]}]\n"
                            "    forces: [gravity, %s]\n    update: [%sbounce: 0}]\n",
                            cases[i].force, cases[i].collider),
                 NULL);
        run_steps(&run, 30);
        assert_near(run_floats(&run, "P.y")[0], cases[i].height, 1e-4);
        run_close(&run);
    }
}

#define TANK "tank_min: [-0.2, 0, -0.2], tank_max: [0.2, 9, 0.2]"

static double depth_of_block(int dimensions, const char *tank, const char *colliders,
                             const run_setup *setup) {
    running run;
    run_open(&run,
             scene_text(BLOCK_OF_WATER, dimensions == 3 ? 0.4 : 0, dimensions, tank, colliders),
             setup);
    run_steps(&run, 45);
    double depth = 2 * summarise(&run, "P.y").mean;
    print_message("%dD: %.4f m deep, at %.4f m/s\n", dimensions, depth, rms_speed(&run));
    assert_between(rms_speed(&run), 0, 0.05);
    run_close(&run);
    return depth;
}

TEST(water_is_as_deep_between_colliders_as_in_a_tank) {
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "basin.obj",
                  "v -.2 0 -.2\nv .2 0 -.2\nv .2 0 .2\nv -.2 0 .2\n"
                  "v -.2 1 -.2\nv .2 1 -.2\nv .2 1 .2\nv -.2 1 .2\n"
                  "f 1 2 3 4\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    run_setup setup = {.path = scratch_path(&folder, "s.yaml")};

    static const char *const cases[][2] = {
        {"", BASIN},
        {"", "collide_mesh: {file: basin.obj}"},
        {TANK, BASIN ", collide_plane"},
        {TANK,
         "collide_sphere: {radius: 0.1, position: [0.3, 0.1, 0], response: kill, point_radius: 0}"},
        {"tank_min: [-9, -9, -0.2], tank_max: [9, 9, 0.2]",
         "collide_box: {position: [-0.7, 0.4, 0]}, collide_box: {name: b, position: [0.7, 0.4, "
         "0]}, "
         "collide_field: {distance: P.y}"}};
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        double in_tank = depth_of_block(dimensions, TANK, "", NULL);
        assert_near(in_tank, 0.4, 0.02 * 0.4);
        for (int i = 0; i < COUNT_OF(cases); i++)
            assert_near(depth_of_block(dimensions, cases[i][0], cases[i][1], &setup), in_tank,
                        0.006);
    }
    scratch_close(&folder);
}

TEST(no_water_stays_caught_under_a_collider_on_the_floor) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        running run;
        run_open(&run,
                 scene_text(BLOCK_OF_WATER, dimensions == 3 ? 0.4 : 0, dimensions, TANK,
                            "collide_box: {size: [0.2, 0.3, 0.2], position: [0.1, 0.15, 0]}"),
                 NULL);
        run_steps(&run, 1);
        require(summarise(&run, "P.y").least < 0);
        run_steps(&run, 270);
        assert_between(summarise(&run, "P.y").least, 0, 0.05);
        run_close(&run);
    }
}

// Returns the mean height of a pillar that stands in a tube, as a share of what it is when rigid.
static double height_of_pillar(const char *force, double spacing, double height, double gravity) {
    running run;
    run_open(
        &run,
        scene_text(ONE_SYSTEM
                   "    emit: [lattice: {size: [%g, %g, 0], position: [0, %g, 0], spacing: %g}]\n"
                   "    forces: [%s, gravity: {acceleration: [0, %g, 0]}, drag: {rate: 10}]\n"
                   "    update: [collide_box: {size: [%g, 200, 9], position: [0, 100, 0], "
                   "container: true}]\n",
                   4.001 * spacing, height, height / 2, spacing, force, -gravity, 4.001 * spacing),
        NULL);
    run_steps(&run, 120);
    double share = 2 * summarise(&run, "P.y").mean / height;
    print_message("%s: %.4f\n", force, share);
    run_close(&run);
    return share;
}

TEST(deep_water_and_tall_piles_bear_their_weight) {
    assert_near(height_of_pillar("grains: {dimensions: 2}", 0.05, 2, G), 1, 0.01);
    assert_near(height_of_pillar("grains: {dimensions: 2, radius: 0.25}", 0.5, 20, G), 1, 0.01);
    assert_near(height_of_pillar("grains: {dimensions: 2}", 0.05, 1, 100), 1, 0.01);
    assert_near(height_of_pillar("fluid: {dimensions: 2, spacing: 0.5}", 0.5, 30, G), 1, 0.03);

    // A speed that the scene gives is kept.
    assert_between(
        height_of_pillar("grains: {dimensions: 2, radius: 0.25, max_speed: 10}", 0.5, 20, G), 0.8,
        0.97);
}

// A column of grains falls over on a rough floor. Returns its mean height after 3 s.
static double heap_height(int dimensions, double friction, bool must_rest) {
    running run;
    run_open(
        &run,
        scene_text(
            ONE_SYSTEM
            "    emit: [lattice: {size: [0.56, 1.6, %g], position: [0, 0.8, 0], spacing: "
            "0.08, jitter: 0.18}]\n"
            "    forces: [gravity, grains: {radius: 0.025, friction: %g, dimensions: %d}]\n"
            "    update: [collide_plane: {position: [0, -0.025, 0], bounce: 0, friction: 1}]\n",
            dimensions == 3 ? 0.4 : 0, friction, dimensions),
        NULL);
    run_steps(&run, 180);
    double height = summarise(&run, "P.y").mean;
    run_steps(&run, 120);
    print_message("%dD heap, friction %g: mean height %.4f then %.4f m, %.2g m/s\n", dimensions,
                  friction, height, summarise(&run, "P.y").mean, rms_speed(&run));

    if (must_rest) {
        assert_near(summarise(&run, "P.y").mean, height, 0.01 * height);
        assert_between(rms_speed(&run), 0, 1e-3);
    }
    run_close(&run);
    return height;
}

TEST(slow_friction_holds_a_heap_still) {
    for (int dimensions = 2; dimensions <= 3; dimensions++)
        require(heap_height(dimensions, 0.6, true) > 1.5 * heap_height(dimensions, 0, false));
}

// The grain slides at 2 m/s, and so for 2^2 / (2 friction g) metres.
TEST(a_collider_is_as_rough_as_the_grains_unless_it_says) {
    const struct {
        const char *grains, *plane;
        double friction;
    } cases[] = {{"", "", 0.5}, {"friction: 2 * rough", "", 0.8}, {"", "friction: 1", 1}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        run_open(&run,
                 scene_text(
                     "parameters: {rough: 0.4}\n" ONE_SYSTEM
                     "    emit: [point: {count: 1, position: [0, 0.025, 0], velocity: [2, 0, 0]}]\n"
                     "    forces: [gravity, grains: {%s}]\n    update: [collide_plane: {%s}]\n",
                     cases[i].grains, cases[i].plane),
                 NULL);
        run_steps(&run, 40);
        assert_near(run_floats(&run, "P.x")[0], 2 / (cases[i].friction * G), 0.005);
        run_close(&run);
    }
}

// A grain lies in the hollow between two that are held, on a slope. The contact is 30 degrees from
// upright, so it climbs out when the slope passes 30 degrees plus the angle of friction.
static bool stays_in_its_hollow(double slope, double friction) {
    running run;
    run_open(&run,
             scene_text(ONE_SYSTEM "    emit:\n"
                                   "      - lattice: {size: [0.1, 0, 0], spacing: 0.05001}\n"
                                   "      - point: {count: 1, position: [0, 0.0433, 0]}\n"
                                   "    forces: [gravity: {acceleration: [%g, %g, 0]}, grains: "
                                   "{friction: %g, dimensions: 2}]\n"
                                   "    update: [kernel: {code: 'void main() { if (id < 2u) { P = "
                                   "previousP; vel = vec3(0); } }'}]\n",
                        G * sin(slope * PI / 180), -G * cos(slope * PI / 180), friction),
             NULL);
    run_steps(&run, 120);
    bool stays = fabsf(run_floats(&run, "P.x")[2]) < 0.002;
    run_close(&run);
    return stays;
}

TEST(grains_slip_at_coulombs_angle) {
    for (int i = 0; i < 3; i++) {
        double friction = 0.3 * i;
        double critical = 30 + atan(friction) * 180 / PI;
        require(stays_in_its_hollow(critical - 2, friction));
        require(!stays_in_its_hollow(critical + 2, friction));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_a_tank_rests_at_its_density),
        cmocka_unit_test(water_rests_at_the_longest_substep),
        cmocka_unit_test(slow_a_dam_breaks_as_martin_and_moyce_measured),
        cmocka_unit_test(viscosity_gives_poiseuilles_flow),
        cmocka_unit_test(cohesion_rounds_a_drop_and_keeps_its_momentum),
        cmocka_unit_test(no_drop_passes_through_a_wall),
        cmocka_unit_test(water_that_is_pumped_in_or_born_outside_its_tank_is_calm),
        cmocka_unit_test(grains_and_water_rest_on_a_collider),
        cmocka_unit_test(water_is_as_deep_between_colliders_as_in_a_tank),
        cmocka_unit_test(no_water_stays_caught_under_a_collider_on_the_floor),
        cmocka_unit_test(deep_water_and_tall_piles_bear_their_weight),
        cmocka_unit_test(a_collider_is_as_rough_as_the_grains_unless_it_says),
        cmocka_unit_test(slow_friction_holds_a_heap_still),
        cmocka_unit_test(grains_slip_at_coulombs_angle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
