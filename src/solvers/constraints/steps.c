// Moves linked points in small steps, each of which visits every constraint once.
//
// This is XPBD as in Macklin and others, "Small Steps in Physics Simulation", 2019. The steps are
// the solver's own, so the material does not depend on how the caller divides time.
#include "base/context.h"
#include "base/threads/parallel.h"
#include "math/tiny.h"
#include "solvers/constraints/constraints.h"
#include "solvers/constraints/loads.h"

#include <stdatomic.h>

#define CHUNK 1024      // packs. A smaller share is not worth moving its points to another core.
#define POINT_CHUNK 512 // to store

typedef struct step_job {
    mote_constraints *solver;
    const mote_constraints_move *move;
    const constraint_sweeps *sweeps;
    float *kept_position[3];
    float *kept_velocity[3];
    int steps;
    atomic_bool has_stiff_bends;
    float dt; // of a small step
    bool collides;
    bool has_backstops;
    int next_search; // for contacts, as the steps that are then left

    const batch *current; // the batch being solved
    float time_left;      // after this step, as a fraction of the solve
    bool is_beat;
} step_job;

static void write_row(float *const columns[3], int row, mote_vec3 value) {
    columns[0][row] = value.x;
    columns[1][row] = value.y;
    columns[2][row] = value.z;
}

static bool is_finite(mote_vec3 v) {
    return isfinite(mote_vec3_length_squared(v));
}

static void load_points(const step_job *s) {
    const mote_constraints *solver = s->solver;
    int points = solver->topology.point_count;
    memset(solver->rows, -1, ROUND_UP(points, MAX_LANES) * sizeof *solver->rows);
    for (int row = 0; row < s->move->count; row++) {
        uint32_t point = (s->move->id ? s->move->id[row] : (uint32_t)row) - s->move->first_id;
        if (point < (uint32_t)points)
            solver->rows[point] = row;
    }

    if (solver->rest < REST_OF_POINTS)
        memset(solver->kept, 0, KEPT_COLUMNS * sizeof(float) * points);
    memset(solver->moved_blocks, 0, solver->block_count * sizeof(float[BLOCK_FLOATS]));
    LANES_CHOOSE(solver->memory.context->desc.simd, mote_load_points)(solver, s->move, s->steps);
}

// A pinned point has none.
static void load_backstops(const mote_constraints *solver) {
    const float *const *columns = solver->backstop_columns;
    for (uint32_t i = 0; i < (uint32_t)solver->topology.point_count; i++) {
        backstop_pack *pack = &solver->backstops[solver->slots[i] / MAX_LANES];
        int lane = solver->slots[i] % MAX_LANES;
        bool is_free = inverse_mass_of(solver, i) > 0;
        for (int k = 0; k < 3; k++)
            pack->normal[k][lane] = is_free ? columns[k][solver->rows[i]] : 0;
        pack->room[lane] = is_free ? columns[3][solver->rows[i]] : 0;
    }
}

static void find_normals(const mote_constraints *solver) {
    mote_mesh_normals(&solver->topology, solver->starts, solver->normals);
    for (int i = 0; i < solver->topology.point_count; i++) {
        unsigned slot = (unsigned)solver->slots[i];
        write_strided(solver->point_packs[slot / MAX_LANES].normal[0] + slot % MAX_LANES, MAX_LANES,
                      solver->normals[i]);
    }
}

static pack_span whole_batch(const mote_constraints *solver, int number) {
    const batch *whole = &solver->batches.items[number];
    return (pack_span){whole, 0, whole->pack_count, solver->is_tiled};
}

// The first chunk is the normals, and each other one is a batch.
static void prepare_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    step_job *s = argument;
    const mote_constraints_move *move = s->move;
    float bend = 1 / move->bending / s->dt / s->dt;
    softnesses soft = {move->stretch / s->dt / s->dt, move->shear / s->dt / s->dt, bend,
                       bend / steps_per_beat(s->steps)};
    if (chunk == 0 && move->drag > 0)
        find_normals(s->solver);
    if (chunk > 0 &&
        s->sweeps->prepare(whole_batch(s->solver, chunk - 1), s->solver->start_blocks, soft))
        atomic_store(&s->has_stiff_bends, true);
}

static void advance_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const step_job *s = argument;
    const mote_constraints *solver = s->solver;
    int first = chunk * CHUNK;
    s->sweeps->advance(solver->point_packs + first,
                       s->has_backstops ? solver->backstops + first : NULL,
                       MIN(CHUNK, solver->block_count - first), solver->is_tiled,
                       solver->moved_blocks + first * BLOCK_FLOATS);
}

static void project_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const step_job *s = argument;
    pack_span span = {s->current, chunk * CHUNK, MIN((chunk + 1) * CHUNK, s->current->pack_count),
                      s->solver->is_tiled};
    s->sweeps->project(span, s->time_left, s->is_beat, s->solver->moved_blocks);
}

static void collide(step_job *s, int left) {
    if (left == s->next_search) {
        int served = count_steps_of_search(left);
        mote_find_contacts(s->solver, left == s->steps, served);
        mote_find_faces(s->solver);
        s->next_search -= served;
    }
    mote_weigh_faces(s->solver, s->dt);
    mote_solve_contacts(s->solver, s->dt);
}

// `left` counts this step.
static void small_step(step_job *s, int left) {
    const mote_constraints *solver = s->solver;
    const mote_context *context = solver->memory.context;
    mote_parallel_for(context, DIVIDE_UP(solver->block_count, CHUNK), advance_chunk, s);
    if (s->collides)
        collide(s, left);

    s->time_left = (float)(left - 1) / (float)s->steps;
    s->is_beat = (left - 1) % STEPS_PER_BEAT == 0;
    bool bends = s->move->bending > 0 && (s->is_beat || atomic_load(&s->has_stiff_bends));
    for (int i = 0; i < solver->batches.count; i++) {
        s->current = &solver->batches.items[i];
        if (s->current->arity == 2 || bends)
            mote_parallel_for(context, DIVIDE_UP(s->current->pack_count, CHUNK), project_chunk, s);
    }
    if (s->collides)
        mote_push_faces(solver);
}

// Without this, a rope that settles at x = 0 would decay into denormals, which are slow.
static mote_vec3 snapped(mote_vec3 v) {
    return mote_vec3_make(snap_tiny(v.x), snap_tiny(v.y), snap_tiny(v.z));
}

static void store_point(const step_job *s, uint32_t point) {
    const mote_constraints *solver = s->solver;
    mote_vec3 velocity = snapped(mote_vec3_scale(travel_of(solver, point), 1 / s->dt));
    write_row(s->move->velocity, solver->rows[point], velocity);
    write_row(s->kept_velocity, (int)point, is_finite(velocity) ? velocity : (mote_vec3){0});

    mote_vec3 position = snapped(mote_vec3_add(solver->starts[point], moved_of(solver, point)));
    write_row(s->kept_position, (int)point, is_finite(position) ? position : (mote_vec3){0});
    if (inverse_mass_of(solver, point) > 0)
        write_row(s->move->position, solver->rows[point], position);
}

// The first chunks are the batches, and the others are of points.
static void finish_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const step_job *s = argument;
    const mote_constraints *solver = s->solver;
    if (chunk < solver->batches.count) {
        if (solver->batches.items[chunk].arity == 2)
            s->sweeps->record_lengths(whole_batch(solver, chunk), solver->moved_blocks);
        return;
    }

    int first = (chunk - solver->batches.count) * POINT_CHUNK;
    for (int i = first; i < MIN(first + POINT_CHUNK, solver->topology.point_count); i++)
        if (!isnan(solver->starts[i].x))
            store_point(s, (uint32_t)i);
}

void mote_step_constraints(mote_constraints *solver, const mote_constraints_move *move) {
    step_job s = {.solver = solver,
                  .move = move,
                  .sweeps = LANES_CHOOSE(solver->memory.context->desc.simd, mote_constraint_sweeps),
                  .steps = count_small_steps(move->seconds, move->rate)};
    s.dt = move->seconds / (float)s.steps;
    for (int k = 0; k < 3; k++) {
        s.kept_position[k] = kept_column(solver, KEPT_POSITION + k);
        s.kept_velocity[k] = kept_column(solver, KEPT_VELOCITY + k);
    }

    load_points(&s);
    mote_set_rest_shape(solver);
    if (!solver->is_packed || move->thickness != solver->contacts.thickness)
        mote_set_thicknesses(solver, move->thickness);
    if (!solver->is_packed)
        mote_pack_constraints(solver);

    s.collides = move->self_collision && solver->contacts.greatest_thickness > 0;
    s.has_backstops = s.collides && solver->backstop_columns[0];
    if (s.has_backstops)
        load_backstops(solver);

    s.next_search = s.steps;
    const mote_context *context = solver->memory.context;
    mote_parallel_for(context, 1 + solver->batches.count, prepare_chunk, &s);
    for (int left = s.steps; left > 0; left--)
        small_step(&s, left);
    mote_parallel_for(context,
                      solver->batches.count + DIVIDE_UP(solver->topology.point_count, POINT_CHUNK),
                      finish_chunk, &s);
}
