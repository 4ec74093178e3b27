// The passes of a multigrid cycle, which finds the pressure whose Laplacian is the divergence.
//
// A cycle averages the divergence down to the coarsest level. On the way back up, each level starts
// from the pressure of the one below, and relaxes it. Every level fills the same box, so a side of
// any length works. See Briggs, Henson and McCormick, "A Multigrid Tutorial", 2000.

#define pressure gas_pressure
#define divergence gas_divergence
#define relaxed gas_relaxed   // every other relaxation's pressure
#define openness gas_openness // the share of the cell that is not solid
#define leak gas_leak         // how its open sides draw the pressure toward 0, in 1/m²

/// How many passes relax each level. It is even.
/// @result
uniform int relaxations;

/// @result
uniform bool hasObstacles;

const int REPEAT = 1, CLOSED = 2, ZERO = 3;

// These two gave the least divergence in trials on many grids.
const float REACH = 0.6;       // how far below the lowest eigenvalue to damp, as a factor
const float SHARPENING = 0.15; // for each axis

bool isFlat(int axis) {
    return _layout(-_level())[axis] == 1;
}

bool hasOpenSides() {
    return _wrapMode() != REPEAT && _wrapMode() != CLOSED;
}

// `side` is -1 or 1.
bool isAtSide(int axis, int side) {
    return _wrapMode() != REPEAT && cellIndex()[axis] == (side < 0 ? 0 : cellCount()[axis] - 1);
}

// As neighbourCell, but never 0 for lying outside.
float nearestCell(float own, int axis, int side) {
    float other = neighbourCell(own, side * _along(axis));
    return _wrapMode() == ZERO && isAtSide(axis, side) ? own : other;
}

float perArea(int axis) {
    return 1.0 / (cellSize()[axis] * cellSize()[axis]);
}

// Beyond an open side the pressure is the negative of the cell's, so that it is 0 on the side. A
// read there gives the cell's own, and the leak makes up the difference.
float findLeak() {
    float sum = 0.0;
    for (int axis = 0; axis < 3; axis++)
        if (hasOpenSides() && !isFlat(axis))
            sum += (float(isAtSide(axis, -1)) + float(isAtSide(axis, 1))) * (2.0 * perArea(axis));
    return sum;
}

// How freely gas passes to a neighbour. A coarse level must not make that harder than it is, or it
// would overshoot. Its solids conduct a little, so that their pressure follows that around them.
float conductance(int axis, int side) {
    if (!hasObstacles)
        return 1.0;

    float other = nearestCell(openness, axis, side);
    return _level() == 0 ? openness * other : max(0.5 * (openness + other), 1e-4);
}

// Also gives the weight of the cell's own pressure, as if no side were near.
float laplacianOf(float own, out float diagonal) {
    float sum = hasOpenSides() ? -leak * own : -0.0;
    diagonal = 1e-30;
    for (int axis = 0; axis < 3; axis++) {
        if (cellCount()[axis] == 1) {
            diagonal += hasOpenSides() && !isFlat(axis) ? 4.0 * perArea(axis) : 0.0;
            continue;
        }

        float below = conductance(axis, -1), above = conductance(axis, 1);
        sum += perArea(axis) * (below * (nearestCell(own, axis, -1) - own) +
                                above * (nearestCell(own, axis, 1) - own));
        diagonal += perArea(axis) * (below + above);
    }
    return sum;
}

// A level has to damp the errors that the next cannot see. Their eigenvalues run from about this to 2.
float lowestEigenvalue() {
    float least = 1e30, sum = 1e-30;
    for (int axis = 0; axis < 3; axis++) {
        if (cellCount()[axis] > 1) {
            least = min(least, perArea(axis));
            sum += perArea(axis);
        }
    }
    return REACH * min(least / sum, 0.5);
}

// A step of Jacobi's method. The steps' weights are the inverse roots of a Chebyshev polynomial,
// taken from either end in turn, so that rounding errors do not grow.
void relax(int number) {
    int root = number % 2 == 0 ? number / 2 : relaxations - 1 - number / 2;
    float middle = 1.0 + 0.5 * lowestEigenvalue();
    float angle = radians(180.0) * (float(root) + 0.5) / float(relaxations);
    float weight = 1.0 / (middle - (2.0 - middle) * cos(angle));

    float own = number % 2 == 0 ? pressure : relaxed;
    float diagonal;
    float residual = laplacianOf(own, diagonal) - divergence;
    own += residual * (weight / diagonal);

    // Averaging and interpolating both blur, so a coarse level's result is sharpened to make up.
    float axes = dot(vec3(greaterThan(cellCount(), ivec3(1))), vec3(1.0));
    if (_level() > 0 && number == relaxations - 1)
        own -= divergence * (SHARPENING * axes / diagonal);

    if (number % 2 == 0)
        relaxed = own;
    else
        pressure = own;
}

// The mean over this cell of the finer level's cells, of which it overlaps up to 3 along an axis.
float meanOfFiner(float own) {
    ivec3 cells = _layout(-1).xyz;
    ivec3 taps = min(2 + cells % 2, cells);
    vec3 ratio = vec3(cells) / vec3(cellCount());
    vec3 start = vec3(cellIndex()) * ratio;

    float sum = -0.0;
    for (int tap = 0; tap < taps.x * taps.y * taps.z; tap++) {
        vec3 cell = floor(start) + vec3(tap % taps.x, tap / taps.x % taps.y, tap / (taps.x * taps.y));
        vec3 overlap = max(min(cell + 1.0, start + ratio) - max(cell, start), 0.0);
        overlap = mix(overlap, vec3(1.0), lessThan(taps, ivec3(3)));

        ivec3 inside = min(ivec3(cell), cells - 1);
        sum += overlap.x * overlap.y * overlap.z *
               _atRow(own, inside.x + cells.x * (inside.y + cells.y * inside.z), -1);
    }
    return sum * (1.0 / (ratio.x * ratio.y * ratio.z));
}

// The first cycle also describes the level.
void coarsen(bool isFirst) {
    divergence = meanOfFiner(divergence);
    pressure = 0.0;
    if (!isFirst)
        return;

    if (hasObstacles)
        openness = meanOfFiner(openness);
    if (hasOpenSides())
        leak = findLeak() * (hasObstacles ? openness : 1.0);
}

// Interpolates the coarser level's pressure, which falls to 0 on an open side.
void refine() {
    ivec4 coarser = ivec4(_layout(1).xyz, int(_wrapMode() == REPEAT));
    vec3 cells = vec3(coarser.xyz);
    vec3 place = (vec3(cellIndex()) + 0.5) * (cells / vec3(cellCount())) - 0.5;

    float sum = -0.0;
    for (int corner = 0, row; corner < 8; corner++) {
        if (_hasCorner(corner, coarser.xyz)) {
            float weight = _corner(corner, place, coarser, row);
            sum += weight * _atRow(pressure, row, 1);
        }
    }
    for (int axis = 0; axis < 3; axis++)
        if (hasOpenSides() && cellCount()[axis] > 1)
            sum *= min(cells[axis] - abs(2.0 * place[axis] + 1.0 - cells[axis]), 1.0);
    pressure = sum;
}
