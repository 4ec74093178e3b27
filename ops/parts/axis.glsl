// The line that a force acts around.

/// Any point on the axis.
/// @unit m
uniform vec3 position = vec3(0.0);

/// The axis's direction. Its length does not matter.
/// @direction
uniform vec3 axis = vec3(0.0, 1.0, 0.0);

vec3 towardAxis() {
    vec3 along = normalize(axis);
    vec3 inward = position - P;
    return inward - along * dot(inward, along);
}
