/// Emits a chain of points at time 0, for `constraints` to hold together. Their `uv.x` runs from 0
/// to 1.
/// @lists emit

/// The points in it.
/// @fixed @min 2 @max 1000000
uniform int count = 50;

/// Its first point.
/// @unit m
uniform vec3 from = vec3(0.0);

/// Its last point.
/// @unit m
uniform vec3 to = vec3(1.0, 0.0, 0.0);

/// How far its middle starts below the line between its ends. This gives it slack.
/// @unit m
uniform float sag = 0.0;

// P starts as uv.
void main() {
    P = mix(from, to, P.x) - vec3(0.0, 4.0 * sag * P.x * (1.0 - P.x), 0.0);
}
