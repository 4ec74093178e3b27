// The parameter of colliders that have an inside.

/// Keeps particles inside, rather than outside.
/// @fixed
uniform bool container = false;
