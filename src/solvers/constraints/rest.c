// Computes each constraint's weights and rest length, and each point's size, from the rest shape.
//
// The weights are scaled so that a constraint's energy is its error squared, times half of a
// stiffness that belongs to the material. So a finer rope or cloth bends as a coarser one does.
#include "solvers/constraints/constraints.h"

static float span(const constraint *c, const mote_vec3 *positions, int from, int to) {
    return mote_vec3_distance(positions[c->points[from]], positions[c->points[to]]);
}

static bool is_right_angle(const constraint *edge, const mote_vec3 *positions, int wing) {
    if (edge->points[wing] == NO_POINT)
        return false;

    mote_vec3 corner = positions[edge->points[wing]];
    mote_vec3 a = mote_vec3_normalize(mote_vec3_sub(positions[edge->points[0]], corner));
    mote_vec3 b = mote_vec3_normalize(mote_vec3_sub(positions[edge->points[1]], corner));
    return mote_vec3_dot(a, b) < RIGHT_ANGLE_COSINE;
}

static void set_distance_weights(constraint *link, const mote_vec3 *positions) {
    float length = span(link, positions, 0, 1);
    link->weights[1] = link->kind == CONSTRAINT_LINE && length > 0 ? 1 / sqrtf(length) : 1;
    if (is_right_angle(link, positions, 2) && is_right_angle(link, positions, 3))
        link->kind = CONSTRAINT_DIAGONAL;
}

// Unscaled, the sum is the change of direction, in radians.
static void set_joint_weights(constraint *joint, const mote_vec3 *positions) {
    float before = span(joint, positions, 0, 1);
    float after = span(joint, positions, 0, 2);
    float scale = sqrtf(2 / (before + after));
    joint->weights[1] = scale / before;
    joint->weights[2] = scale / after;
}

// Each wing is measured from its foot on the edge, and divided by its height, which gives a
// direction as for a joint.
static void set_hinge_weights(constraint *hinge, const mote_vec3 *positions) {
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

    float scale = sqrtf(HINGE_CORRECTION * 2 * mote_vec3_length(edge) / heights);
    for (int k = 1; k < 4; k++)
        hinge->weights[k] *= scale;
}

static void set_rest_constraint(constraint *c, const mote_vec3 *positions) {
    if (c->kind == CONSTRAINT_HINGE)
        set_hinge_weights(c, positions);
    else if (c->kind == CONSTRAINT_JOINT)
        set_joint_weights(c, positions);
    else
        set_distance_weights(c, positions);

    c->weights[0] = -(c->weights[1] + c->weights[2] + c->weights[3]);
    c->rest = mote_vec3_length(constraint_sum(c, constraint_arity(c->kind), positions));
    c->last_length = c->rest;
}

// The kept columns have been cleared. A missing point has no finite distances, and so gives none a
// size.
static void set_rest_points(const mote_constraints *solver) {
    const mote_vec3 *starts = solver->starts;
    for (int i = 0; i < solver->topology.point_count; i++) {
        mote_vec3 at = isnan(starts[i].x) ? (mote_vec3){0} : starts[i];
        kept_column(solver, KEPT_REST_POSITION)[i] = at.x;
        kept_column(solver, KEPT_REST_POSITION + 1)[i] = at.y;
        kept_column(solver, KEPT_REST_POSITION + 2)[i] = at.z;
    }

    float *sizes = kept_column(solver, KEPT_SIZE);
    for (int i = 0; i < solver->topology.triangle_count; i++) {
        const uint32_t *corners = solver->topology.triangles + 3 * (size_t)i;
        float a = mote_vec3_distance(starts[corners[0]], starts[corners[1]]);
        float b = mote_vec3_distance(starts[corners[1]], starts[corners[2]]);
        float c = mote_vec3_distance(starts[corners[2]], starts[corners[0]]);
        float middle = fmaxf(fminf(a, b), fminf(fmaxf(a, b), c));
        for (int k = 0; k < 3 && isfinite(a + b + c); k++)
            sizes[corners[k]] = MAX(sizes[corners[k]], middle);
    }

    float *longest = kept_column(solver, KEPT_LONGEST_LINK);
    for (int i = 0; i < solver->constraint_count; i++) {
        const constraint *link = &solver->constraints[i];
        float length = span(link, starts, 0, 1);
        for (int k = 0; k < 2 && isfinite(length); k++)
            longest[link->points[k]] = MAX(longest[link->points[k]], length);
    }
}

void mote_set_rest_shape(mote_constraints *solver) {
    for (int i = 0; i < solver->constraint_count && solver->rest < REST_OF_LINKS; i++)
        set_rest_constraint(&solver->constraints[i], solver->starts);
    if (solver->rest < REST_OF_POINTS)
        set_rest_points(solver);
    solver->rest = REST_OF_POINTS;
}
