// The operator `constraints` on the device, with the batches that the CPU's solver has planned.
//
// A small step is a dispatch for each stage of patches.h: one for most cloth, and two if it resists
// bending. A rope takes many small steps in one.
#include "solvers/constraints/constraints.h"
#include "backend/gpu/solver.h"
#include "device/shared_constants.h"
#include "solvers/constraints/gpu/patches.h"
#include "solvers/constraints/loads.h"
#include "solvers/constraints/rate.h"
#include "solvers/constraints/spokes.h"
#include "solvers/neighbour_grid/grid.h"

#define CONSTRAINT_WORDS (sizeof(constraint) / 4)

// links.glsl lays these out.
#define POINT_COLUMNS 30
#define PUSH_COLUMNS 12
#define MOVING_COLUMNS 6
#define CONTACT_COLUMNS (1 + 2 * MAX_POINT_CONTACTS)
#define LINK_WORDS 10
#define FACE_WORDS 10
#define NODE_WORDS 16

#define PUSH_UNIT 2e-6f  // m/s, so that a sum can reach 4 km/s
#define MAX_TOP_NODES 64 // for a search to go through them is quicker than to refit another level

#define MAX_LOOP_ROUNDS 8192 // in one dispatch, as a driver may cut a long one short

// clang-format off
static const char constants[] =
    SHARE(LINK_WORDS) SHARE(SKIN_FRICTION) SHARE(RIGHT_ANGLE_COSINE) SHARE(HINGE_CORRECTION)
    SHARE(MAX_PATCH_POINTS) SHARE(MAX_PATCH_ROUNDS) SHARE(NO_SLOT) SHARE(PATCH_LINK_WORDS)
    SHARE(MAX_POINT_CONTACTS) SHARE(THICKNESS_PER_SIZE) SHARE(SEARCH_RADIUS)
    SHARE(CONTACT_MARGIN) SHARE(FOLDED_SHARE) SHARE(PARTING_SPEED) SHARE(TOUCHING_SHARE)
    SHARE(RELAXATION) SHARE(CLOTH_FRICTION) SHARE(SIZE_CAP_BITS) SHARE(KEPT_REST_POSITION)
    SHARE(KEPT_SIZE) SHARE(KEPT_LONGEST_LINK) SHARE(KEPT_VELOCITY) SHARE(KEPT_MASS_SCALE)
    SHARE(SINKING_PER_LINK) SHARE(SINKING_PER_FALL) SHARE(MASS_SCALE_GAIN)
    SHARE(MAX_MASS_SCALE_GROWTH) SHARE(MAX_MASS_SCALE) SHARE(NUDGE_STRIDES)
    SHARE(THICKNESS_RATIO) SHARE(KEPT_SIDES) SHARE(KEPT_POSITION)
    SHARE(FACE_WORDS) SHARE(NODE_WORDS) SHARE(PUSH_UNIT)
    SHARE(MAX_FACE_CONTACTS) SHARE(LEAST_COVER) SHARE(FAST_TRAVEL) SHARE(FACE_RELAXATION)
    SHARE(WHOLE_SHARE) SHARE(MOST_SINKING) SHARE(MOST_SWEEP_ROUNDS) SHARE(FACE_BRANCHES)
    SHARE(VECTOR_PLACE) SHARE(VECTOR_TRAVEL) SHARE(VECTOR_START) SHARE(VECTOR_MOVED)
    SHARE(VECTOR_REST) SHARE(VECTOR_PATH) SHARE(SHOVE_WEIGHT)
    SHARE(SMALL_SHOVE_WEIGHT) SHARE(STEPS_PER_SEARCH) SHARE(BEHIND_REACH) SHARE(WRINKLE_LENGTH)
    SHARE(STEPS_PER_BEAT) SHARE(SOFT_BEND) SHARE(FLAT_HINGE)
    SHARE(MAX_SPOKES) SHARE(BRAKING_STEPS) SHARE(GENTLE_SPEED) SHARE(FIRMNESS_AT_DEPTH)
    SHARE(CORE_DEPTH) SHARE(MAX_LINK_WORDS) SHARE(STRAIN_ONE) SHARE(STRAIN_SUM)
    SHARE(STRAIN_POINTS) SHARE(STRAIN_PACES) SHARE(STRAIN_SPACING) SHARE(PACE_ONE)
    SHARE(MAX_PACE_WORDS) SHARE(WIDEST_GAP) SHARE(LOGARITHM_SHIFT);
// clang-format on

// The uniforms of links.glsl.
typedef struct link_view {
    gpu_array points, links;
    uint32_t point_count, link_count;
    gpu_array current, next;
    gpu_array kept, contacts;
    gpu_array triangles, faces, pushes;
    uint32_t turn;
    float dt;
    uint32_t is_first_search;
} link_view;

typedef enum move_task {
    FIND_ROWS,
    LOAD_POINTS,
    REST_LINKS, // and measure them
    MEASURE_LINKS,
    BEGIN,
    END,
    REST_POINTS,
} move_task;

typedef struct move_arguments {
    link_view view;
    uint32_t task;
    gpu_array constraints;
    gpu_array fan_starts, fans;
    gpu_array sizes;
    gpu_array rows, ids;
    uint32_t first_id;
    gpu_array pin, mass;
    gpu_array anchor[3], wind[3], previousP[3], previousVel[3], P[3], vel[3];
    float stretch, shear, bending, drag;
    float seconds, steps, steps_per_beat, rate;
    gpu_array strain, mass_sums;
    strain_gains gains;
    gpu_array spoke_ends, fan_size;
    gpu_array spokes_a[9], spokes_b[9], spokes_c[9];
    gpu_array edge_push[3], edge_normal[3], doubtful_spokes;
    gpu_array travels_a[9], travels_b[9], travels_c[9];
    gpu_array collider_offset[3], collider_shift[3];
    gpu_array collider_backstop[4];
} move_arguments;

typedef struct step_arguments {
    link_view view;
    gpu_array plan, headers;
    uint32_t has_bends, has_contacts, ends_step;
    uint32_t step_span[2];
    float steps;
} step_arguments;

typedef struct search_arguments {
    link_view view;
    gpu_array sizes, pieces, chains;
    uint32_t key_count;
    float thickness, steps;
    gpu_array nodes;
    int32_t triangle_count, top_level, level;
} search_arguments;

typedef struct gpu_constraints {
    move_arguments in;
    search_arguments search;
    struct {
        uint32_t self_collision;
    } bound;

    patch_plan patches;
    gpu_array plan, headers;
    gpu_program *move, *step, *sort_points, *find_contacts, *refit;
} gpu_constraints;

#define FIELD(name) GPU_BIND(gpu_constraints, in, name)

static const gpu_binding bindings[] = {
    FIELD(stretch),
    FIELD(shear),
    FIELD(bending),
    FIELD(drag),
    FIELD(pin),
    FIELD(mass),
    FIELD(anchor),
    FIELD(wind),
    FIELD(previousP),
    FIELD(previousVel),
    FIELD(P),
    FIELD(vel),
    FIELD(fan_size),
    FIELD(spokes_a),
    FIELD(spokes_b),
    FIELD(spokes_c),
    FIELD(edge_push),
    FIELD(edge_normal),
    FIELD(doubtful_spokes),
    FIELD(travels_a),
    FIELD(travels_b),
    FIELD(travels_c),
    FIELD(collider_offset),
    FIELD(collider_shift),
    FIELD(collider_backstop),
    FIELD(rate),
    GPU_BIND(gpu_constraints, bound, self_collision),
    GPU_BIND(gpu_constraints, search, thickness),
    {0},
};

static mote_constraints *host_solver(const gpu_solver_call *call) {
    return *(mote_constraints **)call->host_state;
}

// Each point lists its triangles, so that no two threads add to one normal.
static bool list_fans(gpu_heap *heap, const mesh *topology, move_arguments *in) {
    size_t corners = 3 * (size_t)topology->triangle_count;
    point_lists fans;
    if (!mote_list_fans(heap->memory, topology, &fans))
        return false;

    in->view.triangles = mote_gpu_array(heap, corners, topology->triangles);
    in->fan_starts = mote_gpu_array(heap, (size_t)topology->point_count + 1, fans.starts);
    in->fans = mote_gpu_array(heap, corners, fans.items);
    return true;
}

#define HEADER_WORDS (sizeof(patch_header) / 4)

static void add_search(gpu_constraints *self, gpu_heap *heap, const mote_constraints *solver) {
    size_t points = (size_t)solver->topology.point_count;
    search_arguments *search = &self->search;
    search->key_count = 64;
    while (search->key_count < 2 * points)
        search->key_count *= 2;

    search->sizes = self->in.sizes = mote_gpu_atomic_array(heap, sizeof(size_summary) / 4, NULL);
    self->in.mass_sums = mote_gpu_atomic_array(heap, 2, NULL);
    search->pieces = mote_gpu_array(heap, points, solver->contacts.pieces);
    search->chains = mote_gpu_atomic_array(heap, points + search->key_count, NULL);
    self->sort_points = mote_gpu_variant(heap, (gpu_variant){"link_contacts.comp", "SORT"},
                                         constants, sizeof *search);
    self->find_contacts = mote_gpu_program(heap, "link_contacts.comp", constants, sizeof *search);

    int triangles = search->triangle_count = solver->topology.triangle_count;
    search->top_level = MAX(level_of_at_most(triangles, MAX_TOP_NODES), 2);
    search->nodes = mote_gpu_array(
        heap, NODE_WORDS * (size_t)(nodes_below(triangles, search->top_level + 1) + 1), NULL);
    self->in.view.faces =
        mote_gpu_array(heap, triangles > 0 ? FACE_WORDS * MAX_FACE_CONTACTS * points : 1, NULL);
    if (search->top_level > 2)
        self->refit = mote_gpu_variant(heap, (gpu_variant){"link_contacts.comp", "REFIT"},
                                       constants, sizeof *search);
}

static bool create(void *state, const gpu_solver_call *call) {
    gpu_constraints *self = state;
    gpu_heap *heap = call->heap;
    const mote_constraints *plan = host_solver(call);
    size_t points = (size_t)plan->topology.point_count;
    size_t links = (size_t)plan->constraint_count;
    if (!list_fans(heap, &plan->topology, &self->in) ||
        !mote_plan_patches(&self->patches, plan, heap->memory))
        return false;

    self->in.spoke_ends = GPU_NO_ARRAY;
    if (((const constraints_setup *)call->solver->setup)->has_spokes) {
        const uint32_t *ends = mote_list_spokes(heap->memory, &plan->topology);
        if (!ends)
            return false;
        self->in.spoke_ends = mote_gpu_array(heap, MAX_SPOKES * points, ends);
    }

    self->in.view.point_count = (uint32_t)points;
    self->in.view.link_count = (uint32_t)links;
    self->in.view.pushes = mote_gpu_atomic_array(heap, PUSH_COLUMNS * points + 1, NULL);
    self->in.view.points = mote_gpu_array(heap, POINT_COLUMNS * points, NULL);
    self->in.view.links = mote_gpu_array(heap, LINK_WORDS * (links + 1), NULL);
    self->in.view.current = mote_gpu_array(heap, MOVING_COLUMNS * points, NULL);
    self->in.view.next = mote_gpu_array(heap, MOVING_COLUMNS * points, NULL);
    self->in.view.kept = mote_gpu_array(heap, KEPT_COLUMNS * points, NULL);
    self->in.view.contacts = mote_gpu_array(heap, CONTACT_COLUMNS * points, NULL);
    self->in.constraints = mote_gpu_array(heap, CONSTRAINT_WORDS * links, plan->constraints);
    self->in.rows = call->own.rows;
    self->in.ids = call->own.columns[COLUMN_ID];
    self->in.first_id = call->own.system->links.first_id;

    self->plan = mote_gpu_array(heap, self->patches.words.count, self->patches.words.items);
    self->headers = mote_gpu_array(heap, HEADER_WORDS * self->patches.headers.count,
                                   self->patches.headers.items);
    self->move = mote_gpu_program(heap, "link_moves.comp", constants, sizeof self->in);
    self->step = mote_gpu_program(heap, "link_steps.comp", constants, sizeof(step_arguments));
    add_search(self, heap, plan);

    mote_gpu_keep(call->device, self->in.constraints, CONSTRAINT_WORDS * links);
    mote_gpu_keep(call->device, self->in.view.kept, KEPT_COLUMNS * points);
    mote_gpu_keep(call->device, self->in.sizes, sizeof(size_summary) / 4);
    return true;
}

static void find_contacts(gpu_constraints *self, const gpu_heap *heap, bool is_first, int steps) {
    search_arguments *in = &self->search;
    in->view = self->in.view;
    in->view.is_first_search = is_first;
    in->steps = (float)steps;
    mote_gpu_fill(heap, in->chains, 0, in->view.point_count + in->key_count);
    mote_gpu_dispatch(self->sort_points, in,
                      MAX(in->view.point_count, (uint32_t)NODES_IN_LEVEL(in->triangle_count, 1)));
    for (in->level = 3; in->level <= in->top_level; in->level++)
        mote_gpu_dispatch(self->refit, in, NODES_IN_LEVEL(in->triangle_count, in->level));
    mote_gpu_dispatch(self->find_contacts, in, in->view.point_count);
}

// Takes `count` small steps, of the `left` that there are.
static void run_stages(gpu_constraints *self, int left, int count, bool collides) {
    const patch_plan *patches = &self->patches;
    step_arguments in = {.plan = self->plan,
                         .has_bends = self->in.bending > 0,
                         .has_contacts = collides,
                         .step_span = {left, left - count},
                         .steps = self->in.steps};

    // The stages are counted down.
    int number = patches->stage_count - (in.has_bends ? 0 : patches->bend_stages);
    while (number-- > 0) {
        in.view = self->in.view;
        in.headers = self->headers + (uint32_t)(HEADER_WORDS * number * patches->patch_count);
        in.ends_step = number == 0;
        mote_gpu_dispatch(self->step, &in, (size_t)patches->patch_count * GPU_GROUP_SIZE);

        self->in.view.turn = (in.view.turn + in.has_contacts) % 3;
        in.has_contacts = false;
        self->in.view.current = in.view.next;
        self->in.view.next = in.view.current;
    }
}

static void run_small_steps(gpu_constraints *self, const gpu_solver_call *call, int steps) {
    bool collides = self->bound.self_collision &&
                    (self->search.thickness > 0 || host_solver(call)->topology.triangle_count > 0);
    int at_once = 1;
    if (!collides && self->patches.headers.count == 1)
        at_once = MAX_LOOP_ROUNDS / ((int)self->patches.headers.items->round_count +
                                     MAX_PATCH_POINTS / GPU_GROUP_SIZE + 4);

    for (int left = steps, next_search = steps; left > 0; left -= at_once) {
        if (collides && left == next_search) {
            find_contacts(self, call->heap, left == steps, count_steps_of_search(left));
            next_search -= count_steps_of_search(left);
        }
        run_stages(self, left, MIN(at_once, left), collides);
    }
}

static void do_task(gpu_constraints *self, move_task task, uint32_t threads) {
    self->in.task = task;
    mote_gpu_dispatch(self->move, &self->in, threads);
}

static void run(void *state, const gpu_solver_call *call) {
    gpu_constraints *self = state;
    mote_constraints *plan = host_solver(call);
    link_view view = self->in.view;
    int steps = count_small_steps(call->dt, self->in.rate * call->host.stiffening);
    self->in.strain = call->strain;
    self->in.gains = mote_strain_gains(call->solver->setup, self->in.rate);
    self->in.seconds = call->dt;
    self->in.steps = (float)steps;
    self->in.steps_per_beat = steps_per_beat(steps);
    self->in.view.dt = call->dt / (float)steps;
    if (!self->bound.self_collision)
        self->in.collider_backstop[0] = GPU_NO_ARRAY;
    if (!((const constraints_setup *)call->solver->setup)->has_anchor)
        memcpy(self->in.anchor, self->in.previousP, sizeof self->in.anchor);

    if (plan->rest < REST_OF_POINTS) {
        mote_gpu_fill(call->heap, view.kept, 0, KEPT_COLUMNS * (size_t)view.point_count);
        mote_gpu_fill(call->heap, self->in.sizes, 0, sizeof(size_summary) / 4);
    }

    if (call->host.strain && self->in.gains.to_hang > 0)
        mote_gpu_fill(call->heap, self->in.mass_sums, 0, 2);

    // The points' first column is their rows.
    mote_gpu_fill(call->heap, view.points, NO_POINT, view.point_count);
    self->in.task = FIND_ROWS;
    mote_gpu_dispatch_over(self->move, &self->in, call->own.rows);
    do_task(self, LOAD_POINTS, view.point_count);
    if (plan->rest < REST_OF_POINTS) {
        do_task(self, plan->rest < REST_OF_LINKS ? REST_LINKS : MEASURE_LINKS, view.link_count);
        do_task(self, REST_POINTS, view.point_count);
    }
    plan->rest = REST_OF_POINTS;

    do_task(self, BEGIN, MAX(view.link_count, view.point_count));
    run_small_steps(self, call, steps);
    do_task(self, END, MAX(view.link_count, view.point_count));
}

static void transfer(void *state, const gpu_solver_call *call, bool to_host) {
    const gpu_constraints *self = state;
    const mote_constraints *on_cpu = host_solver(call);
    size_t link_words = CONSTRAINT_WORDS * self->in.view.link_count;
    size_t kept_words = KEPT_COLUMNS * (size_t)self->in.view.point_count;
    if (to_host) {
        mote_gpu_download(call->heap, on_cpu->constraints, self->in.constraints, link_words);
        mote_gpu_download(call->heap, on_cpu->kept, self->in.view.kept, kept_words);
        return;
    }

    size_summary sizes = mote_summarise_sizes(on_cpu);
    mote_gpu_upload(call->heap, self->in.constraints, on_cpu->constraints, link_words);
    mote_gpu_upload(call->heap, self->in.view.kept, on_cpu->kept, kept_words);
    mote_gpu_upload(call->heap, self->in.sizes, &sizes, sizeof sizes / 4);
}

const gpu_solver_kind mote_gpu_constraints_kind = {.name = "constraints",
                                                   .state_size = sizeof(gpu_constraints),
                                                   .bindings = bindings,
                                                   .create = create,
                                                   .run = run,
                                                   .transfer = transfer};
