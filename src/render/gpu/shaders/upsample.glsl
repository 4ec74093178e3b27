// The light to add to a level: the next coarser level upsampled, plus this level's dots.
#include "resample.glsl"

#ifdef FRAGMENT
uniform int has_atlas;
uniform sampler2D atlas;
uniform vec2 corner;

out vec4 light;

void main() {
    light = vec4(upsampled(ivec2(gl_FragCoord.xy)), 0.0);
    if (has_atlas != 0)
        light.rgb += texelFetch(atlas, ivec2(gl_FragCoord.xy + corner), 0).rgb;
    light = min(light, MOST_LIGHT);
}
#endif
