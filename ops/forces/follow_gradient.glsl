/// Pushes particles toward higher values of a grid's attribute, as toward a scent.
/// @lists forces
/// @key grid name The name of the grid.
/// @key attribute name The grid's attribute, a float.
/// @tables follow_gradient

/// The acceleration where the attribute rises by 1 in a metre. If negative, it is toward lower values.
/// @unit m²/s²
uniform float strength = 1.0;

/// @result
uniform sampler3D field;

void main() {
    accel += strength * sampleGradient(field, P);
}
