/// Carries particles along with a grid's velocity, such as that of a `gas`.
/// @lists forces
/// @key grid name The name of the grid.
/// @key attribute name The grid's attribute that holds the velocity; `vel` if left out.
/// @tables advect

/// How quickly particles match the grid's velocity: high for smoke, low for hail.
/// @unit 1/s @min 0
uniform float rate = 10.0;

/// @result
uniform sampler3D field;

void main() {
    damping += rate;
    accel += rate * sampleField(field, P).xyz;
}
