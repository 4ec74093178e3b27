// What the constraint solver holds.
//
// Every constraint has one form: the length of a weighted sum of up to four positions is to keep
// its value at rest. Weights of 1 and -1 make a distance. Weights that cancel on a straight line or
// a flat sheet make a bend, as in Bergou and others, "A Quadratic Bending Model for Inextensible
// Surfaces", 2006.
#pragma once

#include "base/serializer.h"
#include "data/mesh.h"
#include "mote/constraints.h"
#include "solvers/constraints/sweeps.h"

#include <math.h>

// The cosine of the sharpest corner that still counts as a right angle.
#define SQUARE_ENOUGH 0.2f

// A fine grid of hinges is this much softer than the plate that it stands for, since its squares
// can pucker as it bends.
#define PUCKERING 1.2f

typedef enum constraint_kind {
    CONSTRAINT_LINE,
    CONSTRAINT_EDGE,
    CONSTRAINT_DIAGONAL,
    CONSTRAINT_JOINT, // a point between two lines, and then their far ends
    CONSTRAINT_HINGE, // an edge's ends, and then its wings
} constraint_kind;

typedef struct constraint {
    uint32_t points[4]; // a distance's last two are its wings, if it has any
    float weights[4];   // all 0 once it is broken
    float rest;
    float last_length; // as the last move left it
    constraint_kind kind;
} constraint;

// Constraints that share no point, and so can be solved in any order.
typedef struct batch {
    int first;
    int count;
    int arity;
    constraint_pack *packs;
} batch;

struct mote_constraints {
    arena memory; // holds everything, the solver itself included
    mesh linked;
    constraint *constraints;
    int constraint_count;
    LIST(batch) batches;
    bool has_rest_shape;

    // For each point.
    int *rows;
    mote_vec3 *starts; // NaN for one that is missing
    mote_vec3 *normals;
    shift *shifts;
    point_pack *point_packs;
};

// The packs have room for a spare point, which never moves.
static inline int point_pack_count(const mote_constraints *held) {
    return held->linked.point_count / MAX_LANES + 1;
}

static inline int constraint_arity(constraint_kind kind) {
    return kind == CONSTRAINT_HINGE ? 4 : kind == CONSTRAINT_JOINT ? 3 : 2;
}

// constraint_graph.c: lists the mesh's constraints in batches. False if memory is refused.
bool mote_plan_constraints(mote_constraints *solver);

// constraint_rest.c: gives a constraint its weights and rest length.
void mote_rest_constraint(constraint *rested, const mote_vec3 *positions);

// The weights sum to 0, so positions are taken from the first, which loses no precision.
static inline mote_vec3 constraint_sum(const constraint *of, const mote_vec3 *positions) {
    mote_vec3 sum = {0};
    for (int k = 1; k < constraint_arity(of->kind); k++)
        sum = mote_vec3_add_scaled(
            sum, mote_vec3_sub(positions[of->points[k]], positions[of->points[0]]), of->weights[k]);
    return sum;
}

// constraint_steps.c
static inline int count_small_steps(float seconds, float rate) {
    double wanted = ceil(0.99999 * seconds * rate);
    return (int)MIN(wanted, MOTE_CONSTRAINTS_MAX_STEPS);
}

void mote_move_constraints(mote_constraints *solver, const mote_constraints_move *move);

// All that it keeps from one move to the next.
void mote_describe_constraints(serializer *stream, mote_constraints *solver);
