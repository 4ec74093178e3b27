// The state of a sim that runs on the device. The files of this folder mirror those of sim/, and
// follow the same rules.
#pragma once

#include "backend/gpu/prologue.h"
#include "backend/gpu/scan.h"
#include "backend/gpu/solver.h"
#include "base/string_builder.h"
#include "sim/lifecycle/host_spawn.h"

// The next two structs live on the device. Shaders get their field offsets from layout.c.

typedef struct gpu_counters {
    uint64_t births, dropped, non_finite, relocated, dropped_events, saturated;
    uint32_t rows[GPU_EXTENT_WORDS + 1];
    uint32_t newborn[GPU_EXTENT_WORDS + 1];
    uint32_t spawn_batch[GPU_EXTENT_WORDS + 1]; // the last emitter's births
    uint32_t next_id, event_count;
    uint32_t stuck_loop; // see pass.glsl
    uint32_t cut_short;  // see solver.h
} gpu_counters;

typedef struct gpu_emitter_counters {
    uint64_t born;
    uint32_t file_row, next_file_row;
    uint32_t waiting[GPU_EXTENT_WORDS];
    uint32_t scanned_requests; // the spawn requests that the last spawn batch came from
} gpu_emitter_counters;

// A system's counters. Those of all systems lie together, so that one read-back gets them.
typedef struct gpu_counts {
    gpu_counters system;
    gpu_emitter_counters emitters[];
} gpu_counts;

#define TICK_BITS 30 // see shaders/event_sample.glsl
#define MAX_FLOW \
    (1 << 30) // the most births that one particle's trail counts in a substep, by time and by
              // distance

#define WORDS_OF(type) (sizeof(type) / 4)
#define COUNTER(system, field) ((system)->counters + (uint32_t)offsetof(gpu_counters, field) / 4)
#define EMITTER_COUNTER(emitter, field) \
    ((emitter)->counters + (uint32_t)offsetof(gpu_emitter_counters, field) / 4)

// Pairs of arrays, from and to, that one dispatch copies between.
typedef struct gpu_pairs {
    gpu_array table;
    uint32_t count;
} gpu_pairs;

// The dead rows, as shaders/dead_marks.glsl lays them out, and after them a copy of the row count.
// Removing the dead reads `now` and resets `spare`, and then the two swap. So no thread of that
// dispatch reads what another writes, and one dispatch is enough.
typedef struct gpu_marks {
    gpu_array now, spare;
    uint32_t words; // of bits; a multiple of 64
} gpu_marks;

static inline gpu_array marked_row_count(gpu_marks marks) {
    return marks.now + 2 * marks.words;
}

typedef struct gpu_emitter {
    gpu_array counters;
    gpu_pairs file;

    // For a sub-emitter: its queue, as in emitter_state, and the columns that a spawn request is
    // read from and written to.
    gpu_array requests, inherited;
    gpu_array parent_columns, child_columns;
    gpu_array due;    // GPU_NO_ARRAY if no request ever waits for a later substep
    int most_waiting; // see gpu_bounds
} gpu_emitter;

typedef struct gpu_pass {
    const pass *fused;
    gpu_program *program;
    gpu_prologue prologue;
    gpu_pairs swaps;
    gpu_array level_rows; // the row range of a grid's coarser level
    int words_moved;      // for each row
} gpu_pass;

typedef struct gpu_solver {
    const gpu_solver_kind *kind; // NULL if it runs on the CPU
    char *state;
} gpu_solver;

struct gpu_sample {
    sample_state state;
    gpu_array array;
    gpu_readback pending; // for `state.next`; of size 0 if there is none
};

typedef struct gpu_span {
    gpu_array array;
    size_t words;
} gpu_span;

// Which copies of a system's state are up to date: its counts, and its rows.
typedef struct residency {
    bool counts_on_host, rows_on_host, on_device;
} residency;

// Upper bounds of counts that only the device knows. Each transfer of the counts makes them exact.
typedef struct gpu_bounds {
    int rows, spawn_batch, events;
    int64_t added_since_poll; // rows

    // The last true count of rows, and its step.
    int known_rows;
    int64_t known_at;
} gpu_bounds;

typedef struct gpu_system {
    system_state *state;
    mote_gl_points shown;
    residency current;
    bool may_have_newborn;
    gpu_bounds bounds;
    gpu_sample *count; // of its points, if the CPU needs that
    gpu_array strain;  // if its substeps vary: see gpu_solver_call
    gpu_sample *strain_sample;
    uint32_t spawn_batch[GPU_EXTENT_WORDS + 1]; // the host's copy of that counter

    // If a solver can reject spawn positions, either spawning runs on the CPU, or `spawn_filter` is
    // that solver and `allows` is its GLSL.
    bool spawns_on_host;
    const solver_instance *spawn_filter;
    const char *allows;

    gpu_array counters;
    gpu_array *columns; // as system_state's
    gpu_array kept;     // a table of the columns that move with their point
    uint32_t kept_count;
    gpu_pairs previous, starts;
    gpu_array blended; // the table of show.comp

    gpu_marks dead;
    gpu_array events;
    gpu_array group_counts, group_offsets, work_group_count; // of events, by work group
    gpu_scan scan;

    gpu_emitter *emitters;
    gpu_solver *solvers;
    LIST(gpu_pass) passes;
} gpu_system;

typedef struct gpu_lap {
    gpu_timestamp end;
    mote_cost *cost;
} gpu_lap;

#define MAX_LAPS 256

// Profile laps that the device may not have finished. Their times are added once it has.
typedef struct gpu_laps {
    gpu_lap ring[MAX_LAPS];
    uint32_t ended, resolved;
    uint64_t last_end;
} gpu_laps;

typedef struct gpu_sim {
    mote_sim *sim;
    arena memory; // for all that belongs to this layout of the heap
    gpu_heap heap;
    gpu_scope scope;
    bool is_owned;    // by its sim, once that has been created
    bool is_stepping; // in a step, where temporary columns must be copied too
    bool solves_on_host;
    mote_error failure, growth_failure;
    source_location stuck_loop; // a copy, as `loops` goes with the layout
    gpu_laps laps;
    uint64_t uploads; // of a system's state, since the start

    // See growth.c.
    bool polls, is_short_of_memory;
    gpu_readback poll;
    int64_t polled_at; // a step

    gpu_array counters; // each system's gpu_counts
    size_t counter_words;
    void *counts; // room for them on the host

    LIST(gpu_span) kept; // see mote_gpu_keep
    LIST(gpu_sample *) samples;

    gpu_array inputs;
    uint32_t *sent_inputs;
    gpu_array *tables;
    uint64_t *sent_versions; // of the tables that the sim keeps
    gpu_array *sums;         // for each of the effect's scatter targets
    gpu_system *systems;
    LIST(source_location) loops; // of all passes

    const char *definitions;
    gpu_program *control, *copy, *show, *deaths, *deliver;
    gpu_program *mark_due, *write_request_rows;
    gpu_program *emit_events[2], *emit_trail[2]; // to count, and to write

    // The programs that only mote_sim_spawn needs come last in the heap's list, which leaves them
    // out until then.
    bool has_host_spawns;
    int all_programs;
    gpu_program *write_host_values;
    gpu_array staged;
    uint32_t *to_stage;
    size_t staged_words;
} gpu_sim;

// `all` is a copy of the sim's `counters`.
static inline gpu_counts *counts_in(const gpu_sim *device, const gpu_system *system, void *all) {
    return (void *)((uint32_t *)all + (system->counters - device->counters));
}

static inline size_t counter_words(const particle_system *plan) {
    return WORDS_OF(gpu_counters) + plan->emitters.count * WORDS_OF(gpu_emitter_counters);
}

// Whether the scene spawns between substeps, so that those births need their first look.
static inline bool has_unmoved_births(const particle_system *plan) {
    bool has_any = false;
    for (int i = 0; i < plan->emitters.count; i++)
        has_any |= plan->emitters.items[i].count > 0 || plan->emitters.items[i].schedule.respawns;
    return has_any;
}

static inline gpu_system *system_of(const mote_sim *sim, const system_state *state) {
    return &((gpu_sim *)sim->device)->systems[state - sim->systems];
}

static inline gpu_array column_or_none(const gpu_system *system, int column) {
    return column == NO_COLUMN ? GPU_NO_ARRAY : system->columns[column];
}

// A GPU sim is never thinned, so all of a sub-emitter's spawn requests have the same size.
static inline uint32_t request_size(const emitter *from) {
    return from->source->event == EVENT_TRAIL ? 1 : (uint32_t)from->schedule.burst;
}

// executor.c

// NULL, with an error, for a sim that is not on a device.
gpu_sim *mote_gpu_sim_of(const mote_sim *sim, mote_error *error);

// Reports a failure that the sim or its device has noted.
bool mote_gpu_check_sim(gpu_sim *device, mote_error *error);

// layout.c

// Allocates all of the sim's arrays and programs, and commits the heap.
// `earlier` is NULL, or a copy of the systems in the layout that this one replaces.
bool mote_gpu_lay_out(gpu_sim *device, const gpu_system *earlier);

// A table of `count` arrays on the device.
gpu_array mote_gpu_table(gpu_sim *device, const gpu_array *arrays, int count);

// move.c

bool mote_gpu_follow_growth(mote_sim *sim);

// growth.c
//
// Any call here that takes the device may lay the heap out anew, so find addresses after it.

// Before the first layout.
bool mote_gpu_reserve_first_room(gpu_sim *device, mote_error *error);
void mote_gpu_reset_bounds(const gpu_sim *device, gpu_system *system);

// Before each step: tightens the bounds if a poll has arrived, and starts another.
void mote_gpu_poll_counts(gpu_sim *device);

// Before an emitter spawns `count` points, or a sub-emitter its queue.
void mote_gpu_expect_births(gpu_sim *device, gpu_system *system, int index, int64_t count);

// An event sink is one of its owner's sub-emitters, or else its list of events for the host.
#define HOST_SINK (-1)

// The first makes sure of room for `most` more events of `from`. If it cannot, count them and call
// the second. In either case, expect them.
bool mote_gpu_make_sink_room_for_bound(gpu_sim *device, gpu_system *owner, int emitter_index,
                                       const gpu_system *from, double most);
void mote_gpu_make_sink_room(gpu_sim *device, gpu_system *owner, int emitter_index, uint32_t count);
void mote_gpu_expect_events(gpu_system *owner, int emitter_index, double most);

// passes.c

bool mote_gpu_add_births(gpu_sim *device, gpu_system *system, const emitter *from);
bool mote_gpu_add_stage(gpu_sim *device, gpu_system *system, const stage *passes);
void mote_gpu_run_stage(gpu_sim *device, gpu_system *system, const stage *passes, gpu_array rows);

const gpu_pass *mote_gpu_find_pass(const gpu_system *system, const pass *fused);

// scatter.c

bool mote_gpu_add_sums(gpu_sim *device);

// Writes what the passes of a stage need in order to scatter.
void mote_gpu_write_scatter(string_builder *text, const gpu_sim *device, const stage *passes);
void mote_gpu_deliver(const gpu_sim *device, const gpu_system *from, const stage *passes);

// rows.c

// The tasks of control.comp, in which one thread updates the counters.
typedef enum control_task {
    TASK_ADMIT,
    TASK_TOP_UP,
    TASK_ADMIT_CHILDREN,
    TASK_ADD_EVENTS,
    TASK_ADD_REQUESTS,
} control_task;

typedef struct control_arguments {
    uint32_t task;
    gpu_array counters, emitter, inputs, marked_row_count;
    uint32_t limit;     // rows, events or spawn requests
    uint32_t wanted[2]; // births; for children, the size of each request
    uint32_t file_rows;
    gpu_array total; // the count of emitted events, or a prefix sum of the due requests
    uint32_t empties_queue;
} control_arguments;

// A shader that is given the definitions of layout.c, and has `variant` defined.
gpu_program *mote_gpu_executor_program(gpu_sim *device, const char *name, const char *variant,
                                       size_t argument_size);

void mote_gpu_add_row_programs(gpu_sim *device);
void mote_gpu_copy_rows(const gpu_sim *device, gpu_pairs pairs, gpu_array rows);
void mote_gpu_spawn(gpu_sim *device, gpu_system *system, int index, spawn_batch births);
void mote_gpu_spawn_children(gpu_sim *device, gpu_system *system, int index);
void mote_gpu_remove_dead(const gpu_sim *device, gpu_system *system);
void mote_gpu_recount_dead(const gpu_sim *device, const gpu_system *system);
void mote_gpu_show(const gpu_sim *device, gpu_system *system, float blend);

// host_spawn.c

// Last in a layout.
bool mote_gpu_add_host_spawning(gpu_sim *device);

// A failure is the sim's.
bool mote_gpu_compile_host_spawning(gpu_sim *device);

// Into the last spawn batch.
void mote_gpu_copy_host_columns(const gpu_sim *device, const gpu_system *system);

// samples.c

// Waits for the words as they are now, and returns them. They replace those that were seen.
const void *mote_gpu_refresh_sample(gpu_sim *device, gpu_sample *of);

// `to` replaces `from` in a new layout.
int mote_gpu_count_points(mote_sim *sim, system_state *state);
void mote_gpu_carry_sample(gpu_sample *to, const gpu_sample *from);

// The first waits for those that are under way, and the second drops all.
void mote_gpu_finish_samples(const gpu_sim *device);
void mote_gpu_forget_samples(const gpu_sim *device);
sample_state *mote_gpu_find_sample(const mote_sim *sim, int index);

// events.c

void mote_gpu_add_events(gpu_sim *device, gpu_system *system);
void mote_gpu_emit_birth_events(gpu_sim *device, gpu_system *system, const stage *birth);
void mote_gpu_emit_dead_at_birth_events(gpu_sim *device, gpu_system *system);
void mote_gpu_emit_step_events(gpu_sim *device, gpu_system *system);

// solvers.c

bool mote_gpu_add_solvers(gpu_sim *device, gpu_system *system, const gpu_system *earlier);
void mote_gpu_run_solver(gpu_sim *device, gpu_system *system, const solver_run *run,
                         gpu_array rows);

void mote_gpu_report_solvers(gpu_sim *device, const gpu_system *system);
void mote_gpu_transfer_solvers(gpu_sim *device, const gpu_system *system, bool to_host);

// Passes the last spawn batch to the system's spawn filter, if it has one.
void mote_gpu_admit(gpu_sim *device, const gpu_system *system);

// Whether a solver on the CPU reorders the system's rows.
bool mote_gpu_orders_on_host(const gpu_system *system);

// Whether the CPU's code works on any system's rows during a step.
bool mote_gpu_needs_host_copy(const gpu_sim *device);

// timing.c

// Bytes a second, read and written, of a plain copy with about so much traffic. 0 after a failure.
double mote_gpu_copy_bandwidth(mote_gl *gl, double bytes, mote_error *error);

void mote_gpu_end_lap(mote_sim *sim, mote_cost *cost);
void mote_gpu_resolve_laps(gpu_sim *device, bool waits);

// mirror.c

// Before any dispatch: uploads what the host has changed, inputs included.
void mote_gpu_work_on_device(gpu_sim *device);

// The same for a read-back, after which the host may go on editing.
void mote_gpu_upload_edits(gpu_sim *device);

// Before the CPU's code changes a system: downloads it, and all that the code may read.
void mote_gpu_work_on_host(gpu_sim *device, gpu_system *system);

// The rows need the host's copy: see mote_make_host_copy.
void mote_gpu_fetch(gpu_sim *device, gpu_system *system, bool with_rows);

// The first fills in the counts and totals. The second warns of new losses, and notes a stuck loop.
void mote_gpu_read_counters(const gpu_counters *counters, mote_points *points);
void mote_gpu_report_trouble(gpu_sim *device, const gpu_system *system,
                             const gpu_counters *counters);
