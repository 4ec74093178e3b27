// Finds the triangles that a point may meet before the next search. It follows
// parts/face_sweep.glsl.

#define NO_ORDER 2.0f

STRUCT(FaceSearch) {
    int point;
    vec3 at;
    vec3 travel; // in a small step
    float thickness;

    // The triangles whose sides it remembers, or -1, and what would put it back on those sides.
    int recalled[MAX_FACE_CONTACTS];
    vec3 lifts[MAX_FACE_CONTACTS];
    bool remembers; // a fine one, and so looks at fine ones even if they are slow

    int found; // contacts, by earlier walks of the tree
    FaceContact best;
    float order; // of the best: when it begins, or before 0 and after 1, how near it comes
    int side;    // of the best, to remember: twice its triangle, plus 1 in front or 2 behind; or 0
};

// 0 if a corner is missing.
SHARED float triangleSize(Cloth cloth, int triangle) {
    return lesser(lesser(sizeOf(cloth, cornerOf(cloth, triangle, 0)),
                         sizeOf(cloth, cornerOf(cloth, triangle, 1))),
                  sizeOf(cloth, cornerOf(cloth, triangle, 2)));
}

SHARED float distanceFor(Cloth cloth, float thickness, float size) {
    return lesser(thickness, thicknessFor(cloth, size));
}

// Whether the point could fit between the corners of a triangle of that size.
SHARED bool isCoarse(Cloth cloth, float thickness, float size) {
    return LEAST_COVER * size > lesser(THICKNESS_RATIO * thickness, greatestThickness(cloth));
}

// How much further off than its distance a triangle is listed. A large one is also a long lever,
// whose speed a knock elsewhere can change at once.
SHARED float marginFor(float distance, float size) {
    return greater((CONTACT_MARGIN - 1.0f) * distance, lesser(0.1f * size, 4.0f * distance));
}

SHARED bool isFast(vec3 travel, float distance) {
    return dot(travel, travel) > FAST_TRAVEL * FAST_TRAVEL * distance * distance;
}

// Along one axis: whether points that are from `least` to `most` ahead of some triangles, and that
// travel from `slowest` to `fastest` past them, may come within reach.
SHARED bool mayReach(float least, float most, float slowest, float fastest, float reach) {
    return least + lesser(slowest, 0.0f) <= reach && most + greater(fastest, 0.0f) >= -reach;
}

// Whether any of some points may need a contact with any of some triangles. The points' bounds have
// thicknesses in place of sizes.
SHARED bool mayMeet(Cloth cloth, FaceBounds points, FaceBounds box, bool remembers,
                    bool isCarried) {
    vec3 least = sub(points.low, box.high);
    vec3 most = sub(points.high, box.low);
    vec3 slowest = sub(points.leastTravel, box.mostTravel);
    vec3 fastest = sub(points.mostTravel, box.leastTravel);
    float steps = stepsOf(cloth) + BRAKING_STEPS;

    // One that is only fast matters only if it is to be crossed, or if the point's path is a guess.
    bool isWanted = remembers || isCoarse(cloth, points.smallest, box.largest);
    float kept = distanceFor(cloth, points.largest, box.largest);
    float reach = isWanted || isCarried ? kept + marginFor(kept, box.largest) : 0.1f * kept;
    if (!(mayReach(least.x, most.x, slowest.x * steps, fastest.x * steps, reach) &&
          mayReach(least.y, most.y, slowest.y * steps, fastest.y * steps, reach) &&
          mayReach(least.z, most.z, slowest.z * steps, fastest.z * steps, reach)))
        return false;

    vec3 speeds = vec3(greater(fastest.x, -slowest.x), greater(fastest.y, -slowest.y),
                       greater(fastest.z, -slowest.z));
    return isWanted || isFast(speeds, distanceFor(cloth, points.smallest, box.smallest));
}

// A triangle that lies no higher than the plane of an earlier contact would only be a bump in it.
SHARED bool isHidden(Cloth cloth, FaceSearch search, vec3 place) {
    bool hidden = false;
    for (int k = 0; k < search.found; k++) {
        FaceContact earlier = contactOf(cloth, search.point, k);
        vec3 there =
            blend(cornersOf(cloth, earlier.triangle, VECTOR_PLACE, search.at), earlier.weights);
        hidden = hidden || dot(sub(place, there), earlier.normal) < 0.05f * earlier.distance;
    }
    return hidden;
}

// A point that a load has pressed through a cloth looks at that part of it from the side where it
// belongs.
SHARED vec3 liftFor(Cloth cloth, FaceSearch search, int triangle, float size) {
    int corner = cornerOf(cloth, triangle, 0);
    vec3 lift = vec3(0.0f, 0.0f, 0.0f);
    for (int k = 0; k < rolled(MAX_FACE_CONTACTS) && search.recalled[k] >= 0; k++) {
        int other = cornerOf(cloth, search.recalled[k], 0);
        vec3 apart = sub(vectorOf(cloth, corner, VECTOR_REST), vectorOf(cloth, other, VECTOR_REST));
        if (search.recalled[k] == triangle)
            return search.lifts[k];
        if (pieceOf(cloth, corner) == pieceOf(cloth, other) && lengthOf(apart) < 4.0f * size &&
            dot(lift, lift) < dot(search.lifts[k], search.lifts[k]))
            lift = search.lifts[k];
    }
    return lift;
}

// Makes the triangle the search's best, if it is.
SHARED FaceSearch sweepFace(Cloth cloth, FaceSearch search, int triangle) {
    int point = search.point;
    int first = cornerOf(cloth, triangle, 0);
    float size = triangleSize(cloth, triangle);
    if (size == 0.0f || first == point || cornerOf(cloth, triangle, 1) == point ||
        cornerOf(cloth, triangle, 2) == point)
        return search;

    // Points alone keep a cloth's small wrinkles apart, and do that better.
    bool isOwn = pieceOf(cloth, point) == pieceOf(cloth, first);
    Corners rest = cornersOf(cloth, triangle, VECTOR_REST, vectorOf(cloth, point, VECTOR_REST));
    if (isOwn && lengthOf(rest.a) < WRINKLE_LENGTH * size && !isCoarse(cloth, search.thickness, size))
        return search;

    vec3 lift = liftFor(cloth, search, triangle, size);
    Corners start = cornersOf(cloth, triangle, VECTOR_PLACE, add(search.at, lift));
    Corners travels = cornersOf(cloth, triangle, VECTOR_PATH, search.travel);
    float steps = stepsOf(cloth) + BRAKING_STEPS;

    FaceContact touch;
    touch.triangle = triangle;
    touch.weights = nearestWeights(start);
    touch.distance = distanceFor(cloth, search.thickness, size);
    touch.normal = vec3(0.0f, 0.0f, 0.0f);
    touch.gap = 0.0f;
    touch.isActive = false;

    float margin = marginFor(touch.distance, size);
    vec3 travel = blend(travels, touch.weights);
    bool isNeeded = isCoarse(cloth, search.thickness, size) || isFast(travel, touch.distance);
    if (!(isNeeded || search.remembers) || lengthOf(blend(start, touch.weights)) >
                                               touch.distance + margin + lengthOf(travel) * steps)
        return search;

    touch.distance = lesser(touch.distance, lengthOf(blend(rest, nearestWeights(rest))) *
                                                (isOwn ? FOLDED_SHARE : TOUCHING_SHARE));
    margin = isOwn ? (CONTACT_MARGIN - 1.0f) * touch.distance : margin;

    FaceSweep swept = sweepCorners(touch, start, travels, steps, 0.01f * margin);
    touch = swept.touch;
    float order = swept.gap > 0.01f * margin ? 1.0f + swept.gap / margin
                                             : swept.when + lesser(swept.gap, 0.0f) / margin;
    if (!(touch.distance > 0.0f && order < NO_ORDER))
        return search;

    // Nothing else would stop the point at a coarse triangle, so those come first.
    vec3 place = blend(start, touch.weights);
    order -= isCoarse(cloth, search.thickness, size) ? 2.0f * NO_ORDER : 0.0f;
    if (order >= search.order || isHidden(cloth, search, add(place, lift)))
        return search;

    float facing = dot(frontOf(start), touch.normal);
    bool isDeep = -dot(place, touch.normal) < 0.7f * touch.distance;
    search.best = touch;
    search.order = order;
    search.side = 2 * triangle + (facing > 0.0f ? 1 : 2);
    if (!(fabsf(facing) > 0.7f && (isNeeded || isDeep)))
        search.side = 0;
    return search;
}

// A node of level 1 bounds FACE_BRANCHES triangles, and each level is stored after the one below it.
SHARED FaceSearch walkFaces(Cloth cloth, FaceSearch search) {
    int triangles = triangleCount(cloth);
    int top = topLevel(cloth);
    int start = 0;
    for (int below = 1; below < top; below++)
        start += NODES_IN_LEVEL(triangles, below);

    FaceBounds own;
    own.low = own.high = search.at;
    for (int k = 0; k < MAX_FACE_CONTACTS && search.recalled[k] >= 0; k++) {
        vec3 at = add(search.at, search.lifts[k]);
        own.low = vec3(lesser(own.low.x, at.x), lesser(own.low.y, at.y), lesser(own.low.z, at.z));
        own.high =
            vec3(greater(own.high.x, at.x), greater(own.high.y, at.y), greater(own.high.z, at.z));
    }
    own.smallest = own.largest = search.thickness;
    own.leastTravel = own.mostTravel = search.travel;

    int level = top;
    int index = 0;
    while (level < top || index < NODES_IN_LEVEL(triangles, top)) {
        FaceBounds box = level == 0 ? triangleBounds(cloth, index) : boundsOf(cloth, start + index);
        bool isNear = mayMeet(cloth, own, box, search.remembers, search.found > 0);
        if (isNear && level == 0) {
            search = sweepFace(cloth, search, index);
        } else if (isNear) {
            level--;
            start -= level > 0 ? NODES_IN_LEVEL(triangles, level) : 0;
            index *= FACE_BRANCHES;
            continue;
        }

        index++;
        while (level < top &&
               (index % FACE_BRANCHES == 0 || index == NODES_IN_LEVEL(triangles, level))) {
            start += level > 0 ? NODES_IN_LEVEL(triangles, level) : 0;
            index = (index + FACE_BRANCHES - 1) / FACE_BRANCHES;
            level++;
        }
    }
    return search;
}

SHARED FaceSearch recallSides(Cloth cloth, FaceSearch search) {
    int count = 0;
    search.remembers = false;
    for (int k = 0; k < rolled(MAX_FACE_CONTACTS); k++) {
        int side = sideAt(cloth, search.point, k);
        int triangle = (side - 1) / 2;
        keepSide(cloth, search.point, k, 0);
        search.recalled[k] = -1;
        search.lifts[k] = vec3(0.0f, 0.0f, 0.0f);
        float size =
            side > 0 && triangle < triangleCount(cloth) ? triangleSize(cloth, triangle) : 0.0f;
        if (size == 0.0f)
            continue;

        Corners corners = cornersOf(cloth, triangle, VECTOR_PLACE, search.at);
        vec3 up = scaled(frontOf(corners), side % 2 == 1 ? 1.0f : -1.0f);
        float depth = dot(corners.a, up) + 0.6f * distanceFor(cloth, search.thickness, size);
        search.recalled[count] = triangle;
        search.lifts[count] = scaled(up, depth < MOST_SINKING * size ? greater(depth, 0.0f) : 0.0f);
        search.remembers = search.remembers || !isCoarse(cloth, search.thickness, size);
        count++;
    }
    return search;
}

// Stores the point's contacts and sides, and returns how many contacts it has.
SHARED int findFaces(Cloth cloth, int point, float thickness) {
    FaceSearch search;
    search.point = point;
    search.at = vectorOf(cloth, point, VECTOR_PLACE);
    search.travel = vectorOf(cloth, point, VECTOR_PATH);
    search.thickness = thickness;
    search.side = 0;
    search.best = contactOf(cloth, point, 0); // only so that it has a value
    search = recallSides(cloth, search);

    for (search.found = 0; search.found < rolled(MAX_FACE_CONTACTS); search.found++) {
        search.order = NO_ORDER;
        search = walkFaces(cloth, search);
        if (search.order == NO_ORDER)
            break;

        FaceContact touch = search.best;
        touch.gap =
            dot(touch.normal, relativeVector(cloth, point, touch, VECTOR_START)) - touch.distance;
        FaceApproach approach = approachOf(cloth, point, touch);
        touch.isActive = isImminent(touch, approach);
        if (approach.overlap > 0.8f * touch.distance &&
            !isCoarse(cloth, thickness, triangleSize(cloth, touch.triangle)))
            markBehind(cloth, point, cornerOf(cloth, touch.triangle, 0));

        keepContact(cloth, point, search.found, touch);
        keepSide(cloth, point, search.found, search.side);

        // The triangle may carry the point along, into the next layer.
        Corners travels = cornersOf(cloth, touch.triangle, VECTOR_PATH, search.travel);
        float closing = dot(blend(travels, touch.weights), touch.normal);
        search.travel = addScaled(search.travel, touch.normal, greater(closing, 0.0f));
    }
    return search.found;
}
