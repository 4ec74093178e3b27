// The one routine of all colliders: what a point does on contact.
//
// The point's path runs from where it began the substep, which was free, to P. Each round finds the
// first contact along that path, and the response moves P and vel. That may send the point into
// something else, so the rounds go on until the path is free.
//
// From RETREAT_ROUND on, the point only falls back toward where it began. If moving colliders leave
// it no way back, it stays with the slowest that it has met, and in the end with those at rest. So
// whatever crushes a point passes over it, and the floor holds.
//
// While a collider turns fast, all of that is done for each slice of the substep in turn.

#include "parts/collider_sources.glsl"

uniform bool isSettledAtOnce;   // by the first response
uniform bool isShort;           // all sources are single convex shapes
uniform bool isRepeated[SOURCES]; // it has had its turn, before another operator
uniform bool hasShifted;        // the origin has, since the last substep

const int BOUNCE = 0, STICK = 1, KILL = 2;

// The first place where any source stops the point.
struct Hit {
    int source;
    Touch touch;
};

struct Contact {
    Touch touch;
    float clearance; // the start's height

    int id;
    int response;
    float bounce;
    float friction;
    vec3 surface; // the collider's velocity there
    vec3 spot;    // where it carries a point that sticks, by the end of the substep
};

vec3 began;
vec3 gained; // the velocity that the forces gave in this substep
bool hasHalted = false;

int slicesLeft = 0; // after this one
ivec2 lastMet;  // the source and the record that it has just bounced off
vec3 wall;      // the normal of the last plane that the point rested on
vec2 load;      // the distance and the speed by which that plane pushed it
vec3 anchor;    // how far the slowest collider that it has met would carry it

float shareOfSlices(int count) {
    return float(count) / float(slices);
}

float shareLeft() {
    return slices > 1 ? shareOfSlices(slicesLeft) : 0.0;
}

float sliceSpan() {
    return span() * shareOfSlices(1);
}

// Finding a contact

void offer(int k, Probe probe, inout Hit first, inout float order) {
    Touch touch = findTouch(k, probe, probe.round > 0 || !isRepeated[k],
                            SOURCES == 1 || lastMet.x == k ? lastMet.y : -1);
    if (k == 0 || orderOf(touch, P) < order) {
        order = orderOf(touch, P);
        first = Hit(k, touch);
    }
}

Hit findHit(int round) {
    Probe probe = Probe(began, P, 0.0, slices > 1 ? shareOfSlices(slicesLeft + 1) : 1.0, shareLeft(), round);
    Hit first;
    float order;
#define OFFER(k) offer(k, probe, first, order);
    EACH_SOURCE(OFFER)
    return first;
}

// The part of the path that lies before the plane.
float freePart(Contact c) {
    return clamp(c.clearance / max(c.clearance - c.touch.plane.height, 1e-30), 0.0, 1.0);
}

vec3 contactPoint(Contact c) {
    return mix(c.touch.start, P, freePart(c)) - c.touch.plane.up * min(c.clearance, 0.0);
}

void describe(int k, int source, inout Contact c) {
    if (k > 0 && source != k)
        return;

    Words record = listedRecord(k, c.touch.record);
    c.id = isList(k) ? intAt(record, RECORD_ID) : number[k];
    c.response = response[k];
    c.bounce = listsBounce[k] ? floatAt(record, RECORD_BOUNCE) : bounce[k];
    c.friction = listsFriction[k] ? floatAt(record, RECORD_FRICTION) : friction[k];

    float left = shareLeft();
    c.spot = contactPoint(c);
    if (response[k] == STICK && slices > 1 && moves(k, c.touch.record))
        c.spot = carriedOver(sourceMotion(k, c.touch.record), c.spot, shareOfMotion(k, left));
    c.surface = response[k] == BOUNCE
                    ? surfaceVelocity(k, c.touch.record, P - c.touch.plane.up * c.touch.plane.height, left)
                    : surfaceVelocity(k, c.touch.record, c.spot, 0.0);
}

// Responses

// Pushes out of a plane by `depth` while staying on the wall that the point already rests on, for
// as long as that still carries some of its load. In a crease, this is the exact answer.
vec3 pushBeside(vec3 up, float depth, float carried) {
    if (wall == vec3(0.0))
        return up * depth;

    float cosine = dot(up, wall);
    float relief = min(cosine * depth / max(1.0 - cosine * cosine, 0.01), carried);
    return up * (depth + cosine * relief) - wall * relief;
}

void signal(Contact c, float since) {
    hitP = contactPoint(c);
    hitN = c.touch.plane.up;
    hitSince = slices > 1 ? since + shareOfSlices(slicesLeft) * dt : since;
}

void halt(Contact c) {
    signal(c, (1.0 - freePart(c)) * dt * shareOfSlices(1));
    P = c.spot;
    hasHalted = true;
    if (c.response == KILL) {
        kill();
        return;
    }

    vel = c.surface;
    stuck = c.id;
}

void rebound(Contact c) {
    vec3 up = c.touch.plane.up;
    float height = c.touch.plane.height;
    vec3 relative = vel - c.surface;

    // The acceleration is taken as constant over the substep. That gives the speed at the moment
    // of impact, and the time since.
    float rise = dot(relative, up);
    float pull = min(dot(gained, up), 0.0) / span();
    float impact = sqrt(max(rise * rise - 2.0 * pull * height, 0.0));
    float since = min(-2.0 * height / max(impact - rise, 1e-12), sliceSpan());

    // A point that slides along a curve meets it at a shallow angle in every substep.
    float weight = length(gained);
    if (rise < 0.0 && impact > 2.0 * weight + 1e-4 &&
        (c.clearance > 0.1 * -height || impact > 0.25 * length(relative)))
        signal(c, since);

    // A hop shorter than two substeps would only shiver, so the point rests instead.
    float back = c.bounce * impact;
    bool hops = rise < 0.0 && back > weight;
    float kick = hops ? back + pull * since - rise : max(-rise, 0.0);
    float lift = hops ? (back + 0.5 * pull * since) * since - height : -height;
    if (hops)
        wall = vec3(0.0);

    relative += pushBeside(up, kick, load.y);
    P += pushBeside(up, lift, load.x);
    wall = hops ? vec3(0.0) : up;
    load = vec2(lift, kick);

    // Friction also takes back its share of the sliding since the impact, or else a point would
    // creep down a slope that should hold it.
    if (c.friction > 0.0) {
        vec3 slide = relative - up * dot(relative, up);
        vec3 moved = P - c.touch.start;
        float grip = min(c.friction * kick / max(length(slide), 1e-12), 1.0);
        P -= (moved - up * dot(moved, up)) * (grip * since / sliceSpan());
        relative -= slide * grip;
    }
    vel = c.surface + relative;
    stuck = 0;
}

// A point that bounces has only run out of rounds, and keeps its speed. One that rests or cannot
// move is wedged, and soon stops.
void fallBack(Contact c, int round) {
    vec3 up = c.touch.plane.up;
    if (round == SLIDE_ROUND) {
        P -= up * c.touch.plane.height;
        return;
    }

    float slop = slopAt(P, P);
    vec3 start = round == ANCHOR_ROUND ? began + anchor : c.touch.start;
    bool rests = round > RETREAT_ROUND || wall != vec3(0.0) || c.clearance < slop;
    P = mix(start, P, rests ? 0.0 : 0.5 * freePart(c));

    // Being carried along rounds a little in each substep, and that must not add up.
    if (start != began && round < SLIDE_ROUND)
        P += up * clamp(-c.clearance, 0.0, slop);

    vec3 surface = (start - began) / sliceSpan();
    if (rests)
        vel = distance(vel, surface) > 2.0 * length(gained) ? mix(surface, vel, 0.5) : surface;
}

// Returns the next round, or -1 if the point needs none.
int collide(int round) {
    Hit hit = findHit(round);
    if (!hit.touch.isFound)
        return -1;

    Contact c;
    c.touch = hit.touch;
    c.clearance = clearanceOf(c.touch, P);
#define DESCRIBE(k) describe(k, hit.source, c);
    EACH_SOURCE(DESCRIBE)

    vec3 carriedBy = c.touch.start - began;
    if (round == 0 || dot(carriedBy, carriedBy) < dot(anchor, anchor))
        anchor = carriedBy;
    lastMet = ivec2(hit.source, round < RETREAT_ROUND ? hit.touch.record : -1);

    if (c.response != BOUNCE)
        halt(c);
    else if (round < RETREAT_ROUND)
        rebound(c);
    else
        fallBack(c, round);
    return c.response == BOUNCE && round < STILL_ROUND ? round + 1 : -1;
}

// A shift of the origin rounds positions anew, which can put a point that rests on a mesh behind
// it. So its path then begins a little back, against the forces that hold it there.
vec3 beginning() {
    if (!hasShifted || gained == vec3(0.0))
        return previousP;
    return previousP - normalize(gained) * slopAt(previousP, previousP);
}

// `isPeeled` takes the first round out of the loop, which is quicker but doubles the code.
void collideInSlice(bool isPeeled) {
    lastMet = ivec2(0, -1);
    wall = anchor = vec3(0.0);
    load = vec2(0.0);

    int round = isPeeled || isSettledAtOnce ? collide(0) : 0;
    while (round >= 0 && !isSettledAtOnce)
        round = collide(round);
}

// A point keeps to its path until a collider changes its velocity.
void collideInSlices() {
    vec3 entering = vel;
    vec3 goal = P;
    slices = isGeneral ? neededSlices : 1;
    for (slicesLeft = slices - 1; slicesLeft >= 0 && !hasHalted; slicesLeft--) {
        if (slices > 1) {
            began = slicesLeft < slices - 1 ? P : began;
            P = vel == entering ? goal - (goal - previousP) * shareOfSlices(slicesLeft)
                                : P + vel * sliceSpan();
        }
        collideInSlice(false);
    }
    slices = 1;
}

void main() {
    // A point may have stuck in this very substep, to a collider before another operator.
    bool hasJustStuck = isRepeated[SOURCES - 1] && hitN != vec3(0.0);
    if (stuck != 0 && !hasJustStuck) {
#define CARRY(k) if (!isRepeated[k]) carryStuck(k);
        EACH_SOURCE(CARRY)
    }
    if (stuck != 0 && !hasJustStuck)
        return;

    vec3 entering = vel;
    gained = vel - previousVel - _pushed;
    began = beginning();

    // Where there is little to do, slices would double the time, so there is code without them too.
    // Elsewhere only the form of the pass that is not general has that, if it is not too long to lower twice.
    if (isShort || isSettledAtOnce ? !isGeneral || neededSlices == 1 : !isGeneral && SOURCES <= 4)
        collideInSlice(isShort);
    else
        collideInSlices();
    _pushed += vel - entering;
}
