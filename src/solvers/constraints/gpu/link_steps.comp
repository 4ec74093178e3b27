// The two halves of a small step, as in solvers/constraints/sweeps_lanes.c. With GROUP_POINTS, one
// work group takes many whole steps. Otherwise a dispatch does the points (with ADVANCE) or one
// batch, whose links share no point.
#include "links.glsl"

uniform uint batches;
uniform uvec2 batch_span, step_span;
uniform float steps;

// How far a point has moved, and its inverse mass.
vec4 load_displacement(uint point) {
    return vec4(load_vec3(point_columns(MOVED), point),
                load_float(point_column(INVERSE_MASS), point));
}

#ifdef GROUP_POINTS
shared vec4 displacements[GROUP_POINTS];
#define GET_DISPLACEMENT(point) displacements[point]
#define SET_MOVED(point, moved) displacements[point].xyz = moved
#else
#define GET_DISPLACEMENT(point) load_displacement(point)
#define SET_MOVED(point, moved) store_vec3(point_columns(MOVED), point, moved)
#endif

void advance(uint point) {
    vec3 moved = GET_DISPLACEMENT(point).xyz;
    precise vec3 travel =
        moved - load_vec3(point_columns(BEFORE), point) + load_vec3(point_columns(PUSH), point);
    store_vec3(point_columns(BEFORE), point, moved);

    // A point with no normal, as on a rope, feels the whole drag from every side.
    vec3 normal = load_vec3(point_columns(NORMAL), point);
    vec3 through =
        (load_vec3(point_columns(AIR), point) - travel) * load_float(point_column(DAMPING), point);
    float along = dot(normal, normal) * (SKIN_FRICTION - 1.0) + 1.0;
    travel += through * along + normal * (dot(through, normal) * (1.0 - SKIN_FRICTION));
    SET_MOVED(point, moved + travel);
}

struct endpoint {
    uint point;
    float weight;
    vec4 displacement;
};

endpoint load_endpoint(uint link, uint k) {
    uint point = load(link_column(ENDS + k), link);
    return endpoint(point, load_float(link_column(WEIGHTS + k), link), GET_DISPLACEMENT(point));
}

void apply_correction(endpoint p, vec3 correction) {
    SET_MOVED(p.point, p.displacement.xyz + correction * (p.weight * p.displacement.w));
}

void project(uint link, uint arity, float time_left) {
    endpoint a = load_endpoint(link, 0u);
    endpoint b = load_endpoint(link, 1u);
    endpoint c = arity > 2u ? load_endpoint(link, 2u) : a;
    endpoint d = arity > 3u ? load_endpoint(link, 3u) : a;
    precise vec3 sum = load_vec3(link_columns(START_SUM), link) +
                       (b.displacement - a.displacement).xyz * b.weight +
                       (c.displacement - a.displacement).xyz * c.weight +
                       (d.displacement - a.displacement).xyz * d.weight;

    // A sum of no length has no direction, and one that has overflowed must not spread.
    float size = length(sum);
    float wanted = load_float(link_column(EXCESS), link) * time_left +
                   load_float(link_column(REST), link);
    float share = (wanted - size) * load_float(link_column(GAIN), link) / size;
    vec3 correction = size > 0.0 && is_finite(size) && is_finite(share) ? sum * share : vec3(0.0);

    apply_correction(a, correction);
    apply_correction(b, correction);
    if (arity > 2u)
        apply_correction(c, correction);
    if (arity > 3u)
        apply_correction(d, correction);
}

// Returns the batch's first link, its number of links, and their arity.
uvec3 load_batch(uint batch) {
    return uvec3(load(batches, 3u * batch), load(batches, 3u * batch + 1u),
                 load(batches, 3u * batch + 2u));
}

void main() {
    uint thread = thread_index();
#if defined(GROUP_POINTS)
    for (uint point = thread; point < point_count; point += GROUP_SIZE)
        displacements[point] = load_displacement(point);

    for (uint left = step_span.x; left > step_span.y; left--) {
        for (uint point = thread; point < point_count; point += GROUP_SIZE)
            advance(point);
        group_barrier();

        for (uint number = batch_span.x; number < batch_span.y; number++) {
            uvec3 batch = load_batch(number);
            for (uint i = thread; i < batch.y; i += GROUP_SIZE)
                project(batch.x + i, batch.z, float(left - 1u) / steps);
            group_barrier();
        }
    }

    for (uint point = thread; point < point_count; point += GROUP_SIZE)
        store_vec3(point_columns(MOVED), point, displacements[point].xyz);
#elif defined(ADVANCE)
    if (thread < point_count)
        advance(thread);
#else
    uvec3 batch = load_batch(batch_span.x);
    if (thread < batch.y)
        project(batch.x + thread, batch.z, float(step_span.y) / steps);
#endif
}
