// The constraint solver's public calls, and the checks on their arguments.
#include "solvers/constraints/constraints.h"

#include "base/error.h"
#include "base/simd/float_mode.h"

#include <float.h>

static bool check_points(const uint32_t *points, int count, int each, int point_count,
                         const char *what, mote_error *error) {
    if (count < 0 || count > MAX_MESH_ELEMENTS || (count > 0 && !points))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "there must be an array of from 0 to %d %ss",
                    MAX_MESH_ELEMENTS, what);

    for (int i = 0; i < count * each; i++)
        if (points[i] >= (uint32_t)point_count)
            return FAIL(error, MOTE_ERROR_ARGUMENT, "%s %d has point %lu, and there are only %d",
                        what, i / each, (unsigned long)points[i], point_count);
    return true;
}

static bool check_desc(const mote_context *context, const mote_constraints_desc *desc,
                       mote_error *error) {
    if (!context)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the context is NULL");
    if (desc->point_count < 1 || desc->point_count > MAX_MESH_ELEMENTS)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "there must be from 1 to %d points, not %d",
                    MAX_MESH_ELEMENTS, desc->point_count);

    return check_points(desc->lines, desc->line_count, 2, desc->point_count, "line", error) &&
           check_points(desc->triangles, desc->triangle_count, 3, desc->point_count, "triangle",
                        error);
}

// The caller's lines are not copied, as they are needed only until their constraints are listed.
static bool build(mote_constraints *solver, const mote_constraints_desc *desc) {
    arena *memory = &solver->memory;
    size_t corners = 3 * (size_t)desc->triangle_count;
    uint32_t *triangles = NEW_ARRAY(memory, uint32_t, corners);
    solver->topology =
        (mesh){desc->point_count, desc->line_count, desc->triangle_count, desc->lines, triangles};

    solver->kept = NEW_ARRAY(memory, float, KEPT_COLUMNS *(size_t)desc->point_count + MAX_LANES);
    solver->rows = NEW_ARRAY(memory, int, ROUND_UP(desc->point_count, MAX_LANES));
    solver->starts = NEW_ARRAY(memory, mote_vec3, desc->point_count);
    solver->shoves = NEW_ARRAY(memory, mote_vec3, desc->point_count);
    solver->normals = NEW_ARRAY(memory, mote_vec3, desc->point_count);
    if (!triangles || !solver->kept || !solver->rows || !solver->starts || !solver->shoves ||
        !solver->normals)
        return false;

    if (corners > 0)
        memcpy(triangles, desc->triangles, corners * sizeof *triangles);
    bool planned = mote_build_constraint_batches(solver);
    solver->topology.lines = NULL;
    return planned && mote_create_packs(solver) && mote_create_contacts(solver) &&
           mote_order_triangles(solver, desc->triangles, triangles) && mote_create_faces(solver);
}

static const mote_constraints_desc default_desc = {.size = sizeof(mote_constraints_desc)};

void mote_constraints_desc_init(mote_constraints_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

mote_constraints *mote_constraints_create(mote_context *context, const mote_constraints_desc *desc,
                                          mote_error *error) {
    mote_constraints_desc wanted = default_desc;
    if (!mote_read_desc(&wanted, desc, error) || !check_desc(context, &wanted, error))
        return NULL;

    arena memory = {.context = context};
    mote_constraints *solver = NEW(&memory, mote_constraints);
    if (solver) {
        solver->memory = memory;
        if (build(solver, &wanted))
            return solver;
    }

    mote_constraints_destroy(solver);
    (void)FAIL_MEMORY(error);
    return NULL;
}

void mote_constraints_destroy(mote_constraints *constraints) {
    if (constraints)
        mote_arena_release(&constraints->memory);
}

static bool check_move(const mote_constraints_move *move, mote_error *error) {
    const struct {
        const char *name;
        float value;
        bool can_be_zero;
    } numbers[] = {{"seconds", move->seconds, false},   {"rate", move->rate, false},
                   {"stretch", move->stretch, true},    {"shear", move->shear, true},
                   {"bending", move->bending, true},    {"drag", move->drag, true},
                   {"thickness", move->thickness, true}};

    for (int i = 0; i < COUNT_OF(numbers); i++) {
        float value = numbers[i].value;
        if (!isfinite(value) || value < 0 || (value == 0 && !numbers[i].can_be_zero))
            return FAIL(error, MOTE_ERROR_ARGUMENT, "%s must be finite and %s 0, not %g",
                        numbers[i].name, numbers[i].can_be_zero ? "at least" : "above", value);
    }

    if (move->count < 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "there cannot be %d rows", move->count);
    for (int k = 0; k < 3; k++)
        if (!move->start_position[k] || !move->start_velocity[k] || !move->position[k] ||
            !move->velocity[k] || !move->wind[k] != !move->wind[0])
            return FAIL(error, MOTE_ERROR_ARGUMENT, "an array of positions or velocities is NULL");
    return true;
}

static const mote_constraints_move default_move = {.size = sizeof(mote_constraints_move),
                                                   .seconds = 1.0f / 60,
                                                   .rate = 3000,
                                                   .self_collision = true};

void mote_constraints_move_init(mote_constraints_move *move, size_t size) {
    write_desc(move, size, &default_move);
}

bool mote_constraints_solve(mote_constraints *constraints, const mote_constraints_move *move,
                            mote_error *error) {
    mote_constraints_move wanted = default_move;
    if (!constraints || !move)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the solver or the move is NULL");
    if (!mote_read_desc(&wanted, move, error) || !check_move(&wanted, error))
        return false;

    float_mode host_mode = float_mode_enter();
    mote_step_constraints(constraints, &wanted);
    float_mode_leave(host_mode);
    return true;
}

static bool is_edge(uint32_t kind) {
    return kind == CONSTRAINT_EDGE || kind == CONSTRAINT_DIAGONAL;
}

// The points and the kind are stored only to be checked against the effect's. An edge and a
// diagonal count as the same kind, since the rest shape decides between them.
static void serialize_constraint(serializer *stream, constraint *c) {
    enum {
        KIND = 4,
        NUMBERS,
        SIZE = NUMBERS + 6
    };
    float *numbers[] = {&c->weights[0], &c->weights[1], &c->weights[2],
                        &c->weights[3], &c->rest,       &c->last_length};
    uint32_t words[SIZE] = {c->points[0], c->points[1], c->points[2], c->points[3], c->kind};

    // A NaN's bits differ between CPUs.
    for (int k = 0; k < COUNT_OF(numbers); k++)
        words[NUMBERS + k] = isnan(*numbers[k]) ? 0x7fc00000 : bits_of_float(*numbers[k]);

    const uint8_t *found = mote_serialize_words(stream, words, SIZE);
    if (!found)
        return;

    uint32_t kind = serialized_word(found, KIND);
    if (memcmp(found, c->points, sizeof c->points) != 0 ||
        (kind != (uint32_t)c->kind && !(is_edge(kind) && is_edge(c->kind))))
        mote_serialize_refuse(stream,
                              "the snapshot is of another effect: its points are linked otherwise");
    if (!serializer_restores(stream))
        return;

    c->kind = (constraint_kind)kind;
    for (int k = 0; k < COUNT_OF(numbers); k++)
        *numbers[k] = float_of_bits(words[NUMBERS + k]);
}

void mote_serialize_constraints(serializer *stream, mote_constraints *solver) {
    mote_serialize_match(stream, (uint32_t)solver->constraint_count, "the number of constraints");
    int rest = mote_serialize_count(stream, &(int){(int)solver->rest}, REST_OF_POINTS,
                                    "how much of the shape at rest is known");
    if (serializer_restores(stream))
        solver->rest = (rest_state)rest;

    if (solver->is_packed && !serializer_measures(stream))
        mote_unpack_constraints(solver);
    if (serializer_restores(stream))
        solver->is_packed = false;

    uint64_t start = stream->at;
    for (int i = 0; i < serializer_run(stream, solver->constraint_count); i++)
        serialize_constraint(stream, &solver->constraints[solver->stored_order[i]]);
    serializer_end_run(stream, start, solver->constraint_count);

    if (rest == REST_OF_POINTS)
        mote_serialize_floats(stream, solver->kept,
                              KEPT_COLUMNS * (size_t)solver->topology.point_count, -FLT_MAX,
                              FLT_MAX, "a linked point's state");
}
