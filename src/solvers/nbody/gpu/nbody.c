// The operators nbody and coulomb on the device: every pair by tiles, or a tree that is built
// there.
#include "mote/nbody.h"
#include "backend/gpu/scan.h"
#include "backend/gpu/solver.h"
#include "device/shared_constants.h"

// Bodies for one dispatch of the direct sum, which a driver's watchdog or llvmpipe could else end.
#define STRETCH 32768

// nbody.glsl and nbody_tree.comp lay these out.
#define BODY_WORDS 4
#define NODE_WORDS 8
#define SUMMARY_WORDS 10
#define BOUNDS_WORDS 7

// A summary is of this many of those on the level below.
#define FAN_BITS 3
#define FAN_OUT (1 << FAN_BITS)

static const shared_integer constants[] = {NAMED(STRETCH),
                                           NAMED(NODE_WORDS),
                                           NAMED(SUMMARY_WORDS),
                                           NAMED(BOUNDS_WORDS),
                                           NAMED(FAN_BITS),
                                           NAMED(FAN_OUT),
                                           {0}};

typedef enum part {
    BOUND,
    SUM_PAIRS,
    KEY_FINELY,
    KEY_COARSELY,
    KEY_PROBES,
    GATHER,
    SUMMARISE,
    MAKE_NODES,
    WALK,
    PART_COUNT
} part;

static const gpu_variant parts[PART_COUNT] = {
    {"nbody_direct.comp", "BOUND"},     {"nbody_direct.comp", "SUM_PAIRS"},
    {"nbody_order.comp", "KEY_FINELY"}, {"nbody_order.comp", "KEY_COARSELY"},
    {"nbody_order.comp", "KEY_PROBES"}, {"nbody_order.comp", "GATHER"},
    {"nbody_tree.comp", "SUMMARISE"},   {"nbody_tree.comp", "MAKE_NODES"},
    {"nbody_tree.comp", "WALK"},
};

typedef struct pairs {
    struct {
        float constant, softening, theta;
        gpu_array P[3], field[3], wanted;
        gpu_array body_rows, body_P[3], charge, bounds;
        uint32_t part_number; // the stretch of bodies, or the level of summaries

        gpu_array keys, order, first_order, long_keys;
        gpu_array bodies, summaries, nodes, cut_short;
    } in;
    struct {
        int method;
    } chosen;

    gpu_program *programs[PART_COUNT];
    gpu_sort sort;
} pairs;

#define SHARED_BINDINGS                                                                        \
    GPU_BIND(pairs, in, constant), GPU_BIND(pairs, in, softening), GPU_BIND(pairs, in, theta), \
        GPU_BIND(pairs, chosen, method), GPU_BIND(pairs, in, P), GPU_BIND(pairs, in, field)

static const gpu_binding mass_bindings[] = {SHARED_BINDINGS, {0}};
static const gpu_binding charge_bindings[] = {SHARED_BINDINGS, GPU_BIND(pairs, in, charge), {0}};

// So few bodies are quicker to sum than to sort.
static bool has_tree(const pairs *own, const gpu_solver_call *call) {
    return own->chosen.method == MOTE_NBODY_TREE && call->other.capacity > 4 * GPU_GROUP_SIZE;
}

static void add_tree(pairs *own, const gpu_solver_call *call) {
    gpu_heap *heap = call->heap;
    size_t bodies = (size_t)call->other.capacity;
    own->sort = mote_gpu_make_sort(heap, MAX(bodies, (size_t)call->own.capacity), 32);
    own->in.keys = own->sort.keys;
    own->in.order = own->sort.order;
    own->in.first_order = mote_gpu_array(heap, bodies, NULL);
    own->in.long_keys = mote_gpu_array(heap, 2 * bodies, NULL);
    own->in.bodies = mote_gpu_array(heap, BODY_WORDS * bodies, NULL);
    own->in.summaries = mote_gpu_array(heap, SUMMARY_WORDS * (bodies / (FAN_OUT - 1) + 1), NULL);
    own->in.nodes = mote_gpu_array(heap, NODE_WORDS * bodies, NULL);
}

static bool create(void *state, const gpu_solver_call *call) {
    pairs *own = state;
    own->in.body_rows = call->other.rows;
    memcpy(own->in.body_P, call->other.columns + COLUMN_P, sizeof own->in.body_P);
    own->in.bounds = mote_gpu_array(call->heap, BOUNDS_WORDS, NULL);
    own->in.cut_short = call->cut_short;
    if (has_tree(own, call))
        add_tree(own, call);

    string_builder definitions = {.memory = call->heap->memory};
    share_uints(&definitions, constants);
    if (definitions.failed)
        return false;

    for (int i = 0; i < PART_COUNT; i++)
        if (i == BOUND || (i != SUM_PAIRS) == has_tree(own, call))
            own->programs[i] =
                mote_gpu_variant(call->heap, parts[i], definitions.bytes, sizeof own->in);
    return true;
}

// A mass pulls as a charge would.
static bool create_for_masses(void *state, const gpu_solver_call *call) {
    int mass = find_column(call->other.system, "mass");
    ((pairs *)state)->in.charge = mass == NO_COLUMN ? GPU_NO_ARRAY : call->other.columns[mass];
    return create(state, call);
}

static void run_over(const pairs *own, part which, gpu_array rows) {
    mote_gpu_dispatch_over(own->programs[which], &own->in, rows);
}

// Two stable sorts order the bodies by a key of 20 bits an axis, so a stray far away leaves the
// rest apart.
static void build_tree(pairs *own, const gpu_solver_call *call) {
    gpu_array rows = call->other.rows;
    run_over(own, KEY_FINELY, rows);
    mote_gpu_sort(&own->sort, rows + GPU_EXTENT_COUNT);
    run_over(own, KEY_COARSELY, rows);
    mote_gpu_sort(&own->sort, rows + GPU_EXTENT_COUNT);
    run_over(own, GATHER, rows);

    own->in.part_number = 1;
    for (int runs = call->other.capacity / FAN_OUT; runs > 0;
         runs /= FAN_OUT, own->in.part_number++)
        mote_gpu_dispatch(own->programs[SUMMARISE], &own->in, runs);
    run_over(own, MAKE_NODES, rows);
}

// Threads that are near each other take probes that are, and so walk much the same way.
static void walk_tree(const pairs *own, const gpu_solver_call *call) {
    if (call->wanted != call->other.rows) {
        run_over(own, KEY_PROBES, call->wanted);
        mote_gpu_sort(&own->sort, call->wanted + GPU_EXTENT_COUNT);
    }
    run_over(own, WALK, call->wanted);
}

static void run(void *state, const gpu_solver_call *call) {
    pairs *own = state;
    own->in.wanted = call->wanted;
    mote_gpu_fill(call->heap, own->in.bounds, 0, BOUNDS_WORDS);
    run_over(own, BOUND, call->other.rows);

    if (has_tree(own, call)) {
        build_tree(own, call);
        walk_tree(own, call);
        return;
    }

    for (int i = 0; i == 0 || i < DIVIDE_UP(call->other.capacity, STRETCH); i++) {
        own->in.part_number = i;
        run_over(own, SUM_PAIRS, call->wanted);
    }
}

const gpu_solver_kind mote_gpu_nbody_kind = {.name = "nbody",
                                             .state_size = sizeof(pairs),
                                             .bindings = mass_bindings,
                                             .create = create_for_masses,
                                             .run = run};

const gpu_solver_kind mote_gpu_coulomb_kind = {.name = "coulomb",
                                               .state_size = sizeof(pairs),
                                               .bindings = charge_bindings,
                                               .create = create,
                                               .run = run};
