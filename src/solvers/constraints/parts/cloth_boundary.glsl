// What a cloth needs of colliders, beyond what any particle does. This is compiled in after
// parts/collide.glsl, and its uniforms are the solver's results: see spokes.h.
//
// A corner, a tip or an edge must not come up between the points. So each point finds the place on the
// colliders that stands highest beneath the triangles around it, by probing from above them. If that
// place is through a triangle, the point takes its share of lifting the triangle clear, as the other
// two corners do. While that place is near, `collider_side.x` is the side of the cloth that is free: 1
// or -1, by the order of the spokes. So a rail that is thinner than a substep's fall cannot get through.
// Its y is the triangle to try next.
//
// Nor must a pole slip in through a hem or a fold. The solver finds the `edge_push` against that, from
// each point's `collider_offset` and how far that place is to move, its `collider_shift`: see
// parts/edge_contact.glsl. Among many poles, the nearest need not be the one that an edge meets. So where
// that is in doubt, a ball is swept along the edge from each end.
//
// Colliders act between solves, so all the folds that a fast cloth drives into a floor during one would
// be pressed into a plane, and tangle. So each point tells the solver of the surface that lies ahead of
// it. `collider_backstop` has that surface's normal, and how far the point may move against it.

// In sizes, and as in spokes.h.
const float CORE_DEPTH = 0.04;
const float WIDEST_GAP = 0.3;

#include "parts/edge_contact.glsl"

uniform float fan_size;
uniform mat3 spokes_a;
uniform mat3 spokes_b;
uniform mat3 spokes_c;
uniform vec3 edge_push;
uniform vec3 edge_normal;
uniform float doubtful_spokes;
uniform mat3 travels_a;
uniform mat3 travels_b;
uniform mat3 travels_c;

// Sizes above the cloth, from which a probe looks down: for the highest peak, and beneath one triangle.
const float LIFT = 1.5;
const float LOW_LIFT = 0.7;

// In sizes. A place that is further to the side is under other triangles, or beyond the hem.
const float MOST_OFFSET = 0.15;

// In sizes. A place that was further through when the substep began belongs on that side. The second is
// for one that lies over the point or its edges, as a pole within a fold does.
const float MOST_POKE = 0.25;
const float MOST_POKE_OVERHEAD = 0.1;

// In sizes, how far behind the surface its backstop is. Slow cloth never reaches that.
const float BACKSTOP_DEPTH = 0.1;

// The nearest place on the colliders.
struct Peak {
    Hit hit;
    vec3 at;
    float distance;
};

// A plane or a container has nothing that could come between points.
bool canPoke(int k) {
    return kind[k] != SHAPE_PLANE && !contains[k] && response[k] != KILL;
}

// Terrain answers a probe with the slope beneath it. If that passes over a summit, this finds the summit.
Touch touchOnSummit(int k, Probe probe, Touch touch) {
    Shape shape = ownShape(k, field[k]);
    mat3 axes = orientation(rotation[k]);
    vec3 p = (probe.to - position[k]) * axes;
    float radius = probe.radius + pointRadius[k];
    vec3 offset = touch.plane.up * axes * (radius + touch.plane.height);
    if (!(touch.isFound && offset.y > 0.0 && fieldValue(shape, p - offset) > 0.02 * fan_size))
        return touch;

    offset = vec3(0.0, fieldValue(shape, p), 0.0);
    for (float spacing = radius; spacing > 0.02 * radius; spacing *= 0.1)
        offset = refineColumn(shape, p, spacing, offset);
    touch.plane = Plane(axes * normalize(offset), length(offset) - radius);
    return touch;
}

void feel(int k, Probe probe, inout Hit deepest, bool seeksPeak) {
    Touch touch = findTouch(k, probe, true, -1);
    if (seeksPeak && (kind[k] == SHAPE_HEIGHT_MAP || kind[k] == SHAPE_HEIGHT_FORMULA))
        touch = touchOnSummit(k, probe, touch);
    if (touch.isFound && touch.plane.height < deepest.touch.plane.height)
        deepest = Hit(k, touch);
}

Hit noHit(vec3 from) {
    return Hit(0, Touch(false, 0, from, Plane(vec3(0.0), 0.0)));
}

Contact contactWith(Hit hit) {
    Contact c;
    c.touch = hit.touch;
    c.clearance = 0.0;
#define DESCRIBE_HIT(k) describe(k, hit.source, c);
    EACH_SOURCE(DESCRIBE_HIT)
    return c;
}

Peak nearestPeak(vec3 from, float reach) {
    Probe probe = Probe(from, from, reach, 0.0, 0.0, 0);
    Hit deepest = noHit(from);
#define FEEL_FOR_PEAK(k) if (canPoke(k)) feel(k, probe, deepest, true);
    EACH_SOURCE(FEEL_FOR_PEAK)
    float apart = reach + deepest.touch.plane.height;
    return Peak(deepest, from - deepest.touch.plane.up * apart, apart);
}

vec3 spoke(int i) {
    return i < 3 ? spokes_a[i % 3] : i < 6 ? spokes_b[i % 3] : spokes_c[i % 3];
}

vec3 farTravel(int i) {
    return i < 3 ? travels_a[i % 3] : i < 6 ? travels_b[i % 3] : travels_c[i % 3];
}

void offerToEdge(int k, Probe probe, inout Touch first) {
    Touch touch = findTouch(k, probe, true, -1);
    if (orderOf(touch, probe.to) < orderOf(first, probe.to))
        first = touch;
}

// Gives an end the first place that a ball meets on its way from there.
EdgeEnd sweepFrom(EdgeEnd end, vec3 to, float radius) {
    Probe probe = Probe(end.start, to, radius, 0.0, 0.0, 0);
    Touch first = noHit(to).touch;
#define OFFER_TO_EDGE(k) if (canPoke(k)) offerToEdge(k, probe, first);
    EACH_SOURCE(OFFER_TO_EDGE)

    vec3 centre = mix(first.start, to, clamp(orderOf(first, to), 0.0, 1.0));
    end.up = first.plane.up;
    end.place = centre - end.up * (radius + min(clearanceOf(first, to), 0.0));
    return end;
}

// The edges are as they were when the substep began, but moved on with the collider.
EdgeContacts sweepEdges(vec3 solved, vec3 shift, int doubtful) {
    EdgeContacts met = EdgeContacts(edge_push, edge_normal, WIDEST_GAP * fan_size);
    EdgeEnd own = EdgeEnd(previousP + shift, vec3(0.0), vec3(0.0), solved - previousP - shift);
    bool isFar = false;
    for (int left = doubtful; left != 0;) {
        int i = findLSB(left);
        EdgeEnd far = EdgeEnd(solved + spoke(i) - farTravel(i), vec3(0.0), vec3(0.0), farTravel(i));
        float radius = 0.1 * fan_size + max(length(own.travel), length(far.travel));
        EdgeEnd found = sweepFrom(isFar ? far : own, isFar ? own.start : far.start, radius);
        bool isFound = found.up != vec3(0.0);
        if (isFar && isFound)
            met = addEdge(met, own, found, fan_size);
        if (!isFar)
            own = found;

        isFar = isFound && !isFar;
        left &= isFar ? left : left - 1;
    }
    return met;
}

// A place on the triangles around the point, measured from the point.
struct Witness {
    vec3 at;
    vec3 weights; // of the triangle's corners, the point's first
    vec3 area;
};

// Seen along `up`, so that a deep place is not taken for one to the side.
Witness witnessOf(vec3 place, vec3 up) {
    Witness best = Witness(vec3(0.0), vec3(1.0, 0.0, 0.0), vec3(0.0));
    float least = FAR;
    place -= up * dot(place, up);
    for (int i = 0; i < 8; i++) {
        vec3 a = spoke(i);
        vec3 b = spoke(i + 1);
        float area = dot(cross(a, b), up);
        vec2 along = max(vec2(dot(cross(place, b), up), dot(cross(a, place), up)) / area, 0.0);
        along /= max(along.x + along.y, 1.0);

        vec3 at = a * along.x + b * along.y;
        float offset = distance(at - up * dot(at, up), place);
        if (area * area > 0.01 * dot(a, a) * dot(b, b) && offset < least) {
            least = offset;
            best = Witness(at, vec3(1.0 - along.x - along.y, along), cross(a, b));
        }
    }
    return best;
}

vec3 direction(vec3 v) {
    return v / max(length(v), 1e-18);
}

bool isBlocked(vec3 to) {
    began = P;
    P = to;
    lastMet = ivec2(0, -1);
    bool isFound = findHit(1).touch.isFound;
    P = began;
    return isFound;
}

// The contact does not bounce, and one that sticks only grips.
void pushOff(Contact c, vec3 up, float lift) {
    vec3 relative = vel - c.surface;
    float kick = clamp(-dot(relative, up), 0.0, 2.0 * lift / span());
    vec3 slide = relative - up * dot(relative, up);
    float friction = c.response == STICK ? 10.0 : c.friction;
    float grip = min(friction * kick / max(length(slide), 1e-12), 1.0);

    vec3 to = P + up * lift - slide * (0.5 * grip * span());
    if (isBlocked(to))
        return;

    collider_offset += to - P;
    P = to;
    vel += up * kick - slide * grip;
    _pushed += up * kick - slide * grip;
}

// How far the point is to rise, if the peak is through one of its triangles; else 0.
float liftOverPeak(Peak peak, vec3 solved, float side, vec3 shift, EdgeContacts edges) {
    vec3 up = peak.hit.touch.plane.up;
    vec3 place = peak.at - solved;
    Witness over = witnessOf(place, up);
    float depth = dot(place - over.at, up);
    float offset = distance(place - up * depth, over.at);
    bool isOverhead = dot(up, collider_offset) < 0.0 || dot(up, edges.push) < 0.0;
    float most = isOverhead ? MOST_POKE_OVERHEAD : MOST_POKE;
    if (dot(up, edges.normal) < -0.6)
        return 0.0; // it would take an edge through what that is beside
    if (!(peak.hit.touch.isFound && depth + dot(solved - previousP - shift, up) < most * fan_size))
        return 0.0;
    if (offset < 0.5 * fan_size && depth > -0.5 * fan_size)
        collider_side.x = side;

    // On a flat collider the point is already as high as the place, and so has no share.
    float share = over.weights.x / dot(over.weights, over.weights);
    float lift = min(depth * share, dot(place, up)) - dot(P - solved, up);
    bool isThrough = offset < MOST_OFFSET * fan_size && depth > 0.0 &&
                     lift > 1e-3 * fan_size + 20.0 * slopAt(P, P);
    return isThrough ? lift : 0.0;
}

// The probes, in their order. The first is from the point. Two are from either side of where the cloth
// was, and the one that has more room is on the free side, unless that is known. The next is from above
// the triangle that is over their find. There may be more peaks, so the last is from above each triangle
// that has a doubtful edge, and above one other in its turn.
const int AT_POINT = 0, FRONT = 1, BACK = 2, OVER_PEAK = 3, OVER_TRIANGLE = 4;

void clearPeaks(vec3 solved, float side, int turn, int doubtful, EdgeContacts edges) {
    vec3 normal = vec3(0.0);
    for (int i = 0; i < 8; i++)
        normal += cross(spoke(i), spoke(i + 1));
    normal = direction(normal);

    float lift = LIFT * fan_size;
    float reach = lift + 0.5 * fan_size + distance(solved, previousP);
    vec3 offset = normal * (side < 0.0 ? -lift : lift);
    Peak peak = Peak(noHit(P), P, -FAR);
    int triangle = -1;
    int untried = (1 << turn | doubtful | doubtful >> 1) & 0xff;
    for (int probe = AT_POINT; probe <= OVER_TRIANGLE; probe++) {
        Peak found = nearestPeak(probe == AT_POINT ? P : previousP + offset, reach);
        Contact c = contactWith(found.hit);
        vec3 up = c.touch.plane.up;
        float rise = 0.0;
        if ((probe == FRONT || probe == BACK) && found.distance > peak.distance) {
            peak = found;
            side = sign(dot(offset, normal));
        }

        if (probe == AT_POINT) {
            if (!found.hit.touch.isFound)
                break;
            collider_offset = up * (found.distance + CORE_DEPTH * fan_size);
            collider_shift = c.surface * wholeDt;
            up = direction(edges.push);
            rise = dot(edges.push - (P - solved), up);
            probe = side == 0.0 ? probe : FRONT;
        } else if (probe == FRONT) {
            offset = -offset;
        } else if (probe == BACK) {
            if (!peak.hit.touch.isFound)
                break;
            Witness over = witnessOf(peak.at - solved, normal);
            offset = over.at + direction(over.area) * (side * lift);
        } else {
            rise = liftOverPeak(found, solved, side, c.surface * span(), edges);
            if (triangle == turn)
                collider_side.y = float(rise > 0.0 ? turn : (turn + 1) % 8);

            triangle = findLSB(untried);
            probe = untried != 0 ? OVER_PEAK : OVER_TRIANGLE;
            untried &= untried - 1;
            vec3 a = spoke(triangle);
            vec3 b = spoke(triangle + 1);
            offset = (a + b) / 3.0 + direction(cross(a, b)) * (LOW_LIFT * side * fan_size);
        }

        if (rise > 1e-3 * fan_size)
            pushOff(c, up, rise);
    }
}

// The surface that the point is heading for, or else one that it is beside.
vec4 findBackstop() {
    Hit hit = noHit(P);
    Probe probe = Probe(P, P + vel * (1.5 * wholeDt), 0.0, 0.0, 0.0, 0);
    while (true) {
#define FEEL_AHEAD(k) if (response[k] == BOUNCE) feel(k, probe, hit, false);
        EACH_SOURCE(FEEL_AHEAD)
        if (hit.touch.isFound || probe.radius > 0.0)
            break;
        probe = Probe(P, P, fan_size, 0.0, 0.0, 0);
    }
    if (!hit.touch.isFound)
        return vec4(0.0);

    vec3 up = hit.touch.plane.up;
    float height = hit.touch.plane.height + probe.radius + dot(P - probe.to, up);
    float receding = max(-dot(contactWith(hit).surface, up), 0.0) * wholeDt;
    return vec4(up, max(height, 0.0) + receding + BACKSTOP_DEPTH * fan_size);
}

void main() {
    // A point that its backstop has halted still strikes the collider as fast as it came.
    vec3 solved = P;
    vec3 up = collider_backstop.xyz;
    if (dot(solved - previousP, up) + collider_backstop.w < 0.5 * BACKSTOP_DEPTH * fan_size)
        vel += up * min(dot(previousVel - vel, up), 0.0);
    respond();

    vec2 remembered = collider_side;
    vec3 shift = collider_shift;
    collider_side = vec2(0.0);
    collider_offset = collider_shift = vec3(0.0);
    collider_backstop = vec4(0.0);
    if (!(fan_size > 0.0) || stuck != 0)
        return;

    int pokers = 0;
#define COUNT_POKERS(k) pokers += !canPoke(k) ? 0 : kind[k] < SHAPE_MESH ? 1 : 2;
    EACH_SOURCE(COUNT_POKERS)

    // One convex shape leaves nothing in doubt. With very many sources, the sweeps would make too much code.
    int doubtful = pokers > 1 && SOURCES <= 8 ? int(doubtful_spokes) : 0;
    if (pokers > 0)
        clearPeaks(solved, remembered.x, int(remembered.y), doubtful, sweepEdges(solved, shift, doubtful));
    collider_backstop = findBackstop();
}
