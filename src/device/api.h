// What a graphics API must do for device.h. gl/ and webgpu/ each fill in this table.
//
// All work takes effect in the order of the calls, and each piece sees what the earlier ones wrote.
// Only `collect` and `read_timestamp` wait. A failure that no call can return goes to gl->failure.
#pragma once

#include "device/device.h"

typedef struct gpu_dispatch {
    uintptr_t program;
    const gpu_heap *heap; // its buffers are the program's banks
    const uint32_t *arguments;
    size_t argument_words;
    mote_gl_range constants; // of size 0 if the program has none

    // The work groups along each axis, or else where the device has them.
    uint32_t groups[3];
    mote_gl_range indirect;
} gpu_dispatch;

typedef struct gpu_api {
    const char *banks;    // the GLSL that heap.glsl builds on
    bool has_atomic_bank; // only bank 0 allows atomics, and it is slower to read
    const struct gpu_drawing_api *drawing;

    bool (*enter)(gpu_scope *scope, mote_error *error);
    void (*leave)(const gpu_scope *scope);
    void (*close)(mote_gl *gl);

    // A buffer starts as zeros, where there are compute shaders. 0 means that there was no memory
    // for it.
    unsigned (*create_buffer)(mote_gl *gl, size_t bytes);
    void (*delete_buffer)(mote_gl *gl, unsigned buffer);
    void *(*find_buffer)(const mote_gl *gl, unsigned buffer); // NULL if numbers are all it has
    void (*upload)(mote_gl *gl, mote_gl_range to, const void *from);
    void (*fill)(mote_gl *gl, mote_gl_range to, uint32_t word);
    void (*copy)(mote_gl *gl, mote_gl_range to, mote_gl_range from);

    // As mote_gpu_request and mote_gpu_collect.
    gpu_readback (*request)(mote_gl *gl, mote_gl_range from);
    bool (*collect)(mote_gl *gl, gpu_readback readback, void *to, bool waits);

    // Returns 0 after writing the driver's message to `log`.
    uintptr_t (*compile)(mote_gl *gl, const char *text, int banks, mote_error *log);
    void (*delete_program)(mote_gl *gl, uintptr_t program);
    void (*dispatch)(mote_gl *gl, const gpu_dispatch *work);

    gpu_timestamp (*timestamp)(mote_gl *gl);
    bool (*timestamp_is_ready)(gpu_timestamp stamp);
    uint64_t (*read_timestamp)(gpu_timestamp stamp);
} gpu_api;

// Each sets `gl->api` and `gl->info`. After a failure, the device must still be destroyed.
bool mote_open_opengl(mote_gl *gl, bool use_current, mote_error *error);
bool mote_open_webgpu(mote_gl *gl, void *host_device, mote_error *error);

// A bank's largest size in bytes, which an address can reach and a driver can count in an int.
#define GPU_MAX_BANK_BYTES (((size_t)4 << GPU_BANK_SHIFT) - 256)
