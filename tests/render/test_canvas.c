// What lies behind the particles: backdrops, layers that multiply, and trails.
#include "support/scenes.h"
#include "support/scratch.h"

#include "mote/image_io.h"
#include "mote/render.h"

#include <math.h>

#define SIDE 64 // pixels
#define MIDDLE 32

// Eight pixels to the metre. It leaves its YAML mapping unclosed.
#define FRONT                                                                                 \
    "camera: {position: [0, 0, 9], target: [0, 0, 0], projection: orthographic, height: 8}\n" \
    "render: {tonemap: none, "

typedef struct picture {
    float light[SIDE][SIDE][4];
} picture;

// The last of the frames that lead up to `seconds`.
static picture play(const char *text, run_setup setup, double seconds, int frames) {
    running run;
    mote_error error;
    mote_sim_desc sim = mote_sim_defaults();
    sim.interpolate = true;
    setup.sim = &sim;
    run_open(&run, text, &setup);
    mote_renderer_desc desc = {sizeof desc, SIDE, SIDE, .seconds = 1};
    mote_renderer *renderer = mote_renderer_create(run.sim, &desc, &error);
    require_ok(renderer, error);

    picture found;
    for (int i = 0; i <= frames; i++) {
        run_seek(&run, i == frames ? seconds : seconds * i / frames);
        const mote_passes *passes = mote_render_passes(renderer, run.sim, 0, 60, &error);
        require_ok(passes, error);
        memcpy(&found, passes->color.pixels, sizeof found);
    }
    mote_renderer_destroy(renderer);
    run_close(&run);
    return found;
}

static picture still(const char *text) {
    return play(text, (run_setup){0}, 0, 0);
}

#define NOTHING ONE_SYSTEM "    emit: [point: {count: 1}]\n    draw: []\n"

TEST(a_gradient_runs_from_the_top_down) {
    picture found = still(FRONT "background: {gradient: [[1, 0, 0], [0, 0, 1]]}}\n" NOTHING);
    for (int y = 0; y < SIDE; y++) {
        assert_near(found.light[y][y][0], 1 - (y + 0.5) / SIDE, 0.003);
        assert_near(found.light[y][y][2], (y + 0.5) / SIDE, 0.003);
    }
}

// Of an image twice as wide as the picture, the middle half shows. Its stripes are too fine to.
TEST(an_image_is_cropped_to_cover_the_picture_and_averaged) {
    static uint8_t pixels[4 * SIDE][8 * SIDE][3];
    for (int y = 0; y < 4 * SIDE; y++)
        for (int x = 0; x < 8 * SIDE; x++)
            memcpy(pixels[y][x],
                   (uint8_t[]){x < 3 * SIDE ? 255 : 0, y < SIDE ? 255 : 0, x % 4 ? 0 : 255}, 3);

    scratch folder;
    host recorder;
    scratch_open(&folder);
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    mote_image image = {8 * SIDE, 4 * SIDE, MOTE_PIXEL_RGB8, pixels};
    require(mote_image_save(recorder.context, &image, scratch_path(&folder, "sky.png"), NULL));
    picture found = play(FRONT "background: {image: sky.png}}\n" NOTHING,
                         (run_setup){.path = scratch_path(&folder, "scene.yaml")}, 0, 0);
    host_close(&recorder);
    scratch_close(&folder);

    for (int i = 0; i < SIDE; i++) {
        assert_near(found.light[i][i][0], i < SIDE / 4, 1e-4);
        assert_near(found.light[i][i][1], i < SIDE / 4, 1e-4);
        assert_near(found.light[i][i][2], 0.25, 1e-4);
    }
}

TEST(inks_multiply_the_background_and_lie_under_added_light) {
    picture found = still(
        FRONT
        "background: [0.8, 0.8, 0.8]}\n" ONE_SYSTEM "    emit: [point: {count: 1}]\n    draw:\n"
        "      - sprites: {size: 1, shape: disc, blend: add, color: [0, 0, 0.1]}\n"
        "      - sprites: {size: 6, shape: disc, blend: multiply, color: [1, 0.5, 0]}\n"
        "      - sprites: {size: 4, shape: disc, blend: multiply, color: [0, 0.5, 1, 0.5]}\n");
    static const double expected[][3] = {
        {0.4, 0.3, 0.1}, {0.4, 0.3, 0}, {0.8, 0.4, 0}, {0.8, 0.8, 0.8}};
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 3; k++)
            assert_near(found.light[MIDDLE][MIDDLE + 10 * i][k], expected[i][k], 0.002);
}

#define RUNNER(velocity)                                                                       \
    FRONT "background: '#000000', trails: 0.9}\n" ONE_SYSTEM                                   \
          "    emit: [point: {count: 1, position: [-2.9375, -0.0625, 0], velocity: [" velocity \
          ", 0, 0]}]\n    draw: [sprites: {size: 0.4, color: [0.6, 0.6, 0.6]}]\n"

// The spot's middle is 1. It passes pixel x at (x - 8) / 48 seconds.
TEST(a_trail_is_as_bright_as_its_point_and_fades_alike_at_any_frame_rate) {
    static const int rates[] = {12, 24, 50, 144};
    for (int i = 0; i < COUNT_OF(rates); i++) {
        picture found = play(RUNNER("6"), (run_setup){0}, 1, rates[i]);
        for (int x = 16; x <= 48; x++) {
            double expected = exp(-3 * (1 - (x - 8) / 48.0) / 0.9);
            assert_near(found.light[MIDDLE][x][0] / expected, 1, rates[i] < 24 ? 0.15 : 0.06);
        }
        assert_near(found.light[MIDDLE][2][0] + found.light[MIDDLE + 4][32][0], 0, 1e-6);
    }
}

TEST(a_point_at_rest_leaves_no_trail) {
    picture first = still(RUNNER("0")), later = play(RUNNER("0"), (run_setup){0}, 1, 10);
    assert_near(first.light[MIDDLE][8][0], 1, 0.001);
    assert_memory_equal(&first, &later, sizeof first);
}

TEST(trails_start_afresh_when_time_goes_back) {
    running run;
    run_open(&run, RUNNER("6"), NULL);
    mote_renderer_desc desc = {sizeof desc, SIDE, SIDE, .seconds = 1};
    mote_renderer *renderer = mote_renderer_create(run.sim, &desc, NULL);
    static const double times[] = {0, 0.2, 0.4, 0.4, 0.3};
    for (int i = 0; i < COUNT_OF(times); i++) {
        if (i == 4)
            require(mote_sim_restart(run.sim, NULL, NULL));
        run_seek(&run, times[i]);
        const picture *found = mote_render_passes(renderer, run.sim, 0, 60, NULL)->color.pixels;
        assert_int_equal(found->light[MIDDLE][12][0] > 0.1, i > 0 && i < 4);
    }
    mote_renderer_destroy(renderer);
    run_close(&run);
}

// Small spots never become cards, and large ones do. Streaks of no length are all drawn as cards.
TEST(spots_and_cards_blend_in_one_order_in_a_picture_of_any_height) {
    static const int heights[] = {SIDE, 4200};
    for (int i = 0; i < COUNT_OF(heights); i++) {
        running runs[2];
        mote_renderer *renderers[2];
        const float *light[2];
        for (int k = 0; k < 2; k++) {
            run_open(&runs[k],
                     scene_text(FRONT "background: '#000000'}\n" ONE_SYSTEM
                                      "    emit: [box: {count: 5000, size: [%g, 9, 1], speed: 1, "
                                      "pscale: 'id %% 50u == 0u ? 9.0 : 1.0',\n"
                                      "      color: {between: ['#ff000080', '#00ffff']}}]\n"
                                      "    draw: [%s: %g, blend: alpha}]\n",
                                250.0 / heights[i],
                                k ? "streaks: {seconds: 1e-9, width" : "sprites: {size",
                                24.0 / heights[i]),
                     NULL);
            mote_renderer_desc desc = {sizeof desc, 24, heights[i], .seconds = 1};
            renderers[k] = mote_renderer_create(runs[k].sim, &desc, NULL);
            light[k] = mote_render_passes(renderers[k], runs[k].sim, 0, 60, NULL)->color.pixels;
        }

        double green = 0;
        for (int at = 0; at < 4 * 24 * heights[i]; at++) {
            assert_near(light[0][at], light[1][at], 0.005);
            green += at % 4 == 1 ? light[0][at] / (24.0 * heights[i]) : 0;
        }
        assert_between(green, 0.1, 0.9);
        for (int k = 0; k < 2; k++) {
            mote_renderer_destroy(renderers[k]);
            run_close(&runs[k]);
        }
    }
}

// There are enough cards to be sorted in several buckets.
TEST(the_canvas_has_the_same_bits_on_any_threads_and_instruction_set) {
    const char *text = FRONT
        "background: {gradient: ['#404080', '#804020']}, trails: 1}\n" ONE_SYSTEM
        "    emit: [sphere: {count: 5000, radius: 5, speed: 3, color: {between: ['#ff000080', "
        "'#00ffff']}}]\n"
        "    draw: [sprites: {size: 0.3, blend: alpha}, streaks: {width: 0.1, blend: multiply},\n"
        "           plexus: {radius: 0.5, count: 2, width: 0.02}]\n";
    picture first = play(text, (run_setup){.threads = 1}, 0.1, 1);
    FOR_EACH_SIMD(simd) {
        picture other = play(text, (run_setup){.threads = 3, .simd = simd}, 0.1, 1);
        assert_memory_equal(&first, &other, sizeof first);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gradient_runs_from_the_top_down),
        cmocka_unit_test(an_image_is_cropped_to_cover_the_picture_and_averaged),
        cmocka_unit_test(inks_multiply_the_background_and_lie_under_added_light),
        cmocka_unit_test(a_trail_is_as_bright_as_its_point_and_fades_alike_at_any_frame_rate),
        cmocka_unit_test(a_point_at_rest_leaves_no_trail),
        cmocka_unit_test(trails_start_afresh_when_time_goes_back),
        cmocka_unit_test(spots_and_cards_blend_in_one_order_in_a_picture_of_any_height),
        cmocka_unit_test(the_canvas_has_the_same_bits_on_any_threads_and_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
