// Samplers. A texture has one level, so a level of detail changes nothing. Its size and modes are
// constants, and the branches on them fold away.

vec4 _gradient(sampler1D gradient, float t);
float _evaluate(int formula, vec3 position); // a value, by its handle, as if P were there
int _fetchInt(int table, int index);         // the table's number is a constant
float _fetchFloat(int table, int index);
vec4 _texel(sampler2D image, int index);
vec4 _texel(sampler3D field, int index);
vec4 _pixel(sampler2D image, ivec2 at);
ivec3 _size(sampler2D image);
ivec3 _size(sampler3D field);
ivec2 _modes(sampler2D image); // the wrap, and whether it takes the nearest texel
ivec2 _modes(sampler3D field);
mat2x3 _bounds(sampler3D field);

// The texel that a whole-numbered coordinate stands for, as a part of its index on each axis. Where
// there is none, the part is so low that any index made from it is negative.
ivec3 _wrap(vec3 at, ivec3 texels, int mode) {
    vec3 size = vec3(texels);
    if (mode == 1)
        at = mod(at, size);
    if (mode == 2)
        at = size - 0.5 - abs(mod(at, 2.0 * size) - (size - 0.5));

    vec3 inside = clamp(at, vec3(0.0), size - 1.0);
    ivec3 parts = ivec3(1, texels.x, texels.x * texels.y) * ivec3(inside);
    return mode == 3 ? mix(ivec3(-0x10000000), parts, equal(at, inside)) : parts;
}

vec4 _sample(sampler2D image, int index) {
    return mix(_texel(image, index), vec4(0.0), bvec4(_modes(image).x == 3 && index < 0));
}

vec4 _sample(sampler3D field, int index) {
    return mix(_texel(field, index), vec4(0.0), bvec4(_modes(field).x == 3 && index < 0));
}

// The two texels around a coordinate on each axis, as parts of an index, and the second's weight.
vec3 _neighbours(vec3 at, ivec3 size, ivec2 modes, out ivec3 low, out ivec3 high) {
    at *= vec3(size);
    if (modes.y == 0)
        at -= 0.5;

    low = _wrap(floor(at), size, modes.x);
    high = _wrap(floor(at) + 1.0, size, modes.x);
    return clamp(fract(at), 0.0, 1.0);
}

// The colour of a gradient, with t from 0 to 1.
vec4 texture(sampler1D gradient, float t) { return _gradient(gradient, t); }

vec4 texture(sampler2D image, vec2 at) {
    ivec3 a, b;
    vec3 t = _neighbours(vec3(at, 0.0), _size(image), _modes(image), a, b);
    if (_modes(image).y == 1)
        return _sample(image, a.x + a.y);

    return mix(mix(_sample(image, a.x + a.y), _sample(image, b.x + a.y), t.x),
               mix(_sample(image, a.x + b.y), _sample(image, b.x + b.y), t.x), t.y);
}

vec4 _slice(sampler3D field, int z, ivec2 a, ivec2 b, vec2 t) {
    return mix(mix(_sample(field, z + a.y + a.x), _sample(field, z + a.y + b.x), t.x),
               mix(_sample(field, z + b.y + a.x), _sample(field, z + b.y + b.x), t.x), t.y);
}

vec4 texture(sampler3D field, vec3 at) {
    ivec3 a, b;
    vec3 t = _neighbours(at, _size(field), _modes(field), a, b);
    if (_modes(field).y == 1)
        return _sample(field, a.x + a.y + a.z);

    return mix(_slice(field, a.z, a.xy, b.xy, t.xy), _slice(field, b.z, a.xy, b.xy, t.xy), t.z);
}

vec4 texture(sampler1D gradient, float t, float bias) { return texture(gradient, t); }
vec4 texture(sampler2D image, vec2 at, float bias) { return texture(image, at); }
vec4 texture(sampler3D field, vec3 at, float bias) { return texture(field, at); }

vec4 textureLod(sampler1D gradient, float t, float level) { return texture(gradient, t); }
vec4 textureLod(sampler2D image, vec2 at, float level) { return texture(image, at); }
vec4 textureLod(sampler3D field, vec3 at, float level) { return texture(field, at); }

ivec2 textureSize(sampler2D image, int level) { return _size(image).xy; }
ivec3 textureSize(sampler3D field, int level) { return _size(field); }

vec4 texelFetch(sampler2D image, ivec2 at, int level) {
    ivec2 size = _size(image).xy;
    at = clamp(at, ivec2(0), size - 1);
    return _texel(image, at.x + size.x * at.y);
}

vec4 texelFetch(sampler3D field, ivec3 at, int level) {
    ivec3 size = _size(field);
    at = clamp(at, ivec3(0), size - 1);
    return _texel(field, at.x + size.x * (at.y + size.y * at.z));
}

vec4 textureOffset(sampler2D image, vec2 at, ivec2 offset) {
    return texture(image, at + vec2(offset) / vec2(_size(image).xy));
}

vec4 textureOffset(sampler3D field, vec3 at, ivec3 offset) {
    return texture(field, at + vec3(offset) / vec3(_size(field)));
}

vec4 texelFetchOffset(sampler2D image, ivec2 at, int level, ivec2 offset) {
    return texelFetch(image, at + offset, level);
}

vec4 texelFetchOffset(sampler3D field, ivec3 at, int level, ivec3 offset) {
    return texelFetch(field, at + offset, level);
}

// A field at a position in metres, by its bounds.
vec4 sampleField(sampler3D field, vec3 position) {
    if (_gridWrap(field) >= 0)
        return _sampleGrid(field, position);

    mat2x3 bounds = _bounds(field);
    return texture(field, (position - bounds[0]) / (bounds[1] - bounds[0]));
}

// The gradient of a field's first channel, per metre. The samples are one cell apart, so it is
// continuous.
vec3 sampleGradient(sampler3D field, vec3 position) {
    vec3 spacing = (_bounds(field)[1] - _bounds(field)[0]) / vec3(_size(field));
    vec3 slope = vec3(0.0);
    for (int axis = 0; axis < 3; axis++) {
        vec3 ahead = position, behind = position;
        ahead[axis] += 0.5 * spacing[axis];
        behind[axis] -= 0.5 * spacing[axis];
        if (_size(field)[axis] > 1)
            slope[axis] = sampleField(field, ahead).x - sampleField(field, behind).x;
    }
    return slope * (1.0 / spacing);
}
