// The host's images, meshes and depths, in place of a scene's files.
#include "mote/replace.h"
#include "support/scenes.h"

static mote_error error;

// The size of hills.png.
#define SIDE_X 8
#define SIDE_Y 8

#define HEIGHTS                                                                                  \
    ONE_SYSTEM "    attributes: {seen: vec2}\n"                                                  \
               "    emit: [point: {count: 1, speed: 0, position: [0, 5, -9]}]\n"                 \
               "    forces: [gravity]\n"                                                         \
               "    update:\n"                                                                   \
               "      - collide_height: {file: hills.png, size: [2, 4, 2], bounce: 0}\n"         \
               "      - kernel:\n"                                                               \
               "          uniforms: {map: {file: hills.png, filter: nearest}}\n"                 \
               "          code: |\n"                                                             \
               "            uniform sampler2D map;\n"                                            \
               "            void main() { seen = vec2(texture(map, vec2(0, 1)).r, texture(map, " \
               "vec2(0)).g); }\n"

static const run_setup beside_files = {.path = PROJECT_ROOT "/tests/faults/scenes/a.yaml"};

TEST(an_image_replaces_a_height_map_and_a_sampler_of_one_sim) {
    float pixels[SIDE_Y][SIDE_X];
    for (int i = 0; i < SIDE_X * SIDE_Y; i++)
        pixels[i / SIDE_X][i % SIDE_X] = i < SIDE_X ? 1.125f : 0.25f;
    mote_image image = {SIDE_X, SIDE_Y, MOTE_PIXEL_GRAY_FLOAT, pixels};

    running run;
    run_open(&run, HEIGHTS, &beside_files);
    mote_sim *other = mote_sim_create(run.effect, NULL, &error);
    require_ok(mote_sim_replace_image(run.sim, "hills.png", &image, &error), error);
    long allocations = run.recorder.allocations;
    require_ok(mote_sim_replace_image(run.sim, "hills.png", &image, &error), error);
    assert_int_equal(run.recorder.allocations, allocations);
    run_steps(&run, 90);
    assert_near(run_points(&run)->y[0], 4.5, 0.01);
    assert_near(run_floats(&run, "seen.x")[0], 1.125, 0);
    assert_near(run_floats(&run, "seen.y")[0], 0.25, 0);

    uint64_t as_written = hash_after(HEIGHTS, &beside_files, 90);
    require_ok(mote_sim_seek(other, 1.5, &error) && mote_sim_restart(run.sim, NULL, &error), error);
    run_steps(&run, 90);
    require(mote_sim_hash(other) == as_written && mote_sim_hash(run.sim) == as_written);

    require(!mote_sim_replace_image(run.sim, "hill.png", &image, &error));
    assert_contains(error.message, "hills.png");
    pixels[1][2] = NAN;
    require(!mote_sim_replace_image(run.sim, "hills.png", &image, &error));
    assert_contains(error.message, "pixel 2, 1");
    image.width--;
    require(!mote_sim_replace_image(run.sim, "hills.png", &image, &error));
    assert_contains(error.message, "pixels, and this image");
    mote_sim_destroy(other);
    run_close(&run);
}

TEST(a_mesh_of_the_hosts_emits_by_its_own_areas) {
    const mote_vec3 vertices[] = {{0, 7, 0}, {0, 7, 1}, {1, 7, 0}, {0, 9, 0}, {0, 9, 3}, {1, 9, 0}};
    uint32_t indices[15] = {0, 1, 2, 3, 4, 5};
    mote_mesh_desc given = mote_mesh_defaults();
    given.positions = vertices;
    given.vertex_count = 6;
    given.indices = indices;
    given.triangle_count = 2;

    running run;
    run_open(&run,
             ONE_SYSTEM
             "    attributes: {N: vec3}\n    emit: [mesh: {file: tetrahedron.obj, count: 4000}]\n",
             &beside_files);
    require_ok(mote_sim_replace_mesh(run.sim, "tetrahedron.obj", &given, &error), error);
    int high = 0;
    for (int row = 0; row < run_count(&run); row++) {
        high += run_points(&run)->y[row] > 8;
        assert_near(fabsf(run_points(&run)->y[row] - 8), 1, 1e-5);
        assert_near(run_floats(&run, "N.y")[row], 1, 1e-5);
    }
    assert_near(high, 3000, 120);

    indices[4] = 6;
    require(!mote_sim_replace_mesh(run.sim, "tetrahedron.obj", &given, &error));
    assert_contains(error.message, "triangle 1");
    given.triangle_count = 5;
    require(!mote_sim_replace_mesh(run.sim, "tetrahedron.obj", &given, &error));
    assert_contains(error.message, "room for 4");
    run_close(&run);
}

#define WIDTH 400
#define HEIGHT 300

// The floor at y = 0, from a level camera 2 m above it, with a post 3 m ahead in the middle.
TEST(particles_bounce_off_a_floor_in_the_depths_and_pass_behind_a_post) {
    static float depths[HEIGHT][WIDTH];
    mote_camera camera = mote_camera_defaults();
    camera.position = mote_vec3_make(0, 2, 8);
    camera.target = mote_vec3_make(0, 2, 0);
    camera.fov = 90;
    for (int y = 0; y < HEIGHT; y++) {
        float drop = ((float)y + 0.5f - HEIGHT / 2.0f) / (HEIGHT / 2.0f);
        for (int x = 0; x < WIDTH; x++)
            depths[y][x] = x > 180 && x < 220 ? 3 : drop > 0 ? 2 / drop : INFINITY;
    }

    running run;
    run_open(&run,
             ONE_SYSTEM "    events: [collision]\n"
                        "    emit: [line: {count: 3, steps: 3, from: [-4, 0, 0], to: [4, 0, 0], "
                        "position: [0, 1, 0], "
                        "speed: 2, direction: [0, -1, 0], spread: 0}]\n"
                        "    update: [collide_depth: {bounce: 0.5}]\n",
             NULL);
    require_ok(mote_sim_set_depths(run.sim, &camera,
                                   &(mote_image){WIDTH, HEIGHT, MOTE_PIXEL_GRAY_FLOAT, depths},
                                   &error),
               error);
    run_seek(&run, 1);
    assert_int_equal(run_points(&run)->event_count, 2);
    assert_near(run_points(&run)->events[0].normal[1], 1, 1e-4);
    for (int row = 0; row < 3; row++) {
        assert_near(run_floats(&run, "vel.y")[row], row == 1 ? -2 : 1, 1e-3);
        assert_near(run_points(&run)->y[row], row == 1 ? -1 : 0.5, 0.04);
    }
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_replaces_a_height_map_and_a_sampler_of_one_sim),
        cmocka_unit_test(a_mesh_of_the_hosts_emits_by_its_own_areas),
        cmocka_unit_test(particles_bounce_off_a_floor_in_the_depths_and_pass_behind_a_post),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
