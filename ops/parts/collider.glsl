// What all colliders share: their parameters, their motion, and what a point does on contact.
//
// A collider defines the functions that are declared below. It sweeps the path from where the point
// began the substep, which was free, to P, and the response moves P and vel. That may send the
// point into something else, so the colliders of a system take turns for a few rounds, and in the
// last a point that is still not free falls back toward where it began.

/// What a particle does when it hits the collider.
/// @choices bounce stick kill
uniform int response = 0;

/// Restitution: the fraction of the speed into the surface that a particle rebounds with.
/// @min 0 @max 1
uniform float bounce = 0.5;

/// The friction coefficient: the most sliding speed lost for each unit of speed change along the
/// normal.
/// @min 0
uniform float friction = 0.0;

/// A particle's collision radius: how far its centre stays from the surface.
/// @unit m @min 0
uniform float point_radius = 0.0;

/// A collider that moves faster than this counts as teleported, and does not push the particles in
/// its path.
/// @unit m/s @min 0
uniform float max_speed = 200.0;

/// @result
uniform vec3 earlierPosition;

/// Its number from 1, the count of colliders, the round and the count of rounds.
/// @result
uniform ivec4 schedule;

const int BOUNCE = 0, STICK = 1, KILL = 2;
const int DESCRIBING = -1; // as the round

// Whether the surface is in the way. If so, the plane that stands for it: the unit normal toward the
// free side, and how far `to` is above it.
bool sweep(vec3 from, vec3 to, out vec3 up, out float height);

// Whether one response always frees a point.
bool isConvex();

// How deep a point may be left.
float give();

// Whether it has turned during the substep, and how.
bool turns();
mat3 turning();

// For drawing: its axes, and where a point of the template that sim/colliders.c makes lies in
// them, with the field's value there.
mat3 axes();
vec4 outline(vec3 unit);

float largest(vec3 v) {
    return max(max(v.x, v.y), v.z);
}

// A few times the rounding error of a distance.
float slop(vec3 at) {
    return 1e-6 * (1.0 + largest(abs(position)) + largest(abs(at)));
}

bool movesOrJumps() {
    return position != earlierPosition || turns();
}

bool moves() {
    return movesOrJumps() && distance(position, earlierPosition) <= max_speed * dt;
}

// Where the collider would have taken a point that was fixed to it.
vec3 carried(vec3 earlier, bool hasMoved) {
    if (!hasMoved)
        return earlier;
    if (!turns())
        return earlier + (position - earlierPosition);
    return position + turning() * (earlier - earlierPosition);
}

float span() {
    return max(dt, 1e-12);
}

vec3 surfaceVelocity(vec3 at) {
    if (!moves())
        return vec3(0.0);

    vec3 arm = at - position;
    return (position - earlierPosition + (turns() ? arm - arm * turning() : vec3(0.0))) / span();
}

// Pushes out of a plane by `depth` while staying on the wall that the point already rests on, for
// as long as that still carries some of its `load`. In a crease, this is the exact answer.
vec3 pushBeside(vec3 up, float depth, float load) {
    if (_wall == vec3(0.0))
        return up * depth;

    float cosine = dot(up, _wall);
    float relief = min(cosine * depth / max(1.0 - cosine * cosine, 0.01), load);
    return up * (depth + cosine * relief) - _wall * relief;
}

struct Contact {
    vec3 start; // of the path, as the collider sees it
    vec3 up;
    float height;
    float clearance; // the start's height
    vec3 gained;     // the velocity that the forces gave in this substep
};

// The part of the path that lies before the plane.
float freePart(Contact c) {
    return clamp(c.clearance / max(c.clearance - c.height, 1e-30), 0.0, 1.0);
}

vec3 contactPoint(Contact c) {
    return mix(c.start, P, freePart(c)) - c.up * min(c.clearance, 0.0);
}

void signal(Contact c, float since) {
    hitP = contactPoint(c);
    hitN = c.up;
    hitSince = since;
}

void halt(Contact c) {
    signal(c, (1.0 - freePart(c)) * dt);
    P = hitP;
    if (response == KILL) {
        kill();
        return;
    }

    vel = surfaceVelocity(P);
    stuck = schedule.x;
}

void rebound(Contact c) {
    vec3 surface = surfaceVelocity(P - c.up * c.height);
    vec3 relative = vel - surface;

    // The acceleration is taken as constant over the substep. That gives the speed at the moment
    // of impact, and the time since.
    float rise = dot(relative, c.up);
    float pull = min(dot(c.gained, c.up), 0.0) / span();
    float impact = sqrt(max(rise * rise - 2.0 * pull * c.height, 0.0));
    float since = min(-2.0 * c.height / max(impact - rise, 1e-12), span());

    // A point that slides along a curve meets it at a shallow angle in every substep.
    float weight = length(c.gained);
    if (rise < 0.0 && impact > 2.0 * weight + 1e-4 &&
        (c.clearance > 0.1 * -c.height || impact > 0.25 * length(relative)))
        signal(c, since);

    // A hop shorter than two substeps would only shiver, so the point rests instead.
    float back = bounce * impact;
    bool hops = rise < 0.0 && back > weight;
    float kick = hops ? back + pull * since - rise : max(-rise, 0.0);
    float lift = hops ? (back + 0.5 * pull * since) * since - c.height : -c.height;
    if (hops)
        _wall = vec3(0.0);

    relative += pushBeside(c.up, kick, _load.y);
    P += pushBeside(c.up, lift, _load.x);
    _wall = hops ? vec3(0.0) : c.up;
    _load = vec2(lift, kick);

    // Friction also takes back its share of the sliding since the impact, or else a point would
    // creep down a slope that should hold it.
    if (friction > 0.0) {
        vec3 slide = relative - c.up * dot(relative, c.up);
        vec3 moved = P - c.start;
        float grip = min(friction * kick / max(length(slide), 1e-12), 1.0);
        P -= (moved - c.up * dot(moved, c.up)) * (grip * since / span());
        relative -= slide * grip;
    }
    vel = surface + relative;
}

// Any part of a path is clear of all that the whole was clear of. A point that bounces has only run
// out of rounds, but one that rests or cannot move is wedged, and soon stops.
void fallBack(Contact c) {
    bool rests = _wall != vec3(0.0) || c.clearance < slop(P);
    P = mix(c.start, P, rests ? 0.0 : 0.5 * freePart(c));

    // Being carried along rounds a little in each substep, and that must not add up.
    if (moves())
        P += c.up * clamp(-c.clearance, 0.0, slop(P));

    vec3 surface = surfaceVelocity(P);
    if (rests)
        vel = distance(vel, surface) > 2.0 * length(c.gained) ? mix(surface, vel, 0.5) : surface;
}

void collide(int turn) {
    int round = schedule.z;
    Contact c;
    c.start = carried(previousP, moves());
    if (!sweep(c.start, P, c.up, c.height) || c.height > (round == 0 ? slop(P) : -slop(P)))
        return;

    c.height = min(c.height, 0.0);
    c.clearance = c.height - dot(P - c.start, c.up);
    c.gained = vel - previousVel - _pushed;
    vec3 before = vel;
    if (response != BOUNCE) {
        halt(c);
    } else if (round == 0 || round < schedule.w - 1) {
        rebound(c);
        stuck = 0;
    } else if (c.height < min(c.clearance, -give())) {
        fallBack(c);
    }

    _pushed += vel - before;
    _lastTurn = turn;
}

void main() {
    if (schedule.z == DESCRIBING) {
        vec4 shown = outline(P);
        vel = position + axes() * P;
        P = shown.xyz;
        hitSince = shown.w;
        return;
    }

    if (stuck != 0 && _lastTurn == 0) {
        if (stuck == schedule.x && schedule.z == 0) {
            P = carried(previousP, movesOrJumps());
            vel = surfaceVelocity(P);
        }
        return;
    }

    // After the first round, only for a point that has been moved since this collider saw it.
    int turn = schedule.z * schedule.y + schedule.x;
    if (schedule.z == 0 || _lastTurn >= turn - schedule.y + int(isConvex()))
        collide(turn);
}
