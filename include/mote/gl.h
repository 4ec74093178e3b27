// Runs sims on the GPU, as compute shaders of OpenGL 4.3 or of WebGPU. Part of libmote_gl.
#ifndef MOTE_GL_H
#define MOTE_GL_H

#include "mote/sim.h"

// A GPU, as an OpenGL context or a WebGPU device, and the shaders that mote has compiled for it.
typedef struct mote_gl mote_gl;

typedef enum mote_gl_api {
    MOTE_GL_OPENGL,
    MOTE_GL_WEBGPU, // through wgpu-native, on Vulkan, Metal or Direct3D 12
    MOTE_GL_BEST,   // whichever runs sims on a real GPU, or else at all; OpenGL if both do
} mote_gl_api;

typedef struct mote_gl_desc {
    size_t size;

    // If true, mote uses your OpenGL context, which must be current in mote_gl_create and in every
    // call on the objects created from it. mote restores the OpenGL state that it changes. If
    // false, mote creates its own context through EGL, which needs no display.
    bool use_current;

    // With MOTE_GL_WEBGPU: your WGPUDevice, for mote to share. If NULL, mote opens its own. A call
    // of mote's submits its work to the device's queue before it returns.
    void *webgpu_device;
    mote_gl_api api; // MOTE_GL_OPENGL by default
} mote_gl_desc;

MOTE_API void mote_gl_desc_init(mote_gl_desc *desc, size_t size);

static inline mote_gl_desc mote_gl_defaults(void) {
    mote_gl_desc desc;
    mote_gl_desc_init(&desc, sizeof desc);
    return desc;
}

// Opens a GPU for mote. A NULL `desc` gives the defaults. Destroy the mote_gl after its sims and
// renderers.
MOTE_API mote_gl *mote_gl_create(mote_context *context, const mote_gl_desc *desc,
                                 mote_error *error);
MOTE_API void mote_gl_destroy(mote_gl *gl);

// The GPU and its limits. The mote_gl owns this struct, and later releases may append fields.
typedef struct mote_gl_info {
    const char *renderer; // the driver's name for the GPU
    int version;          // 43 for OpenGL 4.3, which sims need; drawing needs 33. 0 for WebGPU
    bool is_software;     // the "GPU" is a program on the CPU, such as llvmpipe

    // A sim can use `max_buffers` buffers of this size, and each column must fit in one buffer.
    size_t max_buffer_bytes;
    int max_buffers;

    mote_gl_api api; // MOTE_GL_OPENGL or MOTE_GL_WEBGPU
} mote_gl_info;

MOTE_API const mote_gl_info *mote_gl_describe(const mote_gl *gl);

// A range of a GPU buffer that holds 32-bit values.
typedef struct mote_gl_range {
    unsigned buffer; // the OpenGL buffer object, or a number for mote_gl_webgpu_buffer
    size_t offset;   // in bytes
    size_t size;
} mote_gl_range;

// Returns the WGPUBuffer that a range's `buffer` stands for, or NULL if `gl` is not WebGPU. mote
// owns it. You may bind it as storage or as vertices, and copy from it.
MOTE_API void *mote_gl_webgpu_buffer(const mote_gl *gl, unsigned buffer);

// Creates a sim whose particles live on the GPU. Use it, and destroy it, with the functions of
// mote/sim.h. Advancing it, and spawning into it, queue GPU work and do not wait, except as
// mote_gl_cpu_part describes. Calls that need particles on the CPU (mote_sim_points, mote_sim_hash,
// snapshots, exports, the CPU renderer) wait for the GPU and read the state back, at most once per
// advance. The first of them allocates the CPU's copy; until then the particles take no RAM. To
// read without waiting, use mote_gl_sim_request.
//
// Once the device is lost, calls that need it fail with MOTE_ERROR_SYSTEM, or show no particles.
// OpenGL's loss is noticed at a read-back. Destroy the sims and the mote_gl, and create them again.
MOTE_API mote_sim *mote_gl_sim_create(mote_gl *gl, const mote_effect *effect,
                                      const mote_sim_desc *desc, mote_error *error);

// Waits for the GPU, and reads back only the counters. This delivers the warnings of the queued
// steps, and fails if a kernel's loop exceeded `max_iterations`. Stepping reports that failure only
// after a call that waits, or a read-back, has found it.
MOTE_API bool mote_gl_sim_finish(mote_sim *sim, mote_error *error);

// Waits as mote_gl_sim_finish does, and returns a system's particle count, or -1 on failure.
MOTE_API int mote_gl_sim_count(mote_sim *sim, const char *system, mote_error *error);

// Reading back without waiting: request, go on with other work, and poll once a frame.

typedef struct mote_gl_readback mote_gl_readback;

// What to read besides the counts and totals of all systems, which always come.
typedef struct mote_gl_readback_desc {
    size_t size;
    const char *system; // whose events, points and columns to read; NULL for every system's
    bool events;        // those of the latest advance, as in mote_points
    bool points;        // ids and display positions

    // Names, such as "Cd.r". Each must be a column of at least one of the systems.
    const char *const *columns;
    int column_count;
} mote_gl_readback_desc;

MOTE_API void mote_gl_readback_desc_init(mote_gl_readback_desc *desc, size_t size);

static inline mote_gl_readback_desc mote_gl_readback_defaults(void) {
    mote_gl_readback_desc desc;
    mote_gl_readback_desc_init(&desc, sizeof desc);
    return desc;
}

// Starts to copy the sim as it is now, and returns at once. A NULL `desc` asks only for the counts.
// The sim may advance meanwhile, and any number of read-backs may be under way. Destroy each one
// before its sim.
MOTE_API mote_gl_readback *mote_gl_sim_request(mote_sim *sim, const mote_gl_readback_desc *desc,
                                               mote_error *error);

// Cancels the read-back if it has not arrived.
MOTE_API void mote_gl_readback_destroy(mote_gl_readback *readback);

typedef enum mote_gl_progress {
    MOTE_GL_PENDING,
    MOTE_GL_READY,
    MOTE_GL_FAILED,
} mote_gl_progress;

// Never waits. When the read-back arrives, this delivers warnings and fails as mote_gl_sim_finish
// does, except that solvers' own warnings still need a call that waits.
MOTE_API mote_gl_progress mote_gl_readback_poll(mote_gl_readback *readback, mote_error *error);

// As mote_sim_points and mote_sim_column, at the time of the request. Each returns NULL unless the
// read-back is ready. What was not asked for is NULL too, and `event_count` is then 0. The results
// last until the read-back is destroyed.
MOTE_API const mote_points *mote_gl_readback_points(const mote_gl_readback *readback,
                                                    const char *system);
MOTE_API const void *mote_gl_readback_column(const mote_gl_readback *readback, const char *system,
                                             const char *column);

// As mote_sim_is_over, at the time of the request. False unless the read-back is ready.
MOTE_API bool mote_gl_readback_is_over(const mote_gl_readback *readback);

// The GPU buffers that hold what mote_points holds on the CPU, for you to bind. Valid until the sim
// next advances. Later releases may append fields.
typedef struct mote_gl_points {
    mote_gl_range count; // one uint
    mote_gl_range id;
    mote_gl_range x;
    mote_gl_range y;
    mote_gl_range z;
} mote_gl_points;

// Returns a system's buffers without waiting. NULL if there is no such system, or `sim` is a CPU
// sim.
MOTE_API const mote_gl_points *mote_gl_sim_points(const mote_sim *sim, const char *system);

// Returns the buffer range of a column, such as "Cd.r", with `buffer` 0 if there is no such column.
// The range has room for all of the system's particles, and is aligned to 256 bytes. It moves only
// when one of the sim's systems grows: see mote_system_info.
MOTE_API mote_gl_range mote_gl_sim_column(const mote_sim *sim, const char *system,
                                          const char *column);

// As mote_sim_display_column. The range may differ each time that the sim has advanced.
MOTE_API mote_gl_range mote_gl_sim_display_column(const mote_sim *sim, const char *system,
                                                  const char *column);

// Lists the parts of a system for which a GPU sim reads back as it steps. Returns NULL if `index`
// is out of range. Apart from profiling, these are the only times that a step waits for the GPU:
//
// - "congestion": routes are rebuilt from the crowd's density of about 0.1 s before. A step waits
//   only if the GPU is more than 1/15 s of sim time (and 2 steps) behind.
// - "count": a rate, a goal or a solver's parameter counts the particles, as of 1/15 to 2/15 s ago.
//   A step waits if the GPU is as far behind as above. So that a count is never wrongly 0, it also
//   waits at first, after an edit, and while a system that was empty may be filling.
// - "stiffness": a fluid or grains with no stated speed take substeps to suit their compression, as
//   of 1/15 to 2/15 s ago. A step waits if the GPU is as far behind as above, and after an edit.
// - "growth": the system grows whenever it could be full, judging by counts that are polled. Where
//   that worst case is too loose, a step or spawn waits for the true count instead: if it is above
//   both 524,288 and four times the last count, as it always is for a `per_metre` sub-emitter; if a
//   cycle of sub-emitters feeds the system; if the last count is more than 0.5 s and 16 steps old;
//   or once the GPU has lacked the memory for a worst case.
MOTE_API const char *mote_gl_cpu_part(const mote_effect *effect, int system, int index);

// The result of mote_gl_sim_measure_step. Start from mote_gl_timing_defaults.
typedef struct mote_gl_timing {
    size_t size;
    double seconds;      // GPU time of the step
    double bytes;        // loaded and stored by the step's passes, not counting solvers
    double copy_seconds; // GPU time of a plain buffer copy with the same memory traffic
    int64_t dispatches;
    int64_t read_backs;
} mote_gl_timing;

MOTE_API void mote_gl_timing_init(mote_gl_timing *timing, size_t size);

static inline mote_gl_timing mote_gl_timing_defaults(void) {
    mote_gl_timing timing;
    mote_gl_timing_init(&timing, sizeof timing);
    return timing;
}

// Runs one step and measures it. Waits for the GPU, and allocates GPU memory for the copy.
MOTE_API bool mote_gl_sim_measure_step(mote_sim *sim, mote_gl_timing *timing, mote_error *error);

#endif
