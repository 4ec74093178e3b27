// Draws a mote_card as a strip of four corners, as in render/software/compositor.c and
// blend_lanes.c.
//
// Before this come the textures, and SHEETS(X), which has X(number, sampler, size) for each. A size
// is the width, the height, the frames, and 1 for a tile. If there are grids, so do `grid_texels` and
// TEXELS_PER_ROW.
//
// A parallelogram is drawn as it is. A ribbon's segment may narrow or fold over, which two
// triangles would show, so its triangles cover a box around it, and each pixel finds its own
// coordinates on the card. So does a face, which also counts the samples that it covers.
#include "view.glsl"

uniform vec2 gains; // of additive light, and of matter's
uniform int has_depths;
uniform int face_image;
uniform int tints; // the target is multiplied by the result
uniform ivec3 paintings[16]; // for each texture of a grid's: its size, and its first texel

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
flat PASSED float opacity;     // of a face, or a tile whose edges are sealed; else 0
flat PASSED vec3 planes[3];    // of a face: along, across and their divisor, from its apex's pixel

bool is_face(int number) {
    return number == face_image && number >= 0;
}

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
vec2 box_corner(vec2 corners[4], bvec2 is_high, float margin) {
    vec2 spine = outline[1].xy - outline[0].xy;
    vec2 along = dot(spine, spine) > 0.0 ? normalize(spine) : vec2(1.0, 0.0);
    mat2 axes = mat2(along, -along.y, along.x);

    vec2 low = corners[0] * axes, high = low;
    for (int i = 1; i < 4; i++) {
        low = min(low, corners[i] * axes);
        high = max(high, corners[i] * axes);
    }
    return axes * mix(low - margin, high + margin, is_high);
}

// In pixels from the origin, times the divisor; and the divisor.
vec3 homogeneous(vec3 v, float divisor) {
    return vec3(vec2(v.x, -v.y) * pixels_per_metre - outline[0].xy * divisor, divisor);
}

vec2 set_up_face(vec3 at[2], vec3 side, vec2 corners[4], bvec2 is_high, bool is_bounded) {
    vec2 corner = is_bounded ? box_corner(corners, is_high, 0.7)
                             : mix(-framebuffer_size, framebuffer_size, is_high) / 2.0;
    outline[0] = is_bounded ? outline[0] : vec4(0.0);

    vec3 apex = homogeneous(at[0], divisor_at(at[0].z));
    vec3 along = homogeneous(at[1] - at[0], divisor_at(at[1].z) - divisor_at(at[0].z));
    vec3 across = homogeneous(side, perspective != 0 ? side.z : 0.0);
    float turn = dot(cross(along, across), apex) < 0.0 ? -1.0 : 1.0;
    planes = vec3[](turn * cross(across, apex), turn * cross(apex, along), turn * cross(along, across));
    depths.z = side.z;
    opacity = clamp((start_color.a + 2.0 * end_color.a) / 3.0, 0.001, 1.0 - 1.0 / 4096.0);
    return corner;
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
    frames = texture_size().x > 0.0 ? choose_frames(corners, is_bounded) : vec4(frame_and_softness.x);

    bvec2 is_high = bvec2(gl_VertexID >= 2, gl_VertexID % 2 == 1);
    flat_coords = mix(vec2(0.0, -1.0), vec2(1.0), is_high);
    is_flat = int(end_textures.xy == vec2(0.0, 1.0) && sides[0].xyz == sides[1].xyz);
    opacity = texture_size().w > 0.0 ? sealed_opacity(corners, is_bounded) : 0.0;

    planes = vec3[](vec3(0.0), vec3(0.0), vec3(0.0));
    vec3 corner = (is_high.x ? at[1] : at[0]) + flat_coords.y * side[0];
    if (sides[0].xyz == vec3(0.0) && sides[1].xyz == vec3(0.0))
        gl_Position = clip_position(vec2(2.0), 0.5, 1.0);
    else if (is_face(image))
        gl_Position = clip_position(2.0 * set_up_face(at, side[1], corners, is_high, is_bounded) / framebuffer_size, 0.5, 1.0);
    else if (is_flat != 0)
        gl_Position = clip_position(clip_of(corner), 0.5 * divisor_at(corner.z), divisor_at(corner.z));
    else
        gl_Position = clip_position(2.0 * box_corner(corners, is_high, 0.1) / framebuffer_size, 0.5, 1.0);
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

// As in render/software/raster.c.
const vec2 SAMPLES[8] = vec2[](vec2(1.0, -3.0), vec2(-1.0, 3.0), vec2(5.0, 1.0), vec2(-3.0, -5.0),
                               vec2(-5.0, 5.0), vec2(-7.0, -1.0), vec2(3.0, 7.0), vec2(7.0, -7.0));

// Along, across, and the share of the pixel that the face covers.
vec3 coords_on_face(vec2 pixel) {
    mat3 to_face = mat3(planes[0], planes[1], planes[2]);
    float coverage = 0.0;
    pixel += vec2(0.0107, 0.0041) - outline[0].xy;
    for (int i = 0; i < 8; i++) {
        vec3 at = vec3(pixel + SAMPLES[i] / 16.0, 1.0) * to_face;
        coverage += abs(at.y) < at.x && at.x < at.z ? 0.125 : 0.0;
    }

    vec3 at = vec3(pixel, 1.0) * to_face;
    float along = within(at.x / at.z, 1.0);
    return vec3(along, within(at.y / at.z + along, 2.0 * along) - along, coverage);
}

// The share of a card's opacity that this share of its optical depth has.
float sealed(float share) {
    return (1.0 - pow(1.0 - opacity, share)) / opacity;
}

// The share of the pixel that a tile covers, if it multiplies. That scales each colour's optical depth.
float ink_share = 1.0;

// A blurred texture is smaller than its card, and fades out evenly about its own edge.
float edge_fade(vec2 offset, float zoom, float blur) {
    vec2 edges = clamp((1.0 - abs(offset)) * zoom / max(blur, 1e-6), 0.0, 1.0);
    float fade = edges.x * edges.y;
    if (!(opacity > 0.01))
        return fade;

    ink_share = fade;
    return tints != 0 ? 1.0 : sealed(fade);
}

#ifdef TEXELS_PER_ROW
vec4 grid_texel(int index) {
    return texelFetch(grid_texels, ivec2(index % TEXELS_PER_ROW, index / TEXELS_PER_ROW), 0);
}

vec4 painted_texel(ivec3 painting, vec2 uv) {
    vec2 at = clamp(uv * vec2(painting.xy) - 0.5, vec2(0.0), vec2(painting.xy - 1));
    ivec2 low = ivec2(at);
    ivec2 next = (min(low + 1, painting.xy - 1) - low) * ivec2(1, painting.x);
    int first = painting.z + (int(frames.x) * painting.y + low.y) * painting.x + low.x;
    vec2 share = at - vec2(low);
    return mix(mix(grid_texel(first), grid_texel(first + next.x), share.x),
               mix(grid_texel(first + next.y), grid_texel(first + next.y + next.x), share.x), share.y);
}
#endif

#define FRAME(sheet, frame) textureLod(sheet, vec3(uv, frame), frames.w)
#define LOOK_UP(sheet) edge_fade(offset, zoom, blur) * mix(FRAME(sheet, frames.x), FRAME(sheet, frames.y), frames.z)
#define LOOK_UP_IF_CHOSEN(number, sheet, size) if (image == number) return LOOK_UP(sheet);

// `offset` runs from -1 to 1.
vec4 texel_at(vec2 offset, float blur) {
    float zoom = 0.5 + 0.5 * blur;
    vec2 uv = 0.5 + offset * zoom;
    if (end_textures.x >= 2.0) {
        uv.x = fract(0.5 + 0.5 * offset.x);
        offset.x = 0.0;
    }
    SHEETS(LOOK_UP_IF_CHOSEN)
#ifdef TEXELS_PER_ROW
    if (image >= 0)
        return edge_fade(offset, zoom, blur) * painted_texel(paintings[image], uv);
#endif

    float falloff = max(1.0 - dot(offset, offset), 0.0);
    falloff *= falloff;
    return vec4(falloff * falloff);
}

void main() {
    vec2 pixel = gl_FragCoord.xy - framebuffer_size / 2.0, coords;
    if (is_face(image)) {
        vec3 on_face = coords_on_face(pixel);
        coords = on_face.xy;
        light = vec4(sealed(on_face.z));
    } else {
        coords = is_flat != 0 ? flat_coords : coords_on_strip(pixel);
        vec2 u_and_blur = mix(end_textures.xz, end_textures.yw, coords.x);
        light = texel_at(vec2(2.0 * u_and_blur.x - 1.0, coords.y), u_and_blur.y);
    }
    light *= mix(end_colors[0], end_colors[1], coords.x);

    if (has_depths != 0) {
        float solid = texelFetch(solid_depths, ivec2(gl_FragCoord.xy), 0).r;
        float depth = mix(depths.x, depths.y, coords.x) + depths.z * coords.y;
        light *= clamp(1.0 + (solid - depth) / depths.w, 0.0, 1.0);
    }
    if (tints == 0) {
        light = min(light, MOST_LIGHT);
        return;
    }

    vec3 through = clamp(1.0 - light.a + light.rgb, 0.0, 1.0);
    light = vec4(ink_share < 1.0 ? pow(max(through, 1.0 / 4096.0), vec3(ink_share)) : through, 1.0);
}
#endif
