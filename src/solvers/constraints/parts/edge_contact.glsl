// Keeps a cloth's edges from sweeping through a pole or a rim, in the dialect of collide/dialect.h.
//
// Before a solve, each point has found the nearest place on the colliders, and its offset from the
// *core*, which lies CORE_DEPTH sizes behind that place. If an edge's two ends have something between
// them, the chord from one's core to the other's lies within that, and along it if it is a pole. The
// edge stays on its side of the chord.

STRUCT(EdgeEnd) {
    vec3 start;
    vec3 offset; // 0 if nothing is near
    vec3 travel; // in the solve, less the collider's
    float size;
};

// Adds the point's share of keeping one edge clear to `push`. The far end takes the rest.
SHARED vec3 pushForEdge(vec3 push, EdgeEnd own, EdgeEnd far) {
    vec3 edge = sub(far.start, own.start);
    float before = -dot(own.offset, edge);
    float after = dot(far.offset, edge);
    if (!(before > 0.0f && after > 0.0f))
        return push;

    // Places that are further apart than the ends are not on one convex thing.
    vec3 chord = add(edge, sub(own.offset, far.offset));
    float squared = dot(edge, edge);
    if (dot(chord, chord) > squared)
        return push;

    // Seen along the edge, the chord is nearest at `s`. One that is a mere spot is taken at its middle.
    float clearance = CORE_DEPTH * lesser(own.size, far.size);
    float spot = 0.1f * clearance * clearance;
    float along = dot(chord, edge) / squared;
    vec3 across = addScaled(chord, edge, -along);
    vec3 beside = addScaled(own.offset, edge, before / squared);
    float s = clamp((dot(beside, across) + 0.5f * spot) / (dot(across, across) + spot), 0.0f, 1.0f);
    float t = clamp(before / squared + s * along, 0.0f, 1.0f);

    vec3 apart = addScaled(beside, across, -s);
    float gap = lengthOf(apart);
    vec3 normal = scaled(apart, 1.0f / greater(gap, 1e-18f));
    float closing = -mix(dot(own.travel, normal), dot(far.travel, normal), t);

    // An edge that comes fast is stopped further off, as its two ends may not quite do their shares.
    float depth = clearance + clamp(0.25f * closing, 0.0f, clearance) + closing - gap;
    float share = (1.0f - t) / (1.0f - 2.0f * t * (1.0f - t));
    float lacking = depth > 0.0f ? depth * share - dot(push, normal) : 0.0f;
    return addScaled(push, normal, greater(lacking, 0.0f));
}
