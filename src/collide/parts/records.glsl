// What happens before and after a sweep: the collider's motion, its axes, and the choice among
// contacts. See collide/dialect.h.

// A collider's motion during a substep.
STRUCT(Motion) {
    vec3 position; // at the end
    vec3 earlierPosition;
    bool turns;   // or grows
    mat3 turning;
    vec3 spin; // the axis times the angle, which may be of several turns
};

// A point's path through the substep, or through a slice of it.
STRUCT(Probe) {
    vec3 from;
    vec3 to;
    float radius; // which adds to each record's own
    float share;  // of the substep that is left at the start of the path; 0 to only find a wall
    float left;   // and at its end
    int round;
};

// Where a collider stops a point.
STRUCT(Touch) {
    bool isFound;
    int record;
    vec3 start; // of the path, as the collider sees it
    Plane plane;
};

SHARED Words recordOf(Words list, int index) {
    return wordsFrom(list, LIST_RECORDS + index * RECORD_WORDS);
}

SHARED bool hasFlag(Words record, int flag) {
    return (intAt(record, RECORD_FLAGS) & flag) != 0;
}

SHARED mat3 mat3At(Words words, int index) {
    return mat3(vec3At(words, index), vec3At(words, index + 3), vec3At(words, index + 6));
}

SHARED Motion motionOf(Words record) {
    Motion motion;
    motion.position = vec3At(record, RECORD_POSITION);
    motion.earlierPosition = vec3At(record, RECORD_EARLIER_POSITION);
    motion.turns = hasFlag(record, FLAG_TURNS);
    motion.turning = mat3At(record, RECORD_TURNING);
    motion.spin = vec3At(record, RECORD_SPIN);
    return motion;
}

// What a shape's coordinates scale with, along each of its axes.
SHARED vec3 extentOf(int kind, vec3 size) {
    if (kind == SHAPE_BOX || kind == SHAPE_HEIGHT_MAP)
        return size;
    return vec3(size.x, kind == SHAPE_CAPSULE ? size.x + 0.5f * size.y : size.x, size.x);
}

// The factors by which a shape grows in a substep. More than fourfold is a jump, and counts as none.
SHARED vec3 growthOf(int kind, vec3 earlierSize, vec3 size) {
    vec3 none = vec3(1.0f, 1.0f, 1.0f);
    if (kind == SHAPE_PLANE || kind == SHAPE_HEIGHT_FORMULA)
        return none;

    vec3 growth = divided(extentOf(kind, size), extentOf(kind, earlierSize));
    bool isGradual = growth.x > 0.25f && growth.y > 0.25f && growth.z > 0.25f && magnitude(growth) < 4.0f;
    return isGradual ? growth : none;
}

// Stretches a vector along a collider's axes.
SHARED vec3 stretched(mat3 axes, vec3 growth, vec3 v) {
    vec3 local = untransformed(axes, v);
    return transformed(axes, vec3(local.x * growth.x, local.y * growth.y, local.z * growth.z));
}

// Where the collider would have taken a point that was fixed to it.
SHARED vec3 carried(Motion motion, vec3 earlier) {
    if (!motion.turns)
        return add(earlier, sub(motion.position, motion.earlierPosition));
    return add(motion.position, transformed(motion.turning, sub(earlier, motion.earlierPosition)));
}

// Turns a vector by a share of the spin. The quaternion's parts are the numerator and denominator of a
// Pade approximant to the tangent, which is within 1e-4 radians and far less code than two sines.
SELDOM vec3 spun(vec3 spin, vec3 v, float share) {
    float angle = greater(lengthOf(spin), 1e-18f);
    float h = 0.5f * share * angle;
    h -= 3.14159265f * floorf(h * 0.31830989f + 0.5f);
    vec3 axis = scaled(spin, h * (945.0f + h * h * (h * h - 105.0f)) / angle);
    float w = 945.0f + h * h * (15.0f * h * h - 420.0f);
    vec3 once = cross(axis, v);
    return addScaled(v, addScaled(cross(axis, once), once, w), 2.0f / (dot(axis, axis) + w * w));
}

// Where the collider is while `left` of the substep is still to come.
SHARED vec3 positionBefore(Motion motion, float left) {
    return addScaled(motion.position, sub(motion.earlierPosition, motion.position), left);
}

// As `carried`, from such a moment after the start.
SHARED vec3 carriedOver(Motion motion, vec3 p, float left) {
    if (left <= 0.0f)
        return p;
    return add(motion.position, spun(motion.spin, sub(p, positionBefore(motion, left)), left));
}

// A sweep sees a collider as it is at the end of the substep. This takes what it found back to the
// end of a slice.
SHARED Touch touchBefore(Motion motion, Touch touch, float left) {
    if (left > 0.0f) {
        touch.plane.up = spun(motion.spin, touch.plane.up, -left);
        touch.start = add(positionBefore(motion, left),
                          spun(motion.spin, sub(touch.start, motion.position), -left));
    }
    return touch;
}

// A few times the rounding error of a distance from a collider at `position`.
SHARED float slopAt(vec3 position, vec3 at) {
    return 1e-6f * (1.0f + magnitude(position) + magnitude(at));
}

// The start's height.
SHARED float clearanceOf(Touch touch, vec3 to) {
    return touch.plane.height - dot(sub(to, touch.start), touch.plane.up);
}

// In the first round, a point that just touches the surface has a contact. Later ones pass over a
// little of the shape's `give`, and in the last a point may stay that deep, or as deep as it began.
SHARED Touch makeTouch(Probe probe, int record, vec3 start, Plane plane, float slop, float give) {
    Touch touch;
    touch.record = record;
    touch.start = start;
    touch.plane = makePlane(plane.up, lesser(plane.height, 0.0f));
    touch.isFound = plane.height <= (probe.round == 0 ? slop : -slop - 0.02f * give);
    if (probe.round >= RETREAT_ROUND)
        touch.isFound = touch.isFound && plane.height < lesser(clearanceOf(touch, probe.to), -give);
    return touch;
}

// The part of the path before a contact. Of two that a point starts in, the deeper comes first.
SHARED float orderOf(Touch touch, vec3 to) {
    float clearance = clearanceOf(touch, to);
    float height = touch.plane.height;
    float order = clearance > 0.0f ? clearance / (clearance - height) : height;
    return touch.isFound ? order : FAR;
}

// The rest is for the two walks of a list.

// `skipped` is the record that the point has just bounced off. If that is convex, the point is free
// of it.
SHARED bool isWanted(Words record, int layers, int round, bool isSkipped) {
    return (intAt(record, RECORD_LAYERS) & layers) != 0 &&
           !(round == STILL_ROUND && hasFlag(record, FLAG_MOVES)) &&
           !(isSkipped && intAt(record, RECORD_SHAPE) <= SHAPE_BOX &&
             !hasFlag(record, FLAG_CONTAINS));
}

SHARED int sliceAt(Words list, int axis, float coordinate) {
    float slice = (coordinate - floatAt(list, LIST_SLICE_START + axis)) *
                  floatAt(list, LIST_SLICE_SCALE + axis);
    return toInt(clamp(slice, 0.0f, toFloat(intAt(list, LIST_SLICES) - 1)));
}

// `end` is 0 for the mask of colliders that have begun by a slice, and 1 for those that have not
// ended before it.
SHARED int maskAt(Words list, int axis, int end, int slice) {
    return intAt(list, LIST_MASKS) +
           ((2 * axis + end) * intAt(list, LIST_SLICES) + slice) * intAt(list, LIST_MASK_WORDS);
}

SHARED Shape shapeOf(Words record, Words shapes) {
    int kind = intAt(record, RECORD_SHAPE);
    return makeShape(kind, hasFlag(record, FLAG_CONTAINS), vec3At(record, RECORD_SIZE), 0.0f,
                     kind > SHAPE_MESH ? wordsFrom(shapes, intAt(record, RECORD_FIELD)) : shapes);
}

SHARED vec3 startOf(Words record, Probe probe) {
    if (!hasFlag(record, FLAG_MOVES))
        return probe.from;

    Motion motion = motionOf(record);
    return probe.share < 1.0f ? carriedOver(motion, probe.from, probe.share)
                              : carried(motion, probe.from);
}

SHARED vec3 endOf(Words record, Probe probe) {
    if (!hasFlag(record, FLAG_MOVES))
        return probe.to;
    return carriedOver(motionOf(record), probe.to, probe.left);
}

SHARED Sweep enterRecord(Words record, Probe probe, vec3 start) {
    vec3 position = vec3At(record, RECORD_POSITION);
    Sweep sweep;
    sweep.from = sub(start, position);
    sweep.to = sub(endOf(record, probe), position);
    if (hasFlag(record, FLAG_ROTATED)) {
        sweep.from = untransformed(mat3At(record, RECORD_AXES), sweep.from);
        sweep.to = untransformed(mat3At(record, RECORD_AXES), sweep.to);
    }
    sweep.radius = probe.radius + floatAt(record, RECORD_POINT_RADIUS);
    sweep.slack = slopAt(position, start);
    sweep.round = probe.round;
    sweep.isBall = probe.share > 0.0f;
    return sweep;
}

SHARED Touch leaveRecord(Words list, int index, Probe probe, vec3 start, Plane plane, float give) {
    Words record = recordOf(list, index);
    if (hasFlag(record, FLAG_ROTATED))
        plane.up = transformed(mat3At(record, RECORD_AXES), plane.up);

    float slop = slopAt(vec3At(record, RECORD_POSITION), probe.to);
    if (!hasFlag(record, FLAG_MOVES))
        return makeTouch(probe, index, start, plane, slop, give);

    probe.to = endOf(record, probe);
    return touchBefore(motionOf(record), makeTouch(probe, index, start, plane, slop, give),
                       probe.left);
}

// A tie goes to the earlier record.
SHARED bool comesBefore(Touch touch, Touch best, vec3 to) {
    if (!touch.isFound || !best.isFound)
        return touch.isFound;

    float order = orderOf(touch, to);
    return order < orderOf(best, to) || (order == orderOf(best, to) && touch.record < best.record);
}
