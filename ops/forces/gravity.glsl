/// Accelerates all particles alike, whatever their mass.
/// @lists forces

/// The acceleration; Earth's gravity by default.
/// @unit m/s^2
uniform vec3 acceleration = vec3(0.0, -9.81, 0.0);

void main() {
    accel += acceleration;
}
