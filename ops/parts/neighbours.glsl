// What all operators that search for neighbours share.

/// With 2, points are taken to lie in the x-y plane, and z is ignored.
/// @fixed @min 2 @max 3
uniform int dimensions = 3;
