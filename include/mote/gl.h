// Sims on a GPU, as OpenGL 4.3 compute shaders. In libmote_gl.
#ifndef MOTE_GL_H
#define MOTE_GL_H

#include "mote/sim.h"

// An OpenGL context, and the shaders that mote has compiled in it.
typedef struct mote_gl mote_gl;

typedef struct mote_gl_desc {
    size_t size;

    // Work in the host's context, which must be current in this call and in each one on what is
    // made from it. Its state is left as found. If false, mote makes a context of its own through
    // EGL, which needs no display.
    bool use_current;
} mote_gl_desc;

static inline mote_gl_desc mote_gl_defaults(void) {
    mote_gl_desc desc = {sizeof desc, false};
    return desc;
}

// A NULL `desc` gives the defaults. Destroy it after all that was made from it.
MOTE_API mote_gl *mote_gl_create(mote_context *context, const mote_gl_desc *desc,
                                 mote_error *error);
MOTE_API void mote_gl_destroy(mote_gl *gl);

// It belongs to the mote_gl, and later releases may add to its end.
typedef struct mote_gl_info {
    const char *renderer;
    int version;      // 43 for OpenGL 4.3, which sims need; drawing needs 33
    bool is_software; // the "GPU" is a program on the CPU, such as llvmpipe

    // A sim has up to `max_buffers`, and no column spans two.
    size_t max_buffer_bytes;
    int max_buffers;
} mote_gl_info;

MOTE_API const mote_gl_info *mote_gl_describe(const mote_gl *gl);

// Where some 32-bit words lie on the device.
typedef struct mote_gl_range {
    unsigned buffer; // OpenGL's name for it
    size_t offset;   // in bytes
    size_t size;
} mote_gl_range;

#endif
