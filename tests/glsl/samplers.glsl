// Every way to read a texture, at coordinates from -2 to 2 that are never on a texel's edge.
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler3D field;

vec4 through(sampler2D image, vec2 at) { return textureLod(image, at, 0.0); }

void test() {
    vec3 at = vec3(probe_bits(0u) >> 22 | 1u) / 256.0 - 2.0;
    ivec3 cell = ivec3(probe_bits(1u).xyz % uvec3(2, 3, 4));
    show(textureSize(picture, 0));
    show(textureSize(field, 0));
    show(texture(picture, at.xy));
    show(texture(field, at));
    show(through(picture, at.yz));
    show(textureLod(field, at.zxy, 2.0));
    show(texelFetch(picture, cell.zy, 0));
    show(texelFetch(field, cell, 0));
    show(texelFetchOffset(picture, cell.zy, 0, ivec2(3, 1)));
    show(texelFetchOffset(field, cell, 0, ivec3(1)));
    show(textureOffset(picture, at.xy, ivec2(2, -1)));
    show(textureOffset(field, at, ivec3(1, 0, -2)));
}
