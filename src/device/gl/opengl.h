// The state of an OpenGL device, and the entries of its gpu_api.
#pragma once

#include "device/api.h"
#include "device/gl/state.h"

#define MAX_IDLE_READBACKS 8

typedef struct opengl_device {
    void *own_display; // EGL's; both NULL in the host's context
    void *own_context;
    GLuint staging;
    gpu_readback idle[MAX_IDLE_READBACKS]; // buffers for later read-backs, the newest first
    GLbitfield stale;      // the kinds of access that may not yet see what a dispatch wrote
    draw_state host_state; // while mote draws
} opengl_device;

static inline opengl_device *opengl_of(const mote_gl *gl) {
    return gl->state;
}

// Lets these kinds of access see what the dispatches wrote.
static inline void make_visible(const mote_gl *gl, GLbitfield access) {
    if (opengl_of(gl)->stale & access)
        glMemoryBarrier(access == GL_ALL_BARRIER_BITS ? access : opengl_of(gl)->stale & access);
    opengl_of(gl)->stale &= ~access;
}

// buffers.c

unsigned mote_opengl_create_buffer(mote_gl *gl, size_t bytes);
void mote_opengl_delete_buffer(mote_gl *gl, unsigned buffer);
void mote_opengl_upload(mote_gl *gl, mote_gl_range to, const void *from);
void mote_opengl_fill(mote_gl *gl, mote_gl_range to, uint32_t word);
void mote_opengl_copy(mote_gl *gl, mote_gl_range to, mote_gl_range from);
gpu_readback mote_opengl_request(mote_gl *gl, mote_gl_range from);
bool mote_opengl_collect(mote_gl *gl, gpu_readback readback, void *to, bool waits);
void mote_opengl_delete_staging(mote_gl *gl);

// compute.c

uintptr_t mote_opengl_compile(mote_gl *gl, const char *text, int banks, mote_error *log);
void mote_opengl_delete_program(mote_gl *gl, uintptr_t program);
void mote_opengl_dispatch(mote_gl *gl, const gpu_dispatch *work);

// drawing.c

extern const struct gpu_drawing_api mote_opengl_drawing;

// timer.c

gpu_timestamp mote_opengl_timestamp(mote_gl *gl);
bool mote_opengl_timestamp_is_ready(gpu_timestamp stamp);
uint64_t mote_opengl_read_timestamp(gpu_timestamp stamp);
