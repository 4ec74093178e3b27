// The one headless device that the tests of a program share.
#include "gpu.h"

#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>

host gpu_host;
mote_gl *gpu;

void gpu_open(void) {
    mote_error error;
    host_open(&gpu_host, 1, MOTE_SIMD_BEST);
    gpu = mote_gl_create(gpu_host.context, NULL, &error);
    if (gpu && gpu->info.version >= 43)
        return;

    printf("skipped: %s\n", gpu ? "there is no OpenGL 4.3" : error.message);
    exit(77);
}

int gpu_close(int failures) {
    mote_gl_destroy(gpu);
    mote_context_destroy(gpu_host.context);
    if (failures > 0 || gpu_host.live_blocks == 0)
        return failures;

    printf("%ld blocks of memory are still held\n", gpu_host.live_blocks);
    return 1;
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
    assert_int_equal(glGetError(), GL_NO_ERROR);
    mote_gpu_leave(&fixture->scope);
    mote_arena_release(&fixture->memory);
}
