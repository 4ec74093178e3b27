/// Makes a grid an incompressible gas, for smoke and fire. It adds the attributes `density` and `heat`,
/// and carries them along with `vel`. The grid's colliders are obstacles.
/// @lists update
/// @key cycles int The multigrid cycles in a substep, from 1 to 8. Each leaves about a tenth of the
/// divergence. If left out, it is 2, or 3 with obstacles.
/// @tables gas
/// @attribute float density @attribute float heat @attribute vec3 vel_detail @scratch float solid
/// @scratch vec3 gas_faces @scratch vec3 gas_work @scratch vec2 gas_carried @scratch vec4 gas_limits
/// @scratch float gas_pressure @scratch float gas_divergence @scratch float gas_relaxed
/// @scratch float gas_openness @scratch float gas_leak
/// @levels gas_pressure gas_divergence gas_openness gas_leak

/// The upward acceleration for each unit of `heat`.
/// @unit m/s²
uniform float buoyancy = 1.0;

/// The downward acceleration for each unit of `density`.
/// @unit m/s²
uniform float weight = 0.0;

/// The direction in which heat rises.
/// @direction
uniform vec3 up = vec3(0.0, 1.0, 0.0);

/// The velocity of the air outside, which comes in through the open sides.
/// @unit m/s
uniform vec3 wind = vec3(0.0);

/// Vorticity confinement, which keeps small eddies spinning: 0 for a smooth flow, and 3 for a wild one.
/// @min 0
uniform float vorticity = 1.0;

/// How fast `heat` is lost: it falls as e^(-cooling t).
/// @unit 1/s @min 0
uniform float cooling = 0.5;

/// How fast `density` fades, likewise.
/// @unit 1/s @min 0
uniform float dissipation = 0.0;

#include "parts/multigrid.glsl"

// The flow is solved on the cells' faces, where a projection can be exact: Harlow and Welch, 1965.
// Scenes see `vel` at the centres. Between substeps, `vel_detail` holds what the faces have beyond
// the mean of `vel` on either side, so whatever a kernel does to `vel` reaches the faces.
#define faces gas_faces // the velocity through each of the cell's three lower faces
#define curl gas_work
#define centre gas_work

// effect/assets/gas_passes.c lists the passes. A pass's number is its task, and a count times TASKS.
const int FIND_CURL = 0, ACCELERATE = 1, JOIN_DETAIL = 2, CARRY_FACES = 3, FIND_DIVERGENCE = 4;
const int COARSEN = 5, REFINE = 6, RELAX = 7, PROJECT = 8;
const int CARRY_AHEAD = 9, CARRY_BACK = 10, SPLIT_DETAIL = 11, TASKS = 12;

// In 1/s, for a `vorticity` of 1.
const float CONFINEMENT = 6.0;
const float EDDY_CELLS = 10.0; // the size of its unevenness

const float MAX_TRACE_STEPS = 128.0; // of half a cell

bool isSolid(ivec3 offset) {
    return hasObstacles && neighbourCell(solid, offset) > 0.5;
}

// Cuts an offset in cells short of the first solid on its way, so that a fast flow does not reach
// through a thin wall. Within one cell, the wall itself is all that it could reach.
vec3 beforeSolids(vec3 offset) {
    float span = max(max(abs(offset.x), abs(offset.y)), abs(offset.z));
    if (!hasObstacles || !(span > 1.0))
        return offset;

    float steps = min(ceil(2.0 * span), MAX_TRACE_STEPS);
    vec3 stride = offset * (min(span, 0.5 * MAX_TRACE_STEPS) / (span * steps));
    float taken = 0.0;
    while (taken < steps && !isSolid(ivec3(round(stride * (taken + 1.0)))))
        taken++;
    return stride * taken;
}

// Forces

vec3 curlOfVelocity() {
    vec3 x = gradient(vel.x), y = gradient(vel.y), z = gradient(vel.z);
    return vec3(z.y - y.z, x.z - z.x, y.x - x.y);
}

// Fedkiw, Stam and Jensen, "Visual Simulation of Smoke", 2001. It is uneven, as a symmetric scene
// would otherwise stay so for ever.
vec3 confinement() {
    vec3 slope;
    for (int axis = 0; axis < 3; axis++)
        slope[axis] = (length(neighbourCell(curl, _along(axis))) -
                       length(neighbourCell(curl, -_along(axis)))) / cellSize()[axis];

    vec3 sides = mix(cellSize(), vec3(1e30), equal(cellCount(), ivec3(1)));
    float side = min(min(sides.x, sides.y), min(sides.z, _box()[1].x + _box()[1].y));
    float unevenness = simplexNoise((vec3(cellIndex()) + 0.5) / EDDY_CELLS - time, sceneSeed);
    return (CONFINEMENT * vorticity * side) * (1.0 + unevenness) * cross(slope / (length(slope) + 1e-6), curl);
}

void accelerate() {
    vec3 push = (buoyancy * heat - weight * density) * normalize(up) + confinement();
    bool isWindward = false;
    for (int axis = 0; axis < 3; axis++)
        if (hasOpenSides() && !isFlat(axis))
            isWindward = isWindward || (wind[axis] > 0.0 && isAtSide(axis, -1)) ||
                         (wind[axis] < 0.0 && isAtSide(axis, 1));

    if (!isSolid(ivec3(0)))
        vel = isWindward ? wind : vel + push * dt;
}

// Faces

vec3 velocityAtFaces() {
    vec3 mean;
    for (int axis = 0; axis < 3; axis++)
        mean[axis] = 0.5 * (vel.xyz[axis] + neighbourCell(vel.xyz[axis], -_along(axis)));
    return mean;
}

// For _corner, so that what lies beyond an open side has no weight.
ivec4 layoutInOpenAir() {
    return ivec4(cellCount(), hasOpenSides() ? ZERO : _wrapMode());
}

// Air that came in with the speed of the nearest cell would bring energy from nowhere, and a draught
// would grow without bound.
float faceAt(int axis, vec3 offset) {
    vec3 place = vec3(cellIndex()) + beforeSolids(offset);
    float sum = wind[axis];
    for (int corner = 0, row; corner < 8; corner++) {
        if (_hasCorner(corner, cellCount())) {
            float share = _corner(corner, place, layoutInOpenAir(), row);
            sum += share * (_atRow(vel_detail.xyz[axis], row, 0) - wind[axis]);
        }
    }
    return sum;
}

// Semi-Lagrangian advection: Stam, "Stable Fluids", 1999. A face of a solid moves with it.
float carriedFace(int axis) {
    ivec3 below = -_along(axis);
    vec3 velocity = 0.5 * (vel + neighbourCell(vel, below));
    float through = faceAt(axis, velocity * (-dt / cellSize()));
    if (isSolid(below))
        through = neighbourCell(vel.xyz[axis], below);
    if (isSolid(ivec3(0)))
        through = vel.xyz[axis];
    return isFlat(axis) || (_wrapMode() == CLOSED && isAtSide(axis, -1)) ? 0.0 : through;
}

// The velocity through a cell's lower and upper faces. On an open side it is that of the other one.
vec2 facesAlong(int axis) {
    vec2 through = vec2(faces.xyz[axis], neighbourCell(faces.xyz[axis], _along(axis)));
    if (hasOpenSides() && isAtSide(axis, -1))
        through.x = through.y;
    if (isAtSide(axis, 1))
        through.y = hasOpenSides() ? through.x : 0.0;
    return through;
}

void findDivergence() {
    float sum = 0.0;
    bool isShut = hasObstacles;
    for (int axis = 0; axis < 3; axis++) {
        if (!isFlat(axis)) {
            sum += (facesAlong(axis).y - facesAlong(axis).x) * (1.0 / cellSize()[axis]);
            isShut = isShut && (isSolid(-_along(axis)) || isAtSide(axis, -1)) &&
                     (isSolid(_along(axis)) || isAtSide(axis, 1));
        }
    }

    bool isOpen = !isShut && !isSolid(ivec3(0));
    divergence = isOpen ? sum : 0.0;
    pressure = 0.0;
    if (hasObstacles)
        openness = float(isOpen);
    if (hasOpenSides())
        leak = isOpen ? findLeak() : 0.0;
}

// What divergence the pressure leaves is the next cycle's.
void project() {
    for (int axis = 0; axis < 3; axis++)
        if (!isFlat(axis))
            faces.xyz[axis] -= (pressure - nearestCell(pressure, axis, -1)) *
                           (conductance(axis, -1) / cellSize()[axis]);

    float diagonal;
    divergence -= laplacianOf(pressure, diagonal);
}

// With this blur across each component, central differences of `vel` have just as little divergence
// as the faces.
vec3 blurredCentre() {
    vec3 sum = vec3(-0.0);
    for (int axis = 0; axis < 3; axis++) {
        for (int tap = 0; tap < 9; tap++) {
            ivec2 across = ivec2(tap % 3, tap / 3) - 1;
            ivec3 offset = across.x * _along((axis + 1) % 3) + across.y * _along((axis + 2) % 3);
            sum[axis] += float(4 >> abs(across.x) + abs(across.y)) / 16.0 *
                         neighbourCell(centre.xyz[axis], offset);
        }
    }
    return sum;
}

// Density and heat

// Interpolates at an offset in cells, and gives the least and the greatest value around there. Clean
// air lies beyond an open side, and solids do not count.
vec2 contentsAt(float first, float second, vec3 offset, out vec4 limits) {
    vec3 place = vec3(cellIndex()) + beforeSolids(offset);
    vec2 sum = vec2(-0.0);
    float inSolids = 0.0;
    limits = vec4(1e30, 1e30, -1e30, -1e30);
    for (int corner = 0, row; corner < 8; corner++) {
        if (!_hasCorner(corner, cellCount()))
            continue;

        float share = _corner(corner, place, layoutInOpenAir(), row);
        vec2 value = vec2(_atRow(first, row, 0), _atRow(second, row, 0));
        sum += share * value;
        limits = vec4(min(limits.xy, value), max(limits.zw, value));
        if (hasObstacles)
            inSolids += share * (1.0 - _atRow(openness, row, 0));
    }
    return sum / max(1.0 - inSolids, 1e-3);
}

// MacCormack's method goes ahead and back, and takes half the difference as the error: Selle, Fedkiw,
// Kim, Liu and Rossignac, "An Unconditionally Stable MacCormack Method", 2008.
void carryAhead() {
    for (int axis = 0; axis < 3; axis++)
        centre.xyz[axis] = isFlat(axis) ? 0.0 : 0.5 * (facesAlong(axis).x + facesAlong(axis).y);
    gas_carried = contentsAt(density, heat, centre * (-dt / cellSize()), gas_limits);
    if (hasObstacles)
        gas_carried *= openness;
}

void carryBack() {
    vec4 unused;
    vec2 back = contentsAt(gas_carried.x, gas_carried.y, centre * (dt / cellSize()), unused);
    vec2 contents = gas_carried + 0.5 * (vec2(density, heat) - back);

    // It would take what leaves the box for an error.
    bool isNearSide = false;
    for (int axis = 0; axis < 3; axis++)
        if (hasOpenSides() && !isFlat(axis))
            isNearSide = isNearSide || abs(float(2 * cellIndex()[axis] + 1 - cellCount()[axis])) +
                                               abs(centre.xyz[axis]) * (2.0 * dt / cellSize()[axis]) >
                                           float(cellCount()[axis] - 1);
    contents = isNearSide ? gas_carried : clamp(contents, gas_limits.xy, gas_limits.zw);
    contents *= exp(-dt * vec2(dissipation, cooling)) * (hasObstacles ? openness : 1.0);

    // The thinnest smoke would otherwise be denormal, which is slow on many CPUs.
    contents *= step(1e-20, abs(contents));
    density = contents.x;
    heat = contents.y;
    if (!isSolid(ivec3(0)))
        vel = blurredCentre();
}

void main() {
    int count = passNumber / TASKS;
    switch (passNumber % TASKS) {
    case FIND_CURL: curl = curlOfVelocity(); break;
    case ACCELERATE: accelerate(); break;
    case JOIN_DETAIL: vel_detail += velocityAtFaces(); break;
    case CARRY_FACES: faces = vec3(carriedFace(0), carriedFace(1), carriedFace(2)); break;
    case FIND_DIVERGENCE: findDivergence(); break;
    case COARSEN: coarsen(count == 0); break;
    case REFINE: refine(); break;
    case RELAX: relax(count); break;
    case PROJECT: project(); break;
    case CARRY_AHEAD: carryAhead(); break;
    case CARRY_BACK: carryBack(); break;
    case SPLIT_DETAIL: vel_detail = faces - velocityAtFaces(); break;
    }
}
