// Draws a mote_card as a strip of four corners, as in render/software/compositor.c and
// blend_lanes.c.
//
// Before this come the textures, and SHEETS(X), which has X(number, sampler, size) for each. A size
// is the width, the height, the frames, and 1 for a tile.
//
// A parallelogram is drawn as it is. A ribbon's segment may narrow or fold over, which two
// triangles would show, so its triangles cover a box around it, and each pixel finds its own
// coordinates on the card.
#include "view.glsl"

uniform vec2 gains; // of additive light, and of matter's
uniform int has_depths;

#ifdef VERTEX
#define PASSED out
#else
#define PASSED in
#endif

PASSED vec2 flat_coords;       // along from 0 to 1, and across from -1 to 1
flat PASSED int is_flat;
flat PASSED vec4 outline[2];   // if not flat: each end's middle and side, in pixels
flat PASSED vec4 end_colors[2];
flat PASSED vec4 end_textures; // the two u, and the two blurs
flat PASSED vec4 depths;       // of the two ends, the change across, and the softness
flat PASSED int image;
flat PASSED vec4 frames;       // two frames, the second's weight, and the mipmap level
flat PASSED float opacity;     // of a tile whose edges are sealed; else 0

#ifdef VERTEX
layout(location = 0) in vec4 start_middle;
layout(location = 1) in vec4 start_side;
layout(location = 2) in vec4 start_color;
layout(location = 3) in vec4 end_middle;
layout(location = 4) in vec4 end_side;
layout(location = 5) in vec4 end_color;
layout(location = 6) in int texture_number;
layout(location = 7) in vec2 frame_and_softness;

vec4 middles[2]; // and u
vec4 sides[2];   // and the blur

#define SIZE_IF_CHOSEN(number, sheet, size) if (texture_number == number) return size;
vec4 texture_size() {
    SHEETS(SIZE_IF_CHOSEN)
    return vec4(0.0);
}

// A card's length and width, in pixels.
vec2 size_of(vec2 corners[4]) {
    return vec2(distance(corners[0] + corners[1], corners[2] + corners[3]),
                distance(corners[0], corners[1]) + distance(corners[2], corners[3])) / 2.0;
}

// How many texels fall on one pixel, along the axis where they are densest.
float minification(vec2 corners[4], vec2 texels) {
    vec2 density = vec2(texels.x * abs(middles[1].w - middles[0].w), texels.y) / size_of(corners);
    return max(density.x, density.y);
}

vec4 choose_frames(vec2 corners[4], bool is_bounded) {
    vec4 size = texture_size();
    float frame = floor(frame_and_softness.x);
    float blur = (sides[0].w + sides[1].w) / 2.0;
    float texels = max((is_bounded ? minification(corners, size.xy) : 1.0) * (1.0 + blur), blur * size.y);
    return vec4(frame, frame + 1.0 < size.z ? frame + 1.0 : 0.0, frame_and_softness.x - frame,
                log2(clamp(texels, 1.0, 65536.0)));
}

float sealed_opacity(vec2 corners[4], bool is_bounded) {
    vec2 size = size_of(corners);
    float ramp = is_bounded ? sqrt(size.x * size.y) * sides[0].w / (1.0 + sides[0].w) : 1.0;
    return min(start_color.a * clamp(2.0 - ramp / 3.0, 0.0, 1.0), 1.0 - 1.0 / 4096.0);
}

// One corner of the box, which lies along the spine.
vec2 box_corner(vec2 corners[4], bvec2 is_high) {
    vec2 spine = outline[1].xy - outline[0].xy;
    vec2 along = dot(spine, spine) > 0.0 ? normalize(spine) : vec2(1.0, 0.0);
    mat2 axes = mat2(along, -along.y, along.x);

    vec2 low = corners[0] * axes, high = low;
    for (int i = 1; i < 4; i++) {
        low = min(low, corners[i] * axes);
        high = max(high, corners[i] * axes);
    }
    return axes * mix(low - 0.1, high + 0.1, is_high);
}

void main() {
    middles = vec4[](start_middle, end_middle);
    sides = vec4[](start_side, end_side);

    vec3 at[2], side[2];
    vec2 corners[4];
    bool is_bounded = true;
    for (int k = 0; k < 2; k++) {
        at[k] = view_point(middles[k].xyz);
        side[k] = view_vector(sides[k].xyz);
        corners[2 * k] = pixels_of(at[k] - side[k]);
        corners[2 * k + 1] = pixels_of(at[k] + side[k]);
        is_bounded = is_bounded && divisor_at(at[k].z - abs(side[k].z)) > 0.0;
        outline[k] = vec4(pixels_of(at[k]), corners[2 * k + 1] - pixels_of(at[k]));
    }

    vec4 gain = vec4(vec3(start_color.a + end_color.a > 0.0 ? gains.y : gains.x), 1.0);
    end_colors = vec4[](start_color * gain, end_color * gain);
    end_textures = vec4(middles[0].w, middles[1].w, sides[0].w, sides[1].w);
    depths = vec4(at[0].z, at[1].z, side[0].z, frame_and_softness.y);
    image = texture_number;
    frames = texture_size().x > 0.0 ? choose_frames(corners, is_bounded) : vec4(0.0);

    bvec2 is_high = bvec2(gl_VertexID >= 2, gl_VertexID % 2 == 1);
    flat_coords = mix(vec2(0.0, -1.0), vec2(1.0), is_high);
    is_flat = int(end_textures.xy == vec2(0.0, 1.0) && sides[0].xyz == sides[1].xyz);
    opacity = texture_size().w > 0.0 ? sealed_opacity(corners, is_bounded) : 0.0;

    vec3 corner = (is_high.x ? at[1] : at[0]) + flat_coords.y * side[0];
    if (sides[0].xyz == vec3(0.0) && sides[1].xyz == vec3(0.0))
        gl_Position = clip_position(vec2(2.0), 0.5, 1.0);
    else if (is_flat != 0)
        gl_Position = clip_position(clip_of(corner), 0.5 * divisor_at(corner.z), divisor_at(corner.z));
    else
        gl_Position = clip_position(2.0 * box_corner(corners, is_high) / framebuffer_size, 0.5, 1.0);
}
#else
uniform sampler2D solid_depths;

out vec4 light;

float cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// A pixel is between the ends if it is on different sides of their lines. Otherwise the result is
// off the card.
vec2 coords_on_strip(vec2 pixel) {
    vec2 spine = outline[1].xy - outline[0].xy;
    vec2 widths = vec2(cross2(spine, outline[0].zw), cross2(spine, outline[1].zw));
    float first = cross2(outline[0].zw, pixel - outline[0].xy);
    float second = cross2(outline[1].zw, pixel - outline[1].xy);

    float behind = abs(first * widths.y);
    float along = behind / (behind + abs(second * widths.x));
    float across = cross2(spine, pixel - outline[0].xy) / mix(widths.x, widths.y, along);
    return (first < 0.0) != (second < 0.0) && abs(across) < 1.0 ? vec2(along, across) : vec2(0.0, 2.0);
}

// A blurred texture is smaller than its card, and fades out evenly about its own edge.
float edge_fade(vec2 offset, float zoom, float blur) {
    vec2 edges = clamp((1.0 - abs(offset)) * zoom / max(blur, 1e-6), 0.0, 1.0);
    float fade = edges.x * edges.y;
    return opacity > 0.01 ? (1.0 - pow(1.0 - opacity, fade)) / opacity : fade;
}

#define FRAME(sheet, frame) textureLod(sheet, vec3(uv, frame), frames.w)
#define LOOK_UP(sheet) edge_fade(offset, zoom, blur) * mix(FRAME(sheet, frames.x), FRAME(sheet, frames.y), frames.z)
#define LOOK_UP_IF_CHOSEN(number, sheet, size) if (image == number) return LOOK_UP(sheet);

// `offset` runs from -1 to 1.
vec4 texel_at(vec2 offset, float blur) {
    float zoom = 0.5 + 0.5 * blur;
    vec2 uv = 0.5 + offset * zoom;
    SHEETS(LOOK_UP_IF_CHOSEN)

    float falloff = max(1.0 - dot(offset, offset), 0.0);
    falloff *= falloff;
    return vec4(falloff * falloff);
}

void main() {
    vec2 coords = is_flat != 0 ? flat_coords : coords_on_strip(gl_FragCoord.xy - framebuffer_size / 2.0);
    vec2 u_and_blur = mix(end_textures.xz, end_textures.yw, coords.x);
    light = mix(end_colors[0], end_colors[1], coords.x) *
            texel_at(vec2(2.0 * u_and_blur.x - 1.0, coords.y), u_and_blur.y);

    if (has_depths != 0) {
        float solid = texelFetch(solid_depths, ivec2(gl_FragCoord.xy), 0).r;
        float depth = mix(depths.x, depths.y, coords.x) + depths.z * coords.y;
        light *= clamp(1.0 + (solid - depth) / depths.w, 0.0, 1.0);
    }
    light = min(light, MOST_LIGHT);
}
#endif
