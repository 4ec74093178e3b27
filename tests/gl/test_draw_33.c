// A CPU sim needs no more than OpenGL 3.3 to be drawn. Mesa can be told to offer only that.
#include "draw_pictures.h"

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

int main(void) {
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
    setenv("MESA_GLSL_VERSION_OVERRIDE", "330", 1);
    host_open(&gpu_host, 1, MOTE_SIMD_BEST);
    gpu = mote_gl_create(gpu_host.context, NULL, NULL);
    if (!gpu || gpu->info.version != 33) {
        printf("skipped: there is no Mesa to give OpenGL 3.3\n");
        return 77;
    }

    const struct CMUnitTest tests[] = {cmocka_unit_test(a_cpu_sim_is_drawn)};
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
