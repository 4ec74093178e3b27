// Where the surface of each shape lies, in the shape's own axes. See collide/dialect.h.

STRUCT(Shape) {
    int kind;
    bool contains; // its inside is free, and not solid

    // A box's or a height map's; else a radius and a capsule's height, or a scale.
    vec3 size;
    float thickness; // of the thinnest part of a formula
    Words field;     // a height map, a grid or a formula

    // From the header of a height map or a grid, which is read only once.
    int width;
    int rows;
    int layers;
    vec3 low;
    vec3 high;
};

// The plane that stands for a surface: its unit normal, and a point's height above it.
STRUCT(Plane) {
    vec3 up;
    float height;
};

SHARED Plane makePlane(vec3 up, float height) {
    Plane plane;
    plane.up = up;
    plane.height = height;
    return plane;
}

SHARED Plane flipped(Plane plane) {
    return makePlane(negated(plane.up), -plane.height);
}

SHARED vec3 vec3At(Words words, int index) {
    return vec3(floatAt(words, index), floatAt(words, index + 1), floatAt(words, index + 2));
}

SHARED Shape makeShape(int kind, bool contains, vec3 size, float thickness, Words field) {
    bool hasHeader = kind == SHAPE_HEIGHT_MAP || kind == SHAPE_GRID;
    Shape shape;
    shape.kind = kind;
    shape.contains = contains;
    shape.size = size;
    shape.thickness = thickness;
    shape.field = field;
    shape.width = hasHeader ? intAt(field, FIELD_SIZE) : 0;
    shape.rows = hasHeader ? intAt(field, FIELD_SIZE + 1) : 0;
    shape.layers = hasHeader ? intAt(field, FIELD_SIZE + 2) : 0;
    shape.low = hasHeader ? vec3At(field, FIELD_MIN) : size;
    shape.high = hasHeader ? vec3At(field, FIELD_MAX) : size;
    return shape;
}

SHARED vec3 clamped(vec3 p, vec3 low, vec3 high) {
    return vec3(clamp(p.x, low.x, high.x), clamp(p.y, low.y, high.y), clamp(p.z, low.z, high.z));
}

SHARED vec3 absolute(vec3 v) {
    return vec3(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

SHARED vec3 divided(vec3 a, vec3 b) {
    return vec3(a.x / b.x, a.y / b.y, a.z / b.z);
}

SHARED float magnitude(vec3 v) {
    return greater(greater(fabsf(v.x), fabsf(v.y)), fabsf(v.z));
}

// Convex shapes. Each function gives the plane at the nearest point of the surface, facing out.

SHARED Plane sphereSurface(vec3 p, float radius) {
    float reach = lengthOf(p);
    return makePlane(reach > 1e-18f ? scaled(p, 1.0f / reach) : vec3(0.0f, 1.0f, 0.0f),
                     reach - radius);
}

SHARED Plane capsuleSurface(vec3 p, float radius, float height) {
    p.y -= clamp(p.y, -0.5f * height, 0.5f * height);
    return sphereSurface(p.x == 0.0f && p.y == 0.0f && p.z == 0.0f ? vec3(1e-12f, 0.0f, 0.0f) : p,
                         radius);
}

SHARED float sideOf(float value) {
    return value < 0.0f ? -1.0f : 1.0f;
}

// The face whose plane the point is furthest beyond, or nearest to.
SHARED Plane boxFace(vec3 p, vec3 size) {
    vec3 beyond = sub(absolute(p), scaled(size, 0.5f));
    if (beyond.y >= greater(beyond.x, beyond.z))
        return makePlane(vec3(0.0f, sideOf(p.y), 0.0f), beyond.y);
    return beyond.x >= beyond.z ? makePlane(vec3(sideOf(p.x), 0.0f, 0.0f), beyond.x)
                                : makePlane(vec3(0.0f, 0.0f, sideOf(p.z)), beyond.z);
}

SHARED Plane boxSurface(vec3 p, vec3 size) {
    Plane outside =
        sphereSurface(sub(p, clamped(p, scaled(size, -0.5f), scaled(size, 0.5f))), 0.0f);
    return outside.height > 1e-18f ? outside : boxFace(p, size);
}

SHARED Plane convexSurface(Shape shape, vec3 p) {
    if (shape.kind == SHAPE_BOX)
        return shape.contains ? boxFace(p, shape.size) : boxSurface(p, shape.size);
    if (shape.kind == SHAPE_CAPSULE)
        return capsuleSurface(p, shape.size.x, shape.size.y);
    if (shape.kind == SHAPE_SPHERE)
        return sphereSurface(p, shape.size.x);
    return makePlane(vec3(0.0f, 1.0f, 0.0f), p.y);
}

// Fields

// The two texels around a coordinate, which runs from 0 to 1, and the second one's weight.
STRUCT(TexelPair) {
    int low;
    int high;
    float weight;
};

SHARED TexelPair texelsAround(float coordinate, int size, int stride) {
    float last = toFloat(size) - 1.0f;
    float at = coordinate * toFloat(size) - 0.5f;
    TexelPair pair;
    pair.low = stride * toInt(clamp(floorf(at), 0.0f, last));
    pair.high = stride * toInt(clamp(floorf(at) + 1.0f, 0.0f, last));
    pair.weight = clamp(at - floorf(at), 0.0f, 1.0f);
    return pair;
}

SHARED float sampleLayer(Words layer, TexelPair x, TexelPair y) {
    return mix(mix(floatAt(layer, y.low + x.low), floatAt(layer, y.low + x.high), x.weight),
               mix(floatAt(layer, y.high + x.low), floatAt(layer, y.high + x.high), x.weight),
               y.weight);
}

SHARED float mapHeight(Shape shape, vec3 p) {
    TexelPair x = texelsAround(0.5f + p.x / shape.size.x, shape.width, 1);
    TexelPair y = texelsAround(0.5f - p.z / shape.size.z, shape.rows, shape.width);
    return shape.size.y * sampleLayer(wordsFrom(shape.field, FIELD_TEXELS), x, y);
}

SHARED float gridDistance(Shape shape, vec3 p) {
    vec3 at = divided(sub(p, shape.low), sub(shape.high, shape.low));
    TexelPair x = texelsAround(at.x, shape.width, 1);
    TexelPair y = texelsAround(at.y, shape.rows, shape.width);
    TexelPair z = texelsAround(at.z, shape.layers, shape.width * shape.rows);
    float within = mix(sampleLayer(wordsFrom(shape.field, FIELD_TEXELS + z.low), x, y),
                       sampleLayer(wordsFrom(shape.field, FIELD_TEXELS + z.high), x, y), z.weight);

    // The surface lies within the bounds, so from beyond them it is at least this far.
    float beyond = lengthOf(sub(p, clamped(p, shape.low, shape.high)));
    float least = greater(within, 0.0f);
    return beyond > 0.0f ? sqrtf(beyond * beyond + least * least) : within;
}

// Negative in the solid: a distance, or the height above the terrain.
SHARED float fieldValue(Shape shape, vec3 p) {
    if (shape.kind == SHAPE_HEIGHT_MAP)
        return p.y - mapHeight(shape, p);
    if (shape.kind == SHAPE_HEIGHT_FORMULA)
        return p.y - formulaAt(shape.field, vec3(p.x, 0.0f, p.z));

    float scale = shape.size.x;
    vec3 at = vec3(p.x / scale, p.y / scale, p.z / scale);
    float value = shape.kind == SHAPE_GRID ? gridDistance(shape, at)
                                           : formulaAt(shape.field, at);
    return (shape.contains ? -scale : scale) * value;
}

// The sides of a grid's cell; for a map, x and z are those of a pixel.
SHARED vec3 texelSize(Shape shape) {
    vec3 counts = vec3(toFloat(shape.width), toFloat(shape.rows), toFloat(shape.layers));
    if (shape.kind == SHAPE_HEIGHT_MAP)
        return vec3(shape.size.x / counts.x, shape.size.y, shape.size.z / counts.y);
    return scaled(divided(sub(shape.high, shape.low), counts), shape.size.x);
}

// The width of the thinnest part that a field can have.
SHARED float fieldDetail(Shape shape) {
    if (shape.kind == SHAPE_FORMULA || shape.kind == SHAPE_HEIGHT_FORMULA)
        return shape.thickness;

    vec3 texel = texelSize(shape);
    return lesser(lesser(texel.x, texel.y), texel.z);
}

// The plane at the nearest point of the surface, from the field's value at p and its slope over
// `reach`. Midway between two surfaces the slopes on either side cancel, so the distance goes by the
// steeper one.
SHARED Plane fieldSurface(Shape shape, vec3 p, float value, float reach) {
    vec3 low = vec3(p.x - reach, p.y - reach, p.z - reach);
    vec3 high = vec3(p.x + reach, p.y + reach, p.z + reach);
    vec3 unbounded = vec3(FAR, FAR, FAR);
    vec3 run = clamped(sub(high, low), vec3(1e-30f, 1e-30f, 1e-30f), unbounded);
    vec3 before = vec3(fieldValue(shape, vec3(low.x, p.y, p.z)),
                       fieldValue(shape, vec3(p.x, low.y, p.z)),
                       fieldValue(shape, vec3(p.x, p.y, low.z)));
    vec3 after = vec3(fieldValue(shape, vec3(high.x, p.y, p.z)),
                      fieldValue(shape, vec3(p.x, high.y, p.z)),
                      fieldValue(shape, vec3(p.x, p.y, high.z)));

    vec3 here = vec3(value, value, value);
    vec3 slope = divided(sub(after, before), run);
    float size = lengthOf(slope);
    vec3 change = clamped(absolute(sub(after, here)), absolute(sub(here, before)), unbounded);
    float steepness = 2.0f * lengthOf(divided(change, run));
    return makePlane(size > 1e-6f ? divided(slope, vec3(size, size, size)) : vec3(0.0f, 1.0f, 0.0f),
                     value / greater(steepness, 0.5f));
}
