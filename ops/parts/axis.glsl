// The line that a force acts around.

/// Any point of the axis.
/// @unit m
uniform vec3 position = vec3(0.0);

/// The way that the axis runs. Its length does not matter.
/// @direction
uniform vec3 axis = vec3(0.0, 1.0, 0.0);

vec3 towardAxis() {
    vec3 along = normalize(axis);
    vec3 inward = position - P;
    return inward - along * dot(inward, along);
}
