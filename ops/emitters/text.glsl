/// Emits from the letters of a text. It stands upright, centred on `position`, and its normal is +z.
/// @lists emit
/// @tables text_emitter
/// @key string text The text, in any script. It may have several lines.
/// @key font file A TTF, OTF or WOFF file, or an installed font such as `serif` or `"DejaVu Sans:italic"`; `sans-serif:bold` if left out.

/// Where in the letters particles spawn.
/// @choices area outline
uniform int from = 0;

/// The font's size. Capitals are about 0.7 of this tall.
/// @unit m @min 0
uniform float size = 1.0;

/// The letters' thickness, along z.
/// @unit m @min 0
uniform float depth = 0.0;

/// How several lines line up.
/// @choices center left right
uniform int justify = 0;

/// The distance between lines, as a multiple of `size`.
/// @fixed @min 0 @max 10
uniform float line_height = 1.2;

#include "parts/rotation.glsl"
#include "parts/shape.glsl"
#include "parts/alias_table.glsl"

/// @result
uniform sampler2D pixels; // the column and row of each that emits
/// @result
uniform vec2 middle;
/// @result
uniform float em; // in pixels

void main() {
    vec2 at = _texel(pixels, sampleAliasTable()).xy + vec2(random(), random()) - middle;
    mat3 turn = orientation(rotation);
    emitAt(turn * vec3(at * (size / em), depth * (random() - 0.5)), turn[2]);
}
