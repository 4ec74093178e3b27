/// Keeps particles above a terrain, given as a height map or an expression.
/// @lists update
/// @tables collide_height
/// @key file file A height map, seen from above with -z at its top. Its edges extend for ever.
/// @key height expression Instead of `file`: the height at P.x and P.z, in local space.

/// The terrain's width, the height of a white pixel, and the terrain's depth. A `height` expression
/// is drawn this wide and deep.
/// @unit m @above 0
uniform vec3 size = vec3(10.0, 1.0, 10.0);

/// For a `height` expression: the width of the narrowest ridge that must stop particles. Smaller is
/// slower.
/// @unit m @above 0
uniform float thickness = 0.05;

/// The image's greatest change from one pixel to the next, along x and along z.
/// @result
uniform vec2 steepest;

#include "parts/height_field.glsl"
#include "parts/marched_collider.glsl"

float field(vec3 p) {
    return heightAbove(p);
}

vec2 pixel() {
    return size.xz / vec2(_size(heights).xy);
}

float detail() {
    return hasImage ? min(min(pixel().x, pixel().y), size.y) : thickness;
}

float stride(float value, vec3 path) {
    float least = 0.4 * detail() / length(path.xz);
    if (!hasImage)
        return least;

    float closing = dot(abs(path.xz), steepest * size.y / pixel()) - path.y;
    return max(value / max(closing, 1e-30), least);
}

vec4 outline(vec3 unit) {
    vec3 at = 0.5 * size * unit;
    return vec4(at.x, -heightAbove(at), at.z, 0.0);
}
