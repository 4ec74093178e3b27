// Moves linked points in small steps, each of which visits every constraint once.
//
// This is XPBD as in Macklin and others, "Small Steps in Physics Simulation", 2019. The steps are
// the solver's own, so the material does not depend on how the caller divides time.
#include "base/context.h"
#include "base/threads/parallel.h"
#include "math/tiny.h"
#include "solvers/constraints/constraints.h"
#include "solvers/constraints/loads.h"

#define CHUNK 1024 // packs. A smaller share is not worth moving its points to another core.

typedef struct step_job {
    mote_constraints *solver;
    const mote_constraints_move *move;
    const constraint_sweeps *sweeps;
    float *kept_position[3];
    float *kept_velocity[3];
    int steps;
    float steps_per_beat; // on average
    bool has_stiff_bends;
    float dt;        // of a small step
    float thickness; // the greatest of any point; 0 if none collide
    int next_search; // for contacts, as the steps that are then left

    const batch *current; // the batch being solved
    float time_left;      // after this step, as a fraction of the solve
    bool is_beat;
} step_job;

static mote_vec3 read_row(const float *const columns[3], int row) {
    return mote_vec3_make(columns[0][row], columns[1][row], columns[2][row]);
}

static void write_row(float *const columns[3], int row, mote_vec3 value) {
    columns[0][row] = value.x;
    columns[1][row] = value.y;
    columns[2][row] = value.z;
}

static mote_vec3 read_lane(float lanes[3][MAX_LANES], int lane) {
    return mote_vec3_make(lanes[0][lane], lanes[1][lane], lanes[2][lane]);
}

static void write_lane(float lanes[3][MAX_LANES], int lane, mote_vec3 value) {
    write_row((float *[]){lanes[0], lanes[1], lanes[2]}, lane, value);
}

static bool is_finite(mote_vec3 v) {
    return isfinite(mote_vec3_length_squared(v));
}

static float update_mass_scale(const step_job *s, uint32_t point, mote_vec3 velocity,
                               mote_vec3 gained) {
    const mote_constraints *solver = s->solver;
    if (solver->rest < REST_OF_POINTS)
        return 1;

    float *scale = &kept_column(solver, KEPT_MASS_SCALE)[point];
    mote_vec3 solved = read_row((const float *const *)s->kept_velocity, (int)point);
    *scale = next_mass_scale(*scale, mote_vec3_distance(velocity, solved), mote_vec3_length(gained),
                             kept_column(solver, KEPT_LONGEST_LINK)[point], s->move->seconds);
    return *scale;
}

// A move that no change of velocity explains was a teleport.
static mote_vec3 shove_of(const step_job *s, uint32_t point, mote_vec3 start, mote_vec3 velocity) {
    mote_vec3 shove =
        mote_vec3_sub(start, read_row((const float *const *)s->kept_position, (int)point));
    float kicked =
        mote_vec3_distance(velocity, read_row((const float *const *)s->kept_velocity, (int)point));
    bool is_knock = mote_vec3_length(shove) < 2 * kicked * s->move->seconds;
    return is_knock && s->solver->rest == REST_OF_POINTS ? shove : (mote_vec3){0};
}

static void load_point(const step_job *s, uint32_t point, int row) {
    const mote_constraints_move *move = s->move;
    float inverse_mass = move->inverse_mass ? move->inverse_mass[row] : 1;
    mote_vec3 start = read_row(move->start_position, row);
    mote_vec3 velocity = read_row(move->start_velocity, row);
    mote_vec3 gained = mote_vec3_sub(read_row((const float *const *)move->velocity, row), velocity);
    mote_vec3 wind = move->wind[0] ? read_row(move->wind, row) : (mote_vec3){0};

    if (inverse_mass == 0) {
        mote_vec3 travel =
            mote_vec3_sub(read_row((const float *const *)move->position, row), start);
        velocity = wind = mote_vec3_scale(travel, 1 / move->seconds);
        gained = (mote_vec3){0};
    }

    float loss = move->drag * mote_vec3_distance(velocity, wind) * s->dt;
    if (!is_finite(start) || !is_finite(gained) || !isfinite(loss + inverse_mass) ||
        inverse_mass < 0)
        return;

    float share = 1 / update_mass_scale(s, point, velocity, gained);
    gained = mote_vec3_scale(gained, share);
    loss *= share;
    inverse_mass *= share;

    point_pack *pack = &s->solver->point_packs[point / MAX_LANES];
    int lane = (int)(point % MAX_LANES);
    write_lane(pack->before, lane, mote_vec3_scale(velocity, -s->dt));
    write_lane(pack->push, lane, mote_vec3_scale(gained, s->dt / (float)s->steps));
    write_lane(pack->air, lane, mote_vec3_scale(wind, s->dt));
    pack->damping[lane] = loss / (1 + loss);

    s->solver->rows[point] = row;
    s->solver->starts[point] = start;
    s->solver->shoves[point] = shove_of(s, point, start, velocity);
    s->solver->displacements[point].inverse_mass = inverse_mass;
}

static void load_points(const step_job *s) {
    mote_constraints *solver = s->solver;
    int points = solver->topology.point_count;
    memset(solver->point_packs, 0, point_pack_count(solver) * sizeof(point_pack));
    memset(solver->displacements, 0, sizeof(displacement) * MAX_LANES * point_pack_count(solver));
    for (int i = 0; i < points; i++)
        solver->starts[i] = mote_vec3_make(NAN, NAN, NAN);

    for (int row = 0; row < s->move->count; row++) {
        uint32_t point = (s->move->id ? s->move->id[row] : (uint32_t)row) - s->move->first_id;
        if (point < (uint32_t)points)
            load_point(s, point, row);
    }

    if (s->move->drag > 0)
        mote_mesh_normals(&solver->topology, solver->starts, solver->normals);
    for (int i = 0; i < points && s->move->drag > 0; i++)
        write_lane(solver->point_packs[i / MAX_LANES].normal, i % MAX_LANES, solver->normals[i]);
}

static float fold_of(const mote_vec3 corners[4]) {
    mote_vec3 normal = mote_vec3_cross(mote_vec3_sub(corners[1], corners[0]),
                                       mote_vec3_sub(corners[2], corners[0]));
    return mote_vec3_dot(normal, mote_vec3_sub(corners[3], corners[0]));
}

// Whether a hinge is bent the other way than at rest.
static bool is_inverted(const mote_constraints *solver, const constraint *hinge) {
    mote_vec3 now[4];
    mote_vec3 at_rest[4];
    for (int k = 0; k < 4; k++) {
        now[k] = solver->starts[hinge->points[k]];
        at_rest[k] = rest_position_of(solver, hinge->points[k]);
    }
    return (fold_of(now) < 0) != (fold_of(at_rest) < 0);
}

// A collider that has pushed a point since the last solve has stretched its links. To undo that in
// one small step would fling the point, so the excess is removed gradually over the whole solve.
FORCE_INLINE void prepare(step_job *s, constraint *c, constraint_pack *pack, int lane, int arity) {
    const mote_constraints_move *move = s->move;
    mote_vec3 start = constraint_sum(c, arity, s->solver->starts);
    if (!is_finite(start)) {
        memset(c->weights, 0, sizeof c->weights);
        start = (mote_vec3){0};
        c->rest = c->last_length = 0;
    }

    float inverse_mass_sum = 0;
    UNROLL
    for (int k = 0; k < arity; k++) {
        inverse_mass_sum +=
            s->solver->displacements[c->points[k]].inverse_mass * c->weights[k] * c->weights[k];
        pack->weights[k][lane] = c->weights[k];
    }

    float compliance = move->stretch + (c->kind == CONSTRAINT_DIAGONAL ? move->shear : 0);
    if (arity > 2)
        compliance = 1 / move->bending;

    // The length of its sum would hold an inverted hinge in a dent. So for this solve, the sum is
    // measured from where it should be, on the other side.
    float rest = c->rest;
    if (arity == 4 && rest > FLAT_HINGE && move->bending > 0 && is_inverted(s->solver, c)) {
        start = mote_vec3_add_scaled(start, mote_vec3_normalize(start), rest);
        rest = 0;
    }

    write_lane(pack->start, lane, start);
    pack->rest[lane] = rest;
    float softness = compliance / s->dt / s->dt;
    bool is_soft = arity > 2 && inverse_mass_sum < SOFT_BEND * softness;
    softness = is_soft ? softness / s->steps_per_beat : softness;
    pack->gain[lane] = inverse_mass_sum > 0 ? 1 / (inverse_mass_sum + softness) : 0;
    if (arity == 2)
        pack->excess[lane] = mote_vec3_length(start) - c->last_length;
    else
        pack->off_beat_gain[lane] = is_soft ? 0 : pack->gain[lane];
    s->has_stiff_bends |= arity > 2 && !is_soft;
}

static void record_length(step_job *s, constraint *c, constraint_pack *pack, int lane, int arity) {
    (void)arity;
    const displacement *displacements = s->solver->displacements;
    mote_vec3 change =
        mote_vec3_sub(displacements[c->points[1]].moved, displacements[c->points[0]].moved);
    c->last_length =
        mote_vec3_length(mote_vec3_add_scaled(read_lane(pack->start, lane), change, c->weights[1]));
}

typedef void constraint_visitor(step_job *s, constraint *c, constraint_pack *pack, int lane,
                                int arity);

FORCE_INLINE void visit_constraints(step_job *s, int arity, constraint_visitor *visit) {
    const mote_constraints *solver = s->solver;
    for (int b = 0; b < solver->batches.count; b++) {
        const batch *current = &solver->batches.items[b];
        for (int i = 0; i < current->count && current->arity == arity; i++)
            visit(s, &solver->constraints[current->first + i], &current->packs[i / MAX_LANES],
                  i % MAX_LANES, arity);
    }
}

static void advance_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const step_job *s = argument;
    int first = chunk * CHUNK;
    s->sweeps->advance(s->solver->point_packs + first,
                       MIN(CHUNK, point_pack_count(s->solver) - first),
                       s->solver->displacements + first * MAX_LANES);
}

static void project_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const step_job *s = argument;
    int first = chunk * CHUNK;
    s->sweeps->project(s->current->packs + first,
                       MIN(CHUNK, DIVIDE_UP(s->current->count, MAX_LANES) - first),
                       s->current->arity, s->time_left, s->is_beat, s->solver->displacements);
}

static void collide(step_job *s, int left) {
    if (left == s->next_search) {
        int served = count_steps_of_search(left);
        mote_find_contacts(s->solver, s->thickness, served);
        mote_find_faces(s->solver, s->move->thickness, s->thickness, left == s->steps, served);
        s->next_search -= served;
    }
    mote_weigh_faces(s->solver, s->dt);
    mote_solve_contacts(s->solver, s->dt);
}

// `left` counts this step.
static void small_step(step_job *s, int left) {
    const mote_constraints *solver = s->solver;
    const mote_context *context = solver->memory.context;
    mote_parallel_for(context, DIVIDE_UP(point_pack_count(solver), CHUNK), advance_chunk, s);
    if (s->thickness > 0)
        collide(s, left);

    s->time_left = (float)(left - 1) / (float)s->steps;
    s->is_beat = (left - 1) % STEPS_PER_BEAT == 0;
    for (int i = 0; i < solver->batches.count; i++) {
        s->current = &solver->batches.items[i];
        if (s->current->arity == 2 || (s->move->bending > 0 && (s->is_beat || s->has_stiff_bends)))
            mote_parallel_for(context, DIVIDE_UP(s->current->count, CHUNK * MAX_LANES),
                              project_chunk, s);
    }
    if (s->thickness > 0)
        mote_push_faces(solver);
}

// Without this, a rope that settles at x = 0 would decay into denormals, which are slow.
static mote_vec3 snapped(mote_vec3 v) {
    return mote_vec3_make(snap_tiny(v.x), snap_tiny(v.y), snap_tiny(v.z));
}

static void store_points(const step_job *s) {
    const mote_constraints *solver = s->solver;
    for (int i = 0; i < solver->topology.point_count; i++) {
        if (isnan(solver->starts[i].x))
            continue;

        mote_vec3 moved = solver->displacements[i].moved;
        mote_vec3 before = read_lane(solver->point_packs[i / MAX_LANES].before, i % MAX_LANES);
        mote_vec3 velocity = snapped(mote_vec3_scale(mote_vec3_sub(moved, before), 1 / s->dt));
        write_row(s->move->velocity, solver->rows[i], velocity);
        write_row(s->kept_velocity, i, is_finite(velocity) ? velocity : (mote_vec3){0});

        mote_vec3 position = snapped(mote_vec3_add(solver->starts[i], moved));
        write_row(s->kept_position, i, is_finite(position) ? position : (mote_vec3){0});
        if (solver->displacements[i].inverse_mass > 0)
            write_row(s->move->position, solver->rows[i], position);
    }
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

    s.thickness = move->self_collision ? mote_set_thicknesses(solver, move->thickness) : 0;
    s.next_search = s.steps;
    s.steps_per_beat = steps_per_beat(s.steps);
    visit_constraints(&s, 2, prepare);
    visit_constraints(&s, 3, prepare);
    visit_constraints(&s, 4, prepare);
    for (int left = s.steps; left > 0; left--)
        small_step(&s, left);
    visit_constraints(&s, 2, record_length);
    store_points(&s);
}
