// Chooses a grid's cells in proportion to their weights, for the emitter `cells`.
//
// Before each batch of births, the grid builds a pyramid. Its first tier is the weights, and each
// row of the next is the mean of some rows of the last. A birth walks down from the top, with a new
// random number at each tier. So even a tiny share is right, which a running sum in floats would
// lose. Emitters take turns with a grid's one pyramid.
#include "effect/fuse/fuser.h"

#include "data/grid.h"
#include "effect/planning.h"

#define FAN_OUT 16

static int tier_rows(const mote_grid_info *grid, int tier) {
    int rows = cell_count(grid);
    for (; tier > 0; tier--)
        rows = DIVIDE_UP(rows, FAN_OUT);
    return rows;
}

static int top_tier(const mote_grid_info *grid) {
    int tier = 0;
    while (tier_rows(grid, tier) > FAN_OUT)
        tier++;
    return tier;
}

// The coarsest level that has a cell for each of the tier's rows.
static int tier_level(const mote_grid_info *grid, int tier) {
    int level = 0;
    while (tier > 0 && level_cell_count(grid, level + 1) >= tier_rows(grid, tier))
        level++;
    return level;
}

bool mote_add_pyramid_columns(system_plan *plan) {
    const mote_grid_info *grid = plan->system->info.grid;
    plan->pyramid_column = plan->system->all_columns;
    for (int tier = 0; plan->has_pyramid && tier <= top_tier(grid); tier++)
        if (!mote_add_level_columns(plan, tier_level(grid, tier), 1))
            return false;
    return true;
}

// The scaled weight of a row's kth child in a tier, or 0 past the tier's end.
static ir_value child_weight(fuser *f, system_plan *grid, int tier, ir_value parent, int k) {
    ir_builder *ir = &f->ir;
    int column = grid->pyramid_column + tier;
    ir_value row =
        ir_binary(ir, IR_INT_ADD, ir_binary(ir, IR_INT_MULTIPLY, parent, ir_int(ir, FAN_OUT)),
                  ir_int(ir, (uint32_t)k));
    ir_value last = ir_int(ir, (uint32_t)tier_rows(grid->system->info.grid, tier) - 1);
    ir_value inside = ir_binary(ir, IR_SIGNED_MIN, row, last);
    ir_value weight =
        grid == f->plan
            ? mote_ir_with_operand(ir, IR_GATHER, SCALAR_FLOAT, (uint32_t)column, inside)
            : mote_ir_with_operand(ir, IR_FETCH, SCALAR_FLOAT, mote_column_table(f, grid, column),
                                   inside);
    return ir_select(ir, ir_binary(ir, IR_INT_LESS, last, row), ir_float(ir, 0),
                     ir_binary(ir, IR_MULTIPLY, weight, ir_float(ir, 1.0f / FAN_OUT)));
}

bool mote_build_pyramid(const system_plan *plan, const operator_plan *op, emitter *built) {
    compiler *c = plan->compiler;
    const parameter_value *field = op->weighted_cells;
    system_plan *grid = &c->plans[field->system];
    const mote_grid_info *cells = grid->system->info.grid;
    built->grid = field->system;

    fuser f;
    ir_builder *ir = &f.ir;
    if (!mote_fuser_begin(&f, grid, &built->pyramid))
        return false;

    ir_value threshold;
    f.current = op;
    f.time_left = 0.5f;
    mote_fuser_start_code(&f, hash_text(0, op->path));
    mote_lower_value(&f, mote_bound_value(c, op, "threshold"), &threshold);
    ir_value excess = ir_binary(ir, IR_SUBTRACT,
                                *slot_value(&f, attribute_slot(&f, field->attribute)), threshold);

    mote_fuser_drop_slots(&f, f.slots.count);
    mote_fuser_add_slots(&f, top_tier(cells) + 1, grid->pyramid_column);
    if (!ir->failed)
        *slot_value(&f, 0) = ir_binary(ir, IR_MAX, excess, ir_float(ir, 0));

    for (int tier = 1; tier <= top_tier(cells) && !ir->failed; tier++) {
        mote_fuser_cut(&f);
        f.host.level = tier_level(cells, tier);
        ir_value mean = ir_float(ir, 0);
        for (int k = 0; k < FAN_OUT; k++)
            mean = ir_binary(
                ir, IR_ADD, mean,
                child_weight(&f, grid, tier - 1, mote_ir_leaf(ir, IR_ROW, SCALAR_INT, 0), k));
        *slot_value(&f, tier) = mean;
    }
    return !ir->failed && mote_fuser_end(&f);
}

ir_value mote_choose_cell(fuser *f, const parameter_value *field) {
    ir_builder *ir = &f->ir;
    system_plan *grid = &f->plan->compiler->plans[field->system];
    ir_value zero = ir_float(ir, 0), total = zero, row = ir_int(ir, 0);

    for (int tier = top_tier(grid->system->info.grid); tier >= 0; tier--) {
        ir_value before[FAN_OUT];
        total = zero;
        for (int k = 0; k < FAN_OUT; k++) {
            before[k] = total;
            total = ir_binary(ir, IR_ADD, total, child_weight(f, grid, tier, row, k));
        }

        // The target is below the total, so the child that it falls in has some weight.
        ir_value bits =
            ir_binary(ir, IR_HASH, f->host.random_key, ir_int(ir, 0x74696500u + (uint32_t)tier));
        ir_value target = ir_binary(ir, IR_MULTIPLY, ir_unary(ir, IR_BITS_TO_UNIT, bits), total);
        ir_value child = ir_int(ir, 0);
        for (int k = 1; k < FAN_OUT; k++)
            child = ir_select(ir, ir_binary(ir, IR_LESS_EQUAL, before[k], target),
                              ir_int(ir, (uint32_t)k), child);
        row = ir_binary(ir, IR_INT_ADD, ir_binary(ir, IR_INT_MULTIPLY, row, ir_int(ir, FAN_OUT)),
                        child);
        row = ir_binary(ir, IR_SIGNED_MIN, row,
                        ir_int(ir, (uint32_t)tier_rows(grid->system->info.grid, tier) - 1));
    }
    return ir_select(ir, ir_binary(ir, IR_LESS, zero, total), row, ir_int(ir, UINT32_MAX));
}
