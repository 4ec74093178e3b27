// The primitives through which a kernel learns of a grid, reads other cells, and scatters.
#include "compiler/glsl/lower/lower.h"

#include <stdlib.h>

static int constant_of(const lowering *l, ir_value value) {
    return (int)ir_at(l->ir, value)->immediate;
}

static mote_grid_info own_grid(lowering *l, int level_change) {
    if (l->host->grid)
        return grid_level(l->host->grid, MAX(l->host->level + level_change, 0));

    mote_lower_fail(l, l->ir->where,
                    "this is for a grid's own kernels; particles read a grid with sampleField");
    return (mote_grid_info){.cells = {1, 1, 1}};
}

static void lower_layout(lowering *l, mote_grid_info grid, ir_value *result) {
    for (int axis = 0; axis < 3; axis++)
        result[axis] = ir_int(l->ir, (uint32_t)grid.cells[axis]);
    result[3] = ir_int(l->ir, grid.wrap);
}

void mote_lower_grid_layout(lowering *l, ir_value *const *arguments, ir_value *result) {
    lower_layout(l, own_grid(l, constant_of(l, *arguments[0])), result);
}

void mote_lower_sampler_layout(lowering *l, ir_value *const *arguments, ir_value *result) {
    const mote_grid_info *grid = l->host->texture(l->host, constant_of(l, *arguments[0]))->grid;
    if (grid)
        lower_layout(l, *grid, result);
    else
        mote_lower_fail(l, l->ir->where,
                        "this needs a sampler of a grid: {grid: NAME, attribute: NAME}");
}

void mote_lower_dimensions(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)arguments;
    for (int i = 0; i < l->primitive->result->size; i++)
        result[i] = l->host->dimensions[i] ? ir_int(l->ir, (uint32_t)l->host->dimensions[i])
                                           : mote_ir_leaf(l->ir, IR_COUNT, SCALAR_INT, 0);
}

void mote_lower_grid_box(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)arguments;
    mote_grid_info grid = own_grid(l, 0);
    for (int axis = 0; axis < 3; axis++) {
        result[axis] = ir_float(l->ir, grid.position[axis]);
        result[3 + axis] = ir_float(l->ir, grid.size[axis]);
    }
}

void mote_lower_grid_level(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)arguments;
    *result = ir_int(l->ir, (uint32_t)l->host->level);
}

void mote_lower_is_shift(lowering *l, ir_value *const *arguments, ir_value *result) {
    *result = IR_TRUE;
    for (int axis = 0; axis < 3; axis++)
        if (!ir_is_constant(l->ir, arguments[0][axis]) ||
            llabs(constant_of(l, arguments[0][axis])) > IR_MAX_SHIFT)
            *result = IR_FALSE;
}

// A loop's trial lowering assumes that every variable changes, even an attribute that does not.
static void read_cell(lowering *l, glsl_cell cell, const ir_value *own, ir_value *result) {
    for (int i = 0; i < l->primitive->result->size && !l->ir->failed; i++) {
        result[i] = own[i];
        if (!l->host->read_cell(l->host, cell, &result[i]) && l->trials == 0)
            mote_lower_fail(l, l->ir->where,
                            "other cells have only their attributes, as this kernel found them; "
                            "give this an attribute before you change it, or TDIn_X()");
    }
}

void mote_lower_shifted(lowering *l, ir_value *const *arguments, ir_value *result) {
    glsl_cell cell = {.row = thread_row(l)};
    for (int axis = 0; axis < 3; axis++)
        cell.offset[axis] = constant_of(l, arguments[1][axis]);
    read_cell(l, cell, arguments[0], result);
}

void mote_lower_at_row(lowering *l, ir_value *const *arguments, ir_value *result) {
    glsl_cell cell = {.row = *arguments[1], .level_change = constant_of(l, *arguments[2])};
    read_cell(l, cell, arguments[0], result);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it has no result.
void mote_lower_scatter(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)result;
    int sampler = constant_of(l, *arguments[0]);
    if (!l->host->texture(l->host, sampler)->is_attribute) {
        mote_lower_fail(l, l->ir->where, "a file cannot be written; scatter to a grid or a system");
        return;
    }

    ir_value row = ir_select(l->ir, l->active_mask, *arguments[2], ir_int(l->ir, UINT32_MAX));
    l->host->scatter(l->host, sampler, (scatter_kind)constant_of(l, *arguments[1]), row,
                     arguments[3], l->primitive->parameters.items[3]->type->size);
}
