// How a force weakens away from its centre, line or plane.

/// How the force weakens with the distance r: not at all, to 0 at `radius`, as radius / r, or as
/// (radius / r)^2.
/// @choices none linear inverse inverse_square
uniform int falloff = 0;

/// The falloff's distance scale: `linear` reaches 0 here, and the inverse falloffs are 1 here.
/// @unit m @above 0
uniform float radius = 1.0;

/// Inside about this distance the inverse falloffs stop growing, and fade to 0 at the centre.
/// @unit m @min 0
uniform float softening = 0.01;

const int NONE = 0, LINEAR = 1, INVERSE = 2;

// 1 / r, or 0 at the centre. `inward` is the way from the point to there.
float nearness(vec3 inward) {
    float squared = dot(inward, inward);
    return _inverseLength(falloff <= LINEAR ? squared : squared + softening * softening);
}

float weakened(float full, vec3 inward) {
    float ratio = radius * nearness(inward);
    if (falloff == LINEAR)
        return full * max(1.0 - length(inward) / radius, 0.0);
    return falloff == NONE ? full : full * (falloff == INVERSE ? ratio : ratio * ratio);
}

vec3 attraction(float full, vec3 inward) {
    return inward * (nearness(inward) * weakened(full, inward));
}
