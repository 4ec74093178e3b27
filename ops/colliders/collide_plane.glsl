/// Keeps particles on one side of a plane, where they bounce, slide and come to rest.
/// @lists update
/// @tables collide_plane

/// Any point on the plane. A changing `normal` pivots the plane here.
/// @unit m
uniform vec3 position = vec3(0.0);

/// Faces the side that particles stay on. Its length does not matter.
/// @direction
uniform vec3 normal = vec3(0.0, 1.0, 0.0);

/// @result
uniform vec3 earlierNormal;

#include "parts/collider.glsl"

bool sweep(vec3 from, vec3 to, out vec3 up, out float height) {
    up = normalize(normal);
    height = dot(to - position, up) - point_radius;
    return true;
}

bool isConvex() {
    return true;
}

float give() {
    return 0.0;
}

// The least rotation from one unit vector to another.
mat3 swing(vec3 from, vec3 to) {
    vec3 sum = from + to;
    if (dot(sum, sum) < 1e-6)
        return mat3(1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, -1.0);
    return mat3(1.0) + 2.0 * outerProduct(to, from) - outerProduct(sum, sum) * (2.0 / dot(sum, sum));
}

// More than a right angle at once is a jump.
bool turns() {
    return normal != earlierNormal && dot(normal, earlierNormal) > 0.0;
}

mat3 turning() {
    return swing(normalize(earlierNormal), normalize(normal));
}

mat3 axes() {
    return swing(vec3(0.0, 1.0, 0.0), normalize(normal));
}

vec4 outline(vec3 unit) {
    return vec4(10.0 * unit, 0.0);
}
