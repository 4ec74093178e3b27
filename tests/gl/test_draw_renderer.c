// The GPU renderer's images, its limits, and its mistakes.
#include "draw_pictures.h"

#include "base/embedded.h"
#include "device/api.h"
#include "device/shader_text.h"
#include "support/scenes.h"

#include <math.h>

static void check_picture(const draw_fixture *fixture, const mote_image *found, double max_error) {
    image_difference difference =
        compare_pictures(mote_render(fixture->on_cpu, fixture->sim, NULL), found);
    assert_between(difference.contrast, 3, 255);
    assert_between(difference.error, 0, max_error);
}

// All fall on one pixel, where a half float would stop growing after 2,048 of them.
static void check_faint_light(int count, const char *shape) {
    draw_fixture fixture;
    draw_fixture_open(&fixture, "scene.yaml",
                      scene_text(ONE_SYSTEM
                                 "    emit: [box: {count: %d, size: [0.02, 0.02, 0]}]\n"
                                 "    draw: [sprites: {size: 0.02, color: [1, 0.5, 0.2]%s}]\n"
                                 "camera: {position: [0, 0, 9], target: [0, 0, 0]}\n"
                                 "render: {exposure: %.9f}\n",
                                 count, shape, 20.0 / count),
                      false);
    const mote_image *found = mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, NULL);
    const mote_image *expected = mote_render(fixture.on_cpu, fixture.sim, NULL);
    int middle = 3 * (PICTURE_HEIGHT / 2 * PICTURE_WIDTH + PICTURE_WIDTH / 2);
    assert_between(((const uint8_t *)expected->pixels)[middle + 1], 60, 245);
    for (int k = middle; k < middle + 3; k++)
        assert_near(((const uint8_t *)found->pixels)[k], ((const uint8_t *)expected->pixels)[k], 1);
    draw_fixture_close(&fixture);
}

// There are more than are uploaded at a time.
TEST(the_faint_light_of_many_dots_adds_up) {
    check_faint_light(270001, "");
}

// The middle pixels sum to more than 32 bits hold, and the bloom shows whether they kept it. In the
// first scene each dot is that bright by itself.
TEST(the_light_of_a_bright_pile_is_not_lost) {
    for (int count = 1; count <= 1000; count *= 1000) {
        draw_fixture fixture;
        draw_fixture_open(&fixture, "scene.yaml",
                          scene_text(ONE_SYSTEM "    emit: [point: {count: %d}]\n"
                                                "    draw: [sprites: {size: 0.05}]\n"
                                                "camera: {position: [0, 0, 9], target: [0, 0, 0]}\n"
                                                "render: {exposure: %d, bloom: 0.3}\n",
                                     count, 50000 / count),
                          false);
        check_picture(&fixture, mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, NULL), 0.01);
        draw_fixture_close(&fixture);
    }
}

// A lent WebGPU device may blend only half floats.
TEST(the_faint_light_of_many_cards_adds_up_on_a_device_that_mote_opens) {
    mote_gl *shared = gpu;
    mote_gl_desc desc = mote_gl_defaults();
    desc.api = gpu->info.api;
    require(gpu = mote_gl_create(gpu_host.context, &desc, NULL));
    check_faint_light(20011, ", shape: disc");
    mote_gl_destroy(gpu);
    gpu = shared;
}

#define DOTS                                                                    \
    ONE_SYSTEM "    emit: [sphere: {radius: 2, rate: 400, life: 1, speed: 3,\n" \
               "      pscale: {between: [0.1, 3]}}]\n"                          \
               "    draw: [sprites: {size: 0.3, color: '#603010'}]\n"           \
               "camera: {position: [0, 0, 9], target: [0, 0, 0]}\nrender: {exposure: 1}\n"

TEST(dots_are_drawn_in_bands_if_a_buffer_cannot_hold_their_sums) {
    draw_fixture fixture;
    draw_fixture_open(&fixture, "scene.yaml", DOTS, false);

    // The sums of this picture take 15 MB.
    size_t most = gpu->info.max_buffer_bytes;
    gpu->info.max_buffer_bytes = 8 << 20;
    require(mote_gl_renderer_resize(fixture.on_gl, 640, 420, NULL) &&
            mote_renderer_resize(fixture.on_cpu, 640, 420, NULL));
    gpu->info.max_buffer_bytes = most;

    uint64_t dispatches = gpu->dispatches;
    check_picture(&fixture, mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, NULL), 0.01);
    assert_between((int)(gpu->dispatches - dispatches), 4, 8);
    draw_fixture_close(&fixture);
}

// They come from many folders, and are found by their names alone.
TEST(no_two_shaders_have_one_name) {
    for (const source *file = mote_embedded_shaders; file->name; file++)
        assert_string_equal(mote_find_shader(embedded_name(file))->name, file->name);
}

static uintptr_t refuse_to_compile(mote_gl *gl, const char *text, int banks, mote_error *log) {
    (void)gl, (void)text, (void)banks;
    return FAIL(log, MOTE_ERROR_SYSTEM, "a driver's complaint");
}

TEST(a_splat_shader_that_does_not_compile_is_an_error) {
    draw_fixture fixture;
    draw_fixture_open(&fixture, "scene.yaml", DOTS, false);
    mote_gl_renderer_destroy(fixture.on_gl);
    mote_gpu_delete_programs(gpu);

    const gpu_api *api = gpu->api;
    gpu_api refusing = *api;
    refusing.compile = refuse_to_compile;
    gpu->api = &refusing;
    mote_error error;
    fixture.on_gl = mote_gl_renderer_create(gpu, fixture.sim, NULL, &error);
    gpu->api = api;

    require(!fixture.on_gl);
    assert_contains(error.message, "splats.comp: a driver's complaint");
    draw_fixture_close(&fixture);
}

TEST(requested_images_come_in_order_and_show_the_sim_as_it_was) {
    draw_fixture fixture, behind;
    const mote_image *image;
    mote_error error;
    draw_fixture_open(&fixture, "scene.yaml", DOTS, true);
    draw_fixture_open(&behind, "scene.yaml", DOTS, false);
    require(!mote_gl_collect_image(fixture.on_gl, true, &image, &error));
    assert_contains(error.message, "no image has been requested");

    uint64_t downloads = gpu->downloads;
    for (int i = 1; i <= MOTE_GL_MAX_REQUESTS; i++)
        require_ok(mote_sim_seek(fixture.sim, 0.8 + 0.2 * i, &error) &&
                       mote_gl_request_image(fixture.on_gl, fixture.sim, NULL, &error),
                   error);
    assert_int_equal(gpu->downloads, downloads);
    require(!mote_gl_request_image(fixture.on_gl, fixture.sim, NULL, &error));
    assert_int_equal(error.status, MOTE_ERROR_LIMIT);
    require(!mote_gl_renderer_resize(fixture.on_gl, 9, 9, &error));
    assert_contains(error.message, "collect");

    // The last is left for the renderer to drop.
    for (int i = 1; i < MOTE_GL_MAX_REQUESTS; i++) {
        do
            require_ok(mote_gl_collect_image(fixture.on_gl, i == 2, &image, &error), error);
        while (!image);
        require(mote_sim_seek(behind.sim, 0.8 + 0.2 * i, NULL));
        check_picture(&behind, image, 0.01);
    }
    draw_fixture_close(&behind);
    draw_fixture_close(&fixture);
    check_device();
}

TEST(a_faint_sprite_keeps_its_colour_in_an_image) {
    draw_fixture fixture;
    draw_fixture_open(&fixture, "scene.yaml",
                      ONE_SYSTEM "    emit: [point: {count: 1, color: [0.1, 0.3, 0.9, 0.02]}]\n"
                                 "    draw: [sprites: {size: 2, shape: square, blend: alpha}]\n"
                                 "camera: {position: [0, 0, 9], target: [0, 0, 0]}\n"
                                 "render: {exposure: 1, background: transparent}\n",
                      false);
    const uint8_t *expected = mote_render(fixture.on_cpu, fixture.sim, NULL)->pixels;
    const uint8_t *found = mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, NULL)->pixels;
    int middle = 4 * (PICTURE_HEIGHT / 2 * PICTURE_WIDTH + PICTURE_WIDTH / 2);
    assert_int_equal(found[middle + 3], 5);
    for (int k = 0; k < 3; k++)
        assert_near(found[middle + k], expected[middle + k], 1);
    draw_fixture_close(&fixture);
}

TEST(every_crowds_map_is_drawn) {
    draw_fixture fixture;
    draw_fixture_open(&fixture, "scene.yaml",
                      "mote: 1\nsystems:\n"
                      "  - {name: a, emit: [point: {count: 1}], crowd: {map: {rows: ['.#']}}}\n"
                      "  - name: b\n    emit: [point: {count: 1}]\n"
                      "    crowd: {map: {rows: ['...#', '#..#']}, overlays: [density]}\n",
                      false);
    image_difference difference =
        compare_pictures(mote_render(fixture.on_cpu, fixture.sim, NULL),
                         mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, NULL));
    assert_between(difference.contrast, 3, 255);
    assert_between(difference.error, 0, 0.02);
    draw_fixture_close(&fixture);
}

TEST(a_picture_allocates_nothing) {
    draw_fixture fixture;
    draw_fixture_open(&fixture, "scene.yaml", mixed_scene(true, "'#000000'"), true);
    require(mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, NULL));

    long allocations = gpu_host.allocations;
    require(mote_sim_step(fixture.sim, NULL) &&
            mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, NULL));
    assert_int_equal(gpu_host.allocations, allocations);
    draw_fixture_close(&fixture);
}

TEST(geometry_too_large_for_the_device_is_made_on_the_cpu) {
    // The sim's columns fit, and the cards do not.
    size_t most = gpu->info.max_buffer_bytes;
    gpu->info.max_buffer_bytes = 1 << 20;
    draw_fixture fixture;
    draw_fixture_open(&fixture, "scene.yaml",
                      ONE_SYSTEM "    capacity: 12000\n    emit: [sphere: {count: 300}]\n"
                                 "    draw: [sprites: {size: 0.2, shape: ring}]\n",
                      true);
    gpu->info.max_buffer_bytes = most;

    assert_contains(mote_gl_renderer_describe(fixture.on_gl)->reads_back, "more geometry");
    const mote_image *found = mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, NULL);
    image_difference difference =
        compare_pictures(mote_render(fixture.on_cpu, fixture.sim, NULL), found);
    assert_between(difference.contrast, 3, 255);
    assert_between(difference.error, 0, 0.01);
    draw_fixture_close(&fixture);
}

TEST(mistakes_are_errors) {
    draw_fixture fixture, other;
    mote_error error;
    draw_fixture_open(&fixture, "scene.yaml", mixed_scene(false, "'#000000'"), false);
    draw_fixture_open(&other, "scene.yaml", ONE_SYSTEM "    emit: [point: {count: 1}]\n", false);

    require(!mote_gl_render_image(fixture.on_gl, other.sim, NULL, &error));
    assert_contains(error.message, "another effect");

    mote_camera non_finite = mote_camera_defaults();
    non_finite.position.x = NAN;
    require(!mote_gl_render_image(fixture.on_gl, fixture.sim, &non_finite, &error));
    assert_contains(error.message, "finite");
    require(!mote_gl_renderer_resize(fixture.on_gl, 0, 10, &error));
    assert_contains(error.message, "width and height");

    require(!mote_gl_render_image(fixture.on_gl, NULL, NULL, NULL));
    require(!mote_gl_render_image(NULL, fixture.sim, NULL, NULL));
    require(!mote_gl_render(NULL, fixture.sim, NULL, 0, NULL));
    require(!mote_gl_renderer_create(NULL, fixture.sim, NULL, NULL));
    require(!mote_gl_renderer_create(gpu, NULL, NULL, NULL));
    require(!mote_gl_renderer_resize(NULL, 1, 1, NULL) && !mote_gl_renderer_describe(NULL));
    assert_int_equal(mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, NULL)->width,
                     PICTURE_WIDTH);
    draw_fixture_close(&other);
    draw_fixture_close(&fixture);
}

// Writing WGSL takes most of a thousand allocations, so there only a sample of them fails.
TEST(every_failed_allocation_is_reported) {
    draw_fixture fixture;
    draw_fixture_open(&fixture, "scene.yaml", mixed_scene(true, "'#000000'"), true);
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = desc.height = 8;

    mote_gl_renderer *made = NULL;
    int refusals = 0;
    for (long skipped = 0; !made; refusals++, skipped += 1 + (on_webgpu() ? skipped / 8 : 0)) {
        mote_error error = {0};
        gpu_host.refuse_at = gpu_host.allocations + skipped + 1;
        made = mote_gl_renderer_create(gpu, fixture.sim, &desc, &error);
        require(made || error.status == MOTE_ERROR_MEMORY);
    }

    gpu_host.refuse_at = 0;
    assert_between(refusals, 10, 500);
    mote_gl_renderer_destroy(made);
    draw_fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_faint_light_of_many_dots_adds_up),
        cmocka_unit_test(the_light_of_a_bright_pile_is_not_lost),
        cmocka_unit_test(the_faint_light_of_many_cards_adds_up_on_a_device_that_mote_opens),
        cmocka_unit_test(dots_are_drawn_in_bands_if_a_buffer_cannot_hold_their_sums),
        cmocka_unit_test(no_two_shaders_have_one_name),
        cmocka_unit_test(a_splat_shader_that_does_not_compile_is_an_error),
        cmocka_unit_test(requested_images_come_in_order_and_show_the_sim_as_it_was),
        cmocka_unit_test(a_faint_sprite_keeps_its_colour_in_an_image),
        cmocka_unit_test(every_crowds_map_is_drawn),
        cmocka_unit_test(a_picture_allocates_nothing),
        cmocka_unit_test(geometry_too_large_for_the_device_is_made_on_the_cpu),
        cmocka_unit_test(mistakes_are_errors),
        cmocka_unit_test(every_failed_allocation_is_reported),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
