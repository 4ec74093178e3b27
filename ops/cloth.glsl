/// Emits a sheet of points at time 0, for `constraints` to hold together. Their `uv` runs from 0 to
/// 1, across and down.
/// @lists emit

/// The points across it.
/// @fixed @min 2 @max 2048
uniform int columns = 32;

/// The points down it.
/// @fixed @min 2 @max 2048
uniform int rows = 32;

/// The corner where uv is (0, 0).
/// @unit m
uniform vec3 position = vec3(0.0);

/// The side from that corner to uv (1, 0).
/// @unit m
uniform vec3 across = vec3(1.0, 0.0, 0.0);

/// The side from that corner to uv (0, 1).
/// @unit m
uniform vec3 down = vec3(0.0, -1.0, 0.0);

// P starts as uv.
void main() {
    P = position + across * P.x + down * P.y;
}
