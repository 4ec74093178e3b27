// What a grid's pass has besides pass.glsl. backend/gpu/passes.c defines GRID_CELLS, GRID_REPEATS
// and GRID_HAS_ZEROS.

// As backend/vm/shift.c.
uint load_shifted(uint array, uint row, ivec3 offset) {
    uvec3 cells = uvec3(GRID_CELLS);
    uint line = row / cells.x;
    ivec3 at = ivec3(uvec3(row % cells.x, line % cells.y, line / cells.y)) + offset;
    ivec3 inside = clamp(at, ivec3(0), GRID_CELLS - 1);

    uvec3 cell = GRID_REPEATS ? uvec3(at + 32 * GRID_CELLS) % cells : uvec3(inside);
    uint word = load(array, cell.x + cells.x * (cell.y + cells.y * cell.z));
    return GRID_HAS_ZEROS && at != inside ? 0u : word;
}

void mend(uint array, uint row, float value) {
    if (!is_finite(value)) {
        store(array, row, 0u);
        atomic_add_long(COUNTERS + NON_FINITE, uvec2(1u, 0u));
    }
}
