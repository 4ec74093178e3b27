// A curve in space, by the distance along it; effect/assets/curve_table.c prepares it.

/// How the control points make a curve: a smooth spline through them, straight lines, or cubic
/// Bezier spans. For `bezier`, list a start and two handles for each span, then the end unless the
/// curve is closed.
/// @choices smooth straight bezier
uniform int kind = 0;

/// Joins the last control point to the first.
/// @fixed
uniform bool closed = false;

#include "parts/rotation.glsl"

/// @result
uniform sampler2D samples; // evenly spaced, from the start to the end
/// @result
uniform float curveLength;

// The point at a part of the curve's length, and the way that it runs there.
vec3 curvePoint(float part, out vec3 heading) {
    float spans = float(_size(samples).x - 1);
    float at = spans * (closed ? fract(part) : clamp(part, 0.0, 1.0));
    float span = min(floor(at), spans - 1.0);
    vec3 start = _texel(samples, int(span)).xyz;
    vec3 along = _texel(samples, int(span) + 1).xyz - start;
    heading = normalize(along);
    return start + (at - span) * along;
}
