// Adds up what a boid sees, and turns that into an acceleration, as solvers/flock/boids_lanes.c does.
#include "neighbour_grid.glsl"

uniform uvec3 push;
uniform float radius, least_cosine;
uniform float separation, separation_radius, alignment, cohesion, max_acceleration;

struct tally {
    float count;
    vec3 offsets;
    vec3 velocities;
    vec3 crowding; // the ways to those that are too near, weighted by how near
};

// x |x| keeps the order of x, so the angle of view needs no square root.
float signed_square(float x) {
    return x * abs(x);
}

tally look(uint index, vec3 velocity) {
    vec3 position = load_vec3(own_positions, index);
    float least_ahead = dot(velocity, velocity) * signed_square(least_cosine);
    float least_nearness = 1.0 / (separation_radius * separation_radius);

    tally sum = tally(0.0, vec3(0.0), vec3(0.0), vec3(0.0));
    search near = begin_search(index);
    count_if_crowded(near);
    for (uint other; next_candidate(near, other);) {
        vec3 offset = load_vec3(seen_positions, other) - position;
        float squared = exact_square(offset);
        if (squared > LEAST_SQUARED && squared < radius * radius &&
            squared * least_ahead <= signed_square(dot(offset, velocity))) {
            sum.count += 1.0;
            sum.offsets += offset;
            sum.velocities += load_vec3(seen_velocities, other);
            sum.crowding += offset * max(1.0 / squared - least_nearness, 0.0);
        }
    }
    return sum;
}

void main() {
    uint index = thread_index();
    if (index >= extent_count(extent))
        return;

    vec3 velocity = load_vec3(own_velocities, index);
    tally sum = look(index, velocity);
    vec3 steer = vec3(0.0);
    if (sum.count > 0.0)
        steer = sum.offsets * (cohesion / sum.count) +
                (sum.velocities / sum.count - velocity) * alignment -
                sum.crowding * (separation * separation_radius);

    float size = length(steer);
    store_vec3(push, load(own_rows, index),
               size > max_acceleration ? steer * (max_acceleration / size) : steer);
}
