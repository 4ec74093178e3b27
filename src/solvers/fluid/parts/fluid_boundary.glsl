// Makes colliders walls for a fluid. This is compiled in after parts/collide.glsl, and its uniforms
// are the fluid's parameters.
//
// As the tank's walls do in solvers/fluid/fluid.h, a collider stands in for the fluid beyond it.
// `collider_cover` has in w the share of a point's surroundings that colliders fill, and in xyz how
// fast that falls along each axis.

uniform float spacing;
uniform float viscosity;
uniform int dimensions;
uniform vec3 tank_min;
uniform vec3 tank_max;

const float WANDERING = 0.03; // spacings in a substep

// Of a point that touches a flat wall: what more of the lattice would add to its density.
float wallShare() {
    return dimensions == 3 ? 0.1205997 : 0.2041219;
}

void feel(int k, Probe probe, inout Hit deepest) {
    if (response[k] != BOUNCE)
        return;

    Touch touch = findTouch(k, probe, true, -1);
    if (touch.isFound && touch.plane.height < deepest.touch.plane.height)
        deepest = Hit(k, touch);
}

// The wall that reaches deepest into a ball `reach` wider than the point. Its height is 0 if there is
// none.
Hit deepestWall(vec3 at, float reach) {
    Probe probe = Probe(at, at, reach, 0.0, 0.0, 0);
    Hit deepest = Hit(0, Touch(false, 0, at, Plane(vec3(0.0), 0.0)));
#define FEEL(k) feel(k, probe, deepest);
    EACH_SOURCE(FEEL)
    return deepest;
}

// A viscous fluid sticks to a wall, and does not slip along it.
void stickTo(Hit wall, float covered) {
    vec3 surface = vec3(0.0);
#define SURFACE(k) if (wall.source == k) surface = surfaceVelocity(k, wall.touch.record, P, 0.0);
    EACH_SOURCE(SURFACE)
    vel += (surface - vel) * min(2.0 * viscosity * covered * dt / (spacing * spacing), 0.5);
}

// A collider that stands on a wall of the tank can hold a point outside it. Such a point wanders
// along the wall, in a new direction every two seconds, until it gets past the collider.
void wander(vec3 up) {
    float turn = 6.2831853 * fract(0.618034 * float(id % 4096u) + 0.53 * floor(0.5 * time));
    vec3 across = normalize(cross(up, abs(up.z) < 0.7 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0)));
    P += WANDERING * spacing *
         (dimensions == 3 ? across * cos(turn) + cross(up, across) * sin(turn)
                          : across * sign(cos(turn)));
}

// In a corner, the ball is moved out of each wall in turn to find the next. A wall counts only for
// the depth that the tank and the walls before it have not explained, so one that repeats another
// adds nothing.
void main() {
    respond();

    vec3 axes = vec3(1.0, 1.0, dimensions == 3 ? 1.0 : 0.0);
    float reach = 4.0 * wallShare() * spacing;
    float margin = reach + 0.5 * spacing;
    vec3 fromTank = axes * (max(tank_min + margin - P, 0.0) - max(P - tank_max + margin, 0.0));
    vec3 outside = axes * (P - clamp(P, tank_min, tank_max));

    // Of the last two walls: the normal, and the depth with its slope.
    vec3 upA = vec3(0.0), upB = vec3(0.0);
    vec4 depthA = vec4(0.0), depthB = vec4(0.0);

    vec3 at = P;
    vec3 trap = vec3(0.0);
    collider_cover = vec4(0.0);
    for (int i = 0; i < 3; i++) {
        Hit wall = deepestWall(at, reach);
        vec3 up = wall.touch.plane.up;
        if (!(wall.touch.plane.height < -1e-3 * reach))
            break;

        // A field may take several substeps to push out a point that is born in it. That point stays
        // newborn until it has landed among the others.
        if (birth_density < 0.0 && wall.touch.plane.height < -reach - 0.02 * spacing)
            birth_density = 0.0;

        vec3 likeTank = vec3(greaterThan(up * fromTank, vec3(0.0)));
        vec4 depth = vec4(up * (1.0 - likeTank),
                          dot(at - P - fromTank * likeTank, up) - wall.touch.plane.height);
        depth -= depthA * max(dot(up, upA), 0.0) + depthB * max(dot(up, upB), 0.0);
        depth.w = dot(up * axes, up) > 0.01 ? max(depth.w, 0.0) : 0.0;

        float part = min(depth.w / reach, 1.0);
        float cube = part * part * part;
        collider_cover += vec4(depth.xyz * axes * (cube / spacing), wallShare() * cube * part);
        if (viscosity > 0.0)
            stickTo(wall, cube * part);
        if (dot(up, outside) > 0.7 * length(outside))
            trap = up;

        upB = upA;
        depthB = depthA;
        upA = up;
        depthA = depth;
        at -= up * wall.touch.plane.height;
    }

    if (trap != vec3(0.0))
        wander(trap);
}
