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

void workbench_open(workbench *bench) {
    bench->memory = (arena){.context = gpu_host.context, .error = &bench->error};
    bench->heap = (gpu_heap){.gl = gpu, .memory = &bench->memory};
    require_ok(mote_gpu_enter(gpu, &bench->scope, &bench->error), bench->error);
}

void workbench_commit(workbench *bench) {
    require_ok(mote_gpu_commit(&bench->heap), bench->error);
}

void workbench_close(workbench *bench) {
    mote_gpu_release(&bench->heap);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    mote_gpu_leave(&bench->scope);
    mote_arena_release(&bench->memory);
}
