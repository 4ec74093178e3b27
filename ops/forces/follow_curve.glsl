/// Pulls particles to the nearest part of a curve, and carries them along it. Past the curve's end
/// they continue in a straight line.
/// @lists forces
/// @tables curve
/// @key points list The curve's control points, as [[x, y, z], ...], relative to `position`.

/// The position of the curve's origin.
/// @unit m
uniform vec3 position = vec3(0.0);

#include "parts/curve.glsl"

/// The speed along the curve; negative goes backward.
/// @unit m/s
uniform float speed = 1.0;

/// The speed toward the curve, for each metre away from it.
/// @unit 1/s @min 0
uniform float pull = 2.0;

/// How quickly particles match the velocity that `speed` and `pull` give. Below 4 times `pull`,
/// they oscillate around the curve.
/// @unit 1/s @min 0
uniform float rate = 8.0;

/// @result
uniform int chords; // each spans a whole number of samples

// The part of the curve's length that is nearest, going by a few chords.
float roughlyNearest(vec3 to) {
    int stride = (_size(samples).x - 1) / chords;
    float least = 3e38;
    float nearest = 0.0;
    for (int i = 0; i < chords; i++) {
        vec3 start = _texel(samples, i * stride).xyz;
        vec3 chord = _texel(samples, (i + 1) * stride).xyz - start;
        float t = clamp(dot(to - start, chord * (1.0 / max(dot(chord, chord), 1e-30))), 0.0, 1.0);
        vec3 gap = to - start - t * chord;
        float squared = dot(gap, gap);
        nearest = squared < least ? float(i) + t : nearest;
        least = min(squared, least);
    }
    return nearest / float(chords);
}

void main() {
    mat3 turn = orientation(rotation);
    vec3 at = (P - position) * turn;
    float part = roughlyNearest(at);

    vec3 heading;
    vec3 gap = curvePoint(part, heading) - at;
    gap -= heading * dot(gap, heading);

    // A point lags 1 / rate behind its target velocity, so the heading is taken that far ahead.
    curvePoint(part + speed / (max(rate, 1e-6) * curveLength), heading);
    accel += rate * (turn * (speed * heading + pull * gap));
    damping += rate;
}
