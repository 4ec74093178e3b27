// The one headless device that the tests of a program share.
#pragma once

#include "device/device.h"
#include "support/check.h"

extern host gpu_host;
extern mote_gl *gpu;
extern void *lent_device; // the WGPUDevice that `gpu` uses, or NULL

// Opens OpenGL 4.3, or WebGPU if MOTE_TEST_WEBGPU is set. If it cannot, it says why and ends the
// program with 77.
void gpu_open(void);

// For a program that tests one API. It ends likewise if that is not the chosen one.
void gpu_open_only(mote_gl_api api);

static inline bool on_webgpu(void) {
    return gpu->info.api == MOTE_GL_WEBGPU;
}

// A WGPUDevice as a host would open it, with validation on and the default limits, or else NULL.
void *open_webgpu_device(void);
void close_webgpu_device(void *device);

// Returns `failures`, or 1 if memory is still held.
int gpu_close(int failures);

// Fails the test if the device has noted an error.
void check_device(void);

void read_range(mote_gl_range range, void *to, size_t bytes);

// A heap for one test, with the device entered.
typedef struct heap_fixture {
    mote_error error;
    arena memory;
    gpu_heap heap;
    gpu_scope scope;
} heap_fixture;

void heap_fixture_open(heap_fixture *fixture);
void heap_fixture_commit(heap_fixture *fixture);
void heap_fixture_close(heap_fixture *fixture);
