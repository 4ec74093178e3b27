// A signed distance field, from a grid or an expression. Its operator declares `scale` and
// `distance`.

/// @result
uniform sampler3D distances;
/// @result
uniform sampler3D distanceFormula;
/// @result
uniform bool hasGrid;

float signedDistance(vec3 p) {
    p /= scale;
    if (!hasGrid)
        return scale * _evaluate(distanceFormula, p);

    // The surface lies within the bounds, so from beyond them it is at least this far.
    mat2x3 bounds = _bounds(distances);
    float beyond = length(p - clamp(p, bounds[0], bounds[1]));
    float within = sampleField(distances, p).x;
    return scale * (beyond > 0.0 ? length(vec2(beyond, max(within, 0.0))) : within);
}

float gridCell() {
    mat2x3 bounds = _bounds(distances);
    vec3 cell = (bounds[1] - bounds[0]) / vec3(_size(distances));
    return scale * min(min(cell.x, cell.y), cell.z);
}
