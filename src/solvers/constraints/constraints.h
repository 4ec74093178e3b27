// The data of the XPBD solver for rope and cloth.
//
// Every constraint has one form: the length of a weighted sum of up to four positions is to keep
// its value at rest. Weights of 1 and -1 make a distance. Weights that cancel on a straight line or
// a flat sheet make a bend, as in Bergou and others, "A Quadratic Bending Model for Inextensible
// Surfaces", 2006.
#pragma once

#include "base/serializer.h"
#include "data/mesh.h"
#include "mote/constraints.h"
#include "solvers/constraints/contacts.h"
#include "solvers/constraints/faces.h"
#include "solvers/constraints/sweeps.h"

#include <math.h>

// The cosine of the sharpest corner that still counts as a right angle.
#define RIGHT_ANGLE_COSINE 0.2f

// Makes up for a fine grid of hinges being this much softer than the plate that it models, since
// its squares can pucker as it bends.
#define HINGE_CORRECTION 1.2f

typedef enum constraint_kind {
    CONSTRAINT_LINE,
    CONSTRAINT_EDGE,
    CONSTRAINT_DIAGONAL,
    CONSTRAINT_JOINT, // a point between two lines, and then their far ends
    CONSTRAINT_HINGE, // an edge's ends, then its wings: its two triangles' far corners
} constraint_kind;

typedef struct constraint {
    uint32_t points[4]; // a distance's last two are its wings, if it has any
    float weights[4];   // all 0 once it is broken
    float rest;
    float last_length; // at the end of the previous solve
    constraint_kind kind;
} constraint;

// What the operator's `prepare` finds in the scene.
typedef struct constraints_setup {
    bool has_anchor;
    bool has_spokes;        // see spokes.h
    float unforeseen_links; // see rate.h
} constraints_setup;

// How much of the shape at rest is known. A snapshot of version 1 has only the links'.
typedef enum rest_state {
    REST_UNKNOWN,
    REST_OF_LINKS,
    REST_OF_POINTS,
} rest_state;

// The columns that the solver keeps of each point from one solve to the next.
#define KEPT_REST_POSITION 0
#define KEPT_SIZE 3 // the longest edge of its triangles at rest, each triangle's longest aside
#define KEPT_LONGEST_LINK 4
#define KEPT_VELOCITY 5   // as the last solve left it
#define KEPT_MASS_SCALE 8 // see loads.h
#define KEPT_POSITION 9   // as the last solve left it
#define KEPT_SIDES 12     // of triangles, as the bits of integers: see parts/face_search.glsl
#define KEPT_COLUMNS (KEPT_SIDES + MAX_FACE_CONTACTS)

struct mote_constraints {
    arena memory; // holds everything, the solver itself included
    mesh topology;
    constraint *constraints; // batch by batch
    int constraint_count;
    int *stored_order; // the number of each constraint of a snapshot
    LIST(batch) batches;
    bool is_packed; // the batches' packs have the constraints' state, which is newer there
    rest_state rest;
    self_collision contacts;
    face_collision faces;

    // The rows' `collider_backstop` of parts/cloth_boundary.glsl, or NULL.
    const float *backstop_columns[4];

    // For each point.
    float *kept; // KEPT_COLUMNS columns
    int *rows;
    int *slots;
    mote_vec3 *starts; // start positions; NaN for a missing point
    mote_vec3 *shoves; // see faces.h
    mote_vec3 *normals;

    // For each block of slots: see sweeps.h. The last block is spare, and never moves.
    bool is_tiled;
    int block_count;
    float *start_blocks;
    float *moved_blocks;
    point_pack *point_packs;
    backstop_pack *backstops;
};

// Where a point's four floats start in the blocks, and how far apart they lie.
static inline int offset_of(const mote_constraints *solver, uint32_t point) {
    unsigned slot = (unsigned)solver->slots[point];
    return (int)(solver->is_tiled ? slot / MAX_LANES * BLOCK_FLOATS + slot % MAX_LANES : 4 * slot);
}

static inline int stride_of(const mote_constraints *solver) {
    return solver->is_tiled ? MAX_LANES : 1;
}

static inline mote_vec3 read_strided(const float *from, int stride) {
    return mote_vec3_make(from[0], from[stride], from[2 * stride]);
}

static inline void write_strided(float *to, int stride, mote_vec3 value) {
    to[0] = value.x;
    to[stride] = value.y;
    to[2 * stride] = value.z;
}

// Since the start of the solve.
static inline mote_vec3 moved_of(const mote_constraints *solver, uint32_t point) {
    return read_strided(solver->moved_blocks + offset_of(solver, point), stride_of(solver));
}

static inline void displace(const mote_constraints *solver, uint32_t point, mote_vec3 by) {
    write_strided(solver->moved_blocks + offset_of(solver, point), stride_of(solver),
                  mote_vec3_add(moved_of(solver, point), by));
}

static inline float inverse_mass_of(const mote_constraints *solver, uint32_t point) {
    return solver->start_blocks[offset_of(solver, point) + 3 * stride_of(solver)];
}

static inline float *kept_column(const mote_constraints *solver, int column) {
    return solver->kept + (size_t)column * solver->topology.point_count;
}

static inline mote_vec3 rest_position_of(const mote_constraints *solver, uint32_t point) {
    return mote_vec3_make(kept_column(solver, KEPT_REST_POSITION)[point],
                          kept_column(solver, KEPT_REST_POSITION + 1)[point],
                          kept_column(solver, KEPT_REST_POSITION + 2)[point]);
}

// In this small step.
static inline mote_vec3 travel_of(const mote_constraints *solver, uint32_t point) {
    unsigned slot = (unsigned)solver->slots[point];
    const float *before = solver->point_packs[slot / MAX_LANES].before[0] + slot % MAX_LANES;
    return mote_vec3_sub(moved_of(solver, point), read_strided(before, MAX_LANES));
}

static inline int constraint_arity(constraint_kind kind) {
    return kind == CONSTRAINT_HINGE ? 4 : kind == CONSTRAINT_JOINT ? 3 : 2;
}

// graph.c: lists the mesh's constraints in batches. Returns false if memory runs out.
bool mote_build_constraint_batches(mote_constraints *solver);

// packs.c

// Gives the points their slots, and the batches their packs. Returns false if memory runs out.
bool mote_create_packs(mote_constraints *solver);

// These copy the constraints' state to their packs, and back.
void mote_pack_constraints(mote_constraints *solver);
void mote_unpack_constraints(const mote_constraints *solver);

// order.c

// A point's items are those from its start up to the next point's.
typedef struct point_lists {
    uint32_t *starts;
    uint32_t *items;
} point_lists;

// The triangles around each point. Returns false if memory runs out.
MOTE_PRIVATE_API bool mote_list_fans(arena *memory, const mesh *topology, point_lists *fans);

static inline int part_start(int points, int parts, int part) {
    return (int)((int64_t)points * part / parts);
}

// Lists the points so that each of that many equal parts is compact. Returns NULL if memory runs
// out.
MOTE_PRIVATE_API uint32_t *mote_order_points(const mote_constraints *solver, int parts,
                                             arena *scratch);

// `from` is a copy of the topology's triangles. Returns false if memory runs out.
bool mote_order_triangles(const mote_constraints *solver, const uint32_t *from, uint32_t *to);

// rest.c: takes the start positions as whatever is not yet known of the shape at rest.
void mote_set_rest_shape(mote_constraints *solver);

// The weights sum to 0, so positions are taken relative to the first point, which loses no
// precision.
static inline mote_vec3 constraint_sum(const constraint *c, int arity, const mote_vec3 *positions) {
    mote_vec3 sum = {0};
    UNROLL
    for (int k = 1; k < arity; k++)
        sum = mote_vec3_add_scaled(
            sum, mote_vec3_sub(positions[c->points[k]], positions[c->points[0]]), c->weights[k]);
    return sum;
}

// contacts.c

// Returns false if memory runs out.
bool mote_create_contacts(mote_constraints *solver);

MOTE_PRIVATE_API size_summary mote_summarise_sizes(const mote_constraints *solver);

// Gives all points this thickness, or for 0, each its own.
void mote_set_thicknesses(mote_constraints *solver, float thickness);

// Both come after a small step has advanced the points. A search serves that many `steps`.
void mote_find_contacts(mote_constraints *solver, bool is_first, int steps);
void mote_solve_contacts(mote_constraints *solver, float dt);

// point_tree.c
bool mote_create_point_tree(mote_constraints *solver);

// Takes the points' widths and places at rest anew.
void mote_fill_point_tree(const mote_constraints *solver);
void mote_search_point_tree(mote_constraints *solver);

// faces.c

bool mote_create_faces(mote_constraints *solver);

// As isCoarse in parts/face_search.glsl.
static inline bool is_coarse(const mote_constraints *solver, float width, float size) {
    return LEAST_COVER * size > MIN(THICKNESS_RATIO * width, solver->contacts.greatest_thickness);
}

// A point's VECTOR_PATH.
mote_vec3 mote_path_of(const mote_constraints *solver, uint32_t point);

// Alerts only the points that remember a side, and then the search for contacts alerts more.
void mote_reset_alerts(const mote_constraints *solver);

// Follows mote_find_contacts, which has alerted the points that are to search.
void mote_find_faces(mote_constraints *solver);

// Works out the pushes before the links are solved, and applies them after. A GPU can then do both
// within the dispatches that solve the links.
void mote_weigh_faces(const mote_constraints *solver, float dt);
void mote_push_faces(const mote_constraints *solver);

// steps.c
static inline int count_small_steps(float seconds, float rate) {
    double wanted = ceil(0.99999 * seconds * rate);
    return (int)MIN(wanted, MOTE_CONSTRAINTS_MAX_STEPS);
}

// On average, as the last small step is always a beat.
static inline float steps_per_beat(int steps) {
    int beats = DIVIDE_UP(steps, STEPS_PER_BEAT);
    return (float)steps / (float)beats;
}

// The small steps that one search for contacts serves, when this many are left.
static inline int count_steps_of_search(int left) {
    return DIVIDE_UP(left, DIVIDE_UP(left, STEPS_PER_SEARCH));
}

void mote_step_constraints(mote_constraints *solver, const mote_constraints_move *move);

// constraints.c: serializes all that the solver keeps from one solve to the next.
void mote_serialize_constraints(serializer *stream, mote_constraints *solver);
