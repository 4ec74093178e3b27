// Resolves the solids' samples into light and coverage, or into the depth behind which nothing
// shows.
#include "screen.glsl"
#include "depth.glsl"

#ifdef FRAGMENT
uniform sampler2DMS lights;
uniform sampler2DMS depths;
uniform sampler2D host_depths;
uniform sampler2D earlier; // the depths of the blur passes so far
uniform int samples;
uniform float weight;
uniform int has_host_depths, has_earlier, gives_depth;

out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float limit = has_host_depths != 0 ? texelFetch(host_depths, pixel, 0).r : 1e30;
    bool needs_depths = gives_depth != 0 || has_host_depths != 0;

    vec4 sum = vec4(0.0);
    float furthest = 0.0;
    for (int i = 0; i < samples; i++) {
        vec4 light = texelFetch(lights, pixel, i);
        float metres = light.a == 0.0 ? 1e30 : needs_depths ? metres_of(texelFetch(depths, pixel, i).r) : 0.0;
        furthest = max(furthest, min(metres, limit));
        if (metres < limit)
            sum += light;
    }

    result = sum * (weight / float(samples));
    if (gives_depth != 0)
        result = vec4(has_earlier != 0 ? max(furthest, texelFetch(earlier, pixel, 0).r) : furthest);
}
#endif
