// Sweeps a ball past a mesh's triangles, one at a time and in any order. See collide/dialect.h.
//
// The triangle that stops the ball is the first that the ball's core touches, or else the first that
// its centre crosses, or else the nearest that it ends too close to. The core is a little smaller
// than the ball, so that a ball that rests on the surface rolls over the edges between triangles.

#define CORE_RATIO 0.97f
#define ON_SURFACE 0.15f // of the skin
#define LOOKING_BACK 0.2f // of the path, by which `looksBack` widens the search

STRUCT(Triangle) {
    vec3 a;
    vec3 b;
    vec3 c;
    vec3 normal;
};

// The best triangle so far by some measure. Its plane has the height of the path's end.
STRUCT(Finding) {
    Plane plane;
    float measure;
    int triangle;
};

STRUCT(MeshSearch) {
    MeshSweep sweep;
    float core;       // 0 if it is too small to tell from rounding, or starts within a triangle
    Finding touched;  // these two are measured by the part of the path before them
    Finding crossed;
    Finding nearest;
    bool endsBehind; // the nearest, as seen from the start
};

SHARED Finding makeFinding(Plane plane, float measure, int triangle) {
    Finding finding;
    finding.plane = plane;
    finding.measure = measure;
    finding.triangle = triangle;
    return finding;
}

// A tie goes to the earlier triangle, so that the order of the visits does not matter.
SHARED bool beats(float measure, int triangle, Finding best) {
    return measure < best.measure || (measure == best.measure && triangle < best.triangle);
}

SHARED float searchReach(MeshSweep sweep) {
    return sweep.looksBack ? sweep.reach + LOOKING_BACK * lengthOf(sub(sweep.to, sweep.from))
                           : sweep.reach;
}

SHARED MeshSearch beginSearch(MeshSweep sweep) {
    MeshSearch search;
    search.sweep = sweep;
    search.core = sweep.radius > 10.0f * sweep.skin ? CORE_RATIO * (sweep.radius - sweep.skin) : 0.0f;
    search.touched = makeFinding(noContact(), 2.0f, 0);
    search.crossed = search.touched;
    search.nearest = makeFinding(noContact(), searchReach(sweep), 0);
    search.endsBehind = false;
    return search;
}

SHARED float tripleProduct(vec3 a, vec3 b, vec3 c) {
    return dot(a, cross(b, c));
}

// Two triangles get opposite signs for the edge between them, and the tolerance closes the gaps
// that rounding leaves at corners.
SHARED bool pierces(Triangle t, vec3 from, vec3 to) {
    vec3 path = sub(to, from);
    vec3 a = sub(t.a, from);
    vec3 b = sub(t.b, from);
    vec3 c = sub(t.c, from);
    float u = tripleProduct(path, a, b);
    float v = tripleProduct(path, b, c);
    float w = tripleProduct(path, c, a);
    float tolerance = 1.5e-7f * lengthOf(path) * (dot(a, a) + dot(b, b) + dot(c, c));
    return greater(u, greater(v, w)) <= tolerance || lesser(u, lesser(v, w)) >= -tolerance;
}

// To a point from the nearest point of an edge, if the point lies beyond that edge and is nearer to
// it than `best` is long.
SHARED vec3 offsetFromEdge(vec3 start, vec3 end, vec3 normal, vec3 point, vec3 best) {
    vec3 edge = sub(end, start);
    vec3 arm = sub(point, start);
    if (tripleProduct(normal, edge, arm) >= 0.0f)
        return best;

    arm = addScaled(arm, edge, -clamp(dot(arm, edge) / dot(edge, edge), 0.0f, 1.0f));
    return dot(arm, arm) < dot(best, best) ? arm : best;
}

// The plane at the triangle's nearest point, facing the point.
SHARED Plane triangleSurface(Triangle t, vec3 point) {
    vec3 offset = vec3(1e18f, 0.0f, 0.0f);
    offset = offsetFromEdge(t.a, t.b, t.normal, point, offset);
    offset = offsetFromEdge(t.b, t.c, t.normal, point, offset);
    offset = offsetFromEdge(t.c, t.a, t.normal, point, offset);

    Plane face = makePlane(t.normal, dot(sub(point, t.a), t.normal));
    float gap = lengthOf(offset);
    if (offset.x == 1e18f || gap <= 1.0001f * fabsf(face.height))
        return face.height < 0.0f ? flipped(face) : face;
    return makePlane(scaled(offset, 1.0f / gap), gap);
}

// Newton's method, as for any convex shape.
SHARED MeshSearch sweepCore(MeshSearch search, Triangle t, int triangle) {
    vec3 path = sub(search.sweep.to, search.sweep.from);
    float part = 0.0f;
    for (int i = 0; i < MOST_NEWTON_STEPS; i++) {
        Plane plane = triangleSurface(t, addScaled(search.sweep.from, path, part));
        float gap = plane.height - search.core;
        float closing = -dot(path, plane.up);
        if (i == 0 && gap < 0.0f)
            search.core = 0.0f;
        if (search.core == 0.0f || gap >= closing * (1.0f - part))
            break;

        if (gap <= 1e-3f * search.core || i == MOST_NEWTON_STEPS - 1) {
            plane.height -= closing * (1.0f - part);
            if (beats(part, triangle, search.touched))
                search.touched = makeFinding(plane, part, triangle);
            break;
        }
        part += gap / closing;
    }
    return search;
}

SHARED MeshSearch tryTriangle(MeshSearch search, Triangle t, int triangle) {
    float before = dot(sub(search.sweep.from, t.a), t.normal);
    float after = dot(sub(search.sweep.to, t.a), t.normal);
    if (search.sweep.side * before < 0.0f)
        return search;

    // Only a point that was born on a triangle is this near it. Rounding must not pick its side.
    float rounding = ON_SURFACE * search.sweep.skin;
    bool startsOn = fabsf(before) < rounding && search.sweep.side >= 0.0f;
    if (startsOn)
        startsOn = triangleSurface(t, search.sweep.from).height < rounding;
    before = startsOn ? 0.0f : before;

    bool changesSide = (before < 0.0f) != (after < 0.0f);
    if (changesSide && beats(before / (before - after), triangle, search.crossed) &&
        (startsOn || pierces(t, search.sweep.from, search.sweep.to))) {
        Plane face = makePlane(t.normal, after);
        search.crossed =
            makeFinding(before < 0.0f ? flipped(face) : face, before / (before - after), triangle);
    }

    bool needsNearest = search.sweep.looksBack || search.crossed.measure > 1.0f;
    if (needsNearest && fabsf(after) <= search.nearest.measure) {
        Plane plane = triangleSurface(t, search.sweep.to);
        if (beats(plane.height, triangle, search.nearest)) {
            search.nearest = makeFinding(plane, plane.height, triangle);
            search.endsBehind = changesSide;
        }
    }

    if (search.core > 0.0f && (changesSide || lesser(fabsf(before), fabsf(after)) < search.core))
        search = sweepCore(search, t, triangle);
    return search;
}

// A point that slides in a hollow can pass more triangles than there are rounds. With `looksBack`,
// the one where it ends stands in for the first, if they face alike.
SHARED Plane endSearch(MeshSearch search) {
    bool touches = search.core > 0.0f && search.touched.measure <= 1.0f;
    bool crosses = search.crossed.measure <= 1.0f;
    Plane nearest = search.nearest.plane;
    if (!touches && !crosses)
        return nearest;

    Plane first = touches ? search.touched.plane : search.crossed.plane;
    Plane last = crosses ? flipped(nearest) : nearest;
    bool isSunk = crosses ? search.endsBehind : nearest.height < search.core;
    return search.sweep.looksBack && isSunk && dot(last.up, first.up) > 0.8f ? last : first;
}
