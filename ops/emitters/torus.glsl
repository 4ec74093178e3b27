/// Emits from a tube bent into a ring that faces `direction`.
/// @lists emit

/// The distance from the centre to the middle of the tube.
/// @unit m @above 0
uniform float radius = 1.0;

/// The tube's own radius. If larger than `radius`, the tube overlaps itself, and is denser there.
/// @unit m @min 0
uniform float tube_radius = 0.25;

/// Where particles spawn.
/// @choices volume surface
uniform int from = 0;

/// Spawns on a grid, with this many positions around the ring, around the tube and outward. A 0
/// leaves that coordinate continuous.
/// @max 1000
uniform uvec3 steps = uvec3(0u);

#include "parts/pattern.glsl"
#include "parts/shape.glsl"

const int VOLUME = 0;

// The tube has more room on its outside. The part of it within an angle a of its innermost line is
// (a - k sin a) / 2 pi, which is Kepler's equation. Danby's start suits Newton's method for any k.
float angleAroundTube(float part, float k) {
    float a = TURN * part + (part < 0.5 ? 0.85 : -0.85) * k;
    for (int i = 0; i < 6; i++)
        a -= (a - k * sin(a) - TURN * part) / max(1.0 - k * cos(a), 1e-4);
    return a;
}

void main() {
    vec3 u = pick(steps, from == VOLUME ? 3 : 2);
    float reach = from == VOLUME ? tube_radius * sqrt(u.z) : tube_radius;
    float a = angleAroundTube(u.y, min(reach / radius, 1.0));

    vec3 axis = normalize(direction);
    vec3 outward = around(axis, u.x);
    vec3 normal = axis * sin(a) - outward * cos(a);
    emitAt(radius * outward + reach * normal, normal);
}
