// Where the shapes' surfaces are: for a point that conforms, for drawing, and in their files.
#include "assets.h"
#include "sim/colliders.h"

#include <math.h>
#include <stdio.h>

typedef double distance_function(double x, double y, double z);

static double to_sphere(double x, double y, double z) {
    return sqrt(x * x + y * y + z * z) - 1;
}

static double to_cube(double x, double y, double z) {
    return fmax(fmax(fabs(x), fabs(y)), fabs(z)) - 1;
}

// It lies along x.
static double to_capsule(double x, double y, double z) {
    return to_sphere(fmax(fabs(x) - 1, 0), y, z);
}

static double to_wall(double x, double y, double z) {
    (void)y, (void)z;
    return x;
}

static double to_waves(double x, double y, double z) {
    (void)z;
    return y - 0.3 * sin(x);
}

// The middles of ramp.png's pixels are 2 m apart, and the white one is toward x and -z.
static double to_ramp(double x, double y, double z) {
    return y - fmin(fmax(0.5 + x / 2, 0), 1) * fmin(fmax(0.5 - z / 2, 0), 1);
}

static const struct {
    const char *shape;
    const char *keys;
    distance_function *distance;
    double tolerance;
} shapes[] = {
    {"sphere", "radius: 1", to_sphere, 1e-4},
    {"box", "size: [2, 2, 2]", to_cube, 1e-4},
    {"capsule", "radius: 1, height: 2, rotation: [0, 0, 90]", to_capsule, 1e-4},
    {"height", "height: 0.3 * sin(P.x)", to_waves, 1e-4},
    {"height", "file: ramp.png, size: [4, 1, 4]", to_ramp, 1e-4},
    {"field", "distance: length(P) - 2, scale: 0.5", to_sphere, 2e-3},
    {"field", "file: ball.obj, resolution: 32", to_sphere, 6e-3},
    {"mesh", "file: cube.obj", to_cube, 1e-4},
    {"plane", "normal: [-1, 0, 0]", to_wall, 1e-4},
};

#define CONFORMING_SHAPES 7

TEST(points_conform_to_each_shape_from_both_sides) {
    for (int i = 0; i <= CONFORMING_SHAPES; i++) {
        bool is_plane = i == CONFORMING_SHAPES;
        running run;
        open_collision(&run, "sphere: {count: 200, radius: 3, position: [5, 0, 0]}", "",
                       scene_text("    forces: [drag: {rate: 5}, conform: {position: [5, 0, 0], "
                                  "stiffness: 200, shape: %s, %s}]\n",
                                  is_plane ? "plane" : shapes[i].shape,
                                  is_plane ? "rotation: [0, 0, 90]" : shapes[i].keys));
        run_steps(&run, 240);
        for (int row = 0; row < 200; row++)
            assert_near(shapes[i + is_plane].distance(run_floats(&run, "P.x")[row] - 5,
                                                      run_floats(&run, "P.y")[row],
                                                      run_floats(&run, "P.z")[row]),
                        0, shapes[i].tolerance);
        run_close(&run);
    }
}

// A critically damped spring leaves (1 + w t) e^(-w t) of the way.
TEST(conforming_is_a_damped_spring_that_leaves_sliding_free) {
    running run;
    open_collision(&run, "point: {count: 1, position: [0, 0.5, 0], velocity: [2, 0, 0]}", "",
                   "    integrator: rk4\n    forces: [conform: {shape: plane, stiffness: 4}]\n");
    run_steps(&run, 60);
    assert_near(*run_floats(&run, "P.y"), 0.5 * 3 * exp(-2), 1e-5);
    assert_near(*run_floats(&run, "vel.x"), 2, 0);
    run_close(&run);
}

TEST(an_outline_lies_on_the_surface_where_it_now_is) {
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        running run;
        open_collision(&run, "point: {count: 1}",
                       scene_text("collide_%s: {%s, position: [10 * time, 0, 0]}", shapes[i].shape,
                                  shapes[i].keys),
                       "substeps: 2\n");
        run_steps(&run, 6);
        uint64_t hash = mote_sim_hash(run.sim);

        arena memory = {.context = run.recorder.context};
        mesh_geometry outline;
        mote_vec3 position;
        mote_quat rotation;
        require(mote_collider_outline(run.sim, 0, &memory, &outline));
        float scale = mote_collider_pose(run.sim, 0, &position, &rotation);
        require(outline.parts.triangle_count >= 2 && mote_sim_hash(run.sim) == hash);

        for (int k = 0; k < 3 * outline.parts.triangle_count; k++) {
            uint32_t n = outline.parts.triangles[k];
            mote_vec3 own = {outline.position[0][n], outline.position[1][n],
                             outline.position[2][n]};
            mote_vec3 at = mote_vec3_add_scaled(position, mote_quat_rotate(rotation, own), scale);
            assert_near(shapes[i].distance(at.x - 1, at.y, at.z), 0, shapes[i].tolerance);
        }
        mote_arena_release(&memory);
        run_close(&run);
    }
}

// The points are 0.1 m apart along x, from 0.05 m.
TEST(a_kill_volume_takes_what_is_born_in_it_or_outside_it) {
    const char *const volumes[] = {"collide_sphere: {", "collide_box: {size: [2, 2, 2], ",
                                   "collide_field: {file: cube.obj, resolution: 16, "};
    for (int i = 0; i < 2 * COUNT_OF(volumes); i++) {
        running run;
        open_collision(&run, "point: {count: 25, position: [0.05 + 0.1 * id, 0, 0]}",
                       scene_text("%sresponse: kill, container: %s}", volumes[i / 2],
                                  i % 2 ? "true" : "false"),
                       "");
        run_steps(&run, 1);
        assert_int_equal(run_count(&run), i % 2 ? 10 : 15);
        run_close(&run);
    }
}

// Two boxes overlap from x = 0 to 1, and the first has lost its face at x = -1.
TEST(a_bake_tolerates_holes_and_overlaps) {
    FILE *file = fopen(scratch_path(assets_folder(), "pair.obj"), "w");
    require(file);
    for (int i = 0; i < 16; i++) {
        fprintf(file, "v %d %d %d\n", (i & 1 ? 1 : -1) + (i > 7), i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        if (i % 8 == 7)
            fputs("f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -7 -5 -1 -3\n",
                  file);
    }
    fputs("f -8 -4 -2 -6\n", file);
    fclose(file);

    running run;
    open_collision(&run, "point: {count: 6, position: [id - 2.5, 0, 0]}",
                   "collide_field: {file: pair.obj, resolution: 16, response: kill}", "");
    run_steps(&run, 1);
    assert_int_equal(run_count(&run), 3);
    for (int row = 0; row < 3; row++)
        assert_between(fabs(run_floats(&run, "P.x")[row] - 0.5), 2, 3);
    run_close(&run);
}

static void require_error(const char *update, const char *part) {
    run_setup setup = assets_setup();
    mote_error error = scene_error(collision_scene("point: {count: 1}", update, ""), &setup);
    expect_file_error(error, "scene.yaml:5", part);
}

TEST(a_missing_empty_or_cut_off_file_is_named_with_its_line) {
    static const uint8_t stl[84 + 70] = {[80] = 2};
    size_t size;
    const char *png = scratch_read(assets_folder(), "ridge.png", &size);
    scratch_write_bytes(assets_folder(), "cut.png", png, size - 20);
    scratch_write_bytes(assets_folder(), "cut.vf", scratch_read(assets_folder(), "ground.vf", NULL),
                        99);
    scratch_write_bytes(assets_folder(), "cut.stl", stl, sizeof stl);
    scratch_write(assets_folder(), "cut.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nv 1 1");

    const char *const uses[][2] = {
        {"mesh", "obj"}, {"mesh", "stl"}, {"field", "stl"}, {"field", "vf"}, {"height", "png"}};
    const char *const faults[] = {"missing", "empty", "cut"};
    for (int i = 0; i < COUNT_OF(uses); i++) {
        for (int k = 0; k < COUNT_OF(faults); k++) {
            char name[32];
            snprintf(name, sizeof name, "%s.%s", faults[k], uses[i][1]);
            if (k == 1)
                scratch_write(assets_folder(), name, "");
            require_error(scene_text("collide_%s: {file: %s}", uses[i][0], name), name);
        }
    }
}

TEST(a_shape_that_makes_no_sense_is_an_error) {
    scratch_write(assets_folder(), "flat.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
    require_error("collide_mesh", "needs a `file`");
    require_error("collide_mesh: {file: flat.obj}", "has 0 triangles with an area");
    require_error("collide_field", "either a `file` or a `distance`");
    require_error("collide_field: {file: cube.obj, distance: P.y}", "either a `file`");
    require_error("collide_field: {file: open.obj, container: true}", "encloses no cell");
    require_error("collide_field: {file: ground.vf}", "give `bounds`");
    require_error("collide_field: {distance: P.y, resolution: 9}", "`resolution` means nothing");
    require_error("collide_field: {file: cube.obj, resolution: 4000}", "256");
    require_error("collide_field: {distance: P}", "vec3");
    require_error("collide_height: {file: ground.vf}", "is no height field");
    require_error("collide_height: {file: flat.png, thickness: 1}", "`thickness` means nothing");
}

TEST(faulty_points_are_removed_and_stall_nothing) {
    running run;
    open_collision(
        &run, "point: {count: 2, position: [0, 3, 0]}",
        "kernel: {code: 'void main() { P.x /= float(id); }'}, collide_mesh: {file: "
        "ball.obj}, collide_field: {distance: P.y}, collide_height: {height: 0}, collide_box",
        "");
    run_steps(&run, 2);
    assert_int_equal(run_count(&run), 1);
    assert_int_equal(mote_sim_points(run.sim, NULL)->non_finite, 1);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_conform_to_each_shape_from_both_sides),
        cmocka_unit_test(conforming_is_a_damped_spring_that_leaves_sliding_free),
        cmocka_unit_test(an_outline_lies_on_the_surface_where_it_now_is),
        cmocka_unit_test(a_kill_volume_takes_what_is_born_in_it_or_outside_it),
        cmocka_unit_test(a_bake_tolerates_holes_and_overlaps),
        cmocka_unit_test(a_missing_empty_or_cut_off_file_is_named_with_its_line),
        cmocka_unit_test(a_shape_that_makes_no_sense_is_an_error),
        cmocka_unit_test(faulty_points_are_removed_and_stall_nothing),
    };
    return cmocka_run_group_tests(tests, assets_open, assets_close);
}
