/// Finds each particle's nearest neighbours, for later kernels to read. NumNebrs is their number,
/// and the array Nebr holds their rows, nearest first.
/// @lists forces update
/// @solver neighbours
/// @key from name Another system to search instead. List it in the kernel's `inputs` too.

/// The search radius.
/// @unit m @min 1e-6 @max 1e6
uniform float radius = 1.0;

/// The most neighbours to find, which is the length of the array Nebr.
/// @fixed @min 1 @max 64
uniform int count = 8;

#include "parts/neighbours.glsl"

void main() {}
