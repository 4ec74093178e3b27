// A compiled effect: what a sim needs in order to run it.
#pragma once

#include "data/key_rows.h"
#include "data/lettering.h"
#include "data/mesh.h"
#include "data/texels.h"
#include "effect/collider.h"
#include "effect/emission.h"
#include "effect/identity.h"
#include "effect/pooled.h"
#include "effect/replaceable.h"
#include "effect/style.h"
#include "mote/live.h"

#define NO_COLUMN (-1)

// Every system has these columns.
enum {
    COLUMN_ID,
    COLUMN_P,
    COLUMN_VEL = COLUMN_P + 3
};

#define MAX_SUBSTEPS 10000
#define POSE_SIZE 7 // a position and a quaternion

// The words that programs read as uniform inputs. The sim sets these, and parameters follow.
enum {
    INPUT_SEED,
    INPUT_SUBSTEP,   // counted from 1; 0 for the births at time 0
    INPUT_TIME_HIGH, // the substep starts at the sum of these two
    INPUT_TIME_LOW,
    INPUT_END_HIGH, // and ends at these, with the very bits that the next starts at
    INPUT_END_LOW,

    // The seconds to the next whole one, for effect/fuse/age.c: from the substep's start, less the
    // substep's length; and from its end.
    INPUT_AGE_FORWARD,
    INPUT_AGE_BACK,

    // These describe the batch that an emitter is spawning.
    INPUT_FIRST_ROW,
    INPUT_FIRST_ID,
    INPUT_ID_STRIDE,
    INPUT_FIRST_DT, // the time left in the substep after the first birth
    INPUT_DT_SPACING,
    INPUT_FIRST_BIRTH, // the first birth's number within its emitter
    INPUT_STRAND,
    INPUT_EMITTER_VELOCITY,

    // The sim's pose at the start of the substep, and its change per second.
    INPUT_IS_ROTATED = INPUT_EMITTER_VELOCITY + 3, // or scaled
    INPUT_POSE,
    INPUT_POSE_RATE = INPUT_POSE + POSE_SIZE,

    // Where shifts of the world's origin have taken the scene's.
    INPUT_ORIGIN = INPUT_POSE_RATE + POSE_SIZE,

    // The sim's scale along its x axis, below 0 if it is mirrored, and along the other two.
    INPUT_SCALE_X = INPUT_ORIGIN + 3,
    INPUT_SCALE,
    INPUT_DETAIL, // the share of births that it keeps

    RESERVED_INPUTS,
};

// A constant that the host can change.
typedef struct live_parameter {
    mote_live_parameter info;
    int input;
    bool is_cost; // a crowd's terrain cost, which is never between 0 and 1
} live_parameter;

// Three inputs that move with the origin: a constant position, or an operator's own origin. The
// latter is listed once for each parameter that anchors it. See effect/parse/origin.c.
typedef struct shifted_input {
    int input;
    int anchor; // a live parameter's input, or NO_INPUT
} shifted_input;

// What a table of IR_FETCH holds: words that the effect keeps, or else a system's column, or one of
// the tables below in place of a column.
typedef struct table_source {
    const void *words;
    int count;
    int system;
    int column;
} table_source;

// The tables that a sim keeps: a system's lists of the scene's and the host's colliders, and the
// trees of the host's meshes.
enum {
    TABLE_COLLIDERS = -2,
    TABLE_WORLD = -3,
    TABLE_WORLD_SHAPES = -4
};

// The `column` of words that nothing replaces, and that equal arrays may therefore share.
#define TABLE_CONSTANT (-1)

static inline bool is_column_table(const table_source *of) {
    return !of->words && of->column > TABLE_COLLIDERS;
}

#define FIRST_TABLE (IR_INPUT_TABLE + 1)

// A column that one system's stage scatters into. What is scattered arrives when that stage ends,
// so no pass has to end for it.
typedef struct scatter_target {
    int source;
    int system;
    int column;
    scatter_kind kind;
    bool replaces; // the column's value, as a measure does
} scatter_target;

static inline bool has_bands(const scatter_target *of) {
    return of->replaces && (of->kind == SCATTER_ADD || of->kind == SCATTER_MEAN);
}

// A pass that gathers from a column writes to its spare, and the two are then swapped.
typedef struct column_swap {
    int column;
    int spare;
} column_swap;

// A scratch column of one of a grid's coarser levels, which has only that level's rows.
typedef struct coarse_column {
    int column;
    int rows;
    int spare; // or NO_COLUMN
} coarse_column;

typedef LIST(const struct solver_run *) solver_run_list;

// Operators, fused into one sweep over memory.
typedef struct pass {
    const char *name;            // its operators' names, as "gravity, drag"; NULL if none
    solver_run_list solver_runs; // before the sweep
    const effect_program *program;
    const effect_program *newborn; // for rows whose dt is in the dt column; NULL if there are none

    // If not NULL, the two above lack the code for colliders that spin fast or change size, and
    // these stand in while the host makes one do so. They are never native code.
    const effect_program *general;
    const effect_program *general_newborn;

    LIST(column_swap) swaps;
    int level;     // of a grid: it sweeps the first rows of its columns, one for each cell of this
                   // level
    bool searches; // it loops over neighbours, so the last of its solvers runs it
} pass;

typedef struct stage {
    LIST(pass) passes;
    column_list watched; // the float columns to check for NaN and infinity
    LIST(int) scatters;  // its targets, among the effect's
    bool raises;
    int event_column;             // if it raises: a bit for each event of a point
    const pooled_program *pooled; // for its newborn; NULL if it has none
} stage;

typedef struct emitter {
    stage birth;
    int count; // the points that it spawns as the sim starts
    birth_schedule schedule;
    const birth_source *source; // NULL except for a sub-emitter

    // If it has a rate, one of these holds it.
    int rate_input;
    key_span rate_keys;
    const effect_program *rate; // stores to column 0 the rate at the middle of the substep

    bool is_ordered; // where a point is born depends on its number, as in a lattice

    bool is_tracked;                // its births depend on how it moves
    const effect_program *position; // if so: stores its position at both ends of the substep
    key_span position_keys;

    // If it is `cells`: what the system `grid` runs before each batch of births.
    stage pyramid;
    int grid;

    // In a system with ribbons.
    int lane;   // see effect/emission.h
    bool leads; // its ribbons extend to it, or to their parents

    // Birth k starts as row k of the file, wrapping around.
    table file;
    int *file_columns; // the system's column for each of the file's
} emitter;

// A system's ropes and cloth. Point k of the mesh is the one whose id is first_id + k.
typedef struct system_links {
    mesh parts;
    uint32_t first_id;
    link_styles styles;
} system_links;

// For an angle, the value is the period at which it may wrap.
typedef enum blend_kind {
    BLEND_LINEAR,
    BLEND_ROTATION, // each of a quaternion's four columns
    BLEND_DEGREES = 360,
    BLEND_SPIN = 36000 // as in ops/parts/spin.glsl
} blend_kind;

// A column that is shown between two steps as a blend of its values at both.
typedef struct blended_column {
    int column;
    blend_kind kind;
} blended_column;

#define FIRST_LOOK 3 // among the blended columns, after P's

#define MOTION_SIZE 4 // columns

// The columns that drawing gives a meaning, or NO_COLUMN.
typedef struct look_columns {
    int color[4];
    int pscale, age, life, angle, frame, parent;
    int seed; // for a point's random looks: its id, or in a loop one that repeats
} look_columns;

// The words that a solver measures for its substeps: see effect/solver.h.
#define STRAIN_SUM 0 // of the points' strain_word
#define STRAIN_POINTS 1
#define STRAIN_PACES 2   // of cloth: the sum of its points' pace_word
#define STRAIN_SPACING 3 // of cloth: a float, in m
#define STRAIN_WORDS 4

// A system whose solver's speed is left to mote takes more substeps while it is squashed, as does
// any fluid or heap whose material the host changes, and those that are joined to them. See
// sim/substeps.c.
typedef struct varying_substeps {
    int inputs;      // a substep's seconds, and then their number; 0 if they never vary
    int speed_input; // of that solver; 0 if the system has none
    int solver;      // its index

    // Of a fluid or a heap.
    float spacing;  // m: the side of the cube that a point takes up; else 0
    float depth;    // m, that its emitters' points would settle to
    float softness; // 1 over the most that the least substeps bear of gravity times depth
    float gravity;  // m/s², that the scene's constants give
    int dimensions;

    // Of cloth.
    bool has_cloth;
    bool meets_tips;     // it has colliders other than planes
    float cloth_spacing; // m, of the finest; 0 if the scene's constants do not tell all
    float least_pace;    // m/s: see effect/solver.h
    float launch_pace;   // m/s
} varying_substeps;

typedef struct particle_system {
    mote_system_info info;
    source_location where;
    int expected_points; // a rough guess
    int first_capacity;  // that a new sim has; info.capacity, unless it grows
    bool may_grow;       // the scene states no capacity
    int max_events;      // 0 if no events are reported to the host
    bool limits_events;  // the scene states `max_events`, so they do not grow with the system
    bool is_local;       // its points are in the sim's frame, and not the world's
    bool has_map;        // in a crowd's frame, which a shift of the origin leaves as it is
    bool uses_rows;      // it depends on row numbers or counts, so it cannot be thinned
    bool reads_pose;     // other than to place its births
    bool fades;          // the scene may give Cd an alpha below 1
    bool may_kill;       // by the scene's own doing
    bool counts_on_cpu;  // a rate, a tracked position or a solver's value counts its points

    bool steps_with_next; // the two take their substeps in turn, as they are joined through a grid
    varying_substeps varying;
    const effect_program *weight; // if that has a spacing: the acceleration that all points share

    // The first info.column_count columns are its attributes. Up to `kept_columns` they persist
    // with their point, though past `state_columns` only to be drawn. The rest are scratch within a
    // substep.
    int state_columns;
    int kept_columns;
    int all_columns;
    int dt_column;
    int frame_column;   // if it has a sub-emitter
    int heading_column; // if it faces its velocity: the direction in which it last moved
    int strand_column;  // if it has ribbons
    int motion_column;  // if a kernel moves it and that is drawn: its true velocity, then its pace
    look_columns looks;
    LIST(blended_column) blended;
    LIST(coarse_column) coarse_columns;
    LIST(int) capacity_inputs; // the rates and lives that capacities are derived from
    LIST(int) alpha_inputs;    // of its colours, if they are opaque until the host changes them

    LIST(emitter) emitters;
    LIST(struct solver_instance *) solvers;
    stage first_look; // over points that can be seen before their first substep
    stage prime;      // over new points, once all are born: Verlet's first acceleration
    stage step;
    stage measure; // over the points that each substep leaves: scatters to the scene's measures
    system_events events;
    point_styles styles;
    grid_styles grid_styles;
    system_links links;
    system_colliders colliders;
    system_identity identity;
} particle_system;

struct mote_effect {
    mote_effect_info info;
    mote_context *context;
    arena memory;       // holds all of the effect, itself included
    uint64_t digest;    // of what its systems share: see effect/identity.h
    bool rereads_files; // its digests may not be those in a snapshot of version 1
    uint32_t seed;
    int max_iterations;
    int64_t warm_steps; // that a sim takes before time 0
    int64_t loop_steps; // after which the scene starts again; 0 if it does not loop
    size_t scratch_size;
    size_t pool_size; // bytes of pooled rows, which follow that scratch

    LIST(uint32_t) inputs;
    LIST(live_parameter) parameters;
    LIST(table_source) tables;       // from FIRST_TABLE on
    LIST(effect_program *) programs; // all that its systems and solvers run
    LIST(scatter_target) scatters;
    LIST(collider *) colliders;
    LIST(interpolated_input) interpolated_inputs; // in the order of their inputs
    LIST(shifted_input) shifted_inputs;
    LIST(replaceable) replaceables;
    particle_system *systems;
    bool has_measures; // which are then the attributes of the last system
    scene_style style;
    LIST(sound_band) bands;

    // Asks the system how many bytes can still be filled. NULL unless libmote_io loaded the effect.
    uint64_t (*memory_left)(void);

    // The shared library of its native code, if one was loaded.
    void *library;
    void (*unload)(void *library);
};

// The count of the scene's own `systems`.
static inline int listed_system_count(const mote_effect *effect) {
    return effect->info.system_count - effect->has_measures;
}

static inline double loop_seconds(const mote_effect *effect) {
    return (double)effect->loop_steps / effect->info.step_rate;
}

// A sim's time as the scene sees it, which in a loop starts again with each lap.
static inline double scene_time(const mote_effect *effect, double time) {
    double period = loop_seconds(effect);
    return period > 0 ? fmax(time - period * floor((time + TIME_EPSILON) / period), 0) : time;
}

// The time at which its sims start.
static inline double effect_start(const mote_effect *effect) {
    return (double)-effect->warm_steps / effect->info.step_rate;
}

// The input that holds a collider parameter's previous value. For other parameters, `input` itself.
static inline int earlier_input(const mote_effect *effect, int input) {
    const interpolated_input *all = effect->interpolated_inputs.items;
    int low = 0;
    for (int high = effect->interpolated_inputs.count; low < high;) {
        int middle = (low + high) / 2;
        if (all[middle].input < input)
            low = middle + 1;
        else
            high = middle;
    }
    return low < effect->interpolated_inputs.count && all[low].input == input ? all[low].earlier
                                                                              : input;
}

// NULL if no system has `collide_depth`.
static inline const replaceable *find_depths(const mote_effect *effect) {
    for (int i = 0; i < effect->replaceables.count; i++)
        if (effect->replaceables.items[i].kind == REPLACEABLE_DEPTHS)
            return &effect->replaceables.items[i];
    return NULL;
}

// Attaches native code to each program, or with NULL selects the interpreter, and updates
// scratch_size. The effect must have no sims yet.
MOTE_PRIVATE_API void mote_use_kernels(mote_effect *effect, const mote_kernel *kernels);

// Finds a column by its name, such as "Cd.r". Returns NO_COLUMN if the system has none.
static inline int find_column(const particle_system *system, const char *name) {
    for (int i = 0; i < system->info.column_count; i++)
        if (same_text(system->info.columns[i], name))
            return i;
    return NO_COLUMN;
}

// The same among all that a snapshot holds: attributes, and the integrator's and trails' columns.
static inline int find_state_column(const particle_system *system, const char *name) {
    for (int i = 0; i < system->state_columns; i++)
        if (same_text(system->identity.columns[i].name, name))
            return system->identity.columns[i].column;
    return NO_COLUMN;
}

// NULL for a column that has a row for each point.
static inline coarse_column *find_coarse_column(const particle_system *system, int column) {
    for (int i = 0; i < system->coarse_columns.count; i++)
        if (system->coarse_columns.items[i].column == column)
            return &system->coarse_columns.items[i];
    return NULL;
}

// The rows that a column needs for that many points.
static inline int column_rows(const particle_system *system, int column, int points) {
    const coarse_column *coarse = find_coarse_column(system, column);
    return coarse ? MIN(coarse->rows, points) : points;
}

// Whether a shift of the origin changes the system's P.
static inline bool is_shifted(const particle_system *system) {
    return !system->is_local && !system->has_map;
}

static inline bool has_style(const particle_system *system, style_kind kind) {
    for (int i = 0; i < system->styles.count; i++)
        if (system->styles.items[i].kind == kind)
            return true;
    return false;
}

// The first column of the velocity that blur follows.
static inline int motion_of(const particle_system *system) {
    return system->motion_column == NO_COLUMN ? COLUMN_VEL : system->motion_column;
}

// The entries of `draw` that have been read.
static inline int layer_count(const particle_system *system) {
    return system->styles.count + system->links.styles.count + system->grid_styles.count;
}

// A column's index among the system's `blended`, or -1.
static inline int find_blended(const particle_system *system, int column) {
    for (int i = 0; i < system->blended.count; i++)
        if (system->blended.items[i].column == column)
            return i;
    return -1;
}

// The first column of the attribute that a style faces, or NO_COLUMN.
static inline int facing_column(const particle_system *system, const facing_style *facing) {
    int column = facing->column ? find_column(system, facing->column) : NO_COLUMN;
    return column == COLUMN_VEL ? system->heading_column : column;
}

struct map_draft;

// How a description's files are read. Each reports a failure at `where`, to the arena's error, and
// finds `name` beside the source of `where`. `origin` is subtracted from positions.
typedef struct asset_reader {
    const source *(*text)(arena *memory, const char *name, source_location where);
    bool (*points)(arena *memory, const char *name, source_location where, const double origin[3],
                   const char *const *declared, table *points);
    bool (*map)(struct map_draft *draft, const char *name, source_location where);
    bool (*texture)(arena *memory, const char *name, source_location where, texels *grid);
    bool (*video)(arena *memory, const char *name, source_location where, int width, texels *frames,
                  float *fps);
    bool (*mesh)(arena *memory, const char *name, source_location where, const double origin[3],
                 mesh_geometry *read);
    bool (*keys)(arena *memory, const char *name, source_location where, key_rows *rows);

    // Returns the file's path. After the time, `levels` has `count` columns for each of `bands`.
    const char *(*sound)(arena *memory, const char *name, source_location where,
                         const sound_band *bands, int band_count, key_rows *levels);

    // The image's first channel is the coverage.
    bool (*lettering)(arena *memory, const lettering *wanted, source_location where, texels *image);
} asset_reader;

// The description's texts must live in `memory`, which the effect takes over on success. Without
// `fuse`, each operator has a pass of its own.
MOTE_PRIVATE_API mote_effect *mote_effect_compile(mote_context *context, arena *memory,
                                                  const node *scene, const asset_reader *assets,
                                                  bool fuse);

// Replaces or adds the value at a path such as "system.operator.parameter".
MOTE_PRIVATE_API bool mote_apply_setting(arena *memory, node *scene, const node *path, node *value);
