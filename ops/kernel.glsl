/// Runs your own GLSL on every point.
/// @lists init forces update
/// @key file file The shader's file.
/// @key code code The shader itself, in place of a file.
/// @key uniforms map Values for its uniforms, by name. The shader need not declare them.

// The user's shader stands in for this one.
void main() {}
