/// The operator `flock`, as a loop over neighbours.
/// @lists forces

uniform float radius = 1.0;
uniform float field_of_view = 270.0;
uniform float separation = 4.0;
uniform float separation_radius = 0.5;
uniform float alignment = 3.0;
uniform float cohesion = 2.0;
uniform float max_acceleration = 30.0;
uniform float speed = 3.0;
uniform float effort = 2.0;

// x |x| keeps the order of x, so the angle of view needs no square root.
float signed_square(float x) {
    return x * abs(x);
}

void main() {
    float min_ahead = dot(vel, vel) * signed_square(cos(radians(0.5 * field_of_view)));
    float min_nearness = 1.0 / (separation_radius * separation_radius);

    float count = 0.0;
    vec3 offsets = vec3(0.0), velocities = vec3(0.0), too_near = vec3(0.0);
    for (uint other : neighbours(radius)) {
        vec3 offset = TDIn_P(0, other) - P;
        float squared = dot(offset, offset);
        if (squared * min_ahead <= signed_square(dot(offset, vel))) {
            count += 1.0;
            offsets += offset;
            velocities += TDIn_vel(0, other);
            too_near += offset * max(1.0 / max(squared, 1e-24) - min_nearness, 0.0);
        }
    }

    if (count > 0.0) {
        vec3 steer = offsets * (cohesion / count) + (velocities / count - vel) * alignment -
                     too_near * (separation * separation_radius);
        accel += steer * min(max_acceleration / length(steer), 1.0);
    }
    accel += effort * (speed * normalize(vel) - vel);
}
