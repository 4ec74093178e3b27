// A landscape, from an image or an expression. Its operator declares `size` and `height`.

/// @result
uniform sampler2D heights;
/// @result
uniform sampler3D heightFormula;
/// @result
uniform bool hasImage;

float heightAbove(vec3 p) {
    if (!hasImage)
        return p.y - _evaluate(heightFormula, vec3(p.x, 0.0, p.z));
    return p.y - size.y * texture(heights, 0.5 + vec2(p.x, -p.z) / size.xz).x;
}
