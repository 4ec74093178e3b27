// Angles about x, then y, then z, in degrees, as a matrix.
//
// Multiply by it on the left to go from the shape's own axes to the scene's, and on the right to go
// back.
mat3 orientation(vec3 angles) {
    vec3 s = sin(radians(angles));
    vec3 c = mix(cos(radians(angles)), vec3(1.0), equal(angles, vec3(0.0)));
    return mat3(c.z, s.z, 0.0, -s.z, c.z, 0.0, 0.0, 0.0, 1.0) *
           mat3(c.y, 0.0, -s.y, 0.0, 1.0, 0.0, s.y, 0.0, c.y) *
           mat3(1.0, 0.0, 0.0, 0.0, c.x, s.x, 0.0, -s.x, c.x);
}
