// All that the executor and its solvers ask of a GPU: arrays, programs, dispatches and a clock.
// OpenGL or WebGPU does the work, through the table in api.h.
//
// Arrays live in a heap of up to eight buffers ("banks"), which are all bound for every dispatch. A
// shader names an array by a uint, so it can reach any number of them: see heap.glsl.
//
//     gpu_heap heap = {.gl = gl, .memory = arena};
//     gpu_array sums = mote_gpu_array(&heap, 1000, NULL);
//     gpu_program *add = mote_gpu_program(&heap, "add.comp", "", sizeof(add_arguments));
//     if (mote_gpu_commit(&heap))
//         mote_gpu_dispatch(add, &(add_arguments){...}, 1000);
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "mote/gl.h"

#define GPU_GROUP_SIZE 256       // threads
#define GPU_FIRST_CAPACITY 16384 // particles
#define GPU_MAX_BANKS 8          // the storage buffers that both APIs promise
#define GPU_MAX_CONSTANTS 4096   // the words that they promise a uniform block
#define GPU_MAX_ARGUMENTS 256    // words

// device.c

struct mote_gl {
    mote_gl_info info;
    mote_context *context;
    const struct gpu_api *api;
    void *state;        // the API's own
    mote_error failure; // such as the loss of the device, after which no work is done
    struct linked_program *programs;
    const struct gpu_heap *bound_heap;

    void (*sees_wgsl)(const char *text); // if not NULL, is shown each shader that WebGPU gets
    bool solves_on_host;                 // new sims run all solvers on the CPU, for comparison
    int first_capacity;                  // that new sims give a system that grows, at least

    // Since the start.
    uint64_t dispatches;
    uint64_t downloads; // and other waits for a read-back
};

typedef struct gpu_bound_range {
    int buffer;
    int64_t start, size; // both 0 for all of it
} gpu_bound_range;

// What the host had current and bound in OpenGL.
typedef struct gpu_scope {
    mote_gl *gl;
    bool has_switched;
    unsigned api;
    void *display, *context, *draw_surface, *read_surface;

    int program;
    int targets[6];
    int unpacking[4];
    gpu_bound_range banks[GPU_MAX_BANKS], constants;
} gpu_scope;

// Every call below that touches the device goes between these two, which may nest. The caller's own
// GL calls may too, but one that binds a storage buffer needs a new scope before the next dispatch.
// After leaving, any kind of GL command sees what the dispatches wrote.
bool mote_gpu_enter(mote_gl *gl, gpu_scope *scope, mote_error *error);
void mote_gpu_leave(const gpu_scope *scope);

// Whether the device still works. Call it after leaving, or after a read-back.
bool mote_gpu_check(const mote_gl *gl, mote_error *error);

// heap.c

// The address of a 32-bit word: its bank in the top three bits. `array + n` is n words on.
typedef uint32_t gpu_array;

#define GPU_NO_ARRAY 0xffffffffu
#define GPU_BANK_SHIFT 29

// Start with {.gl, .memory}, then ask for arrays and programs, then commit. A failure on the way is
// reported to the arena's error, and makes the commit fail, so only that needs checking.
typedef struct gpu_heap {
    mote_gl *gl;
    arena *memory;
    bool failed, is_committed;
    int bank_count;
    size_t words[GPU_MAX_BANKS];
    unsigned buffers[GPU_MAX_BANKS];

    // If there are any, dispatches also see these words as uniform block 0, which a GPU caches.
    gpu_array constants;
    size_t constant_count; // a multiple of 4

    LIST(struct initial_contents) contents;
    LIST(struct gpu_program *) programs;
} gpu_heap;

// It starts as `contents`, which must last until the commit, or as zeros if that is NULL. It is
// aligned to 256 bytes.
gpu_array mote_gpu_array(gpu_heap *heap, size_t words, const void *contents);

// The same, for an array that shaders use atomics on.
gpu_array mote_gpu_atomic_array(gpu_heap *heap, size_t words, const void *contents);

// Allocates the device's memory, and compiles the programs. Release the heap even if this fails.
bool mote_gpu_commit(gpu_heap *heap);
void mote_gpu_release(gpu_heap *heap);

// These take effect in order with the dispatches. Only a download waits for the device.
void mote_gpu_upload(const gpu_heap *heap, gpu_array to, const void *from, size_t words);
void mote_gpu_download(const gpu_heap *heap, void *to, gpu_array from, size_t words);
void mote_gpu_fill(const gpu_heap *heap, gpu_array to, uint32_t word, size_t words);
void mote_gpu_copy(const gpu_heap *heap, gpu_array to, gpu_array from, size_t words);

// From one heap to another of the same device.
void mote_gpu_copy_between(const gpu_heap *to_heap, gpu_array to, const gpu_heap *from_heap,
                           gpu_array from, size_t words);

// A read-back that is under way.
typedef struct gpu_readback {
    unsigned buffer; // 0 if it could not start
    size_t size;     // bytes
    void *fence;
} gpu_readback;

// Starts to read words as they are after the work so far. Each request must be collected.
gpu_readback mote_gpu_request(const gpu_heap *heap, gpu_array from, size_t words);

// For one that the device's work cannot go on without: fails the device if it could not start.
void mote_gpu_require_readback(mote_gl *gl, gpu_readback readback);

// Ends the read-back and returns true, unless it is unfinished and `waits` is false. A NULL `to`
// drops the words, and never waits. A device that has failed gives zeros.
bool mote_gpu_collect(mote_gl *gl, gpu_readback readback, void *to, bool waits);

mote_gl_range mote_gpu_range(const gpu_heap *heap, gpu_array array, size_t words);

// The array at which a range starts, or GPU_NO_ARRAY if it is not in the heap.
gpu_array mote_gpu_array_at(const gpu_heap *heap, mote_gl_range range);

// Lends `joined`, which has programs but no arrays and is never committed, the banks of `first` and
// then those of `second`. Its programs are linked again if the number of banks has changed.
bool mote_gpu_join(gpu_heap *joined, const gpu_heap *first, const gpu_heap *second,
                   mote_error *error);

// program.c

typedef struct gpu_program gpu_program;

// A compute shader: heap.glsl, then `text`, then the embedded file `name` unless that is
// NULL. Lines of the form `#include "name.glsl"` bring in other such files, once each.
//
// Its arguments are its uniforms: scalars, vectors and arrays of a literal size, of float, int and
// uint. Each declaration starts a line, and counts whatever #if it is in. A C struct holds them
// tightly packed and in the same order, and the commit fails unless that takes `argument_size`.
gpu_program *mote_gpu_program(gpu_heap *heap, const char *name, const char *text,
                              size_t argument_size);

// One of the programs that a file holds, which a #define chooses.
typedef struct gpu_variant {
    const char *file;
    const char *define;
} gpu_variant;

// `definitions` come first. If they are NULL, for want of memory, the commit fails.
gpu_program *mote_gpu_variant(gpu_heap *heap, gpu_variant variant, const char *definitions,
                              size_t argument_size);

// An extent is an indirect dispatch's arguments, with a thread count that only the device knows.
// Shaders set it with set_extent.
#define GPU_EXTENT_WORDS 4
#define GPU_EXTENT_COUNT 3 // the word that holds the count; the first three are work groups

void mote_gpu_make_extent(uint32_t count, uint32_t extent[GPU_EXTENT_WORDS]);

// Each runs whole groups, so a shader must check thread_index(). The next dispatch or transfer sees
// all that this one wrote.
void mote_gpu_dispatch(const gpu_program *program, const void *arguments, size_t threads);
void mote_gpu_dispatch_over(const gpu_program *program, const void *arguments, gpu_array extent);

// For heap.c and device.c.
bool mote_gpu_link(gpu_program *program);

// mote_gpu_link passes over a deferred program until mote_gpu_link_deferred asks for it.
void mote_gpu_defer(gpu_program *program);
bool mote_gpu_link_deferred(gpu_program *program);

void mote_gpu_unlink(gpu_program *program);
void mote_gpu_delete_programs(mote_gl *gl);

// The whole text, in GLSL.
const char *mote_gpu_program_text(const gpu_program *program); // NULL while it is deferred

// device.c

// The time at which the device finishes all the work submitted so far.
typedef uint64_t gpu_timestamp;

gpu_timestamp mote_gpu_timestamp(mote_gl *gl);
bool mote_gpu_timestamp_is_ready(const mote_gl *gl, gpu_timestamp stamp);

// Waits for the timestamp and deletes it. Returns nanoseconds, by the device's clock.
uint64_t mote_gpu_read_timestamp(const mote_gl *gl, gpu_timestamp stamp);

// Waits for all work, and deletes the timestamp.
double mote_gpu_seconds_since(mote_gl *gl, gpu_timestamp start);
