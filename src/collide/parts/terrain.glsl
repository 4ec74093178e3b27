// Finds the point of a terrain that is nearest to a ball's centre, so that the ball feels the rims
// of a trench and the foot of a cliff. See collide/dialect.h.

#define MOST_SAMPLES_IN_RADIUS 16.0f
#define REFINING_TURNS 8

// A narrower ball has a single slope beneath it.
SHARED bool feelsAround(Shape shape, float radius) {
    return (shape.kind == SHAPE_HEIGHT_MAP || shape.kind == SHAPE_HEIGHT_FORMULA) &&
           2.0f * radius > fieldDetail(shape);
}

SHARED float sampleSpacing(Shape shape, float radius) {
    return greater(fieldDetail(shape), radius / MOST_SAMPLES_IN_RADIUS);
}

// Whether the terrain beneath p lies more than `give` below the middle of any two samples on opposite
// sides of it. If not, the slope there is all that a ball can touch.
SHARED bool isInHollow(Shape shape, vec3 p, float value, float radius, float give) {
    float spacing = sampleSpacing(shape, radius);
    int side = toInt(radius / spacing) + 1;
    bool isFound = false;
    for (int i = 0; i <= side && !isFound; i++) {
        for (int k = i == 0 ? 1 : -side; k <= side && !isFound; k++) {
            vec3 arm = vec3(spacing * toFloat(i), 0.0f, spacing * toFloat(k));
            isFound = fieldValue(shape, add(p, arm)) + fieldValue(shape, sub(p, arm)) < 2.0f * (value - give);
        }
    }
    return isFound;
}

// `best` leads from the terrain to the point. The solid below the terrain at x and z replaces it,
// if that is nearer.
SHARED vec3 tryColumn(Shape shape, vec3 p, float x, float z, vec3 best) {
    vec3 offset = vec3(p.x - x, 0.0f, p.z - z);
    if (dot(offset, offset) >= dot(best, best))
        return best;

    offset.y = greater(fieldValue(shape, vec3(x, p.y, z)), 0.0f);
    return dot(offset, offset) < dot(best, best) ? offset : best;
}

// A compass search, whose four steps turn by 45 degrees as they shrink.
SHARED vec3 refineColumn(Shape shape, vec3 p, float spacing, vec3 best) {
    vec3 step = vec3(0.5f * spacing, 0.0f, 0.0f);
    int tries = spacing > 0.0f ? 4 * REFINING_TURNS : 0;
    for (int i = 0; i < tries; i++) {
        best = tryColumn(shape, p, p.x - best.x + step.x, p.z - best.z + step.z, best);
        step = i % 4 == 3 ? vec3(0.5f * (step.x - step.z), 0.0f, 0.5f * (step.x + step.z))
                          : vec3(-step.z, 0.0f, step.x);
    }
    return best;
}

// The lattice of samples is fixed to the terrain, on a map's pixels, so that a ball can rest.
SHARED float latticeBelow(float coordinate, float first, float spacing) {
    return first + spacing * floorf((coordinate - first) / spacing);
}

// To a point that is `value` above the terrain, from the nearest point of it. Each quarter around the
// point is searched apart, since the lattice alone cannot tell which of two rims is the nearer.
SELDOM vec3 offsetFromTerrain(Shape shape, vec3 p, float value, float radius) {
    float spacing = sampleSpacing(shape, radius);
    vec3 first = scaled(sub(texelSize(shape), shape.size), 0.5f);
    bool isMap = shape.kind == SHAPE_HEIGHT_MAP;
    float x = latticeBelow(p.x, isMap ? first.x : 0.0f, spacing);
    float z = latticeBelow(p.z, isMap ? first.z : 0.0f, spacing);
    int side = toInt(radius / spacing) + 2;

    vec3 beneath = vec3(0.0f, clamp(value, 0.0f, radius + spacing), 0.0f);
    vec3 nearest = beneath;
    int quarters = spacing > 0.0f ? 4 : 0;
    for (int quarter = 0; quarter < quarters; quarter++) {
        vec3 best = beneath;
        for (int i = 0; i < side; i++)
            for (int k = 0; k < side; k++)
                best = tryColumn(shape, p, x + spacing * toFloat(quarter % 2 == 0 ? -i : i + 1),
                                 z + spacing * toFloat(quarter < 2 ? -k : k + 1), best);

        if (dot(best, best) < dot(beneath, beneath))
            best = refineColumn(shape, p, spacing, best);
        if (dot(best, best) < dot(nearest, nearest))
            nearest = best;
    }
    return nearest;
}
