// Adds plain sprites to the atlas with integer atomics, which is far quicker than rasterising them:
// Schütz, Kerbl and Wimmer, "Rendering Point Clouds with Compute Shaders and Vertex Order
// Optimization", 2021. With RESOLVE, it turns the sums into floats.
//
// A channel's sum has 64 bits: its low word is in `sums`, and its high one in `carries`.
#include "hash.glsl"
#include "dot_shape.glsl"

uniform uint rows;
uniform uvec3 positions;
uniform uint scales;
uniform uvec4 colors;
uniform uint sums, carries, solid_depths;
uniform uint atlas_width, depth_stride;
uniform uint first_row, row_count; // of the atlas, that `sums` holds
uniform int is_banded;             // those are not all
uniform float counts_per_light;

const float WORD_RANGE = 4294967296.0;

float solid_depth(ivec2 pixel) {
    return load_float(solid_depths, uint(pixel.y) * depth_stride + uint(pixel.x));
}

#ifdef RESOLVE

void main() {
    uint word = thread_index();
    if (word >= 4u * atlas_width * row_count)
        return;

    uint high = load(carries, word);
    store_float(sums, word, (float(load(sums, word)) + WORD_RANGE * float(high)) / counts_per_light);
    if (high != 0u)
        store(carries, word, 0u);
}

#else

// Each thread shapes one dot. Then a team of 16 draws its dots one by one, with a thread for each
// channel of four pixels in a row, so that its atomics fall on neighbouring words and merge.
const uint TEAM = 16u;
const float MOST_COUNTS = 1e15;

shared vec4 bumps[GROUP_SIZE];      // the centre, R (0 if it does not show) and 1 / R
shared float peaks[4u * GROUP_SIZE]; // in counts; the fourth is a dither, so no faint dot is lost
shared vec3 placings[GROUP_SIZE];
shared vec2 depths[GROUP_SIZE];

void shape_dot(uint row, uint lane) {
    float scale = scales == NO_ARRAY ? 1.0 : load_float(scales, row);
    vec4 color = colors.x == NO_ARRAY ? vec4(1.0) : vec4(load_vec3(colors.xyz, row), load_float(colors.w, row));
    dot_shape shape = shape_of(load_vec3(positions, row), scale, color);

    bool is_in_band = shape.centre.y + shape.reach > float(first_row) &&
                      shape.centre.y - shape.reach < float(first_row + row_count);
    bumps[lane] = shape.shows && is_in_band ? vec4(shape.centre, shape.reach, 1.0 / shape.reach) : vec4(0.0);
    for (uint k = 0u; k < 3u; k++)
        peaks[4u * lane + k] = min(shape.peak[k] * counts_per_light, MOST_COUNTS);
    peaks[4u * lane + 3u] = float(ir_hash(row) >> 12) / 1048576.0;
    if (fades != 0) {
        placings[lane] = shape.placing;
        depths[lane] = shape.depths;
    }
}

// Adds to four words, each a row below the last. No atomic waits for the one before.
void add_down(uint word, vec4 counts) {
    vec4 high = floor(counts / WORD_RANGE);
    uvec4 low = uvec4(counts - high * WORD_RANGE);
    uvec4 before = uvec4(0u);
    for (uint k = 0u; k < 4u; k++)
        if (low[k] != 0u)
            before[k] = atomic_add(sums, word + 4u * atlas_width * k, low[k]);

    uvec4 carried = uvec4(high) + uvec4(lessThan(before + low, low));
    if (carried != uvec4(0u))
        for (uint k = 0u; k < 4u; k++)
            if (carried[k] != 0u)
                atomic_add(carries, word + 4u * atlas_width * k, carried[k]);
}

// The share of a dot's light that is kept at a pixel.
float kept_at(uint number, vec2 pixel) {
    if (uint(pixel.y) - first_row >= row_count)
        return 0.0;
    return fades != 0 ? fade_at(pixel, placings[number], depths[number]) : 1.0;
}

void draw_dot(uint number, uint column, uint channel) {
    vec4 bump = bumps[number];
    float peak = peaks[4u * number + channel];
    float dither = peaks[4u * number + 3u];
    vec2 first = floor(bump.xy - bump.z) + vec2(1u + column, 1.0);
    vec2 end = bump.xy + bump.z;

    for (vec2 pixel = first; pixel.y < end.y; pixel.y += 4.0)
        for (pixel.x = first.x; pixel.x < end.x; pixel.x += 4.0) {
            vec4 counts;
            for (int k = 0; k < 4; k++)
                counts[k] = peak * bump_at((pixel + vec2(0.0, k) - bump.xy) * bump.w);
            if (fades != 0 || is_banded != 0)
                for (int k = 0; k < 4; k++)
                    counts[k] *= kept_at(number, pixel + vec2(0.0, k));
            add_down(4u * ((uint(pixel.y) - first_row) * atlas_width + uint(pixel.x)) + channel, counts + dither);
        }
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    bumps[lane] = vec4(0.0);
    if (thread_index() < extent_count(rows))
        shape_dot(thread_index(), lane);
    group_barrier();

    for (uint k = 0u; k < TEAM && lane % 4u < 3u; k++)
        draw_dot(lane / TEAM * TEAM + k, lane % TEAM / 4u, lane % 4u);
}

#endif
