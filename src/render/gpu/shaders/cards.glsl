// Draws a mote_card as a strip of four corners, as in render/software/compositor.c and
// blend_lanes.c. TEXTURES is the number of textures.
//
// A parallelogram is drawn as it is. A ribbon's segment may narrow or fold over, which two
// triangles would show, so its triangles cover a box around it, and each pixel finds its own
// coordinates on the card.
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
layout(location = 0) in vec4 middles[2]; // and u
layout(location = 2) in vec4 sides[2];   // and the blur
layout(location = 4) in vec4 colors[2];
layout(location = 6) in vec2 frame_and_softness;
layout(location = 7) in int texture_number;

uniform vec4 texture_sizes[TEXTURES + 1]; // width, height, frames, and 1 for a tile
uniform vec2 gains; // of additive light, and of matter's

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
    vec4 size = texture_sizes[image];
    float frame = floor(frame_and_softness.x);
    float blur = (sides[0].w + sides[1].w) / 2.0;
    float texels = max((is_bounded ? minification(corners, size.xy) : 1.0) * (1.0 + blur), blur * size.y);
    return vec4(frame, frame + 1.0 < size.z ? frame + 1.0 : 0.0, frame_and_softness.x - frame,
                log2(clamp(texels, 1.0, 65536.0)));
}

float sealed_opacity(vec2 corners[4], bool is_bounded) {
    vec2 size = size_of(corners);
    float ramp = is_bounded ? sqrt(size.x * size.y) * sides[0].w / (1.0 + sides[0].w) : 1.0;
    return min(colors[0].a * clamp(2.0 - ramp / 3.0, 0.0, 1.0), 1.0 - 1.0 / 4096.0);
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

    vec4 gain = vec4(vec3(colors[0].a + colors[1].a > 0.0 ? gains.y : gains.x), 1.0);
    end_colors = vec4[](colors[0] * gain, colors[1] * gain);
    end_textures = vec4(middles[0].w, middles[1].w, sides[0].w, sides[1].w);
    depths = vec4(at[0].z, at[1].z, side[0].z, frame_and_softness.y);
    image = texture_number;
    frames = TEXTURES > 0 && image >= 0 ? choose_frames(corners, is_bounded) : vec4(0.0);

    bvec2 is_high = bvec2(gl_VertexID >= 2, gl_VertexID % 2 == 1);
    flat_coords = mix(vec2(0.0, -1.0), vec2(1.0), is_high);
    is_flat = int(end_textures.xy == vec2(0.0, 1.0) && sides[0].xyz == sides[1].xyz);
    bool is_tile = image >= 0 && texture_sizes[max(image, 0)].w > 0.0;
    opacity = is_tile ? sealed_opacity(corners, is_bounded) : 0.0;

    vec3 corner = (is_high.x ? at[1] : at[0]) + flat_coords.y * side[0];
    if (sides[0].xyz == vec3(0.0) && sides[1].xyz == vec3(0.0))
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    else if (is_flat != 0)
        gl_Position = vec4(clip_of(corner), 0.0, divisor_at(corner.z));
    else
        gl_Position = vec4(2.0 * box_corner(corners, is_high) / framebuffer_size, 0.0, 1.0);
}
#else
uniform bool has_solids;
uniform sampler2D solid_depths;
#if TEXTURES > 0
uniform sampler2DArray textures[TEXTURES];
#endif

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
vec4 look_up(sampler2DArray sheet, vec2 offset, float blur) {
    float zoom = 0.5 + 0.5 * blur;
    vec2 uv = 0.5 + offset * zoom;
    vec2 edges = clamp((1.0 - abs(offset)) * zoom / max(blur, 1e-6), 0.0, 1.0);
    float fade = edges.x * edges.y;
    if (opacity > 0.01)
        fade = (1.0 - pow(1.0 - opacity, fade)) / opacity;
    return fade * mix(textureLod(sheet, vec3(uv, frames.x), frames.w),
                      textureLod(sheet, vec3(uv, frames.y), frames.w), frames.z);
}

// GLSL 3.3 indexes samplers only by constants.
#define TRY(n) if (n < TEXTURES && image == n) return look_up(textures[n % TEXTURES], offset, blur);

// `offset` runs from -1 to 1.
vec4 texel_at(vec2 offset, float blur) {
#if TEXTURES > 0
    TRY(0) TRY(1) TRY(2) TRY(3) TRY(4) TRY(5) TRY(6) TRY(7)
    TRY(8) TRY(9) TRY(10) TRY(11) TRY(12) TRY(13) TRY(14)
#endif
    float falloff = max(1.0 - dot(offset, offset), 0.0);
    falloff *= falloff;
    return vec4(falloff * falloff);
}

void main() {
    vec2 coords = is_flat != 0 ? flat_coords : coords_on_strip(gl_FragCoord.xy - framebuffer_size / 2.0);
    vec2 u_and_blur = mix(end_textures.xz, end_textures.yw, coords.x);
    light = mix(end_colors[0], end_colors[1], coords.x) *
            texel_at(vec2(2.0 * u_and_blur.x - 1.0, coords.y), u_and_blur.y);

    if (has_solids) {
        float solid = texelFetch(solid_depths, ivec2(gl_FragCoord.xy), 0).r;
        float depth = mix(depths.x, depths.y, coords.x) + depths.z * coords.y;
        light *= clamp(1.0 + (solid - depth) / depths.w, 0.0, 1.0);
    }
}
#endif
