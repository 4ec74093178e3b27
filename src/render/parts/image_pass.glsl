// What every image pass starts with. Pixels count to the right and down, and their centres are at
// whole coordinates. Outside an image, its edge goes on.
//
//     vec4 fetch(sampler2D image, ivec2 at)
//     vec4 interpolate(sampler2D image, vec2 at)    bilinear
//
// Both may be macros, since WebGPU's samplers cannot be parameters.
//
// On the CPU, fetch(image, pixel + offset) is a plain load if the offset is made of constants and
// uniforms, as in a loop short enough to unroll. Any other fetch is a gather, which takes several
// times as long. A branch that no pixel of a span takes is skipped.

#ifdef INTERPRETED
vec4 fetch(sampler2D image, ivec2 at) {
    return _pixel(image, at);
}
#else
#define fetch(image, at) texelFetch(image, clamp(at, ivec2(0), textureSize(image, 0) - 1), 0)
#endif

vec4 mix_corners(vec4 a, vec4 b, vec4 c, vec4 d, vec2 t) {
    return mix(mix(a, b, t.x), mix(c, d, t.x), t.y);
}

#define fetch_corner(image, at, x, y) fetch(image, ivec2(floor(at)) + ivec2(x, y))
#define interpolate(image, at) mix_corners(fetch_corner(image, at, 0, 0), fetch_corner(image, at, 1, 0), fetch_corner(image, at, 0, 1), fetch_corner(image, at, 1, 1), fract(at))
