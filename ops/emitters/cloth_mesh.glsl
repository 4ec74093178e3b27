/// Emits a mesh's vertices at time 0, for `constraints` to hold together along its edges.
/// @lists emit
/// @key file file An OBJ, STL, PLY, glTF or FBX file. Vertices at the same position become one particle.

/// The position of the mesh's origin.
/// @unit m
uniform vec3 position = vec3(0.0);

/// Scales the positions in the file.
uniform float scale = 1.0;

void main() {
    P = position + scale * P;
}
