// Draws a liquid's splat as a strip of four corners.
#include "parts/liquid_splat.glsl"

uniform vec2 target_size;

#ifdef VERTEX
layout(location = 0) in float x;
layout(location = 1) in float y;
layout(location = 2) in float z;
layout(location = 3) in float scale;
layout(location = 4) in float extra_0;
layout(location = 5) in float extra_1;
layout(location = 6) in float extra_2;
layout(location = 7) in float extra_3;

flat out vec3 place;
flat out vec4 amount;

void main() {
    Splat made = splat_of(vec3(x, y, z), scale, vec4(extra_0, extra_1, extra_2, extra_3));
    place = made.place + vec3(0.5, 0.5, 0.0);
    amount = made.amount;

    vec2 corner = place.xy + place.z * (2.0 * vec2(gl_VertexID % 2, gl_VertexID / 2) - 1.0);
    gl_Position = clip_position(2.0 * corner / target_size - 1.0, 0.5, 1.0);
}
#else
flat in vec3 place;
flat in vec4 amount;

out vec4 result;

void main() {
    vec2 offset = (gl_FragCoord.xy - place.xy) / place.z;
    float inside = 1.0 - dot(offset, offset);
#ifdef SPRAY
    inside -= dot(offset, amount.zw) * dot(offset, amount.zw);
#endif
    if (inside <= 0.0)
        discard;

#ifdef SPHERES
    result = vec4(amount.x - amount.y * sqrt(inside), 1.0, amount.z, 0.0);
    gl_FragDepth = middle_depth / (middle_depth + result.x);
#else
    result = amount * (inside * inside);
#endif
}
#endif
