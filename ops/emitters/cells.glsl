/// Emits from a grid's cells, in proportion to an attribute such as a density.
/// @lists emit
/// @tables cells
/// @key grid name The grid's system.
/// @key attribute name The grid's attribute, a float. It is `density` if left out.

/// A cell's share of the births goes by how far its value is above this. It is the same for all
/// particles.
uniform float threshold = 0.0;

#include "parts/emitter.glsl"

/// @result
uniform sampler3D field;

/// The chosen cell, or -1 if none is above the threshold.
/// @result
uniform int row;

void main() {
    threshold; // Naming it has it bound, for effect/fuse/cell_emitter.c to read.
    ivec3 cells = _size(field);
    if (row < 0)
        kill();

    mat2x3 bounds = _bounds(field);
    vec3 within = vec3(random(), random(), cells.z > 1 ? random() : 0.5);
    P = position + mix(bounds[0], bounds[1], (vec3(_cellOf(max(row, 0), cells)) + within) / vec3(cells));
    launch();
}
