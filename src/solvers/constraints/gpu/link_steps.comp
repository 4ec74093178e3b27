// The two halves of a small step, as in solvers/constraints/sweeps_lanes.c. With GROUP_POINTS, one work group
// takes many whole steps. Otherwise a dispatch does the points (with ADVANCE) or one batch, whose
// links share no point.
#include "links.glsl"

uniform uint batches;
uniform uvec2 batch_span, step_span;
uniform float steps;

// How far a point has moved, and its inverse mass.
vec4 load_shift(uint point) {
    return vec4(load_vec3(point_columns(MOVED), point),
                load_float(point_column(INVERSE_MASS), point));
}

#ifdef GROUP_POINTS
shared vec4 shifts[GROUP_POINTS];
#define GET_SHIFT(point) shifts[point]
#define SET_MOVED(point, moved) shifts[point].xyz = moved
#else
#define GET_SHIFT(point) load_shift(point)
#define SET_MOVED(point, moved) store_vec3(point_columns(MOVED), point, moved)
#endif

void advance(uint point) {
    vec3 moved = GET_SHIFT(point).xyz;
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

struct end {
    uint point;
    float weight;
    vec4 shift;
};

end load_end(uint link, uint k) {
    uint point = load(link_column(ENDS + k), link);
    return end(point, load_float(link_column(WEIGHTS + k), link), GET_SHIFT(point));
}

void pull(end of, vec3 correction) {
    SET_MOVED(of.point, of.shift.xyz + correction * (of.weight * of.shift.w));
}

void project(uint link, uint arity, float time_left) {
    end a = load_end(link, 0u);
    end b = load_end(link, 1u);
    end c = arity > 2u ? load_end(link, 2u) : a;
    end d = arity > 3u ? load_end(link, 3u) : a;
    precise vec3 sum = load_vec3(link_columns(START_SUM), link) +
                       (b.shift - a.shift).xyz * b.weight + (c.shift - a.shift).xyz * c.weight +
                       (d.shift - a.shift).xyz * d.weight;

    // A sum of no length has no direction, and one that has overflowed must not spread.
    float size = length(sum);
    float wanted = load_float(link_column(EXCESS), link) * time_left +
                   load_float(link_column(REST), link);
    float share = (wanted - size) * load_float(link_column(GAIN), link) / size;
    vec3 correction = size > 0.0 && is_finite(size) && is_finite(share) ? sum * share : vec3(0.0);

    pull(a, correction);
    pull(b, correction);
    if (arity > 2u)
        pull(c, correction);
    if (arity > 3u)
        pull(d, correction);
}

// Its first link, its count and their arity.
uvec3 load_batch(uint batch) {
    return uvec3(load(batches, 3u * batch), load(batches, 3u * batch + 1u),
                 load(batches, 3u * batch + 2u));
}

void main() {
    uint thread = thread_index();
#if defined(GROUP_POINTS)
    for (uint point = thread; point < point_count; point += GROUP_SIZE)
        shifts[point] = load_shift(point);

    for (uint left = step_span.x; left > step_span.y; left--) {
        for (uint point = thread; point < point_count; point += GROUP_SIZE)
            advance(point);
        meet();

        for (uint number = batch_span.x; number < batch_span.y; number++) {
            uvec3 batch = load_batch(number);
            for (uint i = thread; i < batch.y; i += GROUP_SIZE)
                project(batch.x + i, batch.z, float(left - 1u) / steps);
            meet();
        }
    }

    for (uint point = thread; point < point_count; point += GROUP_SIZE)
        store_vec3(point_columns(MOVED), point, shifts[point].xyz);
#elif defined(ADVANCE)
    if (thread < point_count)
        advance(thread);
#else
    uvec3 batch = load_batch(batch_span.x);
    if (thread < batch.y)
        project(batch.x + thread, batch.z, float(step_span.y) / steps);
#endif
}
