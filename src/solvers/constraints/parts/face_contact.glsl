// A contact between a point and a triangle, in the dialect of collide/dialect.h. See
// solvers/constraints/faces.h, which lists the functions of a Cloth that the includer defines.

// Until the next search, the triangle is a plane of this normal through one place on it.
STRUCT(FaceContact) {
    int triangle;
    vec3 weights; // of its corners, at that place
    vec3 normal;
    float gap;      // at the start of the solve, beyond `distance`
    float distance; // that the two are to keep
    bool isActive;  // it has a share of their masses in this small step
};

// Of the corners of some triangles, in the tree that is searched for contacts.
STRUCT(FaceBounds) {
    vec3 low;
    float smallest; // size
    vec3 leastTravel;
    vec3 high;
    float largest;
    vec3 mostTravel;
};

// A vector at each corner of a triangle.
STRUCT(Corners) {
    vec3 a;
    vec3 b;
    vec3 c;
};

SHARED Corners cornersOf(Cloth cloth, int triangle, int vector, vec3 origin) {
    Corners corners;
    corners.a = sub(vectorOf(cloth, cornerOf(cloth, triangle, 0), vector), origin);
    corners.b = sub(vectorOf(cloth, cornerOf(cloth, triangle, 1), vector), origin);
    corners.c = sub(vectorOf(cloth, cornerOf(cloth, triangle, 2), vector), origin);
    return corners;
}

SHARED vec3 blend(Corners corners, vec3 weights) {
    return addScaled(addScaled(scaled(corners.a, weights.x), corners.b, weights.y), corners.c,
                     weights.z);
}

// The point's vector, less the triangle's at the place of contact.
SHARED vec3 relativeVector(Cloth cloth, int point, FaceContact touch, int vector) {
    return negated(blend(cornersOf(cloth, touch.triangle, vector, vectorOf(cloth, point, vector)),
                         touch.weights));
}

// How the two move, and how far they would overlap if nothing stopped them for BRAKING_STEPS.
STRUCT(FaceApproach) {
    vec3 travel;
    float parting;
    float overlap;
    float coming;
};

SHARED FaceApproach approachOf(Cloth cloth, int point, FaceContact touch) {
    FaceApproach approach;
    approach.travel = relativeVector(cloth, point, touch, VECTOR_TRAVEL);
    approach.parting = dot(approach.travel, touch.normal);
    approach.overlap =
        -touch.gap - dot(touch.normal, relativeVector(cloth, point, touch, VECTOR_MOVED));
    approach.coming = approach.overlap - BRAKING_STEPS * lesser(approach.parting, 0.0f);
    return approach;
}

// Whether it may push in the next small step.
SHARED bool isImminent(FaceContact touch, FaceApproach approach) {
    return approach.coming - lesser(approach.parting, 0.0f) > -0.02f * touch.distance;
}

// In its distance: from the first overlap to the second, a point comes to take MOST_FIRMNESS times as
// much of a push as the triangle does.
#define YIELDING_OVERLAP 0.1f
#define FIRM_OVERLAP 0.4f
#define MOST_FIRMNESS 4.0f

// The corners take the opposite of `impulse`, by their weights.
STRUCT(FacePush) {
    vec3 impulse;
    float firmness; // the point takes this many times the impulse
};

// The push on the point in one small step, times its mass.
// Each of the four has its mass split among its active contacts, as in Tonge and others,
// "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation", 2012.
//
// Corners that are far lighter than their load give way to each push, and their links then pull them
// back through it. So where that has begun, the point meets them as if they were heavier than it is.
// That only ever brakes it, or it would take up their speed as they quiver.
SHARED FacePush facePush(Cloth cloth, int point, FaceContact touch, FaceApproach approach, float dt) {
    FacePush push;
    push.impulse = vec3(0.0f, 0.0f, 0.0f);
    push.firmness = 1.0f;
    if (!(touch.isActive && approach.coming > 0.0f))
        return push;

    int a = cornerOf(cloth, touch.triangle, 0);
    int b = cornerOf(cloth, touch.triangle, 1);
    int c = cornerOf(cloth, touch.triangle, 2);
    vec3 shares = vec3(touch.weights.x * toFloat(sharesOf(cloth, a)),
                       touch.weights.y * toFloat(sharesOf(cloth, b)),
                       touch.weights.z * toFloat(sharesOf(cloth, c)));
    float own = inverseMassOf(cloth, point) * toFloat(sharesOf(cloth, point));
    float corners = dot(shares, vec3(inverseMassOf(cloth, a), inverseMassOf(cloth, b),
                                     inverseMassOf(cloth, c)));
    float sunk = clamp((approach.overlap / touch.distance - YIELDING_OVERLAP) /
                           (FIRM_OVERLAP - YIELDING_OVERLAP), 0.0f, 1.0f);
    float rise = dot(vectorOf(cloth, point, VECTOR_TRAVEL), touch.normal);
    if (own > 0.0f && rise < dt * GENTLE_SPEED * touch.distance)
        push.firmness = greater(MOST_FIRMNESS * sunk * sunk * corners / own, 1.0f);
    own *= push.firmness;
    float mobility = own + corners;

    // An approach is stopped, but an overlap is undone only gently, unless the point is behind. Corners
    // that are light for their load take most of a push, so it must be as much deeper.
    float allowed = dt * (GENTLE_SPEED * touch.distance +
                          PARTING_SPEED * greater(approach.overlap - touch.distance, 0.0f));
    float undone =
        (allowed - clamp(approach.parting, 0.0f, allowed)) * (own > 0.0f ? mobility / own : 1.0f);
    float depth = lesser(approach.coming, undone - lesser(approach.parting, 0.0f));
    if (!(depth > 0.0f && mobility > 0.0f))
        return push;

    vec3 slide = addScaled(approach.travel, touch.normal, -approach.parting);
    float slid = lengthOf(slide);
    float grip = slid > CLOTH_FRICTION * depth ? CLOTH_FRICTION * depth / slid : 1.0f;
    push.impulse = scaled(addScaled(scaled(touch.normal, depth), slide, -grip),
                          FACE_RELAXATION * WHOLE_SHARE / mobility);
    return push;
}

SHARED int shareFor(float weight) {
    return toInt(weight * WHOLE_SHARE + 0.999f);
}
