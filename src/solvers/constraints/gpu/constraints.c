// The operator `constraints` on the device, with the batches that the CPU's solver has planned.
//
// A small step is a dispatch for the points and one for each batch. A rope or a small cloth would
// spend all its time on dispatch overhead, so one work group takes it through many steps in shared
// memory.
#include "solvers/constraints/constraints.h"
#include "backend/gpu/solver.h"
#include "device/shared_constants.h"

#define CONSTRAINT_WORDS (sizeof(constraint) / 4)

// The columns of links.glsl.
#define POINT_COLUMNS 21
#define LINK_COLUMNS 14

#define GROUP_POINTS 1920 // at 16 bytes each, within the 32 KB that OpenGL promises
#define GROUP_ROUNDS 8192 // of loops in one dispatch, as a driver may cut a long one short

// The uniforms of links.glsl.
typedef struct link_view {
    gpu_array points, links;
    uint32_t point_count, link_count;
} link_view;

typedef enum move_task {
    FIND_ROWS,
    LOAD_POINTS,
    FIND_NORMALS,
    REST_LINKS,
    PREPARE_LINKS,
    RECORD_LENGTHS,
    STORE_POINTS,
} move_task;

typedef struct move_arguments {
    link_view view;
    uint32_t task;
    gpu_array constraints;
    gpu_array triangles, fan_starts, fans;
    gpu_array rows, ids;
    uint32_t first_id;
    gpu_array pin, mass;
    gpu_array anchor[3], wind[3], previousP[3], previousVel[3], P[3], vel[3];
    float stretch, shear, bending, drag;
    float seconds, steps, dt;
} move_arguments;

typedef struct step_arguments {
    link_view view;
    gpu_array batches;      // the first link, the count and the arity of each
    uint32_t batch_span[2]; // the first batch to solve, and the end
    uint32_t step_span[2];  // the steps that are left, before and after
    float steps;
} step_arguments;

typedef struct gpu_constraints {
    move_arguments in;
    struct {
        float rate;
    } bound;
    gpu_array batches;
    int group_steps; // small steps per dispatch; 0 if the mesh is too large for one work group
    gpu_program *move, *advance, *project, *step_in_group;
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
    GPU_BIND(gpu_constraints, bound, rate),
    {0},
};

static mote_constraints *host_solver(const gpu_solver_call *call) {
    return *(mote_constraints **)call->host_state;
}

// Each point lists its triangles, so that no two threads add to one normal.
static bool list_fans(gpu_heap *heap, const mesh *topology, move_arguments *in) {
    size_t corners = 3 * (size_t)topology->triangle_count;
    uint32_t *starts = NEW_ARRAY(heap->memory, uint32_t, (size_t)topology->point_count + 1);
    uint32_t *fans = NEW_ARRAY(heap->memory, uint32_t, corners + 1);
    if (!starts || !fans)
        return false;

    for (size_t i = 0; i < corners; i++)
        starts[topology->triangles[i]]++;
    for (int i = 0; i < topology->point_count; i++)
        starts[i + 1] += starts[i];
    for (size_t i = corners; i-- > 0;)
        fans[--starts[topology->triangles[i]]] = (uint32_t)(i / 3);

    in->triangles = mote_gpu_array(heap, corners, topology->triangles);
    in->fan_starts = mote_gpu_array(heap, (size_t)topology->point_count + 1, starts);
    in->fans = mote_gpu_array(heap, corners, fans);
    return true;
}

static bool list_batches(gpu_heap *heap, const mote_constraints *plan, gpu_constraints *self) {
    size_t count = (size_t)plan->batches.count;
    uint32_t *words = NEW_ARRAY(heap->memory, uint32_t, 3 * count + 1);
    if (!words)
        return false;

    int rounds = plan->topology.point_count / GPU_GROUP_SIZE + 4;
    for (size_t i = 0; i < count; i++) {
        batch each = plan->batches.items[i];
        memcpy(words + 3 * i, (int[]){each.first, each.count, each.arity}, 3 * sizeof *words);
        rounds += each.count / GPU_GROUP_SIZE + 3;
    }

    self->batches = mote_gpu_array(heap, 3 * count, words);
    self->group_steps = plan->topology.point_count <= GROUP_POINTS ? GROUP_ROUNDS / rounds : 0;
    return true;
}

static gpu_program *make_step(gpu_heap *heap, const char *definitions) {
    return mote_gpu_program(heap, "link_steps.comp", definitions, sizeof(step_arguments));
}

static bool create(void *state, const gpu_solver_call *call) {
    gpu_constraints *self = state;
    gpu_heap *heap = call->heap;
    const mote_constraints *plan = host_solver(call);
    size_t points = (size_t)plan->topology.point_count;
    size_t links = (size_t)plan->constraint_count;
    if (!list_fans(heap, &plan->topology, &self->in) || !list_batches(heap, plan, self))
        return false;

    self->in.view = (link_view){.point_count = (uint32_t)points, .link_count = (uint32_t)links};
    self->in.view.points = mote_gpu_array(heap, POINT_COLUMNS * points, NULL);
    self->in.view.links = mote_gpu_array(heap, LINK_COLUMNS * links, NULL);
    self->in.constraints = mote_gpu_array(heap, CONSTRAINT_WORDS * links, plan->constraints);
    self->in.rows = call->own.rows;
    self->in.ids = call->own.columns[COLUMN_ID];
    self->in.first_id = call->own.system->links.first_id;

    self->move =
        mote_gpu_program(heap, "link_moves.comp", SHARE(RIGHT_ANGLE_COSINE) SHARE(HINGE_CORRECTION),
                         sizeof self->in);
    if (self->group_steps > 0) {
        self->step_in_group = make_step(heap, SHARE(SKIN_FRICTION) SHARE(GROUP_POINTS));
    } else {
        self->advance = make_step(heap, SHARE(SKIN_FRICTION) "#define ADVANCE");
        self->project = make_step(heap, SHARE(SKIN_FRICTION));
    }
    return true;
}

static void run_small_steps(const gpu_constraints *self, const mote_constraints *plan, int steps) {
    // Bends come first, and are left out if nothing resists them.
    int first = 0;
    int end = plan->batches.count;
    while (self->in.bending == 0 && first < end && plan->batches.items[first].arity > 2)
        first++;

    step_arguments in = {self->in.view, self->batches, {first, end}, {0, steps}, (float)steps};
    while (in.step_span[1] > 0) {
        in.step_span[0] = in.step_span[1];
        in.step_span[1] -= MIN(in.step_span[0], (uint32_t)MAX(self->group_steps, 1));
        if (self->group_steps > 0) {
            mote_gpu_dispatch(self->step_in_group, &in, GPU_GROUP_SIZE);
            continue;
        }

        mote_gpu_dispatch(self->advance, &in, in.view.point_count);
        for (int i = first; i < end; i++) {
            in.batch_span[0] = i;
            mote_gpu_dispatch(self->project, &in, plan->batches.items[i].count);
        }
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
    int steps = count_small_steps(call->dt, self->bound.rate);
    self->in.seconds = call->dt;
    self->in.steps = (float)steps;
    self->in.dt = call->dt / (float)steps;
    if (!call->solver->setup)
        memcpy(self->in.anchor, self->in.previousP, sizeof self->in.anchor);

    // The points' first column is their rows.
    mote_gpu_fill(call->heap, view.points, NO_POINT, view.point_count);
    self->in.task = FIND_ROWS;
    mote_gpu_dispatch_over(self->move, &self->in, call->own.rows);
    do_task(self, LOAD_POINTS, view.point_count);
    if (self->in.drag > 0)
        do_task(self, FIND_NORMALS, view.point_count);
    if (!plan->has_rest_shape)
        do_task(self, REST_LINKS, view.link_count);
    plan->has_rest_shape = true;

    do_task(self, PREPARE_LINKS, view.link_count);
    run_small_steps(self, plan, steps);
    do_task(self, RECORD_LENGTHS, view.link_count);
    do_task(self, STORE_POINTS, view.point_count);
}

static void transfer(void *state, const gpu_solver_call *call, bool to_host) {
    const gpu_constraints *self = state;
    constraint *on_cpu = host_solver(call)->constraints;
    size_t words = CONSTRAINT_WORDS * self->in.view.link_count;
    if (to_host)
        mote_gpu_download(call->heap, on_cpu, self->in.constraints, words);
    else
        mote_gpu_upload(call->heap, self->in.constraints, on_cpu, words);
}

const gpu_solver_kind mote_gpu_constraints_kind = {.name = "constraints",
                                                   .state_size = sizeof(gpu_constraints),
                                                   .bindings = bindings,
                                                   .create = create,
                                                   .run = run,
                                                   .transfer = transfer};
