// Averages the gaps in each tile, into the image's top left. The copies of a small solid do
// not overlap, and the pixels between them have no gaps of their own.
#include "parts/surface_pass.glsl"

vec4 shade(ivec2 pixel) {
    vec4 sum = vec4(0.0);
    vec2 corner = vec2(pixel * GAP_TILE);
    if (corner.x > 2.0 * picture_centre.x || corner.y > 2.0 * picture_centre.y)
        return sum;

    for (int y = 0; y < GAP_TILE; y++)
        for (int x = 0; x < GAP_TILE; x++)
            sum += fetch(gaps, pixel * GAP_TILE + ivec2(x, y));
    return sum / float(GAP_TILE * GAP_TILE);
}
