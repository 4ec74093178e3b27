// Resolves the solids' samples into light and coverage, or into the depth behind which nothing
// shows.
#ifdef FRAGMENT
uniform sampler2DMS lights;
uniform sampler2DMS depths;
uniform int samples;
uniform float weight;
uniform bool gives_depth;

out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < samples; i++)
        sum += texelFetch(lights, pixel, i);
    result = vec4(sum.rgb / exposure, sum.a) * (weight / float(samples));
    if (!gives_depth)
        return;

    float furthest = 0.0;
    for (int i = 0; i < samples; i++)
        furthest = max(furthest, texelFetch(depths, pixel, i).r);
    result = vec4(sum.a < float(samples) ? 1e30 : metres_of(furthest));
}
#endif
