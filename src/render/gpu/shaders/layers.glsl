// Merges each pixel's samples into two layers, as render/software/layers.c does. A draw gives one
// of their four images, or else the depth behind which nothing shows.
#include "screen.glsl"
#include "depth.glsl"

#ifdef FRAGMENT
uniform sampler2DMS colors;
uniform sampler2DMS normals;
uniform sampler2DMS depths;
uniform sampler2D limits;
uniform sampler2D earlier; // the depths of the blur passes so far
uniform int samples;
uniform int has_limits, has_earlier;
uniform int image;

out vec4 result;

const float LAYER_DEPTH = 4.0, CREASE = 0.8;

float depth_of(ivec2 pixel, int i) {
    return texelFetch(colors, pixel, i).a == 0.0 ? 1e30 : metres_of(texelFetch(depths, pixel, i).r);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float limit = has_limits != 0 ? texelFetch(limits, pixel, 0).r : 1e30;
    float nearest = limit, furthest = 0.0;
    int front = 0;
    bool has_gap = false;
    for (int i = 0; i < samples; i++) {
        float depth = depth_of(pixel, i);
        front = depth < nearest ? i : front;
        nearest = min(nearest, depth);
        furthest = depth < limit ? max(furthest, depth) : furthest;
        has_gap = has_gap || depth >= limit;
    }

    result = vec4(max(has_gap ? limit : furthest, has_earlier != 0 ? texelFetch(earlier, pixel, 0).r : 0.0));
    if (image == 4)
        return;

    bool is_deep = furthest - nearest > LAYER_DEPTH * divisor_at(nearest) / pixels_per_metre;
    float solid = texelFetch(colors, pixel, front).a;
    vec3 front_normal = texelFetch(normals, pixel, front).xyz;
    vec4 sum = vec4(0.0);
    float count = 0.0, last = 1.0;
    for (int i = 0; i < samples && nearest < limit; i++) {
        float depth = depth_of(pixel, i);
        vec4 color = texelFetch(colors, pixel, i);
        vec3 normal = texelFetch(normals, pixel, i).xyz;
        bool is_near = is_deep ? 2.0 * depth <= nearest + furthest : i == front || dot(normal, front_normal) >= CREASE;
        if (depth < limit && (is_near && color.a == solid) == (image < 2)) {
            sum += vec4(image % 2 == 0 ? color.rgb : normal, depth);
            count += 1.0;
            last = color.a;
        }
    }

    result = count > 0.0 ? sum / count : vec4(0.0, 0.0, 0.0, limit);
    if (image % 2 == 0)
        result.a = count / float(samples) + 2.0 * (last - 1.0);
}
#endif
