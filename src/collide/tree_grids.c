// Builds the grids that lead into a mesh's tree.
#include "collide/tree_grids.h"

#include "collide/parts.h"

#define CELLS_PER_LEAF 4

// So that floats count the cells exactly, and the last grid has a single cell.
#define MAX_CELLS (1 << 21)
#define MAX_SIDE (1 << (TREE_GRID_COUNT - 2))

#define ROUNDING_MARGIN 0.01f // of a cell

typedef struct grid_size {
    int sides[3];
    float scale; // cells in a unit of length
} grid_size;

static grid_size size_at(Words header, float scale) {
    grid_size size = {.scale = scale};
    for (int axis = 0; axis < 3; axis++) {
        float extent = floatAt(header, TREE_MAX + axis) - floatAt(header, TREE_MIN + axis);
        size.sides[axis] = 1 + (int)clamp(extent * scale, 0, MAX_SIDE);
    }
    return size;
}

static grid_size size_of(Words header, int grid) {
    return size_at(header, floatAt(header, TREE_CELL_SCALE) / (float)(1 << grid));
}

static int64_t count_cells(grid_size size) {
    return (int64_t)size.sides[0] * size.sides[1] * size.sides[2];
}

int mote_plan_tree_grids(uint32_t *header, int first) {
    float longest = magnitude(sub(vec3At(header, TREE_MAX), vec3At(header, TREE_MIN)));
    float scale = (MAX_SIDE - 1) / greater(longest, 1e-20f);
    int most = MIN(CELLS_PER_LEAF * intAt(header, TREE_LEAF_COUNT), MAX_CELLS);
    while (count_cells(size_at(header, scale)) > most)
        scale *= 0.9f;

    header[TREE_CELL_SCALE] = bits_of_float(scale);
    for (int grid = 0; grid < TREE_GRID_COUNT; grid++) {
        header[TREE_GRIDS + grid] = (uint32_t)first;
        first += (int)count_cells(size_of(header, grid));
    }
    return first;
}

// All that a cell's boxes can cover, measured from the tree's least corner.
typedef struct cell_reach {
    float low[3];
    float high[3];
} cell_reach;

static int find_entry(Words tree, int link, const cell_reach *reach) {
    const tree_node *node = (const tree_node *)(tree + link);
    int entry = 0;
    for (int i = 0; i < TREE_WIDTH; i++) {
        bool meets = true;
        for (int axis = 0; axis < 3; axis++) {
            float least = floatAt(tree, TREE_MIN + axis);
            meets &= (node->sides[0][axis][i] - least <= reach->high[axis]) &
                     (node->sides[1][axis][i] - least >= reach->low[axis]);
        }

        int child = meets ? node->children[i] : 0;
        int found = child > 0 ? find_entry(tree, child, reach) : child;
        if (found && entry)
            return link;
        entry |= found;
    }
    return entry;
}

void mote_fill_tree_grids(uint32_t *tree) {
    for (int grid = 0; grid < TREE_GRID_COUNT; grid++) {
        grid_size size = size_of(tree, grid);
        for (int cell = 0; cell < count_cells(size); cell++) {
            cell_reach reach;
            for (int axis = 0, rest = cell; axis < 3; rest /= size.sides[axis++]) {
                float at = (float)(rest % size.sides[axis]);
                reach.low[axis] = (at - ROUNDING_MARGIN) / size.scale;
                reach.high[axis] = (at + 1.5f + ROUNDING_MARGIN) / size.scale;
            }
            tree[intAt(tree, TREE_GRIDS + grid) + cell] =
                (uint32_t)find_entry(tree, TREE_ROOT, &reach);
        }
    }
}
