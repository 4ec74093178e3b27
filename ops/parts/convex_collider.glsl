// Sweeps a convex shape, from outside or from within.
//
// The shape lies wholly behind the plane at any point of its surface. So Newton's method, which
// goes from each such plane to where the path meets it, never passes the contact.

/// Keeps particles inside, rather than outside.
/// @fixed
uniform bool container = false;

#include "parts/posed_collider.glsl"
#include "parts/surfaces.glsl"

const int MOST_STEPS = 16;

// As the functions of surfaces.glsl.
vec4 surface(vec3 p);

bool isConvex() {
    return !container;
}

float give() {
    return 0.0;
}

bool sweepOutside(vec3 from, vec3 to, float slack, out vec3 up, out float height) {
    vec4 plane = surface(from);
    float gap = plane.w - point_radius;
    height = gap + dot(to - from, plane.xyz);

    for (int i = 0; i < MOST_STEPS && height < 0.0 && gap > slack; i++) {
        from += (to - from) * (gap / (gap - height));
        plane = surface(from);
        gap = plane.w - point_radius;
        height = gap + dot(to - from, plane.xyz);
    }
    up = plane.xyz;
    return true;
}

// Works back from the end. A point that slides, or has slid, takes the plane there, as the one where
// it left would not bring it back within a curve.
bool sweepInside(vec3 from, vec3 to, float slack, out vec3 up, out float height) {
    vec3 at = to;
    vec4 plane = surface(at);
    float depth = plane.w + point_radius;
    bool flies = depth > 0.0 && schedule.z == 0;
    if (flies)
        flies = surface(from).w + point_radius < -4.0 * slack;

    for (int i = 0; i < MOST_STEPS && flies && depth > slack; i++) {
        at += (from - at) * (depth / max(dot(at - from, plane.xyz), depth));
        plane = surface(at);
        depth = plane.w + point_radius;
    }
    up = -plane.xyz;
    height = dot(to - at, up) - depth;
    return true;
}

bool sweepWithin(vec3 from, vec3 to, float slack, out vec3 up, out float height) {
    if (container)
        return sweepInside(from, to, slack, up, height);
    return sweepOutside(from, to, slack, up, height);
}
