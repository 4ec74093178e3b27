// What colliders do in a grid, in place of parts/collide.glsl: they mark its cells as `solid`, and
// give those their own velocity.

#include "parts/collider_sources.glsl"

// A cell is solid if the surface passes through its box. So even a wall with no thickness takes one
// of any two cells that it parts, though they share only a corner.
void fill(int k) {
    vec3 sides = cellSize() * vec3(greaterThan(cellCount(), ivec3(1)));
    float reach = 0.5 * length(sides);
    Touch touch = findTouch(k, Probe(P, P, reach, 0.0, 0.0, 0), true, -1);
    if (touch.isFound &&
        reach + touch.plane.height <= 0.5005 * dot(abs(touch.plane.up), sides)) {
        solid = 1.0;
        vel = surfaceVelocity(k, touch.record, P, 0.0);
    }
}

void main() {
    solid = 0.0;
#define FILL(k) fill(k);
    EACH_SOURCE(FILL)
}
