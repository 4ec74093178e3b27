// Serves a grid's loads at nearby cells, a block at a time. Away from the grid's sides, such a load
// is its column at an offset. Elsewhere it is a copy of that, mended where it crosses a side. So
// the code that reads it has neither coordinates nor branches.
#include "backend/vm/program.h"

#define OUTSIDE (-1)

typedef struct cell_block {
    const mote_grid_info *grid;
    int first;
    int rows;
    int low[3]; // the corners of a box around its cells
    int high[3];
    int start[3]; // its first cell
} cell_block;

static int clamp(int value, int low, int high) {
    return MIN(MAX(value, low), high);
}

static int wrap(const mote_grid_info *grid, int axis, int at) {
    int cells = grid->cells[axis];
    if (at >= 0 && at < cells)
        return at;
    if (grid->wrap == MOTE_GRID_REPEAT)
        return (at + cells * IR_MAX_SHIFT) % cells;
    return grid->wrap == MOTE_GRID_ZERO ? OUTSIDE : clamp(at, 0, cells - 1);
}

static cell_block locate(const mote_grid_info *grid, int first, int rows) {
    cell_block block = {.grid = grid, .first = first, .rows = rows};
    for (int axis = 0, last = first + rows - 1; axis < 3; axis++) {
        int cells = grid->cells[axis];
        bool turns_over = first / cells != last / cells;
        block.start[axis] = first % cells;
        block.low[axis] = turns_over ? 0 : first % cells;
        block.high[axis] = turns_over ? cells - 1 : last % cells;
        first /= cells;
        last /= cells;
    }
    return block;
}

// Mends `count` values along x, of which the first is for `cell`.
static void mend_line(const mote_grid_info *grid, const uint32_t *column, const int cell[3],
                      const int offset[3], int count, uint32_t *values) {
    int x = cell[0] + offset[0];
    int y = wrap(grid, 1, cell[1] + offset[1]);
    int z = wrap(grid, 2, cell[2] + offset[2]);
    if (y == OUTSIDE || z == OUTSIDE) {
        memset(values, 0, count * sizeof *values);
        return;
    }

    const uint32_t *line = column + grid->cells[0] * (y + grid->cells[1] * z);
    int inside = clamp(-x, 0, count);
    int beyond = clamp(grid->cells[0] - x, inside, count);
    if (beyond > inside && (y != cell[1] + offset[1] || z != cell[2] + offset[2]))
        memcpy(values + inside, line + (x + inside), (beyond - inside) * sizeof *values);

    for (int i = inside > 0 ? 0 : beyond; i < count; i = i + 1 == inside ? beyond : i + 1) {
        int wrapped = wrap(grid, 0, x + i);
        values[i] = wrapped == OUTSIDE ? 0 : line[wrapped];
    }
}

static const uint32_t *shift(const cell_block *block, const uint32_t *column, uint32_t immediate,
                             uint32_t *room) {
    const int *cells = block->grid->cells;
    int offset[3];
    bool crosses = false;
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = ir_shift(immediate, axis);
        crosses |=
            block->low[axis] + offset[axis] < 0 || block->high[axis] + offset[axis] >= cells[axis];
    }

    int64_t from =
        block->first + offset[0] + (int64_t)cells[0] * (offset[1] + cells[1] * offset[2]);
    if (!crosses)
        return column + from;

    int64_t low = MAX(from, 0);
    int64_t high = MIN(from + block->rows, cell_count(block->grid));
    if (high > low)
        memcpy(room + (low - from), column + low, (size_t)(high - low) * sizeof *room);

    int cell[3] = {block->start[0], block->start[1], block->start[2]};
    for (int row = 0; row < block->rows;) {
        int count = MIN(cells[0] - cell[0], block->rows - row);
        mend_line(block->grid, column, cell, offset, count, room + row);
        row += count;
        cell[0] = 0;
        cell[1] = cell[1] + 1 < cells[1] ? cell[1] + 1 : 0;
        cell[2] += cell[1] == 0;
    }
    return room;
}

void mote_vm_shift(const vm_job *job, int first, int rows, uint32_t *room, const uint32_t **found) {
    cell_block block = locate(job->grid, first, rows);
    for (int i = 0; i < job->program->shifted.count; i++, room += VM_REGISTER_ROWS) {
        uint32_t immediate = job->program->shifted.items[i];
        found[i] = shift(&block, job->sources[ir_column(immediate)], immediate, room);
    }
}
