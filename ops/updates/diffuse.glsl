/// Spreads an attribute of a grid among its cells, as heat or ink does. It is stable at any rate.
/// @lists update
/// @key attribute attribute The attribute to spread: a float or a vector.
/// @tables diffuse

/// The diffusivity. A spot's variance along each axis grows by twice this each second.
/// @unit m²/s @min 0
uniform float rate = 1.0;

// Each pass is a step of the heat equation, in which a cell trades values with those on either side
// of it. Where that would be unstable, it also trades with two cells further off, by a weight that
// gives the same variance. Later passes then reach further, so their number grows as the logarithm
// of the rate: see effect/assets/grid_tables.c.

/// The most that a cell can trade with each neighbour, and still keep as much itself.
/// @result
uniform float most;

/// Each pass's share of the time is this many times that of the pass before.
/// @result
uniform float growth;

// Mirroring at the sides loses nothing, where clamping from afar would.
ivec3 farOffset(int axis, float cells) {
    float own = float(cellIndex()[axis]), count = float(cellCount()[axis]);
    float mirrored = count - 0.5 - abs(abs(own + cells + 0.5) - count);
    return _along(axis) * int(_wrapMode() == 1 || _wrapMode() == 3 ? cells : mirrored - own);
}

void main() {
    float share = 1.0 / float(passCount);
    if (growth > 1.0)
        share = pow(growth, float(passNumber)) * (growth - 1.0) / (pow(growth, float(passCount)) - 1.0);

    vec3 wanted = max(rate, 0.0) * (dt * share) / (cellSize() * cellSize());
    for (int axis = 0; axis < 3; axis++) {
        if (cellCount()[axis] == 1)
            continue;

        bool isFar = wanted[axis] > most;
        float near = isFar ? 0.5 * most : wanted[axis];
        value += near * (neighbourCell(TDIn_value(), _along(axis)) +
                         neighbourCell(TDIn_value(), -_along(axis)) - 2.0 * TDIn_value());
        if (isFar) {
            float rest = wanted[axis] - near;
            float reach = min(ceil(sqrt(rest / near)), floor(0.6 * float(cellCount()[axis])));
            value += min(rest / (reach * reach), near) *
                     (neighbourCell(TDIn_value(), farOffset(axis, reach)) +
                      neighbourCell(TDIn_value(), farOffset(axis, -reach)) - 2.0 * TDIn_value());
        }
    }

    // The front of a spot would otherwise be denormal, which is slow on many CPUs.
    value *= step(1e-25, abs(value));
}
