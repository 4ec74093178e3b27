/// Pulls points toward a position, or pushes them away.
/// @lists forces

/// The centre.
/// @unit m
uniform vec3 position = vec3(0.0);

/// The force before any falloff. Positive attracts, and negative repels.
/// @unit N
uniform float strength = 1.0;

/// How the force weakens with the distance r: not at all, to 0 at `radius`, as radius / r, or as
/// (radius / r)^2.
/// @choices none linear inverse inverse_square
uniform int falloff = 0;

/// The distance that the falloff is measured in.
/// @unit m @above 0
uniform float radius = 1.0;

/// Inside about this distance the inverse falloffs stop growing, and fade to 0 at the centre.
/// @unit m @min 0
uniform float softening = 0.01;

const int NONE = 0, LINEAR = 1, INVERSE = 2;

void main() {
    vec3 inward = position - P;
    float squared = dot(inward, inward);

    // 1 / r, or 0 at the centre.
    float nearness = _inverseLength(falloff <= LINEAR ? squared : squared + softening * softening);

    float pull = strength;
    if (falloff == LINEAR)
        pull *= max(1.0 - sqrt(squared) / radius, 0.0);
    else if (falloff == INVERSE)
        pull *= radius * nearness;
    else if (falloff != NONE)
        pull *= (radius * nearness) * (radius * nearness);
    force += inward * (nearness * pull);
}
