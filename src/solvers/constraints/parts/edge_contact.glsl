// Keeps a cloth's edges from sweeping through a pole or a rim, in the dialect of collide/dialect.h.
//
// Each end of an edge has found a place on the colliders, whose *core* lies a little behind it. If the
// two ends have something between them, the chord from one's core to the other's lies within that, and
// along it if it is a pole. The edge stays on its side of the chord, and CORE_DEPTH sizes off. So it
// just touches a flat surface. A sharp one has a shallow core, which leaves room for error.

STRUCT(EdgeEnd) {
    vec3 start;
    vec3 place;
    vec3 up;     // the normal there; 0 if nothing is near
    vec3 travel; // in the solve, less the collider's
};

// What a point's edges meet.
STRUCT(EdgeContacts) {
    vec3 push;   // its share of keeping them clear
    vec3 normal; // from the nearest sharp thing to its edge, or 0
    float gap;   // between the two
};

// From 0, if the ends lie over one plane, to 1.
SHARED float sharpnessBetween(EdgeEnd own, EdgeEnd far) {
    return lesser(lengthOf(sub(own.up, far.up)), 1.0f);
}

// Adds one edge. Its far end takes the rest of the push.
SHARED EdgeContacts addEdge(EdgeContacts met, EdgeEnd own, EdgeEnd far, float size) {
    float clearance = CORE_DEPTH * size;
    float sharpness = sharpnessBetween(own, far);
    float core = clearance * (1.0f - 0.75f * sharpness);
    vec3 offset = addScaled(sub(own.start, own.place), own.up, core);
    vec3 farOffset = addScaled(sub(far.start, far.place), far.up, core);

    vec3 edge = sub(far.start, own.start);
    float before = -dot(offset, edge);
    float after = dot(farOffset, edge);

    // An end may also pass by something sharp during the solve.
    if (sharpness > 0.5f ? before <= lesser(dot(own.travel, edge), 0.0f) ||
                               after <= -greater(dot(far.travel, edge), 0.0f)
                         : before <= 0.0f || after <= 0.0f)
        return met;

    // Places that are further apart than the ends are not on one convex thing.
    vec3 chord = add(edge, sub(offset, farOffset));
    float squared = dot(edge, edge);
    if (!(dot(chord, chord) < squared))
        return met;

    // Seen along the edge, the chord is nearest at `s`. One that is a mere spot is taken at its middle.
    float spot = 0.1f * clearance * clearance;
    float along = dot(chord, edge) / squared;
    vec3 across = addScaled(chord, edge, -along);
    vec3 beside = addScaled(offset, edge, before / squared);
    float s = clamp((dot(beside, across) + 0.5f * spot) / (dot(across, across) + spot), 0.0f, 1.0f);
    float t = clamp(before / squared + s * along, 0.0f, 1.0f);

    vec3 apart = addScaled(beside, across, -s);
    float gap = lengthOf(apart);
    vec3 normal = scaled(apart, 1.0f / greater(gap, 1e-18f));
    float closing = -mix(dot(own.travel, normal), dot(far.travel, normal), t);
    if (gap < met.gap && sharpness > 0.2f) {
        met.gap = gap;
        met.normal = normal;
    }

    // An edge that comes fast is stopped further off, as its two ends may not quite do their shares.
    float depth = clearance + clamp(0.25f * closing, 0.0f, clearance) + closing - gap;
    float share = (1.0f - t) / (1.0f - 2.0f * t * (1.0f - t));
    float lacking = depth > 0.0f ? depth * share - dot(met.push, normal) : 0.0f;
    met.push = addScaled(met.push, normal, greater(lacking, 0.0f));
    return met;
}

// The rest is for the solver, whose ends have the places that are nearest to them.

// A quick test that passes most edges over: one end has nothing near, or both are over one plane.
SHARED bool isPlain(vec3 edge, vec3 offset, vec3 farOffset) {
    float along = dot(offset, farOffset);
    float squared = dot(offset, offset);
    float rise = dot(edge, offset) + squared - along;
    return along * fabsf(along) >= 0.98f * squared * dot(farOffset, farOffset) &&
           (along == 0.0f || rise * rise < 0.005f * squared * dot(edge, edge));
}

// `offset` is from a core that is CORE_DEPTH deep, so it has a direction even where the point touches.
SHARED EdgeEnd nearestEnd(vec3 start, vec3 offset, vec3 travel, float size) {
    EdgeEnd end;
    end.start = start;
    end.up = scaled(offset, 1.0f / greater(lengthOf(offset), 1e-18f));
    end.place = addScaled(sub(start, offset), end.up, CORE_DEPTH * size);
    end.travel = travel;
    return end;
}

// Whether the edge may meet something that is nearest to neither end, or only to one. It cannot if the
// places lie on one blunt, convex thing, or if they leave it no room to.
SHARED bool isInDoubt(EdgeEnd own, EdgeEnd far) {
    float span = lengthOf(sub(far.start, own.start));
    vec3 chord = sub(far.place, own.place);
    float hollowness = greater(dot(chord, own.up), -dot(chord, far.up));
    return (dot(own.up, far.up) < -0.2f || hollowness > 0.1f * span) &&
           lengthOf(sub(own.start, own.place)) + lengthOf(sub(far.start, far.place)) < 1.3f * span;
}
