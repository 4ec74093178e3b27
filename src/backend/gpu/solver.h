// How a solver runs on the device. One with no GPU implementation runs on the CPU, through a
// read-back.
//
// To add one, for the solver_kind "springs" of effect/solver.h:
//
// 1. Write its shaders in solvers/springs/gpu/. See device/device.h, and scan.h for sums and sorts.
// 2. In solvers/springs/gpu/springs.c, declare a struct with a field for each binding of the kind
//    that it uses: a word for each component of a value, and a gpu_array for each of a column.
//    The executor fills them by name before each run. Keep them together, in the order of the
//    shader's uniforms, and they are its arguments too:
//
//        typedef struct springs {
//            struct {
//                gpu_array rows; // set in `run`
//                float stiffness;
//                gpu_array P[3], pull[3];
//            } in;
//            gpu_program *program;
//        } springs;
//
//        static const gpu_binding bindings[] = {GPU_BIND(springs, in, stiffness),
//                                               GPU_BIND(springs, in, P),
//                                               GPU_BIND(springs, in, pull), {0}};
//
// 3. Add a gpu_solver_kind to the table in solvers/gpu/registry.c.
// 4. Test it with tests/gl/sim_pair.h, and say in docs/gpu.md what runs where.
//
// solvers/nbody/gpu/nbody.c is an example.
#pragma once

#include "device/device.h"
#include "effect/solver.h"

typedef struct gpu_binding {
    const char *name;
    size_t offset;
    size_t size;
} gpu_binding;

#define GPU_BIND(type, part, field) \
    { #field, offsetof(type, part.field), sizeof((type *)0)->part.field }

// A row range is an extent, followed by its first row. A thread finds its row with thread_row.
#define GPU_ROWS_FIRST GPU_EXTENT_WORDS

// A system's points. Rows that were killed or turned non-finite in this substep are among them.
typedef struct gpu_points {
    const particle_system *system;
    int capacity;
    const gpu_array *columns; // as solver_points'; their addresses last until the next `create`
    gpu_array rows;           // all of them, from row 0
    gpu_array newborn;        // the rows born in this substep
    gpu_array relocated;      // a count of two words, for atomic_add_long
} gpu_points;

// The size to choose a method by, where the choice changes the results: those must not depend on
// how far a system has grown.
static inline int nominal_capacity(const gpu_points *points) {
    return points->system->info.grows ? 1 << 20 : points->capacity;
}

typedef struct gpu_solver_call {
    struct gpu_sim *device;
    gpu_heap *heap;
    const solver_instance *solver;
    void *host_state; // the CPU kind's struct: created, with its values filled

    // In `create`, after a system has grown: the state that this one replaces. Else NULL.
    const void *earlier_state;

    solver_call host; // the CPU kind's arguments; its points date from the last read-back

    gpu_points own;
    gpu_points other;
    gpu_array wanted; // the rows whose results are needed: all, or in Verlet's priming the newborn

    // The newborn have their own dt in this column, unless it is GPU_NO_ARRAY.
    float dt;
    gpu_array newborn_dt;

    // Where `host.strain` is set: its words, which are atomic. It counts the points too.
    // Else GPU_NO_ARRAY.
    gpu_array strain;

    // llvmpipe silently ends a thread's loops after 65,535 rounds in all. A shader that finds one
    // unfinished stores 1 here, which fails the sim.
    gpu_array cut_short;
} gpu_solver_call;

// `state` is zeroed, and then has its fields filled. A column that is not stored is GPU_NO_ARRAY.
typedef struct gpu_solver_kind {
    const char *name; // of its solver_kind
    size_t state_size;
    const gpu_binding *bindings; // ends with {0}

    // Asks the heap for all arrays and programs, before its commit and any birth. Host memory comes
    // from heap->memory, and errors go to that arena's. When any system grows, it is called again
    // on a new state, and only the arrays given to mote_gpu_keep carry over.
    bool (*create)(void *state, const gpu_solver_call *call);

    // Only dispatches, fills, copies and uploads. There may be no points, as the host cannot know.
    void (*run)(void *state, const gpu_solver_call *call);

    // If not NULL: whenever the system's counts have been read back, it may download and warn.
    void (*report)(void *state, const gpu_solver_call *call);

    // If not NULL: whenever the system's rows are copied, this copies the state that it keeps
    // between runs, to or from `host_state`.
    void (*transfer)(void *state, const gpu_solver_call *call, bool to_host);

    // If not NULL: names a read-back that it makes as it runs, or returns NULL.
    const char *(*cpu_part)(const solver_instance *of);

    // For a kind with `run_pass` on the CPU. `make_pass` follows `create`, and puts what a loop
    // over candidates needs before a pass's GLSL. `run_pass` follows `run`, and dispatches that
    // program.
    gpu_program *(*make_pass)(void *state, gpu_heap *heap, const char *text, size_t argument_size);
    void (*run_pass)(void *state, const gpu_program *program, const void *arguments, size_t size);

    // Both or neither, for a kind that filters spawn positions. With neither, the CPU spawns.
    // `allows` follows `create`, and returns GLSL without uniforms that defines `bool allows(uint
    // row)`, or NULL if memory ran out. `admit` sees the new rows as call->wanted.
    const char *(*allows)(void *state, const gpu_solver_call *call);
    void (*admit)(void *state, const gpu_solver_call *call);
} gpu_solver_kind;

// In `create`: marks an array as state that must outlast growth, and returns it. A later `create`
// must keep the same arrays in the same order, each at least as long.
gpu_array mote_gpu_keep(struct gpu_sim *device, gpu_array array, size_t words);

// A new array of zeros, which is kept.
gpu_array mote_gpu_kept_array(struct gpu_sim *device, size_t words);

// An array that the CPU follows with a delay, so that it need not wait: see samples.c.
typedef struct gpu_sample gpu_sample;

// The seconds of sim time from a request to its use: four frames at 60 Hz.
#define GPU_SAMPLE_DELAY (1.0 / 15)

// In `create`, in the same order each time. `max` is as in sample_state. After a failure, the
// commit fails.
gpu_sample *mote_gpu_add_sample(struct gpu_sim *device, gpu_array array, size_t words, float max);

// Gives its first words to a sample that has none. Otherwise those are zeros.
void mote_gpu_seed_sample(gpu_sample *of, const void *words);

// In `run`: returns the words to use now. If `renews`, it also requests them again, unless a
// request is under way.
const void *mote_gpu_follow_sample(struct gpu_sim *device, gpu_sample *of, bool renews);

// NULL if it runs on the CPU.
const gpu_solver_kind *mote_find_gpu_solver_kind(const solver_instance *of);
