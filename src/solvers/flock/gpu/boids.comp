// Adds up what a boid sees, and turns that into an acceleration, as solvers/flock/boids_lanes.c
// does.
#include "neighbour_grid.glsl"

uniform uvec3 push;
uniform float radius, min_cosine;
uniform float separation, separation_radius, alignment, cohesion, max_acceleration;

struct neighbour_sums {
    float count;
    vec3 offsets;
    vec3 velocities;
    vec3 too_near; // offsets to neighbours that are too near, weighted by nearness
};

// x |x| keeps the order of x, so the angle of view needs no square root.
float signed_square(float x) {
    return x * abs(x);
}

neighbour_sums sum_neighbours(uint index, vec3 velocity) {
    vec3 position = load_vec3(own_positions, index);
    float min_ahead = dot(velocity, velocity) * signed_square(min_cosine);
    float min_nearness = 1.0 / (separation_radius * separation_radius);

    neighbour_sums sum = neighbour_sums(0.0, vec3(0.0), vec3(0.0), vec3(0.0));
    search near = begin_search(index, radius);
    count_if_crowded(near);
    for (uint other; next_candidate(near, other);) {
        vec3 offset = load_vec3(seen_positions, other) - position;
        float squared = exact_square(offset);
        if (squared > MIN_DISTANCE_SQUARED && squared < radius * radius &&
            squared * min_ahead <= signed_square(dot(offset, velocity))) {
            sum.count += 1.0;
            sum.offsets += offset;
            sum.velocities += load_vec3(seen_velocities, other);
            sum.too_near += offset * max(1.0 / squared - min_nearness, 0.0);
        }
    }
    return sum;
}

void main() {
    uint index = thread_index();
    if (index >= extent_count(extent))
        return;

    vec3 velocity = load_vec3(own_velocities, index);
    neighbour_sums sum = sum_neighbours(index, velocity);
    vec3 steer = vec3(0.0);
    if (sum.count > 0.0)
        steer = sum.offsets * (cohesion / sum.count) +
                (sum.velocities / sum.count - velocity) * alignment -
                sum.too_near * (separation * separation_radius);

    float size = length(steer);
    store_vec3(push, load(own_rows, index),
               size > max_acceleration ? steer * (max_acceleration / size) : steer);
}
