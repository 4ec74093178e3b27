// The sources of contacts that parts/collide.glsl walks. A source is a list of colliders, or one
// collider that is compiled in. effect/fuse/colliders.c defines SOURCES and EACH_SOURCE, and sets
// these uniforms. The integers are constants, so the code for other shapes folds away.

#include "parts/fused_dialect.glsl"
#include "parts/orientation.glsl"
#include "parts/surfaces.glsl"
#include "parts/terrain.glsl"
#include "parts/sweeps.glsl"

#include "parts/records.glsl"

uniform float wholeDt;
uniform bool isGeneral;   // false only if no collider turns fast or changes size in this substep
uniform int neededSlices; // 1 unless a collider turns fast in this substep

uniform int kind[SOURCES];
uniform int shapes[SOURCES]; // the table of trees, grids and height maps
uniform int response[SOURCES];
uniform float bounce[SOURCES];
uniform float friction[SOURCES];
uniform float pointRadius[SOURCES];

// Of a list.
uniform int list[SOURCES];
uniform int layers[SOURCES];
uniform int listedKinds[SOURCES];
uniform bool listsBounce[SOURCES]; // each record has its own
uniform bool listsFriction[SOURCES];

// Of one collider. A plane's `rotation` is its normal.
uniform int number[SOURCES];
uniform bool contains[SOURCES];
uniform vec3 size[SOURCES];
uniform float thickness[SOURCES];
uniform int field[SOURCES];
uniform int earlierField[SOURCES]; // of a formula that can change; else NO_DATA
uniform int tree[SOURCES];
uniform float side[SOURCES];
uniform vec3 position[SOURCES];
uniform vec3 rotation[SOURCES];
uniform vec3 earlierPosition[SOURCES];
uniform vec3 earlierRotation[SOURCES];
uniform vec3 earlierSize[SOURCES];
uniform float maxSpeed[SOURCES];
uniform bool isSwept[SOURCES]; // however fast it is
uniform vec3 spin[SOURCES];    // over a whole substep

int slices = 1;

bool isList(int k) {
    return kind[k] >= SHAPE_LIST;
}

Words listedRecord(int k, int index) {
    return recordOf(ivec2(list[k], 0), index);
}

// Motion

// The share of the substep for which the point has been alive.
float lived() {
    return dt < wholeDt ? dt / wholeDt : 1.0;
}

// The least rotation from one unit vector to another.
mat3 swing(vec3 from, vec3 to) {
    vec3 sum = from + to;
    if (dot(sum, sum) < 1e-6)
        return mat3(1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, -1.0);
    return mat3(1.0) + 2.0 * outerProduct(to, from) - outerProduct(sum, sum) * (2.0 / dot(sum, sum));
}

// A plane that turns by more than a right angle at once has jumped. Other axes are not quite square,
// and by their true inverse a carried point keeps its place in them.
Motion ownMotion(int k) {
    vec3 now = rotation[k];
    vec3 earlier = earlierRotation[k];
    if (kind[k] == SHAPE_PLANE)
        return Motion(position[k], earlierPosition[k], now != earlier && dot(now, earlier) > 0.0,
                      swing(normalize(earlier), normalize(now)), spin[k] * lived());

    mat3 axes = orientation(now);
    mat3 turning = transpose(orientation(earlier) * inverse(axes));
    vec3 growth = isGeneral ? growthOf(kind[k], earlierSize[k], size[k]) : vec3(1.0);
    for (int i = 0; i < 3; i++)
        turning[i] = growth == vec3(1.0) ? turning[i] : stretched(axes, growth, turning[i]);
    return Motion(position[k], earlierPosition[k], now != earlier || growth != vec3(1.0), turning,
                  spin[k] * lived());
}

bool isDisplaced(int k) {
    return position[k] != earlierPosition[k] || ownMotion(k).turns;
}

// `index` is a record's, if the source is a list.
bool moves(int k, int index) {
    if (isList(k))
        return hasFlag(listedRecord(k, index), FLAG_MOVES);
    return isDisplaced(k) &&
           (isSwept[k] || distance(position[k], earlierPosition[k]) <= maxSpeed[k] * dt);
}

float span() {
    return max(dt, 1e-12);
}

Motion sourceMotion(int k, int index) {
    return isList(k) ? motionOf(listedRecord(k, index)) : ownMotion(k);
}

// A list's motion spans the whole substep, and not only the point's part of it.
float shareOfMotion(int k, float share) {
    return isList(k) ? share * lived() : share;
}

// While `left` of the point's substep is still to come.
vec3 poseVelocity(int k, int index, vec3 at, float left) {
    if (!moves(k, index))
        return vec3(0.0);

    Motion motion = sourceMotion(k, index);
    vec3 arm = at - motion.position;
    vec3 turned = vec3(0.0);
    if (motion.turns)
        turned = arm - (isGeneral ? inverse(motion.turning) * arm : arm * motion.turning);
    if (slices > 1)
        turned = cross(motion.spin, at - positionBefore(motion, shareOfMotion(k, left)));
    return (motion.position - motion.earlierPosition + turned) / (isList(k) ? wholeDt : span());
}

Shape ownShape(int k, int data) {
    return makeShape(kind[k], contains[k], size[k], thickness[k], ivec2(shapes[k], data));
}

// How far a formula's own change takes its surface at `at` in the substep. Terrain moves straight up
// or down. A distance tells only how its surface moves along the normal.
vec3 formulaShift(int k, vec3 at) {
    Shape shape = ownShape(k, field[k]);
    mat3 axes = orientation(rotation[k]);
    vec3 p = (at - position[k]) * axes;
    float fall = fieldValue(ownShape(k, earlierField[k]), p) - fieldValue(shape, p);
    if (kind[k] == SHAPE_HEIGHT_FORMULA)
        return axes[1] * fall;

    mat3 reach = mat3(max(0.05 * thickness[k], 100.0 * slopAt(p, p)));
    vec3 slope;
    for (int i = 0; i < 3; i++)
        slope[i] = fieldValue(shape, p + reach[i]) - fieldValue(shape, p - reach[i]);
    slope /= 2.0 * reach[0].x;
    return axes * slope * (fall / max(dot(slope, slope), 1e-4));
}

vec3 surfaceVelocity(int k, int index, vec3 at, float left) {
    vec3 velocity = poseVelocity(k, index, at, left);
    if (earlierField[k] == NO_DATA)
        return velocity;

    vec3 own = formulaShift(k, at) / span();
    return length(own) <= maxSpeed[k] ? velocity + own : velocity;
}

// Sweeps

Touch searchList(int k, Probe probe, bool isWanted, int skipped) {
    mat2x4 found = _searchList(uint(list[k]), uint(shapes[k]), probe.from, probe.to,
                               max(pointRadius[k], 0.0) + probe.radius, shareOfMotion(k, probe.share),
                               shareOfMotion(k, probe.left), isWanted ? probe.round : -1,
                               skipped, layers[k], listedKinds[k]);
    return Touch(found[1].w >= 0.0, int(found[1].w), found[1].xyz, Plane(found[0].xyz, found[0].w));
}

Plane sweepMesh(int k, Sweep sweep, bool isWanted) {
    MeshSweep entered = enterMesh(ivec2(shapes[k], tree[k]), size[k].x, side[k], sweep);
    vec4 found = _searchMesh(uint(shapes[k]), tree[k], entered.from, entered.to,
                             isWanted ? entered.radius : -1.0, entered.skin, entered.reach,
                             entered.side, int(entered.looksBack));
    return leaveMesh(size[k].x, entered.radius, Plane(found.xyz, found.w));
}

Touch ownTouch(int k, Probe probe, vec3 start, Plane plane, float give) {
    if (kind[k] != SHAPE_PLANE && rotation[k] != vec3(0.0))
        plane.up = orientation(rotation[k]) * plane.up;
    return makeTouch(probe, 0, start, plane, slopAt(position[k], probe.to), give);
}

// A baked field whose mesh has thin parts has both a field and a tree.
Touch sweepOwn(int k, Probe probe, vec3 start, bool isWanted) {
    float radius = pointRadius[k] + probe.radius;
    if (kind[k] == SHAPE_PLANE) {
        vec3 up = normalize(rotation[k]);
        return ownTouch(k, probe, start, Plane(up, dot(probe.to - position[k], up) - radius), 0.0);
    }

    Sweep sweep = Sweep(start - position[k], probe.to - position[k], radius,
                        slopAt(position[k], start), probe.round, probe.share > 0.0);
    if (rotation[k] != vec3(0.0)) {
        sweep.from = sweep.from * orientation(rotation[k]);
        sweep.to = sweep.to * orientation(rotation[k]);
    }

    Shape shape = ownShape(k, field[k]);
    if (kind[k] < SHAPE_MESH)
        return ownTouch(k, probe, start, sweepConvex(shape, sweep), 0.0);
    if (tree[k] == NO_DATA)
        return ownTouch(k, probe, start, sweepField(shape, sweep), fieldGive(shape));

    Touch touch = ownTouch(k, probe, start, sweepMesh(k, sweep, isWanted),
                           meshGive(ivec2(shapes[k], tree[k]), size[k].x, sweep.radius));
    if (kind[k] == SHAPE_MESH)
        return touch;

    Touch inField = ownTouch(k, probe, start, sweepField(shape, sweep), fieldGive(shape));
    return comesBefore(inField, touch, probe.to) ? inField : touch;
}

// The source's first contact along the path. `skipped` is as for isWanted in parts/records.glsl.
Touch findTouch(int k, Probe probe, bool isWanted, int skipped) {
    if (isList(k))
        return searchList(k, probe, isWanted && _isRunning(), skipped);

    isWanted = isWanted && !(probe.round == STILL_ROUND && moves(k, 0));
    bool isSliced = slices > 1 && moves(k, 0);
    vec3 start = moves(k, 0) ? carried(ownMotion(k), probe.from) : probe.from;
    if (isSliced) {
        if (probe.share < 1.0)
            start = carriedOver(ownMotion(k), probe.from, probe.share);
        probe.to = carriedOver(ownMotion(k), probe.to, probe.left);
    }

    Touch touch = sweepOwn(k, probe, start, isWanted && _isRunning());
    if (isSliced)
        touch = touchBefore(ownMotion(k), touch, probe.left);
    touch.isFound = touch.isFound && isWanted;
    return touch;
}

// Stuck points

// Moves the point with its collider, if that is of this source. One that the host has removed lets
// its points go.
void carryStuck(int k) {
    int index = stuck % (1 << ID_INDEX_BITS) - 1;
    bool isOwn = stuck == number[k];
    if (isList(k)) {
        Words record = listedRecord(k, index);
        bool isThere = intAt(record, RECORD_ID) == stuck;
        isOwn = isThere && (intAt(record, RECORD_LAYERS) & layers[k]) != 0;
        if (kind[k] == SHAPE_WORLD && stuck >= 1 << ID_INDEX_BITS && !isThere)
            stuck = 0;
    }
    if (!isOwn)
        return;

    P = previousP;
    if (isList(k) ? hasFlag(listedRecord(k, index), FLAG_DISPLACED) : isDisplaced(k))
        P = carried(sourceMotion(k, index), previousP);
    if (earlierField[k] != NO_DATA)
        P += formulaShift(k, P);
    vel = surfaceVelocity(k, index, P, 0.0);
}
