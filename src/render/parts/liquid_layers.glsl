// Takes a picture apart at a liquid's surface.

uniform sampler2D first;
uniform sampler2D second;

vec4 shade(ivec2 pixel) {
    vec4 a = fetch(first, pixel), b = fetch(second, pixel);
#if defined(FRONT_DEPTHS)
    // The nearer of the surface, and of any solids.
    return vec4(dot(a.xyz, a.xyz) > 0.25 ? min(a.w, b.x) : b.x);
#elif defined(BEHIND)
    // What lies behind, given the whole picture and what lies in front.
    return max(a - b, 0.0) / max(1.0 - b.a, 0.004);
#else
    return a;
#endif
}
