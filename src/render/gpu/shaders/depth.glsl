// The encoding of the solids' depth buffer, which holds 1 at the near plane and 0 far away.
#include "view.glsl"

uniform float depth_scale; // the near plane in perspective; else the far plane

float window_depth(float metres) {
    return perspective != 0 ? depth_scale / metres : max(1.0 - metres / depth_scale, 0.0);
}

float metres_of(float window) {
    return perspective != 0 ? depth_scale / max(window, 1e-20) : (1.0 - window) * depth_scale;
}
