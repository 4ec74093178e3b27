// The one headless device that the tests of a program share.
#include "gpu.h"

#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>

host gpu_host;
mote_gl *gpu;
void *lent_device;

// For dawn.mjs. Equal texts get equal names, whichever test saves them.
static void save_wgsl(const char *text) {
    uint64_t sum = 0;
    for (const char *at = text; *at; at++)
        sum = mix_hash(sum, (unsigned char)*at);

    char path[1024];
    snprintf(path, sizeof path, "%s/%016llx.wgsl", getenv("MOTE_TEST_WGSL_FOLDER"),
             (unsigned long long)sum);
    FILE *file = fopen(path, "w");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

void gpu_open(void) {
    mote_error error;
    host_open(&gpu_host, 1, MOTE_SIMD_BEST);
    mote_gl_desc desc = mote_gl_defaults();
    if (getenv("MOTE_TEST_WEBGPU")) {
        desc.api = MOTE_GL_WEBGPU;
        desc.webgpu_device = lent_device = open_webgpu_device();
    }

    gpu = mote_gl_create(gpu_host.context, &desc, &error);
    if (gpu && gpu->info.max_buffers > 0) {
        gpu->sees_wgsl = getenv("MOTE_TEST_WGSL_FOLDER") ? save_wgsl : NULL;
        return;
    }

    printf("skipped: %s\n", gpu ? "there is no OpenGL 4.3" : error.message);
    exit(77);
}

void gpu_open_only(mote_gl_api api) {
    gpu_open();
    if (gpu->info.api == api)
        return;

    printf("skipped: these tests are of the other API\n");
    exit(gpu_close(77));
}

int gpu_close(int failures) {
    mote_gl_destroy(gpu);
    close_webgpu_device(lent_device);
    mote_context_destroy(gpu_host.context);
    if (failures > 0 || gpu_host.live_blocks == 0)
        return failures;

    printf("%ld blocks of memory are still held\n", gpu_host.live_blocks);
    return 1;
}

void check_device(void) {
    gpu_scope scope;
    mote_error error;
    require(mote_gpu_enter(gpu, &scope, NULL));
    GLenum noted = on_webgpu() ? GL_NO_ERROR : glGetError();
    mote_gpu_leave(&scope);
    assert_int_equal(noted, GL_NO_ERROR);
    require_ok(mote_gpu_check(gpu, &error), error);
}

void read_range(mote_gl_range range, void *to, size_t bytes) {
    gpu_scope scope;
    require(mote_gpu_enter(gpu, &scope, NULL));
    gpu_heap borrowed = {.gl = gpu, .buffers = {range.buffer}};
    mote_gpu_download(&borrowed, to, (gpu_array)(range.offset / 4), bytes / 4);
    mote_gpu_leave(&scope);
}

void heap_fixture_open(heap_fixture *fixture) {
    fixture->memory = (arena){.context = gpu_host.context, .error = &fixture->error};
    fixture->heap = (gpu_heap){.gl = gpu, .memory = &fixture->memory};
    require_ok(mote_gpu_enter(gpu, &fixture->scope, &fixture->error), fixture->error);
}

void heap_fixture_commit(heap_fixture *fixture) {
    require_ok(mote_gpu_commit(&fixture->heap), fixture->error);
}

void heap_fixture_close(heap_fixture *fixture) {
    mote_gpu_release(&fixture->heap);
    mote_gpu_leave(&fixture->scope);
    check_device();
    mote_arena_release(&fixture->memory);
}
