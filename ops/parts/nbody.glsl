// What the forces between all pairs of points share.

/// Inside about this distance the force stops growing, and fades to 0.
/// @unit m @min 0
uniform float softening = 0.01;

/// A tree takes far clumps as single points. The direct sum is exact, and its cost grows as the
/// square of the count.
/// @choices tree direct
uniform int method = 0;

/// The widest that a clump may look, as its size over its distance. Lower is slower and more exact.
/// @min 0 @max 1
uniform float theta = 0.5;

/// @result
uniform vec3 field;
