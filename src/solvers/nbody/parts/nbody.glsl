// What the forces between all pairs of points share.

/// Inside about this distance the force stops growing, and fades to 0.
/// @unit m @min 0
uniform float softening = 0.01;

/// `tree` approximates each distant cluster as a whole. `direct` is exact, but its cost grows
/// as the square of the particle count.
/// @choices tree direct
uniform int method = 0;

/// The tree's opening angle: a cluster is approximated if its size over its distance is below this.
/// Lower is slower and more accurate.
/// @min 0 @max 1.5
uniform float theta = 0.7;

/// @result
uniform vec3 field;
