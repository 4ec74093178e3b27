// A collider that has a position and a rotation.

/// The position of the collider's origin.
/// @unit m
uniform vec3 position = vec3(0.0);

#include "parts/rotation.glsl"

/// @result
uniform vec3 earlierRotation;

#include "parts/collider.glsl"

mat3 axes() {
    return orientation(rotation);
}

bool turns() {
    return rotation != earlierRotation;
}

// The axes are not quite square, and by their true inverse a carried point keeps its place in them.
mat3 turning() {
    return transpose(orientation(earlierRotation) * inverse(axes()));
}

// As sweep(), in the collider's own axes.
bool sweepWithin(vec3 from, vec3 to, float slack, out vec3 up, out float height);

bool sweep(vec3 from, vec3 to, out vec3 up, out float height) {
    float slack = slop(from);
    from -= position;
    to -= position;
    if (rotation != vec3(0.0)) {
        from = from * axes();
        to = to * axes();
    }

    bool meets = sweepWithin(from, to, slack, up, height);
    if (rotation != vec3(0.0))
        up = axes() * up;
    return meets;
}
