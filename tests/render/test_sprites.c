// A sprite has the light, position and spread of its disc, on any threads and instruction set.
#include "sprite_fixture.h"

static const mote_vec3 white = {1, 1, 1};

static double disc_area(double diameter) {
    return PI * diameter * diameter / 4;
}

// Pixels are too coarse to measure a small sprite's spread, so compare each with the formula.
static void check_bump(const sprite_fixture *fixture, mote_vec3 centre, double size) {
    double radius = fmax(sqrt(3) * size / 2, 2);
    double peak = 5 * disc_area(size) / disc_area(2 * radius);
    for (int row = 0; row < fixture->height; row++) {
        for (int column = 0; column < fixture->width; column++) {
            double x = (column + 0.5 - fixture->width / 2.0 - centre.x) / radius;
            double y = (fixture->height / 2.0 - row - 0.5 - centre.y) / radius;
            double root = fmax(1 - x * x - y * y, 0);
            assert_near(framebuffer_row(&fixture->framebuffer.levels[0], row)[column] / peak,
                        root * root * root * root, 1e-4);
        }
    }
}

TEST(a_sprite_has_the_light_of_its_disc_at_any_size_and_position) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, 301, 283, 1, MOTE_SIMD_BEST);

    for (int i = 0; i < 200; i++) {
        float size = 0.01f * powf(1.048f, (float)i); // up to 113 pixels
        mote_vec3 position = {fmodf(0.618f * (float)i, 9), fmodf(0.377f * (float)i, 7), 0};
        sprite_fixture_draw_one(&fixture, position, size, white);

        moments light = sprite_fixture_measure(&fixture);
        assert_near(light.total / disc_area(size), 1, 0.005);
        assert_near(light.x, position.x, 0.02);
        assert_near(light.y, position.y, 0.02);

        // A disc's variance is a sixteenth of its squared diameter.
        if (size > 4) {
            assert_near(light.x_variance / (size * size / 16), 1, 0.01);
            assert_near(light.y_variance / (size * size / 16), 1, 0.01);
        } else {
            check_bump(&fixture, position, size);
        }
    }
    sprite_fixture_close(&fixture);
}

TEST(a_point_keeps_its_light_wherever_it_falls_in_a_pixel) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, 8, 8, 1, MOTE_SIMD_BEST);
    for (int y = 0; y < 32; y++) {
        for (int x = 0; x < 32; x++) {
            sprite_fixture_draw_one(&fixture, mote_vec3_make((float)x / 32, (float)y / 32, 0), 0.1f,
                                    white);
            assert_near(sprite_fixture_measure(&fixture).total / disc_area(0.1), 1, 0.005);
        }
    }
    sprite_fixture_close(&fixture);
}

TEST(a_growing_sprite_never_jumps) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, 96, 96, 1, MOTE_SIMD_BEST);
    static float before[96][96];

    for (int step = 0; step < 1000; step++) {
        sprite_fixture_draw_one(&fixture, mote_vec3_make(0.3f, 0.7f, 0), powf(1.004f, (float)step),
                                white);
        double peak = sprite_fixture_measure(&fixture).peak;

        double change = 0;
        for (int y = 0; y < 96; y++) {
            const float *row = framebuffer_row(&fixture.framebuffer.levels[0], y);
            for (int x = 0; x < 96; x++)
                change = fmax(change, fabsf(row[x] - before[y][x]));
            memcpy(before[y], row, sizeof before[y]);
        }
        if (step > 0)
            assert_between(change / peak, 0, 0.08);
    }
    sprite_fixture_close(&fixture);
}

TEST(the_edges_of_the_picture_only_crop) {
    sprite_fixture small, large;
    sprite_fixture_open(&small, 70, 38, 1, MOTE_SIMD_BEST);
    sprite_fixture_open(&large, 70 + 128, 38 + 128, 1, MOTE_SIMD_BEST);
    cloud points = cloud_create(3000, 1);
    cloud_scatter(&points, 0, -100, 100);
    cloud_scatter(&points, 1, -80, 80);
    for (int i = 0; i < points.sprites.count; i++)
        points.columns[7][i] = i % 20 ? (float)(i % 9) : (float)i / 30;

    sprite_fixture_draw(&small, &points.sprites);
    sprite_fixture_draw(&large, &points.sprites);
    for (int y = 0; y < small.height; y++) {
        for (int x = 0; x < small.width; x++) {
            float expected = framebuffer_row(&large.framebuffer.levels[0], y + 64)[x + 64];
            assert_near(framebuffer_row(&small.framebuffer.levels[0], y)[x], expected,
                        1e-4 * expected);
        }
    }

    cloud_destroy(&points);
    sprite_fixture_close(&small);
    sprite_fixture_close(&large);
}

TEST(perspective_divides_by_depth) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, 200, 100, 1, MOTE_SIMD_BEST);
    fixture.camera = mote_camera_defaults();
    fixture.camera.position = mote_vec3_make(5, 1, 0);
    fixture.camera.target = mote_vec3_make(0, 1, 0);
    fixture.camera.fov = 90;

    // Looking along -x, the right is -z, and a metre at a depth of 10 is 5 pixels.
    sprite_fixture_draw_one(&fixture, mote_vec3_make(-5, 4, -8), 1, white);
    moments light = sprite_fixture_measure(&fixture);
    assert_near(light.x, 40, 0.01);
    assert_near(light.y, 15, 0.01);
    assert_near(light.total / disc_area(5), 1, 0.005);

    sprite_fixture_draw_one(&fixture, mote_vec3_make(6, 1, 0), 1, white);
    assert_near(sprite_fixture_measure(&fixture).total, 0, 0);
    sprite_fixture_close(&fixture);
}

TEST(a_sprite_fades_before_it_reaches_the_camera) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, 64, 64, 1, MOTE_SIMD_BEST);
    fixture.camera = mote_camera_defaults();

    double before = 5.0 / 3;
    for (int step = 0; step <= 200; step++) {
        sprite_fixture_draw_one(&fixture, mote_vec3_make(0, 0, 7 + (float)step / 50), 1, white);
        double peak = sprite_fixture_measure(&fixture).peak;
        assert_near(peak, before, 0.12);
        before = peak;
    }
    assert_near(before, 0, 0);
    sprite_fixture_close(&fixture);
}

TEST(a_sprite_far_larger_than_the_picture_fills_it) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, 33, 17, 1, MOTE_SIMD_BEST);
    for (int power = 3; power < 38; power++) {
        sprite_fixture_draw_one(&fixture, mote_vec3_make(0, 0, 0), powf(10, (float)power), white);
        assert_near(sprite_fixture_measure(&fixture).total / (33 * 17), 5.0 / 3, 0.15);
    }
    sprite_fixture_close(&fixture);
}

TEST(columns_scale_colour_light_and_size) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, 32, 32, 1, MOTE_SIMD_BEST);
    cloud points = cloud_create(1, 2);
    const float values[COLUMNS] = {0, 0, 0, 0.5f, 3, 0.1f, 0.25f, 3};
    for (int k = 0; k < COLUMNS; k++)
        points.columns[k][0] = values[k];
    points.sprites.tint[0] = 4;

    sprite_fixture_draw(&fixture, &points.sprites);
    assert_near(sprite_fixture_measure(&fixture).total / disc_area(6), 4 * 0.5 * 0.25, 0.002);

    const framebuffer_level *level = &fixture.framebuffer.levels[0];
    const float *red = framebuffer_row(level, 16) + 16;
    assert_near(red[level->stride] / red[0], 3 / 2.0, 1e-6);
    assert_near(red[2 * level->stride] / red[0], 0.1 / 2, 1e-6);

    cloud_destroy(&points);
    sprite_fixture_close(&fixture);
}

TEST(every_point_of_several_batches_is_drawn_with_no_allocation_on_threads) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, 300, 200, 2, MOTE_SIMD_BEST);
    cloud points = cloud_create(2 * 262144 + 1, 0.1f);
    cloud_scatter(&points, 0, -140, 140);
    cloud_scatter(&points, 1, -90, 90);

    long allocations = fixture.recorder.allocations;
    sprite_fixture_draw(&fixture, &points.sprites);
    assert_near(sprite_fixture_measure(&fixture).total / disc_area(0.1) / points.sprites.count, 1,
                1e-4);
    mote_tone_map(&fixture.framebuffer, &(tone_settings){.exposure = 1, .bloom = 0.1f},
                  fixture.pixels);
    assert_int_equal(fixture.recorder.allocations, allocations);

    cloud_destroy(&points);
    sprite_fixture_close(&fixture);
}

// Sizes over all levels, points around the camera, and in every column values that make no sense.
static cloud hostile_cloud(void) {
    static const float odd[] = {NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e-42f, -1, 0};
    cloud points = cloud_create(20011, 0.02f);
    for (int k = 0; k < COLUMNS; k++)
        cloud_scatter(&points, k, k < 3 ? -11 : 0, k < 3 ? 11 : 1);
    for (int i = 0; i < 20011; i += 7)
        points.columns[7][i] *= (float)(i % 200);

    for (int i = 0; i < 64; i++) {
        float value = odd[i / COLUMNS];
        bool floods = i % COLUMNS >= 3 && value > 1; // it would hide all else
        points.columns[i % COLUMNS][100 * i + 1] = value;
        points.columns[6][100 * i + 1] *= floods ? 0 : 1;
    }
    return points;
}

static void draw_hostile(sprite_fixture *fixture, const cloud *points, int threads,
                         mote_simd simd) {
    sprite_fixture_open(fixture, 211, 135, threads, simd);
    fixture->camera = mote_camera_defaults();
    for (int frame = 0; frame < 2; frame++) {
        sprite_fixture_draw(fixture, &points->sprites);
        mote_tone_map(&fixture->framebuffer,
                      &(tone_settings){0.3f, 0.2f, {0.01f, 0.02f, 0.1f}, .is_transparent = false},
                      fixture->pixels);
    }
}

TEST(all_threads_and_instruction_sets_give_the_same_bits) {
    cloud points = hostile_cloud();
    sprite_fixture reference;
    draw_hostile(&reference, &points, 1, MOTE_SIMD_SCALAR);
    assert_between(sprite_fixture_measure(&reference).total / (211 * 135), 0.1, 100);

    FOR_EACH_SIMD(simd) {
        for (int threads = 2; threads <= 7; threads += 5) {
            sprite_fixture fixture;
            draw_hostile(&fixture, &points, threads, simd);
            assert_memory_equal(fixture.pixels, reference.pixels, (size_t)211 * 135 * 3);

            const framebuffer_level *ours = &fixture.framebuffer.levels[0];
            const framebuffer_level *theirs = &reference.framebuffer.levels[0];
            for (int row = 0; row < 3 * fixture.height; row++)
                assert_memory_equal(ours->origin + row * ours->stride,
                                    theirs->origin + row * theirs->stride, 211 * sizeof(float));
            sprite_fixture_close(&fixture);
        }
    }
    sprite_fixture_close(&reference);
    cloud_destroy(&points);
}

TEST(infinite_light_is_white) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, 16, 16, 1, MOTE_SIMD_BEST);
    sprite_fixture_draw_one(&fixture, mote_vec3_make(0, 0, 0), INFINITY,
                            mote_vec3_make(INFINITY, NAN, -1));
    mote_tone_map(&fixture.framebuffer, &(tone_settings){.exposure = 3e38f, .bloom = 0.5f},
                  fixture.pixels);
    for (int i = 0; i < 16 * 16 * 3; i++)
        assert_int_equal(fixture.pixels[i], 255);
    sprite_fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sprite_has_the_light_of_its_disc_at_any_size_and_position),
        cmocka_unit_test(a_point_keeps_its_light_wherever_it_falls_in_a_pixel),
        cmocka_unit_test(a_growing_sprite_never_jumps),
        cmocka_unit_test(the_edges_of_the_picture_only_crop),
        cmocka_unit_test(perspective_divides_by_depth),
        cmocka_unit_test(a_sprite_fades_before_it_reaches_the_camera),
        cmocka_unit_test(a_sprite_far_larger_than_the_picture_fills_it),
        cmocka_unit_test(columns_scale_colour_light_and_size),
        cmocka_unit_test(every_point_of_several_batches_is_drawn_with_no_allocation_on_threads),
        cmocka_unit_test(all_threads_and_instruction_sets_give_the_same_bits),
        cmocka_unit_test(infinite_light_is_white),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
