/// Fills a box with a regular grid of particles, as a start for a fluid or grains. All spawn at
/// time 0, or with `count` or `rate` in turn, layer by layer from the bottom.
/// @lists emit

/// The box's whole width, height and depth. A side of 0 makes it flat.
/// @unit m @min 0
uniform vec3 size = vec3(1.0);

/// The distance between particles. The outermost are half a spacing inside the box.
/// @unit m @above 0
uniform float spacing = 0.05;

/// Moves each particle at random by up to this fraction of the spacing, on each axis whose `size`
/// is not 0.
/// @min 0
uniform float jitter = 0.0;

#include "parts/emitter.glsl"

void main() {
    uvec3 sides = uvec3(max(floor(size / spacing + 0.5), 1.0));
    uvec3 site = birthNumber / uvec3(1u, sides.x * sides.z, sides.x) % sides;

    vec3 shake = jitter * sign(size) * (2.0 * vec3(random(), random(), random()) - 1.0);
    P = position + spacing * (vec3(site) - 0.5 * vec3(sides - 1u) + shake);
    launch();
}
