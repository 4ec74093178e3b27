uniform sampler1D ramp;
uniform sampler2D image;
uniform sampler3D field;
vec4 at(sampler2D from, vec2 uv) { return texture(from, uv); }
void main() {
    uint row = TDIndex();
    Cd[row] = texture(ramp, age) + at(image, P.xy) + texelFetch(field, ivec3(vel), 0);
    vel += sampleField(field, TDIn_P(0, row + 1u)).xyz * gust;
    tags[row][int(id) % 3] = textureSize(image, 0).x;
    if (random() < 0.1) kill(); else raiseEvent(id);
}
