/// Emits from an image's pixels, in their colours. The image stands upright, centred on `position`,
/// and its normal is +z.
/// @lists emit
/// @tables image_emitter
/// @key file file A PNG, JPEG, HDR or EXR image.

/// What decides how many particles a pixel spawns. Brightness is multiplied by alpha.
/// @choices alpha brightness
uniform int by = 0;

/// The length of the image's longer side.
/// @unit m @min 0
uniform float size = 1.0;

#include "parts/rotation.glsl"
#include "parts/shape.glsl"
#include "parts/alias_table.glsl"

// A row for each pixel that emits.
/// @result
uniform sampler2D pixels; // its column and row
/// @result
uniform sampler2D colors;

/// @result
uniform vec2 sides; // in pixels

void main() {
    int row = sampleAliasTable();
    vec2 at = _texel(pixels, row).xy + vec2(random(), random()) - 0.5 * sides;
    Cd = vec4(_texel(colors, row).rgb, 1.0);

    mat3 turn = orientation(rotation);
    emitAt(turn * vec3(at * (size / max(sides.x, sides.y)), 0.0), turn[2]);
}
