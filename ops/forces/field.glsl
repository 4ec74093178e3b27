/// Pushes or carries particles with a vector field that you write as an expression.
/// @lists forces

/// The field: an expression such as "vec3(-P.z, 0.0, P.x)".
uniform vec3 vector;

#include "parts/field.glsl"

void main() {
    act(vector);
}
