// Sweeps a shape that is known only by samples of a field, by stepping along the path.
#include "parts/posed_collider.glsl"

const float MOST_STEPS = 1024.0;
const int MOST_HALVINGS = 16;

#include "parts/gradient.glsl"

// The width of the thinnest part that must stop points.
float detail();

// The part of the path that can be passed over, from a position where the field has this value.
float stride(float value, vec3 path);

bool isConvex() {
    return false;
}

// A point that slides in a hollow cuts the corner a little. That must not count as the contact, or
// the point would never get past it.
float give() {
    return 0.1 * detail();
}

bool sweepWithin(vec3 from, vec3 to, float slack, out vec3 up, out float height) {
    vec3 path = to - from;
    float clear = 0.0;
    float part = 0.0;
    float value = field(from) - point_radius;
    while (part < 1.0 && value > -give()) {
        clear = part;
        part = min(part + max(stride(max(value, 0.0), path), 1.0 / MOST_STEPS), 1.0);
        value = field(from + path * part) - point_radius;
    }

    // On a slope, a height overstates the distance.
    if (!(value <= 4.0 * point_radius + slack))
        return false;

    float fine = 0.02 * detail() / length(path);
    for (int i = 0; i < MOST_HALVINGS && value <= -give() && part - clear > fine; i++) {
        float middle = 0.5 * (clear + part);
        float there = field(from + path * middle) - point_radius;
        if (there > -give()) {
            clear = middle;
        } else {
            part = middle;
            value = there;
        }
    }

    vec3 at = from + path * part;
    vec4 plane = fieldSurface(at, value + point_radius, max(0.05 * detail(), 4.0 * slack));
    up = plane.xyz;
    height = plane.w - point_radius + dot(to - at, up);
    return true;
}
