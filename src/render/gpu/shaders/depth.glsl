// The encoding of the solids' depth buffer, and of their light in half floats.

uniform float depth_scale; // the near plane in perspective; else the far plane
uniform float exposure;

float window_depth(float metres) {
    return perspective != 0 ? 1.0 - depth_scale / metres : metres / depth_scale;
}

float metres_of(float window) {
    return perspective != 0 ? depth_scale / max(1.0 - window, 1e-8) : window * depth_scale;
}

vec4 clip_position(vec3 at) {
    float z = perspective != 0 ? at.z - 2.0 * depth_scale : 2.0 * at.z / depth_scale - 1.0;
    return vec4(clip_of(at), z, divisor_at(at.z));
}

vec4 stored(vec3 light) {
    return vec4(min(light * exposure, 65000.0), 1.0);
}
