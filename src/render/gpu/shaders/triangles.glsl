// A solid's triangles. For those with a texture, the host defines HAS_SKIN and declares `skin`.
#include "instance.glsl"

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec3 own_color;
#ifdef HAS_SKIN
layout(location = 3) in vec2 own_uv;
layout(location = 4) in vec4 origin;
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec3 tint;
layout(location = 7) in vec3 velocity;
#else
layout(location = 3) in vec4 origin;
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec3 tint;
layout(location = 6) in vec3 velocity;
#endif

centroid out vec3 color;
centroid out vec4 normal; // and the depth
centroid out vec3 texel;  // u, v and the mipmap's level

void main() {
    vec3 at = through_lens(from_eye(position, origin, rotation, velocity));
    color = shows_velocity != 0 ? velocity : own_color * tint;
    texel = vec3(0.0);
#ifdef HAS_SKIN
    float pixel = divisor_at(view_vector(from_eye(vec3(0.0), origin, rotation, velocity)).z) / pixels_per_metre;
    texel = vec3(own_uv, log2(clamp(texel_density * pixel / origin.w, 1.0, 1e9)));
#endif
    normal = vec4(view_vector(rotate(rotation, own_normal)), at.z);

    // A corner that has died is NaN. This puts all but a sliver of its triangles past the near plane.
    float depth = perspective != 0 ? depth_scale : window_depth(at.z);
    gl_Position = dot(at, at) < FARTHEST * FARTHEST ? tile_position(clip_of(at), depth, divisor_at(at.z))
                                                    : clip_position(vec2(0.0), 1e20, 1.0);
}
#else
centroid in vec3 color;
centroid in vec4 normal;
centroid in vec3 texel;

out vec4 result;

void main() {
    vec4 mapped = vec4(1.0);
#ifdef HAS_SKIN
    mapped = textureLod(skin, vec3(fract(texel.xy), 0.0), texel.z);
#endif
    if (!is_in_tile() || mapped.a < 0.5)
        discard;
    vec3 shown = shows_velocity != 0 ? color : color * mapped.rgb / mapped.a;
    result = stored(shown, gl_FrontFacing ? normal.xyz : -normal.xyz, normal.w);
}
#endif
