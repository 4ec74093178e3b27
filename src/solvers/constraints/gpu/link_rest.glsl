// The constraints of solvers/constraints/constraints.h, and their weights at rest as in
// solvers/constraints/rest.c.
#include "links.glsl"

const uint LINE = 0u, EDGE = 1u, DIAGONAL = 2u, JOINT = 3u, HINGE = 4u;

struct constraint {
    uvec4 points;
    vec4 weights;
    float rest;
    float last_length;
    uint kind;
};

const uint CONSTRAINT_WORDS = 11u;

constraint load_constraint(uint array, uint link) {
    uint at = link * CONSTRAINT_WORDS;
    return constraint(
        uvec4(load(array, at), load(array, at + 1u), load(array, at + 2u), load(array, at + 3u)),
        vec4(load_vec3(array + uvec3(4u, 5u, 6u), at), load_float(array, at + 7u)),
        load_float(array, at + 8u), load_float(array, at + 9u), load(array, at + 10u));
}

// A constraint's points never change, so they are not stored.
void store_constraint(uint array, uint link, constraint c) {
    uint at = link * CONSTRAINT_WORDS;
    store_vec3(array + uvec3(4u, 5u, 6u), at, c.weights.xyz);
    store_vec3(array + uvec3(7u, 8u, 9u), at, vec3(c.weights.w, c.rest, c.last_length));
    store(array, at + 10u, c.kind);
}

uint arity_of(constraint c) {
    return c.kind == HINGE ? 4u : c.kind == JOINT ? 3u : 2u;
}

vec3 direction(vec3 v) {
    return dot(v, v) > 0.0 ? normalize(v) : vec3(0.0);
}

vec3 starting_sum(constraint c) {
    precise vec3 sum = vec3(0.0);
    for (uint k = 1u; k < arity_of(c); k++)
        sum += offset_between(c.points.x, c.points[k]) * c.weights[k];
    return sum;
}

bool is_right_angle(constraint edge, uint wing) {
    return wing != NO_POINT &&
           (is_missing(wing) ||
            dot(direction(offset_between(wing, edge.points.x)),
                direction(offset_between(wing, edge.points.y))) < RIGHT_ANGLE_COSINE);
}

vec3 joint_weights(constraint joint) {
    vec2 spans = vec2(length(offset_between(joint.points.x, joint.points.y)),
                      length(offset_between(joint.points.x, joint.points.z)));
    return vec3(sqrt(2.0 / (spans.x + spans.y)) / spans, 0.0);
}

vec3 hinge_weights(constraint hinge) {
    vec3 edge = offset_between(hinge.points.x, hinge.points.y);
    vec3 left = offset_between(hinge.points.x, hinge.points.z);
    vec3 right = offset_between(hinge.points.x, hinge.points.w);
    vec2 along = vec2(dot(left, edge), dot(right, edge)) / dot(edge, edge);
    vec2 heights = vec2(length(left - edge * along.x), length(right - edge * along.y));
    float scale = sqrt(HINGE_CORRECTION * 2.0 * length(edge) / (heights.x + heights.y));
    return vec3(-along.x / heights.x - along.y / heights.y, 1.0 / heights) * scale;
}

void set_rest_shape(inout constraint c) {
    if (c.kind == HINGE) {
        c.weights.yzw = hinge_weights(c);
    } else if (c.kind == JOINT) {
        c.weights.yzw = joint_weights(c);
    } else {
        float span = length(offset_between(c.points.x, c.points.y));
        c.weights.y = c.kind == LINE && span > 0.0 ? 1.0 / sqrt(span) : 1.0;
        if (is_right_angle(c, c.points.z) && is_right_angle(c, c.points.w))
            c.kind = DIAGONAL;
    }

    c.weights.x = -(c.weights.y + c.weights.z + c.weights.w);
    c.rest = length(starting_sum(c));
    c.last_length = c.rest;
}
