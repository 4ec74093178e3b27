// TouchDesigner's functions. compiler/glsl/parse/attribute.c has those that are named after an
// attribute.

uint TDIndex();
uint TDNumElements();
uint TDInputNumPoints(uint source);
uint TDInputNumPoints() { return TDNumElements(); }
uint TDInputNumElements(uint source) { return TDInputNumPoints(source); }
uint TDInputNumElements() { return TDNumElements(); }

// A _dimensions is a uint[cTDDimSize]. The first coordinate changes fastest.
_dimensions TDDimension();

_dimensions TDDimCoords(uint row) {
    _dimensions coordinates = TDDimension();
    for (int i = 0; i < coordinates.length(); i++) {
        coordinates[i] = row % TDDimension()[i];
        row /= TDDimension()[i];
    }
    return coordinates;
}

uint TDDimPointIndex(_dimensions coordinates) {
    uint row = 0u;
    for (int i = coordinates.length() - 1; i >= 0; i--)
        row = row * TDDimension()[i] + coordinates[i];
    return row;
}

float TDSimplexNoise(genVec p) { return simplexNoise(p, 0u); }
float TDPerlinNoise(genVec p) { return perlinNoise(p, 0u); }

// Hue is in turns.
vec3 TDHSVToRGB(vec3 hsv) {
    vec3 sextant = mod(6.0 * hsv.x + vec3(5.0, 3.0, 1.0), 6.0);
    return hsv.z * (1.0 - hsv.y * clamp(min(sextant, 4.0 - sextant), 0.0, 1.0));
}

vec3 TDRGBToHSV(vec3 c) {
    float value = max(c.r, max(c.g, c.b));
    float chroma = value - min(c.r, min(c.g, c.b));
    float sextant = value == c.r   ? (c.g - c.b) / chroma
                    : value == c.g ? (c.b - c.r) / chroma + 2.0
                                   : (c.r - c.g) / chroma + 4.0;
    return vec3(chroma > 0.0 ? fract(sextant / 6.0) : 0.0, value > 0.0 ? chroma / value : 0.0, value);
}

// All rotations are anticlockwise, seen from the tip of their axis.
mat3 TDRotateX(float angle) {
    return mat3(1, 0, 0, 0, cos(angle), sin(angle), 0, -sin(angle), cos(angle));
}

mat3 TDRotateY(float angle) {
    return mat3(cos(angle), 0, -sin(angle), 0, 1, 0, sin(angle), 0, cos(angle));
}

mat3 TDRotateZ(float angle) {
    return mat3(cos(angle), sin(angle), 0, -sin(angle), cos(angle), 0, 0, 0, 1);
}

// Rodrigues's formula. `turn` is the unit axis times the sine.
mat3 _rotation(vec3 axis, vec3 turn, float cosine) {
    return (1.0 - cosine) * outerProduct(axis, axis) +
           mat3(cosine, turn.z, -turn.y, -turn.z, cosine, turn.x, turn.y, -turn.x, cosine);
}

mat3 TDRotateOnAxis(float angle, vec3 axis) { return _rotation(axis, sin(angle) * axis, cos(angle)); }

// The unit vector along a x b, or if they are parallel one at right angles to the unit vector b.
vec3 _across(vec3 a, vec3 b) {
    vec3 across = cross(a, b);
    vec3 spare = abs(b.y) < 0.9 ? vec3(b.z, 0.0, -b.x) : vec3(b.y, -b.x, 0.0);
    return normalize(dot(across, across) > 1e-10 ? across : spare);
}

// Turns +z to `forward`, and +y as near to `up` as it can.
mat3 TDRotateToVector(vec3 forward, vec3 up) {
    vec3 z = normalize(forward);
    vec3 x = _across(normalize(up), z);
    return mat3(x, cross(z, x), z);
}

// The shortest turn from one unit vector to another.
mat3 TDCreateRotMatrix(vec3 from, vec3 to) {
    return _rotation(_across(from, to), cross(from, to), dot(from, to));
}

// From tangent space to that of the two unit vectors. The handedness is 1 or -1.
mat3 TDCreateTBNMatrix(vec3 normal, vec3 tangent, float handedness) {
    return mat3(tangent, handedness * cross(normal, tangent), normal);
}

mat3 TDScale(float x, float y, float z) { return mat3(x, 0, 0, 0, y, 0, 0, 0, z); }
mat4 TDTranslate(float x, float y, float z) {
    return mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1);
}

// A panorama's u turns from +x through +z, and its v rises from -y to +y.
vec3 TDEquirectangularToCubeMap(vec2 uv) {
    vec2 angles = radians(vec2(360.0, 180.0) * uv);
    return vec3(sin(angles.y) * cos(angles.x), -cos(angles.y), sin(angles.y) * sin(angles.x));
}

vec2 TDCubeMapToEquirectangular(vec3 direction) {
    vec2 angles = vec2(atan(direction.z, direction.x), atan(length(direction.xz), -direction.y));
    vec2 uv = degrees(angles) / vec2(360.0, 180.0);
    return vec2(fract(uv.x), uv.y);
}

// There are no mipmaps to bias.
vec2 TDCubeMapToEquirectangular(vec3 direction, out float bias) {
    bias = 0.0;
    return TDCubeMapToEquirectangular(direction);
}

// Half a period of a sine, from its trough at 0 to its crest at 1.
float TDSineLookup(float x) { return 0.5 - 0.5 * cos(radians(180.0) * clamp(x, 0.0, 1.0)); }

genType TDRemap(genType x, genType old_low, genType old_high, genType low, genType high) {
    return low + (x - old_low) / (old_high - old_low) * (high - low);
}

float TDLoop(float x, float low, float high) { return low + mod(x - low, high - low); }

float TDZigZag(float x, float low, float high) {
    float span = high - low;
    return high - abs(mod(x - low, 2.0 * span) - span);
}

float TDAverage(float a, float b) { return 0.5 * (a + b); }
