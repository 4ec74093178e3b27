// The state of a WebGPU device, and the entries of its gpu_api.
//
// Commands gather in one encoder, which is submitted when the outermost scope ends, or when
// something has to be read. Arguments and small uploads gather in `ring`, which goes with it.
#pragma once

#include "device/api.h"

#include <wgpu.h>

#define RING_BYTES (256 << 10)
#define RING_ALIGNMENT 256

typedef struct buffer_slot {
    WGPUBuffer buffer;          // NULL if the slot is free
    WGPUMapAsyncStatus mapping; // of a read-back; 0 until it ends
} buffer_slot;

typedef struct webgpu_device {
    arena memory;
    WGPUInstance instance; // NULL if the device is the host's
    WGPUDevice device;
    WGPUQueue queue;
    int depth; // of scopes

    WGPUCommandEncoder encoder;
    WGPUComputePassEncoder pass;
    LIST(buffer_slot) slots; // a buffer's number is its index + 1

    WGPUBuffer ring;
    char *ring_bytes;
    size_t ring_used;

    // A dispatch may not take these from a buffer that it can write, so they are copied first.
    WGPUBuffer indirect, constants;

    WGPUBindGroupLayout argument_layout, bank_layouts[GPU_MAX_BANKS]; // by the number of banks - 1
    WGPUBindGroup argument_group, bank_group;
    WGPUComputePipeline transfer;
} webgpu_device;

static inline webgpu_device *webgpu_of(const mote_gl *gl) {
    return gl->state;
}

static inline buffer_slot *slot_of(const mote_gl *gl, unsigned buffer) {
    return &webgpu_of(gl)->slots.items[buffer - 1];
}

// wgpu-native ends the process if a lost device is given work, so a failed one gets none.
static inline bool has_failed(const mote_gl *gl) {
    return gl->failure.status != MOTE_OK;
}

static inline WGPUStringView string_view(const char *text) {
    return (WGPUStringView){text, strlen(text)};
}

// commands.c

// Errors are caught from the start of the outermost scope to its end.
bool mote_webgpu_enter(gpu_scope *scope, mote_error *error);
void mote_webgpu_leave(const gpu_scope *scope);

// Whether the calls since the last check raised no error. If one did, `error` has its message.
bool mote_webgpu_check(mote_gl *gl, mote_error *error);

bool mote_webgpu_is_lost(const mote_gl *gl);
void mote_webgpu_note_loss(mote_gl *gl);

// Each opens what it returns if need be. The encoder has no pass open.
WGPUCommandEncoder mote_webgpu_encoder(mote_gl *gl);
WGPUComputePassEncoder mote_webgpu_pass(mote_gl *gl);

// Returns their offset in the ring. It may submit, so call it before the two above.
uint32_t mote_webgpu_stage(mote_gl *gl, const void *bytes, size_t size);
void mote_webgpu_submit(mote_gl *gl);

// buffers.c

// As gpu_api's create_buffer, for any use.
unsigned mote_webgpu_allocate(mote_gl *gl, size_t bytes, WGPUBufferUsage usage);
unsigned mote_webgpu_create_buffer(mote_gl *gl, size_t bytes);
void mote_webgpu_delete_buffer(mote_gl *gl, unsigned buffer);
void *mote_webgpu_find_buffer(const mote_gl *gl, unsigned buffer);
void mote_webgpu_upload(mote_gl *gl, mote_gl_range to, const void *from);
void mote_webgpu_fill(mote_gl *gl, mote_gl_range to, uint32_t word);
void mote_webgpu_copy(mote_gl *gl, mote_gl_range to, mote_gl_range from);
gpu_readback mote_webgpu_request(mote_gl *gl, mote_gl_range from);
bool mote_webgpu_collect(mote_gl *gl, gpu_readback readback, void *to, bool waits);

// drawing.c

extern const struct gpu_drawing_api mote_webgpu_drawing;

// compute.c

bool mote_webgpu_prepare_compute(mote_gl *gl, mote_error *error);
void mote_webgpu_release_compute(mote_gl *gl);
WGPUShaderModule mote_webgpu_module(const mote_gl *gl, const char *wgsl);
uintptr_t mote_webgpu_compile(mote_gl *gl, const char *text, int banks, mote_error *log);
void mote_webgpu_delete_program(mote_gl *gl, uintptr_t program);
void mote_webgpu_dispatch(mote_gl *gl, const gpu_dispatch *work);

// Runs transfer.wgsl, for which `origin` is a word to fill with, or the index of one to copy from.
void mote_webgpu_transfer(mote_gl *gl, mote_gl_range to, bool is_fill, uint32_t origin);
