// Bloom, the tone curve, the background, sRGB and dither.
#include "sprite_fixture.h"

#define SIDE 32

static double linear_of(double byte) {
    double x = byte / 255;
    return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
}

// The mean bytes of a picture of even light.
static mote_vec3 tone_map_flat(sprite_fixture *fixture, mote_vec3 light, tone_settings tone) {
    const framebuffer_level *level = &fixture->framebuffer.levels[0];
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            float *red = framebuffer_row(level, y) + x;
            red[0] = light.x;
            red[level->stride] = light.y;
            red[2 * level->stride] = light.z;
        }
    }
    mote_tone_map(&fixture->framebuffer, &tone, fixture->pixels);

    mote_vec3 sum = {0, 0, 0};
    for (const uint8_t *pixel = fixture->pixels; pixel < fixture->pixels + 3 * SIDE * SIDE;
         pixel += 3)
        sum = mote_vec3_add(sum, mote_vec3_make(pixel[0], pixel[1], pixel[2]));
    return mote_vec3_scale(sum, 1.0f / (SIDE * SIDE));
}

TEST(the_background_comes_out_exactly_and_flat) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, SIDE, SIDE, 1, MOTE_SIMD_BEST);
    for (int byte = 0; byte < 256; byte++) {
        tone_settings tone = {
            7, 0.2f, {(float)linear_of(byte), (float)linear_of(255 - byte), 0}, .curve = TONE_FILM};
        mote_vec3 mean = tone_map_flat(&fixture, mote_vec3_make(0, 0, 0), tone);
        assert_near(mean.x, byte, 0);
        assert_near(mean.y, 255 - byte, 0);
        assert_near(mean.z, 0, 0);
    }
    sprite_fixture_close(&fixture);
}

TEST(dither_shows_levels_between_bytes) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, SIDE, SIDE, 1, MOTE_SIMD_BEST);
    for (int tenths = 0; tenths < 400; tenths++) {
        tone_settings tone = {1, 0, {(float)linear_of(tenths / 10.0), 0, 0}, .curve = TONE_FILM};
        assert_near(tone_map_flat(&fixture, mote_vec3_make(0, 0, 0), tone).x, tenths / 10.0, 0.05);
    }
    sprite_fixture_close(&fixture);
}

TEST(more_light_is_brighter_and_every_colour_ends_white) {
    static const mote_vec3 colors[] = {{1, 0, 0}, {0, 0, 1}, {1, 0.2f, 0.01f}, {1, 1, 1}};
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, SIDE, SIDE, 1, MOTE_SIMD_BEST);

    for (int i = 0; i < COUNT_OF(colors); i++) {
        mote_vec3 before = {0, 0, 0};
        for (int step = -40; step <= 40; step++) {
            tone_settings tone = {.exposure = exp2f((float)step / 4)};
            mote_vec3 mean = tone_map_flat(&fixture, colors[i], tone);
            assert_true(mean.x >= before.x && mean.y >= before.y && mean.z >= before.z);
            before = mean;
        }
        assert_between(MIN(MIN(before.x, before.y), before.z), 254, 255);
    }
    sprite_fixture_close(&fixture);
}

// Middle grey, and light of 1 and of 4. The figures are those of the published formulas.
TEST(each_curve_takes_grey_where_it_should) {
    static const double bytes[][3] = {[TONE_AGX] = {127.6, 202.0, 238.7},
                                      [TONE_ACES] = {91.4, 206.3, 244.5},
                                      [TONE_REINHARD] = {108.9, 187.5, 231.1},
                                      [TONE_NONE] = {117.6, 255, 255}};
    static const float greys[] = {0.18f, 1, 4};
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, SIDE, SIDE, 1, MOTE_SIMD_BEST);

    for (tone_curve curve = TONE_AGX; curve <= TONE_NONE; curve++) {
        tone_settings tone = {.exposure = 1, .curve = curve};
        for (int i = 0; i < 3; i++) {
            mote_vec3 mean =
                tone_map_flat(&fixture, mote_vec3_make(greys[i], greys[i], greys[i]), tone);
            assert_near(mean.x, bytes[curve][i], 0.5);
            assert_near(mean.y, bytes[curve][i], 0.5);
            assert_near(mean.z, bytes[curve][i], 0.5);
        }
        assert_near(mote_vec3_length(tone_map_flat(&fixture, (mote_vec3){0}, tone)), 0, 0);
    }
    sprite_fixture_close(&fixture);
}

TEST(with_no_curve_every_colour_comes_out_exactly) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, SIDE, SIDE, 1, MOTE_SIMD_BEST);
    for (int byte = 0; byte < 256; byte++) {
        mote_vec3 color = {(float)linear_of(byte), (float)linear_of(255 - byte), 1};
        mote_vec3 mean = tone_map_flat(&fixture, color, (tone_settings){1, .curve = TONE_NONE});
        assert_near(mean.x, byte, 0);
        assert_near(mean.y, 255 - byte, 0);
        assert_near(mean.z, 255, 0);
    }
    sprite_fixture_close(&fixture);
}

// Of a colour between red and yellow, in degrees.
static double hue_of(mote_vec3 bytes) {
    double blue = linear_of(bytes.z);
    return 60 * (linear_of(bytes.y) - blue) / (linear_of(bytes.x) - blue);
}

TEST(orange_stays_orange_on_its_way_to_white) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, SIDE, SIDE, 1, MOTE_SIMD_BEST);

    // Its hue is 12 degrees. Clipping, or a curve for each channel, takes it to yellow at 60.
    for (int stop = -4; stop <= 5; stop++) {
        tone_settings tone = {.exposure = exp2f((float)stop)};
        assert_between(hue_of(tone_map_flat(&fixture, mote_vec3_make(1, 0.2f, 0), tone)), 8, 32);
    }
    sprite_fixture_close(&fixture);
}

typedef struct glow {
    moments all;
    double distant; // the light more than a twentieth of the picture's height from the centre
} glow;

// Tone mapping leaves the bloomed light on level 0.
static glow glow_of(int size, float bloom) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, size, size, 2, MOTE_SIMD_BEST);
    fixture.camera.height = 1;
    sprite_fixture_draw_one(&fixture, mote_vec3_make(0, 0, 0), 0.01f, mote_vec3_make(1, 1, 1));
    double drawn = sprite_fixture_measure(&fixture).total;
    mote_tone_map(&fixture.framebuffer, &(tone_settings){.exposure = 1, .bloom = bloom},
                  fixture.pixels);

    glow result = {sprite_fixture_measure(&fixture), 0};
    result.all.total /= drawn;
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++)
            if (hypot(x + 0.5 - size / 2.0, y + 0.5 - size / 2.0) > size / 20.0)
                result.distant += framebuffer_row(&fixture.framebuffer.levels[0], y)[x] / drawn;
    sprite_fixture_close(&fixture);
    return result;
}

TEST(bloom_moves_light_outward_alike_at_every_picture_size_on_threads) {
    assert_near(glow_of(200, 0).distant, 0, 0);

    double distant = glow_of(720, 0.3f).distant;
    assert_between(distant, 0.03, 0.3);
    for (int size = 150; size < 1300; size += size / 2 + 1) {
        glow light = glow_of(size, 0.3f);
        assert_between(light.all.total, 0.98, 1.0001);
        assert_near(light.distant / distant, 1, 0.1);
        assert_near(light.all.x / size, 0, 0.003);
        assert_near(light.all.y / size, 0, 0.003);
    }
}

TEST(the_narrowest_pictures_work_on_threads) {
    static const int sizes[][2] = {
        {1, 1}, {FRAMEBUFFER_MAX_SIZE, 1}, {1, FRAMEBUFFER_MAX_SIZE}, {17, 2}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        sprite_fixture fixture;
        sprite_fixture_open(&fixture, sizes[i][0], sizes[i][1], 2, MOTE_SIMD_BEST);
        sprite_fixture_draw_one(&fixture, mote_vec3_make(0, 0, 0), 1e5f,
                                mote_vec3_make(0, 0.5f, 0));
        mote_tone_map(&fixture.framebuffer, &(tone_settings){.exposure = 1, .bloom = 0.1f},
                      fixture.pixels);

        const uint8_t *last = fixture.pixels + 3 * (fixture.width * fixture.height - 1);
        assert_int_equal(last[0], 0);
        assert_between(last[1], 150, 230);
        sprite_fixture_close(&fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_background_comes_out_exactly_and_flat),
        cmocka_unit_test(dither_shows_levels_between_bytes),
        cmocka_unit_test(more_light_is_brighter_and_every_colour_ends_white),
        cmocka_unit_test(each_curve_takes_grey_where_it_should),
        cmocka_unit_test(with_no_curve_every_colour_comes_out_exactly),
        cmocka_unit_test(orange_stays_orange_on_its_way_to_white),
        cmocka_unit_test(bloom_moves_light_outward_alike_at_every_picture_size_on_threads),
        cmocka_unit_test(the_narrowest_pictures_work_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
