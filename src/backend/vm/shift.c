// Serves a grid's loads at nearby cells, a block at a time. Away from the grid's sides, such a load
// is its column at an offset. Elsewhere it is a copy of that, mended where it crosses a side. So
// the code that reads it has neither coordinates nor branches.
#include "backend/vm/program.h"

#define OUTSIDE (-1)

// From this width on, blocks end near the ends of lines, so that few rows have to be copied.
#define MIN_SPLIT_WIDTH 384

typedef struct cell_block {
    const mote_grid_info *grid;
    int first;
    int rows;
    int start[3];  // its first cell
    int last_line; // the y of its last cell, counting on past the grid's side
} cell_block;

static int wrap(const mote_grid_info *grid, int axis, int at) {
    int cells = grid->cells[axis];
    if (at >= 0 && at < cells)
        return at;
    if (grid->wrap == MOTE_GRID_REPEAT)
        return (at + cells * IR_MAX_SHIFT) % cells;
    return grid->wrap == MOTE_GRID_ZERO ? OUTSIDE : at < 0 ? 0 : cells - 1;
}

// Shifts `count` values along x alone. The first of them is at `x` in its line.
static void shift_along_x(const mote_grid_info *grid, const uint32_t *from, int x, int offset,
                          int count, uint32_t *room) {
    int width = grid->cells[0];
    int first_inside = MAX(-offset - x, 0);
    if (first_inside < count)
        memcpy(room + first_inside, from + (first_inside + offset),
               (count - first_inside) * sizeof *room);

    int end = offset < 0 ? MIN(-offset, width) : width;
    for (int own = offset < 0 ? 0 : MAX(width - offset, 0); own < end; own++) {
        int read = wrap(grid, 0, own + offset);
        for (int i = own >= x ? own - x : own - x + width; i < count; i += width)
            room[i] = read == OUTSIDE ? 0 : from[i + read - own];
    }
}

static void shift_each_line(const cell_block *block, const uint32_t *column, const int offset[3],
                            uint32_t *room) {
    const int *cells = block->grid->cells;
    int at[3] = {block->start[0], block->start[1], block->start[2]};
    for (int row = 0, count; row < block->rows; row += count) {
        int y = wrap(block->grid, 1, at[1] + offset[1]);
        int z = wrap(block->grid, 2, at[2] + offset[2]);
        count = MIN(cells[0] - at[0], block->rows - row);
        if (y == OUTSIDE || z == OUTSIDE)
            memset(room + row, 0, count * sizeof *room);
        else
            shift_along_x(block->grid, column + at[0] + cells[0] * (y + cells[1] * z), at[0],
                          offset[0], count, room + row);

        at[0] = 0;
        at[1] = at[1] + 1 < cells[1] ? at[1] + 1 : 0;
        at[2] += at[1] == 0;
    }
}

static const uint32_t *column_of(const vm_job *job, const vm_shifted *load) {
    return job->sources[ir_column(load->immediate)];
}

// The rows that an offset's y and z amount to.
static int64_t lines_on(const int cells[3], const int offset[3]) {
    return (int64_t)cells[0] * (offset[1] + cells[1] * offset[2]);
}

static bool leaves(int low, int high, int offset, int cells) {
    return offset != 0 && (low + offset < 0 || high + MAX(offset, 0) >= cells);
}

static const uint32_t *shift(const cell_block *block, const uint32_t *column, const int offset[3],
                             uint32_t *room) {
    const int *cells = block->grid->cells;
    const int *start = block->start;
    int64_t first = block->first + lines_on(cells, offset);
    if (leaves(start[1], block->last_line, offset[1], cells[1]) || first < 0 ||
        first + block->rows > cell_count(block->grid))
        shift_each_line(block, column, offset, room);
    else if (leaves(start[0], start[0] + block->rows - 1, offset[0], cells[0]))
        shift_along_x(block->grid, column + first, start[0], offset[0], block->rows, room);
    else
        return column + first + offset[0];
    return room;
}

// Whole groups of rows: those that are clear of the line's ends, or else those up to the next such.
static int split_line(int x, int width, int reach) {
    int clear = (width - reach - x) / VM_GROUP * VM_GROUP;
    if (x < reach)
        return VM_GROUP;
    return clear > 0 ? clear : ROUND_UP(width + reach - x, VM_GROUP);
}

int mote_vm_shift(const vm_job *job, int first, int rows, uint32_t *room, const uint32_t **found) {
    const int *cells = job->grid->cells;
    const int *reach = job->program->reach;
    const vm_shifted *load = job->program->shifted.items;
    const vm_shifted *end = load + job->program->shifted.count;
    int line = first / cells[0];
    int x = first % cells[0];
    int y = line % cells[1];
    int z = line / cells[1];
    if (cells[0] >= MIN_SPLIT_WIDTH && reach[0] > 0)
        rows = MIN(rows, split_line(x, cells[0], reach[0]));

    if (x >= reach[0] && x + rows + reach[0] <= cells[0] && y >= reach[1] &&
        y + reach[1] < cells[1] && z >= reach[2] && z + reach[2] < cells[2]) {
        for (; load < end; load++)
            *found++ =
                column_of(job, load) + first + load->offset[0] + lines_on(cells, load->offset);
        return rows;
    }

    cell_block block = {job->grid, first, rows, {x, y, z}, y + (x + rows - 1) / cells[0]};
    for (; load < end; load++, room += VM_REGISTER_ROWS)
        *found++ = shift(&block, column_of(job, load), load->offset, room);
    return rows;
}
