/// Emits a sheet of particles at time 0, for `constraints` to hold together. Their `uv` runs from 0
/// to 1, across and down the sheet.
/// @lists emit

/// The number of particles across the sheet.
/// @fixed @min 2 @max 2048
uniform int columns = 32;

/// The number of particles down the sheet.
/// @fixed @min 2 @max 2048
uniform int rows = 32;

/// The corner where uv is (0, 0).
/// @unit m
uniform vec3 position = vec3(0.0);

/// The sheet's edge, as a vector from `position` to the corner at uv (1, 0).
/// @unit m
uniform vec3 across = vec3(1.0, 0.0, 0.0);

/// The sheet's edge, as a vector from `position` to the corner at uv (0, 1).
/// @unit m
uniform vec3 down = vec3(0.0, -1.0, 0.0);

// P starts as uv.
void main() {
    P = position + across * P.x + down * P.y;
}
