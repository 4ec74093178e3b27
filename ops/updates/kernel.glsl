/// Runs your own GLSL on every particle.
/// @lists init forces update
/// @key file file The shader's file.
/// @key code code The shader's source, instead of `file`.
/// @key uniforms map Values for the shader's uniforms, by name. The shader need not declare them.
/// @key inputs list Other systems, which the shader reads as inputs 1, 2 and so on.
/// @key passes int How many times the shader runs; 1 if left out.
/// @key chain_passes bool Whether each pass's input is the previous pass's output; true if left out.

// The user's shader stands in for this one.
void main() {}
