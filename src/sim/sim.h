// A sim's state, and the functions that the files of sim/ share.
#pragma once

#include "base/serializer.h"
#include "effect/effect.h"
#include "mote/math/clock.h"
#include "mote/sim.h"
#include "sim/executor.h"
#include "sim/lifecycle/births.h"
#include "sim/profile.h"

typedef struct solver_state {
    arena memory; // holds the next two, and what its `create` takes
    char *data;   // the struct that its solver_kind declares
    void **words; // a column of one row for each word of its values
    bool warned_of_range;
} solver_state;

// The points of one system.
typedef struct system_state {
    mote_points points;
    const particle_system *system;
    int capacity;      // the rows that it has room for now
    bool grows;        // as the system's info says, or since the host has outrun a derived capacity
    bool is_unbounded; // see mote_unbound_system
    int thinning;      // each point stands for this many; 1 in any but a thinned sim
    int newborn;       // the first row born in this substep
    uint32_t next_id;
    int64_t next_substep; // the first substep whose births are still to come

    // See sim/substeps.c.
    float extra_substeps; // the whole part is taken, and cloth's rate has the rest too
    atomic_uint strain[STRAIN_WORDS];
    float cloth_spacing; // m, as last measured
    float live_substeps; // that the host's changes to the material need beyond the scene's
    float borne_gravity; // m/s², that it has been readied for
    float spawned_depth; // m: the most that the host's spawns have filled
    struct {
        float count;
        float low[3];
        float high[3];
    } spawned; // by the host since the last step, and their bounds

    void *storage;  // of all columns, each with VM_GROUP spare rows
    void **columns; // the system's; then previous values of its blended ones; then shown values
    void **targets; // where the running pass writes each column
    atomic_uint *dead;
    int dead_count;
    uint32_t row_moves; // rises when the sim removes rows or replaces them
    uint32_t advances;  // rises with each of the host's calls that advance it

    mote_event *events;
    int max_events;
    emitter_state *emitters;
    solver_state *solvers;
    void *spare_column;                  // for reordering rows, if a solver does
    uint32_t *draws;                     // saved rows for the spawn filter, if there is one
    const struct host_spawn *host_spawn; // the host's columns, during mote_sim_spawn
    bool warned_of_rate;
    bool is_faded;       // on a GPU: the host has given, or may have given, Cd an alpha below 1
    int serialized_rows; // while it is being serialized
} system_state;

// What a system could not grow to hold.
typedef struct shortage {
    const particle_system *system; // NULL if there is none
    int64_t wanted;
    const char *what;
    const mote_error *cause; // if the executor has more to say than that memory ran out
} shortage;

// Until time passes or the host edits the points, a sim follows changes by starting again.
typedef struct sim_start {
    bool is_open;
    bool is_stale;
    bool is_held;           // the host has handles to its points, so it is never open
    uint8_t *blank_solvers; // their serialized state before any point
    size_t size;
    bool has_points; // the effect starts with some, or else it is never open
} sim_start;

// A sim's copy of one of its effect's constant tables, with the host's data in it.
typedef struct own_table {
    void *words;
    uint64_t version; // rises whenever the sim's view of the table changes
    bool is_used;
} own_table;

// A game has many small sims. One arena block of this size holds the mote_sim, and then all else of
// it but the columns.
#define SIM_BLOCK_SIZE 3072

struct mote_sim {
    const mote_effect *effect;
    const mote_context *context; // the effect's, or in mote_sims_advance one worker's part of it
    const executor *executor;
    bool is_listed; // the running call of mote_sims_advance has not finished with it
    bool is_small;  // mote_sims_advance runs it on one worker
    void *device;   // the executor's
    arena memory;   // holds all but the columns, the sim itself included
    uint32_t *inputs;
    vm_table *tables;
    own_table *own_tables; // for each of the effect's; NULL until the host replaces any
    void *mesh_scratch;
    struct row_pool *row_pool; // while it steps together with other sims
    vm_sums *sums;             // for each of the effect's scatter targets; NULL on a GPU
    profile profile;
    system_state *systems; // one for each system
    int64_t steps;         // below 0 while it warms up
    time_span now;         // the substep that a system is taking
    float blend;           // of the positions shown
    bool interpolates;
    bool is_quiet;
    bool is_mirrored; // see has_host_copy
    mote_clock clock;
    struct collider_state *colliders;      // NULL if the effect has none
    const mote_colliders *given_colliders; // even if the effect has no use for them
    const source_location *endless_loop;
    shortage shortage;
    struct retired_block *retired;
    sim_start start;
    sim_motion motion; // last, as few of its legs are used
};

_Static_assert(sizeof(mote_sim) <= SIM_BLOCK_SIZE / 2, "an arena would give it a block of its own");

static inline int substep_count(const system_state *state) {
    return state->system->info.substeps + (int)state->extra_substeps;
}

// Which of its step's substeps a system is taking, from 0.
static inline int substep_in_step(const mote_sim *sim, const system_state *state) {
    return (int)(state->next_substep - 1 - sim->steps * substep_count(state));
}

// Creates a cheap approximation of `like` at time 0, with the same seed and parameters. A system
// that would hold more than about `points` points keeps only every nth birth. The kept points
// follow the same or similar paths as in the full sim. It issues no warnings.
mote_sim *mote_sim_create_thinned(const mote_sim *like, int points, mote_error *error);

// sim/start.c

// Call this once the solvers exist, and before any point does.
bool mote_prepare_restart(mote_sim *sim);
MOTE_PRIVATE_API void mote_restart(mote_sim *sim);

// The restart waits until the points are needed, so that many changes cost one.
static inline void note_change(mote_sim *sim) {
    sim->start.is_stale |= sim->start.is_open && !sim->start.is_held;
}

static inline void sync_start(const mote_sim *sim) {
    if (sim && sim->start.is_stale)
        mote_restart((mote_sim *)sim);
}

// A sim's particles may be on a GPU, so call one of these before reading its systems' state. The
// CPU's copy is a cache, so filling it changes nothing that a const sim promises.
static inline void sync_counts(const mote_sim *sim) {
    sync_start(sim);
    if (sim && sim->executor->read_back)
        sim->executor->read_back((mote_sim *)sim, false, NULL);
}

// After a failure, the sim shows no particles.
static inline bool fetch_particles(const mote_sim *sim, mote_error *error) {
    sync_start(sim);
    return !sim || !sim->executor->read_back ||
           sim->executor->read_back((mote_sim *)sim, true, error);
}

// For a caller that cannot fail. The next call that advances the sim does so instead.
static inline void sync_particles(const mote_sim *sim) {
    fetch_particles(sim, NULL);
}

// As fetch_particles, for a caller that will change the columns, and then call the executor's
// `show`.
bool mote_begin_edit(mote_sim *sim, mote_error *error);

// A GPU sim has its counts on the host, but no room for its rows until they are first needed.
static inline bool has_host_copy(const mote_sim *sim) {
    return !sim->executor->read_back || sim->is_mirrored;
}

static inline int room_on_host(const mote_sim *sim, int room) {
    return has_host_copy(sim) ? room : 0;
}

// Whether any point in the host's copy has an alpha below 1.
static inline bool has_low_alpha(const system_state *state) {
    int column = state->system->looks.color[3];
    bool is_low = false;
    for (int row = 0; column != NO_COLUMN && row < state->points.count; row++)
        is_low |= ((const float *)state->columns[column])[row] < 1;
    return is_low;
}

// A system's column by its name, such as "Cd.r"; NULL if it has none.
static inline const void *system_column(const system_state *state, const char *name) {
    int column = find_column(state->system, name);
    return column == NO_COLUMN ? NULL : state->columns[column];
}

// One for each of the system's `blended`, if the sim interpolates.
static inline float **previous_columns(const system_state *state) {
    return (float **)state->columns + state->system->all_columns;
}

static inline int previous_count(const mote_sim *sim, const particle_system *system) {
    return sim->interpolates ? system->blended.count : 0;
}

static inline int total_columns(const mote_sim *sim, const particle_system *system) {
    int previous = previous_count(sim, system);
    return system->all_columns + previous + MAX(previous, is_shifted(system) ? 0 : 3);
}

static inline bool is_between_steps(const mote_sim *sim) {
    return sim->interpolates && sim->blend < 1.0f;
}

static inline mote_vec3 scene_origin(const mote_sim *sim) {
    mote_vec3 origin;
    memcpy(&origin, sim->inputs + INPUT_ORIGIN, sizeof origin);
    return origin;
}

#define MIN_SCALE 1e-6f
#define MAX_SCALE 1e6f

static inline void set_scale(mote_sim *sim, float scale, bool is_mirrored, float detail) {
    sim->inputs[INPUT_SCALE_X] = bits_of_float(is_mirrored ? -scale : scale);
    sim->inputs[INPUT_SCALE] = bits_of_float(scale);
    sim->inputs[INPUT_DETAIL] = bits_of_float(detail);
}

static inline mote_vec3 sim_scale(const mote_sim *sim) {
    float scale = float_of_bits(sim->inputs[INPUT_SCALE]);
    return mote_vec3_make(float_of_bits(sim->inputs[INPUT_SCALE_X]), scale, scale);
}

// A vector of the sim's own, before it is rotated into the world.
static inline mote_vec3 with_scale(const mote_sim *sim, mote_vec3 v) {
    return mote_vec3_mul(v, sim_scale(sim));
}

// The scale and the frame that the system's positions are shown in.
static inline mote_vec3 system_scale(const mote_sim *sim, const particle_system *system) {
    return system->is_local ? sim_scale(sim) : mote_vec3_make(1, 1, 1);
}

static inline sim_pose system_pose(const mote_sim *sim, const particle_system *system) {
    if (system->is_local)
        return sim->motion.goal;
    return (sim_pose){system->has_map ? scene_origin(sim) : (mote_vec3){0}, mote_quat_identity()};
}

// Whether the system's positions are not those in the world.
static inline bool is_carried(const mote_sim *sim, const particle_system *system) {
    return system->is_local ? sim->motion.is_posed
                            : system->has_map && mote_vec3_length_squared(scene_origin(sim)) > 0;
}

// The column that now holds the values to show of `column`, which may be NO_COLUMN.
static inline int shown_column(const mote_sim *sim, const particle_system *system, int column) {
    int index = find_blended(system, column);
    bool differs = is_between_steps(sim) || (index < FIRST_LOOK && is_carried(sim, system));
    return index >= 0 && differs ? system->all_columns + previous_count(sim, system) + index
                                 : column;
}

// As system_column, for the values to show.
static inline const void *display_column(const mote_sim *sim, const system_state *state,
                                         const char *name) {
    int column = shown_column(sim, state->system, find_column(state->system, name));
    return column == NO_COLUMN ? NULL : state->columns[column];
}

static inline uint32_t dead_word(const system_state *state, int word) {
    return atomic_load_explicit(&state->dead[word], memory_order_relaxed);
}

// sim/stage.c

// Runs a stage on the rows from `first` on. Rows from `newborn` on have their dt in the dt column.
void mote_run_stage(mote_sim *sim, system_state *state, const stage *passes, int first,
                    int newborn);

// The same, but only up to `end`. It may overwrite the next few rows.
void mote_run_rows(mote_sim *sim, system_state *state, const stage *passes, int first, int end,
                   int newborn);

// Valid for one pass only, as other systems' columns may then move and change length.
const vm_table *mote_find_tables(mote_sim *sim);

// Runs a program of one row, and outputs the first `count` columns that it stores.
#define MAX_SCALARS 6
void mote_run_scalars(mote_sim *sim, const effect_program *program, int points, float *results,
                      int count);

// sim/scatter.c

// Gives the scatter targets in a system room for so many rows. A failure leaves them enough for the
// room that they had.
bool mote_reserve_sums(mote_sim *sim, const system_state *state, int capacity);
uint64_t mote_sums_size(const mote_sim *sim, const system_state *state, int capacity); // in bytes
void mote_release_sums(const mote_sim *sim);

// These come before and after a stage's passes.
void mote_prepare_scatter(const mote_sim *sim, const stage *passes);
void mote_deliver(const mote_sim *sim, const system_state *from, const stage *passes);

// The words of a constant table, whose `number` counts from FIRST_TABLE.
static inline const void *table_words(const mote_sim *sim, int number) {
    const own_table *own = sim->own_tables ? &sim->own_tables[number - FIRST_TABLE] : NULL;
    return own && own->is_used ? own->words : sim->effect->tables.items[number - FIRST_TABLE].words;
}

// sim/replace.c

// Gives the sim its own copy of these tables, and notes that they change. False if memory runs out.
MOTE_PRIVATE_API bool mote_own_tables(mote_sim *sim, const int *numbers, int count);
void mote_forget_own_tables(mote_sim *sim);

// For a table that the sim owns.
static inline float *own_floats(const mote_sim *sim, int number) {
    return sim->own_tables[number - FIRST_TABLE].words;
}

// sim/solvers.c

struct solver_points mote_solver_points(const system_state *state);
MOTE_PRIVATE_API struct solver_call mote_solver_call(const mote_sim *sim, system_state *state,
                                                     const struct solver_instance *instance);

// NULL if the solver never runs.
MOTE_PRIVATE_API const struct solver_run *
mote_first_solver_run(const particle_system *system, const struct solver_instance *instance);
bool mote_create_solvers(mote_sim *sim, system_state *state);
void mote_destroy_solvers(system_state *state);

// Gives every solver that reads the system room for its `capacity`. After a failure, all of them
// still serve the capacity that it had before.
bool mote_grow_solvers(mote_sim *sim, const system_state *grown);
void mote_serialize_solvers(serializer *stream, const mote_sim *sim, system_state *state);

// Tells the solvers that keep pointers to the system's columns that those may have changed.
void mote_follow_rows(const system_state *state);

// The values' expressions take `count` for the number of points.
MOTE_PRIVATE_API void mote_fill_solver_values(mote_sim *sim, const system_state *state,
                                              const struct solver_run *run, int count);
MOTE_PRIVATE_API void mote_run_solver(mote_sim *sim, system_state *state,
                                      const struct solver_run *run, int first, int newborn);

// sim/lifecycle/placement.c

bool mote_prepare_placement(mote_sim *sim, system_state *state);

// Runs an emitter's birth stage, through any spawn filter, on the new rows from `first` on.
void mote_place_births(mote_sim *sim, system_state *state, const emitter *from, int first);
void mote_order_rows(const mote_sim *sim, system_state *state);

// sim/lifecycle/host_spawn.c

// Copies the host's values into the rows from `first` on.
void mote_copy_host_columns(system_state *state, int first);

// sim/state.c

// For an unknown name, these report an error and return NULL or NO_COLUMN.
system_state *mote_find_system_state(const mote_sim *sim, const char *name, mote_error *error);
int mote_find_writable_column(const mote_sim *sim, const system_state *state, const char *name,
                              mote_error *error);

// sim/lifecycle/schedule.c

// These spawn from all of a system's emitters: the initial counts, this substep's births, and the
// replacements that `respawn` asks for.
void mote_emit_counts(mote_sim *sim, system_state *state);
void mote_emit(mote_sim *sim, system_state *state);
void mote_refill_pool(mote_sim *sim, system_state *state);

// A late trail lays ribbons behind the points of a system that steps after its own.
bool mote_has_late_trails(const mote_sim *sim, const system_state *state);
void mote_emit_late_trails(mote_sim *sim, system_state *state);

void mote_reset_emitters(system_state *state);
void mote_begin_lap(mote_sim *sim);

// Spawns points from one emitter at the start of the substep.
void mote_emit_at_once(mote_sim *sim, system_state *state, int index, int count);

// `over` lies within this substep.
MOTE_PRIVATE_API double mote_integrate_rate(mote_sim *sim, system_state *state, const emitter *from,
                                            time_span over);
MOTE_PRIVATE_API bool mote_may_spawn(const mote_sim *sim, const system_state *state, int index);

// sim/lifecycle/births.c

// Grows the system if it can. Returns how many of the births fit, and counts the rest as dropped.
int mote_clamp_births(mote_sim *sim, system_state *state, int64_t wanted);

// `index` is the emitter's. mote_append_births needs a count that fits; mote_spawn_batch clamps it.
void mote_append_births(mote_sim *sim, system_state *state, int index, int count);
void mote_spawn_batch(mote_sim *sim, system_state *state, int index, spawn_batch births);

// sim/lifecycle/children.c

double mote_child_thinning_ratio(const mote_sim *sim, const system_state *children,
                                 const emitter *from);

// `at` is in the children's space. Returns false if the queue is full and they are dropped.
bool mote_queue_children(mote_sim *sim, listener to, const event_sample *at, int64_t count);
void mote_spawn_children(mote_sim *sim, system_state *state, int index);

// sim/lifecycle/events.c

// For the rows from `first` on, which have just been born.
void mote_emit_birth_events(mote_sim *sim, system_state *state, const stage *birth, int first);
void mote_emit_dead_at_birth_events(mote_sim *sim, system_state *state, int first);

// Call these before and after the step's stage.
void mote_save_start_positions(system_state *state);
void mote_emit_step_events(mote_sim *sim, system_state *state, int newborn);

// sim/motion.c

MOTE_PRIVATE_API void mote_set_pose_inputs(mote_sim *sim, const path_leg *leg);
sim_frame mote_sim_frame(const mote_sim *sim, sim_pose pose, bool is_inverse);

// Checks a pose of the host's, and normalises its rotation.
bool mote_read_pose(mote_vec3 position, mote_quat rotation, sim_pose *pose, mote_error *error);

// From one system's space to another's, or with NULL to the world.
void mote_change_space(const mote_sim *sim, const particle_system *from, const particle_system *to,
                       event_sample *at);

// sim/origin.c

void mote_shift_inputs(mote_sim *sim, mote_vec3 origin);

// Call this when the host sets a parameter.
void mote_reset_origins(mote_sim *sim, const live_parameter *set);

// sim/lifecycle/strands.c: for an emitter that has a lane, at a `time` within this substep

uint32_t mote_current_strand(const system_state *state, int index);
void mote_extend_strand(mote_sim *sim, system_state *state, int index, double time);
void mote_end_strand(mote_sim *sim, system_state *state, int index, double time);
void mote_follow_teleports(mote_sim *sim, system_state *state, int index, uint32_t teleports,
                           double time);

// `first` and `last` are the emitter's `position` at the ends of the substep.
void mote_follow_position(mote_sim *sim, system_state *state, int index, mote_vec3 first,
                          mote_vec3 last);

static inline uint32_t jump_halves(const system_state *state, int row) {
    int column = state->system->events.jumps_column;
    return column == NO_COLUMN ? 0 : ((const uint32_t *)state->columns[column + JUMPS_HALVES])[row];
}

// Puts all rows in one strand, with no jumps, as for points that came without any.
void mote_reset_strands(system_state *state);

// Fills a leader for each lane from 1 on, and returns how many there are.
MOTE_PRIVATE_API int mote_find_leaders(const mote_sim *sim, const system_state *state,
                                       ribbon_leader leaders[EVENT_LANE]);

// sim/lifecycle/losses.c

void mote_drop_births(const mote_sim *sim, system_state *state, int64_t count);
void mote_drop_events(const mote_sim *sim, system_state *state, uint64_t count);
void mote_count_non_finite(const mote_sim *sim, system_state *state, uint64_t count);

MOTE_PRIVATE_API void mote_count_saturated(const mote_sim *sim, system_state *state,
                                           uint64_t count);

// Brings the first three counts up to totals that were kept elsewhere, as on a GPU.
MOTE_PRIVATE_API void mote_set_losses(const mote_sim *sim, system_state *state, uint64_t births,
                                      uint64_t events, uint64_t non_finite);

// sim/lifecycle/deaths.c

void mote_kill_row(system_state *state, int row);
void mote_remove_dead(const mote_sim *sim, system_state *state);

// Between steps: gives a point's row to the last point. It raises no event, and leaves `row_moves`.
void mote_remove_row(const mote_sim *sim, system_state *state, int row);

// sim/interpolate.c

// Saves the values to interpolate from, from one row and one of the blended columns on.
void mote_save_previous(const mote_sim *sim, system_state *state, int first_row, int first_blended);

// Makes the rows from `first` on face their velocity, and blur along it.
void mote_reset_headings(system_state *state, int first);

// Updates each system's public mote_points, with positions `blend` of the way through the last
// step.
void mote_show(mote_sim *sim, float blend);

// The seconds by which the shown positions are behind the state.
static inline double shown_lag(const mote_sim *sim) {
    bool has_stepped = sim->steps > -sim->effect->warm_steps;
    return sim->interpolates && has_stepped ? (1 - sim->blend) / sim->effect->info.step_rate : 0;
}

static inline double shown_time(const mote_sim *sim) {
    return mote_sim_time(sim) - shown_lag(sim);
}

// sim/substeps.c

// After each step.
void mote_adapt_substeps(mote_sim *sim);

// Before a step, takes the substeps that cloth needs if a collider is to move so fast, in m/s.
void mote_foresee_blow(mote_sim *sim, system_state *state, float speed);

// Notes the bounds of the host's spawn. `P` has its positions, or NULL for an axis that it does not
// give.
void mote_note_spawn(system_state *state, const mote_spawn_column *const P[3], int count);

// Before a step of a system that has a `weight`, with the time set: takes the substeps that a new
// weight or the host's spawns will need.
void mote_foresee_load(mote_sim *sim, system_state *state);

// Between steps. It is held within what the system may take.
void mote_set_extra_substeps(mote_sim *sim, system_state *state, float extra);

// sim/step.c

#define MAX_TOGETHER 32

// Small CPU sims of one effect, which step together on one worker.
typedef struct sim_group {
    mote_sim *const *sims;
    int count;
    mote_sim *const *later; // some that the worker takes next, and so prefetches
    int later_count;
} sim_group;

// mote_sim_advance for each. Their failures wait in them.
void mote_advance_together(sim_group group, double seconds);

// A step in which a system could not grow is finished, but no other is begun.
static inline bool can_go_on(const mote_sim *sim) {
    return !sim->endless_loop && !sim->shortage.system;
}

// Makes the colliders' current poses the ones that the next step interpolates from.
void mote_save_previous_inputs(mote_sim *sim);

// Each spawns the first points, and warms up to time 0. mote_start first creates the solvers, and
// afterwards reports a shortage or an endless loop.
bool mote_start(mote_sim *sim, mote_error *error);
bool mote_run_to_time_zero(mote_sim *sim, mote_error *error);

// Between steps: spawns from one emitter, at the pose that the host last set.
bool mote_spawn_now(mote_sim *sim, system_state *state, int index, int count, mote_error *error);
MOTE_PRIVATE_API bool mote_check_loops(const mote_sim *sim, mote_error *error);

// One float could not resolve a substep in a long run, so programs get a time as the sum of two.
static inline void split_time(double time, uint32_t words[2]) {
    float high = (float)time;
    words[0] = bits_of_float(high);
    words[1] = bits_of_float((float)(time - high));
}

// The step at which the current lap of a loop began, from which `now` counts; 0 with no loop.
static inline int64_t lap_start(const mote_sim *sim) {
    int64_t period = sim->effect->loop_steps;
    return period > 0 ? sim->steps - (sim->steps % period + period) % period : 0;
}

static inline double lap_start_time(const mote_sim *sim) {
    return (double)lap_start(sim) / sim->effect->info.step_rate;
}

// A substep's number within the lap.
static inline int64_t lap_substep(const mote_sim *sim, const system_state *state, int64_t substep) {
    return substep - lap_start(sim) * substep_count(state);
}

// A time in seconds, as a path's legs count it.
static inline double path_time(const mote_sim *sim, double time) {
    return time * sim->effect->info.step_rate - (double)(sim->steps - lap_start(sim));
}

static inline double substep_length(const mote_sim *sim, const system_state *state) {
    return 1 / (sim->effect->info.step_rate * substep_count(state));
}
