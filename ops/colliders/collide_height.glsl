/// Keeps particles above a terrain, given as a height map or an expression.
/// @lists update
/// @tables collider
/// @key file file A height map, seen from above with -z at its top. Its edges extend for ever.
/// @key height expression Instead of `file`: the height at P.x and P.z, in local space.

/// The terrain's width, the height of a white pixel, and the terrain's depth. A `height` expression
/// is drawn this wide and deep.
/// @unit m @above 0
uniform vec3 size = vec3(10.0, 1.0, 10.0);

/// For a `height` expression: the width of the narrowest ridge that must stop particles. Smaller is
/// slower.
/// @unit m @above 0
uniform float thickness = 0.05;

#include "parts/posed_collider.glsl"
