// A grid's emitter, which puts a point at the centre of each cell.
void main() {
    P = _box()[0] + (vec3(cellIndex()) - 0.5 * vec3(cellCount() - 1)) * cellSize();
}
