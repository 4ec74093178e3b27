// An image pass as a fragment shader.
#include "support/image_pass.h"

#include "gpu.h"
#include "render/gpu/image_pass.h"

TEST(fetches_stop_at_the_edge) {
    static float texels[PASS_HEIGHT][PASS_WIDTH], results[PASS_HEIGHT][PASS_WIDTH][4];
    for (int y = 0; y < PASS_HEIGHT; y++)
        for (int x = 0; x < PASS_WIDTH; x++)
            texels[y][x] = ramp_at((float)x, (float)y);

    mote_error error = {0};
    arena memory = {.context = gpu_host.context, .error = &error};
    gpu_pool pool = {.gl = gpu, .memory = &memory};
    gpu_scope scope;
    require(mote_gpu_begin_drawing(gpu, &scope, &error));
    gpu_texture *ramp = mote_gpu_target(&pool, PASS_WIDTH, PASS_HEIGHT, GPU_R32F);
    gpu_texture *target = mote_gpu_target(&pool, PASS_WIDTH, PASS_HEIGHT, GPU_RGBA32F);
    gpu_shader *shader = mote_gpu_image_pass(&pool, &sample_pass);
    mote_gl_range rows = mote_gpu_fill_stream(&pool, mote_gpu_stream(&pool), NULL, sizeof results);
    assert_string_equal(error.message, "");

    mote_gpu_upload_texels(gpu, ramp, (gpu_texels){texels, PASS_WIDTH, PASS_HEIGHT, PASS_WIDTH, 0});
    mote_gpu_draw(gpu, &(gpu_draw){shader, target, .arguments = &sample_values, .textures = {ramp},
                                   .vertex_count = 3, .instances.count = 1});
    mote_gpu_copy_from_texture(gpu, rows, target);
    mote_gpu_end_drawing(&scope);
    read_range(rows, results, sizeof results);

    for (int i = 0; i < 4 * PASS_WIDTH * PASS_HEIGHT; i++) {
        int x = i / 4 % PASS_WIDTH, y = i / 4 / PASS_WIDTH;
        float expected = sample_result(x, y, i % 4);
        assert_between(results[y][x][i % 4], expected - 0.01, expected + 0.01);
    }
    mote_gpu_release_pool(&pool);
    mote_arena_release(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(fetches_stop_at_the_edge)};
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
