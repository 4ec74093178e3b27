// Grids. A layout is the cells along each axis, and then the wrap: 0 clamps, 1 repeats, 2 is closed
// and 3 has zeros outside. It is a constant, so the branches on it fold away. An axis with one cell
// is flat: nothing varies along it, and it has no ends.

ivec4 _layout(int levelChange);
mat2x3 _box(); // the centre and the size
int _level();
bool _isShift(ivec3 offset); // whether it is a constant, and near enough for _shifted
genType _shifted(genType own, ivec3 offset);
genIType _shifted(genIType own, ivec3 offset);
genType _atRow(genType own, int row, int levelChange);
genIType _atRow(genIType own, int row, int levelChange);

void _scatter(sampler3D field, int kind, int row, genType value); // see data/scatter.h
ivec4 _layoutOf(sampler3D field);
int _gridWrap(sampler3D field); // -1 if it is not a grid
vec3 _gridOrigin();             // where a grid's coordinates start, in those of the running code

// Cells and rows

// Of numbers from 0 up, with a result below 2^20. There is no vector division of integers.
int _quotient(int a, int b) {
    if ((b & (b - 1)) == 0)
        return int(uint(a) / uint(b));

    int guess = int(float(a) * (1.0 / float(b)));
    int rest = a - guess * b;
    return guess + int(rest >= b) - int(rest < 0);
}

ivec3 _cellOf(int row, ivec3 cells) {
    int z = cells.z > 1 ? _quotient(row, cells.x * cells.y) : 0;
    row -= z * (cells.x * cells.y);
    int y = cells.y > 1 ? _quotient(row, cells.x) : 0;
    return ivec3(cells.x > 1 ? row - y * cells.x : 0, y, z);
}

// A whole number's place within a period.
vec3 _repeated(vec3 whole, vec3 period) {
    return whole - period * floor((whole + 0.5) * (1.0 / period));
}

// The row that stands for any cell, or -1 for one among the zeros.
int _rowOf(ivec3 cell, ivec4 grid) {
    cell *= ivec3(greaterThan(grid.xyz, ivec3(1)));
    ivec3 inside = clamp(cell, ivec3(0), grid.xyz - 1);
    if (grid.w == 1)
        inside = ivec3(_repeated(vec3(cell), vec3(grid.xyz)));

    int row = inside.x + grid.x * (inside.y + grid.y * inside.z);
    return grid.w == 3 && inside != cell ? -1 : row;
}

// Interpolation. A place is in cells, with their centres at whole numbers.

// The eight corners around a place have a bit for each axis.
bool _hasCorner(int corner, ivec3 cells) {
    return all(lessThan(ivec3(corner) >> ivec3(0, 1, 2) & 1, cells));
}

// A corner's weight, and its row.
float _corner(int corner, vec3 place, ivec4 grid, out int row) {
    bvec3 isUpper = bvec3(ivec3(corner) & ivec3(1, 2, 4));
    bvec3 isFlat = equal(grid.xyz, ivec3(1));
    vec3 cells = vec3(grid.xyz);
    vec3 lower = floor(place);
    vec3 weight = mix(1.0 - (place - lower), place - lower, isUpper);

    if (grid.w == 1)
        lower = _repeated(lower, cells);
    vec3 cell = mix(lower, lower + 1.0, isUpper);
    vec3 inside = clamp(cell, vec3(0.0), cells - 1.0);
    if (grid.w == 1)
        inside = mix(lower, mix(vec3(0.0), cell, lessThan(cell, cells)), isUpper);
    if (grid.w == 3)
        weight = mix(vec3(0.0), weight, equal(cell, inside));

    ivec3 parts = mix(ivec3(inside), ivec3(0), isFlat) * ivec3(1, grid.x, grid.x * grid.y);
    row = parts.x + (parts.y + parts.z);
    weight = mix(weight, vec3(1.0), isFlat);
    return weight.x * (weight.y * weight.z);
}

// A grid's own kernels

ivec3 cellCount() { return _layout(0).xyz; }
ivec3 cellIndex() { return _cellOf(int(TDIndex()), cellCount()); }
vec3 cellSize() { return _box()[1] / vec3(cellCount()); }
int _wrapMode() { return _layout(0).w; }

genType _atCell(genType own, ivec3 cell, int levelChange) {
    int row = _rowOf(cell, _layout(levelChange));
    return mix(_atRow(own, _wrapMode() == 3 ? max(row, 0) : row, levelChange), genType(0), genBType(_wrapMode() == 3 && row < 0));
}

genIType _atCell(genIType own, ivec3 cell, int levelChange) {
    int row = _rowOf(cell, _layout(levelChange));
    return _atRow(own, _wrapMode() == 3 ? max(row, 0) : row, levelChange) * int(_wrapMode() != 3 || row >= 0);
}

genType _finer(genType own, ivec3 cell) { return _atCell(own, cell, -1); }
genType _coarser(genType own, ivec3 cell) { return _atCell(own, cell, 1); }

genType _beside(genType own, ivec3 offset) {
    offset *= ivec3(greaterThan(cellCount(), ivec3(1)));
    return _isShift(offset) ? _shifted(own, offset) : _atCell(own, cellIndex() + offset, 0);
}

genIType _beside(genIType own, ivec3 offset) {
    offset *= ivec3(greaterThan(cellCount(), ivec3(1)));
    return _isShift(offset) ? _shifted(own, offset) : _atCell(own, cellIndex() + offset, 0);
}

genType _between(genType own, vec3 offset) {
    vec3 place = vec3(cellIndex()) + offset;
    genType sum = genType(-0.0);
    for (int corner = 0, row; corner < 8; corner++) {
        if (_hasCorner(corner, cellCount())) {
            float weight = _corner(corner, place, _layout(0), row);
            sum += weight * _atRow(own, row, 0);
        }
    }
    return sum;
}

genType neighbourCell(genType own, ivec3 offset) { return _beside(own, offset); }
genType neighbourCell(genType own, ivec2 offset) { return _beside(own, ivec3(offset, 0)); }
genIType neighbourCell(genIType own, ivec3 offset) { return _beside(own, offset); }
genIType neighbourCell(genIType own, ivec2 offset) { return _beside(own, ivec3(offset, 0)); }
genUType neighbourCell(genUType own, ivec3 offset) { return genUType(_beside(genIType(own), offset)); }
genUType neighbourCell(genUType own, ivec2 offset) {
    return genUType(_beside(genIType(own), ivec3(offset, 0)));
}
genType neighbourCell(genType own, vec3 offset) { return _between(own, offset); }
genType neighbourCell(genType own, vec2 offset) { return _between(own, vec3(offset, 0.0)); }

ivec3 _along(int axis) { return ivec3(equal(ivec3(0, 1, 2), ivec3(axis))); }

// Square cells need fewer sums. Either way, a level field gives exactly 0.
genType laplacian(genType own) {
    vec3 weights = 1.0 / (cellSize() * cellSize());
    bool isSquare = true;
    float neighbours = 0.0;
    genType total = genType(-0.0), weighted = genType(-0.0);
    for (int axis = 0; axis < 3; axis++) {
        if (cellCount()[axis] == 1)
            continue;

        genType sides = neighbourCell(own, _along(axis)) + neighbourCell(own, -_along(axis));
        total += sides;
        weighted += (sides - 2.0 * own) * weights[axis];
        neighbours += 2.0;
        isSquare = isSquare && weights[axis] == weights.x;
    }
    return isSquare ? (total - neighbours * own) * weights.x : weighted;
}

vec3 gradient(float own) {
    vec3 change;
    for (int axis = 0; axis < 3; axis++)
        change[axis] = neighbourCell(own, _along(axis)) - neighbourCell(own, -_along(axis));
    return change * (0.5 / cellSize());
}

// Any kernel, through a sampler

vec3 _placeIn(sampler3D field, vec3 position) {
    mat2x3 bounds = _bounds(field);
    vec3 scale = vec3(_size(field)) / (bounds[1] - bounds[0]);
    return (position - (bounds[0] + 0.5 / scale + _gridOrigin())) * scale;
}

vec4 _sampleGrid(sampler3D field, vec3 position) {
    vec3 place = _placeIn(field, position);
    vec4 sum = vec4(-0.0);
    for (int corner = 0, row; corner < 8; corner++) {
        if (_hasCorner(corner, _size(field))) {
            float weight = _corner(corner, place, _layoutOf(field), row);
            sum += weight * _texel(field, row);
        }
    }
    return sum;
}

// Scatter

// The weights are those of sampling. Only a grid that clamps has to refuse what lies outside it.
void deposit(sampler3D field, vec3 position, genType amount) {
    ivec4 grid = _layoutOf(field);
    vec3 place = _placeIn(field, position), middle = 0.5 * vec3(grid.xyz - 1);
    bool isInside = true;
    for (int axis = 0; axis < 3; axis++)
        if (grid.w == 0 && grid[axis] > 1)
            isInside = abs(place[axis] - middle[axis]) <= middle[axis] + 0.5 && isInside;

    for (int corner = 0, row; corner < 8; corner++) {
        if (_hasCorner(corner, grid.xyz)) {
            float weight = _corner(corner, place, grid, row);
            _scatter(field, 0, isInside ? row : -1, weight * amount);
        }
    }
}

int _targetRow(sampler3D field, ivec3 cell) {
    ivec4 grid = _layoutOf(field);
    return _rowOf(cell, ivec4(grid.xyz, grid.w == 0 ? 3 : grid.w));
}

void scatterAdd(sampler3D field, int row, genType value) { _scatter(field, 0, row, value); }
void scatterAdd(sampler3D field, uint row, genType value) { _scatter(field, 0, int(row), value); }
void scatterAdd(sampler3D field, ivec2 cell, genType value) {
    _scatter(field, 0, _targetRow(field, ivec3(cell, 0)), value);
}
void scatterAdd(sampler3D field, ivec3 cell, genType value) {
    _scatter(field, 0, _targetRow(field, cell), value);
}

void scatterMin(sampler3D field, int row, genType value) { _scatter(field, 1, row, value); }
void scatterMin(sampler3D field, uint row, genType value) { _scatter(field, 1, int(row), value); }
void scatterMin(sampler3D field, ivec2 cell, genType value) {
    _scatter(field, 1, _targetRow(field, ivec3(cell, 0)), value);
}
void scatterMin(sampler3D field, ivec3 cell, genType value) {
    _scatter(field, 1, _targetRow(field, cell), value);
}

void scatterMax(sampler3D field, int row, genType value) { _scatter(field, 2, row, value); }
void scatterMax(sampler3D field, uint row, genType value) { _scatter(field, 2, int(row), value); }
void scatterMax(sampler3D field, ivec2 cell, genType value) {
    _scatter(field, 2, _targetRow(field, ivec3(cell, 0)), value);
}
void scatterMax(sampler3D field, ivec3 cell, genType value) {
    _scatter(field, 2, _targetRow(field, cell), value);
}
