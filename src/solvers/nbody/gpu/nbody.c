// The operators nbody and coulomb on the device: every pair by tiles, or a tree that is built
// there.
#include "mote/nbody.h"
#include "backend/gpu/scan.h"
#include "backend/gpu/solver.h"
#include "device/shared_constants.h"
#include "solvers/nbody/accuracy.h"
#include "solvers/nbody/units.h"

// Bodies for one dispatch of the direct sum, which a driver's watchdog or llvmpipe could else end.
#define BODIES_PER_DISPATCH 32768

// nbody.glsl, nbody_units.comp and nbody_tree.comp lay these out.
#define BODY_WORDS 4
#define NODE_WORDS 16
#define SUMMARY_WORDS 16
#define SURVEY_WORDS (256 + 7)
#define UNITS_WORDS 9

// Each summary merges this many from the level below.
#define FAN_BITS 3
#define FAN_OUT (1 << FAN_BITS)

static const shared_integer constants[] = {NAMED(BODIES_PER_DISPATCH),
                                           NAMED(NODE_WORDS),
                                           NAMED(SUMMARY_WORDS),

                                           NAMED(FAN_BITS),
                                           NAMED(FAN_OUT),
                                           {0}};

typedef enum nbody_kernel {
    SURVEY,
    SURVEY_PROBES,
    CHOOSE_UNITS,
    SUM_PAIRS,
    KEY_FINELY,
    KEY_COARSELY,
    KEY_PROBES,
    GATHER,
    SUMMARISE,
    MAKE_NODES,
    WALK,
    KERNEL_COUNT
} nbody_kernel;

static const gpu_variant kernels[KERNEL_COUNT] = {
    {"nbody_units.comp", "SURVEY"},       {"nbody_units.comp", "SURVEY_PROBES"},
    {"nbody_units.comp", "CHOOSE_UNITS"}, {"nbody_direct.comp", "SUM_PAIRS"},
    {"nbody_order.comp", "KEY_FINELY"},   {"nbody_order.comp", "KEY_COARSELY"},
    {"nbody_order.comp", "KEY_PROBES"},   {"nbody_order.comp", "GATHER"},
    {"nbody_tree.comp", "SUMMARISE"},     {"nbody_tree.comp", "MAKE_NODES"},
    {"nbody_tree.comp", "WALK"},
};

typedef struct gpu_nbody {
    struct {
        float constant, softening, theta;
        gpu_array P[3], field[3], wanted;
        gpu_array body_rows, body_P[3], charge, survey, units;
        uint32_t pass_index; // the slice of bodies, or the level of summaries

        gpu_array keys, order, first_order, long_keys;
        gpu_array bodies, summaries, nodes, cut_short;
    } in;
    struct {
        int method;
    } chosen;

    gpu_program *programs[KERNEL_COUNT];
    gpu_sort sort;
} gpu_nbody;

#define SHARED_BINDINGS                                                      \
    GPU_BIND(gpu_nbody, in, constant), GPU_BIND(gpu_nbody, in, softening),   \
        GPU_BIND(gpu_nbody, in, theta), GPU_BIND(gpu_nbody, chosen, method), \
        GPU_BIND(gpu_nbody, in, P), GPU_BIND(gpu_nbody, in, field)

static const gpu_binding mass_bindings[] = {SHARED_BINDINGS, {0}};
static const gpu_binding charge_bindings[] = {
    SHARED_BINDINGS, GPU_BIND(gpu_nbody, in, charge), {0}};

// So few bodies are quicker to sum than to sort.
static bool has_tree(const gpu_nbody *self, const gpu_solver_call *call) {
    return self->chosen.method == MOTE_NBODY_TREE &&
           nominal_capacity(&call->other) > 4 * GPU_GROUP_SIZE;
}

static void add_tree(gpu_nbody *self, const gpu_solver_call *call) {
    gpu_heap *heap = call->heap;
    size_t bodies = (size_t)call->other.capacity;
    self->sort = mote_gpu_make_sort(heap, MAX(bodies, (size_t)call->own.capacity), 32);
    self->in.keys = self->sort.keys;
    self->in.order = self->sort.order;
    self->in.first_order = mote_gpu_array(heap, bodies, NULL);
    self->in.long_keys = mote_gpu_array(heap, 2 * bodies, NULL);
    self->in.bodies = mote_gpu_array(heap, BODY_WORDS * bodies, NULL);
    self->in.summaries = mote_gpu_array(heap, SUMMARY_WORDS * (bodies / (FAN_OUT - 1) + 1), NULL);
    self->in.nodes = mote_gpu_array(heap, NODE_WORDS * bodies, NULL);
}

static bool create(void *state, const gpu_solver_call *call) {
    gpu_nbody *self = state;
    self->in.body_rows = call->other.rows;
    memcpy(self->in.body_P, call->other.columns + COLUMN_P, sizeof self->in.body_P);
    self->in.survey = mote_gpu_atomic_array(call->heap, SURVEY_WORDS, NULL);
    self->in.units = mote_gpu_array(call->heap, UNITS_WORDS, NULL);
    self->in.cut_short = call->cut_short;
    if (has_tree(self, call))
        add_tree(self, call);

    string_builder definitions = {.memory = call->heap->memory};
    share_uints(&definitions, constants);
    mote_string_print(&definitions, "%s",
                      SHARE(LARGEST_EXPONENT) SHARE(LOWEST_MEDIAN_EXPONENT)
                          SHARE(SOFTENING_EXPONENT) SHARE(FARTHEST) SHARE(ERROR_SHARE)
                              SHARE(REWALK_MARGIN) SHARE(MAX_WALKS) SHARE(LEAST_ERROR_RATIO));
    if (definitions.failed)
        return false;

    for (int i = 0; i < KERNEL_COUNT; i++)
        if (i < SUM_PAIRS || (i != SUM_PAIRS) == has_tree(self, call))
            self->programs[i] =
                mote_gpu_variant(call->heap, kernels[i], definitions.bytes, sizeof self->in);
    return true;
}

// A mass pulls as a charge would.
static bool create_for_masses(void *state, const gpu_solver_call *call) {
    int mass = find_column(call->other.system, "mass");
    ((gpu_nbody *)state)->in.charge = mass == NO_COLUMN ? GPU_NO_ARRAY : call->other.columns[mass];
    return create(state, call);
}

static void run_over(const gpu_nbody *self, nbody_kernel which, gpu_array rows) {
    mote_gpu_dispatch_over(self->programs[which], &self->in, rows);
}

// Two stable sorts order the bodies by a key of 20 bits an axis, so that one far outlier does not
// give all the rest the same key.
static void build_tree(gpu_nbody *self, const gpu_solver_call *call) {
    gpu_array rows = call->other.rows;
    run_over(self, KEY_FINELY, rows);
    mote_gpu_sort(&self->sort, rows + GPU_EXTENT_COUNT);
    run_over(self, KEY_COARSELY, rows);
    mote_gpu_sort(&self->sort, rows + GPU_EXTENT_COUNT);
    run_over(self, GATHER, rows);

    self->in.pass_index = 1;
    for (int runs = call->other.capacity / FAN_OUT; runs > 0;
         runs /= FAN_OUT, self->in.pass_index++)
        mote_gpu_dispatch(self->programs[SUMMARISE], &self->in, runs);
    run_over(self, MAKE_NODES, rows);
}

// Probes are sorted so that neighbouring threads take nearby probes, and walk much the same nodes.
static void walk_tree(const gpu_nbody *self, const gpu_solver_call *call) {
    if (call->wanted != call->other.rows) {
        run_over(self, KEY_PROBES, call->wanted);
        mote_gpu_sort(&self->sort, call->wanted + GPU_EXTENT_COUNT);
    }
    run_over(self, WALK, call->wanted);
}

static void run(void *state, const gpu_solver_call *call) {
    gpu_nbody *self = state;
    self->in.wanted = call->wanted;
    mote_gpu_fill(call->heap, self->in.survey, 0, SURVEY_WORDS);
    run_over(self, SURVEY, call->other.rows);
    if (call->other.system != call->own.system)
        run_over(self, SURVEY_PROBES, call->wanted);
    mote_gpu_dispatch(self->programs[CHOOSE_UNITS], &self->in, 1);

    if (has_tree(self, call)) {
        build_tree(self, call);
        walk_tree(self, call);
        return;
    }

    for (int i = 0; i == 0 || i < DIVIDE_UP(call->other.capacity, BODIES_PER_DISPATCH); i++) {
        self->in.pass_index = i;
        run_over(self, SUM_PAIRS, call->wanted);
    }
}

const gpu_solver_kind mote_gpu_nbody_kind = {.name = "nbody",
                                             .state_size = sizeof(gpu_nbody),
                                             .bindings = mass_bindings,
                                             .create = create_for_masses,
                                             .run = run};

const gpu_solver_kind mote_gpu_coulomb_kind = {.name = "coulomb",
                                               .state_size = sizeof(gpu_nbody),
                                               .bindings = charge_bindings,
                                               .create = create,
                                               .run = run};
