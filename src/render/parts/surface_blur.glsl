// Joins the copies of the blur passes into a smooth blur, with a box filter as large as their gaps.
#include "parts/surface_pass.glsl"

const int TAPS = 16;

vec4 shade(ivec2 pixel) {
    vec4 nearby = vec4(0.0);
    for (int i = 0; i < 9; i++)
        nearby += fetch(far_colors, (pixel + GAP_TILE * ivec2(i % 3 - 1, i / 3 - 1)) / GAP_TILE);

    // What is sharp stays so.
    vec4 gap = fetch(gaps, pixel) + 1e-3 * nearby;
    vec3 box = gap.xyz / max(gap.w, 1e-9);
    if (!(box.x + box.z > 1.0))
        return fetch(copies, pixel);

    // The box's sides are the matrix's eigenvectors.
    float lean = 0.5 * (box.x - box.z), spread = length(vec2(lean, box.y));
    vec2 axis = lean >= 0.0 ? vec2(lean + spread + 1e-3, box.y) : vec2(box.y, spread - lean + 1e-3);
    axis /= length(axis);
    vec2 along = axis * sqrt(0.5 * (box.x + box.z) + spread);
    vec2 across = vec2(-axis.y, axis.x) * sqrt(max(0.5 * (box.x + box.z) - spread, 0.0));

    // A tap on something far sharper would smear that.
    vec4 sum = 1e-3 * fetch(copies, pixel);
    float total = 1e-3;
    for (int i = 0; i < TAPS; i++) {
        vec2 place = (vec2(i, i * 7 % TAPS) + 0.5) / float(TAPS) - 0.5;
        ivec2 at = pixel + ivec2(floor(along * place.x + across * place.y + 0.5));
        vec4 other = fetch(gaps, at);
        float share = min(1.0 - other.w + 8.0 * (other.x + other.z) / (box.x + box.z), 1.0);
        sum += max(share, 0.0) * fetch(copies, at);
        total += max(share, 0.0);
    }
    return sum / total;
}
