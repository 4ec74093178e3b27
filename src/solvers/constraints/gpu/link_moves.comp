// The tasks before and after the small steps of a solve, as in solvers/constraints/steps.c. Points
// are found by their ids each time, so their rows may change.
#include "finite.glsl"
#include "link_rest.glsl"

uniform uint task, constraints;
uniform uint triangles, fan_starts, fans;
uniform uint rows, ids, first_id;
uniform uint pin, mass;
uniform uvec3 anchor, wind, previousP, previousVel, P, vel;
uniform float stretch, shear, bending, drag;
uniform float seconds, steps, dt;

const uint FIND_ROWS = 0u, LOAD_POINTS = 1u, FIND_NORMALS = 2u, REST_LINKS = 3u;
const uint PREPARE_LINKS = 4u, RECORD_LENGTHS = 5u, STORE_POINTS = 6u;

void find_row(uint row) {
    if (load(pin, row) != 0u) {
        store_vec3(P, row, load_vec3(anchor, row));
        store_vec3(vel, row, vec3(0.0));
    }

    uint point = load(ids, row) - first_id;
    if (point < point_count)
        store(point_column(ROW), point, row);
}

// Returns false if one of the point's values is not finite.
bool load_point(uint point, uint row) {
    float own_mass = mass == NO_ARRAY ? 1.0 : load_float(mass, row);
    float inverse_mass = load(pin, row) != 0u ? 0.0 : 1.0 / own_mass;
    vec3 start = load_vec3(previousP, row);
    vec3 velocity = load_vec3(previousVel, row);
    vec3 gained = load_vec3(vel, row) - velocity;
    vec3 air = load_vec3(wind, row);
    if (inverse_mass == 0.0) {
        velocity = air = (load_vec3(P, row) - start) / seconds;
        gained = vec3(0.0);
    }

    vec3 sizes = vec3(dot(start, start), dot(gained, gained), distance(velocity, air));
    float loss = drag * sizes.z * dt;
    if (!is_finite(sizes) || !is_finite(loss + inverse_mass) || inverse_mass < 0.0)
        return false;

    store_vec3(point_columns(START), point, start);
    store_vec3(point_columns(BEFORE), point, velocity * -dt);
    store_vec3(point_columns(PUSH), point, gained * (dt / steps));
    store_vec3(point_columns(AIR), point, air * dt);
    store_float(point_column(DAMPING), point, loss / (1.0 + loss));
    store_float(point_column(INVERSE_MASS), point, inverse_mass);
    return true;
}

void start_point(uint point) {
    for (uint column = MOVED; column < START + 3u; column++)
        store(point_column(column), point, 0u);

    uint row = load(point_column(ROW), point);
    if (row != NO_POINT && !load_point(point, row))
        store(point_column(ROW), point, NO_POINT);
}

void find_normal(uint point) {
    vec3 sum = vec3(0.0);
    for (uint i = load(fan_starts, point); i < load(fan_starts, point + 1u); i++) {
        uint first = 3u * load(fans, i);
        uint a = load(triangles, first);
        uint b = load(triangles, first + 1u);
        uint c = load(triangles, first + 2u);
        vec3 area = cross(offset_between(a, b), offset_between(a, c));
        if (!is_missing(a) && !is_missing(b) && !is_missing(c) && is_finite(area))
            sum += area;
    }
    store_vec3(point_columns(NORMAL), point, direction(sum));
}

void prepare(uint link, inout constraint c) {
    uint arity = arity_of(c);
    vec3 start = starting_sum(c);
    bool is_broken = !is_finite(dot(start, start));
    for (uint k = 0u; k < arity; k++)
        is_broken = is_broken || is_missing(c.points[k]);
    if (is_broken) {
        c = constraint(c.points, vec4(0.0), 0.0, 0.0, c.kind);
        start = vec3(0.0);
    }

    float inverse_mass_sum = 0.0;
    for (uint k = 0u; k < arity; k++) {
        float weight = c.weights[k];
        inverse_mass_sum += load_float(point_column(INVERSE_MASS), c.points[k]) * weight * weight;
        store(link_column(ENDS + k), link, c.points[k]);
        store_float(link_column(WEIGHTS + k), link, weight);
    }

    float compliance = arity > 2u ? 1.0 / bending : stretch + (c.kind == DIAGONAL ? shear : 0.0);
    store_vec3(link_columns(START_SUM), link, start);
    store_float(link_column(REST), link, c.rest);
    store_float(link_column(EXCESS), link, arity == 2u ? length(start) - c.last_length : 0.0);
    store_float(link_column(GAIN), link,
                inverse_mass_sum > 0.0 ? 1.0 / (inverse_mass_sum + compliance / dt / dt) : 0.0);
}

void record_length(uint link, inout constraint c) {
    vec3 change =
        load_vec3(point_columns(MOVED), c.points.y) - load_vec3(point_columns(MOVED), c.points.x);
    if (arity_of(c) == 2u)
        c.last_length = length(load_vec3(link_columns(START_SUM), link) + change * c.weights.y);
}

void store_point(uint point) {
    uint row = load(point_column(ROW), point);
    if (row == NO_POINT)
        return;

    vec3 moved = load_vec3(point_columns(MOVED), point);
    store_vec3(vel, row, (moved - load_vec3(point_columns(BEFORE), point)) / dt);
    if (load_float(point_column(INVERSE_MASS), point) > 0.0)
        store_vec3(P, row, load_vec3(point_columns(START), point) + moved);
}

void visit_link(uint link) {
    constraint c = load_constraint(constraints, link);
    if (task == REST_LINKS)
        set_rest_shape(c);
    else if (task == PREPARE_LINKS)
        prepare(link, c);
    else
        record_length(link, c);
    store_constraint(constraints, link, c);
}

void main() {
    uint index = thread_index();
    if (task == FIND_ROWS) {
        if (index < extent_count(rows))
            find_row(index);
    } else if (task >= REST_LINKS && task <= RECORD_LENGTHS) {
        if (index < link_count)
            visit_link(index);
    } else if (index < point_count) {
        if (task == LOAD_POINTS)
            start_point(index);
        else if (task == FIND_NORMALS)
            find_normal(index);
        else
            store_point(index);
    }
}
