// Sweeps a ball past each shape, in the shape's own axes. See collide/dialect.h.
//
// A sweep gives the plane that stands for the surface where the ball meets it: the normal toward
// the free side, and how far above the plane the ball ends.

#define MOST_NEWTON_STEPS 16
#define MOST_MARCHING_STEPS 1024.0f
#define FINEST_STRIDE (1.0f / 32768.0f)
#define MOST_HALVINGS 16
#define MOST_BALL_STEPS 64.0f

STRUCT(Sweep) {
    vec3 from;
    vec3 to;
    float radius;
    float slack; // a few times the rounding error of a distance
    int round;
    bool isBall; // false if only the surface beneath its centre is wanted
};

SHARED Plane noContact(void) {
    return makePlane(vec3(0.0f, 0.0f, 0.0f), FAR);
}

// A convex shape lies wholly behind the plane at any point of its surface. So Newton's method, which
// goes from each such plane to where the path meets it, never passes the contact.
SHARED Plane sweepOutside(Shape shape, Sweep sweep) {
    vec3 at = sweep.from;
    Plane plane = convexSurface(shape, at);
    float gap = plane.height - sweep.radius;
    float height = gap + dot(sub(sweep.to, at), plane.up);

    for (int i = 0; i < MOST_NEWTON_STEPS && height < 0.0f && gap > sweep.slack; i++) {
        at = addScaled(at, sub(sweep.to, at), gap / (gap - height));
        plane = convexSurface(shape, at);
        gap = plane.height - sweep.radius;
        height = gap + dot(sub(sweep.to, at), plane.up);
    }
    return makePlane(plane.up, height);
}

// Works back from the end. A point that slides, or has slid, takes the plane there, as the one where
// it left would not bring it back within a curve.
SHARED Plane sweepInside(Shape shape, Sweep sweep) {
    vec3 at = sweep.to;
    Plane plane = convexSurface(shape, at);
    float depth = plane.height + sweep.radius;
    bool flies = depth > 0.0f && sweep.round == 0;
    if (flies)
        flies = convexSurface(shape, sweep.from).height + sweep.radius < -4.0f * sweep.slack;

    for (int i = 0; i < MOST_NEWTON_STEPS && flies && depth > sweep.slack; i++) {
        vec3 back = sub(sweep.from, at);
        at = addScaled(at, back, depth / greater(-dot(back, plane.up), depth));
        plane = convexSurface(shape, at);
        depth = plane.height + sweep.radius;
    }
    return makePlane(negated(plane.up), -dot(sub(sweep.to, at), plane.up) - depth);
}

SHARED Plane sweepConvex(Shape shape, Sweep sweep) {
    return shape.contains ? sweepInside(shape, sweep) : sweepOutside(shape, sweep);
}

// How deep a point may be left in a field. One that slides in a hollow cuts the corner a little.
// That must not count as the contact, or the point would never get past it.
SHARED float fieldGive(Shape shape) {
    return (shape.kind == SHAPE_FORMULA ? 0.03f : 0.1f) * fieldDetail(shape);
}

// The part of the path that can be passed over, from a position where the field has this value.
SHARED float marchingStride(Shape shape, float detail, float value, vec3 path) {
    if (shape.kind >= SHAPE_GRID)
        return (value + 0.4f * detail) / lengthOf(path);

    float least = 0.4f * detail / sqrtf(path.x * path.x + path.z * path.z);
    if (shape.kind == SHAPE_HEIGHT_FORMULA)
        return least;

    vec3 texel = texelSize(shape);
    float closing = fabsf(path.x) * (floatAt(shape.field, FIELD_STEEPEST) * texel.y / texel.x) +
                    fabsf(path.z) * (floatAt(shape.field, FIELD_STEEPEST + 1) * texel.y / texel.z) -
                    path.y;
    return greater(value / greater(closing, 1e-30f), least);
}

// A formula may have sheets that are thinner than it says. So a stride ends just below the surface, if
// the value goes on falling as it did over the stride before: by `fall` in the whole path.
SHARED float strideToSurface(float value, float give, float fall) {
    return (value + 1.4f * give) / greater(fall, 1e-30f);
}

// No terrain is nearer than a height above it times this. A formula may be as steep as it likes.
SHARED float leastCosine(Shape shape) {
    if (shape.kind != SHAPE_HEIGHT_MAP)
        return 0.0f;

    vec3 texel = texelSize(shape);
    return 1.0f / lengthOf(vec3(floatAt(shape.field, FIELD_STEEPEST) * texel.y / texel.x, 1.0f,
                                floatAt(shape.field, FIELD_STEEPEST + 1) * texel.y / texel.z));
}

// Where a ball is along its path, and the offset to its centre from the terrain.
STRUCT(Footing) {
    vec3 centre;
    vec3 offset;
};

// The ball's first place that is too deep in the side of a hollow, or else its place after `most` of the
// path. It may start too deep, and leave.
SHARED Footing findFooting(Shape shape, Sweep sweep, float most) {
    vec3 path = sub(sweep.to, sweep.from);
    float stride = greater(0.25f * sweep.radius / lengthOf(path), 1.0f / MOST_BALL_STEPS);
    Footing footing;
    float part = 0.0f;
    do {
        part = lesser(part + stride, most);
        footing.centre = addScaled(sweep.from, path, part);
        footing.offset = vec3(0.0f, FAR, 0.0f);
        float value = fieldValue(shape, footing.centre);
        if (value * leastCosine(shape) <= sweep.radius + sweep.slack &&
            isInHollow(shape, footing.centre, value, sweep.radius, fieldGive(shape)))
            footing.offset = offsetFromTerrain(shape, footing.centre, value, sweep.radius);
    } while (part < most && lengthOf(footing.offset) > sweep.radius - fieldGive(shape));
    return footing;
}

// A field is known only by its samples, so this steps along the path.
SHARED Plane sweepField(Shape shape, Sweep sweep) {
    vec3 path = sub(sweep.to, sweep.from);
    float detail = fieldDetail(shape);
    float give = fieldGive(shape);
    float clear = 0.0f;
    float part = 0.0f;
    float value = fieldValue(shape, sweep.from) - sweep.radius;
    float fall = lengthOf(path);
    while (part < 1.0f && value > -give) {
        float stride = greater(marchingStride(shape, detail, greater(value, 0.0f), path),
                               1.0f / MOST_MARCHING_STEPS);
        if (shape.kind == SHAPE_FORMULA)
            stride = lesser(stride, greater(strideToSurface(value, give, fall), FINEST_STRIDE));

        float earlier = value;
        clear = part;
        part = lesser(part + stride, 1.0f);
        value = fieldValue(shape, addScaled(sweep.from, path, part)) - sweep.radius;
        fall = earlier < detail ? (earlier - value) / stride : lengthOf(path);
    }

    // On a slope, a height overstates the distance.
    bool isNear = value <= 4.0f * sweep.radius + sweep.slack;
    bool isWide = sweep.isBall && feelsAround(shape, sweep.radius);
    if (!isNear && !isWide)
        return noContact();

    float fine = (shape.kind == SHAPE_FORMULA ? give : 0.02f * detail) / lengthOf(path);
    for (int i = 0; i < MOST_HALVINGS && value <= -give && part - clear > fine; i++) {
        float middle = 0.5f * (clear + part);
        float there = fieldValue(shape, addScaled(sweep.from, path, middle)) - sweep.radius;
        if (there > -give) {
            clear = middle;
        } else {
            part = middle;
            value = there;
        }
    }

    vec3 at = addScaled(sweep.from, path, part);
    vec3 offset = vec3(0.0f, 0.0f, 0.0f);
    value += sweep.radius;
    isWide = isWide && value > 0.0f;
    if (isWide) {
        Footing footing = findFooting(shape, sweep, part);
        isWide = lengthOf(footing.offset) <= sweep.radius + sweep.slack;
        if (isWide) {
            at = footing.centre;
            offset = footing.offset;
            value = fieldValue(shape, sub(at, offset));
        }
    }
    if (!isNear && !isWide)
        return noContact();

    // The slope gives a finer normal than the offset does, except at an edge.
    Plane plane =
        fieldSurface(shape, sub(at, offset), value, greater((shape.kind == SHAPE_FORMULA ? 0.01f : 0.05f) * detail, 4.0f * sweep.slack));
    if (isWide) {
        float gap = lengthOf(offset);
        float along = dot(offset, plane.up);
        plane = along >= 0.995f * gap ? makePlane(plane.up, along)
                                      : makePlane(scaled(offset, 1.0f / gap), gap);
    }
    return makePlane(plane.up, plane.height - sweep.radius + dot(sub(sweep.to, at), plane.up));
}

// Meshes. The search of a tree has a version for the CPU and one for a GPU, and these two functions
// go before and after it.

// In the units of the mesh's own coordinates.
STRUCT(MeshSweep) {
    vec3 from;
    vec3 to;
    float radius; // with the skin
    float skin;   // which even a point with no radius keeps, so that its side is never in doubt
    float reach;  // no triangle that is further from the path matters
    float side;   // 1 or -1 if only the triangles' fronts or backs stop points; else 0
    bool looksBack;
};

// A distance is measured from a triangle's corner, which may be far off.
SHARED float meshRounding(Words tree, float scale) {
    float extent = greater(magnitude(vec3At(tree, TREE_MIN)), magnitude(vec3At(tree, TREE_MAX)));
    return 3e-7f * extent * scale;
}

SHARED float meshGive(Words tree, float scale, float radius) {
    return 0.02f * radius + meshRounding(tree, scale);
}

SHARED MeshSweep enterMesh(Words tree, float scale, float side, Sweep sweep) {
    float skin = 6.0f * sweep.slack + 3.0f * meshRounding(tree, scale);
    MeshSweep scaledDown;
    scaledDown.from = scaled(sweep.from, 1.0f / scale);
    scaledDown.to = scaled(sweep.to, 1.0f / scale);
    scaledDown.radius = (sweep.radius + skin) * (1.0f / scale);
    scaledDown.skin = skin * (1.0f / scale);
    scaledDown.side = side;
    scaledDown.looksBack = sweep.round >= 2 && sweep.round < RETREAT_ROUND;

    // After the first round, a point that only touches the surface has no contact.
    scaledDown.reach = scaledDown.radius + (sweep.round == 0 ? 1.0f : -0.05f) * scaledDown.skin;
    return scaledDown;
}

// `radius` is the MeshSweep's, and `found` has the height of the ball's centre.
SHARED Plane leaveMesh(float scale, float radius, Plane found) {
    return makePlane(found.up, found.height < FAR ? (found.height - radius) * scale : FAR);
}
