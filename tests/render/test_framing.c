// Automatic cameras, sizes and exposures, judged through the maths library's own projections.
#include "sprite_fixture.h"

#include "render/camera/percentile.h"
#include "render/camera/samples.h"

#define ASPECT (16.0f / 9)

static const auto_framing all_automatic = {true, true, .height = true};

static cloud box_of(int count, mote_vec3 centre, mote_vec3 half) {
    cloud points = cloud_create(count, 0);
    cloud_scatter(&points, 0, centre.x - half.x, centre.x + half.x);
    cloud_scatter(&points, 1, centre.y - half.y, centre.y + half.y);
    cloud_scatter(&points, 2, centre.z - half.z, centre.z + half.z);
    return points;
}

static void frame_layers(const cloud *layers, int count, auto_framing automatic,
                         mote_camera *camera) {
    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    framing_samples samples = {.memory = {.context = recorder.context}};
    for (int i = 0; i < count; i++)
        require(mote_add_framing_samples(&samples, 0, i, &layers[i].sprites, 1));
    require(mote_auto_frame(&samples, ASPECT, automatic, camera));
    mote_arena_release(&samples.memory);
    host_close(&recorder);
}

// The share of the points in the picture, and the share of its width and height that they span.
typedef struct coverage {
    double seen, width, height;
} coverage;

static coverage coverage_of(const cloud *points, const mote_camera *camera) {
    float top = camera->height / 2;
    mote_mat4 onto = camera->projection == MOTE_PROJECTION_PERSPECTIVE
                         ? mote_mat4_perspective(mote_radians(camera->fov), ASPECT, 1e-9f, INFINITY)
                         : mote_mat4_orthographic(-top * ASPECT, top * ASPECT, -top, top, 0, 1e9f);
    mote_mat4 turn = mote_mat4_look_at(camera->position, camera->target, camera->up);

    int seen = 0;
    mote_vec3 low = {1, 1, 1}, high = {-1, -1, -1};
    for (int i = 0; i < points->sprites.count; i++) {
        mote_vec3 local = mote_mat4_point(turn, sample_position(&points->sprites, i));
        mote_vec4 clip = mote_mat4_mul_vec4(onto, mote_vec4_from_vec3(local, 1));
        mote_vec3 at = mote_vec3_scale(mote_vec4_xyz(clip), 1 / clip.w);
        if (local.z < 0 && fabsf(at.x) < 1 && fabsf(at.y) < 1) {
            seen++;
            low = mote_vec3_min(low, at);
            high = mote_vec3_max(high, at);
        }
    }
    return (coverage){(double)seen / points->sprites.count, (high.x - low.x) / 2,
                      (high.y - low.y) / 2};
}

TEST(percentiles_follow_the_weights) {
    const weighted items[] = {{3, 1}, {-2, 2}, {1e30f, 0}, {-0.5f, 3}, {3.0000002f, 4}, {-9, 0}};
    assert_near(mote_percentile(items, 6, 0.01), -2, 0);
    assert_near(mote_percentile(items, 6, 0.21), -0.5, 0);
    assert_near(mote_percentile(items, 6, 0.55), 3, 0);
    assert_near(mote_percentile(items, 6, 0.999), 3.0000002f, 0);
    assert_near(mote_percentile(items, 0, 0.5), 0, 0);
}

TEST(solids_sheets_and_lines_fill_the_picture_at_any_scale) {
    static const mote_vec3 shapes[] = {{1, 1, 1}, {9, 1, 1}, {1, 1, 0}, {1, 0, 1},
                                       {0, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 6 * COUNT_OF(shapes); i++) {
        mote_vec3 half = shapes[i / 6];
        float scale = powf(1000, (float)(i / 2 % 3 - 1));
        cloud points = box_of(2000, mote_vec3_scale(mote_vec3_make(50, -20, 7), scale),
                              mote_vec3_scale(half, scale));
        mote_camera camera = mote_camera_defaults();
        camera.projection = i % 2 ? MOTE_PROJECTION_ORTHOGRAPHIC : MOTE_PROJECTION_PERSPECTIVE;
        frame_layers(&points, 1, all_automatic, &camera);

        coverage shown = coverage_of(&points, &camera);
        assert_between(shown.seen, 0.995, 1);
        assert_between(fmax(shown.width, shown.height), 0.8, 1);

        // A sheet is not seen edge on.
        mote_vec3 side = mote_vec3_normalize(mote_vec3_sub(camera.position, camera.target));
        if (half.x + half.y + half.z == 2)
            assert_between(fabsf(mote_vec3_dot(side, mote_vec3_sub((mote_vec3){1, 1, 1}, half))),
                           0.6, 1.001);
        cloud_destroy(&points);
    }
}

TEST(outliers_and_unseen_points_do_not_widen_the_frame) {
    cloud points = box_of(5000, mote_vec3_make(0, 0, 0), mote_vec3_make(1, 1, 1));
    for (int i = 0; i < 5000; i += 1000) {
        points.columns[0][i] = 1e6f;
        points.columns[1][i + 1] = NAN;
    }
    for (int i = 2; i < 5000; i += 10) {
        points.columns[1][i] = -100;
        points.columns[6][i] = 0;
    }

    mote_camera camera = mote_camera_defaults();
    frame_layers(&points, 1, all_automatic, &camera);
    coverage shown = coverage_of(&points, &camera);
    assert_between(shown.seen, 0.89, 0.9);
    assert_between(shown.height, 0.8, 1);
    cloud_destroy(&points);
}

TEST(a_thin_tail_does_not_shrink_the_body) {
    cloud points = box_of(5000, mote_vec3_make(0, 0, 0), mote_vec3_make(1, 1, 1));
    for (int i = 0; i < 5000; i += 50)
        points.columns[1][i] = -(float)i / 100;

    mote_camera camera = mote_camera_defaults();
    frame_layers(&points, 1, all_automatic, &camera);
    points.sprites.count = 50; // these all lie in the body
    coverage shown = coverage_of(&points, &camera);
    assert_near(shown.seen, 1, 0);
    assert_between(shown.height, 0.5, 1);
    cloud_destroy(&points);
}

TEST(a_pattern_in_the_rows_hides_nothing) {
    cloud points = box_of(65536, mote_vec3_make(0, 0, 0), mote_vec3_make(1, 1, 1));
    for (int i = 5; i < 65536; i += 8)
        points.columns[1][i] += 20;

    mote_camera camera = mote_camera_defaults();
    frame_layers(&points, 1, all_automatic, &camera);
    assert_between(coverage_of(&points, &camera).seen, 0.995, 1);
    cloud_destroy(&points);
}

TEST(a_layer_of_one_point_counts_beside_a_crowd) {
    cloud layers[] = {box_of(20000, mote_vec3_make(0, 0, 0), mote_vec3_make(1, 1, 1)),
                      box_of(1, mote_vec3_make(0, 30, 0), mote_vec3_make(0, 0, 0))};
    mote_camera camera = mote_camera_defaults();
    frame_layers(layers, 2, all_automatic, &camera);
    for (int i = 0; i < 2; i++) {
        assert_near(coverage_of(&layers[i], &camera).seen, 1, 0);
        cloud_destroy(&layers[i]);
    }
}

TEST(what_the_scene_fixes_stays_fixed) {
    cloud points = box_of(2000, mote_vec3_make(4, 0, 0), mote_vec3_make(1, 1, 1));
    const mote_camera original = mote_camera_defaults();

    mote_camera camera = original;
    frame_layers(&points, 1, (auto_framing){.position = true}, &camera);
    assert_memory_equal(&camera.target, &original.target, sizeof original.target);
    assert_between(coverage_of(&points, &camera).seen, 0.995, 1);

    camera = original;
    frame_layers(&points, 1, (auto_framing){.target = true}, &camera);
    assert_memory_equal(&camera.position, &original.position, sizeof original.position);
    assert_near(mote_vec3_distance(camera.target, mote_vec3_make(4, 0, 0)), 0, 0.05);

    camera = original;
    camera.projection = MOTE_PROJECTION_ORTHOGRAPHIC;
    frame_layers(&points, 1, (auto_framing){.height = true}, &camera);
    assert_between(camera.height * ASPECT / 2, 5, 6);
    cloud_destroy(&points);
}

// Makes a picture with everything automatic. Returns its mean light, and sets its brightest byte.
static double automatic_picture(cloud *points, int height, int *brightest) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, height * 16 / 9, height, 2, MOTE_SIMD_BEST);
    fixture.camera = mote_camera_defaults();
    framing_samples samples = {.memory = {.context = fixture.recorder.context}};
    points->sprites.size = 0;
    require(mote_add_framing_samples(&samples, 0, 0, &points->sprites, 1));
    require(mote_auto_frame(&samples, ASPECT, all_automatic, &fixture.camera));

    view eye = view_of(&fixture.camera);
    tone_settings tone = {.bloom = 0.1f};
    require(mote_auto_size(&samples, 0, &eye, &points->sprites.size, &(float){0}));
    require(mote_auto_expose(&samples, fixture.recorder.context, &eye, ASPECT, &tone.exposure));
    mote_arena_release(&samples.memory);

    sprite_fixture_draw(&fixture, &points->sprites);
    double light =
        sprite_fixture_measure(&fixture).total * tone.exposure / (fixture.width * fixture.height);
    mote_tone_map(&fixture.framebuffer, &tone, fixture.pixels);
    *brightest = 0;
    for (int i = 0; i < 3 * fixture.width * fixture.height; i++)
        *brightest = MAX(*brightest, fixture.pixels[i]);
    sprite_fixture_close(&fixture);
    return light;
}

TEST(slow_any_number_of_points_is_well_exposed_at_any_size_on_threads) {
    for (int count = 1; count <= 1000000; count *= 100) {
        cloud points = box_of(count, mote_vec3_make(3, 2, 1), mote_vec3_make(1, 1, 1));
        points.sprites.tint[0] = points.sprites.tint[1] = points.sprites.tint[2] = 0.001f;

        int brightest;
        double small = automatic_picture(&points, 90, &brightest);
        double large = automatic_picture(&points, 720, &brightest);
        assert_near(small / large, 1, 0.01);
        assert_between(large, count > 100 ? 0.03 : 1e-4, 0.6);
        assert_between(brightest, 220, 255);
        cloud_destroy(&points);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_follow_the_weights),
        cmocka_unit_test(solids_sheets_and_lines_fill_the_picture_at_any_scale),
        cmocka_unit_test(outliers_and_unseen_points_do_not_widen_the_frame),
        cmocka_unit_test(a_thin_tail_does_not_shrink_the_body),
        cmocka_unit_test(a_pattern_in_the_rows_hides_nothing),
        cmocka_unit_test(a_layer_of_one_point_counts_beside_a_crowd),
        cmocka_unit_test(what_the_scene_fixes_stays_fixed),
        cmocka_unit_test(slow_any_number_of_points_is_well_exposed_at_any_size_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
