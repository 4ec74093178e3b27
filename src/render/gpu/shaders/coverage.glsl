// Takes the coverage of what hides the background, without its light.
#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D matter;

out vec4 light;

void main() {
    light = vec4(0.0, 0.0, 0.0, texelFetch(matter, ivec2(gl_FragCoord.xy), 0).a);
}
#endif
