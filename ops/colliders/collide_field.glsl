/// Keeps particles outside a signed distance field's shape, or inside with `container`.
/// @lists update
/// @tables collider
/// @key distance expression The distance from P, in local space, to the surface; negative inside.
/// @key file file Instead of `distance`: a closed mesh to bake, or a .vf or .fga file of distances.
/// @key resolution int The cells along a baked mesh's longest side, from 8 to 256; 64 if left out.
/// @key bounds vec3[2] The minimum and maximum corners of a file's grid, or of the box in which an expression is drawn.

/// Multiplies the shape's size.
/// @above 0
uniform float scale = 1.0;

/// For a `distance` expression: the width of the thinnest part that must stop particles. Smaller is
/// slower.
/// @unit m @above 0
uniform float thickness = 0.01;

#include "parts/container.glsl"
#include "parts/posed_collider.glsl"
