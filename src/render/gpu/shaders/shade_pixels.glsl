// Runs the image pass that comes before this.
#include "screen.glsl"

#ifdef FRAGMENT
out vec4 pass_result;

void main() {
    pass_result = shade(ivec2(gl_FragCoord.xy));
}
#endif
