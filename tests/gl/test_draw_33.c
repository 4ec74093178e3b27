// A CPU sim needs no more than OpenGL 3.3 to be drawn. Mesa can be told to offer only that.
#include "draw_canvas.h"

#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>

TEST(a_cpu_sim_is_drawn) {
    draw_fixture fixture;
    mote_error error;
    draw_fixture_open(&fixture, "scene.yaml", mixed_scene(false, "'#000000'"), false);
    image_difference difference =
        compare_pictures(mote_render(fixture.on_cpu, fixture.sim, &error),
                         mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, &error));
    assert_between(difference.contrast, 10, 255);
    assert_between(difference.error, 0, 0.03);
    draw_fixture_close(&fixture);

    gpu_scope scope;
    require(mote_gpu_enter(gpu, &scope, NULL));
    assert_int_equal(glGetError(), GL_NO_ERROR);
    mote_gpu_leave(&scope);
}

// The wall is at the near plane.
TEST(the_hosts_depths_hide_it) {
    draw_fixture fixture;
    draw_fixture_open(
        &fixture, "scene.yaml",
        "{mote: 1, systems: [{name: s, emit: [point: {count: 1}], draw: [sprites: {size: 0.4}]}],\n"
        " camera: {position: [0, 0, 9], target: [0, 0, 0]},\n"
        " render: {exposure: 1, bloom: 0, background: '#000000'}}\n",
        false);
    mote_gl_target target = canvas_open((canvas_desc){.wall = 0, .nothing = 1});
    target.distance_at_0 = 1;
    target.distance_at_1 = 20;
    require(mote_gl_render_to(fixture.on_gl, fixture.sim, NULL, &target, NULL));
    draw_fixture_close(&fixture);

    const uint8_t *pixels = canvas_close(target)->pixels;
    const uint8_t *beside = pixels + 3 * ((WALL_BOTTOM - 1) * PICTURE_WIDTH + WALL_RIGHT);
    assert_between(beside[0], 100, 255);
    assert_int_equal(beside[-3], 0);
}

int main(void) {
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
    setenv("MESA_GLSL_VERSION_OVERRIDE", "330", 1);
    host_open(&gpu_host, 1, MOTE_SIMD_BEST);
    gpu = mote_gl_create(gpu_host.context, NULL, NULL);
    if (!gpu || gpu->info.version != 33) {
        printf("skipped: there is no Mesa to give OpenGL 3.3\n");
        return 77;
    }

    const struct CMUnitTest tests[] = {cmocka_unit_test(a_cpu_sim_is_drawn),
                                       cmocka_unit_test(the_hosts_depths_hide_it)};
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
