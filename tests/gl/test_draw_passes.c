// Tone curves and a compositor's passes, from the GPU renderer and from the CPU's.
#include "draw_pictures.h"

#include "support/scenes.h"

#include <math.h>

#define PIXELS (PICTURE_WIDTH * PICTURE_HEIGHT)

static const char *glowing_scene(const char *curve) {
    return scene_text("mote: 1\nsystems:\n  - name: s\n    emit:\n"
                      "      - box: {count: 40, size: [6, 4, 0], speed: 1,\n"
                      "              color: {between: [[9, 1, 0], [0, 0.1, 2]]}}\n"
                      "    draw: [sprites: {size: 1, shape: glow}]\n"
                      "camera: {position: [0, 0, 8], target: [0, 0, 0]}\n"
                      "render: {exposure: 1, background: '#203040', tonemap: %s}\n",
                      curve);
}

TEST(each_tone_curve_is_the_cpus) {
    static const char *const curves[] = {"agx", "aces", "reinhard", "none"};
    for (int i = 0; i < COUNT_OF(curves); i++) {
        draw_fixture fixture;
        mote_error error;
        draw_fixture_open(&fixture, "scene.yaml", glowing_scene(curves[i]), false);

        const mote_image *found = mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, &error);
        require_ok(found, error);
        image_difference difference =
            compare_pictures(mote_render(fixture.on_cpu, fixture.sim, NULL), found);
        assert_between(difference.contrast, 3, 255);
        assert_between(difference.error, 0, 0.01);
        draw_fixture_close(&fixture);
    }
}

// The mean distance between two passes, over the mean size of the first.
static double relative_error(const float *expected, const float *found, int count, int stride) {
    double size = 0, distance = 0;
    for (int i = 0; i < count * stride; i += stride) {
        size += fabsf(expected[i]);
        distance += fabsf(expected[i] - found[i]);
    }
    return distance / fmax(size, 1e-9);
}

static void check_passes(const char *scene, bool is_on_gpu) {
    draw_fixture fixture;
    mote_error error;
    draw_fixture_open(&fixture, "scene.yaml", scene, is_on_gpu);
    const mote_passes *found =
        mote_gl_render_passes(fixture.on_gl, fixture.sim, NULL, MOTE_PASS_ALL, 24, &error);
    require_ok(found, error);
    const mote_passes *expected =
        mote_render_passes(fixture.on_cpu, fixture.sim, MOTE_PASS_ALL, 24, &error);
    require_ok(expected, error);

    for (int k = 0; k < 4; k++)
        assert_between(relative_error((const float *)expected->color.pixels + k,
                                      (const float *)found->color.pixels + k, PIXELS, 4),
                       0, 0.03);
    assert_near(relative_error(expected->depth, found->depth, PIXELS, 1), 0, 0);
    assert_near(relative_error(expected->normal, found->normal, 3 * PIXELS, 1), 0, 0);
    assert_near(relative_error(expected->motion, found->motion, 4 * PIXELS, 1), 0, 0);
    draw_fixture_close(&fixture);
}

TEST(passes_are_the_cpus) {
    check_passes("mote: 1\nsystems:\n  - name: s\n"
                 "    emit: [sphere: {radius: 2, count: 150, speed: 1, spread: 180}]\n"
                 "    draw: [sprites: {size: 0.6, blend: alpha}, meshes: {size: 0.3}]\n"
                 "  - {name: prop, emit: [point: {count: 1, position: [1, 0, 2]}], draw: [meshes: "
                 "{size: 2, holdout: true}]}\n"
                 "camera: {position: [0, 1, 8], target: [0, 0, 0], orbit: 9}\n"
                 "render: {exposure: 1, background: transparent}\n",
                 true);
    check_passes(glowing_scene("film"), false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_tone_curve_is_the_cpus),
        cmocka_unit_test(passes_are_the_cpus),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
