// The light that a level gains: that of the next, and its own dots.
#ifdef FRAGMENT
uniform bool has_atlas;
uniform sampler2D atlas;
uniform vec2 corner;

out vec4 light;

void main() {
    light = vec4(enlarged(ivec2(gl_FragCoord.xy)), 0.0);
    if (has_atlas)
        light.rgb += texelFetch(atlas, ivec2(gl_FragCoord.xy + corner), 0).rgb;
}
#endif
