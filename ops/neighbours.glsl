/// Finds each point's nearest neighbours for the kernels after it: NumNebrs of them, whose rows are
/// in the array Nebr, the nearest first.
/// @lists forces update
/// @solver neighbours
/// @key from name Another system to search instead. Give it to the kernel under `inputs`.

/// Neighbours are closer than this.
/// @unit m @min 1e-6 @max 1e6
uniform float radius = 1.0;

/// The length of Nebr.
/// @fixed @min 1 @max 64
uniform int count = 8;

#include "parts/neighbours.glsl"

void main() {}
