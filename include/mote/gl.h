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

// A sim like any other, whose points live on the device. Moving it on queues the work and reads
// nothing back. The calls that show its state, such as mote_sim_points, mote_sim_hash, exports and
// the CPU renderer, first wait for the device and copy the state from it, once after each move.
MOTE_API mote_sim *mote_gl_sim_create(mote_gl *gl, const mote_effect *effect,
                                      const mote_sim_desc *desc, mote_error *error);

// Waits for the device, and reads only the counts. So it gives the warnings of the steps so far,
// and fails if one of them met an endless loop. A step fails only once such a call has found that.
MOTE_API bool mote_gl_sim_finish(mote_sim *sim, mote_error *error);

// A system's count of points, by the same small read; -1 on a failure.
MOTE_API int mote_gl_sim_count(mote_sim *sim, const char *system, mote_error *error);

// A system's points, for a host to bind: as mote_points, and good until the sim next moves on.
// Later releases may add to its end.
typedef struct mote_gl_points {
    mote_gl_range count; // one uint
    mote_gl_range id;
    mote_gl_range x;
    mote_gl_range y;
    mote_gl_range z;
} mote_gl_points;

// NULL for a name that the sim does not have, or a sim on the CPU.
MOTE_API const mote_gl_points *mote_gl_sim_points(const mote_sim *sim, const char *system);

// A column has room for the system's capacity, is aligned to 256 bytes, and never moves. Its buffer
// is 0 if there is none.
MOTE_API mote_gl_range mote_gl_sim_column(const mote_sim *sim, const char *system,
                                          const char *column);

// Names the parts of a system that make a GPU sim read back in each step, as they run only on the
// CPU: a solver's operator, or "births". NULL past the last.
MOTE_API const char *mote_gl_cpu_part(const mote_effect *effect, int system, int index);

typedef struct mote_gl_timing {
    size_t size;
    double seconds;      // by the device's clock
    double bytes;        // that the passes of the step load and store; solvers move more
    double copy_seconds; // of a plain buffer copy that reads and writes as many
    int64_t dispatches;
    int64_t read_backs;
} mote_gl_timing;

static inline mote_gl_timing mote_gl_timing_defaults(void) {
    mote_gl_timing timing = {sizeof timing, 0, 0, 0, 0, 0};
    return timing;
}

// Takes one step, and measures it. It waits for the device, and takes memory there for the copy.
MOTE_API bool mote_gl_sim_measure_step(mote_sim *sim, mote_gl_timing *timing, mote_error *error);

#endif
