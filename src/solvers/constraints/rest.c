// Weighs constraints by the shape at rest.
//
// The weights are scaled so that a constraint's energy is its error squared, times half of a
// stiffness that belongs to the material. So a finer rope or cloth bends as a coarser one does.
#include "solvers/constraints/constraints.h"

static float span(const constraint *of, const mote_vec3 *positions, int from, int to) {
    return mote_vec3_distance(positions[of->points[from]], positions[of->points[to]]);
}

static bool is_square(const constraint *edge, const mote_vec3 *positions, int wing) {
    if (edge->points[wing] == NO_POINT)
        return false;

    mote_vec3 corner = positions[edge->points[wing]];
    mote_vec3 a = mote_vec3_normalize(mote_vec3_sub(positions[edge->points[0]], corner));
    mote_vec3 b = mote_vec3_normalize(mote_vec3_sub(positions[edge->points[1]], corner));
    return mote_vec3_dot(a, b) < SQUARE_ENOUGH;
}

static void weigh_distance(constraint *link, const mote_vec3 *positions) {
    float length = span(link, positions, 0, 1);
    link->weights[1] = link->kind == CONSTRAINT_LINE && length > 0 ? 1 / sqrtf(length) : 1;
    if (is_square(link, positions, 2) && is_square(link, positions, 3))
        link->kind = CONSTRAINT_DIAGONAL;
}

// Unscaled, the sum is the change of direction, in radians.
static void weigh_joint(constraint *joint, const mote_vec3 *positions) {
    float before = span(joint, positions, 0, 1);
    float after = span(joint, positions, 0, 2);
    float scale = sqrtf(2 / (before + after));
    joint->weights[1] = scale / before;
    joint->weights[2] = scale / after;
}

// Each wing is measured from its foot on the edge, and over its height gives a direction as above.
static void weigh_hinge(constraint *hinge, const mote_vec3 *positions) {
    mote_vec3 origin = positions[hinge->points[0]];
    mote_vec3 edge = mote_vec3_sub(positions[hinge->points[1]], origin);
    float heights = 0;

    for (int k = 2; k < 4; k++) {
        mote_vec3 wing = mote_vec3_sub(positions[hinge->points[k]], origin);
        float along = mote_vec3_dot(wing, edge) / mote_vec3_length_squared(edge);
        float height = mote_vec3_length(mote_vec3_add_scaled(wing, edge, -along));
        hinge->weights[k] = 1 / height;
        hinge->weights[1] -= along / height;
        heights += height;
    }

    float scale = sqrtf(PUCKERING * 2 * mote_vec3_length(edge) / heights);
    for (int k = 1; k < 4; k++)
        hinge->weights[k] *= scale;
}

void mote_rest_constraint(constraint *rested, const mote_vec3 *positions) {
    if (rested->kind == CONSTRAINT_HINGE)
        weigh_hinge(rested, positions);
    else if (rested->kind == CONSTRAINT_JOINT)
        weigh_joint(rested, positions);
    else
        weigh_distance(rested, positions);

    rested->weights[0] = -(rested->weights[1] + rested->weights[2] + rested->weights[3]);
    rested->rest = mote_vec3_length(constraint_sum(rested, positions));
    rested->last_length = rested->rest;
}
