/// Runs your own GLSL on every point.
/// @lists init forces update
/// @key file file The shader's file.
/// @key code code The shader itself, in place of a file.
/// @key uniforms map Values for its uniforms, by name. The shader need not declare them.
/// @key inputs list Other systems, which the shader reads as inputs 1, 2 and so on.
/// @key passes int How many times it runs, each time on what the last left; once, if left out.

// The user's shader stands in for this one.
void main() {}
