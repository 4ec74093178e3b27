// What all operators that search for neighbours share.

/// With 2, particles are treated as lying in the x-y plane, and z is ignored.
/// @fixed @min 2 @max 3
uniform int dimensions = 3;
