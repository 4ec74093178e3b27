// Brings a coordinate that a kernel has written back from the scene's origin to the present one.
#include "effect/fuse/fuser.h"

#define MOST_DISPLACEMENTS 10 // that are followed back

// Whether `value` is a coordinate that had `origin` subtracted, with terms added to it since.
static bool is_displaced(const ir_builder *ir, ir_value value, ir_value origin, int depth) {
    const ir_instruction *made = ir_at(ir, value);
    const ir_value *from = made->operands;
    if (depth == 0)
        return false;
    if (made->op == IR_SUBTRACT)
        return from[1] == origin || is_displaced(ir, from[0], origin, depth - 1);

    from += made->op == IR_SELECT;
    return (made->op == IR_ADD || made->op == IR_SELECT) &&
           (is_displaced(ir, from[0], origin, depth - 1) ||
            is_displaced(ir, from[1], origin, depth - 1));
}

// `value` plus `origin`. Where that cancels a subtraction both are left out, so a kernel that only
// displaces a point keeps the precision that a shift is for. Subtracting 0 changes no bit.
static ir_value undo_origin(ir_builder *ir, ir_value value, ir_value origin, int depth) {
    if (!is_displaced(ir, value, origin, depth))
        return ir_binary(ir, IR_SUBTRACT, value,
                         ir_binary(ir, IR_SUBTRACT, ir_float(ir, 0), origin));

    ir_instruction made = *ir_at(ir, value);
    ir_value *from = made.operands;
    if (made.op == IR_SUBTRACT && from[1] == origin)
        return from[0];

    bool is_second = made.op == IR_ADD && !is_displaced(ir, from[0], origin, depth - 1);
    int first = made.op == IR_SELECT || is_second;
    from[first] = undo_origin(ir, from[first], origin, depth - 1);
    if (made.op != IR_SELECT)
        return ir_binary(ir, made.op, from[0], from[1]);
    return ir_select(ir, from[0], from[1], undo_origin(ir, from[2], origin, depth - 1));
}

ir_value mote_undo_origin(ir_builder *ir, ir_value value, ir_value origin) {
    return undo_origin(ir, value, origin, MOST_DISPLACEMENTS);
}
