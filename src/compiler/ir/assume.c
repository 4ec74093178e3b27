// Builds a function anew with one of its inputs as a constant, which folds away the code that only
// the input's other values need.
#include "compiler/ir/walk.h"

typedef struct rebuilder {
    const ir_function *from;
    ir_builder *ir;
    ir_value *values; // the new value of each old one
} rebuilder;

static ir_value copy(const rebuilder *r, ir_value old) {
    ir_instruction at = r->from->code[old];
    if (at.op == IR_LOOP)
        return mote_ir_loop(r->ir, r->from->loops[at.immediate]);

    // A carry's next value comes later.
    at.operand_count = at.op == IR_CARRY ? 1 : at.operand_count;
    for (int k = 0; k < at.operand_count; k++)
        at.operands[k] = r->values[at.operands[k]];
    return at.op < IR_ARITHMETIC_COUNT
               ? mote_ir_compute(r->ir, at.op, at.operands[0], at.operands[at.operand_count > 1],
                                 at.operands[at.operand_count - 1])
               : mote_ir_add(r->ir, &at);
}

// Uniform values are shared with the code outside a branch, and no point uses the others. Returns
// the branch's end.
static ir_value skip_branch(const rebuilder *r, ir_value old) {
    for (int depth = 1; depth > 0;) {
        const ir_instruction *at = &r->from->code[++old];
        depth += starts_region(at->op) - ends_region(at->op);
        r->values[old] = at->uniform ? copy(r, old) : mote_ir_constant(r->ir, at->type, 0);
    }
    return old;
}

// Stores run one after another, so none may take its value straight from a column.
static void copy_stored_loads(const rebuilder *r, ir_value first) {
    for (ir_value old = first; old < r->from->length; old++) {
        const ir_instruction *at = &r->from->code[old];
        if (at->op == IR_STORE && ir_at(r->ir, r->values[at->operands[0]])->op == IR_LOAD)
            r->values[at->operands[0]] = ir_unary(r->ir, IR_COPY, r->values[at->operands[0]]);
    }
}

static void close_region(const rebuilder *r, ir_value start) {
    const ir_instruction *code = r->from->code;
    for (ir_value i = start + 1; code[i].op == IR_CARRY; i++)
        mote_ir_set_carry(r->ir, r->values[i], r->values[code[i].operands[1]]);
    if (r->values[start] != NO_VALUE)
        mote_ir_close(r->ir, r->values[start]);
}

bool mote_ir_assume(ir_builder *ir, const ir_function *function, int input, uint32_t bits) {
    rebuilder r = {function, ir, NEW_ARRAY(ir->memory, ir_value, function->length)};
    ir_value *starts = NEW_ARRAY(ir->memory, ir_value, function->length);
    if (!r.values || !starts)
        return false;

    int depth = 0;
    for (ir_value i = 0; i < function->length && !ir->failed; i++) {
        const ir_instruction *at = &function->code[i];
        ir_value condition = at->op == IR_IF ? r.values[at->operands[0]] : NO_VALUE;
        if (at->op == IR_STORE)
            copy_stored_loads(&r, i);

        if (at->op == IR_INPUT && at->immediate == (uint32_t)input) {
            r.values[i] = mote_ir_constant(ir, at->type, bits);
        } else if (condition == IR_FALSE) {
            i = skip_branch(&r, i);
        } else if (ends_region(at->op)) {
            close_region(&r, starts[--depth]);
        } else {
            r.values[i] = condition == IR_TRUE ? NO_VALUE : copy(&r, i);
            if (starts_region(at->op))
                starts[depth++] = i;
        }
    }
    return !ir->failed;
}
