/// Stops particles at a mesh's triangles, from either side. The mesh need not be closed.
/// @lists update
/// @tables collider
/// @key file file An OBJ, STL, PLY, glTF or FBX file.

/// Scales the positions in the file.
/// @above 0
uniform float scale = 1.0;

#include "parts/posed_collider.glsl"
