// The tasks before and after the small steps of a solve, as in solvers/constraints/steps.c. Points
// are found by their ids each time, so their rows may change.
#include "finite.glsl"
#include "link_rest.glsl"
#include "parts/dialect.glsl"

#include "parts/edge_contact.glsl"

uniform uint task, constraints;
uniform uint fan_starts, fans;
uniform uint sizes;
uniform uint rows, ids, first_id;
uniform uint pin, mass;
uniform uvec3 anchor, wind, previousP, previousVel, P, vel;
uniform float stretch, shear, bending, drag;
uniform float seconds, steps, steps_per_beat, rate;
uniform uint strain, mass_sums;
uniform float to_crumple, to_hang;
uniform uint spoke_ends, fan_size;
uniform uvec3 spoke_0, spoke_1, spoke_2, spoke_3, spoke_4, spoke_5, spoke_6, spoke_7, spoke_8;
uniform uvec3 edge_push, edge_normal;
uniform uint doubtful_spokes;
uniform uvec3 travel_0, travel_1, travel_2, travel_3, travel_4, travel_5, travel_6, travel_7, travel_8;
uniform uvec3 collider_offset, collider_shift;
uniform uvec4 collider_backstop;

const uint FIND_ROWS = 0u, LOAD_POINTS = 1u, REST_LINKS = 2u, MEASURE_LINKS = 3u;
const uint BEGIN = 4u, END = 5u, REST_POINTS = 6u;

const uint HEAVIEST = 0u, MEAN_SHARE = 1u; // of `mass_sums`

void find_row(uint row) {
    store_float(fan_size, row, 0.0);
    if (load(pin, row) != 0u) {
        store_vec3(P, row, load_vec3(anchor, row));
        store_vec3(vel, row, vec3(0.0));
    }

    uint point = load(ids, row) - first_id;
    if (point < point_count)
        store(point_column(ROW), point, row);
}

// As in solvers/constraints/loads.h.
float update_mass_scale(uint point, vec3 velocity, vec3 gained) {
    float allowed =
        max(SINKING_PER_LINK * load_float(kept_column(KEPT_LONGEST_LINK), point) / seconds,
            SINKING_PER_FALL * length(gained));
    float kicked = distance(velocity, load_vec3(kept_columns(KEPT_VELOCITY), point));
    float overload = allowed > 0.0 ? kicked / allowed : 0.0;
    float scale = load_float(kept_column(KEPT_MASS_SCALE), point) *
                  min(1.0 + MASS_SCALE_GAIN * (overload - 1.0), MAX_MASS_SCALE_GROWTH);
    scale = clamp(scale, 1.0, MAX_MASS_SCALE);
    store_float(kept_column(KEPT_MASS_SCALE), point, scale);
    return scale;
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

    vec3 lengths = vec3(dot(start, start), dot(gained, gained), distance(velocity, air));
    float loss = drag * lengths.z * dt;
    if (!is_finite(lengths) || !is_finite(loss + inverse_mass) || inverse_mass < 0.0)
        return false;

    // A move that no change of velocity explains was a teleport.
    vec3 shove = start - load_vec3(kept_columns(KEPT_POSITION), point);
    float kicked = distance(velocity, load_vec3(kept_columns(KEPT_VELOCITY), point));
    if (length(shove) < 2.0 * kicked * seconds &&
        load_float(kept_column(KEPT_LONGEST_LINK), point) > 0.0)
        store_vec3(point_columns(SHOVE), point, shove);

    float share = 1.0 / update_mass_scale(point, velocity, gained);
    gained *= share;
    loss *= share;
    inverse_mass *= share;

    store_vec3(point_columns(START), point, start);
    store_vec3(three_columns(current, BEFORE), point, velocity * -dt);
    store_vec3(point_columns(PUSH), point, gained * (dt / steps));
    store_vec3(point_columns(AIR), point, air * dt);
    store_float(point_column(DAMPING), point, loss / (1.0 + loss));
    store_float(point_column(INVERSE_MASS), point, inverse_mass);
    if (collider_backstop.x != NO_ARRAY && inverse_mass > 0.0) {
        store_vec3(point_columns(BACKSTOP), point, load_vec3(collider_backstop.xyz, row));
        store(point_column(ROOM), point, load(collider_backstop.w, row));
    }
    return true;
}

void start_point(uint point) {
    if (point == 0u)
        atomic_store(stiff_bends_flag(), 0u, 0u);
    for (uint column = INVERSE_MASS; column <= FACE_COUNT; column++)
        store(point_column(column), point, 0u);
    for (uint later = 0u; later < 3u; later++)
        clear_pushes(later, point);
    store_vec3(three_columns(current, MOVED), point, vec3(0.0));
    store_vec3(three_columns(current, BEFORE), point, vec3(0.0));

    uint row = load(point_column(ROW), point);
    if (row != NO_POINT && !load_point(point, row))
        store(point_column(ROW), point, NO_POINT);
}

// Gives the edges of one of a point's triangles, or 0 if a corner is missing.
mat3 fan_edges(uint index) {
    uint first = 3u * load(fans, index);
    uint a = load(triangles, first);
    uint b = load(triangles, first + 1u);
    uint c = load(triangles, first + 2u);
    if (is_missing(a) || is_missing(b) || is_missing(c))
        return mat3(0.0);
    return mat3(offset_between(a, b), offset_between(a, c), offset_between(b, c));
}

// As in solvers/constraints/rest.c. `sizes` is a size_summary.
void set_rest_point(uint point) {
    float size = 0.0;
    for (uint i = load(fan_starts, point); i < load(fan_starts, point + 1u); i++) {
        mat3 edges = fan_edges(i);
        vec3 l = vec3(length(edges[0]), length(edges[1]), length(edges[2]));
        if (is_finite(l))
            size = max(size, max(min(l.x, l.y), min(max(l.x, l.y), l.z)));
    }

    store_vec3(kept_columns(KEPT_REST_POSITION), point, load_vec3(point_columns(START), point));
    store_float(kept_column(KEPT_SIZE), point, size);
    store(kept_column(KEPT_LONGEST_LINK), point, atomic_load(share_column(0u), point));
    atomic_store(share_column(0u), point, 0u);
    if (size > 0.0) {
        atomic_max(sizes, 0u, floatBitsToUint(size));
        atomic_add(sizes, 1u, 1u);
        atomic_add(sizes, 2u, floatBitsToUint(size) >> LOGARITHM_SHIFT);
    }
}

// The shares are spare until the small steps, and take atomics.
void measure_link(constraint c) {
    float span = length(offset_between(c.points.x, c.points.y));
    for (uint k = 0u; k < 2u && !is_missing(c.points.x) && !is_missing(c.points.y); k++)
        atomic_max(share_column(0u), c.points[k], floatBitsToUint(span));
}

void begin_first_step(uint point) {
    vec3 sum = vec3(0.0);
    for (uint i = load(fan_starts, point); drag > 0.0 && i < load(fan_starts, point + 1u); i++) {
        mat3 edges = fan_edges(i);
        vec3 area = cross(edges[0], edges[1]);
        if (is_finite(area))
            sum += area;
    }
    store_vec3(point_columns(NORMAL), point, direction(sum));
    store_vec3(three_columns(current, MOVED), point,
               advance(point, vec3(0.0), three_columns(current, BEFORE)));
}

float fold_of(uvec3 columns, uvec4 corners) {
    vec3 origin = load_vec3(columns, corners.x);
    return dot(
        cross(load_vec3(columns, corners.y) - origin, load_vec3(columns, corners.z) - origin),
        load_vec3(columns, corners.w) - origin);
}

bool is_inverted(constraint hinge) {
    return (fold_of(point_columns(START), hinge.points) < 0.0) !=
           (fold_of(kept_columns(KEPT_REST_POSITION), hinge.points) < 0.0);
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

    uint record = link_record(link);
    float inverse_mass_sum = 0.0;
    for (uint k = 0u; k < arity; k++) {
        float weight = c.weights[k];
        inverse_mass_sum += load_float(point_column(INVERSE_MASS), c.points[k]) * weight * weight;
        store_float(record, WEIGHTS + k, weight);
    }

    float rest = c.rest;
    if (arity == 4u && rest > FLAT_HINGE && bending > 0.0 && is_inverted(c)) {
        start += direction(start) * rest;
        rest = 0.0;
    }

    float compliance = arity > 2u ? 1.0 / bending : stretch + (c.kind == DIAGONAL ? shear : 0.0);
    store_vec3(record + uvec3(0u, 1u, 2u), START_SUM, start);
    store_float(record, REST, rest);

    float softness = compliance / dt / dt;
    bool is_soft = arity > 2u && inverse_mass_sum < SOFT_BEND * softness;
    softness = is_soft ? softness / steps_per_beat : softness;
    float gain = inverse_mass_sum > 0.0 ? 1.0 / (inverse_mass_sum + softness) : 0.0;
    store_float(record, GAIN, gain);
    if (arity > 2u && !is_soft && gain > 0.0)
        atomic_store(stiff_bends_flag(), 0u, 1u);
    store_float(record, EXCESS, arity == 2u ? length(start) - c.last_length : is_soft ? 0.0 : gain);
}

vec3 moved_in_all(uint point) {
    return moved_so_far(point) + pending_push(point);
}

void record_length(uint link, inout constraint c) {
    vec3 start = load_vec3(link_record(link) + uvec3(0u, 1u, 2u), START_SUM);
    if (arity_of(c) == 2u)
        c.last_length =
            length(start + (moved_in_all(c.points.y) - moved_in_all(c.points.x)) * c.weights.y);
}

// These three are as in solvers/constraints/spokes.c.
vec3 offset_from_collider(uint point) {
    return load_vec3(collider_offset, load(point_column(ROW), point));
}

EdgeEnd edge_end(uint point) {
    vec3 shift = load_vec3(collider_shift, load(point_column(ROW), point));
    return nearestEnd(load_vec3(point_columns(START), point), offset_from_collider(point),
                      moved_in_all(point) - shift, load_float(kept_column(KEPT_SIZE), point));
}

void write_spokes(uint point, uint row) {
    uvec3 spokes[MAX_SPOKES] = uvec3[](spoke_0, spoke_1, spoke_2, spoke_3, spoke_4, spoke_5, spoke_6,
                                       spoke_7, spoke_8);
    uvec3 travels[MAX_SPOKES] = uvec3[](travel_0, travel_1, travel_2, travel_3, travel_4, travel_5,
                                        travel_6, travel_7, travel_8);
    float size = load_float(kept_column(KEPT_SIZE), point);
    vec3 offset = load_float(point_column(INVERSE_MASS), point) > 0.0 ? offset_from_collider(point) : vec3(0.0);
    uint first = load(spoke_ends, uint(MAX_SPOKES) * point);
    EdgeEnd own = edge_end(point);
    EdgeContacts met = EdgeContacts(vec3(0.0), vec3(0.0), WIDEST_GAP * size);
    int doubtful = 0;
    for (int k = 0; k < rolled(MAX_SPOKES); k++) {
        uint end = load(spoke_ends, uint(MAX_SPOKES) * point + uint(k));
        end = end == NO_POINT || is_missing(end) ? point : end;
        vec3 edge = offset_between(point, end);
        store_vec3(spokes[k], row, edge + (moved_in_all(end) - moved_in_all(point)));
        if (end == point || (k > 0 && end == first) || isPlain(edge, offset, offset_from_collider(end)))
            continue;

        EdgeEnd far = edge_end(end);
        met = addEdge(met, own, far, min(size, load_float(kept_column(KEPT_SIZE), end)));
        doubtful |= isInDoubt(own, far) ? 1 << k : 0;
        store_vec3(travels[k], row, far.travel);
    }
    store_float(fan_size, row, size);
    store_vec3(edge_push, row, met.push);
    store_vec3(edge_normal, row, met.normal);
    store_float(doubtful_spokes, row, float(doubtful));
}

void store_point(uint point) {
    uint row = load(point_column(ROW), point);
    if (row == NO_POINT)
        return;

    vec3 velocity = (travel_of(point) + pending_push(point)) / dt;
    store_vec3(vel, row, velocity);
    store_vec3(kept_columns(KEPT_VELOCITY), point, is_finite(velocity) ? velocity : vec3(0.0));

    vec3 position = load_vec3(point_columns(START), point) + moved_in_all(point);
    store_vec3(kept_columns(KEPT_POSITION), point, is_finite(position) ? position : vec3(0.0));
    if (load_float(point_column(INVERSE_MASS), point) > 0.0)
        store_vec3(P, row, position);
    if (spoke_ends != NO_ARRAY)
        write_spokes(point, row);
}

float mass_of(uint point) {
    return mass == NO_ARRAY ? 1.0 : load_float(mass, load(point_column(ROW), point));
}

// One task finds the heaviest free point, and a later one their mean, in fixed point as a share of that.
void weigh_point(uint point) {
    if (strain == NO_ARRAY || to_hang == 0.0 || load_float(point_column(INVERSE_MASS), point) == 0.0)
        return;

    if (task == LOAD_POINTS) {
        atomic_max(mass_sums, HEAVIEST, floatBitsToUint(mass_of(point)));
        return;
    }
    float share = mass_of(point) / uintBitsToFloat(atomic_load(mass_sums, HEAVIEST));
    atomic_add(mass_sums, MEAN_SHARE, uint(share * MAX_LINK_WORDS / float(point_count)));
}

// These two are as in solvers/constraints/rate.c.
void weigh_load(constraint c) {
    if (strain == NO_ARRAY || to_hang == 0.0 || c.kind > EDGE || !(c.rest > 0.0) ||
        is_missing(c.points.x) || is_missing(c.points.y))
        return;

    float mean = float(atomic_load(mass_sums, MEAN_SHARE)) / MAX_LINK_WORDS *
                 uintBitsToFloat(atomic_load(mass_sums, HEAVIEST));
    float lightness = 1.0 / mass_of(c.points.x) + 1.0 / mass_of(c.points.y);
    float borne = (mean * lightness - 1.0) * (c.kind == LINE ? 1.0 : 0.5);
    float word = STRAIN_ONE * to_hang * borne * c.weights.y / c.rest + 0.5;
    if (word >= 1.0)
        atomic_add(strain, uint(STRAIN_SUM), uint(min(word, MAX_LINK_WORDS / float(link_count))));
}

void weigh_speed(uint point) {
    if (strain == NO_ARRAY)
        return;

    uint sized = atomic_load(sizes, 1u);
    if (point == 0u) {
        uint typical = (atomic_load(sizes, 2u) / max(sized, 1u) * 2u + 1u) << (LOGARITHM_SHIFT - 1);
        atomic_store(strain, uint(STRAIN_POINTS), extent_count(rows));
        atomic_store(strain, uint(STRAIN_SPACING), sized > 0u ? typical : 0u);
    }
    if (is_missing(point) || load_float(kept_column(KEPT_SIZE), point) == 0.0)
        return;

    vec3 frame = spoke_ends == NO_ARRAY ? load_vec3(previousVel, 0u) : vec3(0.0);
    float pace = to_crumple * distance(load_vec3(kept_columns(KEPT_VELOCITY), point), frame);
    float word = pace * pace / (PACE_ONE * PACE_ONE) + 0.5;
    if (word >= 1.0)
        atomic_add(strain, uint(STRAIN_PACES), uint(min(word, MAX_PACE_WORDS / float(point_count))));
}

void visit_link(uint link) {
    constraint c = load_constraint(constraints, link);
    if (task == REST_LINKS)
        set_rest_shape(c);
    if (task <= MEASURE_LINKS)
        measure_link(c);
    else if (task == BEGIN)
        prepare(link, c);
    else
        record_length(link, c);
    if (task == END)
        weigh_load(c);
    store_constraint(constraints, link, c);
}

void visit_point(uint point) {
    if (task == LOAD_POINTS)
        start_point(point);
    else if (task == REST_POINTS)
        set_rest_point(point);
    else if (task == BEGIN)
        begin_first_step(point);
    else if (task == END)
        store_point(point);
    if (task == LOAD_POINTS || task == BEGIN)
        weigh_point(point);
    if (task == END)
        weigh_speed(point);
}

// BEGIN and END do both the links and the points, as neither reads what the other writes.
void main() {
    uint index = thread_index();
    if (task == FIND_ROWS && index < extent_count(rows))
        find_row(index);
    if (task >= REST_LINKS && task <= END && index < link_count)
        visit_link(index);
    if (index < point_count)
        visit_point(index);
}
